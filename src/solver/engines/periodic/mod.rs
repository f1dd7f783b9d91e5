//! Exact results for heaps of any size, from a table that is proved to repeat.

mod slot;
mod table;

use rustc_hash::FxHashMap;

use super::{Precomputed, not_covered};
use crate::combined::{CombinedRules, Game, PositionKey};
use crate::game::arena::StateId;
use crate::solver::Oracle;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::{DagCompiler, GameNode};

use crate::theory::heaps::bounded::Heap;
pub(crate) use slot::{Slot, SumOfHeaps};
pub(crate) use table::{PeriodicTable, SlotState};

/// A smaller heap is listed like any other board, which is cheaper than finding its period.
const SMALL_HEAP: u64 = 8;

pub(crate) struct Periodic {
    table: PeriodicTable,
    /// By board: unless it is a heap of any size, the node of each state by fingerprint.
    fixed: Vec<Option<FxHashMap<u128, GameNode>>>,
}

impl Periodic {
    /// `None` if the game has no heap with bounded moves, or if no period was found.
    pub(crate) fn find(game: &Game, budget: &Budget) -> Result<Option<Self>> {
        let heap =
            |board| Heap::of(board).filter(|(heap, pile, _)| *pile > SMALL_HEAP * heap.window);
        let heaps: Vec<_> = game.boards().iter().map(heap).collect();
        if heaps.iter().all(Option::is_none) || game.can_loop() {
            return Ok(None);
        }
        let mut compiler = DagCompiler::new(game.ending_in_play());
        let (mut slots, mut fixed) = (Vec::new(), Vec::new());
        for (board, heap) in game.boards().iter().zip(heaps) {
            if let Some((heap, ..)) = heap {
                slots.push(Slot::Heap(heap));
                fixed.push(None);
                continue;
            }
            let start = compiler.compile(board, budget)?;
            // Another board with these rules may have states that this one's axis lacks.
            let (axis, mut states) =
                (compiler.dag.reachable(&[start]), compiler.nodes_by_state(board, budget)?);
            states.retain(|_, node| axis.binary_search(node).is_ok());
            slots.push(Slot::Fixed(start));
            fixed.push(Some(states));
        }
        Ok(PeriodicTable::find(&slots, &mut compiler, budget)?.map(|table| Self { table, fixed }))
    }
}

impl Precomputed for Periodic {
    fn name(&self) -> &'static str {
        "periodic"
    }

    fn bytes(&self) -> usize {
        let states = self.fixed.iter().flatten().map(|states| 33 * states.capacity());
        2 * self.table.cells() + states.sum::<usize>()
    }

    fn oracle<'a>(&'a self, _: &'a Budget) -> Box<dyn Oracle + 'a> {
        Box::new(self)
    }
}

impl Oracle for &Periodic {
    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32> {
        let Some(player) = position.player else { return Ok(position.lead) };
        let state = |(board, &id): (usize, &StateId)| {
            let arena = rules.arena(board);
            Some(match (&self.fixed[board], id) {
                (Some(_), StateId::FINISHED) => SlotState::GameNode(GameNode::FINISHED),
                (None, StateId::FINISHED) => SlotState::Tokens(0, 0),
                (Some(nodes), _) => SlotState::GameNode(*nodes.get(&arena.fingerprint(id))?),
                (None, _) => {
                    let (_, tokens, phase) = Heap::of(&rules.board_at(board, id))?;
                    SlotState::Tokens(tokens, phase)
                }
            })
        };
        let boards: Option<Vec<_>> = position.boards.iter().enumerate().map(state).collect();
        Ok(position.lead + self.table.margin(&boards.ok_or_else(not_covered)?, player))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::combined::Ending;
    use crate::solver::Engine;
    use crate::solver::tests::{read, solve};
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
                let periodic =
                    read(&mut &Periodic::find(&game, &Budget::default()).unwrap().unwrap(), &game);
                let table = solve(&game, Engine::Table, &Budget::default()).unwrap();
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
        assert!(Periodic::find(&game, &Budget::default()).unwrap().is_none());
    }
}
