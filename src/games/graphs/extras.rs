//! What a graph file holds beside nodes, players and results. It is passed over only where it
//! cannot be meant as part of the game.

use super::layouts::OPTIONAL;
use super::spellings;
use crate::support::error::{Error, Result};
use crate::support::io::csv_reader::{CsvReader, Record};
use crate::support::text;

/// Columns that describe an edge, unless they spell players or results.
const LABELS: [&str; 13] = [
    "id",
    "label",
    "name",
    "index",
    "key",
    "move",
    "action",
    "edge",
    "title",
    "date",
    "time",
    "timestamp",
    "timeset",
];
/// How the headings of remarks begin.
const REMARKS: [&str; 4] = ["note", "comment", "remark", "description"];
const WEIGHT: &str = "weight";

fn is_remark(heading: &str) -> bool {
    REMARKS.iter().any(|remark| heading.starts_with(remark))
}

fn is_number(cell: &str) -> bool {
    spellings::tidy(cell).replace(',', ".").parse::<f64>().is_ok()
}

fn spells_a_rule(cell: &str) -> bool {
    let tidy = spellings::tidy(cell);
    spellings::movers(&tidy).is_some() || spellings::result(&tidy).is_some()
}

/// Refuses a column that could be part of the game, and gives whether one holds weights.
pub(super) fn check_other_columns(sheet: &CsvReader<'_>) -> Result<bool> {
    for (at, heading) in sheet.other_columns().filter(|(_, heading)| !is_remark(heading)) {
        let (mut first, mut is_constant, mut is_empty) = (None::<String>, true, true);
        let (mut are_rules, mut are_numbers, mut are_directions) = (true, true, true);
        sheet.each_row(|row| {
            let cell = row.cell(at);
            is_constant &= first.get_or_insert_with(|| cell.to_owned()) == cell;
            if !cell.is_empty() {
                is_empty = false;
                are_rules = are_rules && spells_a_rule(cell);
                are_numbers = are_numbers && is_number(cell);
                are_directions = are_directions && text::fold(cell).ends_with("directed");
            }
            Ok(())
        })?;
        // pandas gives its index no heading.
        let is_label = LABELS.contains(&heading) || at == 0 && ["", "unnamed:0"].contains(&heading);
        let is_harmless = match heading {
            _ if is_empty => true,
            "type" if are_directions => true,
            WEIGHT => are_numbers,
            _ if is_label => are_numbers || !are_rules,
            _ => is_constant && !are_rules && !are_numbers && !are_directions,
        };
        if !is_harmless {
            let name =
                if heading.is_empty() { (at + 1).to_string() } else { format!("`{heading}`") };
            let error =
                sheet.header().error(format!("the column {name} could be part of the game"));
            return Err(error.with_help(
                "name it `player` if it says who may take the edge, or `result` if it says who wins. \
                 There is no chance and no score: to leave it out, begin its name with `note`",
            ));
        }
    }
    Ok(sheet.other_headings().any(|heading| heading == WEIGHT))
}

/// What follows the nodes in the rows of a list without a header.
#[derive(Default)]
pub(super) struct Extras {
    /// An error at the first row that has any.
    first: Option<Error>,
    /// The first row's cells, unless they are networkx's attributes.
    cells: Option<Vec<String>>,
    varies: bool,
    /// The first attribute that could be part of the game.
    attribute: Option<Error>,
}

impl Extras {
    pub(super) fn add(&mut self, row: &Record<'_>) {
        let mut cells = Vec::from_iter(row.further_cells().filter(|&cell| cell != "{}"));
        if !cells.is_empty() && self.first.is_none() {
            self.first =
                Some(row.error("the file has no header to say what follows the two nodes"));
        }
        if cells.first().is_some_and(|cell| cell.starts_with('{')) {
            let text = std::mem::take(&mut cells).concat().replace('"', "'").to_lowercase();
            let keys = text.rsplit("':").skip(1).filter_map(|before| before.rsplit('\'').next());
            let mut keys =
                keys.filter(|&key| key != WEIGHT && !LABELS.contains(&key) && !is_remark(key));
            if let (None, Some(key)) = (&self.attribute, keys.next()) {
                self.attribute =
                    Some(row.error(format!("the attribute `{key}` could be part of the game")));
            }
        }
        self.varies |=
            *self.cells.get_or_insert_with(|| cells.iter().map(|&it| it.to_owned()).collect())
                != cells;
    }

    /// Refuses what could be players, results or more nodes, and gives whether there are weights.
    pub(super) fn check(self, separator: u8) -> Result<bool> {
        // Other programs write a weight of 1 between spaces or tabs.
        let is_weight = |cell: &str| {
            is_number(cell) && (!spells_a_rule(cell) || separator.is_ascii_whitespace())
        };
        let is_harmless = match self.cells.as_deref().unwrap_or_default() {
            [] => !self.varies,
            [cell] => !self.varies && is_weight(cell),
            _ => false,
        };
        let has_weights = self.first.is_some();
        match self.attribute.or(self.first.filter(|_| !is_harmless)) {
            Some(error) => Err(error.with_help(format!(
                "write the two nodes alone, or a CSV file whose header names its columns, such as `from,to,{}`",
                OPTIONAL.join(",")
            ))),
            None => Ok(has_weights),
        }
    }
}
