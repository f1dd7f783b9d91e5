//! A long call. The work is done on other threads, while the caller's own waits without the GIL,
//! shows progress, and watches for Ctrl-C.
//!
//! The user's Python code is run on the caller's thread too. Only there do Ctrl-C, PyTorch's modes
//! and a notebook's output reach it.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use combined_games::{Budget, Cache, Error, ErrorKind, Limits, Result, bindings};
use pyo3::exceptions::{PyException, PyKeyboardInterrupt};
use pyo3::prelude::*;

use crate::arguments::Arguments;
use crate::errors::{OrRaise, bad_input, exception_in, kept, unwound};
use crate::refusal::{self, Refusals};

const POLL: Duration = Duration::from_millis(100);
/// How long stopped work may take to end. After that it is left to end by itself, unless it saves.
const GRACE: Duration = Duration::from_secs(1);
const MOST_THREADS: usize = 1024;

enum Message {
    Callback(Box<dyn FnOnce(Python<'_>) + Send>),
    Done,
}

/// How the threads of a call reach its caller.
struct Link {
    sender: Sender<Message>,
    budget: Budget,
    /// The exception that ends the call.
    raised: OnceLock<PyErr>,
    /// The exception behind the library's error, if that is how the call ends.
    cause: Mutex<Option<PyErr>>,
    /// Whether the user's code has failed, and was not merely interrupted.
    has_failed: AtomicBool,
    refusals: Arc<Refusals>,
}

thread_local! {
    static LINK: RefCell<Option<Arc<Link>>> = const { RefCell::new(None) };
}

/// The limits of one command, which may take several steps.
pub struct Call {
    budget: Budget,
    deadline: Option<Instant>,
    /// 0 is one for each core.
    pub threads: usize,
    /// Takes the lines to show, and none at the end.
    progress: Option<Py<PyAny>>,
    /// Whether the work saves something once it is stopped, and says so in its error.
    pub saves: bool,
    /// The arguments of the function that was called, which an error may advise.
    arguments: Vec<String>,
    refusals: Arc<Refusals>,
}

impl Default for Call {
    fn default() -> Self {
        Self {
            budget: bindings::budget(Limits::default()),
            deadline: None,
            threads: 1,
            progress: None,
            saves: false,
            arguments: Vec::new(),
            refusals: Arc::default(),
        }
    }
}

impl Call {
    pub fn new(arguments: &Arguments<'_>) -> PyResult<Self> {
        let mut limits = Limits::default();
        if let Some(bytes) = arguments.read("memory", bindings::read_memory)? {
            limits = limits.with_memory(bytes);
        }
        let time = arguments.read("timeout", bindings::read_time)?;
        let threads = arguments.count("threads")?;
        if threads.is_some_and(|threads| !(1..=MOST_THREADS).contains(&threads)) {
            return Err(bad_input(format!("threads: there are from 1 to {MOST_THREADS}")));
        }
        let budget = bindings::budget(time.map_or(limits, |time| limits.with_timeout(time)));
        let open = |folder: PathBuf| arguments.py().detach(|| Cache::open(&folder)).or_raise();
        let cache = arguments.path("cache")?.map(open).transpose()?;
        Ok(Self {
            budget: cache.into_iter().fold(budget, Budget::with_cache),
            deadline: time.and_then(|time| Instant::now().checked_add(time)),
            threads: threads.unwrap_or(0),
            progress: arguments.object("progress")?.map(Bound::unbind),
            saves: false,
            arguments: arguments.0.keys().extract()?,
            refusals: Arc::default(),
        })
    }

    pub fn exception(&self, error: &Error) -> PyErr {
        // The work takes a refusal for an interrupt.
        let is_refusal = self.refusals.has_any() && error.kind() == ErrorKind::Limit;
        exception_in(&if is_refusal { bindings::refusal() } else { error.clone() }, &self.arguments)
    }

    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Budget) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let ((sender, mut messages), (done, result)) = (mpsc::channel(), mpsc::channel());
        let (budget, raised, cause) = (self.budget.clone(), OnceLock::new(), Mutex::default());
        let (has_failed, refusals) = (false.into(), Arc::clone(&self.refusals));
        let link = Arc::new(Link { sender, budget, raised, cause, has_failed, refusals });
        bindings::on_refusal(survive_refusal);
        // A pool of its own keeps calls apart, and leaves no threads to be lost in a fork.
        let (for_threads, for_work) = (Arc::clone(&link), Arc::clone(&link));
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .stack_size(bindings::STACK_BYTES)
            .start_handler(move |_| LINK.set(Some(Arc::clone(&for_threads))))
            .build()
            .map_err(|error| bindings::limit(&format!("cannot start the threads: {error}")))
            .or_raise()?;
        self.refusals.hold_back();
        pool.spawn(move || {
            // The caller may have stopped waiting.
            let _ = done.send(catch_unwind(AssertUnwindSafe(|| work(&for_work.budget))));
            let _ = for_work.sender.send(Message::Done);
        });
        self.wait(py, &link, &mut messages);
        self.refusals.release();
        crate::solver::shrink_recent();
        let late = || Ok(Err(bindings::spent(&self.budget)));
        let result = result.try_recv().unwrap_or_else(|_| late());
        if let Some(raised) = link.raised.get() {
            // An interrupt must not hide where the learner went, or that saving has failed.
            if let Ok(Err(error)) = &result
                && self.saves
                && !link.has_failed.load(Relaxed)
                && error.message() != bindings::spent(&self.budget).message()
            {
                raised.add_note(py, error.to_string())?;
            }
            return Err(raised.clone_ref(py));
        }
        result.unwrap_or_else(unwound).map_err(|error| {
            let raised = self.exception(&error);
            raised.set_cause(py, locked(&link.cause).take());
            raised
        })
    }

