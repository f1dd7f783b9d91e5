//! `cgames explore`.

use std::path::Path;

use clap::Args;
use serde_json::json;

use super::interrupt;
use super::output::{self, Exit};
use super::play::OpponentOptions;
use super::shared::{SharedOptions, StartOptions, count};
use crate::combined::Game;
use crate::commands::{self, ExploreRequest};
use crate::server::Server;
use crate::{Error, Result};

/// Play and explore in a browser, with each move's true value and a policy's choice beside it
#[derive(Args)]
#[command(
    after_help = "Examples:\n  cgames explore \"hexapawn & tictactoe\" --agent menace --episodes 2000\n  \
    cgames explore data/runs/paper\n\n\
    It prints its address, and runs until Ctrl-C. --timeout holds for each question [default: 60s]."
)]
pub(super) struct ExploreArguments {
    /// The game, or a run's folder; without one, the page offers the catalogue
    #[arg(allow_hyphen_values = true)]
    game: Option<String>,
    #[command(flatten)]
    start: StartOptions,
    #[command(flatten)]
    opponent: OpponentOptions,
    /// The port to listen on; 0 is any that is free [default: 8214, if that is free]
    #[arg(long, value_name = "N", value_parser = count(0..=u16::MAX))]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

pub(super) fn run(arguments: &ExploreArguments, shared: &SharedOptions) -> Result<Exit> {
    let server = Server::bind(arguments.port)?;
    // A folder may happen to have a game's name.
    let is_folder = |text: &&String| Path::new(text).is_dir() && text.parse::<Game>().is_err();
    let folder = arguments.game.as_ref().filter(is_folder);
    let game = arguments.game.as_ref().filter(|_| folder.is_none());
    if game.is_none() && arguments.start.is_given() {
        return Err(Error::input("--from and --after need a game"));
    }
    let request = ExploreRequest {
        game: game.map(|game| arguments.start.read(game, shared)).transpose()?,
        opponent: Some(arguments.opponent.read()),
        folder: folder.map(Into::into),
        ending: shared.ending.unwrap_or_default(),
        seed: shared.seed.unwrap_or(1),
        search: arguments.opponent.search,
        solver: None,
    };
    let explorer = shared.call(|budget| commands::explore(&request, budget))?;
    output::warn(explorer.warnings());
    let address = server.address();
    output::stream(|out| match shared.json {
        true => writeln!(out, "{}", json!({ "address": address })),
        false => writeln!(out, "{address}"),
    })?;
    output::note("Ctrl-C ends it.");
    if !arguments.no_open && open::that_detached(&address).is_err() {
        output::note("No browser could be started: open the address in one.");
    }
    let budget = &shared.budget();
    interrupt::cancelling(budget, || server.serve(explorer, (budget, shared.timeout), || ()))?;
    Ok(Exit::Done)
}
