//! The states of a kind of board that can loop, with its moves listed backwards.

use rustc_hash::FxHashMap;

use crate::combined::{BoardStateCache, Ending};
use crate::game::arena::StateId;
use crate::game::{Board, Player, Size};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::text;

/// What symmetry saves at the most.
const IMAGES: f64 = 8.0;

/// One player's moves.
#[derive(Default)]
pub(super) struct Moves {
    /// By state: how many other open states they lead to.
    pub(super) counts: Vec<u32>,
    /// By state: the most that a move which finishes the board gains, if there is such a move.
    pub(super) finishing: Vec<Option<i8>>,
    /// The states with a move to state `s` lie between entries `s` and `s + 1`.
    bounds: Vec<usize>,
    sources: Vec<u32>,
}

/// States up to symmetry. The finished board, if it can come up, is the last.
pub(super) struct Axis {
    pub(super) moves: [Moves; 2],
    /// The number of open states.
    pub(super) open: usize,
    can_finish: bool,
    /// By fingerprint.
    numbers: FxHashMap<u128, u32>,
}

impl Axis {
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
        let (mut moves, mut targets): ([Moves; 2], [Vec<u32>; 2]) = Default::default();
        let (mut numbers, mut codes, mut found) = (FxHashMap::default(), Vec::new(), Vec::new());
        let (task, mut open) = (budget.task("states listed", None), 0);
        // Only open states are kept, so the arena is the queue.
        while open < cache.arena.kept() {
            let id = StateId::from_index(open);
            numbers.insert(cache.arena.fingerprint(id), open as u32);
            for (player, (moves, targets)) in
                Player::BOTH.into_iter().zip(moves.iter_mut().zip(&mut targets))
            {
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
                moves.counts.push(found.len() as u32);
                moves.finishing.push(finishing);
                targets.append(&mut found);
            }
            open += 1;
            task.set(open as u64);
            let listed =
                4 * (targets[0].capacity() + targets[1].capacity()) + 33 * numbers.capacity();
            // Any of these may double in the next step.
            budget.fit(2.0 * (cache.arena.bytes() + listed) as f64, || {
                let states = text::count(cache.arena.kept() as f64);
                format!("{} has over {states} states, and listing them", boards[0])
            })?;
        }
        drop(cache);
        let can_finish = boards.iter().any(|board| board.is_finished())
            || moves.iter().flat_map(|moves| &moves.finishing).any(Option::is_some);
        for (moves, targets) in moves.iter_mut().zip(targets) {
            moves.reverse(&targets, budget)?;
        }
        Ok(Self { moves, open, can_finish, numbers })
    }

    pub(super) fn len(&self) -> usize {
        self.open + usize::from(self.can_finish)
    }

    /// The number of the state with this fingerprint, or without one of the finished board.
    pub(super) fn number(&self, fingerprint: Option<u128>) -> Option<usize> {
        match fingerprint {
            Some(fingerprint) => self.numbers.get(&fingerprint).map(|&number| number as usize),
            None => self.can_finish.then_some(self.open),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let moves: usize = self.moves.iter().map(|moves| moves.sources.len()).sum();
        4 * moves + 28 * self.open + 33 * self.numbers.capacity()
    }
}

impl Moves {
    /// `targets` has those of each state in turn.
    fn reverse(&mut self, targets: &[u32], budget: &Budget) -> Result<()> {
        self.bounds = vec![0; self.counts.len() + 1];
        targets.iter().for_each(|&target| self.bounds[target as usize] += 1);
        (1..self.bounds.len()).for_each(|at| self.bounds[at] += self.bounds[at - 1]);
        self.sources = vec![0; targets.len()];
        let mut targets = targets.iter();
        for (source, &count) in (0..).zip(&self.counts) {
            budget.check()?;
            for &target in targets.by_ref().take(count as usize) {
                self.bounds[target as usize] -= 1;
                self.sources[self.bounds[target as usize]] = source;
            }
        }
        Ok(())
    }

    /// The states with a move to an open one.
    #[inline]
    pub(super) fn sources(&self, state: usize) -> &[u32] {
        &self.sources[self.bounds[state]..self.bounds[state + 1]]
    }
}
