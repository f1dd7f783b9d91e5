//! `cgames play`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;

use super::output::{self, Exit};
use super::shared::{GameOptions, SharedOptions, choice, count};
use super::terminal_game;
use crate::agents::planning::puct::MOST_SIMULATIONS;
use crate::commands::{self, Opponent, PlayRequest};
use crate::game::Player;
use crate::{Error, Result};

/// Play a game against perfect play, a learner, a saved policy or another person
#[derive(Args)]
#[command(
    after_help = "Example:\n  cgames play \"hexapawn & poison(5)\" --agent menace --side 2\n\n\
    Type a move or its number; `hint` gives the true value of every move, and there are `undo` and `quit`."
)]
pub(super) struct PlayArguments {
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    opponent: OpponentOptions,
    /// The player that you are
    #[arg(long, default_value = "1", ignore_case = true, value_parser = choice(&Player::NAMES))]
    side: Player,
}

#[derive(Args)]
pub(super) struct OpponentOptions {
    /// The opponent: perfect, random, follow, a learner to train first, or human
    #[arg(long, default_value = "perfect", value_name = "KIND")]
    agent: String,
    /// Play against a CSV file of position,move,weight instead
    #[arg(long, conflicts_with_all = ["agent", "episodes", "set"], value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Play against a saved learner instead
    #[arg(long, conflicts_with_all = ["agent", "episodes", "set", "policy"], value_name = "FILE")]
    load: Option<PathBuf>,
    /// Games that a learner trains for
    #[arg(long, default_value_t = 100_000, value_name = "N", value_parser = count(0..=u64::MAX))]
    episodes: u64,
    /// A setting of the learner
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Simulations that the opponent runs for each move, on top of its policy; with `--agent random`
    /// that is search alone
    #[arg(long, value_name = "N", value_parser = count(0..=MOST_SIMULATIONS))]
    pub(super) search: Option<u64>,
}

impl OpponentOptions {
    pub(super) fn read(&self) -> Opponent {
        match (&self.policy, &self.load) {
            (Some(path), _) => Opponent::File(path.clone()),
            (_, Some(path)) => Opponent::Learner(path.clone()),
            _ => Opponent::named(&self.agent, self.set.clone(), self.episodes),
        }
    }
}

pub(super) fn run(arguments: &PlayArguments, shared: &SharedOptions) -> Result<Exit> {
    let (opponent, search) = (arguments.opponent.read(), arguments.opponent.search);
    let (game, seed) = (arguments.game.read(shared)?, shared.seed.unwrap_or(1));
    let request = PlayRequest { game, opponent, side: arguments.side, seed, search, solver: None };
    let mut game = shared.call(|budget| commands::play(&request, budget))?;
    output::warn(game.warnings());
    // Under --json, standard output is kept for the one object.
    let mut screen: Box<dyn Write> =
        if shared.json { Box::new(std::io::stderr()) } else { Box::new(std::io::stdout()) };
    match terminal_game::hold(&mut game, shared, &mut std::io::stdin().lock(), &mut screen) {
        Ok(played) => played?,
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => return Ok(Exit::Done),
        Err(error) => return Err(Error::io("use", Path::new("the terminal"), &error)),
    }
    if shared.json {
        output::emit(shared, &game, String::new)?;
    }
    Ok(Exit::Done)
}
