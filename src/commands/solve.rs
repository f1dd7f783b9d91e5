//! `solve`.

use serde::Serialize;

use super::subject::Subject;
use crate::combined::Game;
use crate::solver::{Detail, Engine, Solution};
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
}

impl SolveRequest {
    /// The request with its defaults.
    pub fn new(game: Game) -> Self {
        Self { game, engine: Engine::Auto, margin_only: false }
    }
}

/// What [`solve`] finds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolveResult {
    /// The game.
    #[serde(flatten)]
    pub subject: Subject,
    /// Its result and best play.
    #[serde(flatten)]
    pub solution: Solution,
}

/// The exact result of a game, every best move, and one best line.
///
/// # Errors
///
/// If the game is too large for the budget.
pub fn solve(request: &SolveRequest, budget: &Budget) -> Result<SolveResult> {
    let SolveRequest { game, engine, margin_only } = request;
    let detail = if *margin_only { Detail::Margin } else { Detail::Line };
    let solution = crate::solver::solve_within(game, *engine, detail, budget)?;
    Ok(SolveResult { subject: game.into(), solution })
}
