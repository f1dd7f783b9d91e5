//! A quick hash that is wide enough to stand for its value.

use std::hash::{BuildHasher, Hash};

use foldhash::SharedSeed;
use foldhash::quality::SeedableRandomState;

static SEEDS: [SharedSeed; 2] = [SharedSeed::from_u64(2014), SharedSeed::from_u64(1961)];

/// Two independent 64-bit hashes. They may differ between releases, so nothing stores them.
#[inline]
pub(crate) fn wide(value: &impl Hash) -> u128 {
    let half = |half: usize, seed: u64| {
        u128::from(SeedableRandomState::with_seed(seed, &SEEDS[half]).hash_one(value))
    };
    half(0, 0x9e37_79b9_7f4a_7c15) << 64 | half(1, 0xd1b5_4a32_d192_ed03)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_half_of_a_hash_collides_as_a_random_one_would() {
        // Among 2^18 random 32-bit numbers, 8 pairs are expected to be equal.
        let states = (0..1_u128 << 18).map(|bits| [bits & 0x1ff, bits >> 9 << 60]);
        let hashes = Vec::from_iter(states.map(|state| super::wide(&state)));
        for shift in [0, 32, 64, 96] {
            let mut parts = Vec::from_iter(hashes.iter().map(|hash| (hash >> shift) as u32));
            parts.sort_unstable();
            parts.dedup();
            assert!(hashes.len() - parts.len() <= 24, "bits from {shift}");
        }
    }
}
