//! Doing the jobs that a folder still lacks, on as many threads as the memory allows.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::jobs::Job;
use super::schedule::Schedule;
use super::work::Work;
use crate::support::error::Result;
use crate::verify::Verifier;

/// After this many jobs each, a reduced number of threads is doubled.
const JOBS_BEFORE_MORE_THREADS: usize = 8;
/// Between two checks of its budget, a job can take about this much more.
const LEAST_BYTES_FOR_A_THREAD: u64 = 12 << 20;

/// What the runs of one game share.
type Solved = OnceLock<Result<Verifier>>;

impl Work<'_, '_> {
    /// Returns how many jobs were found done.
    pub(crate) fn finish(&self) -> Result<usize> {
        let design = &self.experiment.design;
        let is_own = |job: &Job| job.is_in(design, self.manifest.shard);
        let task = self.budget.task("jobs", Some(Job::all(design).filter(is_own).count() as u64));
        let found = AtomicUsize::new(0);
        let unless_done = |work: &Work<'_, '_>, job: Job, solved: &Solved| {
            work.budget.check()?;
            match job {
                _ if !is_own(&job) => return Ok(()),
                _ if work.is_done(job) => drop(found.fetch_add(1, Relaxed)),
                Job::Claim(claim) => work.check(claim)?,
                Job::Run(id) => work.train(id, solved)?,
                Job::CrossPlay { game, run } => work.cross_play(game, run)?,
                Job::Ratings { game, run } => work.rate(game, run)?,
            }
            task.add(1);
            Ok(())
        };

        let (claims, schedule) = (AtomicUsize::new(0), Schedule::new(design));
        let next = |thread| match claims.fetch_add(1, Relaxed) {
            claim if claim < design.claims.len() => Some((Job::Claim(claim), Arc::default())),
            _ => schedule.next(thread).map(|(id, solved)| (Job::Run(id), solved)),
        };
        self.do_all(next, || schedule.forget(), unless_done)?;

        let between_runs =
            Job::all(design).filter(|job| !matches!(job, Job::Run(_) | Job::Claim(_)));
        let (between_runs, taken) = (Vec::from_iter(between_runs), AtomicUsize::new(0));
        let next = |_| Some((*between_runs.get(taken.fetch_add(1, Relaxed))?, Arc::default()));
        self.do_all(next, || (), unless_done)?;
        Ok(found.into_inner())
    }

    /// Jobs that crowd the memory between them are stopped, and each is done again alone and from
    /// nothing. So no result depends on what else was running.
    fn do_all(
        &self,
        next: impl Fn(usize) -> Option<(Job, Arc<Solved>)> + Sync,
        forget_shared: impl Fn(),
        work: impl Fn(&Work<'_, '_>, Job, &Solved) -> Result<()> + Sync,
    ) -> Result<()> {
        let room = (self.budget.memory() / LEAST_BYTES_FOR_A_THREAD).max(1) as usize;
        let all = rayon::current_num_threads().min(room);
        let (mut threads, failure) = (all, OnceLock::new());
        loop {
            let budget = self.budget.side_by_side();
            let together = Work { budget: &budget, ..*self };
            let most = if threads == all { usize::MAX } else { JOBS_BEFORE_MORE_THREADS };
            let ends = rayon::broadcast(|thread| {
                for _ in
                    (0..most).take_while(|_| thread.index() < threads && failure.get().is_none())
                {
                    let Some((job, solved)) = next(thread.index()) else { return End::Finished };
                    match work(&together, job, &solved) {
                        Ok(()) => {}
                        Err(_) if together.budget.is_out_of_shared_memory() => {
                            return End::OutOfSharedMemory(job);
                        }
                        Err(error) => drop(failure.set(error)),
                    }
                }
                End::Paused
            });
            failure.get().cloned().map_or(Ok(()), Err)?;
            if together.budget.is_out_of_shared_memory() {
                forget_shared();
                threads = threads.div_ceil(2);
            } else {
                threads = all.min(2 * threads);
            }
            for end in &ends {
                if let &End::OutOfSharedMemory(job) = end {
                    work(self, job, &Solved::new())?;
                }
            }
            if ends.iter().any(|end| matches!(end, End::Finished)) {
                return Ok(());
            }
        }
    }
}

/// Why a thread stopped taking jobs.
enum End {
    /// None is left.
    Finished,
    Paused,
    /// This one met the others' memory.
    OutOfSharedMemory(Job),
}
