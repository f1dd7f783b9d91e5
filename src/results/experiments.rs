//! The results of `run`, `merge` and `report`.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::experiment::config::shard::Shard;
use crate::experiment::statistics::evidence::EvidenceSummary;
use crate::experiment::statistics::findings::VerdictCounts;
use crate::experiment::statistics::transfer::TransferSummary;

/// What [`run`](crate::commands::run) did.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum RunResult {
    /// After a dry run.
    Planned(RunPlan),
    /// After one shard.
    Shard(ShardSummary),
    /// After the whole experiment.
    Finished(ExperimentSummary),
}

/// What an experiment would run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RunPlan {
    /// The experiment's name.
    pub name: String,
    /// How many games it has.
    pub games: usize,
    /// Its agents' names.
    pub agents: Vec<String>,
    /// Its training runs in all.
    pub runs: usize,
    /// How many claims it checks.
    pub claims: usize,
    /// The jobs of the experiment, or of the shard.
    pub jobs: usize,
    /// The folder that it would write.
    pub out: String,
    /// The memory limit in bytes.
    pub memory: u64,
    /// The files that it names.
    pub inputs: Vec<String>,
    /// Every setting, as `manifest.json` would hold them.
    pub configuration: serde_json::Value,
    /// What in the configuration may not be as its author meant.
    pub warnings: Vec<String>,
}

/// A shard whose jobs are done.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ShardSummary {
    /// Its folder.
    pub out: String,
    /// Which it is.
    pub shard: Shard,
    /// How many jobs it has.
    pub jobs: usize,
    /// How many of them were found done.
    pub resumed: usize,
    /// What in the configuration may not be as its author meant.
    pub warnings: Vec<String>,
}

/// What the folder of a run says.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExperimentSummary {
    /// The folder.
    pub out: String,
    /// The path of the report.
    pub report: String,
    /// The training runs in all.
    pub runs: usize,
    /// How many of them got each verdict.
    pub verdicts: VerdictCounts,
    /// The same for each agent.
    pub agents: Vec<AgentSummary>,
    /// How many claims got each verdict.
    pub claims: BTreeMap<String, usize>,
    /// The claims whose verdict is not the expected one.
    pub unexpected: Vec<String>,
    /// The jobs in all: runs, cross-play, claims and ratings.
    pub jobs: usize,
    /// How many of them were found done.
    pub resumed: usize,
    /// What the user should know about the results.
    pub warnings: Vec<String>,
}

/// One agent's runs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AgentSummary {
    /// Its name.
    pub agent: String,
    /// How many got each verdict.
    pub verdicts: VerdictCounts,
    /// The games on which one concluded wrongly.
    pub wrong_on: Vec<String>,
    /// The mean steps of a run, if each has counted them.
    pub steps: Option<f64>,
    /// The mean training games of a run.
    pub episodes: Option<f64>,
    /// The mean exploitability at the end of training.
    pub exploitability: Option<f64>,
    /// The least and the worst exploitability of its lucky runs, or bounds on those.
    pub lucky_exploitability: Option<[f64; 2]>,
    /// The interquartile mean of the area under exploitability against steps.
    pub exploitability_area: Option<f64>,
    /// The mean blunder rate at the end of training.
    pub blunder_rate: Option<f64>,
    /// The median steps until first sound, if half of the runs ever were.
    pub first_sound_steps: Option<f64>,
    /// The same until sound from then on.
    pub sound_from_steps: Option<f64>,
    /// Its runs in games that are too large to list.
    pub evidence: Option<EvidenceSummary>,
    /// Its policies on the games that they were not trained on.
    pub transfer: Option<TransferSummary>,
}
