//! The blunders of the final policies, gathered over the runs.

use serde::Serialize;

use crate::experiment::store::rows::VerdictRow;

/// The runs of one agent on one game that were scored.
#[derive(Default)]
pub(crate) struct BlunderTally {
    runs: usize,
    /// The sums of the figures of a [`BlunderSummary`], each with the runs that have it.
    sums: [(f64, usize); 4],
    pub(crate) test_positions: u64,
    /// What the test set leaves out.
    pub(crate) omitted: Option<String>,
}

/// Means over some runs.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct BlunderSummary {
    pub(crate) rate: f64,
    pub(crate) random_rate: f64,
    /// Only if every run is of a combination.
    pub(crate) wrong_board_rate: Option<f64>,
    pub(crate) value_error: Option<f64>,
}

impl BlunderTally {
    pub(super) fn add(&mut self, row: &VerdictRow) {
        let figures =
            [row.blunder_rate, row.random_blunder_rate, row.wrong_board_rate, row.value_error];
        for (sum, figure) in self.sums.iter_mut().zip(figures) {
            *sum = figure.map_or(*sum, |figure| (sum.0 + figure, sum.1 + 1));
        }
        self.runs += usize::from(row.blunder_rate.is_some());
        self.test_positions = self.test_positions.max(row.test_positions.unwrap_or(0));
        self.omitted = self.omitted.take().or(row.test_omitted.clone().map(|text| text.0));
    }

    pub(crate) fn summary(&self) -> Option<BlunderSummary> {
        BlunderSummary::of([self].into_iter())
    }
}

impl BlunderSummary {
    pub(super) fn of<'a>(tallies: impl Iterator<Item = &'a BlunderTally> + Clone) -> Option<Self> {
        let runs: usize = tallies.clone().map(|tally| tally.runs).sum();
        let mean = |figure: usize| {
            let sums = tallies.clone().map(|tally| tally.sums[figure]);
            let (sum, count) = sums.fold((0.0, 0), |all, own| (all.0 + own.0, all.1 + own.1));
            (count == runs && runs > 0).then(|| sum / runs as f64)
        };
        Some(Self {
            rate: mean(0)?,
            random_rate: mean(1)?,
            wrong_board_rate: mean(2),
            value_error: mean(3),
        })
    }
}
