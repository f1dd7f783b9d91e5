//! The results of `check`.

use serde::Serialize;

use crate::conjecture::{Finding, Verdict};

/// What [`check`](crate::commands::check) finds.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum CheckResult {
    /// For an [`InlineClaim`](crate::commands::InlineClaim).
    Claim(Box<Finding>),
    /// For files.
    Files(CheckedFiles),
}

impl CheckResult {
    /// The finding of each claim.
    pub fn findings(&self) -> Vec<&Finding> {
        match self {
            Self::Claim(finding) => vec![finding],
            Self::Files(files) => files.claims.iter().map(|claim| &claim.finding).collect(),
        }
    }
}

/// The claims of some files.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckedFiles {
    /// The worst of the claims' verdicts.
    pub verdict: Verdict,
    /// How many of them are [faults](Finding::is_fault).
    pub faults: usize,
    /// In the order of the files.
    pub claims: Vec<FiledFinding>,
}

/// A claim of a file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FiledFinding {
    /// The file.
    pub file: String,
    /// What the claim came to.
    #[serde(flatten)]
    pub finding: Finding,
}
