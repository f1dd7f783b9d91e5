//! Whether jobs from several shards, or from before a resume, could have come from one run.

use ndarray::Array2;

use super::unchecked_runs::has_planned_checkpoints;
use crate::experiment::config::design::Design;
use crate::experiment::run::jobs::Job;
use crate::experiment::store::memory_limit::{self, MemoryLimit};
use crate::experiment::store::outcomes::RunRows;
use crate::support::error::{Error, Remedy, Result};

/// What the jobs so far have in common.
pub(crate) struct Compatibility<'a> {
    design: &'a Design,
    pub(crate) memory: Option<MemoryLimit>,
    /// By game: how much of it the solver knew. Older jobs do not record their limit, so this and
    /// `listed` are all that shows a difference.
    solved: Vec<SeenValues>,
    /// By game and agent: whether the figures are exact.
    listed: Array2<SeenValues>,
    has_older_checkpoints: bool,
}

/// The values that were seen in older jobs and in all jobs, as sets of bits.
#[derive(Clone, Copy, Default)]
struct SeenValues {
    older: u8,
    all: u8,
}

impl SeenValues {
    /// Returns whether an older job now differs from some job.
    fn add(&mut self, value: u8, is_older: bool) -> bool {
        self.all |= 1 << value;
        self.older |= u8::from(is_older) << value;
        self.older != 0 && self.all.count_ones() > 1
    }
}

impl<'a> Compatibility<'a> {
    pub(crate) fn new(design: &'a Design) -> Self {
        Self {
            design,
            memory: None,
            solved: vec![SeenValues::default(); design.games.len()],
            listed: Array2::default((design.games.len(), design.agents.len())),
            has_older_checkpoints: false,
        }
    }

    /// Adds a job, with its rows if it is a run. Fails if it does not go with the others.
    pub(crate) fn add(
        &mut self,
        job: Job,
        memory: Option<MemoryLimit>,
        rows: Option<&RunRows>,
    ) -> Result<()> {
        if let Some(memory) = memory {
            self.memory = Some(self.memory.unwrap_or(memory).join(memory)?);
        }
        let (Job::Run(id), Some(rows)) = (job, rows) else { return Ok(()) };
        let is_older = memory.is_none();
        let has_table = rows.stats.iter().all(|row| row.perfect_wins.is_some());
        let solved = u8::from(rows.verdict.true_margin.is_some()) + u8::from(has_table);
        let listed = u8::from(rows.verdict.optimal_share.is_some());
        if self.solved[id.game].add(solved, is_older)
            || self.listed[[id.game, id.agent]].add(listed, is_older)
        {
            let game = &self.design.games[id.game].game;
            return Err(memory_limit::mixed(&format!(
                "a memory limit changed a result: only some runs on {game} were verified in full"
            )));
        }
        self.has_older_checkpoints |= is_older && !has_planned_checkpoints(self.design, id, rows);
        Ok(())
    }

    /// Fails if jobs of this release are mixed with some whose checkpoints it would not choose.
    pub(crate) fn finish(&self) -> Result<()> {
        match self.memory.is_some() && self.has_older_checkpoints {
            true => Err(Error::input("an older release gave some runs fewer checkpoints")
                .with_remedy(Remedy::Resume)),
            false => Ok(()),
        }
    }
}
