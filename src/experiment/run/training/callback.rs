//! What a caller is told at each checkpoint.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::agents::DynLearner;
use crate::support::error::Result;
use crate::verify::Checkpoint;

/// What a run has taken so far, by the clock.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seconds {
    /// In training.
    pub training_seconds: f64,
    /// In judging its checkpoints.
    pub verifying_seconds: f64,
}

/// A checkpoint that a run has just reached.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckpointEvent<'a> {
    /// The game's name.
    pub game: &'a str,
    /// The agent's name.
    pub agent: &'a str,
    /// The run's number, from 1.
    pub run: usize,
    /// How the agent stands.
    #[serde(flatten)]
    pub checkpoint: &'a Checkpoint,
    /// The time so far.
    #[serde(flatten)]
    pub seconds: Seconds,
}

type Function = dyn Fn(&CheckpointEvent<'_>) -> Result<()> + Send + Sync;

/// A function that is called at each checkpoint of a learner, such as one that logs it. Its error ends
/// the command.
#[derive(Clone)]
pub struct Callback(Arc<Function>);

impl Callback {
    /// Runs of an experiment may call it side by side.
    pub fn new(
        function: impl Fn(&CheckpointEvent<'_>) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(function))
    }

    pub(crate) fn call(
        &self,
        (game, agent, run): (&str, &str, usize),
        reached: &Reached<'_>,
    ) -> Result<()> {
        let &Reached { checkpoint, seconds, .. } = reached;
        self.0(&CheckpointEvent { game, agent, run, checkpoint, seconds })
    }
}

impl fmt::Debug for Callback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Callback").finish_non_exhaustive()
    }
}

/// A learner at a checkpoint.
pub(crate) struct Reached<'a> {
    pub(crate) checkpoint: &'a Checkpoint,
    pub(crate) seconds: Seconds,
    pub(crate) learner: &'a dyn DynLearner,
}

/// Is told of each checkpoint of one run.
pub(crate) type Observer<'a> = &'a dyn Fn(&Reached<'_>) -> Result<()>;
