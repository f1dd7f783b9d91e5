//! Games on heaps of tokens.

pub(crate) mod breaking;
pub(crate) mod brussels;
mod diagrams;
pub(crate) mod divisors;
pub(crate) mod fibonacci;
pub(crate) mod multiset;
pub(crate) mod norepeat;
pub(crate) mod observation;
pub(crate) mod octal;
pub(crate) mod subtraction;
pub(crate) mod wythoff;

use crate::game::heap_rule::HeapMoves;
use crate::game::{Board, HeapRule};
use norepeat::{NoRepeat, PileState};
use octal::Octal;
use subtraction::Subtraction;

impl HeapRule {
    /// One heap under this rule.
    pub(crate) fn board(&self, tokens: u64, last_take: u64) -> Board {
        match self.0.clone() {
            HeapMoves::Take(amounts) => Subtraction { pile: tokens, amounts }.board(),
            HeapMoves::TakeAnother(amounts) => Board::new(
                "norepeat",
                NoRepeat { pile: PileState { tokens, barred: last_take }, amounts },
            ),
            HeapMoves::TakeAndBreak(code) => Octal { heap: tokens, code }.board(),
        }
    }
}
