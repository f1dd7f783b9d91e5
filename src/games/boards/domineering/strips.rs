//! The best way to cut a board into strips of up to three rows.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::thermographs::{self, MeanAndTemperature, ROW, STRIDE, Thermographs, UNIT};
use crate::games::boards::grid::{self, Grid};
use crate::games::boards::word::Word;
use crate::support::error::Result;
use crate::support::pages::{AtomicPages, prefetch};

/// In longer rows, thermographs cost more than they save the search.
const LONGEST: usize = STRIDE - 1;
/// Two rows of up to this length are few enough to list.
const LISTED: usize = 9;

/// What strips are worth. Those that are not listed are worked out as they are met.
pub(super) struct Strips {
    /// A connected part of three rows with more cells is cut further, as its thermograph would cost more
    /// than a search of this board gains.
    most_cells: u32,
    /// By a hash: the cells of three rows, above their temperature and mean.
    recent: AtomicPages,
    recent_bits: u32,
    thermographs: Thermographs,
}

impl Strips {
    pub(super) fn new(grid: Grid) -> Result<Self> {
        let most_cells = (grid.area() as u32 / 4).min(20);
        let bits = (most_cells + 3).min(22);
        // All that follows from the largest part must fit, or it is worked out over and over.
        let widths = [grid.rows, grid.columns].into_iter().filter(|&width| width <= LONGEST);
        let shape_bits = bits.max((2 * widths.max().unwrap_or(0) as u32).min(20));
        Ok(Self {
            most_cells,
            recent: AtomicPages::zeroed(1 << bits)?,
            recent_bits: bits,
            thermographs: Thermographs::new(shape_bits)?,
        })
    }

    /// `None` if the board's rows are too long.
    #[inline(always)]
    pub(super) fn worth<W: Word>(
        &self,
        free: W,
        Grid { rows, columns }: Grid,
    ) -> Option<MeanAndTemperature> {
        static PAIRS: [OnceLock<Vec<[i16; 2]>>; LISTED + 1] = [const { OnceLock::new() }; _];
        let pairs = match PAIRS.get(columns) {
            Some(pairs) => pairs.get_or_init(|| self.pairs_of_rows(columns)).as_slice(),
            None if columns <= LONGEST => &[],
            None => return None,
        };
        let recent = &*self.recent;
        let pair = |cells: u64| match pairs.get(cells as usize) {
            Some(&listed) => listed,
            None => self.cached(recent, cells, columns),
        };
        // The best for all the rows so far, for all but the last, and for all but two.
        let mut best = [MeanAndTemperature::integer(0); 3];
        for row in 0..rows {
            let mut next = best[0].plus(pair(strip(free, row, 1, columns)));
            if row >= 1 {
                next = next.better(best[1].plus(pair(strip(free, row - 1, 2, columns))));
            }
            if row >= 2 {
                let triple = self.cached(recent, strip(free, row - 2, 3, columns), columns);
                next = next.better(best[2].plus(triple));
            }
            best = [next, best[0], best[1]];
        }
        Some(best[0])
    }

    /// Fetches what [`Self::worth`] will read.
    #[inline(always)]
    pub(super) fn prefetch<W: Word>(&self, free: W, Grid { rows, columns }: Grid) {
        if columns <= LONGEST {
            for row in 2..rows {
                let key = key(strip(free, row - 2, 3, columns), columns);
                prefetch(&self.recent[thermographs::slot(key, self.recent_bits)]);
            }
        }
    }

    #[inline(always)]
    fn cached(&self, recent: &[AtomicU64], cells: u64, columns: usize) -> [i16; 2] {
        let key = key(cells, columns);
        let slot = &recent[thermographs::slot(key, self.recent_bits)];
        let mut entry = slot.load(Relaxed);
        if entry >> 24 != key {
            let [mean, temperature] = self.work_out(cells, columns);
            let above_coldest = (temperature + UNIT as i16) as u64;
            entry = key << 24 | above_coldest << 16 | u64::from(mean as u16);
            slot.store(entry, Relaxed);
        }
        [entry as i16, i16::from((entry >> 16) as u8) - UNIT as i16]
    }

    /// By the free cells of both rows.
    fn pairs_of_rows(&self, columns: usize) -> Vec<[i16; 2]> {
        let worth = |free| {
            let whole = self.thermographs.mean_and_temperature(free);
            whole.unwrap_or_else(|| self.of_parts(free).packed())
        };
        (0..1 << (2 * columns)).map(|cells| shape(cells, columns)).map(worth).collect()
    }

    #[cold]
    fn work_out(&self, cells: u64, columns: usize) -> [i16; 2] {
        self.of_parts(shape(cells, columns)).packed()
    }

    fn of_parts(&self, free: u64) -> MeanAndTemperature {
        let parts =
            grid::components(free.into(), |cells| thermographs::around(cells as u64).into());
        parts.fold(MeanAndTemperature::integer(0), |sum, part| sum.plus(self.of_part(part as u64)))
    }

    fn of_part(&self, part: u64) -> [i16; 2] {
        let rows = [0, 1, 2].map(|row| part & ROW << (row * STRIDE));
        if rows.contains(&part) {
            return MeanAndTemperature::integer(-(part.count() / 2)).packed();
        }
        let is_small = rows.contains(&0) || part.count_ones() <= self.most_cells;
        is_small.then(|| self.thermographs.mean_and_temperature(part)).flatten().unwrap_or_else(
            || {
                let outer = [rows[0], rows[2]].into_iter().filter(|&row| row != 0);
                let cut_off = |row| self.of_parts(row).plus(self.of_parts(part ^ row).packed());
                let best = outer.map(cut_off).reduce(MeanAndTemperature::better);
                best.expect("of two rows, one is an outer row").packed()
            },
        )
    }
}

/// Of the `height` rows that begin with `row`.
#[inline(always)]
fn strip<W: Word>(free: W, row: usize, height: usize, columns: usize) -> u64 {
    free.backward(row * columns).cells() as u64 & ((1 << (height * columns)) - 1)
}

/// The highest bit tells the two players' widths apart.
#[inline(always)]
fn key(cells: u64, columns: usize) -> u64 {
    cells | 1 << (3 * columns)
}

fn shape(cells: u64, columns: usize) -> u64 {
    (0..3).map(|row| (cells >> (row * columns) & ((1 << columns) - 1)) << (row * STRIDE)).sum()
}
