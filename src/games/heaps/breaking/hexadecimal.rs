//! Heap codes whose moves may leave three heaps, or whose digits repeat for ever.

use super::BreakingRule;
use crate::game::Board;
use crate::game::heap_rule::{Code, MOST_DIGITS};
use crate::games::arguments::Arguments;
use crate::games::heaps::octal::OCTAL;
use crate::support::error::{Error, Result};
use crate::support::io::source::Place;

/// Bit k of a digit allows leaving k heaps.
#[derive(Debug)]
pub(crate) struct Hexadecimal {
    /// For taking no tokens, one token, and so on.
    digits: Vec<u8>,
    /// Those that follow, over and over; none in a finite code.
    repeating: Vec<u8>,
}

impl Hexadecimal {
    /// Whether a code is of this kind, and not plain octal.
    pub(crate) fn is_meant(code: &str) -> bool {
        code.contains(|c: char| matches!(c.to_digit(16), Some(8..)) || "([…".contains(c))
            || code.contains("...")
    }

    /// Reads `0.3F`, or `0.3(7)` with the digits that repeat in round or square brackets.
    fn read(place: &Place) -> Result<Self> {
        let (text, whole, fraction) = Code::halves(place);
        let bad = |cause: &str| -> Error {
            place.error(format!("bad heap code `{text}`: {cause}")).with_help(
                "digits run from 0 to F, as in 0.3F, and those that repeat stand last, in brackets, as in 0.3(7)",
            )
        };
        let (once, repeating) = match fraction.split_once(['(', '[']) {
            Some((once, rest)) => {
                let inner = rest.strip_suffix([')', ']']).filter(|inner| !inner.is_empty());
                (once, inner.ok_or_else(|| bad("it must end with the digits that repeat"))?)
            }
            None => (fraction, ""),
        };
        let read = |text: &str| {
            let digit =
                |c: char| c.to_digit(16).ok_or_else(|| bad(&format!("`{c}` is not a digit")));
            text.chars().map(|c| Ok(digit(c)? as u8)).collect::<Result<Vec<_>>>()
        };
        let first = match read(whole)?[..] {
            [] => 0,
            [first @ (0 | 4 | 8 | 12)] => first,
            _ => return Err(bad("only 0, 4, 8 or C may stand before the point")),
        };
        if once.len() + repeating.len() > MOST_DIGITS {
            return Err(bad(&format!("it is over the limit of {MOST_DIGITS} digits")));
        }
        Ok(Self { digits: [vec![first], read(once)?].concat(), repeating: read(repeating)? })
    }

    /// The notation for a heap of some `size` under a code.
    pub(crate) fn game(code: &Place, size: &str) -> Result<String> {
        Self::read(code).map(|_| format!("{}({size}, \"{}\")", OCTAL.name, Code::halves(code).0))
    }

    /// For a size and a code.
    pub(crate) fn build(arguments: &Arguments<'_>) -> Result<Board> {
        let code = Self::read(arguments.values[1].1)?;
        Ok(code.board(arguments.number(0, "the pile of such a code", 0..=Self::LARGEST_HEAP)?))
    }

    fn each_digit(&self) -> impl Iterator<Item = u8> {
        self.digits.iter().chain(self.repeating.iter().cycle()).copied()
    }
}

impl BreakingRule for Hexadecimal {
    const BITS: u32 = 12;

    fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 3]> {
        self.each_digit().zip((0..=heap).rev()).flat_map(|(digit, rest)| {
            let allows = move |heaps: u32| u64::from(digit >> heaps & 1);
            let whole = (allows(u32::from(rest > 0)) == 1).then_some([rest, 0, 0]);
            let two = (1..=allows(2) * rest / 2).map(move |least| [rest - least, least, 0]);
            let three = (1..=allows(3) * rest / 3).flat_map(move |least| {
                (least..=(rest - least) / 2)
                    .map(move |middle| [rest - least - middle, middle, least])
            });
            whole.into_iter().chain(two).chain(three)
        })
    }

    fn option_count(&self, heap: f64) -> f64 {
        let counts = [0.0, 1.0, heap / 2.0, heap * heap / 12.0];
        let of =
            |digit: u8| (0..4).map(|bit| f64::from(digit >> bit & 1) * counts[bit]).sum::<f64>();
        self.each_digit().take(heap as usize + 1).map(of).sum()
    }
}
