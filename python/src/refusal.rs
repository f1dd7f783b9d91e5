//! An allocation that the system refuses must not end the interpreter.
//!
//! An allocator can neither fail nor unwind. So address space is held back, and given up to let the
//! work stop as if it were cancelled. A thread that needs still more is left asleep.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use combined_games::Budget;
use combined_games::bindings::{Reserve, STACK_BYTES};

use crate::call::locked;

/// Meanwhile, the call's other threads stop and free what they hold.
const PAUSE: Duration = Duration::from_millis(50);
const MOST_RETRIES: u32 = 10;
const CALLERS_BYTES: usize = 8 << 20;
/// The stacks of a few threads.
const NEXT_CALLS_BYTES: usize = 4 * STACK_BYTES;

/// For the caller's own thread to raise the error with.
static CALLERS: LazyLock<Mutex<Reserve>> = LazyLock::new(Mutex::default);

thread_local! {
    static RETRIES: Cell<u32> = const { Cell::new(0) };
}

/// What one call has held back, and what it has been refused.
#[derive(Default)]
pub struct Refusals {
    reserve: Mutex<Reserve>,
    /// The work never gets this, so the next call can start even if a thread is left asleep.
    for_next_call: Mutex<Reserve>,
    has_any: AtomicBool,
    is_stuck: AtomicBool,
}

impl Refusals {
    pub fn hold_back(&self) {
        if !self.has_any() {
            release_callers();
            *locked(&CALLERS) = Reserve::take(CALLERS_BYTES);
            *locked(&self.for_next_call) = Reserve::take(NEXT_CALLS_BYTES);
            *locked(&self.reserve) = Reserve::take(usize::MAX);
        }
    }

    /// Python's own code needs the room.
    pub fn release(&self) {
        locked(&self.reserve).release();
        locked(&self.for_next_call).release();
    }

    pub fn has_any(&self) -> bool {
        self.has_any.load(Relaxed)
    }

    /// Whether the call will never end.
    pub fn is_stuck(&self) -> bool {
        self.is_stuck.load(Relaxed)
    }

    /// On a thread of the call. It returns when the allocation is worth another try.
    pub fn note(&self, budget: &Budget) {
        self.has_any.store(true, Relaxed);
        budget.cancel();
        if !locked(&self.reserve).release() {
            let is_stuck = RETRIES.replace(RETRIES.get() + 1) >= MOST_RETRIES;
            self.is_stuck.fetch_or(is_stuck, Relaxed);
            std::thread::sleep(if is_stuck { Duration::MAX } else { PAUSE });
        }
    }
}

/// Says whether anything was still held back.
pub fn release_callers() -> bool {
    locked(&CALLERS).release()
}
