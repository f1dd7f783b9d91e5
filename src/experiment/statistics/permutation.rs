//! Whether the agent that came first is better than every other, by a stratified permutation test.

use ndarray::{Array2, ArrayView1};
use rand::seq::SliceRandom;

use super::doubled_ranks;
use crate::support::random::Random;

/// Sampling stops once this many permutations are as extreme as the data. The p-value then has a
/// relative error of about a tenth.
const ENOUGH: usize = 100;
const FEWEST_PERMUTATIONS: usize = 9_999;
/// So that a p-value can be small even once it is multiplied by the number of agents.
const PERMUTATIONS_AN_AGENT: usize = 200;

/// How a verified run ended.
#[derive(Clone, Copy)]
pub(crate) struct RunEnd {
    pub(crate) is_sound: bool,
    pub(crate) exploitability: Option<f64>,
    /// Until it was first sound; infinite if it never was.
    pub(crate) cost: f64,
}

/// Whether a run is unsound, its exploitability, and the rank of its cost. Lower is better, and each
/// only breaks a tie in those before it. They are whole numbers, so that equal sums are equal.
pub(super) type RunScore = [i64; 3];

/// The scores of the runs, by game and agent.
pub(crate) struct PermutationTest(Array2<Vec<RunScore>>);

fn add(total: &mut RunScore, scores: &[RunScore]) {
    for score in scores {
        total.iter_mut().zip(score).for_each(|(total, part)| *total += part);
    }
}

fn scores_on_game(agents: ArrayView1<'_, Vec<RunEnd>>) -> Vec<Vec<RunScore>> {
    let costs = Vec::from_iter(agents.iter().flatten().map(|run| run.cost));
    let mut ranks = doubled_ranks(&costs, &costs).into_iter();
    // Where only the sound runs have an exploitability, it adds nothing.
    let is_whole = agents.iter().flatten().all(|run| run.exploitability.is_some());
    let score = |(run, rank): (&RunEnd, usize)| {
        let exploitability = run.exploitability.filter(|_| is_whole).unwrap_or(0.0);
        // From the middle rank, so that a game without verified runs is neither good nor bad.
        let rank = rank as i64 - costs.len() as i64;
        [i64::from(!run.is_sound), (exploitability * 1e9).round() as i64, rank]
    };
    agents.iter().map(|runs| runs.iter().zip(&mut ranks).map(score).collect()).collect()
}

impl PermutationTest {
    /// From the runs of each game and agent.
    pub(crate) fn new(runs: &Array2<Vec<RunEnd>>) -> Self {
        let mut scores = Array2::default(runs.dim());
        for (place, scores_of_agent) in
            scores.iter_mut().zip(runs.rows().into_iter().flat_map(scores_on_game))
        {
            *place = scores_of_agent;
        }
        Self(scores)
    }

    pub(super) fn total(&self, agent: usize) -> RunScore {
        let mut total = RunScore::default();
        self.0.column(agent).iter().for_each(|scores| add(&mut total, scores));
        total
    }

    /// How late an agent's runs were sound, by their ranks within each game. The average is 0.
    pub(crate) fn lateness(&self, agent: usize) -> i64 {
        self.total(agent)[2]
    }

    /// The p-value of "`first` is no better than one of its `rivals`". It is the greatest against
    /// any rival, times the number of agents, since any of them might have come first (Bonferroni).
    pub(crate) fn p_value(&self, first: usize, rivals: &[usize], random: &mut Random) -> f64 {
        let agents = rivals.len() + 1;
        let permutations = FEWEST_PERMUTATIONS.max(PERMUTATIONS_AN_AGENT * agents);
        let mut greatest = 0.0_f64;
        for &rival in rivals {
            let alone = self.against([first, rival], permutations, random);
            greatest = greatest.max(agents as f64 * alone);
            if greatest >= 1.0 {
                return 1.0;
            }
        }
        greatest
    }

    /// The one-sided p-value for a pair, permuting the runs within each game. It is a sequential
    /// Monte Carlo test, which stays exact although it stops at [`ENOUGH`] (Besag and Clifford,
    /// 1991).
    fn against(&self, pair: [usize; 2], permutations: usize, random: &mut Random) -> f64 {
        let (mut observed, mut games) = (RunScore::default(), Vec::new());
        for agents in self.0.rows() {
            let [own, other] = pair.map(|agent| &agents[agent][..]);
            let both = [own, other].concat();
            if both.iter().any(|score| *score != both[0]) {
                add(&mut observed, own);
                games.push((both, own.len()));
            }
        }
        let mut as_good = 0;
        for drawn in 1..=permutations {
            let mut total = RunScore::default();
            for (both, count) in &mut games {
                add(&mut total, both.partial_shuffle(random.generator(), *count).0);
            }
            as_good += usize::from(total <= observed);
            if as_good == ENOUGH {
                return ENOUGH as f64 / drawn as f64;
            }
        }
        (1 + as_good) as f64 / (1 + permutations) as f64
    }
}
