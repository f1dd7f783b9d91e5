//! One player's moves, on the board turned so that their dominoes are vertical.

use super::strips::Strips;
use super::thermographs::MeanAndTemperature;
use crate::games::boards::grid::{Cells, Grid};
use crate::games::boards::word::Word;

pub(super) struct Side {
    grid: Grid,
    /// The cells that have a neighbour to their right, and those that have one below.
    has_right: Cells,
    has_below: Cells,
    /// Where each cell is for the other player.
    transposed: Vec<u8>,
}

impl Side {
    /// Player 1's and Player 2's.
    pub(super) fn both(grid: Grid) -> [Self; 2] {
        [grid, Grid { rows: grid.columns, columns: grid.rows }].map(|grid| Self {
            grid,
            has_right: grid.all() & !grid.column(grid.columns - 1),
            has_below: grid.all() & !grid.row(grid.rows - 1),
            transposed: (0..grid.area()).map(|cell| grid.transposed(cell) as u8).collect(),
        })
    }

    /// The same cells as the other player sees them.
    #[inline(always)]
    pub(super) fn transpose<W: Word>(&self, cells: W) -> W {
        let mut image = W::zero();
        for cell in cells.singles() {
            image |= W::one().forward(self.transposed[cell.trailing_zeros() as usize].into());
        }
        image
    }

    /// The cells just above these.
    #[inline(always)]
    fn up<W: Word>(&self, cells: W) -> W {
        cells.backward(self.grid.columns) & W::of(self.has_below)
    }

    #[inline(always)]
    fn down<W: Word>(&self, cells: W) -> W {
        (cells & W::of(self.has_below)).forward(self.grid.columns)
    }

    /// The upper cells of the dominoes that fit.
    #[inline(always)]
    pub(super) fn slots<W: Word>(&self, free: W) -> W {
        free & self.up(free)
    }

    /// Both cells of the dominoes in these slots.
    #[inline(always)]
    pub(super) fn covered<W: Word>(&self, slots: W) -> W {
        slots | slots.forward(self.grid.columns)
    }

    /// The free cells that the opponent can never cover.
    #[inline(always)]
    pub(super) fn protected<W: Word>(&self, free: W) -> W {
        let slots = free & free.backward(1) & W::of(self.has_right);
        free & !(slots | slots.forward(1))
    }

    /// How many dominoes the player could place if left alone.
    #[inline(always)]
    pub(super) fn room<W: Word>(&self, free: W) -> i32 {
        let (mut slots, mut room) = (self.slots(free), 0);
        while !slots.is_zero() {
            let leading = slots & !slots.forward(self.grid.columns);
            room += leading.count();
            slots &= !self.covered(leading);
        }
        room
    }

    /// Takes the player's spare moves off both views of the board, and counts them.
    ///
    /// Two protected cells at the end of a column's free run are worth exactly one move, if the next cell
    /// is protected too or not free. The player can keep them for that move. And any domino of theirs that
    /// meets the two takes nothing from the opponent, so the spare move does as well.
    #[inline(always)]
    pub(super) fn set_aside<W: Word>(&self, free: &mut W, turned: &mut W) -> i32 {
        let mut count = 0;
        loop {
            let protected = self.protected(*free);
            let (pairs, contested) = (self.slots(protected), *free ^ protected);
            let top = pairs & !self.down(*free) & !self.up(self.up(contested));
            let bottom = pairs & !self.up(self.up(*free)) & !self.down(contested);
            // The two ends of one run may overlap.
            let spare = if top.is_zero() { bottom } else { top };
            if spare.is_zero() {
                return count;
            }
            (*free, *turned) =
                (*free ^ self.covered(spare), *turned ^ self.transpose(self.covered(spare)));
            count += spare.count();
        }
    }

    /// What the board is worth to the player at least.
    #[inline(always)]
    pub(super) fn worth<W: Word>(
        &self,
        strips: Option<&Strips>,
        free: W,
        (other, turned): (&Self, W),
    ) -> MeanAndTemperature {
        if let Some(strips) = strips
            && let Some(worth) = strips.worth(free, self.grid)
        {
            return worth;
        }
        MeanAndTemperature::integer(self.room(self.protected(free)) - other.room(turned))
    }

    #[inline(always)]
    pub(super) fn prefetch<W: Word>(&self, strips: Option<&Strips>, free: W) {
        if let Some(strips) = strips {
            strips.prefetch(free, self.grid);
        }
    }
}
