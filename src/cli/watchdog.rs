//! The last resort for a step that cannot be interrupted: the process ends, with exit code 3. Files
//! appear whole or not at all, so none is damaged. Work that is yet to be saved is waited for.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::support::memory;
use crate::{Budget, Error};

/// How long a call may take to stop by itself.
const GRACE: Duration = Duration::from_millis(700);
/// The program itself, its stacks and its fonts.
const BASE_BYTES: f64 = 27e6;
const MOST_OVER_THE_LIMIT: f64 = 1.15;
/// Work that is yet to be saved may hold this many times as much, until it has stopped by itself.
const MORE_WHILE_UNSAVED: f64 = 2.0;
/// About the most memory that can be filled in a second.
const FILL_RATE: f64 = 8e9;

/// Does `work`, and calls `end` if it goes far past its budget.
pub(super) fn guarded<T>(
    budget: &Budget,
    end: impl FnOnce(Error) + Send,
    work: impl FnOnce() -> T,
) -> T {
    std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel();
        // Without a thread the budget is still checked, wherever the work can stop.
        let _ =
            std::thread::Builder::new().spawn_scoped(scope, move || watch(budget, &ended).map(end));
        work()
    })
}

fn watch(budget: &Budget, ended: &Receiver<()>) -> Option<Error> {
    let most = budget.memory() as f64 * MOST_OVER_THE_LIMIT + BASE_BYTES;
    let (mut system, mut over_since, mut held) = (None, None, BASE_BYTES / 2.0);
    let mut trim_at = 0.8 * most;
    loop {
        let wait = Duration::from_secs_f64(((most - held) / FILL_RATE).clamp(0.001, 0.05));
        if ended.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
            return None;
        }
        held = resident(&mut system).unwrap_or(memory::allocated() as f64);
        // Each time is slow, so the next waits until more is held.
        if held > trim_at && held > memory::allocated() as f64 + BASE_BYTES / 2.0 {
            return_freed_memory();
            held = resident(&mut system).unwrap_or(0.0);
            trim_at = (held + 0.02 * most).clamp(0.8 * most, most);
        }
        let is_hopeless = if budget.has_unsaved_work() {
            over_since = None;
            held > MORE_WHILE_UNSAVED * most
        } else {
            held > most
                || budget.is_over() && over_since.get_or_insert_with(Instant::now).elapsed() > GRACE
        };
        if is_hopeless {
            return Some(budget.spent());
        }
    }
}

fn resident(system: &mut Option<System>) -> Option<f64> {
    if system.is_none() {
        *system = System::new().ok();
    }
    let (system, own) = (system.as_mut()?, sysinfo::Pid::from_u32(std::process::id()));
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, wanted);
    Some(system.process(own)?.memory() as f64)
}

/// The GNU allocator keeps freed memory for each thread, up to 64 MB. This fits that to a small limit.
pub(super) fn keep_less_freed_memory(_bytes_for_each_thread: u64) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if _bytes_for_each_thread < 1 << 30 {
        use nix::libc::{M_MMAP_THRESHOLD, M_TRIM_THRESHOLD, mallopt};
        let kept = (_bytes_for_each_thread / 32).max(128 << 10) as i32;
        // SAFETY: these settings only say when memory goes back to the system.
        unsafe { (mallopt(M_MMAP_THRESHOLD, kept / 2), mallopt(M_TRIM_THRESHOLD, kept)) };
    }
}

/// Gives back the free pages between the blocks that are in use.
fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes the allocator's own locks, and touches no block that is in use.
    unsafe {
        nix::libc::malloc_trim(0);
    }
}
