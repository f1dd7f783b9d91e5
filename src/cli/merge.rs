//! `cgames merge`.

use std::path::PathBuf;

use clap::Args;

use super::output::{self, Exit};
use super::shared::{PlotOptions, SharedOptions};
use crate::Result;
use crate::commands::{self, MergeRequest};

/// Join the shards of an experiment into the folder that a single run would have made
#[derive(Args)]
#[command(after_help = "Example:\n  cgames merge data/runs/paper-shard-* --out data/runs/paper")]
pub(super) struct MergeArguments {
    /// The folders that `run --shard` wrote, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The folder for the results [default: data/runs/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace earlier results in the folder; files that cgames did not write are left alone
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    plot_options: PlotOptions,
}

pub(super) fn run(arguments: &MergeArguments, shared: &SharedOptions) -> Result<Exit> {
    let (shards, out) = (arguments.shards.clone(), arguments.out.clone());
    let request = MergeRequest {
        shards,
        out,
        force: arguments.force,
        plots: arguments.plot_options.plots,
        figure_size: arguments.plot_options.figure_size,
        bare: arguments.plot_options.bare,
    };
    let merged = shared.call(|budget| commands::merge(&request, budget))?;
    output::warn(&merged.warnings);
    output::show(shared, &merged)?;
    Ok(Exit::Done)
}
