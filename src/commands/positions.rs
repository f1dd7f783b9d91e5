//! `positions`.

use crate::combined::Game;
use crate::results::PositionsResult;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::verify::Verifier;

/// What [`positions`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PositionsRequest {
    /// The game, from any position.
    pub game: Game,
}

impl PositionsRequest {
    /// The request with its defaults.
    pub fn new(game: Game) -> Self {
        Self { game }
    }
}

/// Every reachable position and move, with the true outcome after the move.
///
/// # Errors
///
/// If the game is too large to list within the budget.
pub fn positions(
    PositionsRequest { game }: &PositionsRequest,
    budget: &Budget,
) -> Result<PositionsResult> {
    let verifier = Verifier::unsolved(game)?.valuing_positions(budget)?;
    drop(verifier.positions(budget)?);
    Ok(PositionsResult::new(game.into(), verifier, budget))
}
