//! The methods of solving a game. None of them decides when it is used.

pub(super) mod alpha_beta;
pub(super) mod classes;
mod combinations;
pub(super) mod heap_series;
pub(super) mod listed_boards;
mod looping_boards;
pub(super) mod periodic;
pub(super) mod plain;
pub(super) mod quickest;
mod retrograde;
pub(super) mod table;
pub(super) mod table_engine;
pub(super) mod tablebase;
pub(super) mod theorems;
mod value_iteration;
pub(super) mod values;

use super::Oracle;
use crate::support::budget::Budget;
use crate::support::error::Error;

/// An engine that has done its work in advance, for some of a game's positions.
pub(super) trait Precomputed: Send + Sync {
    fn name(&self) -> &'static str;
    fn bytes(&self) -> usize;
    /// For the positions of one `CombinedRules`. It fails with [`not_covered`] on any that it lacks.
    fn oracle<'a>(&'a self, budget: &'a Budget) -> Box<dyn Oracle + 'a>;
}

pub(super) fn not_covered() -> Error {
    Error::limit("the position is not in the table")
}
