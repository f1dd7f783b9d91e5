//! What the transposition table knows a position by.

use std::hash::Hash;

use crate::support::hash;

/// The 96 bits by which a search knows a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// Picks the bucket.
    pub(super) index: u64,
    pub(super) check: u32,
}

impl Key {
    /// The key of a position that is packed into a number. Different numbers below 2^96 have
    /// different keys; a larger one is [hashed](Self::hashed).
    #[inline(always)]
    pub fn packed(bits: u128) -> Self {
        if bits >> 96 != 0 {
            return Self::hashed(&bits);
        }
        // Each step can be undone, so no two numbers meet.
        let high = (bits >> 64) as u64;
        let mixed = bits as u64 ^ high.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let index = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        Self { index, check: high as u32 ^ (index >> 16) as u32 }
    }

    /// The key of any other position. Two different ones share it with a chance of about 2^-96.
    #[inline]
    pub fn hashed(position: &impl Hash) -> Self {
        Self::of_hash(hash::wide(position))
    }

    /// Keeps the positions of several games apart in one table. Different keys stay different.
    #[inline(always)]
    pub(crate) fn salted(self, salt: Self) -> Self {
        Self { index: self.index ^ salt.index, check: self.check ^ salt.check }
    }

    /// `hash` must be as good as random already.
    #[inline(always)]
    pub(crate) fn of_hash(hash: u128) -> Self {
        Self { index: hash as u64, check: (hash >> 64) as u32 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_key_gives_its_number_back() {
        // The inverse of the multiplier, by Newton's method.
        let odd = 0xd6e8_feb8_6659_fd93_u64;
        let inverse =
            (0..6).fold(odd, |x, _| x.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(x))));
        let unmix = |word: u64| word.wrapping_mul(inverse) ^ word.wrapping_mul(inverse) >> 32;
        for bits in (0..96).flat_map(|shift| [1 << shift, (2 << shift) - 1]).chain([0]) {
            let Key { index, check } = Key::packed(bits);
            let high = u64::from(check ^ (index >> 16) as u32);
            let low = unmix(unmix(index)) ^ high.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            assert_eq!(u128::from(high) << 64 | u128::from(low), bits);
        }
    }
}
