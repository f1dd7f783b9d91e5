//! CSV files as people and spreadsheets save them.

mod numbers;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::OnceCell;

use csv::{ReaderBuilder, StringRecord};

use super::source::{Place, Source};
use crate::support::error::{Error, Result};
use crate::support::text::{self, plain_char};

/// The header must be among this many lines.
const MOST_TITLE_LINES: usize = 100;
const SEPARATORS: [u8; 4] = *b",;\t|";
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Text for a cell, behind an apostrophe if a spreadsheet would run it as a formula.
pub(crate) fn guard(text: &str) -> Cow<'_, str> {
    if is_guarded(text) { format!("'{text}").into() } else { text.into() }
}

/// The text that [`guard`] was given.
pub(crate) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_guarded(text)).unwrap_or(cell)
}

fn is_guarded(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(FORMULA_STARTS)
}

/// With its kind kept, which tells a full disk or a closed pipe from other faults.
pub(crate) fn io_error(error: csv::Error) -> std::io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => std::io::Error::other(format!("{other:?}")),
    }
}

/// A table whose header has been found: under any title, in any order and letter case, with any of
/// the usual separators, and among other columns.
pub(crate) struct CsvReader<'a> {
    source: &'a Source,
    header: Place,
    separator: u8,
    width: usize,
    keeps_blank_cells: bool,
    /// Each wanted column that is present, and where.
    columns: Vec<(&'static str, usize)>,
    /// Every heading, folded; none in a file without a header.
    headings: Vec<String>,
    /// For each of the `columns`, whether some cell surely has a decimal point, and a decimal comma.
    decimal_marks: OnceCell<Vec<[bool; 2]>>,
}

pub(crate) struct Record<'a> {
    sheet: &'a CsvReader<'a>,
    record: &'a StringRecord,
    end: usize,
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
}

/// Without padding, the quotes that padding hid from the reader, or a guard.
fn clean(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| plain_char(c).is_whitespace());
    let quote = |c| plain_char(c) == '"';
    let quoted = cell.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote));
    unguard(quoted.map_or(cell, str::trim))
}

fn headings(line: &str, separator: u8) -> Vec<String> {
    let record = reader(line, separator).into_records().next().and_then(|record| record.ok());
    record.iter().flatten().map(|cell| text::fold(clean(cell)).replace(' ', "")).collect()
}

