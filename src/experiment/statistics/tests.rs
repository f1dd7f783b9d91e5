//! Known values, and seeded simulations of each level.

use ndarray::Array2;

use super::permutation::{PermutationTest, RunEnd};
use super::*;
use crate::support::random::Random;

const NEVER: f64 = f64::INFINITY;
const RUNS: [usize; 4] = [2, 3, 5, 10];

#[test]
fn the_interquartile_mean_drops_a_quarter_at_each_end() {
    let of = |scores: &[f64]| interquartile_mean(&[scores]).unwrap().value;
    assert_eq!(of(&[1.0, 0.25, 0.125, 0.5, 0.75, 0.125, 0.625, 0.0]), 0.375);
    assert_eq!(of(&[0.0, 0.25, 0.25, 1.0, 1.0]), 0.5);
    assert_eq!(of(&[0.0, 0.25, 0.5]), 0.25);
    assert_eq!(interquartile_mean(&[&[]]), None);
}

/// Newcombe (1998), "Two-sided confidence intervals for the single proportion", method 4.
#[test]
fn binomial_intervals_match_published_ones() {
    for (hits, trials, low, high) in [(81.0, 263, 0.2535, 0.3682), (0.0, 20, 0.0, 0.2005)] {
        let found = binomial(hits / trials as f64, trials);
        assert!((found.low - low).abs() < 5e-5 && (found.high - high).abs() < 5e-5, "{found:?}");
    }
}

/// The ranks are those of the sign test's tables.
#[test]
fn the_interval_of_a_median_lies_between_the_usual_order_statistics() {
    for (count, ends) in [(5, [0.0, NEVER]), (6, [1.0, 6.0]), (10, [2.0, 9.0]), (100, [40.0, 61.0])]
    {
        let found = median(&[&Vec::from_iter((1..=count).map(f64::from))]).unwrap();
        assert_eq!([found.low, found.high], ends, "{count} runs");
    }
}

#[test]
fn runs_that_never_get_there_count() {
    let of = |scores: &[f64]| median(&[scores]).unwrap().value;
    assert_eq!(of(&[10.0, NEVER, 30.0, NEVER, 20.0]), 30.0);
    assert_eq!(of(&[10.0, NEVER, NEVER]), NEVER);
    // Of the six pairs, two are won and two are tied.
    assert_eq!(chance_of_lower(&[[&[10.0, NEVER], &[5.0, NEVER, NEVER]]]).unwrap().value, 0.5);
}

#[test]
fn the_chance_is_averaged_over_games() {
    let games: [[&[f64]; 2]; 2] = [[&[1.0, 2.0], &[3.0, 4.0]], [&[1.0, 3.0], &[2.0, 2.0]]];
    assert_eq!(chance_of_lower(&games).unwrap().value, 0.75);
}

/// Each is a score by its quantile: smooth, skewed, and tied as exploitabilities are.
const SHAPES: [fn(f64) -> f64; 6] = [
    |at| at,
    |at| at.powi(6),
    |at| f64::from(at > 0.7),
    |at| f64::from(at > 0.45),
    |at| f64::from(at > 0.1),
    |at| (at * 3.0).floor() / 2.0,
];

#[test]
fn intervals_cover_the_truth_at_any_number_of_runs() {
    const TRIALS: usize = 2000;
    let random = &mut Random::new(1);
    let singles = SHAPES.map(|shape| vec![shape]);
    for games in singles.into_iter().chain([SHAPES[1..3].to_vec(), SHAPES.to_vec()]) {
        // The truth, from evenly spaced quantiles. The chance is against a run that always scores 0.4.
        let spaced = |shape: &fn(f64) -> f64| {
            Vec::from_iter((0..6000).map(|at| shape((f64::from(at) + 0.5) / 6000.0)))
        };
        let mut all = Vec::from_iter(games.iter().flat_map(spaced));
        all.sort_by(f64::total_cmp);
        let count = all.len();
        let truths = [
            all[count / 4..count * 3 / 4].iter().sum::<f64>() / (count / 2) as f64,
            all[count / 2],
            all.partition_point(|&score| score < 0.4) as f64 / count as f64,
        ];
        for runs in RUNS.into_iter().chain([40]) {
            let (mut covered, mut widths, steady) = ([0; 3], [0.0; 3], vec![0.4; runs]);
            for _ in 0..TRIALS {
                let draw = |shape: &fn(f64) -> f64| {
                    Vec::from_iter((0..runs).map(|_| shape(random.unit())))
                };
                let drawn = Vec::from_iter(games.iter().map(draw));
                let lists = Vec::from_iter(drawn.iter().map(Vec::as_slice));
                let pairs = Vec::from_iter(lists.iter().map(|&list| [list, &steady]));
                let found = [interquartile_mean(&lists), median(&lists), chance_of_lower(&pairs)];
                for (at, Estimate { value, low, high }) in found.into_iter().flatten().enumerate() {
                    let holds = |figure| (low - 1e-9..=high + 1e-9).contains(&figure);
                    assert!(holds(value), "{value} is not within {low} to {high}");
                    covered[at] += usize::from(holds(truths[at]));
                    widths[at] += (high - low) / TRIALS as f64;
                }
            }
            println!("{} games, {runs} runs: {covered:?} of {TRIALS}, {widths:.2?}", games.len());
            // Two standard errors below 95%.
            assert!(covered.iter().all(|&count| count >= 1880), "{runs} runs: {covered:?}");
            assert!(runs < 40 || widths[0] < 0.65 && widths[2] < 0.35, "{widths:?}");
        }
    }
}

