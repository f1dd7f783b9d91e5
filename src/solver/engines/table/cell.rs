//! How values are packed into a cell.
//!
//! A cell has a field for each player, or one for both when every board is impartial. A player's
//! field holds what that player will gain, net, after moving *into* the cell, plus half the field's
//! range. So the best move is a plain maximum, zero can stand for "no move", and changing sides is
//! negation.

use std::ops::{BitAnd, BitOr};

use bytemuck::Pod;

use crate::game::Player;

#[derive(Clone, Copy)]
pub(super) enum Width {
    One,
    Two,
    Four,
}

impl Width {
    /// The narrowest cell whose fields hold every margin of this many boards.
    pub(super) fn holding(boards: usize, impartial: bool) -> Self {
        match (boards, impartial) {
            (..8, _) | (..128, true) => Self::One,
            (..128, _) | (_, true) => Self::Two,
            _ => Self::Four,
        }
    }

    pub(super) fn bytes(self) -> usize {
        1 << self as usize
    }
}

pub(super) trait Cell:
    Pod + Default + Ord + Send + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + Into<u32>
{
    /// A word that holds two cells.
    type Pair: Pod;
    const BITS: u32;
    fn truncate(bits: u32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn negated(self) -> Self;
    fn halves_swapped(self) -> Self;
    /// This cell and the next in memory.
    fn followed_by(self, next: Self) -> Self::Pair;
}

macro_rules! cells {
    ($($word:ty: $pair:ty),*) => {$(
        impl Cell for $word {
            type Pair = $pair;
            const BITS: u32 = <$word>::BITS;

            #[inline(always)]
            fn truncate(bits: u32) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn negated(self) -> Self {
                self.wrapping_neg()
            }

            #[inline(always)]
            fn halves_swapped(self) -> Self {
                self.rotate_left(Self::BITS / 2)
            }

            #[inline(always)]
            fn followed_by(self, next: Self) -> $pair {
                let (low, high) = if cfg!(target_endian = "little") { (self, next) } else { (next, self) };
                <$pair>::from(low) | <$pair>::from(high) << Self::BITS
            }
        }
    )*};
}

cells!(u8: u16, u16: u32, u32: u64);

/// The fields of a cell with `SIDES` of them.
pub(super) struct Fields<const SIDES: usize>;

impl<const SIDES: usize> Fields<SIDES> {
    #[inline(always)]
    fn bits<C: Cell>() -> u32 {
        C::BITS / SIDES as u32
    }

    #[inline(always)]
    pub(super) fn mask<C: Cell>(side: usize) -> C {
        C::truncate(u32::MAX >> (32 - Self::bits::<C>()) << (side as u32 * Self::bits::<C>()))
    }

    /// What to add to a field for a move's gain.
    #[inline(always)]
    pub(super) fn bonus<C: Cell>(side: usize, gain: i8) -> C {
        C::truncate((i32::from(gain) as u32) << (side as u32 * Self::bits::<C>()))
    }

    /// A cell, from the best that each player can do by moving out of it.
    #[inline(always)]
    pub(super) fn settle<C: Cell>(best: [C; SIDES]) -> C {
        let none = C::default();
        let even = C::truncate(1 << (Self::bits::<C>() - 1));
        if SIDES == 1 {
            return if best[0] == none { even } else { best[0].negated() };
        }
        // A player with no move skips, so the other moves again.
        let field = |side: usize| match best[SIDES - 1 - side] {
            reply if reply == none => best[side],
            reply => reply.halves_swapped().negated() & Self::mask(side),
        };
        let cell = field(0) | field(1);
        if cell == none { even | even.halves_swapped() } else { cell }
    }

    /// Player 1's points minus Player 2's from here on, when it is `player`'s turn.
    #[inline]
    pub(super) fn margin<C: Cell>(cell: C, player: Player) -> i32 {
        let side = player.opponent().index() % SIDES;
        let field = (cell & Self::mask(side)).into() >> (side as u32 * Self::bits::<C>());
        player.opponent().sign() * (field as i32 - (1 << (Self::bits::<C>() - 1)))
    }
}
