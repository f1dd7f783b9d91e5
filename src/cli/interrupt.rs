//! Ctrl-C and the like: the call that is running is cancelled, so that it keeps what it can.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use crate::Budget;
use crate::support::sync::locked;

/// The exit code of a command that met a limit.
pub(super) const STOPPED: i32 = 3;
/// The longest wait for a write, which never ends if the reader of a pipe has paused.
const LAST_WRITE: Duration = Duration::from_millis(400);

#[derive(Clone)]
struct RunningCall {
    budget: Budget,
    is_output: bool,
}

/// A signal belongs to the process, so its handler must find the call here.
static RUNNING: Mutex<Option<RunningCall>> = Mutex::new(None);
static RECEIVED: AtomicBool = AtomicBool::new(false);

fn set_running(running: Option<RunningCall>) {
    *locked(&RUNNING) = running;
}

/// A second signal ends the process at once, unless that would lose work; so does one between calls.
/// Call it before any thread starts.
pub(super) fn listen() {
    // Without a handler Ctrl-C still stops the program, and files are still whole.
    keeping_ignored(|| drop(ctrlc::set_handler(handle)));
}

fn handle() {
    let is_second = RECEIVED.swap(true, Ordering::SeqCst);
    let running = locked(&RUNNING).clone();
    let running = running.filter(|running| !is_second || running.budget.has_unsaved_work());
    let Some(RunningCall { budget, is_output }) = running else { exit() };
    budget.cancel();
    if is_output {
        std::thread::sleep(LAST_WRITE);
        exit();
    }
}

fn exit() -> ! {
    let (written, wait) = mpsc::channel::<()>();
    // The exit code tells of the stop if the message cannot.
    let _ = std::thread::Builder::new().spawn(move || {
        let _ = writeln!(std::io::stderr(), "\nerror: interrupted");
        drop(written);
    });
    let _ = wait.recv_timeout(LAST_WRITE);
    std::process::exit(STOPPED)
}

/// Whether a signal has come, even if too late to stop any work.
pub(super) fn was_received() -> bool {
    RECEIVED.load(Ordering::SeqCst)
}

/// Does `work`, during which a signal cancels `budget`.
pub(super) fn cancelling<T>(budget: &Budget, work: impl FnOnce() -> T) -> T {
    during(RunningCall { budget: budget.clone(), is_output: false }, work)
}

/// The same for writing rows, which then end with a whole one if their reader is still reading.
pub(super) fn cancelling_output<T>(budget: &Budget, write: impl FnOnce() -> T) -> T {
    during(RunningCall { budget: budget.clone(), is_output: true }, write)
}

fn during<T>(running: RunningCall, work: impl FnOnce() -> T) -> T {
    let budget = running.budget.clone();
    set_running(Some(running));
    // The call before may have ended without seeing the signal.
    if was_received() {
        budget.cancel();
    }
    let result = work();
    set_running(None);
    result
}

/// `install` takes over all three signals. One that was ignored, as under `nohup`, stays so.
#[cfg(unix)]
fn keeping_ignored(install: impl FnOnce()) {
    use nix::libc;
    use nix::sys::signal::{SigSet, SigmaskHow, Signal};

    let is_ignored = |&signal: &Signal| {
        // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal as libc::c_int, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    };
    let signals = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP];
    let ignored: SigSet = signals.into_iter().filter(is_ignored).collect();
    // Held back for as long as they have the handler.
    let mask = ignored.thread_swap_mask(SigmaskHow::SIG_BLOCK);
    install();
    for signal in &ignored {
        // SAFETY: ignoring a signal runs no code.
        unsafe { libc::signal(signal as libc::c_int, libc::SIG_IGN) };
    }
    let _ = mask.and_then(|mask| mask.thread_set_mask());
}

#[cfg(not(unix))]
fn keeping_ignored(install: impl FnOnce()) {
    install();
}
