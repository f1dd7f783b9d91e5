//! The properties of each node of a game graph, by backward induction.

use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::{GameDag, GameEdge, GameNode};

/// The facts about a lone board when it is one player's turn, seen by that player.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NodeProperties {
    /// The result under best play: 1, 0 or -1.
    pub(crate) value: i8,
    /// The worst and the best result over every way to play.
    worst: i8,
    best: i8,
    pub(crate) shortest: u32,
    pub(crate) longest: u32,
    /// Whether this player, and whether the other, moves last in some line of best play.
    moves_last: [bool; 2],
    pub(crate) maximum_path: bool,
}

impl NodeProperties {
    /// The same position, seen by the other player.
    fn turned(self) -> Self {
        let moves_last = [self.moves_last[1], self.moves_last[0]];
        Self { value: -self.value, worst: -self.best, best: -self.worst, moves_last, ..self }
    }

    pub(crate) fn has_tic_tac_toe_effect(self) -> bool {
        self.value == 0 && self.moves_last == [true, false]
    }

    pub(crate) fn is_trivial(self) -> bool {
        self.longest == 1
    }

    pub(crate) fn has_fixed_length(self) -> bool {
        self.shortest == self.longest
    }

    pub(crate) fn has_fixed_result(self) -> bool {
        self.worst == self.best
    }
}

struct NodeEntry {
    /// By the player whose turn it is; one who has no move skips.
    facts: [NodeProperties; 2],
    /// `None` unless the node is impartial.
    safe_grundy: Option<u32>,
}

/// The properties of every node of one [`GameDag`].
#[derive(Default)]
pub(crate) struct Properties(Vec<NodeEntry>);

/// Who moves when it is `player`'s turn.
pub(super) fn mover(dag: &GameDag, node: GameNode, player: Player) -> Player {
    if dag.options(node, player).is_empty() { player.opponent() } else { player }
}

impl Properties {
    /// Works out the properties of the nodes that were added to `dag` since the last call.
    pub(crate) fn cover(&mut self, dag: &GameDag, budget: &Budget) -> Result<()> {
        budget.fit((2 * dag.len() * size_of::<NodeEntry>() + dag.bytes()) as f64, || {
            "working out the properties of every position".to_owned()
        })?;
        for node in dag.after(self.0.len()) {
            budget.check()?;
            let moving = Player::BOTH.map(|player| self.with_move(dag, node, player));
            let facts = [0, 1].map(|side| {
                moving[side].or(moving[1 - side].map(NodeProperties::turned)).unwrap_or_default()
            });
            self.0.push(NodeEntry { facts, safe_grundy: self.mex(dag, node) });
        }
        Ok(())
    }

    /// The facts after a move, seen by the player who made it.
    fn after(&self, edge: GameEdge, player: Player) -> NodeProperties {
        if edge.to != GameNode::FINISHED {
            return self.facts(edge.to, player.opponent()).turned();
        }
        let (gain, moves_last) = (edge.gain, [true, false]);
        NodeProperties {
            value: gain,
            worst: gain,
            best: gain,
            moves_last,
            ..NodeProperties::default()
        }
    }

    fn with_move(&self, dag: &GameDag, node: GameNode, player: Player) -> Option<NodeProperties> {
        let edges = dag.options(node, player);
        let value = edges.iter().map(|&edge| self.after(edge, player).value).max()?;
        let mut facts = NodeProperties {
            value,
            worst: 1,
            best: -1,
            shortest: u32::MAX,
            ..NodeProperties::default()
        };
        for &edge in edges {
            let next = self.after(edge, player);
            facts.worst = facts.worst.min(next.worst);
            facts.best = facts.best.max(next.best);
            facts.shortest = facts.shortest.min(next.shortest + 1);
            facts.longest = facts.longest.max(next.longest + 1);
            for side in [0, 1] {
                facts.moves_last[side] |= next.value == value && next.moves_last[side];
            }
            facts.maximum_path |= value > 0 && (edge.gain > 0 || next.maximum_path);
        }
        Some(facts)
    }

    fn mex(&self, dag: &GameDag, node: GameNode) -> Option<u32> {
        if !dag.has_same_options(node) {
            return None;
        }
        let edges =
            dag.options(node, Player::One).iter().filter(|edge| edge.to != GameNode::FINISHED);
        edges.map(|edge| self.safe_grundy(edge.to)).collect::<Option<_>>().map(crate::theory::mex)
    }

    pub(crate) fn facts(&self, node: GameNode, player: Player) -> NodeProperties {
        self.0[node.index()].facts[player.index()]
    }

    /// The facts when it is `turn`'s turn, seen by whoever then moves.
    pub(crate) fn at_start(
        &self,
        dag: &GameDag,
        node: GameNode,
        turn: Player,
    ) -> (Player, NodeProperties) {
        let first = mover(dag, node, turn);
        (first, self.facts(node, first))
    }

    pub(crate) fn is_impartial(&self, node: GameNode) -> bool {
        self.safe_grundy(node).is_some()
    }

    /// The Grundy value of an impartial node once every move that finishes the board is deleted.
    pub(crate) fn safe_grundy(&self, node: GameNode) -> Option<u32> {
        self.0[node.index()].safe_grundy
    }

    /// Whether a second move from `node` wins by force for the player who has just moved to it.
    pub(super) fn wins_by_moving(&self, dag: &GameDag, node: GameNode, player: Player) -> bool {
        !dag.options(node, player).is_empty() && self.facts(node, player).value > 0
    }

    /// Whether some two moves running win by force for `player`.
    pub(crate) fn skip_and_lose(&self, dag: &GameDag, node: GameNode, player: Player) -> bool {
        dag.options(node, player).iter().any(|edge| self.wins_by_moving(dag, edge.to, player))
    }
}
