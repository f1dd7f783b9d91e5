//! A game's boards as forms, and the way from a real position to them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::table::Plan;
use crate::combined::{PositionKey, Referee};
use crate::game::Board;
use crate::game::arena::StateId;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::{Compiler, Form, Forms};
use crate::theory::dominance::Reduced;

/// Bounds the time and memory that dropping dominated options takes.
const MOST_COMPARISONS: f64 = 2e7;

pub(crate) struct Compiled {
    pub(crate) forms: Forms,
    /// Each board's start; `None` for a board that was left out.
    pub(crate) starts: Vec<Option<Form>>,
    /// For each kind of board, the form of each state by fingerprint.
    states: Vec<FxHashMap<u128, Form>>,
}

impl Compiled {
    /// Every board, or a limit error.
    pub(crate) fn all(referee: &Referee, budget: &Budget) -> Result<Self> {
        Self::with(referee, budget, |compiler, board| compiler.compile(board, budget).map(Some))
    }

    /// Every board that cannot loop, or a limit error.
    pub(crate) fn finite(referee: &Referee, budget: &Budget) -> Result<Self> {
        Self::with(referee, budget, |compiler, board| {
            (!board.can_loop()).then(|| compiler.compile(board, budget)).transpose()
        })
    }

    /// The boards that are `wanted` and can be listed within `limits`.
    pub(crate) fn some(
        referee: &Referee,
        wanted: impl Fn(&Board) -> bool,
        budget: &Budget,
    ) -> Result<Self> {
        Self::with(referee, budget, |compiler, board| match wanted(board) {
            true => budget.unless_too_large(compiler.compile(board, budget)),
            false => Ok(None),
        })
    }

    fn with(
        referee: &Referee,
        budget: &Budget,
        mut compile: impl FnMut(&mut Compiler, &Board) -> Result<Option<Form>>,
    ) -> Result<Self> {
        let boards = referee.game().boards();
        let mut compiler = Compiler::new(referee.game().ending_in_play());
        let (mut starts, mut left_out) = (Vec::new(), vec![false; boards.len()]);
        for (index, board) in boards.iter().enumerate() {
            let left_out = &mut left_out[referee.kind_of(index)];
            starts.push(if *left_out { None } else { compile(&mut compiler, board)? });
            *left_out = starts[index].is_none();
        }
        let mut states = Vec::new();
        for (index, board) in boards.iter().enumerate() {
            if referee.kind_of(index) == states.len() {
                states.push(compiler.forms_by_state(board, budget)?);
            }
        }
        Ok(Self { forms: compiler.forms, starts, states })
    }

    /// Drops dominated options or merges P-games, with effort in proportion to the cells that it might save.
    pub(crate) fn reduced(mut self, budget: &Budget) -> Self {
        let cells = match self.is_whole() {
            true => Plan::new(&self.forms, &self.roots(), budget.memory()).cells(),
            false => f64::INFINITY,
        };
        let effort = (cells / 100.0).min(MOST_COMPARISONS).min(budget.memory() as f64 / 100.0);
        if effort >= 50.0 * self.forms.len() as f64 {
            self.reduce_with(effort as usize);
        }
        self
    }

    /// Whether no board was left out.
    pub(crate) fn is_whole(&self) -> bool {
        self.starts.iter().all(Option::is_some)
    }

    pub(crate) fn reduce_with(&mut self, effort: usize) {
        let is_impartial =
            self.is_whole() && self.forms.all().all(|form| self.forms.is_even_handed(form));
        let reduced = match is_impartial {
            true => Reduced::of_impartial(&self.forms),
            false => Reduced::new(&self.forms, effort),
        };
        let states = self.states.iter_mut().flat_map(|states| states.values_mut());
        states
            .chain(self.starts.iter_mut().flatten())
            .for_each(|form| *form = reduced.image(*form));
        self.forms = reduced.forms;
    }

    /// `None` for a state of a board that was left out.
    #[inline]
    pub(crate) fn form(&self, referee: &Referee, board: usize, id: StateId) -> Option<Form> {
        if id == StateId::FINISHED {
            return Some(Form::FINISHED);
        }
        self.states[referee.kind_of(board)].get(&referee.arena(board).fingerprint(id)).copied()
    }

    /// The forms of all the boards; `None` if one was left out.
    #[inline]
    pub(crate) fn forms_at(
        &self,
        referee: &Referee,
        position: &PositionKey,
    ) -> Option<SmallVec<[Form; 8]>> {
        position
            .boards
            .iter()
            .enumerate()
            .map(|(board, &id)| self.form(referee, board, id))
            .collect()
    }

    /// Each board's start, as the roots of a table.
    pub(crate) fn roots(&self) -> Vec<Vec<Form>> {
        self.starts.iter().map(|start| Vec::from_iter(*start)).collect()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.forms.bytes() + self.states.iter().map(|states| states.capacity() * 33).sum::<usize>()
    }
}
