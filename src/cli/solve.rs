//! `cgames solve`.

use std::path::PathBuf;

use clap::Args;

use super::output::{self, Exit};
use super::shared::{GameOptions, SharedOptions, choice};
use crate::Result;
use crate::commands::{self, SolvePositionsRequest, SolveRequest};
use crate::render::text::csv_rows::write_solved;
use crate::render::text::solutions::unsolved;
use crate::solver::Engine;
use crate::support::io::csv_reader::io_error;

/// The exact result of a game, every best move, and one best line
#[derive(Args)]
#[command(after_help = "Examples:\n  cgames solve \"hexapawn & tictactoe\"\n  \
    cgames solve tictactoe --after \"a1, b1\"\n  \
    cgames solve \"connect(6,7,4)\" --positions endings.csv")]
pub(super) struct SolveArguments {
    #[command(flatten)]
    game: GameOptions,
    /// How to solve it
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = choice(&Engine::NAMES))]
    engine: Engine,
    /// Answer for each row of a CSV file with a `position` or `moves` column, as CSV
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// Also list the best moves of each row
    #[arg(long, requires = "positions")]
    best_moves: bool,
    /// Leave out the best moves and the line, which can take far longer than the margin
    #[arg(long, conflicts_with = "best_moves")]
    margin_only: bool,
}

pub(super) fn run(arguments: &SolveArguments, shared: &SharedOptions) -> Result<Exit> {
    let (game, engine) = (arguments.game.read(shared)?, arguments.engine);
    let Some(file) = arguments.positions.clone() else {
        let request =
            SolveRequest { game, engine, margin_only: arguments.margin_only, solver: None };
        let solved = shared.call(|budget| commands::solve(&request, budget))?;
        output::show(shared, &solved)?;
        return Ok(Exit::Done);
    };
    let request = SolvePositionsRequest {
        game,
        file,
        engine,
        best_moves: arguments.best_moves,
        solver: None,
    };
    let solved = shared.call(|budget| commands::solve_positions(&request, budget))?;
    output::warn(&solved.subject.warnings);
    match shared.json {
        true => output::emit(shared, &solved, String::new),
        false => {
            output::stream(|out| write_solved(&solved, request.best_moves, out).map_err(io_error))
        }
    }?;
    let Some(unsolved) = unsolved(&solved) else { return Ok(Exit::Done) };
    output::note(&unsolved);
    Ok(Exit::Stopped)
}
