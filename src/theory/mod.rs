//! Grundy values and canonical forms of games in which the last move wins, and classes under `&`.

pub(crate) mod balance;
mod cache;
pub(crate) mod classes;
mod heap_moves;
pub(crate) mod heaps;
mod listing;
pub(crate) mod properties;
pub(crate) mod series;
mod solve;
mod sum_position;
mod sum_value;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod values;

pub(crate) use cache::Theory;
pub use solve::solve;
pub(crate) use solve::{margins, solve_within};
pub(crate) use sum_position::has_formula;
pub use values::OutcomeClass;
pub(crate) use values::Value;
