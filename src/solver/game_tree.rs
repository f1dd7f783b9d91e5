//! The first moves of a game as a graph, labelled by backward induction.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Detail, Solver, Value};
use crate::combined::graph::{MoveGenerator, PositionGraph, Row};
use crate::combined::{CombinedRules, Outcome, PositionKey, winner};
use crate::game::Player;
use crate::game::arena::StateId;
use crate::notation::files::aliases_in;
use crate::support::budget::Budget;
use crate::support::error::{Error, Remedy, Result};
use crate::support::text;

const MOST_MOVES: usize = 50_000;
/// Without a depth, whole levels are added while the picture has no more moves than this.
const COMFORTABLE_MOVES: usize = 60;

/// The first moves of a game, with the true result of each position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tree {
    /// The game, in the notation.
    pub game: String,
    /// Where it starts, if not where its name says.
    pub from: Option<String>,
    /// What in the input may not be as its author meant.
    pub warnings: Vec<String>,
    /// Every position fewer moves than this from the start has its moves shown.
    pub depth: usize,
    /// Who wins.
    #[serde(flatten, with = "winner")]
    pub outcome: Outcome,
    /// Player 1's points minus Player 2's, under best play.
    pub margin: i32,
    /// The start first. A position that several lines reach stands once.
    pub nodes: Vec<TreeNode>,
    /// In the order of the nodes that they leave.
    pub edges: Vec<TreeEdge>,
}

/// A position of a [`Tree`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TreeNode {
    /// The position.
    pub position: String,
    /// 1 or 2; none when the game is over.
    pub player: Option<usize>,
    /// Who wins from here.
    #[serde(flatten, with = "winner")]
    pub outcome: Outcome,
    /// By how much.
    pub margin: i32,
    /// In a game that can loop: see [`Solution::distance`](crate::solver::Solution::distance).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<u32>,
    #[serde(skip)]
    lead: i32,
    #[serde(skip)]
    pub(crate) picture: Vec<String>,
}

/// A move of a [`Tree`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TreeEdge {
    /// The index of the node that it leaves.
    pub from: usize,
    /// The index of the node that it leads to.
    pub to: usize,
    /// The move's name.
    #[serde(rename = "move")]
    pub name: String,
    /// Whether the move keeps the margin.
    pub best: bool,
    /// Whether it belongs to the one strategy that is marked.
    pub strategy: bool,
}

impl TreeNode {
    /// Who wins and whose turn it is, as in `Player 1 wins (+1)` and `P2 to move`. The letters N and
    /// P would be read as "next" and "previous", which is the other way round after one move.
    pub(crate) fn label(&self) -> [String; 2] {
        let turn = self.player.map_or("over".to_owned(), |player| format!("P{player} to move"));
        let when = self
            .distance
            .filter(|&moves| moves > 0)
            .map_or(String::new(), |moves| format!(" in {moves}"));
        [format!("{} ({}){when}", self.outcome.in_words(), text::signed(self.margin)), turn]
    }

    fn is_kept_by(&self, next: &Self) -> bool {
        let [own, next] = [self, next]
            .map(|node| Value { margin: node.margin, distance: node.distance.unwrap_or(0) });
        self.player.is_some_and(|mover| own.is_kept_by(next, Player::BOTH[mover - 1], self.lead))
    }
}

impl Tree {
    /// With `symmetry`, turned and mirrored positions are one node, and only the first move to it is kept.
    pub(crate) fn grow(
        solver: &Solver,
        depth: Option<usize>,
        symmetry: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let game = solver.game();
        let mut graph = PositionGraph::new(MoveGenerator::new(game, symmetry)?);
        let positions = vec![graph.generator.rules.start()];
        let mut growth = Growth { graph, positions, edges: Vec::new() };
        let (mut grown, mut level) = (0, 0..1);
        while !level.is_empty() && depth.is_none_or(|depth| grown < depth) {
            let edges_before = growth.edges.len();
            let most = if depth.is_none() && grown > 0 { COMFORTABLE_MOVES } else { MOST_MOVES };
            if !growth.expand(level.clone(), most, budget)? {
                if most == MOST_MOVES {
                    let limit = text::count(MOST_MOVES as f64);
                    let error = Error::limit(format!(
                        "a tree of depth {} is over the limit of {limit} moves",
                        grown + 1
                    ));
                    return Err(error.with_remedy(Remedy::SmallerTree));
                }
                growth.positions.truncate(level.end);
                growth.edges.truncate(edges_before);
                break;
            }
            grown += usize::from(growth.edges.len() > edges_before);
            level = level.end..growth.positions.len();
        }
        let rules = &growth.graph.generator.rules;
        let open = growth.positions.iter().filter(|key| key.player.is_some());
        let open = Vec::from_iter(open.map(|key| rules.position(key)));
        // The start is the hardest, so a game that is too large is refused once, and not for each node.
        solver.solution(Detail::Margin, budget)?;
        let mut solved = solver.solutions(&open, Detail::Margin, budget)?.into_iter();
        let labelled = |key: &PositionKey| {
            let solved = key.player.and_then(|_| solved.next()).transpose()?;
            Ok(node(rules, key, solved.map_or(Value::timeless(key.lead), |it| it.value())))
        };
        let nodes = growth.positions.iter().map(labelled).collect::<Result<Vec<_>>>()?;
        let TreeNode { outcome, margin, .. } = nodes[0];
        let mut tree = Self {
            game: game.to_string(),
            from: game.resumed_from(),
            warnings: game.warnings().to_vec(),
            depth: grown,
            outcome,
            margin,
            nodes,
            edges: growth.edges,
        };
        tree.mark_strategy();
        Ok(tree)
    }

