//! One sowing, as additions of whole rows.

use super::{MOST_PITS, Seeds};
use crate::game::Player;
use crate::games::boards::grid;

/// The board as the mover sees it: the mover's side first. A row has a byte for each pit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct MoverView {
    pub(super) pits: [u64; 2],
    pub(super) stores: [u8; 2],
}

impl MoverView {
    #[inline(always)]
    pub(super) fn seeds_in(&self, side: usize) -> u8 {
        // The whole board has under 256 seeds, so no sum overflows its byte.
        (self.pits[side].wrapping_mul(u64::MAX / 255) >> 56) as u8
    }

    #[inline(always)]
    pub(super) fn lead(&self) -> i32 {
        i32::from(self.stores[0]) - i32::from(self.stores[1])
    }

    #[inline(always)]
    pub(super) fn in_play(&self) -> i32 {
        i32::from(self.seeds_in(0) + self.seeds_in(1))
    }

    /// As the opponent sees it.
    #[inline(always)]
    pub(super) fn turned(self) -> Self {
        Self { pits: [self.pits[1], self.pits[0]], stores: [self.stores[1], self.stores[0]] }
    }

    /// How many pits of a side hold seeds.
    #[inline(always)]
    pub(super) fn choices(&self, side: usize) -> i32 {
        nonzero_bytes(self.pits[side])
    }

    /// The mover's pits that hold seeds, the nearest to the store first.
    #[inline(always)]
    pub(super) fn filled(&self) -> impl Iterator<Item = usize> + use<> {
        let mut left = self.pits[0];
        std::iter::from_fn(move || {
            let pit = left.checked_ilog2()? as usize / 8;
            left &= !(0xff << (8 * pit));
            Some(pit)
        })
    }
}

#[inline(always)]
fn nonzero_bytes(row: u64) -> i32 {
    const ONES: u64 = u64::MAX / 255;
    let flags = (((row & (127 * ONES)) + 127 * ONES) | row) >> 7 & ONES;
    (flags.wrapping_mul(ONES) >> 56) as i32
}

/// What some seeds from some pit add to the board.
#[derive(Clone, Copy, Default)]
struct Sown {
    pits: [u64; 2],
    stored: u8,
    /// Where the last falls: in one of the mover's pits, then the store, then the opponent's.
    last: u8,
}

pub(super) struct Sowing {
    pits: usize,
    pub(super) empty_capture: bool,
    /// By pit, and by the number of seeds.
    sown: Box<[[Sown; 256]]>,
}

impl Sowing {
    pub(super) fn new(pits: usize, empty_capture: bool) -> Self {
        let from = |pit: usize| {
            let mut sown = Sown::default();
            std::array::from_fn(|count| {
                let at = (pit + count) % (2 * pits + 1);
                match at.checked_sub(pits) {
                    _ if count == 0 => {}
                    None => sown.pits[0] += 1 << (8 * at),
                    Some(0) => sown.stored += 1,
                    Some(past) => sown.pits[1] += 1 << (8 * (past - 1)),
                }
                Sown { last: at as u8, ..sown }
            })
        };
        Self { pits, empty_capture, sown: (0..pits).map(from).collect() }
    }

    #[inline(always)]
    pub(super) fn rows(&self, seeds: &Seeds, player: Player) -> MoverView {
        let sides = grid::seen_by(seeds.each_ref(), player);
        let pits = |&[pits @ .., _]: &[u8; MOST_PITS + 1]| {
            u64::from_le_bytes(pits) & u64::MAX >> (64 - 8 * self.pits)
        };
        MoverView { pits: sides.map(pits), stores: sides.map(|side| side[self.pits]) }
    }

    #[inline(always)]
    pub(super) fn seeds(&self, rows: MoverView, player: Player) -> Seeds {
        let side = |side: usize| {
            let bytes =
                u128::from(rows.pits[side]) | u128::from(rows.stores[side]) << (8 * self.pits);
            let [bytes @ .., _, _, _, _, _, _, _] = bytes.to_le_bytes();
            bytes
        };
        grid::seen_by([side(0), side(1)], player)
    }

    /// How many pits of a row hold just enough to reach the store.
    #[inline(always)]
    pub(super) fn extra_turns(&self, row: u64) -> i32 {
        let distances = u64::from_be_bytes([1, 2, 3, 4, 5, 6, 7, 8]) >> (64 - 8 * self.pits);
        self.pits as i32 - nonzero_bytes(row ^ distances)
    }

    /// Sows from one of the mover's pits, and says whether that earns another sowing.
    #[inline(always)]
    pub(super) fn sow(&self, rows: &mut MoverView, pit: usize) -> bool {
        let count = |row: u64, pit: usize| (row >> (8 * pit)) as u8;
        let without = |row: u64, pit: usize| row & !(0xff << (8 * pit));
        let sown = &self.sown[pit][usize::from(count(rows.pits[0], pit))];
        let (own, other) = (without(rows.pits[0], pit) + sown.pits[0], rows.pits[1] + sown.pits[1]);
        rows.pits = [own, other];
        rows.stores[0] += sown.stored;
        let last = usize::from(sown.last);
        if last < self.pits && count(own, last) == 1 {
            let opposite = self.pits - 1 - last;
            if count(other, opposite) > 0 || self.empty_capture {
                rows.stores[0] += count(other, opposite) + 1;
                rows.pits = [without(own, last), without(other, opposite)];
            }
        }
        if rows.pits.contains(&0) {
            rows.stores = [0, 1].map(|side| rows.stores[side] + rows.seeds_in(side));
            rows.pits = [0; 2];
            return false;
        }
        last == self.pits
    }
}
