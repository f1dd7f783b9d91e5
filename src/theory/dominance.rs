//! Drops options that are no better than another in any combination.
//!
//! A board's value in the classical sense says nothing under `&`, so the order used here is much
//! stricter. `G` is ahead of `H` by `d` if the same players can move on both, Player 1 can match any
//! move on `H` with one on `G`, and Player 2 any move on `G` with one on `H`, always staying ahead
//! by `d` in points won so far plus lead to come. Copying moves across then shows, by induction,
//! that `G & X` beats `H & X` by at least `d` for every `X`, skips included.

use rustc_hash::FxHashMap;

use super::dag::{GameDag, GameEdge, GameNode};
use crate::game::Player;

/// No bound is known. That never prunes an option, so a comparison may give up at any time.
const UNKNOWN: i8 = -100;
const DEEPEST_COMPARISON: usize = 40;

/// A graph with its dominated options removed. Nodes whose options have become equal are merged.
pub(crate) struct Reduced {
    pub(crate) dag: GameDag,
    /// For each node of the original graph, its node in `dag`.
    images: Vec<GameNode>,
}

impl Reduced {
    /// Compares about `effort` pairs of options at most.
    pub(crate) fn new(original: &GameDag, effort: usize) -> Self {
        let mut order =
            DominanceOrder { dag: GameDag::default(), leads: FxHashMap::default(), effort };
        let mut images = Vec::<GameNode>::with_capacity(original.len());
        let mut options = [Vec::new(), Vec::new()];
        for node in original.all() {
            for (player, edges) in Player::BOTH.into_iter().zip(&mut options) {
                edges.clear();
                let renamed = |edge: &GameEdge| GameEdge { to: images[edge.to.index()], ..*edge };
                edges.extend(original.options(node, player).iter().map(renamed));
            }
            // Dropping different options for each player would cost an impartial board its single table.
            if options[0] != options[1] {
                Player::BOTH
                    .into_iter()
                    .zip(&mut options)
                    .for_each(|(player, edges)| order.prune(player, edges));
            }
            images.push(order.dag.intern(&mut options));
        }
        Self { dag: order.dag, images }
    }

    /// For a game whose boards are all impartial. There every normal P-game is worth the same: one
    /// more point for the last move on the other boards. This is Corollary F4 of docs/research/findings.md.
    pub(crate) fn of_impartial(original: &GameDag) -> Self {
        let mut dag = GameDag::default();
        let mut intern = |mut edges: Vec<GameEdge>| dag.intern_impartial(&mut edges);
        let one_move = intern(vec![GameEdge { to: GameNode::FINISHED, gain: 1 }]);
        let two_moves = intern(vec![GameEdge { to: one_move, gain: 0 }]);
        // `wins` says for each node whether the mover wins it as a lone board. It is `None` unless
        // the board is played as a normal game, in which every last move wins.
        let (mut images, mut wins) = (vec![GameNode::FINISHED], vec![None]);
        for node in original.all().skip(1) {
            let edges = original.options(node, Player::One);
            let is_winning = |edge: &GameEdge| match edge.to {
                GameNode::FINISHED => (edge.gain == 1).then_some(true),
                to => wins[to.index()].map(|wins: bool| !wins),
            };
            let is_won = edges.iter().try_fold(false, |any, edge| Some(any | is_winning(edge)?));
            let renamed =
                edges.iter().map(|edge| GameEdge { to: images[edge.to.index()], ..*edge });
            images.push(if is_won == Some(false) { two_moves } else { intern(renamed.collect()) });
            wins.push(is_won);
        }
        Self { dag, images }
    }

    pub(crate) fn image(&self, node: GameNode) -> GameNode {
        self.images[node.index()]
    }
}

struct DominanceOrder {
    dag: GameDag,
    leads: FxHashMap<(GameNode, GameNode), i8>,
    effort: usize,
}

impl DominanceOrder {
    fn prune(&mut self, player: Player, edges: &mut Vec<GameEdge>) {
        edges.sort_unstable();
        edges.dedup();
        let mut index = 0;
        while index < edges.len() && self.effort > 0 {
            let edge = edges[index];
            if edges
                .iter()
                .any(|&other| other != edge && self.edge_lead(player, other, edge, 0) >= 0)
            {
                edges.remove(index);
            } else {
                index += 1;
            }
        }
    }

    /// How much more `player` is sure to get from `better` than from `worse`.
    fn edge_lead(&mut self, player: Player, better: GameEdge, worse: GameEdge, depth: usize) -> i8 {
        self.effort = self.effort.saturating_sub(1);
        let lead = match player {
            Player::One => self.lead(better.to, worse.to, depth),
            Player::Two => self.lead(worse.to, better.to, depth),
        };
        if lead == UNKNOWN { UNKNOWN } else { lead + better.gain - worse.gain }
    }

    /// How much more Player 1 is sure to get with `ahead` on the table than with `behind`.
    fn lead(&mut self, ahead: GameNode, behind: GameNode, depth: usize) -> i8 {
        if ahead == behind {
            return 0;
        }
        let movers = |node| Player::BOTH.map(|player| self.dag.options(node, player).is_empty());
        if movers(ahead) != movers(behind) {
            return UNKNOWN;
        }
        if let Some(&lead) = self.leads.get(&(ahead, behind)) {
            return lead;
        }
        if depth == DEEPEST_COMPARISON || self.effort == 0 {
            return UNKNOWN;
        }
        let mut lead = i8::MAX;
        for (player, own, copied) in [(Player::One, ahead, behind), (Player::Two, behind, ahead)] {
            for target in 0..self.dag.options(copied, player).len() {
                let (target, mut best) = (self.dag.options(copied, player)[target], UNKNOWN);
                for reply in 0..self.dag.options(own, player).len() {
                    if best >= lead {
                        break;
                    }
                    let reply = self.dag.options(own, player)[reply];
                    best = best.max(self.edge_lead(player, reply, target, depth + 1));
                }
                lead = lead.min(best);
            }
        }
        self.leads.insert((ahead, behind), lead);
        lead
    }
}
