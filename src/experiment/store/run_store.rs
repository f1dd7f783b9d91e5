//! The finished jobs of the folder that is being written: those found there, and new ones.

use std::sync::Mutex;
use std::time::Instant;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::checksum::Checksum;
use super::integrity::{self, CheckedJob};
use super::job_log::{JobLog, Stored};
use super::manifest::Manifest;
use super::memory_limit::MemoryLimit;
use super::migrations::compatibility::Compatibility;
use super::migrations::unchecked_runs::OlderRuns;
use super::outcomes::{Finished, RunRows};
use crate::experiment::config::configuration::Experiment;
use crate::experiment::run::jobs::Job;
use crate::support::budget::Budget;
use crate::support::error::{ErrorKind, Result};
use crate::support::io::output::OutFolder;
use crate::support::sync::locked;

pub(crate) struct RunStore<'a> {
    pub(crate) log: JobLog<'a>,
    folder: &'a OutFolder,
    /// The limit of the whole call, of which a job may get a share.
    memory: u64,
    /// The numbers of the jobs that were found whole.
    found: FxHashSet<usize>,
    compatibility: Mutex<Compatibility<'a>>,
}

impl<'a> RunStore<'a> {
    pub(crate) fn new(folder: &'a OutFolder, manifest: &'a Manifest, budget: &Budget) -> Self {
        Self {
            log: JobLog::empty(folder.path(), manifest),
            folder,
            memory: budget.memory(),
            found: FxHashSet::default(),
            compatibility: Mutex::new(Compatibility::new(&manifest.configuration)),
        }
    }

    /// Keeps the jobs in the log that are whole. Fails if this memory limit would change one.
    pub(crate) fn resume(
        experiment: &Experiment,
        log: JobLog<'a>,
        folder: &'a OutFolder,
        manifest: &'a Manifest,
        budget: &Budget,
    ) -> Result<Self> {
        let design = &manifest.configuration;
        let (mut found, mut compatibility) = (FxHashSet::default(), Compatibility::new(design));
        let mut older = OlderRuns::new(experiment, folder.path());
        for job in Job::of_shard(design, manifest.shard) {
            budget.check()?;
            let CheckedJob { memory, rows } = match integrity::inspect(job, &log, budget) {
                Err(error) if error.kind() == ErrorKind::BadInput => continue,
                inspected => inspected?,
            };
            if let (Job::Run(id), Some(rows), None) = (job, &rows, memory)
                && !older.can_keep(id, rows, budget)?
            {
                continue;
            }
            memory.map_or(Ok(()), |memory| memory.allow(budget.memory()))?;
            compatibility.add(job, memory, rows.as_ref())?;
            found.insert(job.number(design));
        }
        let compatibility = Mutex::new(compatibility);
        Ok(Self { log, folder, memory: budget.memory(), found, compatibility })
    }

    pub(crate) fn was_found(&self, job: Job) -> bool {
        self.found.contains(&job.number(self.log.design()))
    }

    /// Stores a job that has no files of its own.
    pub(crate) fn store(
        &self,
        job: Job,
        started: Instant,
        met_limit: bool,
        result: impl Serialize,
    ) -> Result<()> {
        let memory = self.admit(job, met_limit, None)?;
        let seconds = started.elapsed().as_secs_f64();
        self.log.store(job, Stored { seconds, memory, checksums: None, result }, self.folder)
    }

    /// Writes a run's own files, and then its rows.
    pub(crate) fn store_run(
        &self,
        finished: &Finished<'_>,
        started: Instant,
        budget: &Budget,
    ) -> Result<()> {
        let (Finished { verifier, run, id, .. }, result) = (*finished, finished.rows());
        let memory = self.admit(Job::Run(id), finished.met_limit(), Some(&result))?;
        if let Some(name) = finished.policy_file() {
            self.folder.write_with(&name, |file| match finished.design.run_count() {
                // Writing out every mirror image suits other programs, but is too large for many runs.
                1 => verifier.write_policy_within(&run.policy, file, budget),
                _ => verifier.write_policy_compact(&run.policy, file, budget),
            })?;
        }
        if let Some(name) = finished.learner_file() {
            self.folder.write_with(&name, |file| run.write_learner(file))?;
        }
        let checksums =
            result.files.iter().map(|name| Checksum::of(self.folder.path(), name, budget));
        let checksums = Some(checksums.collect::<Result<_>>()?);
        let seconds = started.elapsed().as_secs_f64();
        self.log.store(Job::Run(id), Stored { seconds, memory, checksums, result }, self.folder)
    }

    fn admit(
        &self,
        job: Job,
        changed_results: bool,
        rows: Option<&RunRows>,
    ) -> Result<Option<MemoryLimit>> {
        let memory = Some(MemoryLimit { bytes: self.memory, changed_results });
        let mut compatibility = locked(&self.compatibility);
        compatibility.add(job, memory, rows).map(|()| memory)
    }
}
