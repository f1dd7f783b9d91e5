//! In a small game, a weight for each position.
//!
//! A sum over a few cells at a time cannot fit every game: the winner of Nim depends on all its heaps
//! at once. These weights make up the difference, so that a game which a table masters is mastered.

use rustc_hash::FxHashMap;

use crate::combined::Game;

const MOST_POSITIONS: usize = 1 << 18;

/// By [`key`], in the fixed point of the other weights.
#[derive(Clone, Default)]
pub(super) struct Corrections(pub(super) FxHashMap<u64, i32>);

/// A position is known by the weights that it selects, in any order, so its images share a key. Saved
/// networks hold these keys, so the mixing (after SplitMix64) cannot change.
#[inline]
fn key(indices: &[u32]) -> u64 {
    let mixed = |&index: &u32| {
        let bits = u64::from(index).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    };
    indices.iter().map(mixed).fold(0, u64::wrapping_add)
}

impl Corrections {
    /// In a larger game few positions would be met twice.
    pub(super) fn suit(game: &Game) -> bool {
        let states = game.boards().iter().map(|board| board.size().states.max(1.0));
        states.product::<f64>() <= MOST_POSITIONS as f64
    }

    #[inline]
    pub(super) fn get(&self, indices: &[u32]) -> i64 {
        if self.0.is_empty() { 0 } else { self.0.get(&key(indices)).map_or(0, |&own| own.into()) }
    }

    /// Once there are too many, only the positions that have a weight go on learning.
    pub(super) fn add(&mut self, indices: &[u32], change: i32) {
        let key = key(indices);
        if self.0.len() < MOST_POSITIONS || self.0.contains_key(&key) {
            let weight = self.0.entry(key).or_default();
            *weight = weight.saturating_add(change);
        }
    }
}
