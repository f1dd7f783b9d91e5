//! Hands runs to threads, so that a game is solved once and few games are in memory at a time.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use crate::experiment::config::design::{Design, RunId};
use crate::support::sync::locked;

/// With two games under way, one thread's solving does not keep all the others waiting.
const OPEN_GAMES: usize = 2;

/// `T` is what the runs of one game share. It is dropped when the last of them ends.
pub(crate) struct Schedule<'a, T> {
    design: &'a Design,
    queue: Mutex<Queue<T>>,
}

struct Queue<T> {
    games: Range<usize>,
    slots: [Option<OpenGame<T>>; OPEN_GAMES],
}

struct OpenGame<T> {
    game: usize,
    runs: Range<usize>,
    shared: Arc<OnceLock<T>>,
}

impl<'a, T> Schedule<'a, T> {
    pub(crate) fn new(design: &'a Design) -> Self {
        let queue = Queue { games: 0..design.games.len(), slots: Default::default() };
        Self { design, queue: Mutex::new(queue) }
    }

    /// Drops what the runs of the open games share, so that it is made afresh.
    pub(crate) fn forget(&self) {
        let mut queue = locked(&self.queue);
        queue.slots.iter_mut().flatten().for_each(|open| open.shared = Arc::default());
    }

    /// The next run for this thread, and its game's shared value.
    pub(crate) fn next(&self, thread: usize) -> Option<(RunId, Arc<OnceLock<T>>)> {
        let Queue { games, slots } = &mut *locked(&self.queue);
        let runs = self.design.runs;
        if slots[thread % OPEN_GAMES].is_none() {
            let open = |game| OpenGame {
                game,
                runs: 0..self.design.agents.len() * runs,
                shared: Arc::default(),
            };
            slots[thread % OPEN_GAMES] = games.next().map(open);
        }
        let index = (thread..thread + OPEN_GAMES)
            .map(|slot| slot % OPEN_GAMES)
            .find(|&slot| slots[slot].is_some())?;
        let mut slot = slots[index].take()?;
        let run = slot.runs.next()?;
        let next = (
            RunId { game: slot.game, agent: run / runs, run: run % runs },
            Arc::clone(&slot.shared),
        );
        slots[index] = (!slot.runs.is_empty()).then_some(slot);
        Some(next)
    }
}
