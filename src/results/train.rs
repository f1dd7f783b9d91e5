//! The result of `train`.

use serde::Serialize;
use serde_json::{Map, Value};

use super::Subject;
use crate::conjecture::Named;
use crate::experiment::run::training::{Opening, Seconds};
use crate::support::error::Error;
use crate::verify::{Checkpoint, Diagnosis, Policy, Verification};

/// What [`train`](crate::commands::train) finds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TrainResult {
    /// The game.
    #[serde(flatten)]
    pub subject: Subject,
    /// The kind of agent.
    pub agent: String,
    /// Its settings, defaults included.
    pub settings: Map<String, Value>,
    /// The source of the run's randomness.
    pub seed: u64,
    /// Training games in all.
    pub episodes: u64,
    /// What they cost: see [`Checkpoint::steps`].
    pub steps: Option<u64>,
    /// In a game that can loop: the moves after which a training game was cut off, and scored by the
    /// lead.
    pub max_moves: Option<u64>,
    /// How it stands at the end.
    #[serde(flatten)]
    pub verification: Verification,
    /// The positions in which it has learned something.
    pub table_size: u64,
    /// The same once it has met every position, if it learns and the game can be listed.
    pub table_capacity: Option<u64>,
    /// The games at the first sound checkpoint.
    pub first_sound: Option<u64>,
    /// The steps at that checkpoint.
    pub first_sound_steps: Option<u64>,
    /// Whether every later one was sound too.
    pub stayed_sound: Option<bool>,
    /// The games at the first checkpoint from which every one is sound.
    pub sound_from: Option<u64>,
    /// The steps at that checkpoint.
    pub sound_from_steps: Option<u64>,
    /// The area under exploitability against steps, with the whole budget as a width of 1.
    pub exploitability_area: Option<f64>,
    /// Why it can be beaten, if it can.
    pub diagnosis: Option<Diagnosis>,
    /// Each first move, as learned and in truth.
    pub openings: Vec<Opening>,
    /// The paths of what was written: `out`, `policy`, `learner` and `report`.
    #[serde(flatten)]
    pub written: Named<String>,
    /// The limit that ended training early, or the cause of a failed write. After a limit the figures are
    /// those of the last checkpoint, while `policy` and the saved learner are as training left them.
    #[serde(
        rename = "error",
        skip_serializing_if = "Option::is_none",
        serialize_with = "Error::serialize_message"
    )]
    pub stopped: Option<Error>,
    /// How it stood on the way.
    #[serde(skip)]
    pub checkpoints: Vec<Checkpoint>,
    /// What it had taken at each of those.
    #[serde(skip)]
    pub seconds: Vec<Seconds>,
    /// How it plays with exploration off.
    #[serde(skip)]
    pub policy: Policy,
}
