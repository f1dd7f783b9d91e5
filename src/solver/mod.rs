//! Exact results. [`Solver`] is the one way to them.

mod batch;
mod bounded;
mod by_key;
mod caching;
mod cancellation;
mod engine;
mod engines;
pub(crate) mod families;
pub(crate) mod game_tree;
mod memory;
mod questions;
mod selection;
mod solution;
#[cfg(test)]
pub(crate) mod tests;
mod value;
mod work;

use std::fmt;
use std::sync::Arc;

pub use engine::Engine;
pub use solution::Solution;

pub(crate) use bounded::BoundedSolver;
pub(crate) use by_key::values_in;
pub(crate) use engines::tablebase::Tablebase;
pub(crate) use solution::{Detail, LONGEST_LINE};
pub(crate) use value::Value;

use crate::combined::{Game, Position};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::sync::locked;
use memory::Memory;
use solution::Oracle;

/// Answers exactly for the positions of one game, and keeps its tables from one question to the
/// next, within each question's memory limit. Clones share their tables, on any thread.
///
/// ```
/// use combined_games::Budget;
/// use combined_games::combined::Game;
/// use combined_games::solver::Solver;
///
/// let game: Game = "tictactoe".parse()?;
/// let (solver, budget) = (Solver::new(&game), Budget::default());
/// assert_eq!(solver.solve(&budget)?.margin, 0);
///
/// // After an opening in the corner, the centre draws and the other seven replies lose.
/// let replies = solver.move_margins(&[game.start().after("a1")?], &budget)?;
/// assert_eq!(replies[0].iter().filter(|&&margin| margin == 1).count(), 7);
/// # Ok::<(), combined_games::Error>(())
/// ```
#[derive(Clone)]
pub struct Solver {
    game: Game,
    engine: Engine,
    memory: Arc<Memory>,
}

impl Solver {
    /// A solver that has done no work yet.
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), engine: Engine::Auto, memory: Arc::default() }
    }

    /// The same with this engine for every question. Tables are not shared between engines.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        if engine == self.engine { self } else { Self { engine, ..Self::new(&self.game) } }
    }

    /// For positions from which nothing more can be taken away.
    fn without_cancelling(game: &Game) -> Self {
        Self { memory: Arc::new(Memory::of_remainders()), ..Self::new(game) }
    }

    /// A solver for a game, with the tables of `earlier` if that has the same boards.
    pub(crate) fn continuing(earlier: Option<&Self>, game: &Game) -> Self {
        let same = earlier.filter(|it| it.engine == Engine::Auto && game.start().is_of(&it.game));
        same.map_or_else(|| Self::new(game), |same| Self { game: game.clone(), ..same.clone() })
    }

    /// Its game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The result from the start, every best move, and a line of best play.
    ///
    /// # Errors
    ///
    /// With [`ErrorKind::Limit`](crate::ErrorKind::Limit) if the game is too large for the budget.
    pub fn solve(&self, budget: &Budget) -> Result<Solution> {
        self.solution(Detail::Line, budget)
    }

    /// The same from any position.
    ///
    /// # Errors
    ///
    /// As for [`Self::margins`].
    pub fn solve_from(&self, position: &Position, budget: &Budget) -> Result<Solution> {
        let positions = self.own(std::slice::from_ref(position))?;
        self.solutions(positions, Detail::Line, budget)?.swap_remove(0)
    }

    /// For each position, Player 1's points minus Player 2's at the end of best play. Many positions
    /// are solved far sooner together than one by one.
    ///
    /// # Errors
    ///
    /// If a position is of another game, or too large for the budget.
    pub fn margins(&self, positions: &[Position], budget: &Budget) -> Result<Vec<i32>> {
        let found = self.solutions(self.own(positions)?, Detail::Margin, budget)?;
        found.into_iter().map(|found| Ok(found?.margin)).collect()
    }

    /// For each position, the same after each of its [legal moves](Position::legal_moves).
    ///
    /// # Errors
    ///
    /// As for [`Self::margins`].
    pub fn move_margins(&self, positions: &[Position], budget: &Budget) -> Result<Vec<Vec<i32>>> {
        self.each_move_margins(self.own(positions)?, budget)?.into_iter().collect()
    }

    /// The same with the limit that each position met, if any.
    pub(crate) fn each_move_margins(
        &self,
        positions: &[Position],
        budget: &Budget,
    ) -> Result<Vec<Result<Vec<i32>>>> {
        /// A position, its answer, and its places in the lists on the way.
        const BYTES_A_MOVE: f64 = 600.0;
        let (mut after, mut counts) = (Vec::new(), Vec::new());
        for position in positions {
            position.player().map_or(Ok(()), |_| position.as_game().check_width())?;
            let moves = position.move_keys();
            budget.fit((after.len() + moves.len()) as f64 * BYTES_A_MOVE, || {
                "valuing every move of these positions".to_owned()
            })?;
            counts.push(moves.len());
            after.extend(moves.into_iter().map(|played| position.after_key(played)));
        }
        let found = self.solutions(&after, Detail::Margin, budget)?;
        let mut rest = &found[..];
        let margins = |count| {
            let own = rest.split_off(..count).unwrap_or_default().iter();
            own.map(|found| found.as_ref().map(|it| it.margin).map_err(Error::clone)).collect()
        };
        Ok(counts.into_iter().map(margins).collect())
    }

    /// Something small that is made from many answers. The last is kept, for the same `question`.
    pub(crate) fn remembering<T: Send + Sync + 'static>(
        &self,
        question: String,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let kept = locked(&self.memory.derived).clone().filter(|(earlier, _)| *earlier == question);
        if let Some(Ok(kept)) = kept.map(|(_, kept)| kept.downcast()) {
            return Ok(kept);
        }
        let made = Arc::new(make()?);
        *locked(&self.memory.derived) = Some((question, made.clone()));
        Ok(made)
    }

    /// The memory that its tables take, roughly.
    pub fn bytes(&self) -> u64 {
        self.memory.bytes() as u64
    }

    /// Forgets tables until the rest take no more than this.
    pub fn shrink_to(&self, bytes: u64) {
        self.memory.shrink_to(bytes);
    }

    fn own<'a>(&self, positions: &'a [Position]) -> Result<&'a [Position]> {
        match positions.iter().find(|position| !position.is_of(&self.game)) {
            Some(other) => Err(Error::input(format!("{other} is not of {}", self.game))),
            None => Ok(positions),
        }
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solver({})", self.game)
    }
}

/// The exact result of a game, its best moves and a line of best play: [`Solver::solve`], for a
/// single question.
///
/// # Errors
///
/// With [`ErrorKind::Limit`](crate::ErrorKind::Limit) if the game is too large for `limits`.
pub fn solve(game: &Game, engine: Engine, limits: &Limits) -> Result<Solution> {
    Solver::new(game).with_engine(engine).solve(&Budget::new(*limits))
}
