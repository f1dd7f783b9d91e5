//! Octal codes: what a heap may be left as, by the number of tokens taken.

use std::fmt;
use std::ops::Range;

use crate::support::error::{Error, Result};
use crate::support::io::source::Place;
use crate::support::text::plain_char;

/// With this many digits, the moves of the largest heap can still be numbered in 64 bits.
pub(crate) const MOST_DIGITS: usize = 32;

/// The digit for taking no tokens, one token, and so on; without zeros at the end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Code(pub(crate) Vec<u8>);

/// The moves that take some tokens from a heap and leave `rest`, in one part or two.
pub(crate) struct Splits {
    pub(crate) rest: u64,
    /// The sizes that the smaller part may have; 0 is no second part.
    pub(crate) smaller: Range<u64>,
}

impl Splits {
    pub(crate) fn count(&self) -> u64 {
        self.smaller.end - self.smaller.start
    }
}

impl Code {
    /// A code without its quotes, and its digits before and after the point.
    pub(crate) fn halves(place: &Place) -> (&str, &str, &str) {
        let text = place.text().trim_matches(|c| matches!(plain_char(c), '"' | '\'' | ' '));
        let (whole, fraction) = text.split_once(['.', '·', ',']).unwrap_or((text, ""));
        (text, whole, fraction)
    }

    /// Reads `0.137`, `.137`, `·137` or `4`, with or without quotes.
    pub(crate) fn read(place: &Place) -> Result<Self> {
        let (text, whole, fraction) = Self::halves(place);
        let bad = |cause: String| -> Error {
            let error = place.error(format!("bad octal code `{text}`: {cause}"));
            error.with_help("a code is `0.` or `4.` and then digits, as in 0.137, 0.3F or 0.1(37)")
        };
        if let Some(odd) = whole.chars().chain(fraction.chars()).find(|c| !c.is_digit(8)) {
            return Err(bad(format!("`{odd}` is not an octal digit")));
        }
        if whole.is_empty() && fraction.is_empty() {
            return Err(bad("it has no digits".to_owned()));
        }
        if !matches!(whole, "" | "0" | "4") {
            return Err(bad(format!("only 0 or 4 may stand before the point, not {whole}")));
        }
        let fraction = fraction.trim_end_matches('0');
        if fraction.len() > MOST_DIGITS {
            return Err(bad(format!("it is over the limit of {MOST_DIGITS} digits")));
        }
        let first = if whole == "4" { 4 } else { 0 };
        Ok(Self([first].into_iter().chain(fraction.bytes().map(|digit| digit - b'0')).collect()))
    }

    pub(crate) fn largest_take(&self) -> usize {
        self.0.len() - 1
    }

    /// The amounts whose taking may leave two heaps.
    pub(crate) fn splitting_takes(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&take| self.0[take] & 4 != 0)
    }

    /// The moves of one heap of each smaller size, in all.
    pub(crate) fn moves_in_heaps_below(&self, heap: u64) -> u64 {
        let by_take = self.0.iter().zip((0..heap).rev()).map(|(&digit, rest)| {
            // Leaving nothing, one heap of up to `rest`, or two.
            let counts = [1, rest, rest.saturating_mul(rest) / 4];
            (0..3).map(|bit| counts[bit] * u64::from(digit >> bit & 1)).fold(0, u64::saturating_add)
        });
        by_take.fold(0, u64::saturating_add)
    }

    /// Every move in one heap, by the amount taken.
    #[inline]
    pub(crate) fn splits(&self, heap: u64) -> impl Iterator<Item = Splits> {
        self.0.iter().zip((0..=heap).rev()).filter_map(|(&digit, rest)| {
            let whole = digit & if rest == 0 { 1 } else { 2 } != 0;
            let smaller = u64::from(!whole)..1 + if digit & 4 == 0 { 0 } else { rest / 2 };
            (!smaller.is_empty()).then_some(Splits { rest, smaller })
        })
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fraction: String = self.0[1..].iter().map(u8::to_string).collect();
        write!(f, "{}.{fraction:0<1}", self.0[0])
    }
}
