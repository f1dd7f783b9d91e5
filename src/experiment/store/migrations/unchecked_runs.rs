//! Whether a resumed experiment can keep a run that was stored before there were checksums.

use std::path::Path;

use crate::agents::Amount;
use crate::experiment::config::configuration::Experiment;
use crate::experiment::config::design::{Checkpoints, Design, RunId};
use crate::experiment::store::outcomes::RunRows;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::verify::Verifier;

/// Weights and figures are both stored rounded.
const TOLERANCE: f64 = 1e-6;

pub(crate) struct OlderRuns<'a> {
    experiment: &'a Experiment,
    folder: &'a Path,
    /// That of the game which was asked about last.
    verifier: Option<(usize, Verifier)>,
}

impl<'a> OlderRuns<'a> {
    pub(crate) fn new(experiment: &'a Experiment, folder: &'a Path) -> Self {
        Self { experiment, folder, verifier: None }
    }

    pub(crate) fn can_keep(&mut self, id: RunId, rows: &RunRows, budget: &Budget) -> Result<bool> {
        if !has_planned_checkpoints(&self.experiment.design, id, rows) {
            return Ok(false);
        }
        let plays_as_recorded = self.plays_as_recorded(id, rows, budget).unwrap_or(false);
        budget.check().map(|()| plays_as_recorded)
    }

    /// Only its figures can show that a policy has lost whole rows, so it is verified again.
    fn plays_as_recorded(&mut self, id: RunId, rows: &RunRows, budget: &Budget) -> Result<bool> {
        let is_exact = rows.verdict.optimal_share.is_some() && !rows.verdict.policy.0.is_empty();
        let Some(last) = rows.stats.last().filter(|_| is_exact) else { return Ok(true) };
        let verifier = match self.verifier.take().filter(|(game, _)| *game == id.game) {
            Some((_, verifier)) => verifier,
            None => Verifier::within(&self.experiment.games[id.game], budget)?,
        };
        let (_, verifier) = self.verifier.insert((id.game, verifier));
        let path = self.folder.join(self.experiment.design.policy_file(id));
        let policy = verifier.read_policy(&path, budget)?;
        let found = verifier.verify_within(&policy, rows.verdict.seed, budget)?;
        let figures = [
            (found.optimal_share, last.optimal_share),
            (found.exploitability, last.exploitability),
            (Some(found.self_play.wins), Some(last.self_play_wins)),
            (Some(found.self_play.draws), Some(last.self_play_draws)),
        ];
        Ok(figures.iter().all(|(now, then)| {
            now.zip(*then).is_some_and(|(now, then)| (now - then).abs() < TOLERANCE)
        }))
    }
}

/// An older release dropped checkpoints that were rounded to the same number.
pub(crate) fn has_planned_checkpoints(design: &Design, id: RunId, rows: &RunRows) -> bool {
    let (Checkpoints::Count(_), Amount::Games(_)) = (&design.checkpoints, design.amount_of(id))
    else {
        return true;
    };
    let planned = design.checkpoints.plan(design.amount_of(id), design.seed).stops(|| None);
    rows.stats.iter().zip(planned).all(|(row, episodes)| row.episodes == episodes)
}
