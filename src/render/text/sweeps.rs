//! A sweep as grids of text, with the rule that it suggests.

use super::Text;
use super::claims::details;
use super::columns::{labelled, table};
use crate::conjecture::sweep::{Suggestion, Sweep};
use crate::results::{LearnedSweep, SweepResult};

/// The terminal shows this many rows and columns of a grid, and this many grids.
const MOST_SHOWN: usize = 30;
const GRIDS_SHOWN: usize = 3;

impl Text for SweepResult {
    fn text(&self) -> String {
        let describe = |title: &str, table, conjecture: &Option<_>, out: &Option<String>| {
            let mut rows = suggestion(conjecture.as_ref(), self.stopped().is_some());
            rows.extend(out.clone().map(|out| ("written to", out)));
            format!("{title}\n\n{}\n\n{}", grids(table), labelled(rows))
        };
        match self {
            SweepResult::True(it) => describe(&it.game, &it.rows, &it.conjecture, &it.out),
            SweepResult::Shown(it) => {
                describe(&it.table.subject(), &it.table, &it.conjecture, &it.out)
            }
            SweepResult::Learned(learned) => {
                let describe = |LearnedSweep { game, agent, conjecture, rows }: &LearnedSweep| {
                    let rule = labelled(suggestion(conjecture.as_ref(), self.stopped().is_some()));
                    format!("{game}, as concluded by {agent}\n\n{}\n\n{rule}", grids(rows))
                };
                learned.sweeps.iter().map(describe).collect::<Vec<_>>().join("\n\n\n")
            }
        }
    }
}

fn suggestion(suggestion: Option<&Suggestion>, is_stopped: bool) -> Vec<(&'static str, String)> {
    let Some(Suggestion { rule, exceptions, trial, all_sizes, .. }) = suggestion else {
        let cause = match is_stopped {
            true => "none was found before the limit",
            false => "no short rule in whole-number parameters fits",
        };
        return vec![("rule", cause.to_owned())];
    };
    let mut rows = vec![("rule", rule.clone())];
    let exceptions: Vec<String> = exceptions.iter().map(ToString::to_string).collect();
    rows.extend((!exceptions.is_empty()).then(|| ("exceptions", exceptions.join("; "))));
    rows.extend(
        all_sizes.iter().map(|_| ("trial", format!("{} on {}", trial.verdict, trial.range))),
    );
    rows.extend(details(all_sizes.as_ref().unwrap_or(trial)));
    rows
}

/// The corner of the table, as one grid for each value of a third parameter.
fn grids(sweep: &Sweep) -> String {
    let grid = sweep.grid([MOST_SHOWN, MOST_SHOWN, GRIDS_SHOWN]);
    let mut blocks = Vec::new();
    for (heading, cells) in &grid.panels {
        let corner =
            [&*grid.rows.0, &*grid.columns.0].join(" \\ ").trim_start_matches(" \\ ").to_owned();
        let mut lines = vec![[vec![corner], grid.columns.1.clone()].concat()];
        for (label, row) in grid.rows.1.iter().zip(cells.rows()) {
            let cells =
                row.iter().map(|cell| cell.map_or(".".to_owned(), |result| sweep.label(result)));
            lines.push([label.clone()].into_iter().chain(cells).collect());
        }
        blocks.push(format!("{heading}\n{}", table(&lines)).trim_start_matches('\n').to_owned());
    }
    blocks.extend(
        grid.is_cut
            .then(|| "Only the first values are shown; --json and --out give all.".to_owned()),
    );
    blocks.join("\n\n")
}
