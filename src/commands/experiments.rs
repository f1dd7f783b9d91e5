//! `run`, `merge` and `report`.

use std::path::PathBuf;

use crate::combined::Ending;
use crate::experiment::config::configuration::Experiment;
use crate::experiment::config::shard::Shard;
use crate::experiment::run::runner::{self, Completed, IfExists};
use crate::experiment::run::training::Callback;
use crate::experiment::statistics::findings::Findings;
use crate::experiment::statistics::standings::Standings;
use crate::experiment::store::destination::REPORT;
use crate::experiment::store::integrity;
use crate::experiment::store::manifest::Manifest;
use crate::experiment::store::merge::Shards;
use crate::experiment::store::rows::SummaryRow;
use crate::render::size::{FigureFormat, FigureSize};
use crate::results::{AgentSummary, ExperimentSummary, RunPlan, RunResult, ShardSummary};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::io::output::OutFolder;
use crate::support::io::source::Source;

pub(crate) const PLOTS: usize = 100;

/// What [`run`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunRequest {
    /// A TOML file, or the name of a bundled experiment.
    pub experiment: PathBuf,
    /// The configuration itself, in place of a file. `experiment` then only gives it a name.
    pub text: Option<String>,
    /// The folder for the results; by default `data/runs/NAME`.
    pub out: Option<PathBuf>,
    /// What to do about earlier results there.
    pub if_exists: IfExists,
    /// The only share of the jobs to do, for [`merge`] to join.
    pub shard: Option<Shard>,
    /// Whether only to check the configuration, and say what would be run.
    pub dry_run: bool,
    /// The most games that get plots of their own; those with the gravest verdicts come first.
    pub plots: usize,
    /// The size of every figure; by default each takes the room that suits it.
    pub figure_size: Option<FigureSize>,
    /// Whether figures are drawn without their titles and notes.
    pub bare: bool,
    /// What to call at each checkpoint of each run.
    pub callback: Option<Callback>,
    /// In place of the file's own seed.
    pub seed: Option<u64>,
    /// In place of the file's own ending.
    pub ending: Option<Ending>,
}

impl RunRequest {
    /// The request with its defaults.
    pub fn new(experiment: impl Into<PathBuf>) -> Self {
        Self {
            experiment: experiment.into(),
            text: None,
            out: None,
            if_exists: IfExists::Refuse,
            shard: None,
            dry_run: false,
            plots: PLOTS,
            figure_size: None,
            bare: false,
            callback: None,
            seed: None,
            ending: None,
        }
    }
}

/// What [`merge`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MergeRequest {
    /// The shards' folders, in any order.
    pub shards: Vec<PathBuf>,
    /// The folder for the results; by default `data/runs/NAME`.
    pub out: Option<PathBuf>,
    /// Whether earlier results there may be replaced.
    pub force: bool,
    /// The most games that get plots of their own; those with the gravest verdicts come first.
    pub plots: usize,
    /// The size of every figure; by default each takes the room that suits it.
    pub figure_size: Option<FigureSize>,
    /// Whether figures are drawn without their titles and notes.
    pub bare: bool,
}

impl MergeRequest {
    /// The request with its defaults.
    pub fn new(shards: Vec<PathBuf>) -> Self {
        Self { shards, out: None, force: false, plots: PLOTS, figure_size: None, bare: false }
    }
}

/// What [`report`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReportRequest {
    /// The folder of a run.
    pub folder: PathBuf,
    /// The most games that get plots of their own; those with the gravest verdicts come first.
    pub plots: usize,
    /// The size of every figure; by default each takes the room that suits it.
    pub figure_size: Option<FigureSize>,
    /// Whether figures are drawn without their titles and notes.
    pub bare: bool,
}

impl ReportRequest {
    /// The request with its defaults.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), plots: PLOTS, figure_size: None, bare: false }
    }
}

