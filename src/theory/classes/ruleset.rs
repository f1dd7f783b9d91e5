//! The boards that may lie side by side.

use crate::game::{Board, HeapRule};
use crate::theory::heaps::bounded::{Heap, heaps_of};

/// A board that is no heap is listed only up to this many moves in all.
const MOST_MOVES: f64 = 1e5;

#[derive(Clone, Debug)]
pub(crate) enum Ruleset {
    /// Heaps of every size, whose moves take a bounded number of tokens.
    Bounded(Heap),
    /// Heaps of every size, from which any number may be taken.
    AnyAmount { misere: bool },
    /// These boards, and the positions that they lead to.
    Boards(Vec<Board>),
}

impl Ruleset {
    /// If the board is one heap of an endless ruleset: that, and its size and phase.
    pub(crate) fn of_heap(board: &Board) -> Option<(Self, u64, usize)> {
        if let Some((heap, tokens, phase)) = Heap::of(board) {
            return Some((Self::Bounded(heap), tokens, phase));
        }
        let heaps = heaps_of(board)?;
        (heaps.rule == HeapRule::any_amount() && heaps.sizes.len() == 1)
            .then(|| (Self::AnyAmount { misere: board.is_misere() }, heaps.sizes[0], 0))
    }

    /// Roughly how many states a board has. Play may leave a heap of any smaller size.
    pub(crate) fn states(board: &Board) -> f64 {
        Heap::of(board).map_or(0.0, |(_, tokens, _)| tokens as f64).max(board.size().states)
    }

    /// `None` if a board is too large to be worth listing for a rule that nobody asked for.
    pub(crate) fn of_small(boards: Vec<Board>) -> Option<Self> {
        let is_small =
            |board: &Board| board.size().moves_in_all() <= MOST_MOVES && !board.can_loop();
        boards.iter().all(is_small).then_some(Self::Boards(boards))
    }

    /// The heap of this size in each of its phases, the fresh one first.
    pub(crate) fn heaps(&self, tokens: u64) -> Vec<Board> {
        match self {
            Self::Bounded(heap) => heap.boards(tokens).collect(),
            Self::AnyAmount { misere } => {
                let board = HeapRule::any_amount().board(tokens, 0);
                vec![if *misere { board.misere() } else { board }]
            }
            Self::Boards(_) => Vec::new(),
        }
    }
}
