//! How policies do on games that they were not trained on.

use std::path::Path;

use ndarray::Array2;
use serde::Serialize;

use super::exploitability::ExploitabilityTally;
use crate::experiment::config::design::Design;
use crate::experiment::store::results::{self, NameIndex};
use crate::experiment::store::rows::{CsvRow, TransferRow};
use crate::support::error::Result;
use crate::verify::Verdict;

/// One agent's runs on one game, judged on another.
#[derive(Clone, Copy, Default)]
pub(crate) struct TransferTally {
    runs: usize,
    sound: usize,
    exploitability: ExploitabilityTally,
    random_wins: f64,
}

impl TransferTally {
    /// Only if every run has one.
    fn whole_exploitability(&self) -> ExploitabilityTally {
        Some(self.exploitability).filter(|it| it.runs == self.runs).unwrap_or_default()
    }

    pub(crate) fn mean_exploitability(&self) -> Option<f64> {
        self.whole_exploitability().mean()
    }

    pub(crate) fn mean_random_wins(&self) -> f64 {
        self.random_wins / self.runs as f64
    }
}

/// How an agent's policies do on the games that they were not trained on.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct TransferSummary {
    /// The rows of `transfer.csv`: one for each run and each game that it is judged on.
    pub judged: usize,
    /// How many of them are sound.
    pub sound: usize,
    /// Their mean exploitability, in the games that give every run a figure.
    pub exploitability: Option<f64>,
    /// Their mean share of wins against random play.
    pub random_wins: f64,
}

/// By game and agent: a tally for each game of its `transfer`.
pub(super) fn read(
    folder: &Path,
    design: &Design,
    index: &NameIndex<'_>,
) -> Result<Array2<Vec<TransferTally>>> {
    let mut tallies = Array2::<Vec<_>>::default((design.games.len(), design.agents.len()));
    // Each run has a row for each game of its `transfer`, in order.
    let mut place = 0;
    for row in results::rows_if_any::<TransferRow>(folder)? {
        let row = row?;
        let (game, agent) = (index.game(&row.game)?, index.agent(&row.agent)?);
        let targets = &design.games[game].transfer;
        if targets.get(place).is_none_or(|target| target.game != row.judged_on.0) {
            let path = folder.join(TransferRow::FILE);
            return Err(results::damaged(&path, &"it has a row out of place"));
        }
        let all = &mut tallies[[game, agent]];
        all.resize(targets.len(), TransferTally::default());
        let judged = &mut all[place];
        judged.runs += 1;
        judged.sound += usize::from(row.verdict == Verdict::Sound);
        judged.exploitability =
            judged.exploitability.plus(ExploitabilityTally::of(row.exploitability));
        judged.random_wins += row.random_wins;
        place = (place + 1) % targets.len();
    }
    Ok(tallies)
}

impl TransferSummary {
    /// `None` if no run was judged.
    pub(super) fn of<'a>(tallies: impl Iterator<Item = &'a TransferTally> + Clone) -> Option<Self> {
        let all = || tallies.clone();
        let judged = Some(all().map(|judged| judged.runs).sum()).filter(|&runs| runs > 0)?;
        let exploitability =
            ExploitabilityTally::total(all().map(TransferTally::whole_exploitability));
        Some(Self {
            judged,
            sound: all().map(|judged| judged.sound).sum(),
            exploitability: exploitability.mean(),
            random_wins: all().map(|judged| judged.random_wins).sum::<f64>() / judged as f64,
        })
    }
}
