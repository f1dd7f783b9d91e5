//! Positions, numbered in the order that they were met.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::combined::PositionKey;
use crate::game::arena::StateId;

/// A lookup costs mostly its cache misses. A position that fits in one word is stored in the table
/// itself, so finding it takes one miss and not two.
#[derive(Default)]
pub(crate) struct PositionSet {
    keys: Vec<PositionKey>,
    packed: FxHashMap<u64, u32>,
    others: HashTable<u32>,
}

impl PositionSet {
    #[inline]
    pub(crate) fn key(&self, number: usize) -> &PositionKey {
        &self.keys[number]
    }

    #[inline]
    pub(crate) fn find(&self, key: &PositionKey) -> Option<usize> {
        let is_it = |&number: &u32| self.keys[number as usize] == *key;
        let found = match pack(key) {
            Some(word) => self.packed.get(&word),
            None => self.others.find(FxBuildHasher.hash_one(key), is_it),
        };
        found.map(|&number| number as usize)
    }

    /// Its number, and whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, key: PositionKey) -> (usize, bool) {
        let (Self { keys, packed, others }, hash) = (self, |key: &_| FxBuildHasher.hash_one(key));
        let next = keys.len() as u32;
        let number = match pack(&key) {
            Some(word) => *packed.entry(word).or_insert(next),
            None => {
                let is_it = |&number: &u32| keys[number as usize] == key;
                let entry = others.entry(hash(&key), is_it, |&number| hash(&keys[number as usize]));
                *entry.or_insert(next).get()
            }
        };
        if number == next {
            keys.push(key);
        }
        (number as usize, number == next)
    }
}

/// The boards share 56 bits, and the lead and the turn have the rest.
#[inline]
fn pack(key: &PositionKey) -> Option<u64> {
    const BITS: [u32; 7] = [0, 56, 28, 18, 14, 11, 9];
    let bits = *BITS.get(key.boards.len()).filter(|_| key.last_board == 0)?;
    let lead = u64::try_from(key.lead + 32).ok().filter(|&lead| lead < 64)?;
    let (mut word, mut seen) = (lead << 2 | key.player_number() as u64, 0);
    for &id in &key.boards {
        let number = if id == StateId::FINISHED { 0 } else { id.index() as u64 + 1 };
        (word, seen) = (word << bits | number, seen | number);
    }
    (seen >> bits == 0).then_some(word)
}

#[cfg(test)]
mod tests {
    use indexmap::IndexSet;

    use super::*;
    use crate::combined::{CombinedRules, Game};
    use crate::support::random::Random;

    #[test]
    fn it_numbers_positions_as_a_plain_set_does_whether_or_not_they_fit_in_a_word() {
        // The first heap of the third game comes to have more states than its 9 bits can number.
        for text in [
            "tictactoe",
            "hexapawn & poison(4)",
            "nim(900) & copies(nim(1), 5)",
            "copies(nim(2), 7)",
        ] {
            let mut rules = CombinedRules::new(&text.parse::<Game>().unwrap()).unwrap();
            let (mut set, mut plain) = (PositionSet::default(), IndexSet::new());
            let (mut random, mut moves) = (Random::for_purpose(1, text), Vec::new());
            let mut position = rules.start();
            for _ in 0..20_000 {
                assert_eq!(set.find(&position), plain.get_index_of(&position));
                assert_eq!(set.insert(position.clone()), plain.insert_full(position.clone()));
                rules.moves(&position, &mut moves);
                position = match moves.get(random.below(moves.len())) {
                    Some(&played) => rules.play(&position, played),
                    None => rules.start(),
                };
            }
        }
    }
}
