//! The agents side by side, over all games.

use std::collections::BTreeMap;
use std::path::Path;

use ndarray::Array2;

use super::comparison::Scores;
use super::findings::Findings;
use super::permutation::PermutationTest;
use crate::experiment::store::results;
use crate::experiment::store::rows::{
    ALL_GAMES, ComparisonRow, CrossPlayRow, DiagnosisRow, Measure, SummaryRow,
};
use crate::game::Player;
use crate::support::error::Result;

pub(crate) struct Standings {
    /// By agent, over all games.
    pub(crate) summary: Vec<SummaryRow>,
    /// The median cost until first sound, by game and agent. The last row is for all games.
    pub(crate) until_sound: Array2<Option<f64>>,
    pub(crate) comparisons: Vec<ComparisonRow>,
    pub(super) contest: PermutationTest,
    /// Player 1's mean result beyond the true one, by the agents in the two seats.
    pub(crate) cross_play: Option<Array2<Option<f64>>>,
    /// By agent and cause.
    pub(crate) advice: BTreeMap<(usize, String), String>,
}

impl Standings {
    pub(crate) fn read(folder: &Path, findings: &Findings<'_>) -> Result<Self> {
        let games = findings.truths.len();
        let mut until_sound = Array2::default((games + 1, findings.records.len()));
        for row in results::rows::<SummaryRow>(folder)? {
            let row = row?;
            let game =
                if row.game.0 == ALL_GAMES { games } else { findings.index.game(&row.game)? };
            until_sound[[game, findings.index.agent(&row.agent)?]] =
                [row.until_sound_steps_median, row.until_sound_median][findings.unit as usize];
        }
        // From the runs themselves, since the intervals in an older folder are too narrow.
        let scores = Scores::read(folder, findings.design)?;
        let (summary, comparisons) = scores.overall();
        let mut advice = BTreeMap::new();
        for row in results::rows::<DiagnosisRow>(folder)? {
            let row = row?;
            advice.entry((findings.index.agent(&row.agent)?, row.cause.0)).or_insert(row.advice.0);
        }
        Ok(Self {
            summary,
            until_sound,
            comparisons,
            contest: scores
                .contest([Measure::UntilSoundSteps, Measure::UntilSound][findings.unit as usize]),
            cross_play: cross_play(folder, findings)?,
            advice,
        })
    }
}

/// Games are measured against their true outcome, so that those of different outcomes can be averaged.
fn cross_play(folder: &Path, findings: &Findings<'_>) -> Result<Option<Array2<Option<f64>>>> {
    let mut totals = BTreeMap::<[usize; 2], (f64, f64)>::new();
    for row in results::rows::<CrossPlayRow>(folder)? {
        let row = row?;
        let Some(truth) = findings.truths[findings.index.game(&row.game)?] else { continue };
        let seats = [findings.index.agent(&row.player_1)?, findings.index.agent(&row.player_2)?];
        let (sum, count) = totals.entry(seats).or_default();
        *sum += row.wins - row.losses - f64::from(truth.value_for(Player::One));
        *count += 1.0;
    }
    let mean = |(first, second)| totals.get(&[first, second]).map(|(sum, count)| sum / count);
    Ok((!totals.is_empty()).then(|| Array2::from_shape_fn([findings.records.len(); 2], mean)))
}
