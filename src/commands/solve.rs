//! `solve`.

use crate::combined::Game;
use crate::results::SolveResult;
use crate::solver::{Detail, Engine, Solver};
use crate::support::budget::Budget;
use crate::support::error::Result;

/// What [`solve`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveRequest {
    /// The game, from any position.
    pub game: Game,
    /// How to solve it.
    pub engine: Engine,
    /// Whether to leave out the best moves and the line, which can take far longer than the margin.
    pub margin_only: bool,
    /// A solver to reuse. If it is for the same boards, its tables are read and added to.
    pub solver: Option<Solver>,
}

impl SolveRequest {
    /// The request with its defaults.
    pub fn new(game: Game) -> Self {
        Self { game, engine: Engine::Auto, margin_only: false, solver: None }
    }
}

/// The exact result of a game, every best move, and one best line.
///
/// # Errors
///
/// If the game is too large for the budget.
pub fn solve(request: &SolveRequest, budget: &Budget) -> Result<SolveResult> {
    let SolveRequest { game, engine, margin_only, solver } = request;
    let detail = if *margin_only { Detail::Margin } else { Detail::Line };
    let solution =
        Solver::continuing(solver.as_ref(), game).with_engine(*engine).solution(detail, budget)?;
    Ok(SolveResult { subject: game.into(), solution })
}
