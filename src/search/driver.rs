//! Runs a search in rounds, between which its table grows and its threads are counted.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::Root;
use super::shared::{Busy, Effort, Round, Worker};
use super::table::Table;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::progress::Task;

/// A question that takes less is not worth waking other threads for.
const MOVES_ALONE: u64 = 1 << 13;
/// A few hundredths of a second.
const MOVES_PER_ROUND: u64 = 1 << 22;

/// Answers questions about one game, and remembers what it proves on the way.
pub(crate) struct Driver {
    table: Table,
    threads: usize,
    effort: Effort,
    /// What is left of the memory for the stacks.
    budget: Budget,
    /// Gives up with this error once it has listed this many moves.
    patience: Option<(u64, Error)>,
    task: Task,
}

impl Driver {
    pub(crate) fn new(budget: &Budget) -> Result<Self> {
        Ok(Self {
            table: Table::new(budget.memory() / 8 * 7)?,
            threads: budget.threads(),
            effort: Effort::default(),
            budget: budget.with_memory(budget.memory() / 8),
            patience: None,
            task: budget.task("positions searched", None),
        })
    }

    /// Fails with `error` once it has listed this many more moves.
    pub(crate) fn give_up_after(&mut self, moves: u64, error: Error) {
        self.patience = Some((self.effort.moves.saturating_add(moves), error));
    }

    /// Its work so far: the moves that it has listed, and a few for each position.
    pub(crate) fn moves(&self) -> u64 {
        self.effort.moves
    }

    /// The positions that it can remember.
    pub(crate) fn capacity(&self) -> u64 {
        self.table.capacity()
    }

    pub(crate) fn answer(&mut self, root: &Root<'_>) -> Result<bool> {
        let mut workers = vec![root.worker()];
        let (mut busy, start) = (None, self.effort.moves);
        loop {
            let is_long = self.effort.moves >= start + MOVES_ALONE;
            // The other threads' stacks are no deeper, and must not be what meets the limit.
            if is_long && busy.is_none() && self.threads > 1 {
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
        let (threads, allowed) = (workers.len() as u64, self.moves_allowed()?);
        let room = self.table.make_room(self.effort.positions);
        let quota = Effort {
            positions: room.div_ceil(threads),
            moves: moves.min(allowed.div_ceil(threads)),
        };
        let (table, budget) = (self.table.shared(), &self.budget);
        let round = Round { table, busy, quota, ended: false.into(), budget };
        let run = |worker: &mut Box<dyn Worker + '_>| {
            let mut effort = Effort::default();
            let answer = worker.run(&round, &mut effort);
            round.ended.store(true, Relaxed);
            (answer, effort)
        };
        let results = match workers {
            [only] => vec![run(only)],
            _ => workers.par_iter_mut().with_max_len(1).map(run).collect(),
        };
        for (_, effort) in &results {
            self.effort.positions += effort.positions;
            self.effort.moves += effort.moves;
        }
        self.task.set(self.effort.positions);
        results.into_iter().find_map(|(answer, _)| answer.transpose()).transpose()
    }

    fn moves_allowed(&self) -> Result<u64> {
        match &self.patience {
            Some((most, error)) if self.effort.moves >= *most => Err(error.clone()),
            Some((most, _)) => Ok(most - self.effort.moves),
            None => Ok(u64::MAX),
        }
    }
}
