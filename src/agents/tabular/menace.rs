//! Boxes of beads: Michie's MENACE and Gardner's Hexapawn robot.

use std::cmp::Ordering;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::exploration::draw;
use crate::agents::catalogue::AgentKind;
use crate::agents::settings::{Whole, whole};
use crate::agents::{Cause, Episode, Learner, Method, Row, Table};
use crate::support::random::Random;

const MOST_BEADS: i64 = 1_000_000;

pub(crate) const KIND: AgentKind = AgentKind {
    name: "menace",
    summary: "boxes of beads, after Michie and Gardner",
    presets: &[("default", &[("starts", "0.5")]), ("michie", MICHIE), ("gardner", GARDNER)],
    build: |settings| Method::learning(settings.read::<Menace>()?, Some(carry), settings),
};

const MICHIE: &[(&str, &str)] = &[
    ("beads", "4 3 2 1"),
    ("win", "3"),
    ("draw", "1"),
    ("loss", "-1"),
    ("empty", "resign"),
    ("seat", "first"),
    ("opponent", "random"),
];

const GARDNER: &[(&str, &str)] = &[
    ("beads", "1"),
    ("win", "0"),
    ("draw", "0"),
    ("loss", "-1"),
    ("credit", "last"),
    ("empty", "resign"),
    ("forced", "true"),
    ("seat", "second"),
    ("opponent", "random"),
];

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum WhenEmpty {
    Refill,
    Resign,
    Random,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Credit {
    All,
    Last,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
struct Menace {
    /// For each move on its first, second... turn; the last number serves all later turns.
    #[serde(deserialize_with = "read_beads", serialize_with = "write_beads")]
    beads: Vec<u32>,
    win: Whole<{ -MOST_BEADS }, MOST_BEADS>,
    draw: Whole<{ -MOST_BEADS }, MOST_BEADS>,
    loss: Whole<{ -MOST_BEADS }, MOST_BEADS>,
    credit: Credit,
    empty: WhenEmpty,
    /// Whether a position with one move has a box.
    forced: bool,
}

/// The beads of one colour. `games` and `rewards` are a record only, and play no part in learning.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct BeadColour {
    /// `None` until the box is first opened.
    beads: Option<u32>,
    games: u32,
    rewards: f32,
}

impl Default for Menace {
    fn default() -> Self {
        Self {
            beads: vec![4],
            win: Whole(3),
            draw: Whole(1),
            loss: Whole(-1),
            credit: Credit::All,
            empty: WhenEmpty::Refill,
            forced: false,
        }
    }
}

fn read_beads<'de, D: Deserializer<'de>>(setting: D) -> Result<Vec<u32>, D::Error> {
    let text = String::deserialize(setting)?;
    let parts = text.split([' ', ',']).filter(|part| !part.is_empty());
    let count = |part| {
        whole(part).filter(|count| (1..=MOST_BEADS).contains(count)).map(|count| count as u32)
    };
    parts.map(count).collect::<Option<Vec<_>>>().filter(|beads| !beads.is_empty()).ok_or_else(
        || {
            de::Error::custom(format!(
                "a whole number from 1 to {MOST_BEADS}, or one for each turn as in `4 3 2 1`"
            ))
        },
    )
}

fn write_beads<S: Serializer>(beads: &[u32], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&Vec::from_iter(beads.iter().map(u32::to_string)).join(" "))
}

/// A box starts with the beads that its moves have on their own boards, and with one at least.
fn carry(menace: &Menace, alone: &BeadColour) -> BeadColour {
    BeadColour { beads: Some(alone.beads.unwrap_or(menace.beads[0]).max(1)), ..menace.fresh() }
}

impl Menace {
    fn fill(&self, table: &mut Table<BeadColour>, row: Row) {
        let beads = self.beads[(table.depth(row) / 2).min(self.beads.len() - 1)];
        table.entries_mut(row).iter_mut().for_each(|colour| colour.beads = Some(beads));
    }

    fn has_box(&self, table: &Table<BeadColour>, row: Row) -> bool {
        self.forced || !table.graph.adjacency.is_forced(row)
    }

    /// The beads to add. A win or loss by less than every board, under the margin reward, moves
    /// its share of them, rounded up.
    fn change(&self, reward: f32) -> i32 {
        let full = if reward > 0.0 { self.win.0 } else { self.loss.0 } as f32;
        let beads = if reward == 0.0 { self.draw.0 as f32 } else { full * reward.abs() };
        (beads.abs() - 1e-3).ceil().copysign(beads) as i32
    }
}

impl Learner for Menace {
    type Entry = BeadColour;

    fn fresh(&self) -> BeadColour {
        BeadColour { beads: None, games: 0, rewards: 0.0 }
    }

    #[inline]
    fn choose(
        &mut self,
        table: &mut Table<BeadColour>,
        row: Row,
        random: &mut Random,
    ) -> Option<usize> {
        if !self.has_box(table, row) {
            return Some(0);
        }
        if table.entries(row)[0].beads.is_none() {
            self.fill(table, row);
        }
        let beads = table.entries(row).iter().map(|colour| colour.beads.unwrap_or(0).into());
        draw(beads, random).or_else(|| match self.empty {
            WhenEmpty::Resign => None,
            WhenEmpty::Random => Some(table.random_choice(row, random)),
            WhenEmpty::Refill => {
                self.fill(table, row);
                Some(random.below(table.entries(row).len()))
            }
        })
    }

    #[inline]
    fn learn(&mut self, table: &mut Table<BeadColour>, episode: &Episode) {
        let mut credited = [false; 2];
        for step in episode.steps().iter().rev().filter(|step| step.own) {
            let reward = episode.reward(step.player);
            let colour = &mut table.entries_mut(step.row)[step.choice];
            colour.games = colour.games.saturating_add(1);
            colour.rewards += reward;
            if let Some(beads) = &mut colour.beads
                && !credited[step.player.index()]
            {
                *beads = beads.saturating_add_signed(self.change(reward));
                credited[step.player.index()] = self.credit == Credit::Last;
            }
        }
    }

    fn value(&self, colour: &BeadColour) -> Option<f64> {
        (colour.games > 0).then(|| f64::from(colour.rewards) / f64::from(colour.games))
    }

    fn compare(&self, a: &BeadColour, b: &BeadColour) -> Ordering {
        a.beads.cmp(&b.beads)
    }

    fn beads(&self, colour: &BeadColour) -> Option<u32> {
        colour.beads
    }

    fn resigns(&self, colours: &[BeadColour]) -> bool {
        matches!(self.empty, WhenEmpty::Resign)
            && !colours.is_empty()
            && colours.iter().all(|colour| colour.beads == Some(0))
    }

    fn counts_forced_moves(&self) -> bool {
        self.forced
    }

    fn advice(&self, cause: Cause) -> Option<&'static str> {
        Some(match cause {
            Cause::NeverVisited => {
                "raise `starts` to begin more games at known positions, or set `opponent=random`"
            }
            Cause::NeverTried => {
                "raise `beads`, or lower `win` and `draw`, so that early luck counts for less"
            }
            Cause::Undervalued => {
                "lower `win` and `draw`, or set `credit=last`, so that only the move at fault loses beads"
            }
            Cause::NoProgress => {
                "lower `draw` and `max_moves`, so that a game that is cut off costs beads"
            }
            Cause::EmptyBox => "raise `beads`, or set `empty=refill`",
        })
    }
}
