//! Tabular Q-learning for two players.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::exploration::{ExplorationSchedule, draw};
use crate::agents::catalogue::AgentKind;
use crate::agents::settings::{Real, Settings};
use crate::agents::{Cause, Episode, Learner, Method, Row, Step, Table};
use crate::support::error::Result;
use crate::support::random::Random;

pub(crate) const KIND: AgentKind = AgentKind {
    name: "q",
    summary: "tabular Q-learning",
    presets: &[
        ("default", &[]),
        (
            "textbook",
            &[
                ("alpha", "0.1"),
                ("discount", "1"),
                ("replay", "forward"),
                ("exploration", "epsilon"),
                ("epsilon", "0.1"),
            ],
        ),
    ],
    build,
};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Exploration {
    /// The exploring move is a least tried one.
    Count,
    /// The exploring move is uniformly random.
    Epsilon,
    Softmax,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Replay {
    Backward,
    Forward,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
struct Q {
    alpha: Real<0, 1>,
    discount: Real<0, 1>,
    initial: Real<-100, 100>,
    replay: Replay,
    watch: bool,
    exploration: Exploration,
    epsilon: Real<0, 1>,
    temperature: Real<0, 1000>,
    #[serde(skip)]
    schedule: ExplorationSchedule,
}

impl Default for Q {
    fn default() -> Self {
        Self {
            alpha: Real(1.0),
            discount: Real(1.0),
            initial: Real(0.0),
            replay: Replay::Backward,
            watch: true,
            exploration: Exploration::Count,
            epsilon: Real(0.1),
            temperature: Real(0.5),
            schedule: ExplorationSchedule::default(),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entry {
    value: f32,
    tries: u32,
}

impl Entry {
    /// Orders entries by value, and equal values by fewest tries, in one comparison of integers.
    #[inline]
    fn novel_rank(&self) -> i64 {
        // Adding 0 makes -0 into 0; flipping a negative number's bits orders it as an integer.
        let bits = (self.value + 0.0).to_bits() as i32;
        i64::from(bits ^ (bits >> 31 & i32::MAX)) << 32 | i64::from(!self.tries)
    }
}

fn build(settings: &mut Settings) -> Result<Method> {
    if settings.find("temperature").is_some() {
        settings.imply("exploration", "softmax")?;
    }
    let q = settings.read()?;
    let carry = |_: &Q, alone: &Entry| Entry { tries: alone.tries.min(1), ..*alone };
    Method::learning(Q { schedule: settings.read()?, ..q }, Some(carry), settings)
}

#[inline]
fn highest(entries: &[Entry]) -> f32 {
    entries.iter().fold(f32::MIN, |most, entry| if entry.value > most { entry.value } else { most })
}

impl Q {
    /// Moves a choice's value towards the best one at `next`, or the reward if there is no `next`.
    #[inline]
    fn update(
        &self,
        table: &mut Table<Entry>,
        episode: &Episode,
        step: &Step,
        next: Option<&Step>,
    ) {
        let (alpha, discount) = (self.alpha.0 as f32, self.discount.0 as f32);
        let target = match next {
            None => episode.reward(step.player),
            // After a skip the same player moves again, and the sign stays.
            Some(next) if next.player == step.player => discount * highest(table.entries(next.row)),
            Some(next) => -discount * highest(table.entries(next.row)),
        };
        let entry = &mut table.entries_mut(step.row)[step.choice];
        entry.value = (1.0 - alpha) * entry.value + alpha * target;
        entry.tries = entry.tries.saturating_add(1);
    }
}

impl Learner for Q {
    type Entry = Entry;

    fn fresh(&self) -> Entry {
        Entry { value: self.initial.0 as f32, tries: 0 }
    }

    #[inline]
    fn choose(&mut self, table: &mut Table<Entry>, row: Row, random: &mut Random) -> Option<usize> {
        let share = self.schedule.share(table.episodes());
        let mut explores = || random.unit() < self.epsilon.0 * share;
        match self.exploration {
            Exploration::Count if explores() => {
                Some(table.best_choice(row, random, |entry| !entry.tries))
            }
            Exploration::Count => Some(table.best_choice(row, random, Entry::novel_rank)),
            Exploration::Epsilon if explores() => Some(table.random_choice(row, random)),
            Exploration::Softmax if self.temperature.0 * share > 0.0 => {
                let (entries, temperature) = (table.entries(row), self.temperature.0 * share);
                let most = highest(entries);
                draw(
                    entries.iter().map(|entry| (f64::from(entry.value - most) / temperature).exp()),
                    random,
                )
            }
            _ => Some(table.best_choice(row, random, |entry| entry.value)),
        }
    }

    #[inline]
    fn learn(&mut self, table: &mut Table<Entry>, episode: &Episode) {
        let mut steps = episode.steps().iter().filter(|step| step.own || self.watch).peekable();
        if self.replay == Replay::Backward {
            let mut next = None;
            for step in steps.rev() {
                self.update(table, episode, step, next.replace(step));
            }
        } else {
            // Unless a position comes twice in the game, this equals updating after every move.
            while let Some(step) = steps.next() {
                self.update(table, episode, step, steps.peek().copied());
            }
        }
    }

    fn value(&self, entry: &Entry) -> Option<f64> {
        (entry.tries > 0).then_some(entry.value.into())
    }

    /// Among equal values, the one with the most evidence behind it.
    fn compare(&self, a: &Entry, b: &Entry) -> Ordering {
        (a.value, a.tries).partial_cmp(&(b.value, b.tries)).unwrap_or(Ordering::Equal)
    }

    fn advice(&self, cause: Cause) -> Option<&'static str> {
        match cause {
            Cause::NeverVisited => {
                Some("raise `epsilon`, or set `starts` to begin games at known positions")
            }
            Cause::NeverTried => Some("raise `epsilon`, with `exploration=count`"),
            // Its values are then copies of later ones, so the fault lies further on.
            Cause::Undervalued if self.alpha.0 as f32 == 1.0 && self.replay == Replay::Backward => {
                Some("a later position is misjudged: train for more `episodes`, or set `starts`")
            }
            Cause::Undervalued => Some("raise `alpha` towards 1, with `replay=backward`"),
            Cause::NoProgress if self.discount.0 < 1.0 => {
                Some("train for more `episodes`, or set `starts`")
            }
            Cause::NoProgress => {
                Some("set `discount` below 1, so that a quicker win is worth more")
            }
            Cause::EmptyBox => None,
        }
    }
}
