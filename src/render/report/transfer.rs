//! How policies do on games that they were not trained on.

use std::path::Path;

use ndarray::Array2;
use serde::Serialize;

use super::shading::{Numbers, Scale};
use crate::experiment::config::design::GameEntry;
use crate::experiment::statistics::findings::Findings;
use crate::experiment::statistics::tallies::{Exploitability, Judged};
use crate::experiment::store::results;
use crate::experiment::store::rows::{CsvRow, TransferRow};
use crate::render::heat_map::HeatMap;
use crate::support::error::Result;
use crate::verify::Verdict;

/// How an agent's policies do on the games that they were not trained on.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct TransferSummary {
    /// The rows of `transfer.csv`: one for each run and each game that it is judged on.
    pub judged: usize,
    /// How many of them are sound.
    pub sound: usize,
    /// Their mean exploitability, in the games that give every run a figure.
    pub exploitability: Option<f64>,
    /// Their mean share of wins against random play.
    pub random_wins: f64,
}

impl Findings<'_> {
    pub(super) fn read_transfer(&mut self, folder: &Path) -> Result<()> {
        // Each run has a row for each game of its `transfer`, in order.
        let mut place = 0;
        for row in results::rows_if_any::<TransferRow>(folder)? {
            let row = row?;
            let (game, agent) = (self.index.game(&row.game)?, self.index.agent(&row.agent)?);
            let targets = &self.design.games[game].transfer;
            if targets.get(place).is_none_or(|target| target.game != row.judged_on.0) {
                let path = folder.join(TransferRow::FILE);
                return Err(results::damaged(&path, &"it has a row out of place"));
            }
            let all = &mut self.pairings[[game, agent]].transfer;
            all.resize(targets.len(), Judged::default());
            let judged = &mut all[place];
            judged.runs += 1;
            judged.sound += usize::from(row.verdict == Verdict::Sound);
            judged.exploitability =
                judged.exploitability.plus(Exploitability::of(row.exploitability));
            judged.random_wins += row.random_wins;
            place = (place + 1) % targets.len();
        }
        Ok(())
    }

    pub(crate) fn transfer_summary(&self, agent: usize) -> Option<TransferSummary> {
        let all = || self.pairings.column(agent).into_iter().flat_map(|pairing| &pairing.transfer);
        let judged = Some(all().map(|judged| judged.runs).sum()).filter(|&runs| runs > 0)?;
        Some(TransferSummary {
            judged,
            sound: all().map(|judged| judged.sound).sum(),
            exploitability: Exploitability::total(all().map(Judged::whole_exploitability)).mean(),
            random_wins: all().map(|judged| judged.random_wins).sum::<f64>() / judged as f64,
        })
    }
}

/// The games that share a figure: neighbours that are judged on the same games.
pub(super) fn groups(games: &[GameEntry]) -> Vec<Vec<usize>> {
    let judged = Vec::from_iter((0..games.len()).filter(|&game| !games[game].transfer.is_empty()));
    judged.chunk_by(|&a, &b| games[a].transfer == games[b].transfer).map(<[_]>::to_vec).collect()
}

/// The exploitability; and the wins against random play, if some game is too large for that. Each
/// comes with the end of its file's name.
pub(super) fn heat_maps(findings: &Findings<'_>, games: &[usize]) -> Vec<(&'static str, HeatMap)> {
    let first = &findings.design.games[games[0]];
    let title = |what: &str| match games.len() {
        1 => format!("Trained on {}, judged elsewhere: {what}", first.game),
        _ => format!("Trained on one game, judged on another: {what}"),
    };
    let exact = numbers(findings, games, |judged| judged.whole_exploitability().mean());
    let has_gaps = exact.panels.iter().any(|(_, cells)| cells.iter().any(Option::is_none));
    let note = "The exact figure, as a mean over the runs, with no further training. 0 cannot be exploited.";
    let exact = exact.shaded(Scale::Exploitability, title("exploitability"), note);
    let wins = has_gaps.then(|| {
        let note = "The mean over the runs and the seats, with no further training.";
        numbers(findings, games, |judged| Some(judged.random_wins / judged.runs as f64)).shaded(
            Scale::Share,
            title("wins against random play"),
            note,
        )
    });
    let maps = [("", exact), ("_against-random", wins.flatten())];
    maps.into_iter().filter_map(|(name, map)| Some((name, map?))).collect()
}

fn numbers(
    findings: &Findings<'_>,
    games: &[usize],
    figure: fn(&Judged) -> Option<f64>,
) -> Numbers {
    let (entries, agents) = (&findings.design.games, &findings.labels);
    let targets = &entries[games[0]].transfer;
    let cell = |game: usize, agent: usize, target: usize| {
        findings.pairings[[games[game], agent]].transfer.get(target).and_then(figure)
    };
    let shown = |count: usize| count.min(HeatMap::MOST_CELLS_A_SIDE);
    let columns = columns(targets);
    if games.len() == 1 {
        let shape = (shown(agents.len()), shown(targets.len()));
        let cells = Array2::from_shape_fn(shape, |(agent, target)| cell(0, agent, target));
        return Numbers {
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
    Numbers { columns, rows, panels: agents.iter().enumerate().map(panel).collect() }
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
