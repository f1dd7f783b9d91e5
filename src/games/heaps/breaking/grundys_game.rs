//! Grundy's game.

use super::BreakingRule;
use crate::games::catalogue::Entry;

pub(crate) const GRUNDYS_GAME: Entry = Entry {
    name: "grundysgame",
    forms: &["grundysgame(n)"],
    rules: "Start with a heap of n. Split a heap into two of different sizes. The last move wins.",
    examples: &["grundysgame(9)"],
    heap: None,
    files: &[],
    build: &|arguments| {
        arguments.count(&[1])?;
        Ok(Unequal.board(arguments.number(0, "the pile", 0..=Unequal::LARGEST_HEAP)?))
    },
};

#[derive(Debug)]
struct Unequal;

impl BreakingRule for Unequal {
    const BITS: u32 = 16;

    fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 3]> {
        (1..heap.div_ceil(2)).map(move |smaller| [heap - smaller, smaller, 0])
    }

    fn option_count(&self, heap: f64) -> f64 {
        heap / 2.0
    }
}
