//! How far a call has come. The work only counts; whoever wants to show it asks.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::{Duration, Instant};

use super::sync::locked;

/// One piece of work that is under way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done or counted, such as `training` or `positions searched`.
    pub label: &'static str,
    /// The count so far.
    pub done: u64,
    /// The count at the end, if it is known.
    pub total: Option<u64>,
    /// The time since it began.
    pub elapsed: Duration,
}

/// The counter of a piece of work, which ends when this is dropped.
pub(crate) struct Task(Arc<Counter>);

#[derive(Debug)]
struct Counter {
    label: &'static str,
    done: AtomicU64,
    total: Option<u64>,
    began: Instant,
}

impl Task {
    #[inline]
    pub(crate) fn set(&self, done: u64) {
        self.0.done.store(done, Ordering::Relaxed);
    }

    pub(crate) fn add(&self, more: u64) {
        self.0.done.fetch_add(more, Ordering::Relaxed);
    }
}

#[derive(Debug, Default)]
pub(super) struct Tasks(Mutex<Vec<Weak<Counter>>>);

impl Tasks {
    fn live(&self) -> MutexGuard<'_, Vec<Weak<Counter>>> {
        let mut counters = locked(&self.0);
        counters.retain(|counter| counter.strong_count() > 0);
        counters
    }

    pub(super) fn begin(&self, label: &'static str, total: Option<u64>) -> Task {
        let counter = Arc::new(Counter { label, done: 0.into(), total, began: Instant::now() });
        self.live().push(Arc::downgrade(&counter));
        Task(counter)
    }

    pub(super) fn snapshot(&self) -> Vec<Progress> {
        let read = |counter: Arc<Counter>| Progress {
            label: counter.label,
            done: counter.done.load(Ordering::Relaxed),
            total: counter.total,
            elapsed: counter.began.elapsed(),
        };
        self.live().iter().filter_map(Weak::upgrade).map(read).collect()
    }
}
