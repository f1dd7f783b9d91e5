//! What each command finds, as data that serialises to its JSON.
//!
//! `commands` builds these and re-exports them, and `render` turns them into text.

mod check;
mod classes;
mod experiments;
pub(crate) mod explore;
mod games;
mod grundy;
mod init;
mod matches;
mod positions;
mod solve;
mod subject;
mod sweep;
mod train;
mod values;
mod verify;

pub use check::{CheckResult, CheckedFiles, FiledFinding};
pub use classes::{
    BoardClass, CheckedCertificate, ClassSequence, ClassSplit, ClassesResult, RuleCase,
};
pub use experiments::{AgentSummary, ExperimentSummary, RunPlan, RunResult, ShardSummary};
pub use games::{GameDescription, GamesResult, OperatorDescription};
pub use grundy::{GrundyBalance, GrundyResult, GrundySeries};
pub use init::InitResult;
pub use matches::MatchResult;
pub use positions::PositionsResult;
pub use solve::{SolveResult, SolvedPosition, SolvedPositions};
pub use subject::Subject;
pub use sweep::{LearnedSweep, LearnedSweeps, ShownSweep, SweepResult, TrueSweep};
pub use train::TrainResult;
pub use values::{
    CombinedComparison, CompareResult, ReducedFormResult, Relation, Thermograph, ValueResult,
    Witness,
};
pub use verify::{VerifiedPosition, VerifiedPositions, VerifyResult};

pub(crate) use sweep::LabelledRow;
