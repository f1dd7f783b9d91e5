//! What the finder hands to the checker. It is data only, and all that the two have in common.

use serde::{Deserialize, Serialize};

/// A rule for the margin of any number of impartial boards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClassCertificate {
    /// By ruleset: how its heaps' classes repeat, or `None` for a finite set of boards.
    pub(crate) repeats: Vec<Option<Repeat>>,
    /// By class: the kinds of position in it.
    pub(crate) classes: Vec<Vec<Kind>>,
    /// The leaves of a decision tree, from left to right.
    pub(crate) cases: Vec<Case>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Repeat {
    /// The least heap from which the classes repeat.
    pub(crate) preperiod: u64,
    pub(crate) period: u64,
}

/// A position's options with each replaced by its class, sorted and without repeats. A heap of 1 in
/// Nim has the kind `[Gain(1)]`. One class may hold several kinds.
pub(crate) type Kind = Vec<ClassMove>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ClassMove {
    /// It finishes the board, and the mover gains this many points.
    Gain(i8),
    /// It leaves a position of this class.
    To(usize),
}

/// Where all the tests are met, the mover's margin is `constant + Σ per_board × count`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Case {
    pub(crate) when: Vec<Test>,
    pub(crate) constant: i64,
    /// By class.
    pub(crate) per_board: Vec<i64>,
}

/// A test of `Σ weight × count`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Test {
    /// By class.
    pub(crate) weights: Vec<i64>,
    pub(crate) is: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Condition {
    Even,
    Odd,
    AtMost(i64),
    Above(i64),
}
