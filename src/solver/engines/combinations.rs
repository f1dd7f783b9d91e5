//! The combinations of some listed boards' nodes, as one graph without cycles.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::text;
use crate::theory::dag::{GameDag, GameNode};
use crate::theory::multisets::multisets;

/// The nodes of the open boards, sorted.
pub(super) type Multiset = SmallVec<[GameNode; 4]>;

/// Every combination that play can reach, each after those that it leads to.
pub(super) struct Combinations {
    all: IndexSet<Multiset, FxBuildHasher>,
    /// The sizes of the runs in which no move leads from one to another.
    pub(super) layers: Vec<usize>,
}

fn sorted(mut nodes: Multiset) -> Multiset {
    nodes.retain(|node| *node != GameNode::FINISHED);
    nodes.sort_unstable();
    nodes
}

/// Where each of a player's moves leads, and what it gains.
fn moves(dag: &GameDag, from: &[GameNode], player: Player) -> impl Iterator<Item = (Multiset, i8)> {
    let different = (0..from.len()).filter(|&at| at == 0 || from[at - 1] != from[at]);
    different.flat_map(move |at| {
        dag.options(from[at], player).iter().map(move |step| {
            let mut next = Multiset::from_slice(from);
            next[at] = step.to;
            (sorted(next), step.gain)
        })
    })
}

impl Combinations {
    /// Each will need `bytes_each` beside its own memory.
    pub(super) fn list(
        dag: &GameDag,
        starts: impl Iterator<Item = Multiset>,
        bytes_each: f64,
        budget: &Budget,
    ) -> Result<Self> {
        let mut all = IndexSet::<_, FxBuildHasher>::from_iter(starts.map(sorted));
        let start = all.iter().max_by_key(|start| start.len()).cloned().unwrap_or_default();
        let fit = |count: f64| {
            budget.fit(count * (bytes_each + 100.0 + 4.0 * start.len() as f64), || {
                format!(
                    "a table for {} or more combinations of the boards that end",
                    text::count(count)
                )
            })
        };
        // The most of any one kind is a quick bound from below.
        let of_kind = |same: &[GameNode]| multisets(dag.reachable(&same[..1]).len(), same.len());
        fit(start.chunk_by(GameNode::eq).map(of_kind).fold(1.0, f64::max))?;
        let mut done = 0;
        while let Some(from) = all.get_index(done).cloned() {
            for player in Player::BOTH {
                all.extend(moves(dag, &from, player).map(|(next, _)| next));
            }
            fit(all.len() as f64)?;
            done += 1;
        }
        let mut heights = Vec::<usize>::new();
        for node in dag.all() {
            let steps = Player::BOTH.into_iter().flat_map(|player| dag.options(node, player));
            heights.push(steps.map(|step| heights[step.to.index()] + 1).max().unwrap_or(0));
        }
        let height = |open: &Multiset| open.iter().map(|node| heights[node.index()]).sum::<usize>();
        all.sort_by_cached_key(height);
        let heights = Vec::from_iter(all.iter().map(height));
        Ok(Self { layers: heights.chunk_by(usize::eq).map(<[_]>::len).collect(), all })
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn nodes(&self, number: usize) -> &[GameNode] {
        &self.all[number]
    }

    /// The number of a combination, given in any order.
    pub(super) fn number(&self, nodes: Multiset) -> Option<usize> {
        self.all.get_index_of(&sorted(nodes))
    }

    /// The number that each of a player's moves leads to, and what it gains.
    pub(super) fn exits(
        &self,
        dag: &GameDag,
        from: usize,
        player: Player,
    ) -> impl Iterator<Item = (usize, i8)> {
        let number = |next| self.all.get_index_of(&next).expect("every move was followed");
        moves(dag, &self.all[from], player).map(move |(next, gain)| (number(next), gain))
    }
}
