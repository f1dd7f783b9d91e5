//! Exact search of any game tree, in bounded memory and on several threads.
//!
//! It knows no rules, and comes before `games` so that it can be compiled for each game.

mod alpha_beta;
mod cycles;
mod driver;
mod key;
mod options;
mod proof_numbers;
mod shared;
mod table;
mod tree;

pub use key::Key;
pub use options::Options;

pub(crate) use driver::Driver;
pub(crate) use table::{Bounds, TranspositionTable};
pub(crate) use tree::{Advice, Root, Tree};
