//! `cgames analyze`.

use clap::Args;

use super::output::{self, Status};
use super::shared::{GameArguments, Shared};
use crate::Result;
use crate::commands::{self, AnalyzeRequest};

/// The paper's properties of a game: its effects, its paths, and whether it is pre-determined
#[derive(Args)]
#[command(after_help = "Example:\n  cgames analyze hexapawn")]
pub(super) struct Arguments {
    #[command(flatten)]
    game: GameArguments,
}

pub(super) fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let request = AnalyzeRequest::new(arguments.game.read(shared)?);
    let analysis = shared.call(|budget| commands::analyze(&request, budget))?;
    output::show(shared, &analysis)?;
    Ok(Status::Done)
}