    fn wait(&self, py: Python<'_>, link: &Link, messages: &mut Receiver<Message>) {
        let (mut stopped, mut drawn, mut is_shown) = (None, Instant::now(), false);
        let mut show = |lines: Vec<String>| match &self.progress {
            Some(progress) if is_shown || !lines.is_empty() => {
                is_shown = !lines.is_empty();
                progress.call1(py, (lines,)).map(drop)
            }
            _ => Ok(()),
        };
        while stopped.is_none_or(|stopped: Instant| stopped.elapsed() < GRACE) || self.is_saving() {
            let messages = &mut *messages;
            match py.detach(move || messages.recv_timeout(POLL)) {
                Ok(Message::Done) => break,
                Ok(Message::Callback(callback)) => {
                    self.refusals.release();
                    callback(py);
                    self.refusals.hold_back();
                }
                Err(_) => {}
            }
            if let Err(signal) = py.check_signals() {
                // A second Ctrl-C does not wait. Any other signal may well come twice.
                let is_second =
                    link.raised.get().is_some() && signal.is_instance_of::<PyKeyboardInterrupt>(py);
                link.raise(signal);
                if is_second {
                    break;
                }
            }
            if drawn.elapsed() >= POLL {
                drawn = Instant::now();
                show(bindings::progress_lines(&self.budget))
                    .unwrap_or_else(|error| link.raise(error));
            }
            if self.budget.is_cancelled() || self.deadline.is_some_and(|end| Instant::now() > end) {
                stopped.get_or_insert_with(Instant::now);
            }
        }
        show(Vec::new()).unwrap_or_else(|error| link.raise(error));
    }

    fn is_saving(&self) -> bool {
        !self.refusals.is_stuck() && bindings::has_unsaved_work(&self.budget)
    }
}

/// Lets other threads reach the caller as this one can, once they have run what this gives.
pub fn passing_on_the_caller() -> impl Fn() + Send + Sync + 'static {
    let link = LINK.with_borrow(Clone::clone);
    move || LINK.set(link.clone())
}

/// Called by the allocator. Says whether to try again.
fn survive_refusal() -> bool {
    match LINK.try_with(|link| link.try_borrow().ok()?.clone()) {
        Ok(Some(link)) => {
            link.refusals.note(&link.budget);
            true
        }
        _ => refusal::release_callers(),
    }
}

impl Link {
    fn raise(&self, error: PyErr) {
        // The first exception stands.
        let _ = self.raised.set(error);
        self.budget.cancel();
    }

    /// For what a callback raises. `KeyboardInterrupt` and its like are no `Exception`.
    fn fail(&self, py: Python<'_>, error: PyErr) {
        self.has_failed.fetch_or(error.is_instance_of::<PyException>(py), Relaxed);
        if let Some(first) = self.raised.get() {
            let _ = first.add_note(py, format!("the learner was not saved: {error}"));
        }
        self.raise(error);
    }
}

/// What a callback knows of the call that it serves.
pub struct Caller(Arc<Link>);

impl Caller {
    pub fn budget(&self) -> &Budget {
        &self.0.budget
    }

    pub fn note_cause(&self, cause: Option<PyErr>) {
        *locked(&self.0.cause) = cause;
    }
}

/// Runs Python code on the caller's thread. An exception ends the whole call, which raises it.
pub fn on_caller<T: Send + 'static>(
    callback: impl FnOnce(Python<'_>, &Caller) -> PyResult<Result<T>> + Send + 'static,
) -> Result<T> {
    ask_caller(|link| link.raised.get().is_none(), callback)
}

/// The same for saving, which is still done after an interrupt.
pub fn on_caller_to_save<T: Send + 'static>(
    callback: impl FnOnce(Python<'_>, &Caller) -> PyResult<Result<T>> + Send + 'static,
) -> Result<T> {
    ask_caller(|link| !link.has_failed.load(Relaxed), callback)
}

/// Runs a game's rules. They are still asked after an interrupt, so that a learner can finish its game.
pub fn for_rules<T: Send + 'static>(
    ask: impl Fn(Python<'_>) -> PyResult<T> + Clone + Send + 'static,
) -> Result<T> {
    if LINK.with_borrow(Option::is_none) {
        return kept(Python::attach(ask));
    }
    let attempt = || {
        let ask = ask.clone();
        on_caller_to_save(move |py, _| ask(py).map(Ok))
    };
    // The interrupt may have come in the midst of the first.
    attempt().or_else(|_| attempt())
}

fn ask_caller<T: Send + 'static>(
    is_served: fn(&Link) -> bool,
    callback: impl FnOnce(Python<'_>, &Caller) -> PyResult<Result<T>> + Send + 'static,
) -> Result<T> {
    let link = LINK.with_borrow(Clone::clone);
    let link = link.ok_or_else(|| Error::input("Python code cannot run on this thread"))?;
    let (caller, (answer, answered)) = (Caller(Arc::clone(&link)), mpsc::channel());
    let serve = move |py: Python<'_>| {
        if is_served(&caller.0) {
            match callback(py, &caller) {
                Ok(result) => drop(answer.send(result)),
                Err(error) => caller.0.fail(py, error),
            }
        }
    };
    // If it is not served or fails, no answer comes.
    let _ = link.sender.send(Message::Callback(Box::new(serve)));
    answered.recv().unwrap_or_else(|_| Err(bindings::spent(&link.budget)))
}

/// Nothing that is shared here is left half changed by a panic.
pub fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
