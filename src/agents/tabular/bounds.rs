//! A learner that knows when it knows: a lower and an upper value for every move.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::agents::catalogue::AgentKind;
use crate::agents::settings::Real;
use crate::agents::{Cause, Episode, Learner, Method, Row, Table};
use crate::support::random::Random;

pub(crate) const KIND: AgentKind = AgentKind {
    name: "bounds",
    summary: "keeps a lower and an upper value for each move, and is certain once they meet",
    presets: &[],
    build: |settings| Method::learning(settings.read::<Bounds>()?, Some(carry), settings),
};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ties {
    #[default]
    Promising,
    Random,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Bounds {
    ties: Ties,
    epsilon: Real<0, 1>,
}

/// What a move is worth to its mover.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Interval {
    pub(crate) lower: f32,
    pub(crate) upper: f32,
    /// A running mean of its rewards. It only orders moves whose bounds tie.
    pub(crate) hope: f32,
    pub(crate) tries: u32,
}

/// The bounds of a board alone prove nothing beside others.
pub(crate) fn carry(bounds: &Bounds, alone: &Interval) -> Interval {
    let hope = alone.hope.max(alone.lower).min(alone.upper);
    Interval { hope, tries: alone.tries.min(1), ..bounds.fresh() }
}

/// The bounds of a position, for the player to move.
#[inline]
pub(crate) fn best(intervals: &[Interval]) -> (f32, f32) {
    intervals.iter().fold((-1.0, -1.0), |(lower, upper), interval| {
        (interval.lower.max(lower), interval.upper.max(upper))
    })
}

/// A choice's bounds by the position that it leads to, if that is known.
#[inline]
pub(crate) fn of_choice(table: &Table<Interval>, row: Row, choice: usize) -> Option<(f32, f32)> {
    let (mover, next) = (table.player(row)?, table.next(row, choice)?);
    let (lower, upper) = best(table.entries(next));
    Some(match table.player(next) {
        None => (table.reward(next, mover), table.reward(next, mover)),
        Some(player) if player == mover => (lower, upper),
        Some(_) => (-upper, -lower),
    })
}

#[inline]
pub(crate) fn back_up(table: &mut Table<Interval>, row: Row, choice: usize) {
    if let Some(bounds) = of_choice(table, row, choice) {
        let interval = &mut table.entries_mut(row)[choice];
        (interval.lower, interval.upper) = bounds;
    }
}

impl Learner for Bounds {
    type Entry = Interval;

    fn fresh(&self) -> Interval {
        Interval { lower: -1.0, upper: 1.0, hope: 0.0, tries: 0 }
    }

    #[inline]
    fn choose(
        &mut self,
        table: &mut Table<Interval>,
        row: Row,
        random: &mut Random,
    ) -> Option<usize> {
        // Other games may have reached the same positions in another order.
        for choice in 0..table.entries(row).len() {
            let Interval { lower, upper, .. } = table.entries(row)[choice];
            if lower < upper {
                back_up(table, row, choice);
            }
        }
        if random.unit() < self.epsilon.0 {
            return Some(table.random_choice(row, random));
        }
        let guided = self.ties == Ties::Promising;
        let hope = |interval: &Interval| if guided { interval.hope } else { 0.0 };
        Some(
            table.best_choice(row, random, |interval| {
                (interval.upper, interval.lower, hope(interval))
            }),
        )
    }

    #[inline]
    fn learn(&mut self, table: &mut Table<Interval>, episode: &Episode) {
        for step in episode.steps().iter().rev() {
            back_up(table, step.row, step.choice);
            let interval = &mut table.entries_mut(step.row)[step.choice];
            interval.tries = interval.tries.saturating_add(1);
            interval.hope += (episode.reward(step.player) - interval.hope) / interval.tries as f32;
        }
    }

    fn value(&self, interval: &Interval) -> Option<f64> {
        (interval.tries > 0).then_some(interval.hope.max(interval.lower).min(interval.upper).into())
    }

    fn compare(&self, a: &Interval, b: &Interval) -> Ordering {
        let [a, b] = [a, b].map(|interval| (interval.lower, interval.upper, interval.hope));
        a.partial_cmp(&b).unwrap_or(Ordering::Equal)
    }

    fn is_certain(&self, start: &[Interval]) -> Option<bool> {
        let (lower, upper) = best(start);
        Some(lower.partial_cmp(&0.0) == upper.partial_cmp(&0.0))
    }

    fn advice(&self, cause: Cause) -> Option<&'static str> {
        let advice = "its bounds have not met: train for more `episodes`, against `opponent=self`";
        (cause != Cause::NoProgress).then_some(advice)
    }
}
