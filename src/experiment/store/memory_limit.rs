//! The memory limit that results were made under.

use serde::{Deserialize, Serialize};

use crate::support::budget::Budget;
use crate::support::error::{Error, Remedy, Result};
use crate::support::text;

/// Bookkeeping of this size is part of the program's own footprint, whatever the limit.
const UNCOUNTED_BYTES: f64 = 8e6;

/// Of one job, or of several together.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct MemoryLimit {
    /// The greatest, if the jobs had different limits.
    pub(crate) bytes: u64,
    /// Whether a greater limit might have given another result.
    pub(crate) changed_results: bool,
}

impl MemoryLimit {
    /// Of both together. Fails unless one limit would have given the results of both.
    pub(crate) fn join(self, other: Self) -> Result<Self> {
        let (less, more) = if self.bytes <= other.bytes { (self, other) } else { (other, self) };
        less.allow(more.bytes)?;
        Ok(Self { changed_results: self.changed_results || other.changed_results, ..more })
    }

    /// Fails if these results hold only under another limit than `bytes`.
    pub(crate) fn allow(self, bytes: u64) -> Result<()> {
        if !self.changed_results || self.bytes == bytes {
            return Ok(());
        }
        let [own, other] = [self.bytes, bytes]
            .map(|bytes| format!("{} ({bytes} bytes)", text::bytes(bytes as f64)));
        Err(mixed(&format!(
            "the memory limit of {own} changed a result, which cannot be mixed with those of a limit of {other}"
        )))
    }
}

/// The error for results that one run could not have given.
pub(crate) fn mixed(cause: &str) -> Error {
    Error::input(cause)
        .with_help("give every shard, and every resumed run, the same memory limit")
        .with_remedy(Remedy::Replace)
}

/// [`Budget::fit`], for what is held while stored results are read.
pub(crate) fn fit(budget: &Budget, bytes: f64, what: &str) -> Result<()> {
    if bytes > UNCOUNTED_BYTES { budget.fit(bytes, || what.to_owned()) } else { budget.check() }
}
