//! The result of `match`.

use serde::Serialize;

use super::Subject;
use crate::experiment::run::tournament::{Pair, Rating};

/// What [`play_match`](crate::commands::play_match) finds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// The game.
    #[serde(flatten)]
    pub subject: Subject,
    /// The source of the openings, and of the players' chance.
    pub seed: u64,
    /// The openings that each pair played from both seats.
    pub openings: usize,
    /// How many of them differ.
    pub different_openings: usize,
    /// The random moves of the longest.
    pub opening_moves: usize,
    /// Each pair once.
    pub pairs: Vec<Pair>,
    /// In the order of the players. Their mean is 0.
    pub ratings: Vec<Rating>,
}
