//! One game's rows, read in step and reduced over the runs.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::path::Path;

use indexmap::IndexMap;

use super::percentile;
use crate::experiment::statistics::findings::{CostUnit, Findings};
use crate::experiment::store::migrations::columns;
use crate::experiment::store::results;
use crate::experiment::store::rows::{
    BlunderRow, CsvRow, MetricRow, OpeningRow, RatingRow, StatsRow, Text,
};
use crate::support::error::Result;

/// Wins, draws and losses in training, the same in self-play, exploitability, wins against random
/// play, the blunder rate and the value error. NaN is "none".
type Metrics = [f32; 10];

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
    pub(crate) blunders: Curve,
    pub(crate) value_error: Curve,
    /// Against depth, at the end of training: its blunder rate, and that of random play.
    pub(crate) by_depth: [Curve; 2],
    /// Its rating, and its blunder rate at the same checkpoints.
    pub(crate) ratings: [Curve; 2],
    /// What it reports of itself, by name.
    pub(crate) metrics: BTreeMap<String, Curve>,
    pub(crate) openings: IndexMap<String, OpeningHistory>,
}

/// Points of several runs, by a key that is the same in each.
#[derive(Default)]
struct Series(BTreeMap<u64, Vec<(f64, f32)>>);

impl Series {
    fn add(&mut self, key: u64, across: f64, figure: Option<f64>) {
        self.0.entry(key).or_default().extend(figure.map(|figure| (across, figure as f32)));
    }

    fn curve(self) -> Curve {
        let point = |points: Vec<(f64, f32)>| {
            let across = points.iter().map(|point| point.0).sum::<f64>() / points.len() as f64;
            Some((across, Spread::of(points.into_iter().map(|point| point.1))?))
        };
        self.0.into_values().filter_map(point).collect()
    }
}

/// What becomes the curves of these names in [`LearningCurves`].
#[derive(Default)]
struct Observations {
    by_depth: [Series; 2],
    ratings: [Series; 2],
    metrics: BTreeMap<String, Series>,
}

/// Gives each wanted game with its agents' histories, and holds one game's rows at a time.
pub(crate) fn read<'a>(
    folder: &'a Path,
    findings: &'a Findings<'a>,
    wanted: &'a [bool],
) -> Result<impl Iterator<Item = Result<(usize, Vec<LearningCurves>)>> + Send> {
    let mut stats = results::rows::<StatsRow>(folder)?.peekable();
    let mut openings = results::rows::<OpeningRow>(folder)?.peekable();
    let mut blunders = results::rows_if_any::<BlunderRow>(folder)?.peekable();
    let mut ratings = results::rows_if_any::<RatingRow>(folder)?.peekable();
    let mut metrics = results::rows_if_any::<MetricRow>(folder)?.peekable();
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
        let agent = |name: &Text| findings.index.agent(name);
        let cost = |steps: Option<u64>, episodes| {
            [steps.unwrap_or(0), episodes][findings.unit as usize] as f64
        };
        let mut found = Vec::from_iter(runs.iter().map(|_| Observations::default()));
        rows_of(
            game,
            &mut blunders,
            |row| &row.game,
            folder,
            findings,
            |row| {
                let (at, depth) =
                    (agent(&row.agent)?, (row.depth_from + row.depth_to) as f64 / 2.0);
                if runs[at]
                    .get(&row.run)
                    .and_then(|run| run.last())
                    .is_some_and(|it| it.planned == row.checkpoint)
                {
                    let figures = [row.blunder_rate, row.random_blunder_rate];
                    found[at]
                        .by_depth
                        .iter_mut()
                        .zip(figures)
                        .for_each(|(all, it)| all.add(row.depth_from, depth, it));
                }
                Ok(())
            },
        )?;
        rows_of(
            game,
            &mut ratings,
            |row| &row.game,
            folder,
            findings,
            |row| {
                let (planned, cost) = (row.checkpoint.unwrap_or(0), cost(row.steps, row.episodes));
                let figures = found[agent(&row.agent)?]
                    .ratings
                    .iter_mut()
                    .zip([Some(row.elo), row.blunder_rate]);
                figures.for_each(|(all, figure)| all.add(planned, cost, figure));
                Ok(())
            },
        )?;
        rows_of(
            game,
            &mut metrics,
            |row| &row.game,
            folder,
            findings,
            |row| {
                let series = found[agent(&row.agent)?].metrics.entry(row.metric.0).or_default();
                series.add(row.checkpoint, cost(row.steps, row.episodes), row.value);
                Ok(())
            },
        )?;
        for (history, Observations { by_depth, ratings, metrics }) in
            histories.iter_mut().zip(found)
        {
            (history.by_depth, history.ratings) =
                (by_depth.map(Series::curve), ratings.map(Series::curve));
            history.metrics =
                metrics.into_iter().map(|(name, series)| (name, series.curve())).collect();
        }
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
        row.blunder_rate,
        row.value_error,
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
        blunders: curve(8, unit),
        value_error: curve(9, unit),
        ..LearningCurves::default()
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
            figures: [figure; 10],
        };
        let runs = [(1, vec![at(10, 70, 0.0)]), (2, vec![at(10, 90, 1.0), at(100, 900, 0.5)])];
        let [curve, _] = curves(&runs.into(), CostUnit::Steps).exploitability;
        let points: Vec<_> =
            curve.iter().map(|&(at, Spread { mean, low, high })| [at, mean, low, high]).collect();
        assert_eq!(points, [[80.0, 0.5, 0.0, 1.0], [900.0, 0.25, 0.0, 0.5]]);
    }
}
