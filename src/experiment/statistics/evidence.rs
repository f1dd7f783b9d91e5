//! The sampled evidence on games that are too large to list, gathered over the runs.

use std::path::Path;

use ndarray::{Array1, Array2};
use serde::Serialize;

use crate::experiment::config::design::Design;
use crate::experiment::store::evidence::EvidenceLine;
use crate::experiment::store::results::{self, NameIndex};
use crate::support::error::Result;
use crate::verify::{Evidence, MatchRecord};

/// The games and agents whose evidence is shown in full.
const MOST_EXAMPLES: usize = 200;

/// The evidence on one agent's runs on one game.
#[derive(Default)]
pub(crate) struct EvidenceTally {
    pub(crate) against_random: Vec<MatchRecord>,
    pub(crate) against_search: Vec<MatchRecord>,
    pub(crate) unsound: usize,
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
    Array1::from_iter(records.into_iter().map(|record| record.rates.wins)).mean()
}

/// By game and agent.
pub(super) fn read(
    folder: &Path,
    design: &Design,
    index: &NameIndex<'_>,
) -> Result<Array2<Option<Box<EvidenceTally>>>> {
    let mut tallies =
        Array2::<Option<Box<EvidenceTally>>>::default((design.games.len(), design.agents.len()));
    let mut examples = 0;
    for line in results::evidence(folder)? {
        let EvidenceLine { game, agent, run, evidence } = line?;
        let place = [index.game(&game.into())?, index.agent(&agent.into())?];
        let runs = tallies[place].get_or_insert_default();
        runs.against_random.push(evidence.against_random);
        runs.against_search.extend(evidence.against_search);
        runs.unsound += usize::from(evidence.unsound);
        let is_better = |(_, kept): &(usize, Evidence)| evidence.unsound && !kept.unsound;
        if runs.example.as_ref().map_or(examples < MOST_EXAMPLES, is_better) {
            examples += usize::from(runs.example.replace((run, evidence)).is_none());
        }
    }
    Ok(tallies)
}

impl EvidenceSummary {
    /// `None` if there is no run.
    pub(super) fn of<'a>(tallies: impl Iterator<Item = &'a EvidenceTally> + Clone) -> Option<Self> {
        let all = || tallies.clone();
        Some(Self {
            runs: all().map(|runs| runs.against_random.len()).sum(),
            unsound: all().map(|runs| runs.unsound).sum(),
            random_wins: mean_wins(all().flat_map(|runs| &runs.against_random))?,
            search_wins: mean_wins(all().flat_map(|runs| &runs.against_search)),
        })
    }
}
