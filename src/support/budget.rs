//! The time, memory, cancellation and progress of one call.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};

use super::error::{Error, ErrorKind, Remedy, Result};
use super::io::cache::Cache;
use super::limits::Limits;
use super::progress::{Progress, Task, Tasks};
use super::sync::locked;
use super::{memory, text};

/// What a process may allocate beyond its limit, for all that is not the work itself.
const SLACK: u64 = 10 << 20;
/// See [`Budget::with_grace`].
const GRACE: Duration = Duration::from_millis(200);

/// The [`Limits`] of one call, with a way to stop it and to watch it from another thread.
///
/// Clones share their cancellation and their progress. A budget that is spent or cancelled stays
/// so: make a new one for the next call.
///
/// ```
/// use combined_games::commands::{self, SolveRequest};
/// use combined_games::{Budget, ErrorKind, Limits};
///
/// let budget = Budget::new(Limits::default().with_memory(500 << 20));
/// let remote = budget.clone();
/// std::thread::spawn(move || remote.cancel());
///
/// let stopped = commands::solve(&SolveRequest::new("connect(7,7,4)".parse()?), &budget).unwrap_err();
/// assert_eq!(stopped.kind(), ErrorKind::Limit);
/// # Ok::<(), combined_games::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Budget {
    /// What estimates are held against. A part of the work may get less than the whole.
    memory: u64,
    /// What the whole process may really allocate, where that is counted.
    ceiling: i64,
    /// Set for good once the jobs that share this budget have met their ceiling.
    out_of_shared_memory: Option<Arc<AtomicBool>>,
    /// Set once another way of doing the same work has succeeded.
    beaten: Option<Arc<AtomicBool>>,
    /// On a coarse clock, which is cheap enough to read at every step.
    deadline: Option<(coarsetime::Instant, Duration)>,
    is_reproducible: bool,
    has_grace: bool,
    cache: Option<Cache>,
    shared: Arc<Shared>,
}

#[derive(Debug, Default)]
struct Shared {
    limit: u64,
    cancelled: AtomicBool,
    tasks: Tasks,
    /// When work that has a grace first found the call over.
    grace_began: OnceLock<Instant>,
    unsaved: Mutex<Vec<Weak<Instant>>>,
}

/// Stands for work that ending the process would lose, until it is dropped.
pub(crate) struct Unsaved(Arc<Instant>);

impl Unsaved {
    /// Whether it has gone on long enough to be worth saving.
    pub(crate) fn is_worth_saving(&self) -> bool {
        *self.0 <= Instant::now()
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Limits::default())
    }
}

impl Budget {
    /// A budget that nobody has cancelled.
    pub fn new(limits: Limits) -> Self {
        let coarse = |(end, time): (Instant, Duration)| {
            // The coarse clock counts seconds in 32 bits.
            let left = end.saturating_duration_since(Instant::now());
            let left = left.min(Duration::from_secs(1 << 30));
            (coarsetime::Instant::now() + left.into(), time)
        };
        let deadline = limits.deadline.map(coarse);
        let Limits { memory, .. } = limits;
        let ceiling = memory.saturating_add(SLACK).try_into().ok().filter(|_| memory::is_counted());
        let shared = Arc::new(Shared { limit: memory, ..Shared::default() });
        Self {
            memory,
            ceiling: ceiling.unwrap_or(i64::MAX),
            out_of_shared_memory: None,
            beaten: None,
            deadline,
            is_reproducible: false,
            has_grace: false,
            cache: None,
            shared,
        }
    }

