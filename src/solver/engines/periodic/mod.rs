//! Exact results for heaps of any size, from a table that is proved to repeat.

mod slot;
mod table;

use rustc_hash::FxHashMap;

use crate::combined::{CombinedRules, Game, PositionKey};
use crate::game::Status;
use crate::game::arena::StateId;
use crate::solver::{Detail, Oracle, Solution};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::{DagCompiler, GameNode};

use crate::theory::heaps::bounded::Heap;
pub(crate) use slot::{Slot, SumOfHeaps};
pub(crate) use table::{PeriodicTable, SlotState};

/// A smaller heap is listed like any other board, which is cheaper than finding its period.
const SMALL_HEAP: u64 = 8;

/// `None` if the game has no heap with bounded moves, or if no period was found.
pub(crate) fn solve(game: &Game, detail: Detail, budget: &Budget) -> Result<Option<Solution>> {
    let heap = |board| Heap::of(board).filter(|(heap, pile, _)| *pile > SMALL_HEAP * heap.window);
    let heaps: Vec<_> = game.boards().iter().map(heap).collect();
    if heaps.iter().all(Option::is_none) || game.can_loop() {
        return Ok(None);
    }
    let mut compiler = DagCompiler::new(game.ending_in_play());
    let (mut slots, mut nodes) = (Vec::new(), Vec::new());
    for (board, heap) in game.boards().iter().zip(heaps) {
        let (slot, by_state) = match heap {
            Some((heap, ..)) => (Slot::Heap(heap), FxHashMap::default()),
            None => (
                Slot::Fixed(compiler.compile(board, budget)?),
                compiler.nodes_by_state(board, budget)?,
            ),
        };
        slots.push(slot);
        nodes.push(by_state);
    }
    let Some(table) = PeriodicTable::find(&slots, &mut compiler, budget)? else { return Ok(None) };
    let oracle = &mut Periodic { table, slots, nodes };
    Solution::read(oracle, &mut CombinedRules::new(game)?, "periodic", detail).map(Some)
}

struct Periodic {
    table: PeriodicTable,
    slots: Vec<Slot>,
    /// For each fixed board, the node of each state by fingerprint.
    nodes: Vec<FxHashMap<u128, GameNode>>,
}

impl Oracle for Periodic {
    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32> {
        let Some(player) = position.player else { return Ok(position.lead) };
        let filling = |(board, &id): (usize, &StateId)| {
            let arena = rules.arena(board);
            match (&self.slots[board], id) {
                (Slot::Fixed(_), StateId::FINISHED) => SlotState::GameNode(GameNode::FINISHED),
                (_, StateId::FINISHED) => SlotState::Tokens(0, 0),
                (Slot::Fixed(_), _) => {
                    SlotState::GameNode(self.nodes[board][&arena.fingerprint(id)])
                }
                _ => {
                    let now = rules.game().boards()[board].at(arena.instance(id), Status::Open);
                    let (_, tokens, phase) = Heap::of(&now).expect("no move splits such a heap");
                    SlotState::Tokens(tokens, phase)
                }
            }
        };
        let boards: Vec<_> = position.boards.iter().enumerate().map(filling).collect();
        Ok(position.lead + self.table.margin(&boards, player))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::combined::Ending;
    use crate::solver::Engine;
    use crate::support::random::Random;

    #[test]
    fn it_agrees_with_the_table_far_past_its_own() {
        let random = &mut Random::new(3);
        let others = ["hexapawn", "tic", "domineering(2,3)", "{0|*}", "misere(2)", "poison(5)"];
        for round in 0..60 {
            let mut heap = || {
                let amounts = [1 + random.below(3), 1 + random.below(5)];
                let tokens = 41 + random.below(80);
                let heap = match random.below(4) {
                    0 => format!("norepeat({tokens}, {amounts:?})"),
                    1 => format!("octal({tokens}, '0.{}{}3')", random.below(4), random.below(4)),
                    _ => format!("subtraction({tokens}, {amounts:?})"),
                };
                if random.below(2) == 0 { format!("misere({heap})") } else { heap }
            };
            let other = others[round % others.len()];
            let text =
                [heap(), format!("{other} & {}", heap()), format!("{} & {}", heap(), heap())];
            for text in text {
                let ending = Ending::NAMES[round / others.len() % 2].1;
                let game = text.parse::<Game>().unwrap().with_ending(ending);
                let periodic = solve(&game, Detail::Line, &Budget::default()).unwrap().unwrap();
                let table = crate::solver::solve(&game, Engine::Table, &Budget::default()).unwrap();
                assert_eq!(
                    (periodic.margin, periodic.best_moves, periodic.line),
                    (table.margin, table.best_moves, table.line),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn a_heap_with_unbounded_moves_is_left_to_other_engines() {
        let game = "nim(100) & subtraction(100, squares)".parse().unwrap();
        assert!(solve(&game, Detail::Line, &Budget::default()).unwrap().is_none());
    }
}
