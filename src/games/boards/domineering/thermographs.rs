//! The mean values and temperatures of shapes of up to three short rows.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::games::boards::word::Word;
use crate::support::error::Result;
use crate::support::pages::{AtomicPages, prefetch};
use crate::support::sync::locked;

/// A shape's rows are so many bits apart. The last of each is empty.
pub(super) const STRIDE: usize = 12;
pub(super) const ROW: u64 = (1 << STRIDE) - 1;
/// Values are multiples of one over this. Very few thermographs bend at a finer one.
pub(super) const UNIT: i32 = 64;
/// Temperatures from -1 up, beyond the hottest shape's.
const STEPS: usize = 3 * UNIT as usize + 16;
/// Stands for a shape that has no thermograph here.
const NO_INDEX: u16 = u16::MAX;
const BUCKET: usize = 4;

/// A sum of games, to the player of the vertical dominoes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MeanAndTemperature {
    pub(super) mean: i32,
    /// That of the hottest term, which is below 0 if all are numbers.
    pub(super) temperature: i32,
}

impl MeanAndTemperature {
    #[inline(always)]
    pub(super) fn integer(moves: i32) -> Self {
        Self { mean: moves * UNIT, temperature: -UNIT }
    }

    #[inline(always)]
    pub(super) fn plus_moves(self, moves: i32) -> Self {
        Self { mean: self.mean + moves * UNIT, ..self }
    }

    /// A player's stop when moving first is at least the mean value.
    #[inline(always)]
    pub(super) fn wins_first(self) -> bool {
        self.mean > 0
    }

    /// When moving second, the stop is at least the mean less the temperature; in a number, the
    /// mean.
    #[inline(always)]
    pub(super) fn wins_second(self) -> bool {
        self.mean > self.temperature.max(-1)
    }

    #[inline(always)]
    pub(super) fn plus(self, [mean, temperature]: [i16; 2]) -> Self {
        Self {
            mean: self.mean + i32::from(mean),
            temperature: self.temperature.max(temperature.into()),
        }
    }

    /// The one with the higher mean.
    #[inline(always)]
    pub(super) fn better(self, other: Self) -> Self {
        std::hint::select_unpredictable(self.mean > other.mean, self, other)
    }

    pub(super) fn packed(self) -> [i16; 2] {
        [self.mean as i16, self.temperature as i16]
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Thermograph {
    /// The left and the right wall, at each step of temperature.
    walls: [[i16; STEPS]; 2],
    mean_and_temperature: [i16; 2],
    /// The greatest integer that is no more than the game, and the least that is no less.
    integers: [i16; 2],
}

impl Thermograph {
    /// `None` if its walls meet between two steps.
    fn of<'a>([left, right]: [impl Iterator<Item = &'a Self>; 2]) -> Option<Self> {
        const FAR: i16 = 1 << 12;
        let (mut walls, mut below, mut above) = ([[-FAR; STEPS], [FAR; STEPS]], -FAR, FAR);
        for option in left {
            below = below.max(option.integers[0]);
            (0..STEPS).for_each(|at| walls[0][at] = walls[0][at].max(option.walls[1][at]));
        }
        for option in right {
            above = above.min(option.integers[1]);
            (0..STEPS).for_each(|at| walls[1][at] = walls[1][at].min(option.walls[0][at]));
        }
        let unit = UNIT as i16;
        // The simplicity rule.
        if below + 1 < above {
            let integer = 0.clamp(below + 1, above - 1);
            let (mean, integers) = (integer * unit, [integer; 2]);
            return Some(Self {
                walls: [[mean; STEPS]; 2],
                mean_and_temperature: [mean, -unit],
                integers,
            });
        }
        for (at, tax) in (0..STEPS).zip(-unit..) {
            (walls[0][at], walls[1][at]) = (walls[0][at] - tax, walls[1][at] + tax);
        }
        let top = (0..STEPS).find(|&at| walls[0][at] == walls[1][at])?;
        let mean = walls[0][top];
        walls.iter_mut().for_each(|wall| wall[top..].fill(mean));
        Some(Self {
            walls,
            mean_and_temperature: [mean, top as i16 - unit],
            integers: [above - 1, below + 1],
        })
    }
}

/// Those that have been worked out. Threads read them without a lock, and take one to add to them.
pub(super) struct Thermographs {
    graphs: Mutex<Graphs>,
    /// Each graph's mean and temperature.
    summaries: Box<[AtomicU32]>,
    /// Buckets by a hash, newest first: shapes, each above its graph's index. The oldest drop out,
    /// which bounds the memory.
    by_shape: AtomicPages,
    bucket_bits: u32,
}

/// All shapes of rows up to nine cells have some 35,000 distinct ones.
#[derive(Default)]
struct Graphs {
    distinct: IndexSet<Thermograph, FxBuildHasher>,
    by_options: FxHashMap<[SmallVec<[u16; 8]>; 2], Option<u16>>,
}

impl Thermographs {
    /// With room for 2 to the power `bits` shapes.
    pub(super) fn new(bits: u32) -> Result<Self> {
        Ok(Self {
            graphs: Mutex::default(),
            summaries: (0..usize::from(NO_INDEX).min(1 << bits)).map(|_| 0.into()).collect(),
            by_shape: AtomicPages::zeroed(1 << bits)?,
            bucket_bits: bits - BUCKET.ilog2(),
        })
    }

