//! The results of `grundy`.

use serde::Serialize;

use crate::support::error::Error;
use crate::theory::OutcomeClass;
use crate::theory::balance::BalanceTerm;

/// What [`grundy`](crate::commands::grundy) finds.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum GrundyResult {
    /// For an octal code or a game in `n`.
    Series(GrundySeries),
    /// For one game.
    Balance(GrundyBalance),
}

/// The Grundy values of a game's heaps.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GrundySeries {
    /// The rule, as it was written.
    pub rule: String,
    /// The first heap: 1 for a game that has no size 0, and otherwise 0.
    pub first: usize,
    /// The last heap.
    pub up_to: usize,
    /// The least period, if one is proved.
    pub period: Option<usize>,
    /// The first heap from which it holds.
    pub preperiod: Option<usize>,
    /// What is known of the period, as a sentence.
    pub statement: String,
    /// The values, by heap. A 0 holds the place of any heap before the first.
    pub values: Vec<u64>,
    /// The heaps that the player to move loses.
    pub p_positions: Vec<usize>,
    /// The limit that cut the values short.
    #[serde(serialize_with = "Error::serialize_message")]
    pub stopped: Option<Error>,
    /// What in the input may not be as its author meant.
    pub warnings: Vec<String>,
}

/// The Grundy values of the terms of one sum.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GrundyBalance {
    /// The game, in the notation.
    pub game: String,
    /// The XOR of the terms' values.
    pub grundy: u64,
    /// `P` if that is 0, and otherwise `N`.
    #[serde(rename = "type")]
    pub class: OutcomeClass,
    /// Each term, with the move that balances the sum.
    pub terms: Vec<BalanceTerm>,
    /// Each term's value.
    pub values: Vec<u64>,
    /// What in the input may not be as its author meant.
    pub warnings: Vec<String>,
    // One game has no period, but its JSON has the keys of a series.
    pub(crate) period: (),
    pub(crate) preperiod: (),
}
