//! The values of boards, with everything that has been worked out on the way.

use super::heaps::Sequence;
use super::listing::ValuedStates;
use super::sum_position::SumPosition;
use super::values::{CanonicalForm, CanonicalForms};
use crate::game::{Board, HeapRule};
use crate::games::operators::part::Part;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};

/// Keep one for many questions: boards with the same rules share their work.
pub(crate) struct Theory {
    pub(crate) values: CanonicalForms,
    sequences: Vec<(HeapRule, Sequence)>,
    /// For each kind of board that has no formula, the values of its states.
    families: Vec<ValuedStates>,
}

impl Theory {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self { values: CanonicalForms::new(budget), sequences: Vec::new(), families: Vec::new() }
    }

    /// Fails with bad input unless the last move wins the board.
    pub(crate) fn value(&mut self, board: &Board) -> Result<CanonicalForm> {
        if !board.is_normal() {
            Part::normal(board.clone(), "given a value")?;
        }
        SumPosition::of(board, self)?.value.value(&mut self.values)
    }

    /// The size of the Nim heap that equals the board. Fails with bad input if none does.
    pub(crate) fn grundy(&mut self, board: &Board) -> Result<u64> {
        let value = self.value(board)?;
        self.values.nimber(value).ok_or_else(|| {
            Error::input(format!(
                "{board} has no Grundy value: it is partisan, and equals no Nim heap"
            ))
            .with_help("the command `value` gives its canonical form")
        })
    }

    pub(crate) fn value_by_listing(&mut self, board: &Board) -> Result<CanonicalForm> {
        let known = self.families.iter().position(|family| family.board.same_rules(board));
        let index = known.unwrap_or_else(|| {
            self.families.push(ValuedStates::new(board));
            self.families.len() - 1
        });
        self.families[index].value(board, &mut self.values)
    }

    /// The rule's values, known as far as heap `last`.
    pub(crate) fn sequence(
        &mut self,
        rule: &HeapRule,
        last: u64,
    ) -> Result<(&Sequence, &mut CanonicalForms)> {
        let index =
            self.sequences.iter().position(|(known, _)| known == rule).unwrap_or_else(|| {
                self.sequences.push((rule.clone(), Sequence::new(rule)));
                self.sequences.len() - 1
            });
        let sequence = &mut self.sequences[index].1;
        sequence.reach(last, &self.values.budget)?;
        Ok((sequence, &mut self.values))
    }
}
