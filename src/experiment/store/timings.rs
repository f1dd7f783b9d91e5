//! The seconds that each run took. They have a file of their own, outside the checksums, so that all
//! results keep the same bytes from one run to the next.

use serde::{Deserialize, Serialize};

use crate::experiment::config::game_name;
use crate::experiment::run::training::Seconds;

pub(crate) const FILE: &str = "timings.jsonl";

/// A line of [`FILE`].
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TimingLine {
    #[serde(with = "game_name")]
    pub(crate) game: String,
    pub(crate) agent: String,
    pub(crate) run: usize,
    pub(crate) checkpoint: u64,
    #[serde(flatten)]
    pub(crate) seconds: Seconds,
}
