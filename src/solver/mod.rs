//! Exact results.

pub(crate) mod bounded;
pub(crate) mod engine;
pub(crate) mod engines;
pub(crate) mod families;
pub(crate) mod game_tree;
pub(crate) mod selection;
pub(crate) mod solution;
#[cfg(test)]
mod tests;
pub(crate) mod value;

pub use engine::Engine;
pub use solution::Solution;

pub(crate) use bounded::BoundedSolver;
#[cfg(test)]
pub(crate) use engine::solve;
pub(crate) use engine::{margins, solve_in_detail};
pub(crate) use engines::quickest::quickest_wins;
pub(crate) use engines::tablebase::Tablebase;
pub use engines::values::solve as solve_game;
pub(crate) use engines::values::{margins as any_margins, solve_within};
pub(crate) use solution::{Detail, LONGEST_LINE, Oracle};
pub(crate) use value::Value;
