//! What a learner must say about itself.

use std::cmp::Ordering;
use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::agents::{Row, Table};
use crate::game::Player;
use crate::support::random::Random;

/// A way to learn from play.
///
/// All that it learns must go into the [`Table`], which is what is saved and verified; its own
/// fields are for settings and scratch space. Each run starts from a clone.
///
/// ```
/// use combined_games::agents::{Agent, Episode, Learner, Row, Table};
/// use combined_games::verify::{Plan, Verdict, Verifier};
/// use combined_games::{Limits, Random};
///
/// /// Plays at random, and prefers the moves that did best on average.
/// #[derive(Clone)]
/// struct Averages;
///
/// impl Learner for Averages {
///     /// The sum of the rewards, and their number.
///     type Entry = (f32, f32);
///
///     fn fresh(&self) -> Self::Entry {
///         (0.0, 0.0)
///     }
///
///     fn choose(&mut self, table: &mut Table<Self::Entry>, row: Row, random: &mut Random) -> Option<usize> {
///         Some(table.random_choice(row, random))
///     }
///
///     fn learn(&mut self, table: &mut Table<Self::Entry>, episode: &Episode) {
///         for step in episode.steps() {
///             let (sum, count) = &mut table.entries_mut(step.row)[step.choice];
///             *sum += episode.reward(step.player);
///             *count += 1.0;
///         }
///     }
///
///     fn value(&self, &(sum, count): &Self::Entry) -> Option<f64> {
///         (count > 0.0).then(|| f64::from(sum / count))
///     }
/// }
///
/// let limits = Limits::default();
/// let verifier = Verifier::new(&"poison(5)".parse()?, &limits)?;
/// let agent = Agent::from_learner("averages", Averages, &[])?;
/// let run = verifier.train(&agent, &Plan::new(1000, 1), &limits)?;
/// assert_eq!(run.verification.verdict, Verdict::Sound);
/// # Ok::<(), combined_games::Error>(())
/// ```
pub trait Learner: Clone + Send + Sync + 'static {
    /// What it remembers about one choice in one position.
    type Entry: Copy + Send + Sync + Serialize + DeserializeOwned + 'static;

    /// The entry of a choice that it knows nothing about.
    fn fresh(&self) -> Self::Entry;

    /// Its choice in a training game, as an index into the row's entries; `None` resigns. All
    /// chance must come from `random`.
    fn choose(
        &mut self,
        table: &mut Table<Self::Entry>,
        row: Row,
        random: &mut Random,
    ) -> Option<usize>;

    /// Learns from a finished game.
    fn learn(&mut self, table: &mut Table<Self::Entry>, episode: &Episode);

    /// The reward that it expects from a choice, for the player who makes it; `None` if it has
    /// never tried it.
    fn value(&self, entry: &Self::Entry) -> Option<f64>;

    /// Orders the choices of a row. With exploration off it plays uniformly among the greatest.
    /// By default they are ordered by value, with 0 for an untried one.
    fn compare(&self, a: &Self::Entry, b: &Self::Entry) -> Ordering {
        let [a, b] = [a, b].map(|entry| self.value(entry).unwrap_or(0.0));
        a.partial_cmp(&b).unwrap_or(Ordering::Equal)
    }

    /// For a learner that can tell: whether the entries of the first position prove the outcome.
    /// While it says `Some(false)`, no conclusion is drawn for it.
    fn is_certain(&self, _start: &[Self::Entry]) -> Option<bool> {
        None
    }

    /// Whether it gives up the game at a row with these entries, and so learns nothing beyond it.
    fn resigns(&self, _entries: &[Self::Entry]) -> bool {
        false
    }

    /// For a learner with boxes of beads: the beads of a choice, once its box has been filled.
    fn beads(&self, _entry: &Self::Entry) -> Option<u32> {
        None
    }

    /// Whether a position with a single move counts towards the size of its table.
    fn counts_forced_moves(&self) -> bool {
        true
    }

    /// Which of its settings addresses a cause of mistakes.
    fn advice(&self, _cause: Cause) -> Option<&'static str> {
        None
    }
}

/// One move of a training game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The position before the move.
    pub row: Row,
    /// The move.
    pub choice: usize,
    /// Who made it.
    pub player: Player,
    /// Whether the learner chose it, and not an opponent or an exploring start.
    pub own: bool,
    /// The position after it; `None` if the table was full, and the game was finished at random.
    pub next: Option<Row>,
}

/// A finished training game.
#[derive(Debug, Default)]
pub struct Episode {
    pub(crate) steps: Vec<Step>,
    /// Player 1's.
    pub(crate) reward: f32,
}

impl Episode {
    /// The moves, first to last. After a resignation, or if the game was cut off, the last one does
    /// not end the game.
    #[inline]
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// What `player` got, from -1 to 1.
    #[inline]
    pub fn reward(&self, player: Player) -> f32 {
        self.reward * player.sign() as f32
    }
}

/// Why a learner may make a losing move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// It never learned anything in the position.
    NeverVisited,
    /// It tried other moves there, but no right one.
    NeverTried,
    /// It tried a right move, and rates a wrong one at least as highly.
    Undervalued,
    /// The position's box has no beads left.
    EmptyBox,
    /// It keeps a win in hand, but may go round in circles.
    NoProgress,
}

impl Cause {
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::NeverVisited => "a position never visited",
            Self::NeverTried => "a right move never tried",
            Self::Undervalued => "a right move undervalued",
            Self::EmptyBox => "a box run empty",
            Self::NoProgress => "it wins but makes no progress",
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            ["never_visited", "never_tried", "undervalued", "empty_box", "no_progress"]
                [*self as usize],
        )
    }
}
