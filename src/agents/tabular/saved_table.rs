//! The rows of a saved learner's table.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::agents::{Row, Table};
use crate::support::error::{Error, Remedy, Result};

#[derive(Deserialize)]
pub(crate) struct SavedTables<E> {
    pub(crate) rows: Vec<SavedRow<E>>,
    /// The tables of the boards alone, if it trained on them first.
    #[serde(default = "Vec::new")]
    pub(crate) boards: Vec<Vec<SavedRow<E>>>,
    #[serde(skip)]
    pub(crate) file: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedRow<E> {
    position: String,
    /// The earlier row and its choice that first led here.
    origin: (usize, usize),
    /// The choices that play has followed.
    followed: Vec<usize>,
    entries: Vec<E>,
}

impl<E: Copy> SavedTables<E> {
    /// Rebuilds the rows by playing their moves again, so that nothing in the file is taken on trust.
    /// They are those of the combination, or of one of its boards alone.
    pub(crate) fn fill(&self, board: Option<usize>, table: &mut Table<E>) -> Result<()> {
        let rows = board.map_or(Some(&self.rows), |board| self.boards.get(board));
        let rows =
            rows.ok_or_else(|| Error::input(format!("{} lacks the table of a board", self.file)))?;
        let misfit = |index: usize| {
            let cause = format!("row {index} of {} does not fit the game", self.file);
            Error::input(cause).with_help("the file was edited, or the game's own file has changed")
        };
        let has_choice =
            |table: &Table<E>, row, choice| choice < table.entries(Row::from_index(row)).len();
        for (index, saved) in rows.iter().enumerate() {
            table.check()?;
            let (row, (parent, choice)) = (Row::from_index(index), saved.origin);
            if index > 0 && table.is_full() {
                let cause =
                    format!("the learner in {} is too large for the memory limit", self.file);
                return Err(Error::limit(cause).with_remedy(Remedy::MoreMemory));
            }
            let found = index == 0
                || parent < index
                    && has_choice(table, parent, choice)
                    && table.extend(Row::from_index(parent), choice) == row;
            if index == 0
                && table.graph.generator.rules.spell(table.graph.position(row)) != saved.position
            {
                let (file, start) = (&self.file, &saved.position);
                return Err(Error::input(format!(
                    "the learner in {file} was trained from {start}"
                ))
                .with_help("it can go on only from that position"));
            }
            if !found
                || table.graph.generator.rules.spell(table.graph.position(row)) != saved.position
                || table.entries(row).len() != saved.entries.len()
            {
                return Err(misfit(index));
            }
            table.entries_mut(row).copy_from_slice(&saved.entries);
        }
        for (index, saved) in rows.iter().enumerate() {
            for &choice in &saved.followed {
                if !has_choice(table, index, choice)
                    || table.extend(Row::from_index(index), choice).index() >= rows.len()
                {
                    return Err(misfit(index));
                }
            }
        }
        Ok(())
    }
}

/// Writes the keys `boards` and `rows`.
pub(crate) fn write<E: Copy + Serialize>(table: &Table<E>, out: &mut dyn Write) -> io::Result<()> {
    if let Some(boards) = &table.boards {
        for (index, (alone, _)) in boards.tables.iter().enumerate() {
            out.write_all(if index == 0 { b"\"boards\":[" } else { b"," })?;
            write_rows(alone, out)?;
        }
        out.write_all(b"],\n")?;
    }
    out.write_all(b"\"rows\":")?;
    write_rows(table, out)
}

/// Writes a list, with a line for each row.
fn write_rows<E: Copy + Serialize>(table: &Table<E>, out: &mut dyn Write) -> io::Result<()> {
    let graph = &table.graph;
    out.write_all(b"[")?;
    for row in graph.adjacency.rows() {
        let (origin, entries) = (graph.origin(row), table.entries(row).to_vec());
        let saved = SavedRow {
            position: graph.generator.rules.spell(graph.position(row)),
            origin: (origin.parent.index(), origin.choice as usize),
            followed: (0..entries.len())
                .filter(|&choice| table.next(row, choice).is_some())
                .collect(),
            entries,
        };
        out.write_all(if row == Row::START { b"\n" } else { b",\n" })?;
        out.write_all(&serde_json::to_vec(&saved)?)?;
    }
    out.write_all(b"\n]")
}
