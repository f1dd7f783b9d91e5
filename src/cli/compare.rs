//! `cgames compare`.

use clap::Args;

use super::output::{self, Exit};
use super::shared::SharedOptions;
use crate::Result;
use crate::commands::{self, CompareRequest};

/// Whether one last-move-wins game is equal to another, better for Left, or worse
#[derive(Args)]
#[command(after_help = "Example:\n  cgames compare \"^ + ^\" \"*\"")]
pub(super) struct CompareArguments {
    /// The first game
    #[arg(allow_hyphen_values = true)]
    a: String,
    /// The second game
    #[arg(allow_hyphen_values = true)]
    b: String,
}

pub(super) fn run(arguments: &CompareArguments, shared: &SharedOptions) -> Result<Exit> {
    let request = CompareRequest::new(shared.game(&arguments.a)?, shared.game(&arguments.b)?);
    let comparison = shared.call(|budget| commands::compare(&request, budget))?;
    output::show(shared, &comparison)?;
    Ok(Exit::Done)
}
