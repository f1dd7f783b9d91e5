//! `cgames games`.

use clap::Args;

use super::output::{self, Exit};
use super::shared::SharedOptions;
use crate::Result;
use crate::commands::{self, GamesRequest};

/// Each game's rules with an example, and the notation that joins games
#[derive(Args)]
#[command(after_help = "Example:\n  cgames games\n  cgames games kayles")]
pub(super) struct GamesArguments {
    /// Show only this game
    name: Option<String>,
}

pub(super) fn run(arguments: &GamesArguments, shared: &SharedOptions) -> Result<Exit> {
    let listing = commands::games(&GamesRequest { name: arguments.name.clone() })?;
    output::show(shared, &listing)?;
    Ok(Exit::Done)
}
