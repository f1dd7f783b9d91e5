//! A policy's blunders on a test set.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::mistakes::Mistakes;
use super::{MoveKind, TestSet};
use crate::agents::Baseline;
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::verify::Verifier;
use crate::verify::policy::Strategy;
use crate::verify::query::PolicyQuery;
use crate::verify::verdict::{tidy, wilson};

/// Where there are more depths than this, neighbours are scored together.
const MOST_DEPTH_RANGES: u32 = 16;
const FEWEST_AT_ONCE: usize = 256;

/// How a policy moves in some test positions. Without any, every figure is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blunders {
    /// How many positions there are.
    pub test_positions: Option<u64>,
    /// The mean over them of the chance that its move does not keep the outcome.
    pub blunder_rate: Option<f64>,
    /// The 95% interval of that, for all the positions that these were drawn from.
    pub blunder_interval: Option<[f64; 2]>,
    /// The blunder rate of random play in the same positions.
    pub random_blunder_rate: Option<f64>,
    /// In a combination, the part of `blunder_rate` that is on boards with no right move. The rest is
    /// wrong moves on a right board.
    pub wrong_board_rate: Option<f64>,
    /// The mean distance of its own value from the mover's true result, if it has values.
    pub value_error: Option<f64>,
}

/// The [`Blunders`] in the positions of a range of depths.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DepthBlunders {
    /// The fewest and the most moves that have been played.
    pub depth: [u64; 2],
    /// The figures.
    #[serde(flatten)]
    pub blunders: Blunders,
}

/// A policy on a test set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestScore {
    /// Over the whole set.
    #[serde(flatten)]
    pub blunders: Blunders,
    /// Earliest first. Positions whose depth is not known are in none.
    #[serde(default)]
    pub by_depth: Vec<DepthBlunders>,
    /// How the positions were chosen: `all`, `uniform`, `random play` or `given`.
    pub test_method: Option<String>,
    /// What the set leaves out, or why there are no figures.
    pub test_omitted: Option<String>,
    /// Whether that is because of a limit on memory or time.
    #[serde(skip)]
    pub(crate) met_limit: bool,
}

impl TestScore {
    fn omitted(cause: &str) -> Self {
        Self { test_omitted: Some(cause.to_owned()), ..Self::default() }
    }

    fn stopped(limit: &Error) -> Self {
        Self { met_limit: true, ..Self::omitted(limit.message()) }
    }
}

/// What a policy does in one case.
#[derive(Clone, Copy)]
pub(crate) struct Answer {
    pub(crate) case: usize,
    /// The chance of a move that does not keep the outcome, and of one on a wrong board.
    pub(crate) blunder: f64,
    wrong_board: f64,
    /// The likeliest of those moves, if there is any.
    pub(super) played: Option<usize>,
    pub(super) value: Option<f64>,
}

impl Verifier {
    /// Scores one `seat`, or both.
    pub(crate) fn score(
        &self,
        strategy: Strategy<'_>,
        seat: Option<Player>,
        budget: &Budget,
    ) -> Result<(TestScore, Option<Mistakes>)> {
        let set = match self.test_set(budget)? {
            None => return Ok((TestScore::default(), None)),
            Some(Err(limit)) => return Ok((TestScore::stopped(&limit), None)),
            Some(Ok(set)) => set,
        };
        if let Strategy::Baseline(Baseline::Follow) = strategy {
            return Ok((TestScore::omitted(NO_LAST_MOVE), None));
        }
        let (query, mut answers) = (&mut self.query(strategy, budget)?, Vec::new());
        let asked = set.ask(query, seat, &mut answers, &budget.with_time_in_reserve());
        if let Err(limit) = budget.excusing_limits(asked)? {
            return Ok((TestScore::stopped(&limit), None));
        }
        let no_position = answers.is_empty().then(|| match set.cases.is_empty() {
            true => "no decisive position was found".to_owned(),
            false => "no test position has the policy to move".to_owned(),
        });
        let score = TestScore {
            blunders: set.blunders(&answers),
            by_depth: set.by_depth(&answers),
            test_method: Some(set.method.to_owned()),
            test_omitted: set.omitted.clone().or(no_position),
            met_limit: false,
        };
        Ok((score, Some(Mistakes::new(set, answers))))
    }
}

pub(crate) const NO_LAST_MOVE: &str = "`follow` depends on the last move, which a position lacks";

