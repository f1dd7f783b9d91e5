//! The lengths of a game's N-position paths.

use rustc_hash::FxHashMap;

use super::Properties;
use super::node::mover;
use crate::combined::graph::Induction;
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::{GameDag, GameNode};

/// The lengths of the paths from one position, as bit sets.
#[derive(Clone, Default)]
pub(crate) struct Lengths {
    maximal: Vec<u64>,
    maximum: Vec<u64>,
}

impl Lengths {
    /// Of the paths through N-positions to any P-position, in order.
    pub(crate) fn maximal(&self) -> Vec<u64> {
        members(&self.maximal)
    }

    /// Of those that end with the game.
    pub(crate) fn maximum(&self) -> Vec<u64> {
        members(&self.maximum)
    }
}

fn members(bits: &[u64]) -> Vec<u64> {
    (0..64 * bits.len())
        .filter(|at| bits[at / 64] >> (at % 64) & 1 == 1)
        .map(|at| at as u64)
        .collect()
}

/// Adds to `bits` each length of `shorter`, plus one.
fn extend(bits: &mut Vec<u64>, shorter: &[u64]) {
    let spills = shorter.last().is_some_and(|last| last >> 63 == 1);
    bits.resize(bits.len().max(shorter.len() + usize::from(spills)), 0);
    let mut carry = 0;
    for (word, shorter) in bits.iter_mut().zip(shorter.iter().chain([&0])) {
        *word |= shorter << 1 | carry;
        carry = shorter >> 63;
    }
}

/// The lengths found so far, for N-positions and the player who moves in them.
#[derive(Default)]
pub(crate) struct Paths {
    known: FxHashMap<(GameNode, Player), Lengths>,
    bytes: usize,
}

impl Paths {
    /// The lengths from `node` with `first` to move; none unless that player wins.
    pub(crate) fn lengths(
        &mut self,
        dag: &GameDag,
        properties: &Properties,
        node: GameNode,
        first: Player,
        budget: &Budget,
    ) -> Result<Lengths> {
        PathSearch { paths: self, dag, properties, budget }.run((node, first))?;
        Ok(self.known.get(&(node, first)).cloned().unwrap_or_default())
    }
}

struct PathSearch<'a> {
    paths: &'a mut Paths,
    dag: &'a GameDag,
    properties: &'a Properties,
    budget: &'a Budget,
}

impl Induction for PathSearch<'_> {
    type Node = (GameNode, Player);
    /// Where a move leads, and whether it wins the board.
    type Edge = (Self::Node, bool);

    fn target(&(to, _): &Self::Edge) -> Self::Node {
        to
    }

    fn is_valued(&self, node: &Self::Node) -> bool {
        self.properties.facts(node.0, node.1).value <= 0 || self.paths.known.contains_key(node)
    }

    fn list(&mut self, &(node, turn): &Self::Node, player: Player, edges: &mut Vec<Self::Edge>) {
        let steps = self.dag.options(node, player).iter().filter(|_| player == turn);
        let next = |to| (to, mover(self.dag, to, player.opponent()));
        edges.extend(steps.map(|step| (next(step.to), step.gain > 0)));
    }

    fn value(&mut self, node: Self::Node, edges: [&[Self::Edge]; 2]) -> Result<()> {
        let mut lengths = Lengths::default();
        for &(next, wins) in edges[node.1.index()] {
            if let Some(onward) = self.paths.known.get(&next) {
                extend(&mut lengths.maximal, &onward.maximal);
                extend(&mut lengths.maximum, &onward.maximum);
            } else if wins || self.properties.facts(next.0, next.1).value < 0 {
                extend(&mut lengths.maximal, &[1]);
            }
            if wins {
                extend(&mut lengths.maximum, &[1]);
            }
        }
        self.paths.bytes += 160 + 8 * (lengths.maximal.capacity() + lengths.maximum.capacity());
        self.paths.known.insert(node, lengths);
        self.fit(0)
    }

    fn fit(&mut self, stack_bytes: usize) -> Result<()> {
        let bytes = self.paths.bytes + stack_bytes;
        self.budget.fit(bytes as f64, || "listing the paths' lengths".to_owned())
    }
}
