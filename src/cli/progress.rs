//! Progress bars on standard error, while a call runs and that is a terminal.

use std::fmt;
use std::io::IsTerminal;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{
    HumanDuration, InMemoryTerm, MultiProgress, ProgressBar, ProgressDrawTarget, ProgressState,
    ProgressStyle,
};

use crate::{Budget, Progress};

const REDRAW: Duration = Duration::from_millis(100);
/// Shorter work would only flicker.
const LEAST_SHOWN: Duration = Duration::from_millis(300);
const MOST_LINES: usize = 4;
const LINE_WIDTH: u16 = 120;
/// What follows the label of work whose total is known, and of other work.
const BAR: &str = "[{bar:30}] {percent}%{left}";
const COUNTER: &str = "{human_pos} ({elapsed})";

/// Does `work`, and shows its progress. The bars are gone when this returns.
pub(super) fn shown<T>(budget: &Budget, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel();
        if std::io::stderr().is_terminal() {
            // Without a thread there are no bars, and the work is the same.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || draw(budget, &ended));
        }
        work()
    })
}

fn draw(budget: &Budget, ended: &Receiver<()>) {
    let (terminal, mut bars) = (MultiProgress::new(), Vec::new());
    while ended.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
        let tasks = tasks(budget);
        // A bar clears itself when it is dropped.
        bars.resize_with(tasks.len(), || terminal.add(ProgressBar::no_length()));
        bars.iter().zip(&tasks).for_each(|(bar, task)| update(bar, task));
    }
}

/// A line for each piece of work that has gone on for a while.
pub fn progress_lines(budget: &Budget) -> Vec<String> {
    tasks(budget).iter().map(line).collect()
}

fn tasks(budget: &Budget) -> Vec<Progress> {
    let tasks = budget.progress().into_iter().filter(|task| task.elapsed >= LEAST_SHOWN);
    tasks.take(MOST_LINES).collect()
}

/// The bar as a terminal would show it.
fn line(task: &Progress) -> String {
    let screen = InMemoryTerm::new(2, LINE_WIDTH);
    let target = ProgressDrawTarget::term_like(Box::new(screen.clone()));
    let bar = ProgressBar::with_draw_target(None, target);
    update(&bar, task);
    screen.contents()
}

fn update(bar: &ProgressBar, &Progress { label, done, total, elapsed }: &Progress) {
    let template = if total.is_some() { BAR } else { COUNTER };
    let style = ProgressStyle::with_template(&format!("{label} {template}"));
    let style = style.expect("the template is valid").progress_chars("= ");
    bar.set_style(style.with_key("left", time_left));
    bar.set_elapsed(elapsed);
    bar.update(|state| {
        state.set_len(total.unwrap_or(u64::MAX));
        state.set_pos(done);
    });
}

/// At the mean rate so far. indicatif's `{eta}` needs a bar that has watched the work from its start.
fn time_left(state: &ProgressState, out: &mut dyn fmt::Write) {
    let seconds = state.elapsed().as_secs_f32() * (1.0 / state.fraction() - 1.0);
    if let Ok(left) = Duration::try_from_secs_f32(seconds) {
        let _ = write!(out, ", {:#} left", HumanDuration(left));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_with_a_total_gets_a_bar_and_other_work_a_count() {
        let shown = |done, total| {
            line(&Progress { label: "work", done, total, elapsed: Duration::from_secs(600) })
        };
        let bar = |filled| format!("work [{:30}]", "=".repeat(filled));
        assert_eq!(shown(50, Some(100)), bar(15) + " 50%, 10m left");
        assert_eq!(shown(0, Some(100)), bar(0) + " 0%");
        assert_eq!(shown(120, Some(100)), bar(30) + " 100%, 0s left");
        assert_eq!(shown(12_345, None), "work 12,345 (10m)");
    }
}
