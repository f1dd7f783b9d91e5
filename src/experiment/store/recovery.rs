//! Rebuilding the job log from a finished folder's undamaged files, so that only the jobs of
//! damaged files are done again.

use std::path::Path;

use super::checksum::Checksum;
use super::integrity;
use super::job_log::{JobLog, Stored};
use super::manifest::Manifest;
use super::migrations::without_checksums::check_ending;
use super::rows::{self, ClaimRow, CrossPlayRow, CsvRow, RatingRow, VerdictRow};
use super::stored_rows::{self, RUN_FILES};
use crate::experiment::run::jobs::Job;
use crate::support::budget::Budget;
use crate::support::error::{ErrorKind, Result};
use crate::support::io::output::OutFolder;

/// Adds to `log` each job whose tables are whole. `manifest` is the one in the folder.
pub(crate) fn recover(
    log: &JobLog<'_>,
    folder: &OutFolder,
    manifest: &Manifest,
    budget: &Budget,
) -> Result<()> {
    let (path, design, timings) = (folder.path(), &manifest.configuration, manifest.timings);
    let tables = |names: &[&str]| check_tables(path, manifest, names, budget);
    // Only the sums of the jobs' times are known.
    let share = |seconds: f64, jobs: usize| seconds / jobs as f64;
    let memory = manifest.memory;

    // Each is read through once first, as a fault in a late row puts the earlier ones in doubt.
    if is_whole(
        tables(RUN_FILES).and_then(|()| stored_rows::runs(path, manifest, budget, |_, _| Ok(()))),
    )? {
        let mut recorded = integrity::checksums(path, manifest, budget)?.map(Iterator::peekable);
        stored_rows::runs(path, manifest, budget, |id, mut result| {
            let is_own = |line: &Result<Checksum>| {
                line.as_ref().map_or(true, |it| design.run_of_file(&it.file) == Some(id))
            };
            let checksums = recorded.as_mut().map(|lines| {
                std::iter::from_fn(|| lines.next_if(is_own)).collect::<Result<Vec<_>>>()
            });
            let checksums = checksums.transpose()?;
            if let Some(checksums) = &checksums {
                result.files = checksums.iter().map(|checksum| checksum.file.clone()).collect();
            }
            let seconds = share(timings.runs, design.run_count());
            log.store(Job::Run(id), Stored { seconds, memory, checksums, result }, folder)
        })?;
    }
    let rounds = tables(&[VerdictRow::FILE, CrossPlayRow::FILE]);
    if is_whole(
        rounds.and_then(|()| stored_rows::cross_play(path, manifest, budget, |_, _| Ok(()))),
    )? {
        stored_rows::cross_play(path, manifest, budget, |job, result| {
            let seconds = share(timings.cross_play, design.games.len() * design.cross_play);
            log.store(job, Stored { seconds, memory, checksums: None, result }, folder)
        })?;
    }
    if design.ratings && is_whole(tables(&[RatingRow::FILE]))? {
        stored_rows::ratings(path, manifest, |job, result| {
            log.store(job, Stored { seconds: 0.0, memory, checksums: None, result }, folder)
        })?;
    }
    if is_whole(
        tables(&[ClaimRow::FILE]).and_then(|()| stored_rows::claims(path, manifest, |_, _| Ok(()))),
    )? {
        stored_rows::claims(path, manifest, |job, result| {
            let seconds = share(timings.claims, design.claims.len());
            log.store(job, Stored { seconds, memory, checksums: None, result }, folder)
        })?;
    }
    Ok(())
}

/// Whether a check passed. One that met a limit has no answer.
pub(crate) fn is_whole(checked: Result<()>) -> Result<bool> {
    match checked {
        Err(error) if error.kind() == ErrorKind::BadInput => Ok(false),
        checked => checked.map(|()| true),
    }
}

fn check_tables(folder: &Path, manifest: &Manifest, names: &[&str], budget: &Budget) -> Result<()> {
    let Some(mut checksums) = integrity::checksums(folder, manifest, budget)? else {
        return names
            .iter()
            .filter(|&&name| rows::files(&manifest.configuration, None).any(|file| file == name))
            .try_for_each(|name| check_ending(&folder.join(name), budget));
    };
    checksums.try_for_each(|line| match line? {
        checksum if names.contains(&checksum.file.as_str()) => checksum.verify(folder, budget),
        _ => budget.check(),
    })
}
