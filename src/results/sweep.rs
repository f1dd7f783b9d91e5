//! The results of `sweep`.

use serde::Serialize;

use crate::combined::Ending;
use crate::conjecture::Named;
use crate::conjecture::sweep::{Suggestion, Sweep, SweepRow, Value};
use crate::support::error::Error;

/// What [`sweep`](crate::commands::sweep) finds.
#[derive(Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum SweepResult {
    /// For a game.
    True(Box<TrueSweep>),
    /// For the folder of a run.
    Learned(LearnedSweeps),
    /// For an expression.
    Shown(Box<ShownSweep>),
}

impl SweepResult {
    /// The limit that it met, if it has only what was found until then.
    pub fn stopped(&self) -> Option<&Error> {
        match self {
            Self::True(swept) => swept.stopped.as_ref(),
            Self::Shown(shown) => shown.stopped.as_ref(),
            Self::Learned(learned) => learned.stopped.as_ref(),
        }
    }
}

/// An expression's values over its parameters.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ShownSweep {
    /// The expression, as it was written.
    pub show: String,
    /// The game that its functions without brackets are about.
    pub game: Option<String>,
    /// When a last-move-wins board ends.
    pub ending: Ending,
    /// The parameters' names.
    pub parameters: Vec<String>,
    /// The simplest rule that fits, if a short one does.
    pub conjecture: Option<Suggestion>,
    /// The limit that cut the rows, or the search for a rule, short.
    #[serde(serialize_with = "Error::serialize_message")]
    pub stopped: Option<Error>,
    /// The folder that was written.
    pub out: Option<String>,
    /// What in the input may not be as its author meant.
    pub warnings: Vec<String>,
    /// Each point's parameters, and then its `value`.
    pub rows: Vec<Named<Value>>,
    #[serde(skip)]
    pub(crate) table: Sweep,
}

/// A game's true results over its parameters.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct TrueSweep {
    /// The game, as it was written.
    pub game: String,
    /// When a last-move-wins board ends.
    pub ending: Ending,
    /// The parameters' names.
    pub parameters: Vec<String>,
    /// The simplest rule that fits, if a short one does.
    pub conjecture: Option<Suggestion>,
    /// The limit that cut the rows, or the search for a rule, short.
    #[serde(serialize_with = "Error::serialize_message")]
    pub stopped: Option<Error>,
    /// The folder that was written.
    pub out: Option<String>,
    /// What in the input may not be as its author meant.
    pub warnings: Vec<String>,
    /// The results.
    pub rows: Sweep,
}

/// What a run's learners concluded, by family of games.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct LearnedSweeps {
    /// One for each family and learner.
    pub sweeps: Vec<LearnedSweep>,
    /// Those of all the sweeps, for JSON.
    pub(crate) rows: Vec<LabelledRow>,
    /// The limit that left the later sweeps out, and the last one without a rule.
    #[serde(serialize_with = "Error::serialize_message")]
    pub stopped: Option<Error>,
    /// The learners that came to too few conclusions.
    pub warnings: Vec<String>,
}

/// What one learner concluded about one family of games.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct LearnedSweep {
    /// The family, as it was written.
    pub game: String,
    /// The learner's name.
    pub agent: String,
    /// The simplest rule that fits its conclusions, checked against the truth.
    pub conjecture: Option<Suggestion>,
    /// The conclusion of most of its runs at each point.
    pub rows: Sweep,
}

#[derive(Debug, Serialize)]
pub(crate) struct LabelledRow {
    #[serde(flatten)]
    pub(crate) row: SweepRow,
    pub(crate) game: String,
    pub(crate) agent: String,
}
