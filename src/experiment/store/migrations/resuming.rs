//! Resuming a folder that an earlier release began.

use std::path::Path;

use serde_json::Value;

use crate::experiment::config::configuration::{Experiment, learner_key};
use crate::experiment::config::design::Design;
use crate::experiment::run::jobs::Job;
use crate::experiment::store::job_log::JobLog;
use crate::experiment::store::manifest::{self, Manifest};
use crate::support::budget::Budget;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::io::output::OutFolder;

/// Brings the jobs of `log` that still hold under the fingerprint of `manifest`. The others are done again.
pub(crate) fn carry_over<'a>(
    log: JobLog<'a>,
    manifest: &'a Manifest,
    folder: &'a OutFolder,
    budget: &Budget,
) -> Result<JobLog<'a>> {
    let earlier = log.manifest();
    if earlier.fingerprint == manifest.fingerprint {
        return Ok(log);
    }
    // Its fingerprint has been checked, so it is as it was written.
    folder.adopt(manifest::FILE)?;
    let (design, new) = (&manifest.configuration, JobLog::read(folder.path(), manifest, budget)?);
    // Code that was not recorded may have changed too.
    let is_unrecorded = |name: &String| {
        design.code.contains_key(name) && !earlier.configuration.code.contains_key(name)
    };
    let learners = Vec::from_iter(design.agents.iter().map(|agent| learner_key(&agent.kind)));
    let games_may_differ =
        design.code.keys().any(|name| is_unrecorded(name) && !learners.contains(name));
    let has_changed = |agent: usize| {
        design.agents[agent].results_version() > earlier.results_version
            || is_unrecorded(&learners[agent])
    };
    for job in Job::of_shard(design, manifest.shard) {
        budget.check()?;
        let is_outdated = games_may_differ
            || match job {
                Job::Run(id) => has_changed(id.agent),
                Job::CrossPlay { .. } | Job::Ratings { .. } => {
                    (0..design.agents.len()).any(has_changed)
                }
                Job::Claim(_) => false,
            };
        match log.load::<Value>(job, budget) {
            Ok(stored) if !is_outdated => new.store(job, stored, folder)?,
            Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
            _ => {}
        }
    }
    Ok(new)
}

/// This program would add jobs of an earlier version to such a folder.
pub(crate) fn refuse_newer(stored: &Manifest, folder: &Path) -> Result<()> {
    if stored.results_version <= stored.configuration.results_version() {
        return Ok(());
    }
    Err(Error::input(format!(
        "cannot resume {}: a later release began it, with learners that have changed",
        folder.display()
    ))
    .with_help("install a newer version of combined-games"))
}

/// Version 0.1 stored absolute paths as they were written, and its runs' seeds follow from those names.
/// So such a folder goes on under them.
pub(crate) fn keep_absolute_paths(experiment: &mut Experiment, folder: &Path) {
    let Ok(Manifest { configuration: stored, .. }) = Manifest::read(folder) else { return };
    // It named an input from the configuration's folder only if that was spelled the same way.
    let comparable = |mut design: Design| {
        let opponents =
            design.agents.iter_mut().filter_map(|agent| agent.settings.get_mut("opponent"));
        for opponent in opponents {
            *opponent = opponent
                .as_str()
                .and_then(|name| design.inputs.get(name))
                .map_or(opponent.clone(), |digest| digest.as_str().into());
        }
        design.inputs = design.inputs.into_values().map(|digest| (digest, String::new())).collect();
        design.code.clear();
        design
    };
    let Experiment { design, aliases, .. } = experiment;
    if !aliases.is_empty()
        && aliases.apply_within(comparable(stored.clone())) == comparable(design.clone())
    {
        *design = Design { code: design.code.clone(), ..stored };
    }
}
