//! Exploration that fades as training goes on, and drawing by weight.

use serde::{Deserialize, Serialize};

use crate::agents::settings::{Real, Whole};
use crate::support::random::Random;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Decay {
    Constant,
    Linear,
    Exponential,
    Inverse,
}

/// The share of the starting exploration that is left after some games. It does not depend on how
/// many are planned, so a run that is continued equals an unbroken one.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ExplorationSchedule {
    #[serde(rename = "schedule")]
    shape: Decay,
    span: Whole<1, 1_000_000_000_000>,
    floor: Real<0, 1>,
}

impl Default for ExplorationSchedule {
    fn default() -> Self {
        Self { shape: Decay::Constant, span: Whole(10_000), floor: Real(0.0) }
    }
}

impl ExplorationSchedule {
    #[inline]
    pub(crate) fn share(&self, episodes: u64) -> f64 {
        let spans = || episodes as f64 / self.span.0 as f64;
        let left = match self.shape {
            Decay::Constant => return 1.0,
            Decay::Linear => (1.0 - spans()).max(0.0),
            Decay::Exponential => (-spans()).exp2(),
            Decay::Inverse => 1.0 / (1.0 + spans()),
        };
        self.floor.0 + (1.0 - self.floor.0) * left
    }
}

/// An index drawn in proportion to `weights`; `None` if none is above 0.
#[inline]
pub(crate) fn draw(
    weights: impl Iterator<Item = f64> + Clone,
    random: &mut Random,
) -> Option<usize> {
    let mut left = random.unit() * weights.clone().sum::<f64>();
    let mut drawn = None;
    for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        drawn = Some(index);
        left -= weight;
        if left < 0.0 {
            break;
        }
    }
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn schedules_fade_to_their_floor() {
        let shares = |shape| {
            [0, 100, 300].map(|games| {
                ExplorationSchedule { shape, span: Whole(100), floor: Real(0.5) }.share(games)
            })
        };
        assert_eq!(shares(Decay::Constant), [1.0, 1.0, 1.0]);
        assert_eq!(shares(Decay::Linear), [1.0, 0.5, 0.5]);
        assert_eq!(shares(Decay::Exponential), [1.0, 0.75, 0.5625]);
        assert_eq!(shares(Decay::Inverse), [1.0, 0.75, 0.625]);
    }

    #[test]
    fn draws_follow_the_weights() {
        let (random, mut counts) = (&mut Random::new(1), [0; 3]);
        for _ in 0..4000 {
            counts[draw([1.0, 0.0, 3.0].into_iter(), random).unwrap()] += 1;
        }
        assert!((900..1100).contains(&counts[0]) && counts[1] == 0, "{counts:?}");
        assert_eq!(draw([0.0, 0.0].into_iter(), random), None);
    }
}
