//! The truth as arrays. It is `positions`, for models.

use std::ops::RangeInclusive;

use crate::combined::Encoding;
use crate::solver::Solver;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::verify::Verifier;
use crate::verify::truth::{Selection, Truth};

/// What [`truth`] is asked.
#[derive(Clone)]
#[non_exhaustive]
pub struct TruthRequest {
    /// The game, and how its positions become arrays.
    pub encoding: Encoding,
    /// Which positions.
    pub selection: Selection,
    /// The numbers of moves after which they may lie, unless they are given.
    pub depths: RangeInclusive<usize>,
    /// For a sample.
    pub seed: u64,
    /// A solver to reuse. If it is for the same boards, its tables are read and added to.
    pub solver: Option<Solver>,
}

impl TruthRequest {
    /// The request with its defaults.
    pub fn new(encoding: Encoding) -> Self {
        Self { encoding, selection: Selection::All, depths: 0..=usize::MAX, seed: 1, solver: None }
    }
}

/// Observations and masks, with the true value of each position and each move.
///
/// # Errors
///
/// If the game has no small action space, or the positions cannot be listed within the budget. A
/// limit that is met while they are solved is in [`Truth::stopped`].
pub fn truth(request: &TruthRequest, budget: &Budget) -> Result<Truth> {
    let TruthRequest { encoding, selection, depths, seed, solver } = request;
    encoding.action_count()?;
    Verifier::of(Solver::continuing(solver.as_ref(), encoding.game()))?.truth(
        encoding,
        (selection, depths),
        *seed,
        budget,
    )
}