impl TestSet {
    /// Adds the answer for each case of a `seat`, or of both. Those before a limit are kept.
    pub(crate) fn ask(
        &self,
        query: &mut PolicyQuery<'_>,
        seat: Option<Player>,
        answers: &mut Vec<Answer>,
        budget: &Budget,
    ) -> Result<()> {
        let is_own = |&at: &usize| seat.is_none() || self.cases[at].position.player() == seat;
        let own = Vec::from_iter((0..self.cases.len()).filter(is_own));
        let task = budget.task("positions judged", Some(own.len() as u64));
        let batch = Some(query.batch_size()).filter(|&size| size > 1).unwrap_or(FEWEST_AT_ONCE);
        for own in own.chunks(batch) {
            budget.check()?;
            query.forget_all_but(std::iter::empty(), budget)?;
            let cases = own.iter().map(|&at| (&self.cases[at].position, &self.cases[at].choices));
            let found = query.weigh_and_value(&Vec::from_iter(cases))?;
            answers.extend(own.iter().zip(found).map(|(&case, (weights, value))| {
                let moves = || self.cases[case].moves.iter().zip(&weights).enumerate();
                let wrong = || moves().filter(|(_, (kind, _))| **kind != MoveKind::Right);
                let total: f64 = weights.iter().sum();
                let on_wrong_boards =
                    moves().filter(|(_, (kind, _))| **kind == MoveKind::WrongBoard);
                let likeliest = wrong().filter(|(_, (_, weight))| **weight > 0.0);
                Answer {
                    case,
                    blunder: wrong().map(|(_, (_, weight))| weight).sum::<f64>() / total + 0.0,
                    wrong_board: on_wrong_boards.map(|(_, (_, it))| it).sum::<f64>() / total,
                    played: likeliest.min_by(|a, b| b.1.1.total_cmp(a.1.1)).map(|(at, _)| at),
                    value,
                }
            }));
            task.add(own.len() as u64);
        }
        Ok(())
    }

    pub(crate) fn blunders(&self, answers: &[Answer]) -> Blunders {
        let Some(first) = answers.first() else { return Blunders::default() };
        let count = answers.len() as f64;
        let mean = |figure: &dyn Fn(&Answer) -> Option<f64>| {
            answers.iter().map(figure).sum::<Option<f64>>().map(|sum| tidy(sum / count))
        };
        let rate = mean(&|answer| Some(answer.blunder)).unwrap_or(0.0);
        let squares = answers.iter().map(|answer| (answer.blunder - rate).powi(2)).sum();
        let is_combination = self.cases[first.case].position.as_game().boards().len() > 1;
        Blunders {
            test_positions: Some(answers.len() as u64),
            blunder_rate: Some(rate),
            blunder_interval: Some(interval(rate, squares, count, self.coverage)),
            random_blunder_rate: mean(&|answer| {
                let case = &self.cases[answer.case];
                Some(1.0 - case.right_moves() as f64 / case.moves.len() as f64)
            }),
            wrong_board_rate: mean(&|answer| is_combination.then_some(answer.wrong_board)),
            value_error: mean(&|answer| {
                Some((answer.value? - f64::from(self.cases[answer.case].value?)).abs())
            }),
        }
    }

    /// The ranges depend on the set alone.
    fn by_depth(&self, answers: &[Answer]) -> Vec<DepthBlunders> {
        let depths = || self.cases.iter().filter_map(|case| case.depth);
        let (Some(least), Some(most)) = (depths().min(), depths().max()) else { return Vec::new() };
        let width = (most - least) / MOST_DEPTH_RANGES + 1;
        let mut ranges = BTreeMap::<u32, Vec<Answer>>::new();
        for &answer in answers {
            if let Some(depth) = self.cases[answer.case].depth {
                ranges.entry(depth - (depth - least) % width).or_default().push(answer);
            }
        }
        let range = |(first, answers): (u32, Vec<Answer>)| DepthBlunders {
            depth: [first, most.min(first + width - 1)].map(u64::from),
            blunders: self.blunders(&answers),
        };
        ranges.into_iter().map(range).collect()
    }
}

/// Wilson's interval with the effective sample size (Kish, 1965), for a mean of `count` chances whose
/// squared deviations sum to `squares`.
///
/// Chances between 0 and 1 vary less than coin flips do, and so are worth more trials. One more
/// observation at the far end stands for a rare one that the sample has missed. The finite
/// population correction makes the interval a point once the `coverage` is whole.
fn interval(mean: f64, squares: f64, count: f64, coverage: f64) -> [f64; 2] {
    let of_a_coin = mean * (1.0 - mean);
    let variance = (squares + mean.max(1.0 - mean).powi(2)) / count;
    let trials = count * (of_a_coin / variance).max(1.0) / (1.0 - coverage);
    <[f64; 2]>::from(wilson(mean, trials)).map(tidy)
}
