//! The result of `positions`.

use std::sync::OnceLock;

use serde::{Serialize, Serializer};

use super::Subject;
use crate::support::budget::Budget;
use crate::support::error::Error;
use crate::verify::{PositionRow, Verifier};

/// What [`positions`](crate::commands::positions) finds. Its rows can be far too many to hold, so they are made as they are read.
#[derive(Serialize)]
pub struct PositionsResult {
    /// The game.
    #[serde(flatten)]
    pub subject: Subject,
    rows: LazyRows,
}

struct LazyRows {
    verifier: Verifier,
    budget: Budget,
    stopped: OnceLock<Error>,
}

impl PositionsResult {
    /// `verifier` has listed the positions already.
    pub(crate) fn new(subject: Subject, verifier: Verifier, budget: &Budget) -> Self {
        Self {
            subject,
            rows: LazyRows { verifier, budget: budget.clone(), stopped: OnceLock::new() },
        }
    }

    /// Every move of every reachable position, those of the start first. They end early if the
    /// budget runs out.
    pub fn rows(&self) -> impl Iterator<Item = PositionRow> {
        self.rows.iter()
    }

    /// The limit that has cut the rows short, if any.
    pub fn stopped(&self) -> Option<&Error> {
        self.rows.stopped.get()
    }
}

impl LazyRows {
    fn iter(&self) -> impl Iterator<Item = PositionRow> {
        let in_time = |_: &_| self.budget.check().map_err(|error| self.stopped.set(error)).is_ok();
        // `positions` has listed them, and the verifier keeps the list.
        self.verifier.positions(&self.budget).into_iter().flatten().take_while(in_time)
    }
}

impl Serialize for LazyRows {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
