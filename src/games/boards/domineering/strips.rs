//! The best way to cut a board into strips of up to three rows.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::thermographs::{self, MeanAndTemperature, ROW, STRIDE, Thermographs};
use crate::games::boards::grid::{self, Grid};
use crate::games::boards::word::Word;
use crate::support::sync::locked;

const LONGEST: usize = STRIDE - 1;
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// What strips are worth. Those of two rows are few, and are listed. Those of three are worked out as they
/// are met, which changes how long an answer takes, and never the answer.
pub(super) struct Strips {
    /// A connected part of three rows with more cells is cut further, as its thermograph would cost more
    /// than a search of this board gains.
    most_cells: u32,
    /// By a hash: the cells of three rows, above their mean and temperature.
    recent: OnceLock<Box<[AtomicU64]>>,
    recent_bits: u32,
    thermographs: Mutex<Thermographs>,
}

impl Strips {
    pub(super) fn new(grid: Grid) -> Self {
        let most_cells = (grid.area() as u32 / 4).min(20);
        let (recent, thermographs) = Default::default();
        Self { most_cells, recent, recent_bits: (most_cells + 3).min(22), thermographs }
    }

    /// `None` if the board's rows are too long.
    #[inline(always)]
    pub(super) fn worth<W: Word>(
        &self,
        free: W,
        Grid { rows, columns }: Grid,
    ) -> Option<MeanAndTemperature> {
        static PAIRS: [OnceLock<Vec<[i16; 2]>>; LONGEST + 1] = [const { OnceLock::new() }; _];
        let pairs = PAIRS.get(columns)?.get_or_init(|| pairs_of_rows(columns));
        let recent =
            self.recent.get_or_init(|| (0..1 << self.recent_bits).map(|_| 0.into()).collect());
        let strip = |row: usize, height: usize| {
            free.backward(row * columns).cells() as usize & ((1 << (height * columns)) - 1)
        };
        // The best for all the rows so far, for all but the last, and for all but two.
        let mut best = [MeanAndTemperature::integer(0); 3];
        for row in 0..rows {
            let mut next = best[0].plus(pairs[strip(row, 1)]);
            if row >= 1 {
                next = next.better(best[1].plus(pairs[strip(row - 1, 2)]));
            }
            if row >= 2 {
                next = next.better(best[2].plus(self.triple(recent, strip(row - 2, 3), columns)));
            }
            best = [next, best[0], best[1]];
        }
        Some(best[0])
    }

    #[inline(always)]
    fn triple(&self, recent: &[AtomicU64], cells: usize, columns: usize) -> [i16; 2] {
        // The highest bit tells the two players' widths apart.
        let key = (cells | 1 << (3 * columns)) as u64;
        let slot = &recent[(key.wrapping_mul(GOLDEN_RATIO) >> (64 - self.recent_bits)) as usize];
        let mut entry = slot.load(Relaxed);
        if entry >> 32 != key {
            entry = key << 32
                | u64::from(bytemuck::cast::<_, u32>(self.work_out(shape(cells, columns))));
            slot.store(entry, Relaxed);
        }
        bytemuck::cast(entry as u32)
    }

    #[cold]
    fn work_out(&self, free: u32) -> [i16; 2] {
        let mut known = locked(&self.thermographs);
        self.of_parts(&mut known, free).packed()
    }

    fn of_parts(&self, known: &mut Thermographs, free: u32) -> MeanAndTemperature {
        let parts =
            grid::components(free.into(), |cells| thermographs::around(cells as u32).into());
        parts.map(|part| part as u32).fold(MeanAndTemperature::integer(0), |sum, part| {
            let (top, bottom) = (part & ROW, part & ROW << (2 * STRIDE));
            let is_small = top == 0 || bottom == 0 || part.count_ones() <= self.most_cells;
            sum.plus(is_small.then(|| known.mean_and_temperature(part)).flatten().unwrap_or_else(
                || {
                    let [first, second] = [top, bottom].map(|row| {
                        self.of_parts(known, row).plus(self.of_parts(known, part ^ row).packed())
                    });
                    first.better(second).packed()
                },
            ))
        })
    }
}

fn shape(cells: usize, columns: usize) -> u32 {
    (0..3)
        .map(|row| (cells >> (row * columns) & ((1 << columns) - 1)) << (row * STRIDE))
        .sum::<usize>() as u32
}

/// By the free cells of both rows.
fn pairs_of_rows(columns: usize) -> Vec<[i16; 2]> {
    let mut known = Thermographs::default();
    let worth = |cells| known.mean_and_temperature(shape(cells, columns));
    let all = (0..1 << (2 * columns)).map(worth).collect::<Option<_>>();
    all.expect("two rows need no finer steps")
}
