//! A policy that draws its moves, judged by how often it draws each.

use std::sync::{Arc, Mutex};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::policy::Origin;
use super::{Policy, Verdict, Verification};
use crate::agents::PositionPolicy;
use crate::agents::position_policy::{check_rows, check_weights};
use crate::combined::Position;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::sync::locked;
use crate::support::text;

const MOST_SAMPLES: u64 = 1_000_000;

/// Each position is sampled once and for all, so that every figure is of one and the same policy.
struct Sampled {
    policy: Arc<dyn PositionPolicy>,
    samples: u64,
    counts: Mutex<FxHashMap<Position, Vec<f64>>>,
}

impl PositionPolicy for Sampled {
    fn weights(&self, positions: &[Position], budget: &Budget) -> Result<Vec<Vec<f64>>> {
        let mut counts = locked(&self.counts);
        let new = positions.iter().filter(|position| !counts.contains_key(position)).cloned();
        let new = Vec::from_iter(IndexSet::<_>::from_iter(new));
        let mut sums = Vec::from_iter(new.iter().map(|it| vec![0.0; it.move_keys().len()]));
        for _ in (0..self.samples).filter(|_| !new.is_empty()) {
            budget.check()?;
            let drawn = self.policy.weights(&new, budget)?;
            check_rows(drawn.len(), new.len())?;
            for ((sums, weights), position) in sums.iter_mut().zip(drawn).zip(&new) {
                check_weights(&weights, sums.len(), position)?;
                let total: f64 = weights.iter().sum();
                sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight / total);
            }
        }
        counts.extend(new.into_iter().zip(sums));
        Ok(positions.iter().map(|position| counts[position].clone()).collect())
    }

    fn values(&self, positions: &[Position], budget: &Budget) -> Result<Option<Vec<f64>>> {
        self.policy.values(positions, budget)
    }

    fn samples(&self) -> u64 {
        self.samples
    }
}

impl Policy {
    /// The policy that plays each move as often as this one does when it is asked so many times.
    pub(crate) fn sampled(&self, samples: u64) -> Result<Self> {
        if !(1..=MOST_SAMPLES).contains(&samples) {
            let most = text::count(MOST_SAMPLES as f64);
            return Err(Error::input(format!("a position gets from 1 to {most} samples")));
        }
        let Origin::Batch(policy) = &self.0 else {
            return Err(Error::input(
                "samples are for a function that draws its moves, without a search",
            )
            .with_help("the chances of any other policy are known"));
        };
        let (policy, counts) = (Arc::clone(policy), Mutex::default());
        Ok(Self(Origin::Batch(Arc::new(Sampled { policy, samples, counts }))))
    }
}

impl Verification {
    /// A move that was never drawn may still be played, so nothing is certain but the games that were seen.
    pub(crate) fn mark_as_estimate(&mut self, samples: u64) {
        (self.samples, self.exploitability_bounds, self.guaranteed) = (Some(samples), None, None);
        if self.verdict == Verdict::Sound {
            self.verdict = Verdict::Unverified;
            self.reason = Some("no move that was drawn loses, but a rarer one may".to_owned());
        }
    }
}
