//! Figures that are gathered over the runs of one agent on one game.

use crate::verify::{Evidence, MatchRecord};

/// Of the runs that have a figure.
#[derive(Clone, Copy, Default)]
pub(crate) struct Exploitability {
    pub(crate) runs: usize,
    sum: f64,
    /// The least and the worst.
    pub(crate) range: Option<[f64; 2]>,
}

impl Exploitability {
    pub(crate) fn of(figure: Option<f64>) -> Self {
        figure.map_or_else(Self::default, |sum| Self { runs: 1, sum, range: Some([sum; 2]) })
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        let both = self.range.zip(other.range).map(|(a, b)| [a[0].min(b[0]), a[1].max(b[1])]);
        let range = both.or(self.range).or(other.range);
        Self { runs: self.runs + other.runs, sum: self.sum + other.sum, range }
    }

    pub(crate) fn total(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter().fold(Self::default(), Self::plus)
    }

    pub(crate) fn mean(self) -> Option<f64> {
        (self.runs > 0).then(|| self.sum / self.runs as f64)
    }
}

/// The evidence on one agent's runs on one game.
#[derive(Default)]
pub(crate) struct Evidences {
    pub(crate) against_random: Vec<MatchRecord>,
    pub(crate) against_search: Vec<MatchRecord>,
    pub(crate) unsound: usize,
    /// For the first few runs: the share of optimal moves against depth.
    pub(crate) late_positions: Vec<Vec<(f64, f64)>>,
    /// The first run that is proved unsound, or else the first.
    pub(crate) example: Option<(usize, Evidence)>,
}

/// One agent's runs on one game, judged on another.
#[derive(Clone, Copy, Default)]
pub(crate) struct Judged {
    pub(crate) runs: usize,
    pub(crate) sound: usize,
    pub(crate) exploitability: Exploitability,
    pub(crate) random_wins: f64,
}

impl Judged {
    /// Only if every run has one.
    pub(crate) fn whole_exploitability(&self) -> Exploitability {
        Some(self.exploitability).filter(|it| it.runs == self.runs).unwrap_or_default()
    }
}
