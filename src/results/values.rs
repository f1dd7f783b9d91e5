//! The results of `value` and `compare`.

use serde::Serialize;

use crate::theory::OutcomeClass;

/// What [`value`](crate::commands::value) finds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ValueResult {
    /// The game, in the notation.
    pub game: String,
    /// Its canonical form, which reads back as a game.
    pub value: String,
    /// Who wins it.
    #[serde(rename = "type")]
    pub class: OutcomeClass,
    /// The size of the Nim heap that equals it, if one does.
    pub grundy: Option<u64>,
    /// What it is worth on average in a sum of many copies: a whole number, or a fraction like `-3/2`.
    pub mean: String,
    /// What a move in it is worth, written the same way. That of a number m/2^k is -1/2^k.
    pub temperature: String,
    /// Its stops as each move is taxed more, up to its temperature.
    pub thermograph: Thermograph,
    /// What in the input may not be as its author meant.
    pub warnings: Vec<String>,
}

/// The corners of each wall as `[value, tax]`, from a tax of 0 to where the two meet.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Thermograph {
    /// When Left starts.
    pub left: Vec<[f64; 2]>,
    /// When Right starts.
    pub right: Vec<[f64; 2]>,
}

/// What [`compare`](crate::commands::compare) finds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CompareResult {
    /// How `a` stands to `b`.
    pub relation: Relation,
    /// The first game's value.
    pub a: ValueResult,
    /// The second's.
    pub b: ValueResult,
    /// What in the input may not be as its author meant.
    pub warnings: Vec<String>,
}

/// How one game stands to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Relation {
    /// Either can stand for the other in any sum.
    #[serde(rename = "=")]
    Equal,
    /// Left prefers the first.
    #[serde(rename = ">")]
    Greater,
    /// Left prefers the second.
    #[serde(rename = "<")]
    Less,
    /// Whoever starts wins their difference.
    #[serde(rename = "incomparable")]
    Incomparable,
}