    /// `None` if the shape, or one that follows from it, needs finer steps or finds no index left.
    pub(super) fn mean_and_temperature(&self, free: u64) -> Option<[i16; 2]> {
        let shape = least_image(free);
        let at = self.known(shape).unwrap_or_else(|| self.index(&mut locked(&self.graphs), shape));
        self.summaries.get(usize::from(at)).map(|summary| bytemuck::cast(summary.load(Relaxed)))
    }

    #[inline(always)]
    fn bucket(&self, shape: u64) -> &[AtomicU64; BUCKET] {
        &self.by_shape.as_chunks().0[slot(shape, self.bucket_bits)]
    }

    /// Keys are one more than shapes, as an empty entry is 0.
    #[inline(always)]
    fn known(&self, shape: u64) -> Option<u16> {
        // Acquire, so that the summary is there if its index is.
        let mut entries = self.bucket(shape).iter().map(|entry| entry.load(Acquire));
        entries.find(|entry| entry >> 16 == shape + 1).map(|entry| entry as u16)
    }

    /// The shape is its own least image.
    #[inline(always)]
    fn index(&self, graphs: &mut Graphs, shape: u64) -> u16 {
        self.known(shape).unwrap_or_else(|| {
            let at = self.work_out(graphs, shape).unwrap_or(NO_INDEX);
            let mut newer = (shape + 1) << 16 | u64::from(at);
            for entry in self.bucket(shape) {
                let older = entry.load(Relaxed);
                entry.store(newer, Release);
                newer = older;
            }
            at
        })
    }

    #[inline(never)]
    fn work_out(&self, graphs: &mut Graphs, free: u64) -> Option<u16> {
        let mut options: [SmallVec<_>; 2] = Default::default();
        for (side, stride) in options.iter_mut().zip([STRIDE, 1]) {
            let after = |first: u64| least_image(free ^ (first | first << stride));
            let shapes: SmallVec<[_; 32]> = (free & free >> stride).singles().map(after).collect();
            shapes.iter().for_each(|&shape| prefetch(self.bucket(shape)));
            for shape in shapes {
                let option = Some(self.index(graphs, shape)).filter(|&at| at != NO_INDEX)?;
                if let Err(at) = side.binary_search(&option) {
                    side.insert(at, option);
                }
            }
        }
        let Graphs { distinct, by_options } = graphs;
        *by_options.entry(options).or_insert_with_key(|options| {
            let options =
                options.each_ref().map(|side| side.iter().map(|&at| &distinct[usize::from(at)]));
            let graph = Thermograph::of(options)?;
            let at = distinct.get_index_of(&graph).unwrap_or(distinct.len());
            self.summaries.get(at)?.store(bytemuck::cast(graph.mean_and_temperature), Relaxed);
            distinct.insert(graph);
            Some(at as u16)
        })
    }
}

/// Fibonacci hashing, for a table of 2 to the power `bits` slots.
#[inline(always)]
pub(super) fn slot(key: u64, bits: u32) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize
}

/// The cells next to these.
pub(super) fn around(cells: u64) -> u64 {
    cells << 1 | cells >> 1 | cells << STRIDE | cells >> STRIDE
}

/// Of the cells that a domino can cover, moved to the top left corner.
#[inline(always)]
fn least_image(free: u64) -> u64 {
    match free & around(free) {
        0 => 0,
        cells => super::least_image(cells, ROW, STRIDE),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_that_drop_out_of_the_table_are_worked_out_the_same() {
        let [small, large] = [9, 16].map(|bits| Thermographs::new(bits).unwrap());
        for cells in 0..1 << 12 {
            let free = cells & 15 | (cells >> 4 & 15) << STRIDE | cells >> 8 << (2 * STRIDE);
            assert_eq!(small.mean_and_temperature(free), large.mean_and_temperature(free));
        }
    }

    #[test]
    fn shapes_have_the_means_and_temperatures_of_their_values() {
        // In quarters, of 1, -1, *, ±1, {2|-1/2}, 1/2, -1/2, {1/2|-2}, ±1 and -3/2. A
        // number's temperature is minus one over its denominator.
        for (rows, expected) in [
            ([0b1, 0b1, 0], [4, -4]),
            ([0b11, 0, 0], [-4, -4]),
            ([0b11, 0b01, 0], [0, 0]),
            ([0b11, 0b11, 0], [0, 4]),
            ([0b111, 0b111, 0], [3, 5]),
            ([0b11111, 0b11111, 0], [2, -2]),
            ([0b111, 0b001, 0], [-2, -2]),
            ([0b11; 3], [-3, 5]),
            ([0b111; 3], [0, 4]),
            ([0b1111; 3], [-6, -2]),
        ] {
            let free = rows.iter().fold(0, |above, row| above << STRIDE | row);
            let found = Thermographs::new(8).unwrap().mean_and_temperature(free);
            assert_eq!(found, Some(expected.map(|it| it * UNIT as i16 / 4)), "{rows:?}");
        }
    }
}