/// A whole experiment: trains, verifies, checks conjectures, and writes the plots and the report.
///
/// # Errors
///
/// On bad input, or at a limit. The finished jobs are then kept for [`IfExists::Resume`].
pub fn run(request: &RunRequest, budget: &Budget) -> Result<RunResult> {
    // A game that ran out of time must stop the run, and not be kept as unverified.
    let budget = &budget.reproducible();
    let RunRequest { experiment: name, seed, ending, .. } = request;
    let mut experiment = match &request.text {
        Some(text) => {
            Experiment::parse((Source::inline("configuration", text), false), name, *seed, *ending)
        }
        None => Experiment::read(name, *seed, *ending),
    }?;
    let (design, shard) = (&experiment.design, request.shard);
    let folder = request.out.clone().unwrap_or_else(|| {
        let mut folder = design.default_folder().into_os_string();
        folder.push(shard.map_or(String::new(), |Shard { number, count }| {
            format!("-shard-{number}-of-{count}")
        }));
        folder.into()
    });
    let (jobs, out) = (runner::job_count(design, shard), folder.display().to_string());
    let warnings = experiment.warnings.clone();
    if request.dry_run {
        return Ok(RunResult::Planned(RunPlan {
            name: design.name.clone(),
            games: design.games.len(),
            agents: design.agents.iter().map(|agent| agent.name.clone()).collect(),
            runs: design.run_count(),
            claims: design.claims.len(),
            jobs,
            out,
            memory: budget.memory(),
            inputs: experiment.inputs.keys().cloned().collect(),
            configuration: serde_json::json!(design),
            warnings,
        }));
    }
    let (completed, resumed) = runner::run(
        &mut experiment,
        shard,
        &folder,
        request.if_exists,
        request.callback.as_ref(),
        budget,
    )?;
    let Completed { folder, manifest } = &completed;
    if let Some(shard) = shard {
        let warnings = [warnings, folder.warnings()].concat();
        return Ok(RunResult::Shard(ShardSummary { out, shard, jobs, resumed, warnings }));
    }
    let summary = draw(
        folder,
        manifest,
        request.plots,
        FigureFormat { size: request.figure_size, bare: request.bare },
        budget,
    )
    .map_err(runner::resumable)?;
    let warnings = [&warnings[..], &summary.warnings].concat();
    Ok(RunResult::Finished(ExperimentSummary { resumed, warnings, ..summary }))
}

/// Joins the shards of an experiment into the folder that a single run would have made.
///
/// # Errors
///
/// If a shard is missing, doubled, unfinished, damaged or of another experiment, or if the shards
/// had different memory limits and one of those changed a result.
pub fn merge(request: &MergeRequest, budget: &Budget) -> Result<ExperimentSummary> {
    let shards = Shards::gather(&request.shards, budget)?;
    let out = request.out.clone().unwrap_or_else(|| shards.manifest.configuration.default_folder());
    let Completed { folder, manifest } = &shards.merge(&out, request.force, budget)?;
    draw(
        folder,
        manifest,
        request.plots,
        FigureFormat { size: request.figure_size, bare: request.bare },
        budget,
    )
}

/// Draws the plots and the report of a run again, from its CSV files.
///
/// # Errors
///
/// If the folder holds no finished run, or a file in it is damaged.
pub fn report(
    ReportRequest { folder, plots, figure_size, bare }: &ReportRequest,
    budget: &Budget,
) -> Result<ExperimentSummary> {
    let manifest = Manifest::read_complete(folder)?;
    if let Some(shard) = manifest.shard {
        return Err(Error::input(format!("{} holds only shard {shard}", folder.display()))
            .with_help("join the shards with the command `merge`, which also draws the report"));
    }
    let folder = OutFolder::reopen(folder, budget)?;
    integrity::check(folder.path(), &manifest, budget)?;
    draw(&folder, &manifest, *plots, FigureFormat { size: *figure_size, bare: *bare }, budget)
}

pub(super) fn draw(
    folder: &OutFolder,
    manifest: &Manifest,
    plots: usize,
    format: FigureFormat,
    budget: &Budget,
) -> Result<ExperimentSummary> {
    let design = &manifest.configuration;
    let findings = Findings::read(folder.path(), design)?;
    let standings = Standings::read(folder.path(), &findings)?;
    crate::render::report::draw(folder, manifest, &findings, &standings, plots, format, budget)?;
    let finite = |median: Option<f64>| median.filter(|steps| steps.is_finite());
    let agent = |(index, row): (usize, &SummaryRow)| AgentSummary {
        steps: row.steps,
        episodes: row.episodes,
        exploitability: findings.exploitability(index).map(|[mean, _]| mean),
        lucky_exploitability: findings.lucky_range(index),
        exploitability_area: row.area_iqm,
        blunder_rate: findings.blunders(index).map(|it| it.rate),
        first_sound_steps: finite(row.until_sound_steps_median),
        sound_from_steps: finite(row.sound_from_steps_median),
        evidence: findings.evidence_summary(index),
        transfer: findings.transfer_summary(index),
        agent: design.agents[index].name.clone(),
        verdicts: findings.records[index].counts,
        wrong_on: findings.wrong_games(index).map(|game| design.games[game].game.clone()).collect(),
    };
    let claims = findings.claim_verdicts().into_iter();
    let unexpected =
        findings.claims.iter().filter(|claim| claim.fault && !claim.expected.0.is_empty());
    Ok(ExperimentSummary {
        out: folder.path().display().to_string(),
        report: folder.path().join(REPORT).display().to_string(),
        runs: findings.totals().total(),
        verdicts: findings.totals(),
        agents: (0..design.agents.len()).zip(&standings.summary).map(agent).collect(),
        claims: claims.map(|(verdict, count)| (verdict.to_owned(), count)).collect(),
        unexpected: unexpected.map(|claim| claim.name.0.clone()).collect(),
        jobs: runner::job_count(design, None),
        resumed: 0,
        warnings: [crate::render::report::warnings(design), folder.warnings()].concat(),
    })
}