impl<'a> CsvReader<'a> {
    pub(crate) fn open(
        source: &'a Source,
        required: &[&'static str],
        optional: &[&'static str],
    ) -> Result<Self> {
        Self::with_header(source, required, optional, true)
    }

    /// A table that has at least one of the `columns`.
    pub(crate) fn open_any(source: &'a Source, columns: &[&'static str]) -> Result<Self> {
        let alone = |column| Self::with_header(source, &[column], &[], true);
        let mut sheets = columns.iter().map(|&column| (column, alone(column)));
        let Some((first, _)) = sheets.find(|(_, sheet)| sheet.is_ok()) else {
            let usage = format!("the file needs a column `{}`", columns.join("` or `"));
            return alone(columns[0]).map_err(|error| error.with_help(usage));
        };
        let others: Vec<_> = columns.iter().copied().filter(|&column| column != first).collect();
        Self::with_header(source, &[first], &others, false)
    }

    /// With `near_misses`, a column that is almost an optional one is refused.
    fn with_header(
        source: &'a Source,
        required: &[&'static str],
        optional: &[&'static str],
        near_misses: bool,
    ) -> Result<Self> {
        let found = |names: &[String]| {
            required.iter().filter(|name| names.contains(&text::fold(name))).count()
        };
        let (mut best, mut start) = (None::<(Place, u8, Vec<String>)>, 0);
        for line in source.text().split_inclusive('\n').take(MOST_TITLE_LINES) {
            for separator in SEPARATORS {
                let names = headings(line, separator);
                if best.as_ref().is_none_or(|(_, _, best)| found(&names) > found(best)) {
                    best = Some((
                        source.place(start..start + line.trim_end_matches('\n').len()),
                        separator,
                        names,
                    ));
                }
            }
            if best.as_ref().is_some_and(|(_, _, best)| found(best) == required.len()) {
                break;
            }
            start += line.len();
        }
        let usage = format!("the file needs the header `{}`", required.join(","));
        let Some((header, separator, names)) = best else {
            return Err(Error::input(format!("{} is empty", source.name())).with_help(usage));
        };
        let wanted = || required.iter().chain(optional).copied();
        let mut columns = Vec::new();
        for name in wanted() {
            let mut matching = (0..names.len()).filter(|&index| names[index] == text::fold(name));
            match (matching.next(), matching.next()) {
                (Some(index), None) => columns.push((name, index)),
                (Some(_), Some(_)) => {
                    return Err(header.error(format!("the column `{name}` appears twice")));
                }
                _ => {
                    // A misspelt column must not pass for an extra one.
                    let mut extra = names
                        .iter()
                        .filter(|typed| wanted().all(|known| **typed != text::fold(known)));
                    if let Some(typed) = extra.find(|typed| {
                        near_misses && strsim::osa_distance(typed, name) <= name.len() / 4
                    }) {
                        let error = header.error(format!("unknown column `{typed}`"));
                        return Err(error.with_help(format!("did you mean `{name}`?")));
                    }
                    if required.contains(&name) {
                        return Err(header
                            .error(format!("no column is named `{name}`"))
                            .with_help(usage));
                    }
                }
            }
        }
        Ok(Self {
            source,
            header,
            separator,
            width: names.len(),
            keeps_blank_cells: !near_misses,
            columns,
            headings: names,
            decimal_marks: OnceCell::new(),
        })
    }

    /// A table without a header, from the offset `start`, whose first columns are `columns`. Its rows
    /// may be longer, and lines that begin with `#` are comments.
    pub(crate) fn without_header(
        source: &'a Source,
        start: usize,
        separator: u8,
        columns: &[&'static str],
    ) -> Self {
        let (header, columns) =
            (source.place(start..start), columns.iter().copied().zip(0..).collect());
        Self {
            source,
            header,
            separator,
            width: usize::MAX,
            keeps_blank_cells: true,
            columns,
            headings: Vec::new(),
            decimal_marks: OnceCell::new(),
        }
    }

    /// Lets a column that was not asked for be read.
    pub(crate) fn add_column(&mut self, name: &'static str) {
        self.columns.extend(
            self.headings
                .iter()
                .position(|heading| *heading == text::fold(name))
                .map(|at| (name, at)),
        );
    }

    /// The columns that were not asked for: where each is, and its heading, folded.
    pub(crate) fn other_columns(&self) -> impl Iterator<Item = (usize, &str)> {
        let headings = self.headings.iter().map(String::as_str).enumerate();
        headings.filter(|&(at, _)| self.columns.iter().all(|column| column.1 != at))
    }

    pub(crate) fn other_headings(&self) -> impl Iterator<Item = &str> {
        self.other_columns().map(|(_, heading)| heading)
    }

    pub(crate) fn header(&self) -> &Place {
        &self.header
    }

    /// The lines above the header.
    pub(crate) fn title(&self) -> Place {
        self.source.place(0..self.header.span.start)
    }

    pub(crate) fn has(&self, column: &str) -> bool {
        self.columns.iter().any(|&(name, _)| name == column)
    }

    /// Calls `visit` on each row that is neither empty nor the header again.
    pub(crate) fn each_row(&self, mut visit: impl FnMut(&Record<'_>) -> Result<()>) -> Result<()> {
        let mut reader = reader(&self.source.text()[self.header.span.end..], self.separator);
        let mut record = StringRecord::new();
        while reader
            .read_record(&mut record)
            .map_err(|error| self.header.error(error.to_string()))?
        {
            let end = self.header.span.end + reader.position().byte() as usize;
            if self.headings.is_empty() && record.get(0).is_some_and(|cell| cell.starts_with('#')) {
                continue;
            }
            if self.separator == b' ' && record.iter().any(str::is_empty) {
                let position = record.position().cloned();
                record = record.iter().filter(|cell| !cell.is_empty()).collect();
                record.set_position(position);
            }
            let row = Record { sheet: self, record: &record, end };
            let cells = || self.columns.iter().map(|&(name, _)| (name, row.text(name)));
            // With other cells, a row whose own are empty is still a row.
            let is_empty = match self.keeps_blank_cells {
                true => record.iter().all(|cell| clean(cell).is_empty()),
                false => cells().all(|(_, text)| text.is_empty()),
            };
            if is_empty || cells().all(|(name, text)| text.eq_ignore_ascii_case(name)) {
                continue;
            }
            if cells().any(|(_, text)| text.contains('\n')) {
                return Err(row
                    .error("a cell runs over several lines")
                    .with_help("is a quote left open?"));
            }
            if record.iter().skip(self.width).any(|cell| !clean(cell).is_empty()) {
                let error = row.error(format!(
                    "the row has {} cells, but the header has {}",
                    record.len(),
                    self.width
                ));
                return Err(error.with_help("write a decimal point for a decimal comma, and quote text that holds the separator"));
            }
            visit(&row)?;
        }
        Ok(())
    }
}

impl Record<'_> {
    /// The cell of a column; empty if the file or the row lacks it.
    pub(crate) fn text(&self, column: &str) -> &str {
        let index = self.sheet.columns.iter().find(|&&(name, _)| name == column);
        index.map_or("", |&(_, index)| self.cell(index))
    }

    /// The cell at an index; empty if the row lacks it.
    pub(crate) fn cell(&self, index: usize) -> &str {
        self.record.get(index).map_or("", clean)
    }

    /// The cells after the last column, in a table without a header.
    pub(crate) fn further_cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().skip(self.sheet.columns.len()).map(clean).filter(|cell| !cell.is_empty())
    }

    /// The row's line or lines.
    pub(crate) fn place(&self) -> Place {
        let start =
            self.sheet.header.span.end + self.record.position().map_or(0, |at| at.byte() as usize);
        let text = &self.sheet.source.text()[start..self.end];
        let start = self.end - text.trim_start_matches('\n').len();
        self.sheet.source.place(start..start + text.trim_matches('\n').len())
    }

    /// The place of a cell, or of the row where the cell's text does not stand in it just once.
    pub(crate) fn place_of(&self, column: &str) -> Place {
        let (row, cell) = (self.place(), self.text(column));
        match row.text().find(cell).filter(|&at| row.text().rfind(cell) == Some(at)) {
            Some(at) => row.source.place(row.span.start + at..row.span.start + at + cell.len()),
            None => row,
        }
    }

    /// What `read` makes of a cell that is not empty.
    pub(crate) fn read_cell<T>(
        &self,
        column: &str,
        read: impl Fn(&Source) -> Result<T>,
    ) -> Result<Option<T>> {
        // Finding a cell's place is slow, so a faulty one is read again.
        match self.text(column) {
            "" => Ok(None),
            text => read(&Source::inline(column, text))
                .or_else(|_| read(&Source::embedded(&self.place_of(column), text)))
                .map(Some),
        }
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        self.place().error(message)
    }
}
