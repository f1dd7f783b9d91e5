//! What the threads of a search have in common.

use std::ops::{AddAssign, Sub};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::Key;
use super::table::Entries;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::text;

const BUSY_SLOTS: usize = 1 << 12;

/// One thread's search. It can pause and go on.
pub(super) trait Worker: Send {
    /// Works on its question until it has the answer, or the round is over.
    fn run(&mut self, round: &Round<'_>, effort: &mut Effort) -> Result<Option<bool>>;
    /// Tells the other threads that it is busy no longer.
    fn abandon(&mut self, round: &Round<'_>);

    /// Whether others on the same question would take work off its hands.
    fn can_share(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub(super) positions: u64,
    /// Moves listed, and a few for each position.
    pub(super) moves: u64,
}

impl AddAssign for Effort {
    fn add_assign(&mut self, more: Self) {
        self.positions += more.positions;
        self.moves += more.moves;
    }
}

impl Sub for Effort {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self { positions: self.positions - earlier.positions, moves: self.moves - earlier.moves }
    }
}

/// A spell of search, during which the table keeps its size.
pub(super) struct Round<'a> {
    pub(super) table: Entries<'a>,
    /// `None` on one thread.
    pub(super) busy: Option<&'a Busy>,
    /// What each thread may do.
    pub(super) quota: Effort,
    /// Set by the first thread that stops.
    pub(super) ended: AtomicBool,
    /// For each thread's stack.
    pub(super) budget: &'a Budget,
}

impl Round<'_> {
    /// Fails at a limit of the budget.
    pub(super) fn is_over(&self, effort: Effort, depth: usize, stack_bytes: usize) -> Result<bool> {
        self.budget.fit(stack_bytes as f64, || {
            format!("beside its table, a search {} moves deep", text::count(depth as f64))
        })?;
        Ok(effort.positions >= self.quota.positions
            || effort.moves >= self.quota.moves
            || self.ended.load(Relaxed))
    }
}

/// The positions on which some thread is working. It only steers the threads
/// apart, so a wrong entry costs nothing but time.
pub(super) struct Busy(Box<[AtomicU64]>);

impl Busy {
    pub(super) fn new() -> Self {
        Self((0..BUSY_SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.0[key.check as usize % BUSY_SLOTS]
    }

    #[inline]
    pub(super) fn contains(&self, key: Key) -> bool {
        self.slot(key).load(Relaxed) == key.index
    }

    pub(super) fn insert(&self, key: Key) {
        self.slot(key).store(key.index, Relaxed);
    }

    pub(super) fn remove(&self, key: Key) {
        self.slot(key).store(0, Relaxed);
    }
}
