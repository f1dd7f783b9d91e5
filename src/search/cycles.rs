//! Answers that rest on a repetition, which must not be stored as they are.
//!
//! Endless play scores 0, so on a cycle one player, the *defender*, is content with it. A position that
//! comes back counts as the defender's. A win for the attacker owes nothing to that, and is final. A win
//! for the defender is provisional while it leads back to a position that is still being searched. It
//! becomes final with that position's, as in Tarjan's search for strongly connected components, and is
//! dropped if the attacker wins on the way back there.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Key;

#[derive(Default)]
pub(super) struct Cycles {
    /// The positions on the line of play and those with provisional answers, as they were met, each
    /// with its target.
    unsettled: IndexMap<Key, i32, FxBuildHasher>,
    /// For each position on the line: its index in `unsettled`, and the least that it leads back to.
    line: Vec<(usize, usize)>,
}

/// The answer if the defender wins.
#[inline]
fn by_endless_play(target: i32) -> bool {
    target <= 0
}

impl Cycles {
    /// The provisional answer for a position that has come back.
    pub(super) fn meet(&mut self, key: Key) -> Option<bool> {
        let (index, _, &target) = self.unsettled.get_full(&key)?;
        self.leads_back_to(index);
        Some(by_endless_play(target))
    }

    fn leads_back_to(&mut self, index: usize) {
        if let Some((_, earliest)) = self.line.last_mut() {
            *earliest = index.min(*earliest);
        }
    }

    pub(super) fn enter(&mut self, key: Key, target: i32) {
        let (index, _) = self.unsettled.insert_full(key, target);
        self.line.push((index, index));
    }

    /// Takes the answer for the last position on the line, and gives `store` all that are now final.
    pub(super) fn answer(&mut self, reached: bool, mut store: impl FnMut(Key, i32, bool)) {
        let Some((index, earliest)) = self.line.pop() else { return };
        let is_defended = reached == by_endless_play(self.unsettled[index]);
        if is_defended && earliest < index {
            return self.leads_back_to(earliest);
        }
        let settled = self.unsettled.drain(index..).take(if is_defended { usize::MAX } else { 1 });
        settled
            .for_each(|(key, target)| store(key, target, by_endless_play(target) == is_defended));
    }

    /// Forgets all beyond the first `depth` positions of the line.
    pub(super) fn rewind(&mut self, depth: usize) {
        if let Some(&(index, _)) = self.line.get(depth) {
            self.unsettled.truncate(index);
            self.line.truncate(depth);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        48 * self.unsettled.capacity() + 16 * self.line.capacity()
    }
}
