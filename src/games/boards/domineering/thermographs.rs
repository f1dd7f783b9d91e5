//! The mean values and temperatures of shapes of up to three short rows.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::games::boards::word::Word;

/// A shape's rows are so many bits apart. The last of each is empty.
pub(super) const STRIDE: usize = 10;
pub(super) const ROW: u32 = (1 << STRIDE) - 1;
/// Values are multiples of one over this. Very few thermographs bend at a finer one.
pub(super) const UNIT: i32 = 64;
/// Temperatures from -1 up, beyond the hottest shape's.
const STEPS: usize = 3 * UNIT as usize + 16;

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

/// Those that have been worked out. All shapes together have some 35,000.
#[derive(Default)]
pub(super) struct Thermographs {
    graphs: IndexSet<Thermograph, FxBuildHasher>,
    by_options: FxHashMap<[SmallVec<[u16; 8]>; 2], Option<u16>>,
    by_shape: FxHashMap<u32, Option<u16>>,
}

impl Thermographs {
    /// `None` if the shape, or one that follows from it, needs finer steps.
    pub(super) fn mean_and_temperature(&mut self, free: u32) -> Option<[i16; 2]> {
        self.index(free).map(|at| self.graphs[usize::from(at)].mean_and_temperature)
    }

    fn index(&mut self, free: u32) -> Option<u16> {
        let free = least_image(free);
        if let Some(&known) = self.by_shape.get(&free) {
            return known;
        }
        let found = self.work_out(free);
        self.by_shape.insert(free, found);
        found
    }

    fn work_out(&mut self, free: u32) -> Option<u16> {
        let mut options: [SmallVec<_>; 2] = Default::default();
        for (side, stride) in options.iter_mut().zip([STRIDE, 1]) {
            for first in u64::from(free & free >> stride).singles() {
                let option = self.index(free ^ (first | first << stride) as u32)?;
                if let Err(at) = side.binary_search(&option) {
                    side.insert(at, option);
                }
            }
        }
        let Self { graphs, by_options, .. } = self;
        *by_options.entry(options).or_insert_with_key(|options| {
            let options =
                options.each_ref().map(|side| side.iter().map(|&at| &graphs[usize::from(at)]));
            let graph = Thermograph::of(options)?;
            graphs.insert_full(graph).0.try_into().ok()
        })
    }
}

/// The cells next to these.
pub(super) fn around(cells: u32) -> u32 {
    cells << 1 | cells >> 1 | cells << STRIDE | cells >> STRIDE
}

/// Of the cells that a domino can cover, moved to the top left corner.
fn least_image(free: u32) -> u32 {
    let free = free & around(free);
    let flipped = free >> (2 * STRIDE) | free & ROW << STRIDE | (free & ROW) << (2 * STRIDE);
    let turned = |cells: u32| cells.reverse_bits() >> (32 - 3 * STRIDE);
    let in_the_corner = |cells: u32| {
        let cells = cells >> (cells.trailing_zeros() as usize / STRIDE * STRIDE);
        cells.wrapping_shr(
            ((cells | cells >> STRIDE | cells >> (2 * STRIDE)) & ROW).trailing_zeros(),
        )
    };
    [flipped, turned(free), turned(flipped)]
        .map(in_the_corner)
        .into_iter()
        .fold(in_the_corner(free), u32::min)
}

#[cfg(test)]
mod tests {
    use super::*;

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
            let found = Thermographs::default().mean_and_temperature(free);
            assert_eq!(found, Some(expected.map(|it| it * UNIT as i16 / 4)), "{rows:?}");
        }
    }
}
