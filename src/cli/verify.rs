//! `cgames verify`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::output::{self, Exit};
use super::shared::{GameOptions, SharedOptions, TestOptions, choice, count};
use crate::Result;
use crate::agents::planning::puct::MOST_SIMULATIONS;
use crate::commands::{self, VerifyPositionsRequest, VerifyRequest};
use crate::game::Player;
use crate::verify::{Policy, SEATS, Verdict};

/// Judge a policy against the exact truth, and show a game that beats it
#[derive(Args)]
#[command(group = ArgGroup::new("subject").required(true))]
#[command(after_help = "Examples:\n  cgames verify tictactoe --agent random\n  \
    cgames verify \"connect(6,7,4)\" --load mine.json --search 400 --test 2000 --mistakes wrong.csv\n\n\
    Exit codes: 0 sound; 1 lucky, wrong or undecided; 3 unverified.")]
pub(super) struct VerifyArguments {
    #[command(flatten)]
    game: GameOptions,
    /// A CSV file of position,move,weight, spelled as by `cgames positions`
    #[arg(long, group = "subject", value_name = "FILE")]
    policy: Option<PathBuf>,
    /// A built-in policy; `cgames train` trains and verifies a learner
    #[arg(long, group = "subject", ignore_case = true, value_parser = choice(&Policy::BASELINES))]
    agent: Option<fn() -> Policy>,
    /// A learner that `train` has saved
    #[arg(long, value_name = "FILE", group = "subject")]
    load: Option<PathBuf>,
    /// Judge it with this many simulations for each move, on top of its policy; with `--agent random`
    /// that is search alone
    #[arg(long, value_name = "N", value_parser = count(0..=MOST_SIMULATIONS))]
    search: Option<u64>,
    /// Judge it in this seat alone
    #[arg(long, ignore_case = true, value_parser = choice(&SEATS))]
    seat: Option<Player>,
    #[command(flatten)]
    test: TestOptions,
    /// Write a CSV row for each test position in which it may err
    #[arg(long, value_name = "FILE")]
    mistakes: Option<PathBuf>,
    /// Write the same rows to this folder, with a plot of its blunders by depth
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace earlier results at --mistakes or --out
    #[arg(long)]
    force: bool,
    /// In place of a verdict, score it on every row of a CSV file with a `position` or `moves` column, and any of the labels `outcome`,
    /// `margin`, `score` and `best_moves`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["test", "mistakes", "out"])]
    positions: Option<PathBuf>,
    /// In a game too large to list, play and search this many times as much
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "positions")]
    #[arg(value_parser = count(0..=u32::MAX))]
    effort: u32,
    /// Make no table of the game, and judge by sampling and search as in a large one
    #[arg(long)]
    search_only: bool,
}

pub(super) fn run(arguments: &VerifyArguments, shared: &SharedOptions) -> Result<Exit> {
    let game = arguments.game.read(shared)?;
    let mut request = match (&arguments.policy, &arguments.load) {
        (Some(path), _) => VerifyRequest::of_file(game, path),
        (_, Some(path)) => VerifyRequest::of_learner(game, path),
        _ => VerifyRequest::new(game, arguments.agent.unwrap_or(Policy::random)()),
    };
    (request.seat, request.search) = (arguments.seat, arguments.search);
    request.seed = shared.seed.unwrap_or(request.seed);
    (request.effort, request.search_only) = (arguments.effort, arguments.search_only);
    (request.test, request.mistakes) = (arguments.test.read()?, arguments.mistakes.clone());
    (request.out, request.force) = (arguments.out.clone(), arguments.force);
    if let Some(file) = &arguments.positions {
        let request = VerifyPositionsRequest::new(request, file);
        let verified = shared.call(|budget| commands::verify_positions(&request, budget))?;
        output::warn(&verified.subject.warnings);
        output::show(shared, &verified)?;
        return Ok(if verified.accuracy.unsolved == 0 { Exit::Done } else { Exit::Stopped });
    }
    let verified = shared.call(|budget| commands::verify(&request, budget))?;
    output::warn(&verified.subject.warnings);
    output::show(shared, &verified)?;
    Ok(match verified.verification.verdict {
        Verdict::Sound => Exit::Done,
        Verdict::Unverified => Exit::Stopped,
        Verdict::Lucky | Verdict::Wrong | Verdict::Undecided => Exit::FaultFound,
    })
}
