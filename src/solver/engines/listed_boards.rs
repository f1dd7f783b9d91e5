//! A game's boards as nodes of one graph, and the way from a real position to them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::table::Plan;
use crate::combined::{CombinedRules, Game, PositionKey};
use crate::game::arena::StateId;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::{DagCompiler, GameDag, GameNode};
use crate::theory::order::{Company, Reduced};

/// Bounds the time and memory that reducing takes.
const MOST_COMPARISONS: f64 = 2e7;

pub(crate) struct ListedBoards {
    pub(crate) dag: GameDag,
    /// By board: its node in each of the starts; `None` for a board that was left out.
    pub(crate) starts: Vec<Option<Vec<GameNode>>>,
    /// For each kind of board, the node of each state by fingerprint.
    states: Vec<FxHashMap<u128, GameNode>>,
    /// The boards beside which the nodes stand for the states.
    pub(crate) company: Company,
    /// No order of boards has been proved to hold beside one that can loop.
    is_beside_loops: bool,
}

impl ListedBoards {
    /// Every board of a game, or a limit error.
    pub(crate) fn all(game: &Game, budget: &Budget) -> Result<Self> {
        Self::required(&[game], |_| true, budget)
    }

    /// The `wanted` boards, from each of some starts of one game, or a limit error.
    pub(crate) fn required(
        starts: &[&Game],
        wanted: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> Result<Self> {
        Self::with(starts, wanted, budget, |listed| listed.map(Some))
    }

    /// Those of them that fit the budget.
    pub(crate) fn some(
        starts: &[&Game],
        wanted: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> Result<Self> {
        Self::with(starts, wanted, budget, |listed| budget.unless_too_large(listed))
    }

    fn with(
        starts: &[&Game],
        wanted: impl Fn(usize) -> bool,
        budget: &Budget,
        excuse: impl Fn(Result<Vec<GameNode>>) -> Result<Option<Vec<GameNode>>>,
    ) -> Result<Self> {
        let (rules, boards) = (CombinedRules::new(starts[0])?, starts[0].boards());
        let mut compiler = DagCompiler::new(starts[0].ending_in_play());
        let (mut nodes, mut left_out) = (Vec::new(), vec![false; boards.len()]);
        for index in 0..boards.len() {
            let left_out = &mut left_out[rules.kind_of(index)];
            let each = starts.iter().map(|start| compiler.compile(&start.boards()[index], budget));
            nodes.push(if *left_out || !wanted(index) { None } else { excuse(each.collect())? });
            *left_out = nodes[index].is_none();
        }
        let mut states = Vec::new();
        for (index, board) in boards.iter().enumerate() {
            if rules.kind_of(index) == states.len() {
                states.push(compiler.nodes_by_state(board, budget)?);
            }
        }
        let is_beside_loops = starts[0].can_loop();
        Ok(Self {
            dag: compiler.dag,
            starts: nodes,
            states,
            company: Company::Any,
            is_beside_loops,
        })
    }

    /// The effort that reducing the boards is worth, in proportion to the cells that it might save.
    pub(crate) fn effort(&self, budget: &Budget) -> Option<usize> {
        let cells = match self.is_whole() {
            true => Plan::new(&self.dag, &self.roots(), budget.memory()).cells(),
            false => f64::INFINITY,
        };
        let effort =
            (cells / 100.0).min(MOST_COMPARISONS).min(budget.memory() as f64 / 100.0) as usize;
        let least = (50 * self.dag.len()).max(4 * self.dag.edges());
        (effort >= least && !self.is_beside_loops).then_some(effort)
    }

    pub(crate) fn reduced(mut self, budget: &Budget) -> Self {
        self.effort(budget).into_iter().for_each(|effort| self.reduce_with(effort, budget));
        self
    }

    /// Whether no board was left out.
    fn is_whole(&self) -> bool {
        self.starts.iter().all(Option::is_some)
    }

    pub(crate) fn reduce_with(&mut self, effort: usize, budget: &Budget) {
        if self.is_whole() {
            self.company = Company::of(&self.dag, &Vec::from_iter(self.dag.all()));
        }
        let reduced = Reduced::new(&self.dag, self.company, effort, budget);
        let states = self.states.iter_mut().flat_map(|states| states.values_mut());
        states
            .chain(self.starts.iter_mut().flatten().flatten())
            .for_each(|node| *node = reduced.image(*node));
        self.dag = reduced.dag;
    }

    /// `None` for a state that is not listed.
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
        let states = Some(&self.states[rules.kind_of(board)]).filter(|it| !it.is_empty())?;
        states.get(&rules.arena(board).fingerprint(id)).copied()
    }

    /// The nodes of all the boards; `None` if one is not listed.
    #[inline]
    pub(crate) fn nodes_at(
        &self,
        rules: &CombinedRules,
        position: &PositionKey,
    ) -> Option<SmallVec<[GameNode; 8]>> {
        position.boards.iter().enumerate().map(|(board, &id)| self.node(rules, board, id)).collect()
    }

    /// By board: its different nodes in some positions; `None` if one of those is not listed.
    pub(crate) fn nodes_in(
        &self,
        rules: &CombinedRules,
        positions: &[PositionKey],
    ) -> Vec<Option<Vec<GameNode>>> {
        let of_board = |board| {
            let nodes = positions.iter().map(|at| self.node(rules, board, at.boards[board]));
            nodes.collect::<Option<_>>().map(distinct)
        };
        (0..self.starts.len()).map(of_board).collect()
    }

    /// Each board's starts, as the roots of a table.
    pub(crate) fn roots(&self) -> Vec<Vec<GameNode>> {
        self.starts.iter().map(|nodes| distinct(nodes.clone().unwrap_or_default())).collect()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.dag.bytes() + self.states.iter().map(|states| states.capacity() * 33).sum::<usize>()
    }
}

fn distinct(mut nodes: Vec<GameNode>) -> Vec<GameNode> {
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}
