//! What checking a claim can come to.

use std::fmt;

use serde::Serialize;

/// What checking a claim came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// True on the whole of an endless range.
    Proved,
    /// True in every case of the range that the finding states.
    Holds,
    /// False in some case.
    Refuted,
    /// No case of the whole range meets `when`.
    Vacuous,
    /// A limit came first, or none of the cases that could be tried met `when`.
    Unfinished,
}

impl Verdict {
    pub(crate) const NAMES: [(&str, Self); 5] = [
        ("proved", Self::Proved),
        ("holds", Self::Holds),
        ("refuted", Self::Refuted),
        ("vacuous", Self::Vacuous),
        ("unfinished", Self::Unfinished),
    ];
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}

/// How the range was covered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Case by case.
    #[default]
    Enumerated,
    /// One period of a certified cycle stood for the rest.
    Periodic,
    /// One game of each class stood for the rest.
    Classes,
    /// The smallest cases, and then random ones.
    Sampled,
    /// Case by case, and then near the claim's constants, where it failed or first met `when`.
    Probed,
    /// The cases were cut into regions by linear constraints, and each was decided as a whole.
    Regions,
}