    pub(crate) fn title(&self) -> String {
        self.from.iter().fold(aliases_in(&self.game).apply(&self.game), |game, from| {
            format!("{game} from {from}")
        })
    }

    /// Whose strategy is marked: the winner's, or Player 1's in a draw.
    pub(crate) fn strategist(&self) -> Player {
        if self.outcome == Outcome::P { Player::Two } else { Player::One }
    }

    /// The same without cycles: where play can loop, a move back leads to a copy of its position.
    pub(crate) fn unfolded(&self) -> Self {
        let mut tree = self.clone();
        for edge in &mut tree.edges {
            if let target = &self.nodes[edge.to]
                && edge.to <= edge.from
                && target.distance.is_some()
            {
                let picture = [&target.picture[..], &["(shown before)".to_owned()]].concat();
                edge.to = tree.nodes.len();
                tree.nodes.push(TreeNode { picture, ..target.clone() });
            }
        }
        tree
    }

    /// The numbers of the edges that leave a node.
    pub(crate) fn leaving(&self, node: usize) -> Range<usize> {
        self.edges.partition_point(|edge| edge.from < node)
            ..self.edges.partition_point(|edge| edge.from <= node)
    }

    /// One best move for the strategist, wherever those moves and any replies can lead.
    fn mark_strategy(&mut self) {
        for edge in &mut self.edges {
            edge.best = self.nodes[edge.from].margin == self.nodes[edge.to].margin;
        }
        let (mut open, mut met) = (vec![0], vec![false; self.nodes.len()]);
        while let Some(node) = open.pop() {
            let own_turn = self.nodes[node].player == Some(self.strategist().index() + 1);
            let leaving = self.leaving(node);
            let is_perfect = |edge: &TreeEdge| self.nodes[node].is_kept_by(&self.nodes[edge.to]);
            let followed =
                self.edges[leaving].iter_mut().filter(|edge| !own_turn || is_perfect(edge));
            for edge in followed.take(if own_turn { 1 } else { usize::MAX }) {
                edge.strategy = own_turn;
                if !std::mem::replace(&mut met[edge.to], true) {
                    open.push(edge.to);
                }
            }
        }
    }
}

struct Growth {
    graph: PositionGraph,
    /// For each row, the real position by which it was first reached.
    positions: Vec<PositionKey>,
    edges: Vec<TreeEdge>,
}

impl Growth {
    /// Adds the moves of some rows. Gives whether there are no more than `most` in all.
    fn expand(&mut self, rows: Range<usize>, most: usize, budget: &Budget) -> Result<bool> {
        let Self { graph, positions, edges } = self;
        for from in rows {
            let (mut moves, mut reached) = (Vec::new(), FxHashSet::default());
            let choices = graph.generator.spread(&positions[from], &mut moves);
            for (played, choice) in moves.into_iter().zip(choices) {
                let to = graph.extend(Row::from_index(from), choice).index();
                if to == positions.len() {
                    positions.push(graph.generator.rules.play(&positions[from], played));
                }
                if reached.insert(to) || !graph.generator.symmetry() {
                    let name = graph.generator.rules.move_name(&positions[from], played);
                    edges.push(TreeEdge { from, to, name, best: false, strategy: false });
                }
                if edges.len() > most {
                    return Ok(false);
                }
                budget.fit(graph.bytes(0, 0), || "listing the tree's positions".to_owned())?;
            }
        }
        Ok(true)
    }
}

fn node(rules: &CombinedRules, position: &PositionKey, value: Value) -> TreeNode {
    let Value { margin, distance } = value;
    let draw = |(board, &node): (usize, &StateId)| match node {
        StateId::FINISHED => vec!["done".to_owned()],
        _ => rules.arena(board).draw(node),
    };
    let mut picture = text::side_by_side(
        &position.boards.iter().enumerate().map(draw).collect::<Vec<_>>(),
        " & ",
    );
    if position.lead != 0 && position.player.is_some() {
        picture.push(format!("lead {:+}", position.lead));
    }
    TreeNode {
        position: rules.spell(position),
        player: position.player.map(|player| player.index() + 1),
        outcome: Outcome::of_margin(margin),
        margin,
        distance: rules.game().can_loop().then_some(distance),
        lead: position.lead,
        picture,
    }
}
