//! Solving impartial boards by [the theorems](impartial) on them, where those leave no doubt.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::heap_series::HeapSeries;
use super::listed_boards::ListedBoards;
use super::{Precomputed, not_covered};
use crate::combined::{CombinedRules, Game, PositionKey};
use crate::game::Player;
use crate::game::arena::StateId;
use crate::search::Bounds;
use crate::solver::Oracle;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::classes::Ruleset;
use crate::theory::heaps::bounded::Heap;
use crate::theory::impartial::{self, ImpartialValue};

/// The values of a heap game are sought among heaps with this many moves in all.
const MOST_MOVES: u64 = 200_000;

pub(crate) struct Theorems {
    boards: Arc<ListedBoards>,
    /// By node.
    values: Vec<Option<ImpartialValue>>,
    /// For the heap games that are not listed.
    heaps: FxHashMap<Heap, Option<HeapSeries<Option<ImpartialValue>>>>,
}

impl Theorems {
    /// The boards that are not listed must be single heaps.
    pub(crate) fn new(game: &Game, boards: Arc<ListedBoards>, budget: &Budget) -> Result<Self> {
        let (mut values, mut heaps) = (Vec::new(), FxHashMap::default());
        ImpartialValue::extend(&mut values, &boards.dag);
        let unlisted = game.open_boards().filter(|&(at, _)| boards.starts[at].is_none());
        for (heap, ..) in unlisted.filter_map(|(_, board)| Heap::of(board)) {
            if !heaps.contains_key(&heap) {
                heaps.insert(
                    heap.clone(),
                    HeapSeries::find(&heap, MOST_MOVES, budget, ImpartialValue::extend)?,
                );
            }
        }
        Ok(Self { boards, values, heaps })
    }

    fn value(&self, rules: &CombinedRules, board: usize, id: StateId) -> Option<ImpartialValue> {
        if let Some(node) = self.boards.node(rules, board, id) {
            return self.values[node.index()].clone();
        }
        match Ruleset::of_heap(&rules.board_at(board, id))? {
            (Ruleset::AnyAmount { misere }, tokens, _) => {
                Some(ImpartialValue::of_nim_heap(tokens, misere))
            }
            (Ruleset::Bounded(heap), tokens, phase) => {
                self.heaps.get(&heap)?.as_ref()?.get(tokens, phase).clone()
            }
            (Ruleset::Boards(_), ..) => None,
        }
    }
}

impl Precomputed for Theorems {
    fn name(&self) -> &'static str {
        "theorem"
    }

    fn bytes(&self) -> usize {
        let heaps = self.heaps.values().flatten().map(|series| series.terms.len()).sum::<usize>();
        self.boards.bytes() + 2 * size_of::<ImpartialValue>() * (self.values.len() + heaps)
    }

    fn oracle<'a>(&'a self, budget: &'a Budget) -> Box<dyn Oracle + 'a> {
        Box::new(ByTheorem { theorems: self, last: Vec::new(), budget })
    }
}

struct ByTheorem<'a> {
    theorems: &'a Theorems,
    /// By board: the state that was last asked about, and its value. A move changes only one.
    last: Vec<(StateId, Option<ImpartialValue>)>,
    budget: &'a Budget,
}

impl ByTheorem<'_> {
    /// Of the margin, for `player`.
    fn bounds(
        &mut self,
        rules: &CombinedRules,
        position: &PositionKey,
        player: Player,
    ) -> Result<Bounds> {
        self.budget.check()?;
        self.last.resize(position.boards.len(), (StateId::FINISHED, None));
        for (board, id) in position.open_boards() {
            if self.last[board].0 != id {
                let value = self.theorems.value(rules, board, id).ok_or_else(not_covered)?;
                self.last[board] = (id, Some(value));
            }
        }
        let values = position.open_boards().filter_map(|(board, _)| self.last[board].1.as_ref());
        let (Bounds { least, most }, lead) =
            (impartial::bounds(values), player.sign() * position.lead);
        let (least, most) =
            if position.player == Some(player) { (least, most) } else { (-most, -least) };
        Ok(Bounds { least: lead + least, most: lead + most })
    }
}

impl Oracle for ByTheorem<'_> {
    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32> {
        let Bounds { least, most } = self.bounds(rules, position, Player::One)?;
        (least == most).then_some(least).ok_or_else(not_covered)
    }

    fn secures(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        player: Player,
        margin: i32,
    ) -> Result<bool> {
        self.bounds(rules, position, player)?.reach(player.sign() * margin).ok_or_else(not_covered)
    }
}
