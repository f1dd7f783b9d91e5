//! Exact results.

mod attempts;
mod bounded;
mod compiled;
mod dominance;
mod engine;
pub(crate) mod forms;
pub(crate) mod periodic;
pub(crate) mod plain;
mod quickest;
mod retrograde;
mod search;
mod solution;
pub(crate) mod table;
mod table_engine;
mod tablebase;
#[cfg(test)]
mod tests;
mod value;
mod value_iteration;

pub use engine::Engine;
pub use solution::Solution;

pub(crate) use bounded::BoundedSolver;
pub(crate) use dominance::Reduced;
#[cfg(test)]
pub(crate) use engine::solve;
pub(crate) use engine::{margins, solve_in_detail};
pub(crate) use quickest::quickest_wins;
pub(crate) use solution::{Detail, LONGEST_LINE, Oracle};
pub(crate) use tablebase::Tablebase;
pub(crate) use value::Value;

/// The least value that is missing.
pub(crate) fn mex(mut values: Vec<u32>) -> u32 {
    values.sort_unstable();
    values.into_iter().fold(0, |least, value| least + u32::from(value == least))
}
