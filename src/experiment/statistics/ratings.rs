//! Elo ratings from games between pairs of players, by the model of Bradley and Terry (1952).
//!
//! A draw is half a win. Each player also gets one imagined draw, spread over its opponents, so that one
//! who wins every game still has a finite rating. Intervals come from the Bayesian bootstrap (Rubin, 1981)
//! over the openings, since the games of one opening are not independent. In it the imagined win and loss
//! are drawn from Jeffreys' prior.

use std::f64::consts::{LN_10, TAU};

use ndarray::Array2;

use super::{Estimate, percentile};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::random::Random;

const RESAMPLES: usize = 1000;
/// A fit ends once no strength changes by this share in a round.
const TOLERANCE: f64 = 1e-5;
const MOST_ROUNDS: usize = 10_000;

/// The games of two players.
pub(crate) struct PairResults {
    pub(crate) players: [usize; 2],
    /// For each opening: the first player's points, and the second's.
    pub(crate) points: Vec<[f64; 2]>,
}

/// Each player's rating. The `anchor` has 0, or without one the mean is 0.
pub(crate) fn ratings(
    players: usize,
    pairs: &[PairResults],
    anchor: Option<usize>,
    random: &mut Random,
    budget: &Budget,
) -> Result<Vec<Estimate>> {
    let openings = pairs.first().map_or(0, |pair| pair.points.len());
    let rate = |strengths: &mut [f64], weights: &[f64], imagined: &mut dyn FnMut() -> f64| {
        let mut points = Array2::zeros((players, players));
        for PairResults { players: [first, second], points: by_opening } in pairs {
            for (side, cell) in [[*first, *second], [*second, *first]].into_iter().enumerate() {
                let won =
                    by_opening.iter().zip(weights).map(|(points, weight)| points[side] * weight);
                points[cell] = won.sum::<f64>() + imagined() / (players - 1) as f64;
            }
        }
        fit(&points, strengths);
        let elo = Vec::from_iter(strengths.iter().map(|strength| 400.0 * strength.ln() / LN_10));
        let zero = anchor.map_or(elo.iter().sum::<f64>() / players as f64, |anchor| elo[anchor]);
        Vec::from_iter(elo.iter().map(|elo| elo - zero))
    };
    let mut strengths = vec![1.0; players];
    let fitted = rate(&mut strengths, &vec![1.0; openings], &mut || 0.5);
    let mut resampled = vec![Vec::new(); players];
    for _ in 0..RESAMPLES {
        budget.check()?;
        let weights = Vec::from_iter((0..openings).map(|_| exponential(random)));
        // Half the square of a normal variable, by Box and Muller, is Gamma(1/2).
        let mut imagined = || exponential(random) * (TAU * random.unit()).cos().powi(2) + 1e-12;
        let found = rate(&mut strengths.clone(), &weights, &mut imagined);
        resampled.iter_mut().zip(found).for_each(|(all, elo)| all.push(elo));
    }
    let estimate = |(value, mut all): (f64, Vec<f64>)| {
        all.sort_by(f64::total_cmp);
        let (low, high) = (percentile(&all, 0.025).min(value), percentile(&all, 0.975).max(value));
        let [value, low, high] = [value, low, high].map(|elo| (elo * 10.0).round() / 10.0 + 0.0);
        Estimate { value, low, high }
    };
    Ok(fitted.into_iter().zip(resampled).map(estimate).collect())
}

fn exponential(random: &mut Random) -> f64 {
    -(1.0 - random.unit()).ln()
}

/// The likeliest strengths for the `points` of each row against each column, by Newman's iteration (2023).
fn fit(points: &Array2<f64>, strengths: &mut [f64]) {
    for _ in 0..MOST_ROUNDS {
        let mut change = 0.0_f64;
        for player in 0..strengths.len() {
            let (own, mut won, mut lost) = (strengths[player], 0.0, 0.0);
            for (other, strength) in strengths.iter().enumerate() {
                let share = (own + strength).recip();
                won += points[[player, other]] * strength * share;
                lost += points[[other, player]] * share;
            }
            strengths[player] = won / lost;
            change = change.max((strengths[player] / own - 1.0).abs());
        }
        if change < TOLERANCE {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every pair plays each opening from both seats. An opening favours Player 1 by up to `bias` Elo.
    fn simulate(planted: &[f64], openings: usize, bias: f64, random: &mut Random) -> Vec<Estimate> {
        let biases = Vec::from_iter((0..openings).map(|_| bias * (2.0 * random.unit() - 1.0)));
        let mut pairs = Vec::new();
        for second in 0..planted.len() {
            for first in 0..second {
                let points = biases.iter().map(|bias| {
                    let chance = |sign: f64| {
                        1.0 / (1.0
                            + 10_f64.powf((planted[second] - planted[first] + sign * bias) / 400.0))
                    };
                    let won: f64 = [1.0, -1.0]
                        .map(|sign| f64::from(random.unit() < chance(sign)))
                        .iter()
                        .sum();
                    [won, 2.0 - won]
                });
                pairs.push(PairResults { players: [first, second], points: points.collect() });
            }
        }
        ratings(planted.len(), &pairs, None, random, &Budget::default()).unwrap()
    }

    #[test]
    fn planted_strengths_lie_in_their_intervals_about_nineteen_times_in_twenty() {
        let (planted, random) = ([-300.0, -50.0, 0.0, 350.0], &mut Random::new(1));
        let mut covered = 0;
        for _ in 0..100 {
            for (found, planted) in simulate(&planted, 50, 50.0, random).iter().zip(planted) {
                covered += usize::from((found.low..=found.high).contains(&planted));
                assert!(found.high - found.low < 200.0, "{found:?}");
            }
        }
        assert!((364..=394).contains(&covered), "{covered} of 400");
    }

    #[test]
    fn a_score_of_three_in_four_is_191_elo_and_a_clean_sweep_is_finite() {
        let rate = |points: Vec<[f64; 2]>| {
            let pairs = [PairResults { players: [0, 1], points }];
            ratings(2, &pairs, Some(1), &mut Random::new(1), &Budget::default()).unwrap()[0]
        };
        // 400 log10(3).
        assert!((rate(vec![[1.5, 0.5]; 2000]).value - 190.85).abs() < 0.2);
        let swept = rate(vec![[2.0, 0.0]; 100]);
        // The 95% Jeffreys interval of 200 in 200 begins at 98.75%, or 759 Elo.
        assert!((730.0..790.0).contains(&swept.low), "{swept:?}");
        assert!(swept.low < swept.value && swept.value < swept.high && swept.high < 3000.0);
    }
}
