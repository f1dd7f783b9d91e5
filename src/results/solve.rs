//! The results of `solve`.

use serde::Serialize;

use super::Subject;
use crate::combined::Outcome;
use crate::solver::Solution;

/// What [`solve`](crate::commands::solve) finds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolveResult {
    /// The game.
    #[serde(flatten)]
    pub subject: Subject,
    /// Its result and best play.
    #[serde(flatten)]
    pub solution: Solution,
}

/// What [`solve_positions`](crate::commands::solve_positions) finds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolvedPositions {
    /// The game.
    #[serde(flatten)]
    pub subject: Subject,
    /// One for each row of the file, in order.
    pub rows: Vec<SolvedPosition>,
}

/// The answer for one row.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolvedPosition {
    /// The position, as [`Position`](crate::combined::Position) writes it.
    pub position: String,
    /// The row's moves, if the file has that column.
    pub moves: Option<String>,
    /// Who wins; `None` if a limit came first.
    pub outcome: Option<Outcome>,
    /// Player 1's points minus Player 2's, under best play.
    pub margin: Option<i32>,
    /// In a game that can loop: see [`Solution::distance`](crate::solver::Solution::distance).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<u32>,
    /// Every move that keeps the margin, if those were asked for.
    pub best_moves: Option<Vec<String>>,
    /// The limit that left it unsolved.
    pub stopped: Option<String>,
}
