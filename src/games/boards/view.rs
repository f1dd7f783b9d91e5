//! A rectangular board as one player sees it, in the lower left corner of a layout.

use super::grid::{self, Cells, Grid, Symmetries};
use crate::game::{Layout, MoveCode, Player};

/// For each byte, its eight bits as eight bytes.
const BITS: [u64; 256] = {
    let (mut table, mut byte) = ([0; 256], 1);
    while byte < 256 {
        table[byte] = table[byte >> 1] << 8 | byte as u64 & 1;
        byte += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(crate) struct View {
    grid: Grid,
    layout: Layout,
    upside_down: bool,
    transposed: bool,
}

impl View {
    /// The symbols are the player's own pieces, the opponent's, and empty cells.
    pub(crate) fn layout_of_pieces(grid: Grid) -> Layout {
        Layout::new(grid.rows, grid.columns, 3)
    }

    #[inline]
    pub(crate) fn new(grid: Grid, layout: Layout) -> Self {
        Self { grid, layout, upside_down: false, transposed: false }
    }

    /// For a game in which Player 2 sits at the top.
    #[inline]
    pub(crate) fn flipped_for(self, player: Player) -> Self {
        Self { upside_down: player == Player::Two, ..self }
    }

    /// For a game in which rows are to Player 2 what columns are to Player 1. Only a square fits
    /// both ways.
    #[inline]
    pub(crate) fn transposed_for(self, player: Player) -> Self {
        Self { transposed: player == Player::Two && self.grid.rows == self.grid.columns, ..self }
    }

    #[inline]
    fn changes_nothing(self) -> bool {
        (self.grid.rows, self.grid.columns) == (self.layout.rows, self.layout.columns)
            && !self.upside_down
            && !self.transposed
    }

    /// Where a cell of the board is seen.
    #[inline]
    pub(crate) fn cell(self, cell: usize) -> usize {
        if self.changes_nothing() {
            return cell;
        }
        let Grid { rows, columns } = self.grid;
        let (row, column) = (cell / columns, cell % columns);
        let row = if self.upside_down { rows - 1 - row } else { row };
        let (row, column) = if self.transposed { (column, row) } else { (row, column) };
        (self.layout.rows - rows + row) * self.layout.columns + column
    }

    pub(crate) fn fill(self, set: Cells, symbol: u8, cells: &mut [u8]) {
        grid::each(set).for_each(|cell| cells[self.cell(cell)] = symbol);
    }

    /// See [`Self::layout_of_pieces`].
    #[inline]
    pub(crate) fn pieces(self, sides: &[Cells; 2], player: Player, cells: &mut [u8]) {
        let [own, other] =
            [player, player.opponent()].map(|side| sides[side.index()].to_le_bytes());
        let mut symbols = [[0; 8]; grid::MOST_CELLS / 8];
        for (at, eight) in symbols.iter_mut().enumerate().take(self.grid.area().div_ceil(8)) {
            let bits = |side: &[u8]| BITS[usize::from(side[at])];
            *eight = (3 * BITS[255] - 2 * bits(&own) - bits(&other)).to_le_bytes();
        }
        let symbols = &symbols.as_flattened()[..self.grid.area()];
        if self.changes_nothing() {
            cells.copy_from_slice(symbols);
        } else {
            symbols.iter().enumerate().for_each(|(cell, &symbol)| cells[self.cell(cell)] = symbol);
        }
    }

    /// For moves that are numbered as their cells are.
    #[inline]
    pub(crate) fn actions(self, moves: &[MoveCode], actions: &mut Vec<usize>) {
        actions.extend(moves.iter().map(|&cell| self.cell(cell as usize)));
    }

    pub(crate) fn symmetries(self, symmetries: &Symmetries) -> Vec<Vec<usize>> {
        let in_layout = |images: Vec<usize>| {
            let mut moved = Vec::from_iter(0..self.layout.cells());
            for (cell, image) in images.into_iter().enumerate() {
                moved[self.cell(cell)] = self.cell(image);
            }
            moved
        };
        symmetries.permutations(self.grid).map(in_layout).collect()
    }
}
