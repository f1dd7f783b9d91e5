//! The test positions in which a policy may err.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::score::Answer;
use super::{MoveKind, TestSet};
use crate::combined::board_label;
use crate::verify::verdict::tidy;

/// The test positions in which a policy may err, in the order of the set.
#[derive(Clone)]
pub struct Mistakes {
    set: Arc<TestSet>,
    answers: Vec<Answer>,
}

/// One of the [`Mistakes`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MistakeRow {
    /// The position, as [`Position`](crate::combined::Position) writes it.
    pub position: String,
    /// The moves that lead to it, if that is known.
    pub depth: Option<u32>,
    /// The chance that the policy's move does not keep the outcome.
    pub chance: f64,
    /// The likeliest such move.
    #[serde(rename = "move")]
    pub name: String,
    /// Its board, such as `B`.
    pub board: String,
    /// The moves that keep the outcome.
    pub right_moves: Vec<String>,
    /// The board of each.
    pub right_boards: Vec<String>,
    /// `wrong_board` if its board has no right move, and otherwise `wrong_move`.
    pub kind: &'static str,
    /// The policy's own value of the position, for the mover.
    pub value: Option<f64>,
    /// The mover's result under best play: 1, 0 or -1.
    pub true_value: Option<i32>,
}

impl Mistakes {
    pub(super) fn new(set: &Arc<TestSet>, mut answers: Vec<Answer>) -> Self {
        answers.retain(|answer| answer.played.is_some());
        Self { set: Arc::clone(set), answers }
    }

    /// Each is spelled out only when it is reached.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = MistakeRow> {
        self.answers.iter().map(|answer| {
            let (case, played) = (&self.set.cases[answer.case], answer.played.unwrap_or(0));
            let keys = case.position.move_keys();
            let right = || keys.iter().zip(&case.moves).filter(|it| *it.1 == MoveKind::Right);
            let name = |key| case.position.move_of(key).to_string();
            MistakeRow {
                position: case.position.to_string(),
                depth: case.depth,
                chance: Some(tidy(answer.blunder)).filter(|&it| it > 0.0).unwrap_or(answer.blunder),
                name: name(keys[played]),
                board: board_label(keys[played].board),
                right_moves: right().map(|(&key, _)| name(key)).collect(),
                right_boards: right().map(|(key, _)| board_label(key.board)).collect(),
                kind: match case.moves[played] {
                    MoveKind::WrongBoard => "wrong_board",
                    _ => "wrong_move",
                },
                value: answer.value.map(tidy),
                true_value: case.value,
            }
        })
    }
}

impl fmt::Debug for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mistakes({})", self.answers.len())
    }
}
