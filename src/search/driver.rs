//! Runs a search in rounds, between which its table grows and its threads are counted.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::Root;
use super::shared::{Busy, Effort, Round, Worker};
use super::table::TranspositionTable;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::progress::Task;

/// A question that takes less is not worth waking other threads for.
const MOVES_ALONE: u64 = 1 << 13;
/// A few hundredths of a second.
const MOVES_PER_ROUND: u64 = 1 << 22;

/// Answers questions about one game, and leaves what it proves in the table.
pub(crate) struct Driver<'a> {
    table: &'a TranspositionTable,
    threads: usize,
    effort: Effort,
    /// Its memory is for the stacks.
    budget: Budget,
    /// It gives up once it has listed this many moves.
    most_moves: u64,
    /// The positions that this question has put in the table.
    stored: u64,
    task: Task,
}

impl<'a> Driver<'a> {
    /// With more than one thread, it must be the table's sole user.
    pub(crate) fn new(table: &'a TranspositionTable, threads: usize, budget: &Budget) -> Self {
        let (effort, task) = (Effort::default(), budget.task("positions searched", None));
        Self {
            table,
            threads,
            effort,
            budget: budget.clone(),
            most_moves: u64::MAX,
            stored: 0,
            task,
        }
    }

    /// Begins a question, which fails with a limit error once it has listed this many moves.
    pub(crate) fn give_up_after(&mut self, moves: u64) {
        self.table.discount(std::mem::take(&mut self.stored));
        self.most_moves = self.effort.moves.saturating_add(moves);
    }

    /// Its work so far: the moves that it has listed, and a few for each position.
    pub(crate) fn moves(&self) -> u64 {
        self.effort.moves
    }

    pub(crate) fn answer(&mut self, root: &Root<'_>) -> Result<bool> {
        let mut workers = vec![root.worker()];
        let (mut busy, start) = (None, self.effort.moves);
        loop {
            let is_long = self.effort.moves >= start + MOVES_ALONE;
            // The other threads' stacks are no deeper, and must not be what meets the limit.
            if is_long && busy.is_none() && self.threads > 1 && workers[0].can_share() {
                workers.resize_with(self.threads, || root.worker());
                busy = Some(Busy::new());
            }
            let moves = if is_long { MOVES_PER_ROUND } else { MOVES_ALONE };
            if let Some(answer) = self.round(&mut workers, busy.as_ref(), moves)? {
                return Ok(answer);
            }
        }
    }

    fn round(
        &mut self,
        workers: &mut [Box<dyn Worker + '_>],
        busy: Option<&Busy>,
        moves: u64,
    ) -> Result<Option<bool>> {
        self.budget.check()?;
        let (threads, allowed) =
            (workers.len() as u64, self.most_moves.saturating_sub(self.effort.moves));
        if allowed == 0 {
            return Err(Error::limit("the search gave up"));
        }
        let room = self.table.make_room(self.threads > 1);
        let quota = Effort {
            positions: room.div_ceil(threads),
            moves: moves.min(allowed.div_ceil(threads)),
        };
        let results = self.table.with_entries(|table| {
            let round = Round { table, busy, quota, ended: false.into(), budget: &self.budget };
            let run = |worker: &mut Box<dyn Worker + '_>| {
                let mut effort = Effort::default();
                let answer = worker.run(&round, &mut effort);
                round.ended.store(true, Relaxed);
                (answer, effort)
            };
            match workers {
                [only] => vec![run(only)],
                _ => workers.par_iter_mut().with_max_len(1).map(run).collect(),
            }
        });
        for (_, effort) in &results {
            self.effort += *effort;
            self.table.count_stored(effort.positions);
            self.stored += effort.positions;
        }
        self.task.set(self.effort.positions);
        results.into_iter().find_map(|(answer, _)| answer.transpose()).transpose()
    }
}
