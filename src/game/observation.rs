//! States as grids of symbols, and moves as numbers, for learners that generalise.

use super::{MoveCode, Player, Rules};

/// The shape of an observation: a grid whose cells each hold 0, for nothing, or a symbol from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The rows of the grid.
    pub rows: usize,
    /// Its columns.
    pub columns: usize,
    /// The greatest symbol, at most 255.
    pub symbols: usize,
    /// Whether other boards of its type mean the same by its cells and their actions.
    pub(crate) is_shared: bool,
}

impl Layout {
    /// A grid of this size, with symbols from 1 to `symbols`.
    pub fn new(rows: usize, columns: usize, symbols: usize) -> Self {
        Self { rows, columns, symbols, is_shared: true }
    }

    #[inline]
    pub(crate) fn cells(self) -> usize {
        self.rows.saturating_mul(self.columns)
    }

    /// Its size with one plane for each symbol.
    #[inline]
    pub(crate) fn features(self) -> usize {
        self.cells().saturating_mul(self.symbols)
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        self.rows >= other.rows && self.columns >= other.columns && self.symbols >= other.symbols
    }
}

/// A game that shows its states to a learner and numbers its moves. Without this, a board's states
/// are listed and shown by their number, which says nothing about how they are related.
///
/// The `layout` that the methods are given may be that of a larger board of the same type, so that
/// one model can play both.
pub trait Observable: Rules {
    /// The least layout that holds this state and all that play can reach from it.
    fn layout(&self, state: &Self::State) -> Layout;

    /// Writes the state as `player` sees it, row by row, into `cells`, which arrive as zeros.
    /// Different states must look different.
    fn observe(&self, state: &Self::State, player: Player, layout: Layout, cells: &mut [u8]);

    /// A bound on the actions of this state and all that play can reach from it.
    fn action_count(&self, state: &Self::State) -> u64;

    /// Appends a different action for each of `moves`, which are all of the player's, in order.
    fn actions(
        &self,
        state: &Self::State,
        player: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    );

    /// The turns and mirror images that change nothing, each as the cell that every cell goes to.
    /// Doing nothing is left out.
    fn symmetries(&self, _layout: Layout) -> Vec<Vec<usize>> {
        Vec::new()
    }
}
