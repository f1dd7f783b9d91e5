//! From the jobs' stored results to the CSV files.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use super::checksum::{self, Checksum};
use super::job_log::{JobLog, Stored};
use super::manifest::{Manifest, Timings};
use super::memory_limit::MemoryLimit;
use super::outcomes::RunRows;
use super::results::NameIndex;
use super::rows::{self, ClaimRow, CrossPlayRow, RatingRow};
use super::run_tables::{RunTables, add_line};
use super::table::CsvWriter;
use crate::experiment::config::grid::HyperparameterGrid;
use crate::experiment::run::jobs::{self, Job};
use crate::experiment::statistics::comparison::Scores;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::io::output::OutFolder;

/// Writes the files for the manifest's jobs, each of which is in the log that `home` gives, and
/// brings their own files from other folders. Returns the manifest of the complete folder.
pub(crate) fn assemble<'a>(
    manifest: &Manifest,
    folder: &OutFolder,
    home: impl Fn(Job) -> &'a JobLog<'a>,
    budget: &Budget,
) -> Result<Manifest> {
    let design = &manifest.configuration;
    let varied = &HyperparameterGrid::of(design);
    let mut runs = RunTables::create(folder, varied)?;
    let (mut cross_play, mut claims) =
        (CsvWriter::create(folder, &[])?, CsvWriter::create(folder, &[])?);
    let (mut ratings, index) =
        (CsvWriter::create(folder, &varied.headings)?, NameIndex::new(design));
    let mut checksums = folder.create(checksum::FILE)?;
    let (mut scores, mut timings) = (Scores::new(design, budget)?, Timings::default());
    let mut memory = None::<MemoryLimit>;
    for job in Job::of_shard(design, manifest.shard) {
        budget.check()?;
        let log = home(job);
        let limit = match job {
            Job::Run(id) => {
                let stored = log.load::<RunRows>(job, budget)?;
                for name in
                    stored.result.files.iter().filter(|it| design.run_of_file(it) == Some(id))
                {
                    add_line(
                        &mut checksums,
                        &own_file(&stored, name, log.folder(), folder, budget)?,
                    )?;
                }
                let mut rows = stored.result;
                rows.add_progress(design.amount_of(id));
                timings.runs += stored.seconds;
                scores.add(id, &rows);
                runs.add(id, rows)?;
                stored.memory
            }
            Job::CrossPlay { .. } => {
                let stored = log.load::<Vec<CrossPlayRow>>(job, budget)?;
                timings.cross_play += stored.seconds;
                cross_play.add(stored.result, &[])?;
                stored.memory
            }
            Job::Ratings { .. } => {
                let stored = log.load::<Vec<RatingRow>>(job, budget)?;
                timings.cross_play += stored.seconds;
                for row in stored.result {
                    let more = varied.cells(Some(index.game(&row.game)?), index.agent(&row.agent)?);
                    ratings.add([row], &more)?;
                }
                stored.memory
            }
            Job::Claim(_) => {
                let stored = log.load::<ClaimRow>(job, budget)?;
                timings.claims += stored.seconds;
                claims.add([stored.result], &[])?;
                stored.memory
            }
        };
        if let Some(limit) = limit {
            memory = Some(memory.unwrap_or(limit).join(limit)?);
        }
    }
    // Statistics over some of the runs would only mislead.
    if manifest.shard.is_none() {
        scores.write(folder, varied, budget)?;
    }
    if !design.claims.is_empty() {
        claims.finish()?;
    }
    if design.ratings {
        ratings.finish()?;
    }
    cross_play.finish()?;
    let optional = runs.finish()?;

    let keeps_log = manifest.shard.is_some() && folder.path().join(jobs::LOG).exists();
    let tables = rows::files(design, manifest.shard).chain(optional);
    for name in tables.chain(keeps_log.then_some(jobs::LOG)) {
        add_line(&mut checksums, &Checksum::of(folder.path(), name, budget)?)?;
    }
    checksums.finish()?;
    let mut complete = manifest.clone();
    complete.checksums = Some(Checksum::of(folder.path(), checksum::FILE, budget)?);
    (complete.complete, complete.timings, complete.memory) = (true, timings, memory);
    Ok(complete)
}

/// Makes sure that `folder` has a run's file from `home`, and gives its checksum.
fn own_file(
    stored: &Stored<RunRows>,
    name: &str,
    home: &Path,
    folder: &OutFolder,
    budget: &Budget,
) -> Result<Checksum> {
    if home != folder.path() {
        let path = home.join(name);
        let failed = |error| Error::io("read", &path, &error);
        let mut original = BufReader::new(File::open(&path).map_err(failed)?);
        let mut copy = folder.create(name)?;
        while let block @ [_, ..] = original.fill_buf().map_err(failed)? {
            budget.check()?;
            let length = block.len();
            copy.write_all(block).map_err(|error| copy.failure(&error))?;
            original.consume(length);
        }
        copy.finish()?;
    }
    let recorded = stored.checksums.iter().flatten().find(|checksum| checksum.file == name);
    recorded.cloned().map_or_else(|| Checksum::of(folder.path(), name, budget), Ok)
}
