//! Claims, counterexamples and patterns.

pub(crate) mod bundled;
pub(crate) mod claim;
pub(crate) mod evaluate;
pub(crate) mod file;
pub(crate) mod finding;
pub(crate) mod language;
pub(crate) mod named;
pub(crate) mod prove;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod verdict;

pub(crate) use claim::{Claim, MOST_SAMPLES, Settings};
pub use evaluate::{Certificate, ProvedRule};
pub use finding::Finding;
pub(crate) use language::Statement;
pub(crate) use language::small_games::family_boards;
pub use named::Named;
pub use prove::counterexample::Counterexample;
pub use prove::listing::{Failure, Failures};
pub use verdict::{Method, Verdict};
