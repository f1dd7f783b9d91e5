//! `cgames train`.

use std::path::PathBuf;

use clap::Args;

use super::output::{self, Exit};
use super::shared::{GameOptions, SharedOptions, TestOptions, count};
use crate::Result;
use crate::agents::planning::puct::MOST_SIMULATIONS;
use crate::agents::{Agent, Method};
use crate::commands::{self, AgentChoice, TrainRequest};
use crate::experiment::config::design::{Design, plain_text};
use crate::render::text::errors::in_one_line;
use crate::support::text;

/// Train one learner, then hold its policy against the exact solver
#[derive(Args)]
#[command(
    after_help = "Examples:\n  cgames train \"hexapawn & poison(4)\" --agent menace --episodes 5000\n  \
    cgames train tictactoe --agent q --set epsilon=0.1 --stop-when-sound --out results"
)]
pub(super) struct TrainArguments {
    #[command(flatten)]
    game: GameOptions,
    #[arg(long, value_name = "KIND", required_unless_present = "load", help = agent_help())]
    agent: Option<String>,
    /// The games to play, such as 50000 or 1e6; with --load, the further games
    #[arg(long, value_name = "N", default_value_t = Design::EPISODES, value_parser = count(0..=Design::MOST_EPISODES))]
    episodes: u64,
    /// Train for this many steps instead: moves in games, searches and playouts alike. Checkpoints
    /// then count steps too
    #[arg(long, value_name = "N", conflicts_with = "episodes", value_parser = count(0..=Design::MOST_EPISODES))]
    steps: Option<u64>,
    /// One of the agent's settings; may be repeated. --help lists them
    #[arg(long, value_name = "KEY=VALUE", long_help = settings_help())]
    set: Vec<String>,
    /// Whom to train against: self, random, perfect or a policy file [default: self]
    #[arg(long, value_name = "WHO")]
    opponent: Option<String>,
    /// Judge it with this many simulations for each move, on top of what it learned [default: 0]
    #[arg(long, value_name = "N", value_parser = count(0..=MOST_SIMULATIONS))]
    search: Option<u64>,
    /// Stop at the first checkpoint where the policy is sound
    #[arg(long)]
    stop_when_sound: bool,
    /// How many times to verify on the way, evenly spaced on a logarithmic scale [default: 20, or
    /// fewer on a large game]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = count(1..=Design::MOST_CHECKPOINTS))]
    checkpoints: Option<usize>,
    /// Verify after these numbers of games instead, such as "100 500 2000"
    #[arg(long, value_name = "LIST", value_delimiter = ' ', conflicts_with = "checkpoints")]
    #[arg(value_parser = count(1..=Design::MOST_EPISODES))]
    checkpoints_at: Vec<u64>,
    #[command(flatten)]
    test: TestOptions,
    /// Go on training a saved learner, with its own settings and seed
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Save the learner, for --load; a run that is stopped saves it too
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write a run folder: CSV files, the policy, the learner, plots and a report
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace earlier results at --out or --save
    #[arg(long)]
    force: bool,
}

fn agent_help() -> String {
    format!("The agent: {}", Agent::kinds().map(|(name, _)| name).collect::<Vec<_>>().join(", "))
}

fn settings_help() -> String {
    let defaults = Agent::kinds().filter_map(|(kind, _)| Agent::new(kind, &[]).ok());
    let learners = defaults.filter(|agent| !matches!(agent.method, Method::Baseline(_)));
    let listed = learners.map(|agent| {
        let pairs =
            agent.settings().iter().map(|(key, value)| format!("{key}={}", plain_text(value)));
        format!("\n\n{}: {}", agent.kind(), pairs.collect::<Vec<_>>().join(" "))
    });
    format!(
        "One of the agent's settings; may be repeated. The defaults:{}\n\nevery learner: search=0 pretrain=0, and where play can loop max_moves=500",
        listed.collect::<String>()
    )
}

pub(super) fn run(arguments: &TrainArguments, shared: &SharedOptions) -> Result<Exit> {
    let opponent = arguments.opponent.iter().map(|who| format!("opponent={who}"));
    let stop = arguments.stop_when_sound.then(|| "stop=sound".to_owned());
    let search = arguments.search.map(|simulations| format!("search={simulations}"));
    let settings =
        arguments.set.iter().cloned().chain(opponent).chain(stop).chain(search).collect();
    let request = TrainRequest {
        solver: None,
        game: arguments.game.read(shared)?,
        agent: AgentChoice::Named { kind: arguments.agent.clone(), settings },
        episodes: arguments.episodes,
        steps: arguments.steps,
        checkpoints: arguments.checkpoints,
        checkpoints_at: arguments.checkpoints_at.clone(),
        test: arguments.test.read()?,
        callback: None,
        seed: shared.seed,
        load: arguments.load.clone(),
        save: arguments.save.clone(),
        out: arguments.out.clone(),
        force: arguments.force,
    };
    let trained = shared.call(|budget| commands::train(&request, budget))?;
    output::warn(&trained.subject.warnings);
    output::show(shared, &trained)?;
    let Some(limit) = &trained.stopped else { return Ok(Exit::Done) };
    let (limit, games) = (in_one_line(limit), text::count(trained.episodes as f64));
    output::note(&format!(
        "error: {limit}; the figures are those of the checkpoint after {games} games"
    ));
    Ok(Exit::Stopped)
}
