//! One game's checkpoints and openings, read in step and reduced over the runs.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::path::Path;

use indexmap::IndexMap;

use super::percentile;
use crate::experiment::statistics::findings::{CostUnit, Findings};
use crate::experiment::store::migrations::columns;
use crate::experiment::store::results;
use crate::experiment::store::rows::{CsvRow, OpeningRow, StatsRow, Text};
use crate::support::error::Result;

/// Wins, draws and losses in training, the same in self-play, exploitability, and wins against random
/// play. NaN is "none".
type Metrics = [f32; 8];

#[derive(Clone)]
struct CheckpointMetrics {
    /// The same in every run, as the costs need not be.
    planned: u64,
    /// By unit.
    costs: [u64; 2],
    figures: Metrics,
}

/// The mean, and the 10th and 90th percentiles.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    pub(crate) mean: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Spread {
    fn of(values: impl Iterator<Item = f32>) -> Option<Self> {
        let mut values: Vec<f64> =
            values.filter(|value| value.is_finite()).map(f64::from).collect();
        values.sort_by(f64::total_cmp);
        let mean = ndarray::aview1(&values).mean()?;
        Some(Self { mean, low: percentile(&values, 0.1), high: percentile(&values, 0.9 + 1e-6) })
    }
}

/// A figure against the cost of training.
pub(crate) type Curve = Vec<(f64, Spread)>;

#[derive(Default)]
pub(crate) struct OpeningHistory {
    pub(crate) true_value: Option<f64>,
    /// By run.
    pub(crate) learned: Vec<f32>,
    /// Against the cost of training, in the first run.
    pub(crate) beads: Vec<(f64, f64)>,
}

impl OpeningHistory {
    pub(crate) fn learned_spread(&self) -> Option<Spread> {
        Spread::of(self.learned.iter().copied())
    }
}

/// One agent's learning of one game.
#[derive(Default)]
pub(crate) struct LearningCurves {
    pub(crate) training: [Curve; 3],
    pub(crate) self_play: [Curve; 3],
    /// By unit. The other curves are in the leading one.
    pub(crate) exploitability: [Curve; 2],
    pub(crate) random_wins: Curve,
    /// Those of the longest run.
    pub(crate) games: u64,
    pub(crate) openings: IndexMap<String, OpeningHistory>,
}

/// Gives each wanted game with its agents' histories, and holds one game's rows at a time.
pub(crate) fn read<'a>(
    folder: &'a Path,
    findings: &'a Findings<'a>,
    wanted: &'a [bool],
) -> Result<impl Iterator<Item = Result<(usize, Vec<LearningCurves>)>> + Send> {
    let mut stats = results::rows::<StatsRow>(folder)?.peekable();
    let mut openings = results::rows::<OpeningRow>(folder)?.peekable();
    let mut read_game = move |game: usize| {
        let mut runs =
            vec![BTreeMap::<usize, Vec<CheckpointMetrics>>::new(); findings.records.len()];
        rows_of(
            game,
            &mut stats,
            |row| &row.game,
            folder,
            findings,
            |row| {
                if wanted[game] {
                    let checkpoints =
                        runs[findings.index.agent(&row.agent)?].entry(row.run).or_default();
                    checkpoints.push(CheckpointMetrics {
                        planned: columns::planned_checkpoint(&row),
                        costs: [row.steps.unwrap_or(0), row.episodes],
                        figures: figures(&row),
                    });
                }
                Ok(())
            },
        )?;
        let mut histories: Vec<LearningCurves> =
            runs.iter().map(|runs| curves(runs, findings.unit)).collect();
        rows_of(
            game,
            &mut openings,
            |row| &row.game,
            folder,
            findings,
            |row| {
                let history = &mut histories[findings.index.agent(&row.agent)?];
                let opening = history.openings.entry(row.opening.0).or_default();
                opening.true_value = row.true_value;
                opening.learned.extend(row.learned_value.map(|value| value as f32));
                let cost = [row.steps.unwrap_or(0), row.episodes][findings.unit as usize];
                opening
                    .beads
                    .extend(row.beads.filter(|_| row.run == 1).map(|beads| (cost as f64, beads)));
                Ok(())
            },
        )?;
        Ok(wanted[game].then_some((game, histories)))
    };
    Ok((0..wanted.len()).filter_map(move |game| read_game(game).transpose()))
}

