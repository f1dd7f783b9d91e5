//! What the explorer's page is told.

use serde::Serialize;

use crate::verify::Verdict;

#[derive(Serialize)]
pub(crate) struct Menu {
    /// The one that the page opens with.
    pub(crate) game: Option<String>,
    pub(crate) catalogue: Vec<CatalogueGame>,
    pub(crate) paper: Vec<String>,
    pub(crate) policies: Vec<OfferedPolicy>,
}

#[derive(Serialize)]
pub(crate) struct CatalogueGame {
    pub(crate) example: &'static str,
    pub(crate) rules: &'static str,
}

#[derive(Serialize)]
pub(crate) struct OfferedPolicy {
    pub(crate) game: String,
    pub(crate) name: String,
}

/// What best play gives after a move.
#[derive(Serialize)]
pub(crate) struct MoveValue {
    /// For Player 1, and for the mover.
    pub(crate) margin: i32,
    pub(crate) gain: i32,
    /// 1, 0 or -1 for the mover.
    pub(crate) result: i32,
    /// With the move itself.
    pub(crate) distance: Option<u32>,
}

#[derive(Serialize)]
pub(crate) struct Chances {
    /// Those that the policy may make.
    pub(crate) moves: Vec<(String, f64)>,
    /// What it expects, from -1 to 1 for the mover.
    pub(crate) value: Option<f64>,
}

/// A game that beats a policy. Without one there are no moves.
#[derive(Serialize)]
pub(crate) struct Defeat {
    pub(crate) verdict: Verdict,
    pub(crate) seat: Option<u8>,
    pub(crate) moves: Vec<String>,
    /// The indexes of the policy's moves that are known to be mistakes.
    pub(crate) mistakes: Vec<usize>,
}
