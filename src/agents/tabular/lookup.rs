//! Finding real positions in a learner's graph, which stays as it is.

use std::sync::Mutex;

use crate::combined::graph::{MoveGenerator, PositionGraph, Row};
use crate::combined::{MoveKey, Position};
use crate::support::sync::locked;

/// After so many positions, the states that they have brought are forgotten.
const MOST_ASKED: usize = 50_000;

/// Serves one graph, until that graph grows.
#[derive(Default)]
pub(crate) struct Lookup(Mutex<Option<(MoveGenerator, usize)>>);

pub(crate) struct FoundRow {
    pub(crate) row: Row,
    /// The legal moves, and the row's choice for each.
    pub(crate) moves: Vec<MoveKey>,
    pub(crate) choices: Vec<usize>,
}

impl Lookup {
    /// The position may be of any game. It is found only if its boards have the graph's rules.
    pub(crate) fn find(&self, graph: &PositionGraph, position: &Position) -> Option<FoundRow> {
        if !graph.generator.game().same_rules(position.as_game()) {
            return None;
        }
        let mut guard = locked(&self.0);
        guard.take_if(|(_, asked)| *asked >= MOST_ASKED.max(graph.adjacency.len()));
        let (generator, asked) =
            guard.get_or_insert_with(|| (graph.generator.fork(graph.generator.symmetry()), 0));
        *asked += 1;
        let (key, mut moves) = (generator.rules.key(position), Vec::new());
        let row = graph.find(&generator.image(&key))?;
        let choices = generator.spread(&key, &mut moves);
        Some(FoundRow { row, moves, choices })
    }
}
