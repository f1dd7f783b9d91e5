//! Estimates over runs, with intervals that assume nothing of how the scores are distributed.
//!
//! Runs are few, and their scores are mostly tied or infinite, so bootstrap intervals would be too
//! narrow. Each interval here is built from those of binomial shares.

mod blunder_ranking;
pub(crate) mod blunders;
pub(crate) mod comparison;
pub(crate) mod evidence;
pub(crate) mod exploitability;
pub(crate) mod findings;
pub(crate) mod history;
pub(crate) mod permutation;
pub(crate) mod progress;
pub(crate) mod ranking;
pub(crate) mod ratings;
pub(crate) mod standings;
#[cfg(test)]
mod tests;
pub(crate) mod transfer;

use ndarray::Array1;

use crate::verify::wilson;

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub(crate) value: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

/// The least of the `sorted` values that has `share` of them at or below it.
pub(crate) fn percentile<T: Copy>(sorted: &[T], share: f64) -> T {
    let rank = (share * sorted.len() as f64 - 1e-9).ceil() as usize;
    sorted[rank.clamp(1, sorted.len()) - 1]
}

/// Wilson's interval with continuity correction (Newcombe, 1998, method 4).
fn binomial(share: f64, trials: usize) -> Estimate {
    let half = 0.5 / trials as f64;
    Estimate {
        value: share,
        low: wilson((share - half).max(0.0), trials as f64).0,
        high: wilson((share + half).min(1.0), trials as f64).1,
    }
}

/// The scores of all games, sorted; `None` if there are none. The sample is stratified by game,
/// which only lowers the variance, so binomial intervals stay valid (Hoeffding, 1956).
fn pooled(games: &[&[f64]]) -> Option<Vec<f64>> {
    let mut scores = games.concat();
    scores.sort_by(f64::total_cmp);
    (!scores.is_empty()).then_some(scores)
}

/// For each order statistic of `count` scores, the highest quantile for which it is an upper
/// confidence bound. By symmetry, counting from the other end gives the lower bounds.
fn bounded_quantiles(count: usize) -> impl Iterator<Item = f64> {
    (1..=count).map(move |rank| binomial(rank as f64 / count as f64, count).low)
}

/// The mean of the middle half of some scores from 0 to 1: a quarter of them, rounded down, is dropped
/// at each end. Each end of the interval is the mean of that end for the quantiles of the middle half.
pub(crate) fn interquartile_mean(games: &[&[f64]]) -> Option<Estimate> {
    let scores = pooled(games)?;
    let middle = &scores[scores.len() / 4..scores.len() - scores.len() / 4];
    let value = middle.iter().sum::<f64>() / middle.len() as f64;
    let (mut done, mut low, mut high) = (0.25, 0.0, 0.0);
    for (rank, quantile) in bounded_quantiles(scores.len()).enumerate() {
        let quantile = quantile.clamp(0.25, 0.75);
        let weight = 2.0 * (quantile - std::mem::replace(&mut done, quantile));
        low += weight * scores[scores.len() - 1 - rank];
        high += weight * scores[rank];
    }
    // The quantiles that no score bounds may be as low as 0, or as high as 1.
    Some(Estimate { value, low, high: high + 2.0 * (0.75 - done) })
}

/// The least cost that half of the runs reach. Infinite costs, for "never", count like others. The
/// interval lies between two of the costs, and with under six runs it goes from 0 to never.
pub(crate) fn median(games: &[&[f64]]) -> Option<Estimate> {
    let costs = pooled(games)?;
    let rank = bounded_quantiles(costs.len()).position(|quantile| quantile >= 0.5);
    Some(Estimate {
        value: percentile(&costs, 0.5),
        low: rank.map_or(0.0, |rank| costs[costs.len() - 1 - rank]),
        high: rank.map_or(f64::INFINITY, |rank| costs[rank]),
    })
}

/// For each of the `scores`, twice the number of `others` that are lower, a tie counting half.
pub(super) fn doubled_ranks(scores: &[f64], others: &[f64]) -> Vec<usize> {
    let others = pooled(&[others]).unwrap_or_default();
    let rank = |score| {
        others.partition_point(|other| other < score)
            + others.partition_point(|other| other <= score)
    };
    scores.iter().map(rank).collect()
}

/// The chance that a run of the first setting scores lower than a run of the second on the same
/// game, a tie counting half, averaged over the games that both have scores for.
///
/// This is the Mann-Whitney statistic. With m and n runs, its variance is at most that of a
/// binomial share of min(m, n) trials (Birnbaum and Klose, 1957). The bound is reached where one
/// setting always has the same score.
pub(crate) fn chance_of_lower(games: &[[&[f64]; 2]]) -> Option<Estimate> {
    let games = games.iter().filter(|pair| pair.iter().all(|scores| !scores.is_empty()));
    let chances = games.clone().map(|[first, second]| {
        let wins: usize = doubled_ranks(second, first).into_iter().sum();
        wins as f64 / (2 * first.len() * second.len()) as f64
    });
    let chances = Array1::from_iter(chances);
    // Games count equally, so where their runs differ in number it is the harmonic mean that counts.
    let variance: f64 =
        games.map(|[first, second]| (first.len().min(second.len()) as f64).recip()).sum();
    let trials = (chances.len().pow(2) as f64 / variance).round() as usize;
    chances.mean().map(|chance| binomial(chance, trials))
}
