//! `cgames analyze`.

use clap::Args;

use super::output::{self, Exit};
use super::shared::{GameOptions, SharedOptions};
use crate::Result;
use crate::commands::{self, AnalyzeRequest};

/// The paper's properties of a game: its effects, its paths, and whether it is pre-determined
#[derive(Args)]
#[command(after_help = "Example:\n  cgames analyze hexapawn")]
pub(super) struct AnalyzeArguments {
    #[command(flatten)]
    game: GameOptions,
}

pub(super) fn run(arguments: &AnalyzeArguments, shared: &SharedOptions) -> Result<Exit> {
    let request = AnalyzeRequest::new(arguments.game.read(shared)?);
    let analysis = shared.call(|budget| commands::analyze(&request, budget))?;
    output::show(shared, &analysis)?;
    Ok(Exit::Done)
}
