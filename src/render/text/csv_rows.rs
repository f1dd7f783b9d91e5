//! Positions, solved positions, mistakes and Grundy values as CSV.

use std::io::{self, Write};

use crate::results::{GrundySeries, PositionsResult, SolvedPositions};
use crate::support::error::Result;
use crate::support::io::csv_reader::{guard, io_error};
use crate::support::io::output::OutFolder;
use crate::verify::{Mistakes, PositionRow};

/// How a file of mistakes begins.
pub(crate) const MISTAKE_COLUMNS: &str =
    "position,depth,chance,move,board,right_moves,right_boards,kind,value,true_value";

/// Writes a row for each test position in which the policy may err.
pub fn write_mistakes(mistakes: Option<&Mistakes>, out: &mut dyn Write) -> io::Result<()> {
    let mut out = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    out.write_record(MISTAKE_COLUMNS.split(',')).map_err(io_error)?;
    for row in mistakes.into_iter().flat_map(Mistakes::rows) {
        let [moves, boards] = [row.right_moves, row.right_boards].map(|list| list.join(", "));
        let (own, right) = ((guard(&row.name), row.board), (guard(&moves), boards));
        out.serialize((
            row.position,
            row.depth,
            row.chance,
            own,
            right,
            row.kind,
            row.value,
            row.true_value,
        ))
        .map_err(io_error)?;
    }
    out.flush()
}

/// Writes the rows as the command `positions` does.
pub fn write_positions(listed: &PositionsResult, out: &mut dyn Write) -> io::Result<()> {
    let mut out = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    let distance = listed.rows().next().and_then(|row| row.distance).map(|_| "distance");
    out.write_record(
        ["position", "player", "move", "next", "outcome", "optimal"].into_iter().chain(distance),
    )
    .map_err(io_error)?;
    for row in listed.rows() {
        out.serialize(PositionRow { name: guard(&row.name).into_owned(), ..row })
            .map_err(io_error)?;
    }
    out.flush()
}

pub(crate) fn write_solved(
    solved: &SolvedPositions,
    best_moves: bool,
    out: &mut dyn Write,
) -> csv::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    let moves = solved.rows.iter().any(|row| row.moves.is_some());
    let distance = solved.rows.iter().any(|row| row.distance.is_some());
    let mut write = |cells: [&str; 6]| {
        let shown = cells.into_iter().zip([true, moves, true, true, distance, best_moves]);
        out.write_record(shown.filter(|(_, shown)| *shown).map(|(cell, _)| cell))
    };
    write(["position", "moves", "outcome", "margin", "distance", "best_moves"])?;
    for row in &solved.rows {
        write([
            &row.position,
            &guard(row.moves.as_deref().unwrap_or_default()),
            &row.outcome.map(|outcome| outcome.to_string()).unwrap_or_default(),
            &row.margin.map(|margin| margin.to_string()).unwrap_or_default(),
            &row.distance.map(|distance| distance.to_string()).unwrap_or_default(),
            &guard(&row.best_moves.as_deref().unwrap_or_default().join(", ")),
        ])?;
    }
    Ok(out.flush()?)
}

pub(crate) fn save_grundy(series: &GrundySeries, folder: &OutFolder) -> Result<()> {
    let mut file = folder.create("grundy.csv")?;
    let rows = |out: &mut dyn Write| {
        writeln!(out, "heap,grundy,type")?;
        series.values.iter().enumerate().skip(series.first).try_for_each(|(heap, &value)| {
            writeln!(out, "{heap},{value},{}", if value == 0 { 'P' } else { 'N' })
        })
    };
    rows(&mut file).map_err(|error| file.failure(&error))?;
    file.finish()
}
