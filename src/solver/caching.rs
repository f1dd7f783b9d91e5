//! Questions and answers as the entries of a [`Cache`].

use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use super::batch::Item;
use super::{Detail, Solution};
use crate::combined::{Game, Position};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::io::cache::{Cache, CacheKey};

/// An answer that came sooner is not worth a write to the disk. A test must not depend on the clock.
pub(super) const COSTLY: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 20 });

/// A [`Solution`] without what follows from the rest.
type Entry = (i32, Option<u32>, Vec<String>, bool, Vec<String>, bool, Option<usize>);

fn entry(solution: Solution) -> Entry {
    let Solution { margin, distance, best_moves, best_moves_complete, line, .. } = solution;
    let (line_complete, line_cycle) = (solution.line_complete, solution.line_cycle);
    (margin, distance, best_moves, best_moves_complete, line, line_complete, line_cycle)
}

fn solution(entry: Entry) -> Solution {
    let (margin, distance, best_moves, best_moves_complete, line, line_complete, line_cycle) =
        entry;
    let bare = Solution::of_margin(margin, "cache");
    Solution { distance, best_moves, best_moves_complete, line, line_complete, line_cycle, ..bare }
}

/// One question to the cache, from before it is worked on until after.
pub(super) struct Caching<'a> {
    cache: Option<&'a Cache>,
    /// Has seen all of the question but its positions.
    question: Sha256,
    began: Instant,
    costly: Duration,
}

impl<'a> Caching<'a> {
    pub(super) fn new(game: &Game, detail: Detail, allowance: f64, budget: &'a Budget) -> Self {
        // A stored result must not gain an answer that its own limit would have refused.
        let limit = budget.is_reproducible().then(|| (budget.memory(), allowance));
        let question = (game.to_string(), game.ending_in_play(), &game.sources, detail, limit);
        Self {
            cache: budget.cache().filter(|_| game.sources.is_some()),
            question: Sha256::new_with_prefix(format!("{question:?}")),
            began: Instant::now(),
            costly: COSTLY,
        }
    }

    /// Keeps what has taken this long.
    pub(super) fn keeping_from(self, costly: Duration) -> Self {
        Self { costly, ..self }
    }

    pub(super) fn key<'p>(&self, positions: impl IntoIterator<Item = &'p Position>) -> CacheKey {
        let add = |hash: Sha256, position| hash.chain_update(format!("\n{position}"));
        positions.into_iter().fold(self.question.clone(), add).finalize().into()
    }

    /// Answers the items that it knows, and gives the others with their keys.
    pub(super) fn read<'i>(&mut self, items: Vec<Item<'i>>) -> Vec<(CacheKey, Item<'i>)> {
        let keys = Vec::from_iter(items.iter().map(|item| self.key([item.position])));
        self.cache.inspect(|cache| {
            cache.read(&keys, |at, value| {
                let found = serde_json::from_slice(value).map(solution);
                found.into_iter().for_each(|found| _ = items[at].answer.set(found));
            });
        });
        self.began = Instant::now();
        keys.into_iter().zip(items).filter(|(_, item)| item.answer.get().is_none()).collect()
    }

    /// Keeps the answers that the items have by now.
    pub(super) fn write(&self, items: &[(CacheKey, Item<'_>)]) {
        let answered =
            items.iter().filter_map(|(key, item)| Some((*key, entry(item.answer.get()?.clone()))));
        self.write_if_costly(answered);
    }

    /// What an attempt came to. That it failed can be as costly to find as an answer.
    pub(super) fn read_attempt(&self, key: CacheKey) -> Option<Result<Vec<Solution>>> {
        let mut found = None::<Result<Vec<Entry>, String>>;
        self.cache?.read(&[key], |_, value| found = serde_json::from_slice(value).ok());
        Some(found?.map(|all| all.into_iter().map(solution).collect()).map_err(Error::limit))
    }

    pub(super) fn write_attempt(&self, key: CacheKey, found: &Result<Vec<Solution>>) {
        let found = found.as_ref().map(|all| Vec::from_iter(all.iter().cloned().map(entry)));
        self.write_if_costly([(key, found.map_err(Error::message))].into_iter());
    }

    fn write_if_costly<T: serde::Serialize>(&self, entries: impl Iterator<Item = (CacheKey, T)>) {
        let Some(cache) = self.cache.filter(|_| self.began.elapsed() >= self.costly) else {
            return;
        };
        let written = entries.filter_map(|(key, it)| Some((key, serde_json::to_vec(&it).ok()?)));
        let written = Vec::from_iter(written);
        if !written.is_empty() {
            cache.write(written);
        }
    }
}
