//! Joining shards into the folder that a single run would have made.

use std::path::{Path, PathBuf};
use std::time::Instant;

use indexmap::IndexMap;

use super::assembly;
use super::destination::{self, Writer};
use super::integrity::{self, CheckedJob};
use super::job_log::JobLog;
use super::manifest::{Manifest, to_json_line};
use super::migrations::compatibility::Compatibility;
use crate::experiment::config::shard::Shard;
use crate::experiment::run::jobs::Job;
use crate::experiment::run::runner::{self, Completed};
use crate::experiment::statistics::comparison::Scores;
use crate::support::budget::Budget;
use crate::support::digest;
use crate::support::error::{Error, Remedy, Result};
use crate::support::io::output::is_same_file;

const MOST_FAULTS_NAMED: usize = 20;

/// Every shard of one experiment, once each and finished.
pub(crate) struct Shards<'a> {
    pub(crate) manifest: Manifest,
    /// By shard number.
    folders: Vec<&'a Path>,
}

impl<'a> Shards<'a> {
    /// Fails with every missing, doubled, foreign and unfinished shard.
    pub(crate) fn gather(paths: &'a [PathBuf], budget: &Budget) -> Result<Self> {
        let mut labels = Vec::new();
        for path in paths {
            budget.check()?;
            let Manifest { results_version, configuration, shard, complete, .. } =
                Manifest::read(path)?;
            let key = (digest::of(&to_json_line(&configuration)?), shard.map(|shard| shard.count));
            labels.push((path.as_path(), key, shard, complete, results_version));
        }
        // The experiment that most folders belong to, so that a foreign one can come first.
        let mut votes = IndexMap::new();
        for (path, key, ..) in &labels {
            if let Some(count) = key.1 {
                votes.entry(key).or_insert((0, *path, count)).0 += 1;
            }
        }
        let Some((&usual, &(_, first, count))) =
            votes.iter().rev().max_by_key(|(_, (votes, ..))| *votes)
        else {
            return Err(Error::input("none of these folders is a shard")
                .with_help("a shard is what `run` writes when it is given one, such as 1/4"));
        };
        let manifest = Manifest::read(first)?;

        let (mut faults, mut folders) = (Vec::new(), vec![None::<&Path>; count]);
        let own = labels.iter().filter(|(_, key, ..)| key == usual);
        let latest = own.map(|&(.., results_version)| results_version).max();
        for &(path, ref key, shard, complete, results_version) in &labels {
            budget.check()?;
            let name = path.display();
            let Some(shard) = shard else {
                faults.push(format!("{name} is foreign: it is a whole run, not a shard"));
                continue;
            };
            if key != usual {
                let difference = Manifest::read(path)?.difference(&manifest);
                let difference = difference.unwrap_or_else(|| match key.1 == usual.1 {
                    true => "whether its Python code is recorded; resume the older one".to_owned(),
                    false => "the number of shards".to_owned(),
                });
                faults.push(format!(
                    "{name} (shard {shard}) is foreign: it differs from {} in {difference}",
                    first.display()
                ));
            } else if let Some(twin) = folders[shard.number - 1].replace(path) {
                faults.push(format!(
                    "shard {shard} is doubled: it is in {} and in {name}",
                    twin.display()
                ));
            } else if !complete {
                faults.push(format!("shard {shard} in {name} is unfinished: resume its run"));
            } else if Some(results_version) < latest {
                faults.push(format!(
                    "shard {shard} in {name} is from before a learner changed: resume its run, which trains that learner again"
                ));
            }
        }
        let missing = (1..=count).filter(|number| folders[number - 1].is_none());
        faults
            .extend(missing.map(|number| format!("shard {} is missing", Shard { number, count })));
        if faults.len() > MOST_FAULTS_NAMED {
            let more = faults.split_off(MOST_FAULTS_NAMED).len();
            faults.push(format!("and {more} more"));
        }
        if !faults.is_empty() {
            return Err(Error::input(format!("cannot merge:\n  {}", faults.join("\n  "))));
        }
        Ok(Self { manifest, folders: folders.into_iter().flatten().collect() })
    }

    pub(crate) fn merge(&self, path: &Path, force: bool, budget: &Budget) -> Result<Completed> {
        let started = Instant::now();
        if self.folders.iter().any(|shard| is_same_file(shard, path)) {
            return Err(Error::input(format!("{} is one of the shards", path.display()))
                .with_remedy(Remedy::OtherDestination));
        }
        let design = &self.manifest.configuration;
        Scores::fit(design, budget)?;
        let claim = destination::claim(path, design, Writer::Experiment, force, budget)?;
        // A shard's jobs carry the fingerprint that its own release gave.
        let mut by_fingerprint = IndexMap::new();
        let mut own = Vec::new();
        for folder in &self.folders {
            let manifest = Manifest::read(folder)?;
            integrity::check(folder, &manifest, budget)?;
            own.push(by_fingerprint.insert_full(manifest.fingerprint.clone(), manifest).0);
        }
        let logs = self
            .folders
            .iter()
            .zip(own)
            .map(|(folder, at)| JobLog::read(folder, &by_fingerprint[at], budget));
        let logs = logs.collect::<Result<Vec<_>>>()?;
        let home = |job: Job| &logs[job.shard(design, logs.len()) - 1];
        // Before any earlier results are removed.
        let mut compatibility = Compatibility::new(design);
        for job in Job::all(design) {
            let CheckedJob { memory, rows } = integrity::inspect(job, home(job), budget)?;
            compatibility.add(job, memory, rows.as_ref()).map_err(|error| {
                let shard = home(job).folder().display();
                Error::input(format!("cannot merge {shard} with the others: {}", error.message()))
                    .with_help("run the shards again with one memory limit")
            })?;
        }
        compatibility.finish()?;

        let mut manifest = self.manifest.clone().renewed()?;
        manifest.shard = None;
        let folder = claim.begin_sparing(&[], budget)?;
        let manifest = assembly::assemble(&manifest, &folder, home, budget)?;
        let manifest = runner::complete(&folder, manifest, started, budget)?;
        Ok(Completed { folder, manifest })
    }
}
