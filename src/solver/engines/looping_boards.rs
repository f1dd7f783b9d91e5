//! The states of a kind of board that can loop, listed with their moves.

use rustc_hash::FxHashMap;

use crate::combined::{BoardStateCache, Ending};
use crate::game::arena::StateId;
use crate::game::{Board, Player, Size};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::text;

/// What symmetry saves at the most.
const IMAGES: f64 = 8.0;

/// A list of numbers for each state.
#[derive(Default)]
pub(super) struct Lists {
    /// Where each state's list ends.
    ends: Vec<usize>,
    items: Vec<u32>,
}

/// The open states up to symmetry. The arrays are by player.
pub(super) struct StateGraph {
    /// The open states that each one leads to.
    pub(super) targets: [Lists; 2],
    /// By state: the most that a move which finishes the board gains, if there is such a move.
    pub(super) finishing: [Vec<Option<i8>>; 2],
    /// By fingerprint.
    pub(super) numbers: FxHashMap<u128, u32>,
}

impl StateGraph {
    /// All that play can reach on some boards with the same rules.
    pub(super) fn list(boards: &[&Board], ending: Ending, budget: &Budget) -> Result<Self> {
        let mut cache = BoardStateCache::new(boards[0], ending);
        for board in boards.iter().filter(|board| !board.is_finished()) {
            let Size { states, moves } = board.size();
            budget.fit(states / IMAGES * (150.0 + 32.0 * moves), || {
                format!("listing the {} or so states of {board}", text::count(states))
            })?;
            let start = cache.arena.insert(board);
            cache.arena.canonical(start);
        }
        let (targets, finishing, numbers) = Default::default();
        let (mut graph, mut codes) = (Self { targets, finishing, numbers }, Vec::new());
        let (task, mut found) = (budget.task("states listed", None), Vec::new());
        // Only open states are kept, so the arena is the queue.
        while graph.len() < cache.arena.kept() {
            let id = StateId::from_index(graph.len());
            graph.numbers.insert(cache.arena.fingerprint(id), id.index() as u32);
            for player in Player::BOTH {
                let mut finishing = None;
                cache.arena.moves(id, player, &mut codes);
                for code in codes.drain(..) {
                    match cache.play(id, player, code) {
                        (_, Some(end)) => {
                            finishing = finishing.max(Some((player.sign() * end.points()) as i8))
                        }
                        (next, None) => found.push(cache.arena.canonical(next).index() as u32),
                    }
                    cache.arena.rewind(0);
                }
                found.sort_unstable();
                found.dedup();
                graph.finishing[player.index()].push(finishing);
                graph.targets[player.index()].push(found.drain(..));
            }
            task.set(graph.len() as u64);
            // Any of these may double in the next step.
            budget.fit(2.0 * (cache.arena.bytes() + graph.bytes()) as f64, || {
                let states = text::count(cache.arena.kept() as f64);
                format!("{} has over {states} states, and listing them", boards[0])
            })?;
        }
        Ok(graph)
    }

    pub(super) fn len(&self) -> usize {
        self.finishing[1].len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.targets.iter().map(Lists::bytes).sum::<usize>() + 33 * self.numbers.capacity()
    }
}

impl Lists {
    pub(super) fn push(&mut self, items: impl Iterator<Item = u32>) {
        self.items.extend(items);
        self.ends.push(self.items.len());
    }

    #[inline]
    pub(super) fn of(&self, state: usize) -> &[u32] {
        &self.items[state.checked_sub(1).map_or(0, |it| self.ends[it])..self.ends[state]]
    }

    /// For each state, those whose lists hold it.
    pub(super) fn reversed(&self, budget: &Budget) -> Result<Self> {
        let (mut ends, mut total) = (vec![0; self.ends.len()], 0);
        self.items.iter().for_each(|&item| ends[item as usize] += 1);
        // Each list is filled from its beginning, which leaves its end.
        ends.iter_mut().for_each(|end| total += std::mem::replace(end, total));
        let mut items = vec![0; total];
        for state in 0..self.ends.len() {
            budget.check()?;
            for &item in self.of(state) {
                items[ends[item as usize]] = state as u32;
                ends[item as usize] += 1;
            }
        }
        Ok(Self { ends, items })
    }

    pub(super) fn bytes(&self) -> usize {
        8 * self.ends.capacity() + 4 * self.items.capacity()
    }
}
