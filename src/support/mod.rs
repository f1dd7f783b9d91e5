//! What every layer needs: errors, the budget, seeds and reading the user's files.

pub(crate) mod budget;
pub(crate) mod counts;
pub(crate) mod cpu;
pub(crate) mod digest;
pub(crate) mod error;
pub(crate) mod hash;
pub(crate) mod io;
pub(crate) mod limits;
pub(crate) mod memory;
pub(crate) mod pages;
pub(crate) mod progress;
pub(crate) mod random;
pub(crate) mod sync;
pub(crate) mod text;
pub(crate) mod units;
