//! Numbers in cells, whose decimal mark depends on where the file was saved.

use super::{CsvReader, Record};
use crate::support::error::Result;
use crate::support::text::{self, plain_char};

impl CsvReader<'_> {
    /// Whether the mark in a number such as `1.500` or `1,500` can only be a decimal one. The column's
    /// other numbers tell, or else the separator does: semicolons go with decimal commas.
    fn is_decimal_mark(&self, column: &str, is_comma: bool) -> bool {
        let all = self.decimal_marks.get_or_init(|| {
            let mut all = vec![[false; 2]; self.columns.len()];
            // A faulty row is refused when its turn comes.
            let _ = self.each_row(|row| {
                for (marks, (name, _)) in all.iter_mut().zip(&self.columns) {
                    let (text, _) = numeral(row.text(name));
                    if !could_be_grouped(&text) && decimal(&text).is_some() {
                        *marks = [marks[0] || text.contains('.'), marks[1] || text.contains(',')];
                    }
                }
                Ok(())
            });
            all
        });
        let at = self.columns.iter().position(|&(name, _)| name == column);
        match at.map_or([false; 2], |at| all[at]) {
            [false, false] => is_comma == (self.separator == b';'),
            [true, true] => false,
            [_, has_commas] => is_comma == has_commas,
        }
    }
}

impl Record<'_> {
    /// A finite number, which may have a decimal comma, a typeset minus or a percent sign.
    pub(crate) fn number(&self, column: &str) -> Result<f64> {
        let written = self.text(column);
        let refuse =
            |cause: &str| self.place_of(column).error(format!("the {column} `{written}` {cause}"));
        let (text, scale) = numeral(written);
        if could_be_grouped(&text) && !self.sheet.is_decimal_mark(column, text.contains(',')) {
            return Err(refuse("could have a decimal mark or a thousands separator").with_help(
                "write no thousands separator, and one decimal mark throughout, as in 1500 or 1.5",
            ));
        }
        decimal(&text).map(|number| number / scale).ok_or_else(|| refuse("is not a number"))
    }
}

/// A number in plain characters without its percent sign, and what that divides it by.
fn numeral(written: &str) -> (String, f64) {
    let text: String = written.chars().map(plain_char).collect();
    text.strip_suffix('%').map(|text| (text.trim_end().to_owned(), 100.0)).unwrap_or((text, 1.0))
}

fn could_be_grouped(numeral: &str) -> bool {
    text::could_group_thousands(&numeral.replace('.', ","))
}

fn decimal(numeral: &str) -> Option<f64> {
    numeral.replacen(',', ".", 1).parse().ok().filter(|number: &f64| number.is_finite())
}
