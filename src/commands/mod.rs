//! One function for each command of `cgames`: a request in, a result out, and no printing.
//!
//! A request starts from its `new`, and its other fields can then be set. A result serialises to the
//! JSON that the command prints. Long work takes a [`Budget`](crate::Budget).
//!
//! ```
//! use combined_games::Budget;
//! use combined_games::combined::{Game, Outcome};
//! use combined_games::commands::{self, SolveRequest};
//!
//! // Only the centre holds the draw after an opening in the corner.
//! let game: Game = "tictactoe".parse()?;
//! let request = SolveRequest::new(game.starting(None, Some("a1"))?);
//! let solved = commands::solve(&request, &Budget::default())?;
//! assert_eq!(solved.solution.outcome, Outcome::D);
//! assert_eq!(solved.solution.best_moves, ["b2"]);
//! # Ok::<(), combined_games::Error>(())
//! ```

mod analyze;
mod check;
mod classes;
mod experiments;
pub(crate) mod explore;
mod forms;
mod games;
mod grundy;
mod init;
mod learned;
mod matches;
mod play;
mod positions;
mod rulesets;
mod solve;
mod solve_positions;
mod sweep;
mod train;
mod train_files;
mod tree;
pub(crate) mod truth;
mod values;
mod verify;
mod verify_positions;

pub use analyze::{AnalyzeRequest, analyze};
pub use check::{CheckRequest, InlineClaim, check};
pub use classes::{ClassesRequest, check_certificate, classes};
pub use experiments::{MergeRequest, ReportRequest, RunRequest, merge, report, run};
pub use explore::{ExploreRequest, Explorer, explore};
pub use forms::{compare_combined, reduced_form};
pub use games::{GamesRequest, games};
pub use grundy::{GrundyRequest, grundy};
pub use init::{InitRequest, init};
pub use matches::{MatchPlayer, MatchRequest, play_match};
pub use play::{Hint, Match, Opponent, PlayRequest, play};
pub use positions::{PositionsRequest, positions};
pub use solve::{SolveRequest, solve};
pub use solve_positions::{SolvePositionsRequest, solve_positions};
pub use sweep::{SweepRequest, sweep};
pub use train::{AgentChoice, TrainRequest, train};
pub use tree::{TreeRequest, tree};
pub use values::{CompareRequest, ValueRequest, compare, value};
pub use verify::{VerifyRequest, verify};
pub use verify_positions::{VerifyPositionsRequest, verify_positions};

pub use crate::conjecture::sweep::{Suggestion, Sweep, SweepRow, Value as ClaimValue};
pub use crate::conjecture::{
    Certificate, Counterexample, Failure, Failures, Finding as ClaimFinding, Method as ClaimMethod,
    Named, ProvedRule, Verdict as ClaimVerdict,
};
pub use crate::experiment::config::shard::Shard;
pub use crate::experiment::run::runner::IfExists;
pub use crate::experiment::run::tournament::{Pair, Rating};
pub use crate::experiment::run::training::{Callback, CheckpointEvent, Seconds};
pub use crate::experiment::statistics::evidence::EvidenceSummary;
pub use crate::experiment::statistics::findings::VerdictCounts;
pub use crate::experiment::statistics::transfer::TransferSummary;
pub use crate::render::size::FigureSize;
pub use crate::results::*;
pub use crate::solver::game_tree::{Tree, TreeEdge, TreeNode};
pub use crate::theory::OutcomeClass;
pub use crate::theory::balance::BalanceTerm as Term;
pub use crate::theory::period::Cycle;
pub use crate::theory::properties::{Analysis, Skip, Skipping};

pub(crate) use classes::MOST_BESIDE;
pub(crate) use experiments::PLOTS;
pub(crate) use matches::OPENINGS;
pub(crate) use rulesets::LAST_HEAP;
