//! Checking stored results before they are trusted.

use std::path::Path;

use super::checksum::{self, Checksum};
use super::job_log::JobLog;
use super::manifest::Manifest;
use super::memory_limit::MemoryLimit;
use super::migrations::without_checksums::{check_counts, check_ending};
use super::outcomes::RunRows;
use super::results;
use super::rows::{ClaimRow, CrossPlayRow, RatingRow};
use crate::experiment::run::jobs::Job;
use crate::support::budget::Budget;
use crate::support::error::Result;

/// Fails, naming the file, unless every result in a complete folder is as it was written.
pub(crate) fn check(folder: &Path, manifest: &Manifest, budget: &Budget) -> Result<()> {
    match checksums(folder, manifest, budget)? {
        Some(mut checksums) => checksums.try_for_each(|line| line?.verify(folder, budget)),
        None => check_counts(folder, manifest, budget),
    }
}

/// The folder's checksums, in the order of its runs. An older folder has none.
pub(crate) fn checksums(
    folder: &Path,
    manifest: &Manifest,
    budget: &Budget,
) -> Result<Option<impl Iterator<Item = Result<Checksum>> + use<>>> {
    let Some(own) = &manifest.checksums else { return Ok(None) };
    own.verify(folder, budget)?;
    results::json_lines(folder.join(checksum::FILE)).map(Some)
}

/// A job that was found whole.
pub(crate) struct CheckedJob {
    pub(crate) memory: Option<MemoryLimit>,
    /// Those of a run.
    pub(crate) rows: Option<RunRows>,
}

/// Fails, naming the file, unless a job's result and its own files are whole.
pub(crate) fn inspect(job: Job, log: &JobLog<'_>, budget: &Budget) -> Result<CheckedJob> {
    let (memory, rows) = match job {
        Job::Run(_) => {
            let (stored, folder) = (log.load::<RunRows>(job, budget)?, log.folder());
            let mut names = stored.result.files.iter();
            match &stored.checksums {
                Some(checksums) => checksums.iter().try_for_each(|it| it.verify(folder, budget))?,
                None => names.try_for_each(|name| check_ending(&folder.join(name), budget))?,
            }
            (stored.memory, Some(stored.result))
        }
        Job::CrossPlay { .. } => (log.load::<Vec<CrossPlayRow>>(job, budget)?.memory, None),
        Job::Ratings { .. } => (log.load::<Vec<RatingRow>>(job, budget)?.memory, None),
        Job::Claim(_) => (log.load::<ClaimRow>(job, budget)?.memory, None),
    };
    Ok(CheckedJob { memory, rows })
}
