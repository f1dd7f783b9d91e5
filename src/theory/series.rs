//! The Grundy values of a game's heaps from 0 up, with their period where it can be proved.

use super::Theory;
use super::heaps::Sequence;
use super::period::{Argument, Period};
use crate::game::{Board, HeapRule};
use crate::support::budget::Budget;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::text;

/// The last heap when none is asked for.
const USUAL_LAST_HEAP: u64 = 1000;
/// When none is asked for, the search for a period goes on to this heap, or for about a second.
const LAST_HEAP_SEARCHED: u64 = 1_000_000;
const MOST_WORK_SEARCHING: u64 = 1_500_000_000;
/// A value, and its text in the output.
const BYTES_FOR_A_HEAP: f64 = 40.0;

pub(crate) struct Series {
    /// From heap 0; never empty.
    pub(crate) values: Vec<u64>,
    /// How a period of this game can be proved, if it can.
    pub(crate) argument: Option<Argument>,
    pub(crate) proof: Option<PeriodProof>,
    /// The limit that cut the values short.
    pub(crate) stopped: Option<Error>,
}

pub(crate) struct PeriodProof {
    pub(crate) period: Period,
    /// The last heap that the argument needs.
    pub(crate) last_heap: usize,
}

impl Series {
    /// Up to heap `last`, using no later heap for the proof.
    pub(crate) fn of_rule(rule: &HeapRule, last: Option<u64>, budget: &Budget) -> Result<Self> {
        let mut goal = first_goal(last, budget)?;
        let mut sequence = Sequence::new(rule);
        let mut reached = sequence.reach(goal, budget);
        while last.is_none()
            && reached.is_ok()
            && sequence.argument.is_some()
            && sequence.cycle.is_none()
            && goal < LAST_HEAP_SEARCHED
            && sequence.work < MOST_WORK_SEARCHING
        {
            goal += 10_u64.pow(goal.ilog10());
            reached = sequence.reach(goal, budget);
        }
        sequence.look_for_period();
        let proof = sequence.period().zip(sequence.argument.zip(sequence.cycle));
        let proof = proof.map(|(period, (argument, cycle))| PeriodProof {
            period,
            last_heap: argument.terms_needed(cycle) - 1,
        });
        let stopped = reached.err().filter(|_| proof.is_none());
        let count = if stopped.is_some() { sequence.len() as u64 } else { goal + 1 };
        let values = (0..count).map(|heap| sequence.value(heap)).collect();
        Self { values, argument: sequence.argument, proof, stopped }.unless_empty()
    }

    /// For any game with a size. Nothing is known that would prove a period.
    pub(crate) fn of_boards(
        mut board_of_size: impl FnMut(u64) -> Result<Option<Board>>,
        last: Option<u64>,
        budget: &Budget,
    ) -> Result<Self> {
        let theory = &mut Theory::new(budget);
        let mut series = Self { values: Vec::new(), argument: None, proof: None, stopped: None };
        for size in 0..=first_goal(last, budget)? {
            let board = budget.check().and_then(|()| board_of_size(size));
            match board.and_then(|board| board.map_or(Ok(0), |board| theory.grundy(&board))) {
                Ok(value) => series.values.push(value),
                Err(error) if error.kind() == ErrorKind::Limit => {
                    series.stopped = Some(error);
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        series.unless_empty()
    }

    fn unless_empty(mut self) -> Result<Self> {
        self.stopped.take_if(|_| self.values.is_empty()).map_or(Ok(self), Err)
    }

    pub(crate) fn last_heap(&self) -> usize {
        self.values.len() - 1
    }

    /// The heaps that the player to move loses.
    pub(crate) fn p_positions(&self) -> impl Iterator<Item = usize> {
        (0..self.values.len()).filter(|&heap| self.values[heap] == 0)
    }

    /// What is known of the period, as a sentence.
    pub(crate) fn period_in_words(&self) -> String {
        let count = |number: usize| text::count(number as f64);
        let Some(PeriodProof { period: Period { period, preperiod }, last_heap }) = self.proof
        else {
            return match self.argument {
                Some(_) => format!(
                    "No period was found and proved up to heap {}.",
                    count(self.last_heap())
                ),
                None => format!(
                    "No period was found up to heap {}: one can be proved only for an octal code or a finite list of amounts.",
                    count(self.last_heap())
                ),
            };
        };
        let argument = match self.argument {
            Some(Argument::Window(width)) => format!("a repeated window of {} heaps", count(width)),
            _ => "the Guy-Smith bound".to_owned(),
        };
        format!(
            "Period {} from heap {}, proved by {argument} from the values up to heap {}.",
            count(period),
            count(preperiod),
            count(last_heap)
        )
    }
}

fn first_goal(last: Option<u64>, budget: &Budget) -> Result<u64> {
    let goal = last.unwrap_or(USUAL_LAST_HEAP);
    let heaps = goal as f64 + 1.0;
    budget.fit(heaps * BYTES_FOR_A_HEAP, || format!("a list of {} values", text::count(heaps)))?;
    Ok(goal)
}
