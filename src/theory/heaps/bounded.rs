//! Heaps whose moves reach back a bounded number of tokens.

use crate::game::instance::Heaps;
use crate::game::{Board, HeapRule};
use crate::games::operators::Operator;

/// The rules of such a heap, whatever its size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Heap {
    rule: HeapRule,
    misere: bool,
    /// See [`HeapRule::bounds`].
    pub(crate) window: u64,
    pub(crate) regular_from: u64,
}

/// The heaps of a board. They are impartial, so their negative plays just as they do.
pub(crate) fn heaps_of(board: &Board) -> Option<Heaps> {
    match board.operator() {
        Some(Operator::Negative(inner)) => heaps_of(&inner),
        _ => board.instance.heaps(),
    }
}

impl Heap {
    /// The board as one heap, with its size and its [phase](HeapRule::phase), if it is one.
    pub(crate) fn of(board: &Board) -> Option<(Self, u64, usize)> {
        let Heaps { rule, sizes, last_take } = heaps_of(board)?;
        let (window, regular_from) = rule.bounds().filter(|_| sizes.len() <= 1)?;
        let tokens = if board.is_finished() { 0 } else { sizes.iter().sum() };
        let phase = rule.phase(last_take);
        Some((Self { rule, misere: board.is_misere(), window, regular_from }, tokens, phase))
    }

    pub(crate) fn board(&self, tokens: u64, last_take: u64) -> Board {
        let board = self.rule.board(tokens, last_take);
        if self.misere { board.misere() } else { board }
    }

    /// How many states each size has.
    pub(crate) fn phases(&self) -> usize {
        1 + self.rule.remembered().len()
    }

    /// The heap of this size in each of its phases.
    pub(crate) fn boards(&self, tokens: u64) -> impl Iterator<Item = Board> {
        [0].iter().chain(self.rule.remembered()).map(move |&take| self.board(tokens, take))
    }
}
