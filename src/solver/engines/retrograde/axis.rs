//! The states of a kind of board that can loop, in slices that play leaves for good.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::materials;
use crate::combined::Ending;
use crate::game::arena::{StateArena, StateId};
use crate::game::{Board, Player, Unmoves};
use crate::solver::engines::looping_boards::{Lists, StateGraph};
use crate::support::budget::Budget;
use crate::support::error::Result;

/// The state of a finished board. It is a slice of its own, the first.
pub(super) const FINISHED: u32 = 0;

/// One player's moves from a state. From the lowest bit: whether a move finishes the board with a gain of -1,
/// 0 and 1; whether that player's moves *to* the state finish it; and the moves that stay in the slice.
#[derive(Default)]
pub(super) struct Summary(AtomicU32);

/// One player's moves in a slice, by state.
#[derive(Default)]
pub(super) struct Moves {
    pub(super) summaries: Vec<Summary>,
    /// Where each state's exits begin, and where the last ones end. Empty if there are none.
    pub(super) bounds: Vec<u32>,
    /// The open states of other slices that the moves lead to.
    pub(super) exits: Vec<u32>,
}

/// How the states with a move to another are found.
pub(super) enum Sources {
    /// By player.
    Listed([Lists; 2]),
    Unmoves(Arc<Unmoves>),
}

pub(super) struct Slice {
    /// The axis's number for its first state.
    pub(super) first: u32,
    /// By player.
    pub(super) moves: [Moves; 2],
    pub(super) sources: Sources,
    /// Greater than that of each slice that it leads to.
    pub(super) height: u32,
}

pub(super) struct Axis {
    pub(super) slices: Vec<Slice>,
    /// The number of each listed state by its fingerprint, or else of each material's first by its key.
    numbers: FxHashMap<u128, u32>,
}

impl Summary {
    const ARRIVES_FINISHED: u32 = 1 << 3;
    const MOVE: u32 = 1 << 4;

    #[inline]
    pub(super) fn add_moves(&self, count: u32) {
        self.0.fetch_add(count * Self::MOVE, Relaxed);
    }

    #[inline]
    pub(super) fn add_finishing(&self, gain: i8) {
        self.0.fetch_or(1 << (gain + 1), Relaxed);
    }

    pub(super) fn set_arrives_finished(&self) {
        self.0.fetch_or(Self::ARRIVES_FINISHED, Relaxed);
    }

    /// The moves that stay in the slice, and the most that one which finishes the board gains.
    #[inline]
    pub(super) fn read(&self) -> (u32, Option<i8>) {
        let bits = self.0.load(Relaxed);
        (bits / Self::MOVE, (bits & 7).checked_ilog2().map(|bit| bit as i8 - 1))
    }
}

impl Moves {
    pub(super) fn none(states: usize) -> Self {
        Self { summaries: (0..states).map(|_| Summary::default()).collect(), ..Self::default() }
    }

    #[inline]
    pub(super) fn exits(&self, state: usize) -> &[u32] {
        match self.bounds.get(state..state + 2) {
            Some(&[start, end]) => &self.exits[start as usize..end as usize],
            _ => &[],
        }
    }
}

impl Slice {
    pub(super) fn len(&self) -> usize {
        self.moves[0].summaries.len()
    }

    /// Appends the states with a move of `player`'s to this one that leaves the board open. All of them are
    /// counted from the slice's first.
    #[inline]
    pub(super) fn sources(&self, state: usize, player: usize, found: &mut Vec<u32>) {
        let summary = || self.moves[player].summaries[state].0.load(Relaxed);
        match &self.sources {
            Sources::Listed(lists) => found.extend(lists[player].of(state)),
            Sources::Unmoves(unmoves) if summary() & Summary::ARRIVES_FINISHED == 0 => {
                unmoves(state as u32, Player::BOTH[player], found);
            }
            Sources::Unmoves(_) => {}
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let words = |it: &Moves| it.summaries.len() + it.bounds.len() + it.exits.len();
        let listed = match &self.sources {
            Sources::Listed(lists) => lists.iter().map(Lists::bytes).sum(),
            Sources::Unmoves(_) => 0,
        };
        size_of::<Self>() + 4 * self.moves.iter().map(words).sum::<usize>() + listed
    }
}

impl Axis {
    /// All that play can reach on some boards with the same rules.
    pub(super) fn new(boards: &[&Board], ending: Ending, budget: &Budget) -> Result<Self> {
        let (moves, sources) = ([1, 1].map(Moves::none), Sources::Listed(Default::default()));
        let mut slices = vec![Slice { first: FINISHED, moves, sources, height: 0 }];
        if boards[0].instance.endgame_states().is_some() {
            let numbers = materials::add_slices(&mut slices, boards, ending, budget)?;
            return Ok(Self { slices, numbers });
        }
        let StateGraph { targets, finishing, mut numbers } =
            StateGraph::list(boards, ending, budget)?;
        let moves = [0, 1].map(|player| {
            let moves = Moves::none(finishing[player].len());
            for (state, summary) in moves.summaries.iter().enumerate() {
                summary.add_moves(targets[player].of(state).len() as u32);
                finishing[player][state].into_iter().for_each(|gain| summary.add_finishing(gain));
            }
            moves
        });
        let [first, second] = targets.map(|targets| targets.reversed(budget));
        slices.push(Slice {
            first: 1,
            moves,
            sources: Sources::Listed([first?, second?]),
            height: 1,
        });
        numbers.values_mut().for_each(|number| *number += 1);
        Ok(Self { slices, numbers })
    }

    pub(super) fn len(&self) -> usize {
        self.slices.last().map_or(0, |last| last.first as usize + last.len())
    }

    /// Lists what moving backwards finds, so that it need not be found again.
    pub(super) fn list_sources(&mut self) {
        for slice in self.slices.iter_mut().filter(|it| matches!(it.sources, Sources::Unmoves(_))) {
            let lists = [0, 1].map(|player| {
                let (mut lists, mut found) = (Lists::default(), Vec::new());
                for state in 0..slice.len() {
                    slice.sources(state, player, &mut found);
                    lists.push(found.drain(..));
                }
                lists
            });
            slice.sources = Sources::Listed(lists);
        }
    }

    /// `None` for a state that it lacks.
    pub(super) fn number(&self, arena: &dyn StateArena, id: StateId) -> Option<u32> {
        if id == StateId::FINISHED {
            return Some(FINISHED);
        }
        let (key, offset) = arena.locate(id).unwrap_or_else(|| (arena.fingerprint(id), 0));
        Some(self.numbers.get(&key)? + offset)
    }

    pub(super) fn bytes(&self) -> usize {
        self.slices.iter().map(Slice::bytes).sum::<usize>() + 33 * self.numbers.capacity()
    }
}
