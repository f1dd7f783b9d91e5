//! Small components of a Markov decision process, solved directly. Iteration needs about as many
//! sweeps as play stays in a component, and this does not.

use ndarray::{Array2, s};

use crate::support::budget::Budget;
use crate::support::error::Result;

/// Values that differ by less than this may differ by rounding alone.
const ROUNDING: f64 = 1e-14;
/// Over so many moves, choices that seem equal lose no more than a ten-millionth.
const LONGEST_STAY: f64 = 1e7;
/// Policy iteration needs far fewer, unless rounding makes it go round in circles.
const MOST_IMPROVEMENTS: usize = 200;

/// Where a move leads.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Inside(usize),
    /// Out of the component, to a known value.
    Outside(f64),
}

pub(super) enum State {
    /// The chances sum to 1.
    Chance(Vec<(Target, f64)>),
    /// The opponent takes the least value.
    Choice(Vec<Target>),
}

/// A Markov chain that play leaves for certain, after Gaussian elimination in the form of Grassmann,
/// Taksar and Heyman. That never subtracts, so it keeps its digits however rare the exits are.
pub(super) struct Chain {
    /// Between the states that remained when the later of the two was eliminated.
    chances: Array2<f64>,
    /// The chance of a move from each state to an earlier one, or out.
    leaving: Vec<f64>,
}

impl Chain {
    /// `None` if a chance is too small for floating point.
    pub(super) fn new<I: Iterator<Item = (Target, f64)>>(
        count: usize,
        moves: impl Fn(usize) -> I,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (mut chances, mut leaving) = (Array2::<f64>::zeros((count, count)), vec![0.0; count]);
        for state in 0..count {
            for (target, chance) in moves(state) {
                match target {
                    Target::Inside(next) => chances[[state, next]] += chance,
                    Target::Outside(_) => leaving[state] += chance,
                }
            }
        }
        for last in (0..count).rev() {
            budget.check()?;
            let (onward, out) = (chances.slice(s![last, ..last]).to_owned(), leaving[last]);
            leaving[last] += onward.sum();
            if leaving[last] < f64::MIN_POSITIVE.sqrt() {
                return Ok(None);
            }
            for state in 0..last {
                let through = chances[[state, last]] / leaving[last];
                if through > 0.0 {
                    chances.slice_mut(s![state, ..last]).scaled_add(through, &onward);
                    leaving[state] += through * out;
                }
            }
        }
        Ok(Some(Self { chances, leaving }))
    }

    /// The expected visits of each state, given the chances of entering there.
    pub(super) fn visits(&self, entering: Vec<f64>) -> Vec<f64> {
        self.substitute(entering, |from, to| self.chances[[to, from]])
    }

    /// The expected sum of the rewards from each state on.
    fn values(&self, rewards: Vec<f64>) -> Vec<f64> {
        self.substitute(rewards, |from, to| self.chances[[from, to]])
    }

    fn substitute(&self, mut sums: Vec<f64>, chance: impl Fn(usize, usize) -> f64) -> Vec<f64> {
        for last in (0..sums.len()).rev() {
            sums[last] /= self.leaving[last];
            (0..last).for_each(|state| sums[state] += chance(state, last) * sums[last]);
        }
        for state in 0..sums.len() {
            let earlier: f64 = (0..state).map(|next| chance(state, next) * sums[next]).sum();
            sums[state] += earlier / self.leaving[state];
        }
        sums
    }
}

/// The least expected value from each state. Play must leave whatever the opponent does. `None` if
/// rounding could hide a better choice.
pub(super) fn least_values(states: &[State], budget: &Budget) -> Result<Option<Vec<f64>>> {
    let Some((values, has_ties)) = policy_iteration(states, 0.0, |value| value, budget)? else {
        return Ok(None);
    };
    let is_certain = !has_ties
        || policy_iteration(states, -1.0, |_| 0.0, budget)?
            .is_some_and(|(stays, _)| stays.iter().all(|stay| -stay < LONGEST_STAY));
    Ok(is_certain.then_some(values))
}

/// Howard's method, where each move earns `reward` and each exit `exit` of its value. Also says whether
/// some other choice seems as good as the one that it ends with.
fn policy_iteration(
    states: &[State],
    reward: f64,
    exit: fn(f64) -> f64,
    budget: &Budget,
) -> Result<Option<(Vec<f64>, bool)>> {
    let mut chosen = vec![0; states.len()];
    for _ in 0..MOST_IMPROVEMENTS {
        let moves = |state: usize| match &states[state] {
            State::Chance(moves) => moves.clone().into_iter(),
            State::Choice(targets) => vec![(targets[chosen[state]], 1.0)].into_iter(),
        };
        let Some(chain) = Chain::new(states.len(), moves, budget)? else { break };
        let earned = |(target, chance)| match target {
            Target::Inside(_) => chance * reward,
            Target::Outside(value) => chance * (reward + exit(value)),
        };
        let values =
            chain.values((0..states.len()).map(|at| moves(at).map(earned).sum()).collect());
        let value = |target: Target| match target {
            Target::Inside(next) => values[next],
            Target::Outside(value) => exit(value),
        };
        let (mut is_stable, mut has_ties) = (true, false);
        for (state, chosen) in states.iter().zip(&mut chosen) {
            let State::Choice(targets) = state else { continue };
            for (choice, &target) in targets.iter().enumerate() {
                let (own, other) = (value(targets[*chosen]), value(target));
                let noise = ROUNDING * own.abs().max(1.0);
                has_ties |= target != targets[*chosen] && (other - own).abs() <= noise;
                if other < own - noise {
                    (*chosen, is_stable) = (choice, false);
                }
            }
        }
        if is_stable {
            return Ok(Some((values, has_ties)));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Target::{Inside, Outside};

    #[test]
    fn a_walk_has_the_gamblers_chances_of_ruin() {
        // From k of 6 coins, with a fair coin, the gambler gets all six with chance k / 6.
        let target = |coins: usize| match coins {
            0 | 6 => Outside(coins as f64 / 6.0),
            _ => Inside(coins - 1),
        };
        let moves = |at: usize| vec![(target(at), 0.5), (target(at + 2), 0.5)];
        let (states, budget) =
            ([0, 1, 2, 3, 4].map(|at| State::Chance(moves(at))), &Budget::default());
        let values = least_values(&states, budget).unwrap().unwrap();
        assert!(
            values.iter().zip(1..).all(|(value, k)| (value - f64::from(k) / 6.0).abs() < 1e-12)
        );
        // From 2 coins, the game lasts 2 x 4 tosses on average.
        let chain = Chain::new(5, |at| moves(at).into_iter(), budget).unwrap().unwrap();
        let tosses: f64 = chain.visits(vec![0.0, 1.0, 0.0, 0.0, 0.0]).iter().sum();
        assert!((tosses - 8.0).abs() < 1e-12);
    }

    #[test]
    fn a_choice_between_two_slow_cycles_is_right_or_not_made() {
        let least = |rare: f64| {
            let cycle = |end| State::Chance(vec![(Inside(0), 1.0 - rare), (Outside(end), rare)]);
            let states = [State::Choice(vec![Inside(1), Inside(2)]), cycle(1.0), cycle(0.25)];
            least_values(&states, &Budget::default()).unwrap().map(|values| values[0])
        };
        assert!((least(1e-12).unwrap() - 0.25).abs() < 1e-9);
        assert_eq!(least(1e-30), None);
    }
}
