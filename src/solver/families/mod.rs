//! Answers for a whole family of games at once, such as `tictactoe & poison(n)` for each n. One table
//! serves all of its games, where a [`Solver`](super::Solver) for each would fill its own.

mod classes_beside;
mod shared_table;

pub(crate) use super::engines::periodic::{PeriodicTable, Slot, SlotState, SumOfHeaps};
pub(crate) use super::engines::table::Table;
pub(crate) use shared_table::{BoardNodes, Cost, SharedTable};
