//! `manifest.json`: what a run folder holds, and how it was made.

use std::path::Path;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::checksum::Checksum;
use super::memory_limit::MemoryLimit;
use super::migrations::manifests;
use crate::experiment::config::design::Design;
use crate::experiment::config::game_name;
use crate::experiment::config::shard::Shard;
use crate::support::digest;
use crate::support::error::{Error, Remedy, Result};
use crate::support::io::output::OutFolder;
use crate::support::io::source::Source;

/// The version of configurations and of run folders.
pub(crate) const FORMAT: u64 = 1;
pub(crate) const FILE: &str = "manifest.json";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const LARGEST: u64 = 256 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u64,
    program: String,
    pub(crate) version: String,
    /// Raised only when one of its learners changes. Folders from before it was recorded have version 1.
    #[serde(default = "manifests::first_results_version")]
    pub(crate) results_version: u32,
    /// Whether every job is done and the CSV files are written.
    pub(crate) complete: bool,
    pub(crate) shard: Option<Shard>,
    /// Of the results version and the configuration. Each job carries it.
    pub(crate) fingerprint: String,
    pub(crate) solver_in_training: Vec<SolverUse>,
    pub(crate) timings: Timings,
    /// The limit that the jobs had. Older folders do not have it.
    pub(crate) memory: Option<MemoryLimit>,
    /// That of the list of checksums, once the folder is complete. Older folders do not have it.
    pub(crate) checksums: Option<Checksum>,
    pub(crate) configuration: Design,
    /// The configuration's list, as it was written. Older folders do not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) conjectures: Option<Vec<String>>,
}

/// An agent whose training the solver had a part in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SolverUse {
    pub(crate) agent: String,
    /// Settings such as `opponent = perfect`.
    pub(crate) through: Vec<String>,
}

/// In seconds. Jobs are summed over threads, sittings and shards.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timings {
    pub(crate) runs: f64,
    pub(crate) cross_play: f64,
    pub(crate) claims: f64,
    /// By the clock, for the command that completed the folder.
    pub(crate) elapsed: f64,
    pub(crate) threads: usize,
}

impl Manifest {
    pub(crate) fn new(
        design: &Design,
        conjectures: &[String],
        shard: Option<Shard>,
    ) -> Result<Self> {
        let results_version = design.results_version();
        let solver_in_training = design.agents.iter().filter_map(|agent| {
            let uses = [("opponent", "perfect"), ("stop", "sound")].into_iter();
            let uses = uses
                .filter(|&(key, value)| agent.settings.get(key).is_some_and(|set| set == value));
            let through: Vec<_> = uses.map(|(key, value)| format!("{key} = {value}")).collect();
            (!through.is_empty()).then(|| SolverUse { agent: agent.name.clone(), through })
        });
        Ok(Self {
            format: FORMAT,
            program: env!("CARGO_PKG_NAME").to_owned(),
            version: VERSION.to_owned(),
            results_version,
            complete: false,
            shard,
            fingerprint: fingerprint(results_version, design)?,
            solver_in_training: solver_in_training.collect(),
            timings: Timings::default(),
            memory: None,
            checksums: None,
            configuration: design.clone(),
            conjectures: Some(conjectures.to_vec()),
        })
    }

    /// The same results, as this release describes them. Folders whose jobs can be mixed then have equal
    /// fingerprints.
    pub(crate) fn renewed(self) -> Result<Self> {
        let fingerprint = fingerprint(self.results_version, &self.configuration)?;
        Ok(Self { version: VERSION.to_owned(), fingerprint, ..self })
    }

    /// The memory limit in bytes, if another might have given other results.
    pub(crate) fn deciding_memory(&self) -> Option<u64> {
        self.memory.filter(|limit| limit.changed_results).map(|limit| limit.bytes)
    }

    pub(crate) fn exists(folder: &Path) -> bool {
        folder.join(FILE).exists()
    }

