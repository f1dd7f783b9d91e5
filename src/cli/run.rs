//! `cgames run`.

use std::path::PathBuf;

use clap::Args;

use super::output::{self, Exit};
use super::shared::{PlotOptions, SharedOptions};
use crate::Result;
use crate::commands::{
    self, ExperimentSummary, IfExists, RunPlan, RunRequest, RunResult, Shard, ShardSummary,
};
use crate::experiment::config::bundled;

/// A whole experiment: train, verify, check conjectures, and write the plots and the report
#[derive(Args)]
#[command(
    after_help = "Examples:\n  cgames run paper\n  cgames run experiment.toml --out results --resume"
)]
pub(super) struct RunArguments {
    #[arg(value_name = "FILE-or-NAME", help = experiment_help())]
    experiment: PathBuf,
    /// The folder for the results [default: data/runs/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace earlier results in the folder; files that cgames did not write are left alone
    #[arg(long)]
    force: bool,
    /// Keep the jobs that an interrupted run finished, and do the rest
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    /// Do one fixed share of the jobs, such as 3/16, for `cgames merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Check the configuration and say what would be run
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    plot_options: PlotOptions,
}

fn experiment_help() -> String {
    format!(
        "A TOML file, or a bundled experiment: {}",
        bundled::names().collect::<Vec<_>>().join(", ")
    )
}

pub(super) fn run(arguments: &RunArguments, shared: &SharedOptions) -> Result<Exit> {
    let request = RunRequest {
        experiment: arguments.experiment.clone(),
        text: None,
        out: arguments.out.clone(),
        if_exists: match (arguments.force, arguments.resume) {
            (true, _) => IfExists::Replace,
            (_, true) => IfExists::Resume,
            _ => IfExists::Refuse,
        },
        shard: arguments.shard,
        dry_run: arguments.dry_run,
        plots: arguments.plot_options.plots,
        figure_size: arguments.plot_options.figure_size,
        bare: arguments.plot_options.bare,
        callback: None,
        seed: shared.seed,
        ending: shared.ending,
    };
    let ran = shared.call(|budget| commands::run(&request, budget))?;
    if let RunResult::Shard(ShardSummary { resumed: resumed @ 1.., jobs, .. })
    | RunResult::Finished(ExperimentSummary { resumed: resumed @ 1.., jobs, .. }) = &ran
    {
        output::note(&format!("resumed: {resumed} of {jobs} jobs were already done"));
    }
    output::warn(match &ran {
        RunResult::Planned(RunPlan { warnings, .. })
        | RunResult::Shard(ShardSummary { warnings, .. })
        | RunResult::Finished(ExperimentSummary { warnings, .. }) => warnings,
    });
    output::show(shared, &ran)?;
    Ok(Exit::Done)
}
