//! Which positions a policy is to be scored on.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use super::{TestSet, file};
use crate::agents::Amount;
use crate::combined::Game;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::{counts, text};
use crate::verify::allowance::games_in;

const MOST_POSITIONS: i128 = 100_000_000;
/// Labelling the default set may take so many moves of a search for each training game, which is about
/// as long as the quickest learner takes to play one.
const WORK_A_GAME: f64 = 100.0;
const LEAST_WORK: f64 = 1e6;
const MOST_WORK: f64 = 1e8;
/// The same where a policy is judged without training.
const WORK_FOR_A_VERDICT: f64 = 1e7;

/// The test set to score policies on. As text it is a number, `all`, `none` or a file.
///
/// By default it has 1,000 positions, from the depths that a short search can reach.
#[derive(Clone)]
pub struct Test {
    pub(crate) positions: TestPositions,
    pub(crate) seed: u64,
    /// The moves that a search may list for the default set.
    pub(super) work: f64,
}

#[derive(Clone)]
pub(crate) enum TestPositions {
    Default,
    None,
    Sample(usize),
    All,
    File(PathBuf),
    Labelled(Arc<TestSet>),
}

impl Default for Test {
    fn default() -> Self {
        Self::of(TestPositions::Default)
    }
}

impl Test {
    pub(crate) const SEED: u64 = 1;

    pub(crate) fn of(positions: TestPositions) -> Self {
        Self { positions, seed: Self::SEED, work: WORK_FOR_A_VERDICT }
    }

    /// No test set.
    pub fn none() -> Self {
        Self::of(TestPositions::None)
    }

    /// So many decisive positions, or all if there are fewer.
    pub fn sample(count: usize) -> Self {
        Self::of(if count == 0 { TestPositions::None } else { TestPositions::Sample(count) })
    }

    /// Every decisive position that play can reach.
    pub fn all() -> Self {
        Self::of(TestPositions::All)
    }

    /// The decisive positions of a CSV file with a column `position` or `moves`.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::of(TestPositions::File(path.into()))
    }

    /// The same, with a sample drawn from this seed in place of 1.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same, with a default set that takes no longer to label than this training takes.
    pub(crate) fn for_training(self, amount: Amount) -> Self {
        Self { work: (WORK_A_GAME * games_in(amount)).clamp(LEAST_WORK, MOST_WORK), ..self }
    }

    /// For a game that a policy is only carried over to: the default set, unless none is wanted.
    pub(crate) fn for_another_game(&self) -> Self {
        match self.positions {
            TestPositions::None => self.clone(),
            _ => Self { positions: TestPositions::Default, ..self.clone() },
        }
    }

    pub(crate) fn with_effort(self, effort: u32) -> Self {
        Self { work: self.work * f64::from(effort), ..self }
    }

    pub(crate) fn path(&self) -> Option<&PathBuf> {
        if let TestPositions::File(path) = &self.positions { Some(path) } else { None }
    }

    /// Finds a fault in its file now, and not after the game has been solved.
    pub(crate) fn check_file(&self, game: &Game, budget: &Budget) -> Result<()> {
        self.path().map_or(Ok(()), |path| file::read(game, path, budget).map(drop))
    }

    /// The text that reads as it; `None` for the default, and for positions that a program gave.
    pub(crate) fn text(&self) -> Option<String> {
        match &self.positions {
            TestPositions::Default | TestPositions::Labelled(_) => None,
            TestPositions::None => Some("none".to_owned()),
            TestPositions::Sample(count) => Some(count.to_string()),
            TestPositions::All => Some("all".to_owned()),
            TestPositions::File(path) => Some(path.display().to_string()),
        }
    }
}

impl FromStr for Test {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        match (&*text::fold(typed.trim()), counts::read(typed)) {
            (_, Some(count @ 1..=MOST_POSITIONS)) => Ok(Self::sample(count as usize)),
            (_, Some(_)) => {
                let most = text::count(MOST_POSITIONS as f64);
                Err(Error::input(format!("a test set has from 1 to {most} positions, not {typed}"))
                    .with_help("write `none` to do without one"))
            }
            ("all", _) => Ok(Self::all()),
            ("none", _) => Ok(Self::none()),
            _ => Ok(Self::file(typed)),
        }
    }
}

impl fmt::Debug for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Test").field("positions", &self.text()).field("seed", &self.seed).finish()
    }
}
