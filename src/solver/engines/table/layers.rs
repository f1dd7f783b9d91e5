//! Fills a table one depth at a time.

use rayon::prelude::*;

use super::axis::Product;
use super::cell::{Cell, Fields};
use super::kernel::{self, Below, Instructions, LANES, Scratch};
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::pages::Pages;

/// A smaller layer is not worth waking other threads for.
const FEWEST_SHARED_CELLS: usize = 1 << 17;

/// The rows of a table, sorted by depth.
pub(super) struct Order {
    rows: Vec<u32>,
    /// Where each depth begins in `rows`, and where the last one ends.
    starts: Vec<usize>,
    /// Each row's place among those of its depth.
    pub(super) slots: Vec<u32>,
}

impl Order {
    pub(super) fn new(outer: &Product) -> Self {
        let mut slots = outer.depths();
        let depths = slots.iter().max().map_or(0, |&deepest| deepest as usize + 1);
        let mut starts = vec![0; depths + 1];
        slots.iter().for_each(|&depth| starts[depth as usize + 1] += 1);
        (0..depths).for_each(|depth| starts[depth + 1] += starts[depth]);
        let (mut rows, mut filled) = (vec![0; slots.len()], vec![0; depths]);
        for (row, slot) in (0..).zip(&mut slots) {
            let depth = *slot as usize;
            *slot = filled[depth];
            filled[depth] += 1;
            rows[starts[depth] + *slot as usize] = row;
        }
        Self { rows, starts, slots }
    }

    /// The cells that `depths` take, each padded so that a whole vector can be read at any cell.
    fn cells(&self, depths: std::ops::Range<usize>, row_length: usize) -> usize {
        (self.starts[depths.end] - self.starts[depths.start]) * row_length + depths.len() * LANES
    }

    pub(super) fn all_cells(&self, row_length: usize) -> usize {
        self.cells(0..self.starts.len() - 1, row_length)
    }

    /// The fewest cells in which layers can be filled round and round, when a move loses at most
    /// `longest_drop` of depth. Up to a layer is wasted at the turn.
    pub(super) fn fewest_cells(&self, row_length: usize, longest_drop: usize) -> usize {
        let widest = |depths: usize| {
            let windows = (1..self.starts.len())
                .map(|end| self.cells(end.saturating_sub(depths)..end, row_length));
            windows.max().unwrap_or(0)
        };
        (widest(longest_drop + 1) + widest(1)).min(self.all_cells(row_length))
    }
}

/// Filled cells, of any width.
pub(super) trait Filled: Send + Sync {
    /// `None` if the layer has been freed.
    fn margin(&self, depth: usize, cell: usize, player: Player) -> Option<i32>;
}

struct Layers<C, const SIDES: usize> {
    cells: Pages<C>,
    /// Where each depth begins in `cells`.
    offsets: Vec<usize>,
    /// The layers before this one have been overwritten.
    first_kept: usize,
}

impl<C: Cell, const SIDES: usize> Filled for Layers<C, SIDES> {
    fn margin(&self, depth: usize, cell: usize, player: Player) -> Option<i32> {
        (depth >= self.first_kept)
            .then(|| Fields::<SIDES>::margin(self.cells[self.offsets[depth] + cell], player))
    }
}

pub(super) struct TableFill<'a> {
    pub(super) inner: &'a Product,
    pub(super) outer: &'a Product,
    pub(super) order: &'a Order,
    /// When this many cells are used up, the shallowest layers make way for new ones.
    pub(super) capacity: usize,
    pub(super) instructions: Instructions,
    pub(super) budget: &'a Budget,
}

impl TableFill<'_> {
    pub(super) fn run<C: Cell + 'static, const SIDES: usize>(&self) -> Result<Box<dyn Filled>> {
        let Self { outer, order, instructions, budget, .. } = *self;
        let (inner, row_length) = (&self.inner.steps(budget)?, self.inner.len());
        let task = budget.task("filling the table", Some(outer.len() as u64));
        let (mut store, mut offsets) = (Pages::<C>::zeroed(self.capacity)?, Vec::<usize>::new());
        let (mut end, mut first_kept) = (0, 0);
        // The row of the layer before, if it had just one, and the best of its outer moves.
        let mut last: Option<(u32, Vec<C>)> = None;
        for (depth, span) in order.starts.windows(2).enumerate() {
            let (rows, size) =
                (&order.rows[span[0]..span[1]], order.cells(depth..depth + 1, row_length));
            let mut make_way = |reused: std::ops::Range<usize>| {
                first_kept += offsets[first_kept..]
                    .iter()
                    .take_while(|offset| reused.contains(offset))
                    .count();
            };
            if end + size > self.capacity {
                make_way(end..self.capacity);
                end = 0;
            }
            let start = end;
            end += size;
            make_way(start..end);
            let (before, rest) = store.split_at_mut(start);
            let (layer, after) = rest.split_at_mut(size);
            let cells = &mut layer[..rows.len() * row_length];
            let extended = last.take().filter(|&(row, _)| {
                rows == [row + 1]
                    && outer.lone_steps().is_some_and(|steps| steps.extends(row as usize + 1))
            });
            let below = Below {
                outer,
                inner,
                row_length,
                slots: &order.slots,
                offsets: &offsets,
                before,
                after,
                after_offset: end,
                extended: extended.as_ref().map(|(_, best)| &best[..]),
            };
            let fill = |scratch: &mut _, (rows, cells): (&[u32], &mut [C])| {
                kernel::fill::<C, SIDES>(instructions, &below, rows, cells, scratch);
                task.add(rows.len() as u64);
                budget.check()
            };
            if cells.len() < FEWEST_SHARED_CELLS || rows.len() <= LANES {
                let scratch = &mut Scratch::new();
                let mut tiles = rows.chunks(LANES).zip(cells.chunks_mut(LANES * row_length));
                tiles.try_for_each(|tile| fill(scratch, tile))?;
                last =
                    (rows.len() == 1).then(|| (rows[0], std::mem::take(&mut scratch.outer_best)));
            } else {
                let tiles = rows.par_chunks(LANES).zip(cells.par_chunks_mut(LANES * row_length));
                tiles.try_for_each_init(Scratch::new, fill)?;
            }
            offsets.push(start);
        }
        Ok(Box::new(Layers::<C, SIDES> { cells: store, offsets, first_kept }))
    }
}
