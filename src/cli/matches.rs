//! `cgames match`.

use clap::Args;

use super::output::{self, Exit};
use super::shared::{GameOptions, SharedOptions, count};
use crate::Result;
use crate::agents::planning::puct::MOST_SIMULATIONS;
use crate::commands::{self, MatchPlayer, MatchRequest, OPENINGS};

/// Play policies against each other from shared random openings, and rate them
#[derive(Args)]
#[command(after_help = "Examples:\n  cgames match tictactoe random perfect random:search=100\n  \
    cgames match connect4 early.json late.json --search 200 --openings 500")]
pub(super) struct MatchArguments {
    #[command(flatten)]
    game: GameOptions,
    /// Two or more of: random, perfect, follow, a saved learner (.json) or a policy file. End one with
    /// :search=N to give it a search of its own
    #[arg(value_name = "PLAYER", required = true, num_args = 2..)]
    players: Vec<String>,
    /// The random openings, which each pair plays from both seats
    #[arg(long, value_name = "N", default_value_t = OPENINGS, value_parser = count(1..=usize::MAX))]
    openings: usize,
    /// The random moves of an opening [default: a quarter of a long game, from 1 to 6]
    #[arg(long, value_name = "N", value_parser = count(0..=usize::MAX))]
    opening_moves: Option<usize>,
    /// Simulations for each move, for every player that can search
    #[arg(long, value_name = "N", value_parser = count(0..=MOST_SIMULATIONS))]
    search: Option<u64>,
}

pub(super) fn run(arguments: &MatchArguments, shared: &SharedOptions) -> Result<Exit> {
    let players = arguments.players.iter().map(|name| MatchPlayer::named(name));
    let mut request =
        MatchRequest::new(arguments.game.read(shared)?, players.collect::<Result<_>>()?);
    (request.openings, request.opening_moves) = (arguments.openings, arguments.opening_moves);
    (request.search, request.seed) = (arguments.search, shared.seed.unwrap_or(request.seed));
    let played = shared.call(|budget| commands::play_match(&request, budget))?;
    output::warn(&played.subject.warnings);
    output::show(shared, &played)?;
    Ok(Exit::Done)
}
