//! The value of any last-move-wins game, from the values of all of its states or their parts.

use super::values::{CanonicalForm, CanonicalForms, OptionList};
use crate::combined::graph::Induction;
use crate::game::arena::{StateArena, StateId};
use crate::game::{Board, Player};
use crate::support::error::Result;
use crate::support::progress::Task;
use crate::support::text;

/// The states of all boards with the same rules.
pub(crate) struct ValuedStates {
    pub(crate) board: Board,
    arena: Box<dyn StateArena>,
    /// By id.
    known: Vec<Option<CanonicalForm>>,
}

impl ValuedStates {
    pub(crate) fn new(board: &Board) -> Self {
        Self { board: board.clone(), arena: board.arena(), known: Vec::new() }
    }

    /// The value of an open board of this family.
    pub(crate) fn value(
        &mut self,
        board: &Board,
        values: &mut CanonicalForms,
    ) -> Result<CanonicalForm> {
        // Symmetry can save a factor of eight, and the estimates run high. Parts are far fewer.
        let states = if board.instance.splits() { 0.0 } else { board.size().states };
        values.budget.fit(states * 100.0 / 16.0, || {
            format!("valuing the {} or so states of {board}", text::count(states))
        })?;
        let (whole, mut parts) = (self.arena.insert(board), Vec::new());
        self.arena.split(whole, &mut parts);
        let task = values.budget.task("states valued", None);
        let mut work = Valuation { family: self, values, task };
        parts.iter().try_for_each(|&part| work.run(part))?;
        work.sum(&parts)
    }

    #[inline]
    fn known(&self, id: StateId) -> Option<CanonicalForm> {
        self.known.get(id.index()).copied().flatten()
    }

    fn keep(&mut self, id: StateId, value: CanonicalForm) {
        self.known.resize(self.arena.kept(), None);
        self.known[id.index()] = Some(value);
    }
}

struct Valuation<'a> {
    family: &'a mut ValuedStates,
    values: &'a mut CanonicalForms,
    task: Task,
}

impl Valuation<'_> {
    #[inline]
    fn sum(&mut self, parts: &[StateId]) -> Result<CanonicalForm> {
        let mut values = parts.iter().filter_map(|&part| self.family.known(part));
        let first = values.next().unwrap_or(CanonicalForm::ZERO);
        values.try_fold(first, |total, value| self.values.sum(total, value))
    }
}

impl Induction for Valuation<'_> {
    type Node = StateId;
    /// See [`StateArena::split_options`].
    type Edge = StateId;

    fn target(&part: &StateId) -> StateId {
        part
    }

    fn is_valued(&self, &id: &StateId) -> bool {
        id == StateId::FINISHED || self.family.known(id).is_some()
    }

    fn list(&mut self, &id: &StateId, player: Player, edges: &mut Vec<StateId>) {
        self.family.arena.split_options(id, player, edges);
    }

    fn value(&mut self, id: StateId, edges: [&[StateId]; 2]) -> Result<()> {
        let mut options = [OptionList::new(), OptionList::new()];
        for (options, edges) in options.iter_mut().zip(edges) {
            for parts in edges.split_inclusive(|&part| part == StateId::FINISHED) {
                let option = self.sum(parts)?;
                // Most moves have one of a few values, so this usually saves an allocation.
                if !options.iter().take(8).any(|&known| known == option) {
                    options.push(option);
                }
            }
        }
        let value = self.values.with_options(options)?;
        self.family.keep(id, value);
        if let Some(negative) = self.family.arena.negative(id) {
            self.family.keep(negative, self.values.negative(value)?);
        }
        self.values.spend(edges[0].len() + edges[1].len())?;
        self.values.budget.check()
    }

    fn fit(&mut self, stack_bytes: usize) -> Result<()> {
        let ValuedStates { arena, known, .. } = &self.family;
        self.task.set(known.len() as u64);
        self.values.fit_beside(arena.bytes() + 8 * known.capacity() + stack_bytes)
    }
}
