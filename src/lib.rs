//! Self-play learners, an exact solver, a verifier and a conjecture checker for combined games.
//!
//! A *combined game* is several small two-player games played at once: move on any one board, and
//! whoever wins most boards wins.
//!
//! ```
//! use combined_games::agents::Agent;
//! use combined_games::combined::{Game, Outcome};
//! use combined_games::solver::Engine;
//! use combined_games::verify::{Plan, Verdict, Verifier};
//! use combined_games::{Limits, solve};
//!
//! let game: Game = "hexapawn & poison(4)".parse()?;
//! let limits = Limits::default();
//!
//! // The truth: each player wins one board.
//! let solution = solve(&game, Engine::Auto, &limits)?;
//! assert_eq!((solution.outcome, solution.margin), (Outcome::D, 0));
//!
//! // A learner plays itself 10,000 times from seed 1, and is held against the truth.
//! let agent = Agent::new("bounds", &[])?;
//! let run = Verifier::new(&game, &limits)?.train(&agent, &Plan::new(10_000, 1), &limits)?;
//! assert_eq!(run.verification.verdict, Verdict::Sound);
//! # Ok::<(), combined_games::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | step through a game, or read a position | [`combined`] |
//! | do what a command of `cgames` does | [`commands`] |
//! | add a game | [`games`] |
//! | add a learner | [`agents::Learner`] |
//! | have your own model judged | [`verify::BatchPolicy`] |
//!
//! `examples/your_own.rs` adds a game and a learner.

// A module imports only those declared before it.
mod support;

mod search;

mod game;

pub mod games;

pub mod combined;

mod notation;

pub mod agents;

mod theory;

pub mod solver;

pub mod verify;

mod conjecture;

mod experiment;

mod results;

mod render;

pub mod commands;

mod server;

mod cli;

#[doc(hidden)]
pub mod bindings;

#[cfg(test)]
mod conformance;

#[doc(hidden)]
pub use cli::run_command_line;
pub use solver::solve;
pub use support::budget::Budget;
pub use support::error::{Error, ErrorKind, Remedy, Result};
pub use support::io::cache::Cache;
pub use support::limits::Limits;
#[doc(hidden)]
pub use support::memory::CountingAllocator;
pub use support::progress::Progress;
pub use support::random::Random;

#[cfg(doctest)]
#[doc = include_str!("../docs/manual/library.md")]
struct LibraryPage;
