//! The sampled evidence on games that are too large to list, gathered over the runs.

use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use super::findings::Findings;
use crate::experiment::store::evidence::EvidenceLine;
use crate::experiment::store::results;
use crate::support::error::Result;
use crate::verify::{Evidence, MatchRecord};

/// The games and agents whose evidence is shown in full.
const MOST_EXAMPLES: usize = 200;
/// The runs whose accuracy by depth is kept.
pub(crate) const MOST_RUNS_DRAWN: usize = 10;

/// The evidence on one agent's runs on one game.
#[derive(Default)]
pub(crate) struct EvidenceTally {
    pub(crate) against_random: Vec<MatchRecord>,
    pub(crate) against_search: Vec<MatchRecord>,
    pub(crate) unsound: usize,
    /// For the first few runs: the share of optimal moves against depth.
    pub(crate) late_positions: Vec<Vec<(f64, f64)>>,
    /// The first run that is proved unsound, or else the first.
    pub(crate) example: Option<(usize, Evidence)>,
}

impl EvidenceTally {
    /// The mean share of wins against random play, and against the search opponent.
    pub(crate) fn wins(&self) -> [Option<f64>; 2] {
        [&self.against_random, &self.against_search].map(mean_wins)
    }
}

/// An agent's runs in the games that are too large to list.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct EvidenceSummary {
    /// How many there are.
    pub runs: usize,
    /// How many of them some games prove not to be sound.
    pub unsound: usize,
    /// Their mean share of wins against random play.
    pub random_wins: f64,
    /// The same against the search opponent, if they met it.
    pub search_wins: Option<f64>,
}

/// The mean share of wins.
fn mean_wins<'a>(records: impl IntoIterator<Item = &'a MatchRecord>) -> Option<f64> {
    ndarray::Array1::from_iter(records.into_iter().map(|record| record.rates.wins)).mean()
}

impl Findings<'_> {
    pub(super) fn read_evidence(&mut self, folder: &Path) -> Result<()> {
        let mut examples = 0;
        for line in results::evidence(folder)? {
            let EvidenceLine { game, agent, run, evidence } = line?;
            let place = [self.index.game(&game.into())?, self.index.agent(&agent.into())?];
            let runs = self.pairings[place].evidence.get_or_insert_default();
            runs.against_random.push(evidence.against_random);
            runs.against_search.extend(evidence.against_search);
            runs.unsound += usize::from(evidence.unsound);
            if runs.late_positions.len() < MOST_RUNS_DRAWN {
                let points = evidence.late_positions.iter().filter_map(|range| {
                    let middle = (range.depth[0] + range.depth[1]) as f64 / 2.0;
                    Some((middle, range.accuracy.optimal_share?))
                });
                runs.late_positions.push(points.collect());
            }
            let is_better = |(_, kept): &(usize, Evidence)| evidence.unsound && !kept.unsound;
            if runs.example.as_ref().map_or(examples < MOST_EXAMPLES, is_better) {
                examples += usize::from(runs.example.replace((run, evidence)).is_none());
            }
        }
        Ok(())
    }

    /// An agent's mean share of wins against the search opponent, in some games.
    pub(crate) fn search_wins(&self, games: Range<usize>, agent: usize) -> Option<f64> {
        let tallies = games.filter_map(|game| self.pairings[[game, agent]].evidence.as_ref());
        mean_wins(tallies.flat_map(|runs| &runs.against_search))
    }

    pub(crate) fn evidence_summary(&self, agent: usize) -> Option<EvidenceSummary> {
        let all = || self.pairings.column(agent).into_iter().filter_map(|it| it.evidence.as_ref());
        Some(EvidenceSummary {
            runs: all().map(|runs| runs.against_random.len()).sum(),
            unsound: all().map(|runs| runs.unsound).sum(),
            random_wins: mean_wins(all().flat_map(|runs| &runs.against_random))?,
            search_wins: self.search_wins(0..self.truths.len(), agent),
        })
    }
}