/// Takes the rows at the front of the file that belong to `game`.
fn rows_of<R: CsvRow>(
    game: usize,
    rows: &mut Peekable<impl Iterator<Item = Result<R>>>,
    game_of: fn(&R) -> &Text,
    folder: &Path,
    findings: &Findings<'_>,
    mut visit: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let is_later = |row: &R| findings.index.game(game_of(row)).is_ok_and(|found| found > game);
    while let Some(row) = rows.next_if(|row| !row.as_ref().is_ok_and(is_later)).transpose()? {
        if findings.index.game(game_of(&row))? < game {
            return Err(results::damaged(&folder.join(R::FILE), &"its games are out of order"));
        }
        visit(row)?;
    }
    Ok(())
}

fn figures(row: &StatsRow) -> Metrics {
    [
        row.training_wins,
        row.training_draws,
        row.training_losses,
        Some(row.self_play_wins),
        Some(row.self_play_draws),
        Some(row.self_play_losses),
        row.exploitability,
        Some(row.random_wins),
    ]
    .map(|figure| figure.map_or(f32::NAN, |figure| figure as f32))
}

/// The last figures of a run that stopped early are carried forward, or later means would cover
/// only the runs that failed. A checkpoint lies at the mean cost of the runs that reached it.
fn curves(runs: &BTreeMap<usize, Vec<CheckpointMetrics>>, unit: CostUnit) -> LearningCurves {
    let mut times = BTreeMap::<u64, Vec<[u64; 2]>>::new();
    for checkpoint in runs.values().flatten() {
        times.entry(checkpoint.planned).or_default().push(checkpoint.costs);
    }
    let curve = |figure: usize, unit: CostUnit| -> Curve {
        let point = |(&time, costs): (&u64, &Vec<[u64; 2]>)| {
            let latest = runs
                .values()
                .filter_map(|run| run[..run.partition_point(|it| it.planned <= time)].last());
            let cost = costs.iter().map(|costs| costs[unit as usize] as f64).sum::<f64>();
            Some((cost / costs.len() as f64, Spread::of(latest.map(|it| it.figures[figure]))?))
        };
        let mut points: Curve = times.iter().filter_map(point).collect();
        points.dedup_by(|later, earlier| later.0 == earlier.0);
        points
    };
    LearningCurves {
        training: [0, 1, 2].map(|figure| curve(figure, unit)),
        self_play: [3, 4, 5].map(|figure| curve(figure, unit)),
        exploitability: [CostUnit::Steps, CostUnit::Games].map(|unit| curve(6, unit)),
        random_wins: curve(7, unit),
        games: runs
            .values()
            .filter_map(|run| run.last())
            .map(|last| last.costs[CostUnit::Games as usize])
            .max()
            .unwrap_or(0),
        openings: IndexMap::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_stopped_early_still_counts_and_checkpoints_lie_at_their_mean_steps() {
        let at = |planned, steps, figure| CheckpointMetrics {
            planned,
            costs: [steps, planned],
            figures: [figure; 8],
        };
        let runs = [(1, vec![at(10, 70, 0.0)]), (2, vec![at(10, 90, 1.0), at(100, 900, 0.5)])];
        let [curve, _] = curves(&runs.into(), CostUnit::Steps).exploitability;
        let points: Vec<_> =
            curve.iter().map(|&(at, Spread { mean, low, high })| [at, mean, low, high]).collect();
        assert_eq!(points, [[80.0, 0.5, 0.0, 1.0], [900.0, 0.25, 0.0, 0.5]]);
    }
}
