//! `positions`.

use std::sync::OnceLock;

use serde::{Serialize, Serializer};

use super::subject::Subject;
use crate::combined::Game;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::verify::{PositionRow, Verifier};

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

/// What [`positions`] finds. Its rows can be far too many to hold, so they are made as they are read.
#[derive(Serialize)]
pub struct PositionsResult {
    /// The game.
    #[serde(flatten)]
    pub subject: Subject,
    rows: Rows,
}

struct Rows {
    verifier: Verifier,
    budget: Budget,
    stopped: OnceLock<Error>,
}

impl PositionsResult {
    /// Every move of every reachable position, those of the start first. They end early if the
    /// budget runs out.
    pub fn rows(&self) -> impl Iterator<Item = PositionRow> {
        self.rows.iter()
    }

    /// The limit that has cut the rows short, if any.
    pub fn stopped(&self) -> Option<&Error> {
        self.rows.stopped.get()
    }
}

impl Rows {
    fn iter(&self) -> impl Iterator<Item = PositionRow> {
        let in_time = |_: &_| self.budget.check().map_err(|error| self.stopped.set(error)).is_ok();
        // `positions` has listed them, and the verifier keeps the list.
        self.verifier.positions(&self.budget).into_iter().flatten().take_while(in_time)
    }
}

impl Serialize for Rows {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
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
    let rows = Rows { verifier, budget: budget.clone(), stopped: OnceLock::new() };
    Ok(PositionsResult { subject: game.into(), rows })
}