/// A run whose `luck` is from 0 to 1, of a learner that ends sound in such a `share` of its runs.
fn finish(share: f64, luck: f64) -> RunEnd {
    let is_sound = luck < share;
    let cost = if is_sound { (20.0 * luck / share).ceil() } else { NEVER };
    RunEnd { is_sound, exploitability: Some((luck - share).max(0.0)), cost }
}

/// The share of some experiments in which the agent that came first is called the best. `run` takes
/// the game, the agent and the run's luck.
fn called_best(
    (games, agents, runs): (usize, usize, usize),
    trials: u32,
    run: impl Fn(usize, usize, f64) -> RunEnd,
) -> f64 {
    let random = &mut Random::new(1);
    let is_called = |_: &u32| {
        let all = Array2::from_shape_fn((games, agents), |(game, agent)| {
            Vec::from_iter((0..runs).map(|_| run(game, agent, random.unit())))
        });
        let contest = PermutationTest::new(&all);
        let mut order = Vec::from_iter(0..agents);
        order.sort_by_key(|&agent| contest.total(agent));
        contest.p_value(order[0], &order[1..], random) <= 0.05
    };
    (0..trials).filter(is_called).count() as f64 / f64::from(trials)
}

/// On games where half of the runs are sound, where all are, where none is, and on all three.
#[test]
#[ignore = "half a minute: a thousand experiments of each kind"]
fn identical_agents_are_called_different_in_at_most_one_trial_in_twenty() {
    const TRIALS: u32 = 1000;
    let allowed = 0.05 + 2.5 * (0.05 * 0.95 / f64::from(TRIALS)).sqrt();
    for shares in [&[0.5][..], &[1.0], &[0.0], &[0.5, 1.0, 0.0]] {
        for (agents, poorer) in [(2, 0), (5, 0), (5, 3)] {
            let run = |game: usize, agent, luck: f64| {
                finish(shares[game], if agent < poorer { 1.0 } else { luck })
            };
            let rates = RUNS.map(|runs| called_best((shares.len(), agents, runs), TRIALS, run));
            println!("{shares:?}, {agents} agents of which {poorer} are poorer: {rates:?}");
            assert!(rates.iter().all(|&rate| rate <= allowed), "{shares:?}, {agents}: {rates:?}");
        }
    }
}

#[test]
fn a_real_difference_is_found() {
    let sounder = |_, agent, luck| finish(if agent == 0 { 0.9 } else { 0.2 }, luck);
    let quicker = |_, agent, luck| finish(1.0, if agent == 0 { luck / 4.0 } else { luck });
    for size in [(1, 2, 10), (4, 2, 3), (4, 5, 5)] {
        let rates = [called_best(size, 100, sounder), called_best(size, 100, quicker)];
        println!("games, agents and runs {size:?}: {rates:?}");
        assert!(rates.iter().all(|&rate| rate >= 0.7), "{size:?}: {rates:?}");
    }
}

/// Fisher's exact test gives 1 in 20 to each side for 3 of 3 against 0 of 3, and 1 in 70 for 4 of 4.
#[test]
fn on_soundness_alone_the_test_is_fishers() {
    for (runs, exact) in [(3, 2.0 / 20.0), (4, 2.0 / 70.0)] {
        let all = Array2::from_shape_fn((1, 2), |(_, agent)| vec![finish(0.5, agent as f64); runs]);
        let found = PermutationTest::new(&all).p_value(0, &[1], &mut Random::new(1));
        assert!((found / exact - 1.0).abs() < 0.2, "{found} for {exact}");
    }
}
