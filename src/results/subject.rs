//! The game that a result is about.

use serde::Serialize;

use crate::combined::{Ending, Game};

/// The game that a result is about. Its keys stand among the result's own in JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Subject {
    /// The game, in the notation.
    pub game: String,
    /// When a last-move-wins board ends.
    pub ending: Ending,
    /// The position that it starts from, if not the one that its name says.
    pub from: Option<String>,
    /// What in the input may not be as its author meant.
    pub warnings: Vec<String>,
}

impl From<&Game> for Subject {
    fn from(game: &Game) -> Self {
        Self {
            game: game.to_string(),
            ending: game.ending(),
            from: game.resumed_from(),
            warnings: game.warnings().to_vec(),
        }
    }
}
