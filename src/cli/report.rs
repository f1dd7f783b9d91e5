//! `cgames report`.

use std::path::PathBuf;

use clap::Args;

use super::output::{self, Exit};
use super::shared::{PlotOptions, SharedOptions};
use crate::Result;
use crate::commands::{self, ReportRequest};

/// Draw a run folder's plots and report again, from its CSV files
#[derive(Args)]
#[command(after_help = "Example:\n  cgames report data/runs/paper")]
pub(super) struct ReportArguments {
    /// The folder that `run`, `merge` or `train --out` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    plot_options: PlotOptions,
}

pub(super) fn run(arguments: &ReportArguments, shared: &SharedOptions) -> Result<Exit> {
    let request = ReportRequest {
        folder: arguments.folder.clone(),
        plots: arguments.plot_options.plots,
        figure_size: arguments.plot_options.figure_size,
        bare: arguments.plot_options.bare,
    };
    let reported = shared.call(|budget| commands::report(&request, budget))?;
    output::warn(&reported.warnings);
    output::show(shared, &reported)?;
    Ok(Exit::Done)
}
