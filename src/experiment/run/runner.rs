//! A run folder from start to finish.

use std::path::Path;
use std::time::Instant;

use super::jobs::{self, Job};
use super::training::{Callback, Run};
use super::work::Work;
use crate::experiment::config::configuration::Experiment;
use crate::experiment::config::design::{Design, RunId};
use crate::experiment::config::shard::Shard;
use crate::experiment::statistics::comparison::Scores;
use crate::experiment::store::destination::{self, Writer};
use crate::experiment::store::job_log::JobLog;
use crate::experiment::store::manifest::Manifest;
use crate::experiment::store::migrations::resuming;
use crate::experiment::store::outcomes::Finished;
use crate::experiment::store::rows::{CsvRow, VerdictRow};
use crate::experiment::store::run_store::RunStore;
use crate::experiment::store::{assembly, integrity, recovery};
use crate::support::budget::Budget;
use crate::support::error::{Error, ErrorKind, Remedy, Result};
use crate::support::io::output::{Claim, OutFolder};
use crate::support::io::paths::Aliases;
use crate::verify::Verifier;

/// What to do about earlier results in the folder.
#[derive(Clone, Debug, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum IfExists {
    /// Stop with an error.
    Refuse,
    /// Remove them. Files that this program did not write are left alone.
    Replace,
    /// Keep the jobs that are finished, and do the rest.
    Resume,
}

/// A folder whose CSV files are complete. It stays locked, for the report.
pub(crate) struct Completed {
    pub(crate) folder: OutFolder,
    pub(crate) manifest: Manifest,
}

/// Runs the experiment, or one shard of it. Also returns how many jobs were done already.
pub(crate) fn run(
    experiment: &mut Experiment,
    shard: Option<Shard>,
    path: &Path,
    earlier: IfExists,
    callback: Option<&Callback>,
    budget: &Budget,
) -> Result<(Completed, usize)> {
    let started = Instant::now();
    if earlier == IfExists::Resume {
        resuming::keep_absolute_paths(experiment, path);
    }
    let experiment = &*experiment;
    let manifest = Manifest::new(&experiment.design, &experiment.conjectures, shard)?;
    Scores::fit(&experiment.design, budget)?;
    let has_results = || [jobs::LOG, VerdictRow::FILE].iter().any(|name| path.join(name).exists());
    let (folder, stored) =
        if earlier == IfExists::Resume && (Manifest::exists(path) || has_results()) {
            let folder = OutFolder::reopen(path, budget)?;
            (folder, Some(read_same(path, &manifest)?))
        } else {
            let force = earlier == IfExists::Replace;
            let claim =
                destination::claim(path, &experiment.design, Writer::Experiment, force, budget)?;
            refuse_inputs_within(&claim, experiment)?;
            (claim.begin_sparing(&[], budget)?, None)
        };
    // A shard has kept its jobs, and is put together from them again.
    let whole_run = stored.as_ref().filter(|stored| stored.complete && shard.is_none());
    if let Some(stored) = whole_run {
        stored.memory.map_or(Ok(()), |memory| memory.allow(budget.memory()))?;
        if recovery::is_whole(integrity::check(path, stored, budget))? {
            remove_jobs(&folder, budget)?;
            let completed = Completed { folder, manifest: stored.clone() };
            return Ok((completed, job_count(&experiment.design, None)));
        }
    }
    let finish = || {
        let run_store = match &stored {
            None => RunStore::new(&folder, &manifest, budget),
            Some(stored) => {
                let log = JobLog::read(path, stored, budget)?;
                whole_run
                    .map_or(Ok(()), |stored| recovery::recover(&log, &folder, stored, budget))?;
                let log = resuming::carry_over(log, &manifest, &folder, budget)?;
                RunStore::resume(experiment, log, &folder, &manifest, budget)?
            }
        };
        manifest.write(&folder)?;
        let work = Work {
            experiment,
            manifest: &manifest,
            folder: &folder,
            run_store: &run_store,
            callback,
            budget,
        };
        let found = work.finish()?;
        Ok((assembly::assemble(&manifest, &folder, |_| &run_store.log, budget)?, found))
    };
    let (manifest, found) = finish().map_err(resumable)?;
    let manifest = complete(&folder, manifest, started, budget).map_err(resumable)?;
    Ok((Completed { folder, manifest }, found))
}

pub(crate) fn job_count(design: &Design, shard: Option<Shard>) -> usize {
    Job::of_shard(design, shard).count()
}

pub(crate) fn resumable(error: Error) -> Error {
    if error.kind() == ErrorKind::Limit { error.with_remedy(Remedy::Resume) } else { error }
}

/// The folder's manifest, which must be for the same jobs as `manifest`.
fn read_same(path: &Path, manifest: &Manifest) -> Result<Manifest> {
    let stored = Manifest::read(path)?;
    let other_shard = (stored.shard != manifest.shard).then(|| "`shard`".to_owned());
    resuming::refuse_newer(&stored, path)?;
    match stored.difference(manifest).or(other_shard) {
        None => Ok(stored),
        Some(difference) => Err(Error::input(format!(
            "cannot resume {}: the configuration has changed since it was started, in {difference}",
            path.display()
        ))
        .with_help("undo the change")
        .with_remedy(Remedy::Replace)
        .with_remedy(Remedy::OtherDestination)),
    }
}

/// Replacing the results would remove them before they were read.
fn refuse_inputs_within(claim: &Claim, experiment: &Experiment) -> Result<()> {
    experiment.inputs.values().find(|file| claim.holds(file)).map_or(Ok(()), |file| {
        Err(Error::input(format!(
            "the input {} is among the results to be replaced",
            file.display()
        ))
        .with_help("copy it elsewhere")
        .with_remedy(Remedy::OtherDestination))
    })
}

/// Makes a run folder of one run that is already trained.
pub(crate) fn keep(
    (design, aliases): (&Design, &Aliases),
    (verifier, run): (&Verifier, &Run),
    folder: &OutFolder,
    started: Instant,
    budget: &Budget,
) -> Result<Manifest> {
    let manifest = Manifest::new(design, &[], None)?;
    let id = RunId { game: 0, agent: 0, run: 0 };
    let finished =
        Finished { design, aliases, id, seed: design.seed, verifier, run, transfer: &[] };
    let run_store = RunStore::new(folder, &manifest, budget);
    run_store.store_run(&finished, started, budget)?;
    complete(
        folder,
        assembly::assemble(&manifest, folder, |_| &run_store.log, budget)?,
        started,
        budget,
    )
}

/// Writes the manifest of an assembled folder. A shard keeps its jobs, as `merge` reads those.
pub(crate) fn complete(
    folder: &OutFolder,
    mut manifest: Manifest,
    started: Instant,
    budget: &Budget,
) -> Result<Manifest> {
    manifest.timings.elapsed = started.elapsed().as_secs_f64();
    manifest.timings.threads = rayon::current_num_threads();
    manifest.write(folder)?;
    if manifest.shard.is_none() {
        remove_jobs(folder, budget)?;
    }
    Ok(manifest)
}

fn remove_jobs(folder: &OutFolder, budget: &Budget) -> Result<()> {
    folder.discard(|name| name.starts_with(jobs::FOLDER), budget)
}
