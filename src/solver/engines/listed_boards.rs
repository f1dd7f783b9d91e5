//! A game's boards as nodes, and the way from a real position to them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::table::Plan;
use crate::combined::{CombinedRules, PositionKey};
use crate::game::Board;
use crate::game::arena::StateId;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::{DagCompiler, GameDag, GameNode};
use crate::theory::dominance::Reduced;

/// Bounds the time and memory that dropping dominated options takes.
const MOST_COMPARISONS: f64 = 2e7;

pub(crate) struct ListedBoards {
    pub(crate) dag: GameDag,
    /// Each board's start; `None` for a board that was left out.
    pub(crate) starts: Vec<Option<GameNode>>,
    /// For each kind of board, the node of each state by fingerprint.
    states: Vec<FxHashMap<u128, GameNode>>,
}

impl ListedBoards {
    /// Every board, or a limit error.
    pub(crate) fn all(rules: &CombinedRules, budget: &Budget) -> Result<Self> {
        Self::with(rules, budget, |compiler, board| compiler.compile(board, budget).map(Some))
    }

    /// Every board that cannot loop, or a limit error.
    pub(crate) fn finite(rules: &CombinedRules, budget: &Budget) -> Result<Self> {
        Self::with(rules, budget, |compiler, board| {
            (!board.can_loop()).then(|| compiler.compile(board, budget)).transpose()
        })
    }

    /// The boards that are `wanted` and can be listed within `limits`.
    pub(crate) fn some(
        rules: &CombinedRules,
        wanted: impl Fn(&Board) -> bool,
        budget: &Budget,
    ) -> Result<Self> {
        Self::with(rules, budget, |compiler, board| match wanted(board) {
            true => budget.unless_too_large(compiler.compile(board, budget)),
            false => Ok(None),
        })
    }

    fn with(
        rules: &CombinedRules,
        budget: &Budget,
        mut compile: impl FnMut(&mut DagCompiler, &Board) -> Result<Option<GameNode>>,
    ) -> Result<Self> {
        let boards = rules.game().boards();
        let mut compiler = DagCompiler::new(rules.game().ending_in_play());
        let (mut starts, mut left_out) = (Vec::new(), vec![false; boards.len()]);
        for (index, board) in boards.iter().enumerate() {
            let left_out = &mut left_out[rules.kind_of(index)];
            starts.push(if *left_out { None } else { compile(&mut compiler, board)? });
            *left_out = starts[index].is_none();
        }
        let mut states = Vec::new();
        for (index, board) in boards.iter().enumerate() {
            if rules.kind_of(index) == states.len() {
                states.push(compiler.nodes_by_state(board, budget)?);
            }
        }
        Ok(Self { dag: compiler.dag, starts, states })
    }

    /// Drops dominated options or merges P-games, with effort in proportion to the cells that it might save.
    pub(crate) fn reduced(mut self, budget: &Budget) -> Self {
        let cells = match self.is_whole() {
            true => Plan::new(&self.dag, &self.roots(), budget.memory()).cells(),
            false => f64::INFINITY,
        };
        let effort = (cells / 100.0).min(MOST_COMPARISONS).min(budget.memory() as f64 / 100.0);
        if effort >= 50.0 * self.dag.len() as f64 {
            self.reduce_with(effort as usize);
        }
        self
    }

    /// Whether no board was left out.
    pub(crate) fn is_whole(&self) -> bool {
        self.starts.iter().all(Option::is_some)
    }

    pub(crate) fn reduce_with(&mut self, effort: usize) {
        let is_impartial =
            self.is_whole() && self.dag.all().all(|node| self.dag.is_even_handed(node));
        let reduced = match is_impartial {
            true => Reduced::of_impartial(&self.dag),
            false => Reduced::new(&self.dag, effort),
        };
        let states = self.states.iter_mut().flat_map(|states| states.values_mut());
        states
            .chain(self.starts.iter_mut().flatten())
            .for_each(|node| *node = reduced.image(*node));
        self.dag = reduced.dag;
    }

    /// `None` for a state of a board that was left out.
    #[inline]
    pub(crate) fn node(
        &self,
        rules: &CombinedRules,
        board: usize,
        id: StateId,
    ) -> Option<GameNode> {
        if id == StateId::FINISHED {
            return Some(GameNode::FINISHED);
        }
        self.states[rules.kind_of(board)].get(&rules.arena(board).fingerprint(id)).copied()
    }

    /// The nodes of all the boards; `None` if one was left out.
    #[inline]
    pub(crate) fn nodes_at(
        &self,
        rules: &CombinedRules,
        position: &PositionKey,
    ) -> Option<SmallVec<[GameNode; 8]>> {
        position.boards.iter().enumerate().map(|(board, &id)| self.node(rules, board, id)).collect()
    }

    /// Each board's start, as the roots of a table.
    pub(crate) fn roots(&self) -> Vec<Vec<GameNode>> {
        self.starts.iter().map(|start| Vec::from_iter(*start)).collect()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.dag.bytes() + self.states.iter().map(|states| states.capacity() * 33).sum::<usize>()
    }
}
