//! A policy against the truth: is it perfect, and if not, which game beats it, and why?
//!
//! ```
//! use combined_games::Limits;
//! use combined_games::agents::Agent;
//! use combined_games::verify::{Plan, Policy, Verdict, Verifier};
//!
//! let limits = Limits::default();
//! let verifier = Verifier::new(&"tictactoe".parse()?, &limits)?;
//!
//! // Random play suggests that Player 1 wins, but the game is a draw.
//! assert_eq!(verifier.verify(&Policy::random(), 1, &limits)?.verdict, Verdict::Wrong);
//!
//! let run = verifier.train(&Agent::new("bounds", &[])?, &Plan::new(2000, 1), &limits)?;
//! assert_eq!(run.verification.verdict, Verdict::Sound);
//! # Ok::<(), combined_games::Error>(())
//! ```

mod assessment;
mod checkpoint;
mod diagnosis;
mod exact;
mod file;
mod opponents;
mod plan;
mod policy;
mod query;
mod refutation;
mod run;
mod sampled;
mod session;
#[cfg(test)]
mod tests;
pub(crate) mod truth;
mod verdict;
mod verifier;

pub use checkpoint::Checkpoint;
pub use diagnosis::{Diagnosis, Finding};
pub use file::write::PositionRow;
pub use plan::Plan;
pub use policy::{BatchPolicy, Policy};
pub use refutation::{Refutation, RefutationStep};
pub use run::{Opening, Run};
pub use sampled::evidence::{Accuracy, DepthAccuracy, Evidence, LostGame, MatchRecord, PlayedMove};
pub use truth::{Selection, Truth};
pub use verdict::{Coverage, Rates, Verdict, Verification};
pub use verifier::Verifier;

pub(crate) use file::read::SEATS;
pub(crate) use plan::Stage;
pub(crate) use sampled::games::cross_play;
pub(crate) use sampled::labelled::Label;
pub(crate) use session::Learned;
pub(crate) use verdict::{UNEXPLOITABLE, wilson};
pub(crate) use verifier::follow_guarantees;