    pub(crate) fn read(folder: &Path) -> Result<Self> {
        if !Self::exists(folder) {
            return Err(Error::input(format!(
                "{} is not a run folder: it has no {FILE}",
                folder.display()
            ))
            .with_help("give the folder that `run` wrote"));
        }
        let source = Source::read(&folder.join(FILE), LARGEST)?;
        let damaged =
            |cause: String| Error::input(format!("{} is damaged: {cause}", source.name()));
        let mut value: Value =
            serde_json::from_str(source.text()).map_err(|error| damaged(error.to_string()))?;
        if let Some(format) = value["format"].as_u64().filter(|&format| format > FORMAT) {
            return Err(
                Error::newer_format(format, FORMAT).with_suffix(&format!(" ({})", source.name()))
            );
        }
        rename_games(&mut value, game_name::bare);
        // Of the JSON as it was read, since an older release may have written other keys.
        let version = manifests::fingerprinted_version(&value);
        let expected = fingerprint(version, &value["configuration"])?;
        let manifest: Self =
            serde_json::from_value(value).map_err(|error| damaged(error.to_string()))?;
        let design = &manifest.configuration;
        if design.run_count() > Design::MOST_RUNS || design.cross_play > design.runs {
            return Err(damaged("it has too many runs".to_owned()));
        }
        if manifest.fingerprint != expected {
            return Err(damaged("its configuration does not match its fingerprint".to_owned()));
        }
        Ok(manifest)
    }

    /// The same, for a folder whose jobs are all done.
    pub(crate) fn read_complete(folder: &Path) -> Result<Self> {
        let manifest = Self::read(folder)?;
        if !manifest.complete {
            let shard = manifest.shard.map_or(String::new(), |shard| format!(" (shard {shard})"));
            return Err(Error::input(format!(
                "the run in {}{shard} is unfinished",
                folder.display()
            ))
            .with_remedy(Remedy::Resume));
        }
        Ok(manifest)
    }

    pub(crate) fn write(&self, folder: &OutFolder) -> Result<()> {
        let mut value = serde_json::json!(self);
        rename_games(&mut value, game_name::bracketed);
        folder.write(FILE, format!("{value:#}\n").as_bytes())
    }

    /// What differs between the two configurations, as in "`seed`, `runs`".
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let [own, others] = [self, other].map(|each| serde_json::json!(each.configuration));
        let all: IndexSet<_> = own.as_object()?.keys().chain(others.as_object()?.keys()).collect();
        let changed = all.into_iter().filter(|&key| own[key] != others[key]);
        let mut keys =
            Vec::from_iter(changed.filter(|&key| key != "code").map(|key| format!("`{key}`")));
        // Jobs from before code was recorded are done again, and so need not agree.
        let [own, others] = [self, other].map(|each| &each.configuration.code);
        let changed =
            own.iter().filter(|&(name, digest)| others.get(name).is_some_and(|it| it != digest));
        keys.extend(changed.map(|(name, _)| format!("the code of {name}")));
        (!keys.is_empty()).then(|| keys.join(", "))
    }
}

fn fingerprint(version: impl Serialize, configuration: impl Serialize) -> Result<String> {
    Ok(digest::of(&to_json(&(version, configuration))?))
}

fn rename_games(manifest: &mut Value, rename: fn(&str) -> String) {
    rename_all(manifest.pointer_mut("/configuration/games"), rename);
}

fn rename_all(games: Option<&mut Value>, rename: fn(&str) -> String) {
    for entry in games.and_then(Value::as_array_mut).into_iter().flatten() {
        rename_all(entry.get_mut("transfer"), rename);
        if let Some(Value::String(name)) = entry.get_mut("game") {
            *name = rename(name);
        }
    }
}

pub(crate) fn to_json_line(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = to_json(value)?;
    line.push(b'\n');
    Ok(line)
}

fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(|error| Error::input(error.to_string()))
}
