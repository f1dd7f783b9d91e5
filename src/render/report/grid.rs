//! Learned against true outcomes, over a game's parameters.

use indexmap::IndexSet;
use ndarray::Array2;

use super::style::PlotStyle;
use crate::combined::Outcome;
use crate::experiment::statistics::findings::{Findings, Pairing};
use crate::render::figure::Figure;
use crate::render::heat_map::{HeatMap, HeatMapCell};
use crate::render::legend::Swatch;
use crate::render::palette;
use crate::support::error::Result;

const PALE: f64 = 0.35;

pub(super) fn figure(
    findings: &Findings<'_>,
    style: &PlotStyle,
    title: &str,
    games: &[usize],
) -> Result<Figure> {
    let agents = style.labels.iter().cloned();
    let sources: Vec<String> = ["true".to_owned()].into_iter().chain(agents).collect();
    let cell = |game: usize, source: usize| match source.checked_sub(1) {
        None => Some(plain_cell(findings.truths[game], 1.0)),
        Some(agent) => learned_cell(&findings.pairings[[game, agent]], findings.truths[game]),
    };
    let (across, across_names, across_places) =
        axis(findings, games, |count| count.saturating_sub(1)..count);
    let (down, down_names, down_places) = axis(findings, games, |count| 0..count.saturating_sub(1));

    let (columns, rows, panels);
    if across.is_empty() {
        let names = games.iter().map(|&game| findings.design.games[game].game.clone()).collect();
        let cells = Array2::from_shape_fn((games.len(), sources.len()), |(row, source)| {
            cell(games[row], source)
        });
        (columns, rows, panels) =
            ((String::new(), sources), (String::new(), names), vec![(String::new(), cells)]);
    } else if down.is_empty() {
        let mut cells = Array2::default((sources.len(), across_names.len()));
        for (&game, &column) in games.iter().zip(&across_places) {
            (0..sources.len()).for_each(|source| cells[[source, column]] = cell(game, source));
        }
        (columns, rows, panels) =
            ((across, across_names), (String::new(), sources), vec![(String::new(), cells)]);
    } else {
        let shape =
            [&down_names, &across_names].map(|names| names.len().min(HeatMap::MOST_CELLS_A_SIDE));
        let panel = |(source, name): (usize, String)| {
            let mut cells =
                Array2::default(if source < HeatMap::MOST_PANELS { shape } else { [0, 0] });
            for (index, &game) in games.iter().enumerate() {
                if let Some(place) = cells.get_mut([down_places[index], across_places[index]]) {
                    *place = cell(game, source);
                }
            }
            (name, cells)
        };
        panels = sources.into_iter().enumerate().map(panel).collect();
        (columns, rows) = ((across, across_names), (down, down_names));
    }
    let note = "Each cell is the agent's usual conclusion: in full colour if every run was sound, and pale if not. \
        A framed cell gives the wrong conclusion, and how many runs came to it.";
    HeatMap {
        title: title.to_owned(),
        note: note.to_owned(),
        legend: legend(),
        columns,
        rows,
        panels,
    }
    .figure(style.format)
}

/// An axis over some of the variables: its name, its labels, and each game's place on it.
fn axis(
    findings: &Findings<'_>,
    games: &[usize],
    chosen: fn(usize) -> std::ops::Range<usize>,
) -> (String, Vec<String>, Vec<usize>) {
    let variables = |game: usize| {
        let mut all: Vec<_> = findings.design.games[game].values().collect();
        all.drain(chosen(all.len())).unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let values: Vec<Vec<String>> = games.iter().map(|&game| variables(game).1).collect();
    let mut distinct: IndexSet<&Vec<String>> = values.iter().collect();
    // Numbers go in order; games stay as listed.
    distinct.sort_by_cached_key(|values| {
        values.iter().map(|value| value.parse::<i64>().ok()).collect::<Vec<_>>()
    });
    let places = values.iter().filter_map(|values| distinct.get_index_of(&values)).collect();
    let name = games.first().map(|&game| variables(game).0.join(", ")).unwrap_or_default();
    (name, distinct.iter().map(|values| values.join(", ")).collect(), places)
}

fn legend() -> Vec<(Swatch, String)> {
    let entry = |outcome: Outcome| {
        (Swatch::Fill(palette::outcome(outcome)), format!("{outcome}: {}", outcome.in_words()))
    };
    let others = [
        (Swatch::Fill(palette::tint(palette::YELLOW, PALE)), "?: no conclusion"),
        (Swatch::Frame, "wrong"),
    ];
    let others = others.map(|(swatch, label)| (swatch, label.to_owned()));
    [Outcome::N, Outcome::D, Outcome::P].map(entry).into_iter().chain(others).collect()
}

fn plain_cell(outcome: Option<Outcome>, strength: f64) -> HeatMapCell {
    let (fill, label) = match outcome {
        Some(outcome) => (palette::tint(palette::outcome(outcome), strength), outcome.to_string()),
        None => (palette::tint(palette::YELLOW, PALE), "?".to_owned()),
    };
    HeatMapCell { fill, label, marked: false }
}

/// A wrong conclusion is shown even if most runs were right.
fn learned_cell(pairing: &Pairing, truth: Option<Outcome>) -> Option<HeatMapCell> {
    let (runs, marked) = (pairing.counts.total(), pairing.counts.wrong > 0);
    let (conclusion, count) = pairing.usual_conclusion(truth)?;
    let cell = plain_cell(conclusion, if pairing.counts.sound == runs { 1.0 } else { PALE });
    let label =
        if marked && runs > 1 { format!("{} {count}/{runs}", cell.label) } else { cell.label };
    Some(HeatMapCell { label, marked, ..cell })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::statistics::findings::VerdictCounts;

    #[test]
    fn one_wrong_run_marks_the_cell() {
        let pairing = Pairing {
            counts: VerdictCounts { sound: 3, wrong: 1, undecided: 1, ..VerdictCounts::default() },
            conclusions: [(Some(Outcome::D), 3), (Some(Outcome::P), 1), (None, 1)].into(),
            ..Pairing::default()
        };
        let cell = learned_cell(&pairing, Some(Outcome::D)).unwrap();
        assert_eq!((cell.label.as_str(), cell.marked), ("P 1/5", true));
    }
}