    /// The same budget, with a cache for the solver's costly answers.
    #[must_use]
    pub fn with_cache(self, cache: Cache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// A budget for another call, with the same memory and cache.
    pub(crate) fn renewed(&self, time: Duration) -> Self {
        let new = Self::new(Limits::default().with_memory(self.memory).with_timeout(time));
        Self { ceiling: self.ceiling, cache: self.cache.clone(), ..new }
    }

    pub(crate) fn cache(&self) -> Option<&Cache> {
        self.cache.as_ref()
    }

    /// For saving work after a stop, which no limit may cut short.
    pub(crate) fn unlimited() -> Self {
        Self::new(Limits::default().with_memory(u64::MAX))
    }

    /// Makes the call end soon, with [`ErrorKind::Limit`].
    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] was called on this budget or a clone.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.shared.cancelled.load(Ordering::Relaxed)
            || self.beaten.as_ref().is_some_and(|beaten| beaten.load(Ordering::Relaxed))
    }

    pub(crate) fn is_same_call(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// What the call is doing now, the outermost work first.
    pub fn progress(&self) -> Vec<Progress> {
        self.shared.tasks.snapshot()
    }

    /// Shows work in [`Self::progress`] until the task is dropped.
    pub(crate) fn task(&self, label: &'static str, total: Option<u64>) -> Task {
        self.shared.tasks.begin(label, total)
    }

    /// The same budget, for a part of the work that gets this much memory.
    pub(crate) fn with_memory(&self, bytes: u64) -> Self {
        Self { memory: bytes, ..self.clone() }
    }

    /// The same budget for one short step, such as a training game, which may go on for a moment after
    /// the call is over. Work that stops between such steps can be taken up again exactly.
    pub(crate) fn with_grace(&self) -> Self {
        Self { has_grace: true, ..self.clone() }
    }

    /// Marks work that will be saved if the call is stopped, once it has gone on for so long.
    pub(crate) fn unsaved_after(&self, time: Duration) -> Unsaved {
        let from = Arc::new(Instant::now() + time);
        let mut all = locked(&self.shared.unsaved);
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&from));
        Unsaved(from)
    }

    /// Whether a stopped call must be waited for, so that it can save its work.
    pub(crate) fn has_unsaved_work(&self) -> bool {
        let all = locked(&self.shared.unsaved);
        all.iter().filter_map(Weak::upgrade).any(|from| Unsaved(from).is_worth_saving())
    }

    /// Leaves out of the count what the process has allocated so far.
    pub(crate) fn beyond_what_is_held(self) -> Self {
        Self { ceiling: self.ceiling.saturating_add(memory::allocated().max(0)), ..self }
    }

    /// Allows half of the time that is left.
    pub(crate) fn with_half_the_time(&self) -> Self {
        let mut half = self.clone();
        if let Some((end, _)) = half.deadline.as_mut().filter(|_| !self.is_reproducible) {
            *end -= end.duration_since(coarsetime::Instant::now()) / 2;
        }
        half
    }

    /// Allows `time` from now, or half of what is left if that is less.
    pub(crate) fn for_a_trial(&self, time: Duration) -> Self {
        let (mut trial, end) =
            (self.with_half_the_time(), coarsetime::Instant::now() + time.into());
        trial.deadline = trial.deadline.filter(|&(half, _)| half < end).or(Some((end, time)));
        trial
    }

    /// Keeps a tenth of the whole time back, for a rougher method to use if this work runs out. Within
    /// that last tenth it keeps back half of what is left.
    pub(crate) fn with_time_in_reserve(&self) -> Self {
        let mut most = self.clone();
        if let Some((end, whole)) = most.deadline.as_mut().filter(|_| !self.is_reproducible) {
            let half = end.duration_since(coarsetime::Instant::now()) / 2;
            *end -= Duration::from(half).min(*whole / 10).into();
        }
        most
    }

    /// For results that are stored, which must depend on neither the clock nor the threads. No share
    /// of the time is then set aside for a step.
    pub(crate) fn reproducible(&self) -> Self {
        Self { is_reproducible: true, ..self.clone() }
    }

    pub(crate) fn is_reproducible(&self) -> bool {
        self.is_reproducible
    }

    /// The threads for work whose amount depends on their timing. Stored results get one: they are
    /// made side by side already, and must not depend on when a search gives up.
    pub(crate) fn threads(&self) -> usize {
        if self.is_reproducible { 1 } else { rayon::current_num_threads() }
    }

    /// Does the same work in two ways at once, and stops one when the other succeeds. If both fail,
    /// the error is the first's. With no thread to spare, the second waits for the first.
    pub(crate) fn race<T: Send>(
        &self,
        first: impl FnOnce(&Self) -> Result<T> + Send,
        second: impl FnOnce(&Self) -> Result<T> + Send,
    ) -> Result<T> {
        let beaten = Arc::<AtomicBool>::default();
        let half = &Self { beaten: Some(beaten.clone()), ..self.with_memory(self.memory / 2) };
        let finish = |result: Result<T>| result.inspect(|_| beaten.store(true, Ordering::Relaxed));
        let (first, second) = rayon::join(
            || finish(first(half)),
            || finish(half.check().and_then(|()| second(half))),
        );
        first.or_else(|error| second.map_err(|_| error))
    }

    /// The budget for jobs that run side by side. Memory that another job holds must not change a
    /// result, so well before the process is full this stops them all, as if cancelled.
    pub(crate) fn side_by_side(&self) -> Self {
        Self {
            ceiling: self.ceiling / 4 * 3,
            out_of_shared_memory: Some(Arc::default()),
            ..self.clone()
        }
    }

    #[inline]
    pub(crate) fn is_out_of_shared_memory(&self) -> bool {
        self.out_of_shared_memory
            .as_ref()
            .is_some_and(|out_of_shared_memory| out_of_shared_memory.load(Ordering::Relaxed))
    }

    pub(crate) fn memory(&self) -> u64 {
        self.memory
    }

    /// Whether the call is cancelled or its time is up.
    #[inline]
    pub(crate) fn is_over(&self) -> bool {
        let is_late = || self.deadline.is_some_and(|(end, _)| coarsetime::Instant::now() >= end);
        (self.is_cancelled() || is_late()) && !self.is_within_grace()
    }

    #[cold]
    fn is_within_grace(&self) -> bool {
        self.has_grace && self.shared.grace_began.get_or_init(Instant::now).elapsed() < GRACE
    }

    /// Fails once the time is up, the call is cancelled, or the process holds too much memory. It
    /// takes a few nanoseconds, so every step of a loop may call it.
    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        let is_spent =
            self.is_over() || self.is_out_of_shared_memory() || memory::allocated() > self.ceiling;
        if is_spent { Err(self.spent()) } else { Ok(()) }
    }

    #[cold]
    pub(crate) fn spent(&self) -> Error {
        if !self.is_over() {
            self.out_of_shared_memory.iter().for_each(|out_of_shared_memory| {
                out_of_shared_memory.store(true, Ordering::Relaxed)
            });
            return Error::limit(format!("stopped at {}", self.whole_memory_in_words()))
                .with_remedy(Remedy::MoreMemory);
        }
        match self.deadline.filter(|_| !self.is_cancelled()) {
            Some((_, time)) => Error::limit(format!("stopped at the time limit of {time:?}"))
                .with_remedy(Remedy::MoreTime),
            None => Error::limit("interrupted"),
        }
    }

    /// `None` if the work met a limit on its size, so that another way may be tried while there is time.
    pub(crate) fn unless_too_large<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.kind() == ErrorKind::Limit => self.check().map(|()| None),
            result => result.map(Some),
        }
    }

    /// Sets aside the error of work that was too large or used up its share of the time, to be given
    /// as a reason, and passes on any other.
    pub(crate) fn excusing_limits<T>(&self, result: Result<T>) -> Result<Result<T>> {
        match result {
            Err(error)
                if error.kind() != ErrorKind::Limit
                    || self.is_cancelled()
                    || self.is_out_of_shared_memory() =>
            {
                Err(error)
            }
            result => Ok(result),
        }
    }

    /// [`Self::check`], and fails too if `bytes` is more than is allowed; `what` names the thing
    /// that needs them.
    #[inline]
    pub(crate) fn fit(&self, bytes: f64, what: impl FnOnce() -> String) -> Result<()> {
        if bytes <= self.memory as f64 { self.check() } else { Err(self.too_large(bytes, &what())) }
    }

    #[cold]
    fn too_large(&self, bytes: f64, what: &str) -> Error {
        let (needed, allowed) = (text::bytes(bytes), self.memory_in_words());
        Error::limit(format!("{what} needs an estimated {needed}, which is over {allowed}"))
            .with_remedy(Remedy::MoreMemory)
    }

    /// Names what estimates are held against: the user's limit, or this work's share of it.
    pub(crate) fn memory_in_words(&self) -> String {
        let [own, whole] = [self.memory, self.shared.limit].map(|bytes| text::bytes(bytes as f64));
        match own == whole {
            true => self.whole_memory_in_words(),
            false => format!("this step's {own} share of {}", self.whole_memory_in_words()),
        }
    }

    fn whole_memory_in_words(&self) -> String {
        format!("the memory limit of {}", text::bytes(self.shared.limit as f64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_of_the_memory_is_not_called_the_limit() {
        let budget = Budget::new(Limits::default().with_memory(8 << 30));
        let refusal =
            |budget: &Budget| budget.fit(1e12, || "it".to_owned()).unwrap_err().to_string();
        assert!(refusal(&budget).ends_with("over the memory limit of 8 GB"));
        let part = refusal(&budget.with_memory(256 << 20));
        assert!(part.ends_with("256 MB share of the memory limit of 8 GB"), "{part}");
    }

    #[test]
    fn a_reserve_is_a_tenth_of_the_time() {
        let budget = Budget::new(Limits::default().with_timeout(Duration::from_secs(1000)));
        let end = |budget: &Budget| budget.deadline.unwrap().0;
        assert_eq!(end(&budget).duration_since(end(&budget.with_time_in_reserve())).as_secs(), 100);
    }
}
