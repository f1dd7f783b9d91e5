//! One call of the library: its budget, its progress bars, and the ways to stop it.

use super::output::{self, Exit};
use super::shared::SharedOptions;
use super::{interrupt, progress, watchdog};
use crate::combined::Game;
use crate::support::sync::locked;
use crate::{Budget, Limits, Result};

impl SharedOptions {
    /// A budget with the time counted from now, or from the start of reading the arguments.
    pub(super) fn budget(&self) -> Budget {
        locked(&self.begun).take().unwrap_or_else(|| {
            let limits = self
                .memory
                .map_or_else(Limits::default, |bytes| Limits::default().with_memory(bytes));
            let budget = Budget::new(self.timeout.map_or(limits, |time| limits.with_timeout(time)));
            self.cache.get().cloned().into_iter().fold(budget, Budget::with_cache)
        })
    }

    /// Makes one call of the library, with a budget of its own that Ctrl-C cancels.
    pub(super) fn call<T>(&self, call: impl FnOnce(&Budget) -> T) -> T {
        let budget = &self.budget();
        watchdog::keep_less_freed_memory(budget.memory() / rayon::current_num_threads() as u64);
        let end = |error| {
            output::error(self, &error);
            std::process::exit(Exit::Stopped as i32)
        };
        let shown = || progress::shown(budget, || call(budget));
        interrupt::cancelling(budget, || watchdog::guarded(budget, end, shown))
    }

    /// Reads a game, which can mean reading a large file. The next call gets what is left of the budget.
    pub(super) fn game(&self, text: &str) -> Result<Game> {
        let game: Game = self.call(|budget| {
            *locked(&self.begun) = Some(budget.clone());
            text.parse()
        })?;
        output::warn(game.warnings());
        Ok(game)
    }
}
