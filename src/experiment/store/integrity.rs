//! Checking stored results before they are trusted.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use serde::de::IgnoredAny;

use super::checksum::{self, Checksum, damaged};
use super::job_log::JobLog;
use super::manifest::Manifest;
use super::memory_limit::MemoryLimit;
use super::outcomes::RunRows;
use super::rows::{self, ClaimRow, ComparisonRow, CrossPlayRow, CsvRow, SummaryRow};
use super::{results, stored_rows};
use crate::experiment::run::jobs::Job;
use crate::experiment::statistics::comparison::Scores;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};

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

/// Holds a folder without checksums against the rows that its manifest leads one to expect.
fn check_counts(folder: &Path, manifest: &Manifest, budget: &Budget) -> Result<()> {
    let design = &manifest.configuration;
    for name in rows::files(design, manifest.shard) {
        check_ending(&folder.join(name), budget)?;
    }
    let mut scores = Scores::new(design, budget)?;
    stored_rows::runs(folder, manifest, budget, |id, rows| {
        scores.add(id, &rows);
        rows.files.iter().try_for_each(|name| check_ending(&folder.join(name), budget))
    })?;
    stored_rows::cross_play(folder, manifest, budget, |_, _| Ok(()))?;
    stored_rows::claims(folder, manifest, |_, _| budget.check())?;
    if manifest.shard.is_none() {
        check_length::<SummaryRow>(folder, (design.games.len() + 1) * design.agents.len(), budget)?;
        check_length::<ComparisonRow>(folder, scores.comparison_count(budget)?, budget)?;
    }
    Ok(())
}

fn check_length<R: CsvRow>(folder: &Path, expected: usize, budget: &Budget) -> Result<()> {
    let count = |count, row: Result<R>| row.and_then(|_| budget.check()).map(|()| count + 1);
    match results::rows(folder)?.try_fold(0, count)? {
        found if found == expected => Ok(()),
        found => {
            Err(damaged(&folder.join(R::FILE), &format!("it has {found} rows, not {expected}")))
        }
    }
}

/// Fails if a file is missing, or stops in the middle of a line or of its JSON.
pub(crate) fn check_ending(path: &Path, budget: &Budget) -> Result<()> {
    let failed = |error| Error::io("read", path, &error);
    let (size, kind) = (checksum::size(path)?, path.extension().unwrap_or_default());
    if size == 0 {
        return if kind == "jsonl" { Ok(()) } else { Err(damaged(path, &"it is empty")) };
    }
    let mut file = File::open(path).map_err(failed)?;
    if kind == "json" {
        let parsed = serde_json::from_reader(BufReader::new(Stoppable { file, budget }));
        budget.check()?;
        return parsed.map(|IgnoredAny| ()).map_err(|error| damaged(path, &error));
    }
    let mut last = [0];
    file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last)).map_err(failed)?;
    if last == *b"\n" { Ok(()) } else { Err(damaged(path, &"its last line is cut short")) }
}

/// A file that ends once the budget is spent.
struct Stoppable<'a> {
    file: File,
    budget: &'a Budget,
}

impl Read for Stoppable<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> std::io::Result<usize> {
        if self.budget.is_over() { Ok(0) } else { self.file.read(bytes) }
    }
}

/// A job that was found whole.
pub(crate) struct Inspected {
    pub(crate) memory: Option<MemoryLimit>,
    /// Those of a run.
    pub(crate) rows: Option<RunRows>,
}

/// Fails, naming the file, unless a job's result and its own files are whole.
pub(crate) fn inspect(job: Job, log: &JobLog<'_>, budget: &Budget) -> Result<Inspected> {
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
        Job::Claim(_) => (log.load::<ClaimRow>(job, budget)?.memory, None),
    };
    Ok(Inspected { memory, rows })
}
