//! Heat maps of how policies do on games that they were not trained on.

use ndarray::Array2;

use super::shading::{ColourScale, NumberMap};
use super::style::PlotStyle;
use crate::experiment::config::design::GameEntry;
use crate::experiment::statistics::findings::Findings;
use crate::experiment::statistics::transfer::TransferTally;
use crate::render::heat_map::HeatMap;

/// The games that share a figure: neighbours that are judged on the same games.
pub(super) fn groups(games: &[GameEntry]) -> Vec<Vec<usize>> {
    let judged = Vec::from_iter((0..games.len()).filter(|&game| !games[game].transfer.is_empty()));
    judged.chunk_by(|&a, &b| games[a].transfer == games[b].transfer).map(<[_]>::to_vec).collect()
}

/// The exploitability; and the wins against random play, if some game is too large for that. Each
/// comes with the end of its file's name.
pub(super) fn heat_maps(
    findings: &Findings<'_>,
    style: &PlotStyle,
    games: &[usize],
) -> Vec<(&'static str, HeatMap)> {
    let first = &findings.design.games[games[0]];
    let title = |what: &str| match games.len() {
        1 => format!("Trained on {}, judged elsewhere: {what}", first.game),
        _ => format!("Trained on one game, judged on another: {what}"),
    };
    let exact = numbers(findings, style, games, TransferTally::mean_exploitability);
    let has_gaps = exact.panels.iter().any(|(_, cells)| cells.iter().any(Option::is_none));
    let note = "The exact figure, as a mean over the runs, with no further training. 0 cannot be exploited.";
    let exact = exact.shaded(ColourScale::Exploitability, title("exploitability"), note);
    let wins = has_gaps.then(|| {
        let note = "The mean over the runs and the seats, with no further training.";
        numbers(findings, style, games, |judged| Some(judged.mean_random_wins())).shaded(
            ColourScale::Share,
            title("wins against random play"),
            note,
        )
    });
    let maps = [("", exact), ("_against-random", wins.flatten())];
    maps.into_iter().filter_map(|(name, map)| Some((name, map?))).collect()
}

fn numbers(
    findings: &Findings<'_>,
    style: &PlotStyle,
    games: &[usize],
    figure: fn(&TransferTally) -> Option<f64>,
) -> NumberMap {
    let (entries, agents) = (&findings.design.games, &style.labels);
    let targets = &entries[games[0]].transfer;
    let cell = |game: usize, agent: usize, target: usize| {
        findings.pairings[[games[game], agent]].transfer.get(target).and_then(figure)
    };
    let shown = |count: usize| count.min(HeatMap::MOST_CELLS_A_SIDE);
    let columns = columns(targets);
    if games.len() == 1 {
        let shape = (shown(agents.len()), shown(targets.len()));
        let cells = Array2::from_shape_fn(shape, |(agent, target)| cell(0, agent, target));
        return NumberMap {
            columns,
            rows: (String::new(), agents.clone()),
            panels: vec![(String::new(), cells)],
        };
    }
    let panel = |(agent, name): (usize, &String)| {
        let rows = if agent < HeatMap::MOST_PANELS { shown(games.len()) } else { 0 };
        let shape = (rows, shown(targets.len()));
        (name.clone(), Array2::from_shape_fn(shape, |(game, target)| cell(game, agent, target)))
    };
    let rows =
        ("trained on".to_owned(), games.iter().map(|&game| entries[game].game.clone()).collect());
    NumberMap { columns, rows, panels: agents.iter().enumerate().map(panel).collect() }
}

/// The games of one family are labelled by their variables.
fn columns(games: &[GameEntry]) -> (String, Vec<String>) {
    let values =
        |entry: &GameEntry| Vec::from_iter(entry.values().map(|(_, value)| value)).join(", ");
    match games.iter().all(|it| it.family == games[0].family && !it.parameters.is_empty()) {
        true => (format!("judged on {}", games[0].family), games.iter().map(values).collect()),
        false => ("judged on".to_owned(), games.iter().map(|entry| entry.game.clone()).collect()),
    }
}
