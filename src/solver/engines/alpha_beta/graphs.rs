//! The bounds of every listed state, and the moves of those that can loop.

use super::board_bounds::{self, BoardBounds};
use crate::combined::{CombinedRules, Game};
use crate::game::Player;
use crate::solver::engines::listed_boards::ListedBoards;
use crate::solver::engines::looping_boards::StateGraph;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::hash;

/// A board that can loop and has more states is searched by its rules.
pub(crate) const MOST_LOOPING_STATES: f64 = 1e5;

pub(super) struct Graphs {
    /// By node: where no board that can loop is open, and where one is.
    pub(super) bounds: [Vec<BoardBounds>; 2],
    /// By kind of board.
    pub(super) looping: Vec<Option<LoopingBoard>>,
}

pub(super) struct LoopingBoard {
    pub(super) graph: StateGraph,
    /// By state.
    pub(super) bounds: Vec<BoardBounds>,
}

impl Graphs {
    pub(super) fn new(boards: &ListedBoards, game: &Game) -> Self {
        let beside_loops = game.can_loop().then(|| board_bounds::gather(&boards.dag, true));
        let bounds = [board_bounds::gather(&boards.dag, false), beside_loops.unwrap_or_default()];
        Self { bounds, looping: Vec::new() }
    }

    /// Lists the small boards that can loop.
    pub(super) fn list_loops(&mut self, game: &Game, budget: &Budget) -> Result<()> {
        let rules = CombinedRules::new(game)?;
        for kind in 0..game.boards().len() {
            let alike = game.open_boards().filter(|&(at, board)| {
                rules.kind_of(at) == kind
                    && board.can_loop()
                    && board.size().states <= MOST_LOOPING_STATES
            });
            let alike = Vec::from_iter(alike.map(|(_, board)| board));
            let list = || {
                LoopingBoard::new(
                    StateGraph::list(&alike, game.ending_in_play(), budget)?,
                    kind,
                    budget,
                )
            };
            self.looping.push(
                budget.unless_too_large((!alike.is_empty()).then(list).transpose())?.flatten(),
            );
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        let looping = self.looping.iter().flatten();
        self.bounds.iter().map(|it| size_of_val(&it[..])).sum::<usize>()
            + looping.map(|it| it.graph.bytes() + size_of_val(&it.bounds[..])).sum::<usize>()
    }
}

impl LoopingBoard {
    /// Endless play loses nothing, so the bounds are the greatest that bear each other out.
    fn new(graph: StateGraph, kind: usize, budget: &Budget) -> Result<Self> {
        let hopeful = |state: usize| BoardBounds {
            key: hash::wide(&(kind, state, "looping")),
            surplus: [1; 2],
            poisoned: None,
            ..BoardBounds::FINISHED
        };
        let (mut bounds, mut has_changed) = (Vec::from_iter((0..graph.len()).map(hopeful)), true);
        while std::mem::take(&mut has_changed) {
            budget.check()?;
            for state in (0..graph.len()).rev() {
                let options = |player: Player| {
                    let open = graph.targets[player.index()].of(state).iter();
                    let finishing = graph.finishing[player.index()][state];
                    let finishing = finishing.map(|gain| (gain, &BoardBounds::FINISHED));
                    open.map(|&to| (0, &bounds[to as usize])).chain(finishing)
                };
                let next = BoardBounds::of_options(bounds[state].key, options, true);
                has_changed |= std::mem::replace(&mut bounds[state], next) != next;
            }
        }
        Ok(Self { graph, bounds })
    }
}
