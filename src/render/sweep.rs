//! A sweep as a CSV file and a heat map.

use std::collections::BTreeSet;
use std::io::Write;

use super::heat_map::{HeatMap, HeatMapCell};
use super::legend::Swatch;
use super::palette;
use crate::combined::Outcome;
use crate::conjecture::sweep::{Sweep, Value};
use crate::support::error::Result;
use crate::support::io::csv_reader;
use crate::support::io::output::OutFolder;

/// The most rows, columns and panels that are drawn, by the number of parameters.
const MOST_DRAWN: [[usize; 3]; 3] = [[1, 150, 1], [100, 100, 1], [30, 30, 12]];
/// Different results past this many are not listed in the legend.
const LONGEST_LEGEND: usize = 15;

/// Writes `sweep.csv`, `heat-map.svg` and `heat-map.png`, each name after `prefix`.
pub(crate) fn save(sweep: &Sweep, subject: &str, folder: &OutFolder, prefix: &str) -> Result<()> {
    let mut file = folder.create(&format!("{prefix}sweep.csv"))?;
    write_rows(sweep, &mut file).map_err(|error| file.failure(&error.into()))?;
    file.finish()?;
    heat_map(sweep, subject).figure(Default::default())?.save(folder, &format!("{prefix}heat-map"))
}

/// The heat map alone.
pub(crate) fn svg(sweep: &Sweep, subject: &str) -> Result<String> {
    heat_map(sweep, subject).figure(Default::default())?.svg()
}

fn write_rows(sweep: &Sweep, out: impl Write) -> csv::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let names = sweep.parameters.iter().map(|parameter| &*parameter.name);
    let margin = (sweep.has_margins && sweep.shown.is_none()).then_some("margin");
    let first = if sweep.shown.is_some() { "value" } else { "outcome" };
    writer.write_record(names.chain([first]).chain(margin))?;
    let cell = |value: Value| match value {
        Value::Number(number) => number.to_string(),
        text => csv_reader::guard(&sweep.aliases.apply(&text.to_string())).into_owned(),
    };
    for &(point, result) in &sweep.rows {
        let values = sweep.parameters.iter().zip(point).map(|(it, at)| cell(it.value(at)));
        let first = match &sweep.shown {
            Some(shown) => cell(shown.values[&result].clone()),
            None => Outcome::of_margin(result as i32).to_string(),
        };
        writer.write_record(values.chain([first]).chain(margin.map(|_| result.to_string())))?;
    }
    Ok(writer.flush()?)
}

fn heat_map(sweep: &Sweep, subject: &str) -> HeatMap {
    let grid = sweep.grid(MOST_DRAWN[sweep.parameters.len() - 1]);
    let results =
        BTreeSet::from_iter(grid.panels.iter().flat_map(|(_, cells)| cells).flatten().copied());
    let widest = results.iter().map(|result| result.unsigned_abs()).max().unwrap_or(1);
    let outcome = |result: i64| Outcome::of_margin(result as i32);
    let fill = |result: i64| match sweep.shown {
        Some(_) => {
            let rank = results.range(..result).count() as f64;
            palette::tint(palette::BLUE, 0.1 + 0.9 * rank / results.len() as f64)
        }
        None if result == 0 => palette::tint(palette::outcome(outcome(0)), 0.6),
        None => {
            let strength = 0.3 + 0.7 * result.unsigned_abs() as f64 / widest as f64;
            palette::tint(palette::outcome(outcome(result)), strength)
        }
    };
    let cell =
        |result| HeatMapCell { fill: fill(result), label: sweep.label(result), marked: false };
    let entry = |&result: &i64| {
        let meaning = sweep.shown.is_none().then(|| format!(": {}", outcome(result).in_words()));
        (Swatch::Fill(fill(result)), sweep.label(result) + &meaning.unwrap_or_default())
    };
    let notes = [
        (sweep.has_margins && sweep.shown.is_none())
            .then_some("The number is Player 1's points minus Player 2's under best play."),
        (!sweep.undecided.is_empty()).then_some("Points with no majority are left blank."),
        sweep.stopped.is_some().then_some("A limit came before the later points."),
        grid.is_cut.then_some("Only the first values are drawn; the CSV file has all."),
    ];
    let step = results.len().div_ceil(LONGEST_LEGEND).max(1);
    HeatMap {
        title: sweep.aliases.apply(&match sweep.shown {
            Some(_) => sweep.subject(),
            None => format!("{subject}: {}", sweep.game()),
        }),
        note: notes.into_iter().flatten().collect::<Vec<_>>().join(" "),
        legend: results.iter().rev().step_by(step).map(entry).collect(),
        panels: grid
            .panels
            .into_iter()
            .map(|(heading, cells)| {
                (sweep.aliases.apply(&heading), cells.mapv(|result| result.map(cell)))
            })
            .collect(),
        columns: sweep.aliases.apply_within(grid.columns),
        rows: sweep.aliases.apply_within(grid.rows),
    }
}
