//! The Grundy values of every heap of one game, worked out as far as they are needed.

pub(crate) mod bounded;
pub(crate) mod sparse;
pub(crate) mod subtracting;

use super::period::{self, Argument, Period};
use crate::game::HeapRule;
use crate::game::heap_rule::{Amounts, HeapMoves};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::text;
use sparse::Sparse;
use subtracting::Subtracting;

/// No more heaps than this are worked out one by one.
pub(crate) const MOST_HEAPS: u64 = 1_000_000_000;
/// For a heap too large to work out, how many options are looked at in search of a period.
const MOST_HOPEFUL_WORK: u64 = 20_000_000_000;
/// What a heap costs besides its options, counted in options.
const WORK_FOR_A_HEAP: u64 = 100;

enum GrundyAlgorithm {
    Sparse(Sparse),
    Subtracting(Subtracting),
}

pub(crate) struct Sequence {
    method: GrundyAlgorithm,
    /// `None` if no period can be proved.
    pub(crate) argument: Option<Argument>,
    /// `width` values for each heap; the first is that of the heap before any move.
    rows: Vec<u16>,
    width: usize,
    /// The proved period of whole rows. No rows are added once it is known.
    pub(crate) cycle: Option<Period>,
    /// The number of heaps at which to look for a period again.
    next_look: usize,
    /// The options looked at so far: a measure of time that is the same on every machine.
    pub(crate) work: u64,
}

impl Sequence {
    pub(crate) fn new(rule: &HeapRule) -> Self {
        let subtracting = |amounts: Amounts, no_repeats| {
            let method = Subtracting::new(amounts, no_repeats);
            (
                method.width(),
                method.window().map(Argument::Window),
                GrundyAlgorithm::Subtracting(method),
            )
        };
        let (width, argument, method) = match &rule.0 {
            HeapMoves::TakeAndBreak(code) => (
                1,
                Some(Argument::GuySmith(code.largest_take())),
                GrundyAlgorithm::Sparse(Sparse::new(code)),
            ),
            HeapMoves::Take(amounts) => subtracting(amounts.clone(), false),
            HeapMoves::TakeAnother(amounts) => subtracting(Amounts::Listed(amounts.clone()), true),
        };
        Self { method, argument, rows: Vec::new(), width, cycle: None, next_look: 16, work: 0 }
    }

    /// The number of heaps that have been worked out one by one.
    pub(crate) fn len(&self) -> usize {
        self.rows.len() / self.width
    }

    /// Makes the values known up to heap `last`, stopping early at a proved period.
    pub(crate) fn reach(&mut self, last: u64, budget: &Budget) -> Result<()> {
        if self.cycle.is_some() || last < self.len() as u64 {
            return Ok(());
        }
        let needs_period = last > MOST_HEAPS;
        let task = budget.task("heaps", None);
        while self.cycle.is_none() && self.len() as u64 <= last {
            if needs_period && (self.argument.is_none() || self.work > MOST_HOPEFUL_WORK) {
                return Err(self.out_of_reach(last));
            }
            if self.rows.capacity() < self.rows.len() + self.width {
                // The rows, their copy while they grow, and the search for a period.
                let bytes = 6 * self.rows.len() + 8 * self.len();
                budget.fit(bytes as f64, || {
                    format!("going past heap {}", text::count(self.len() as f64))
                })?;
            }
            self.push_row()
                .ok_or_else(|| Error::limit("a Grundy value is over the limit of 65,535"))?;
            if self.len() >= self.next_look {
                self.next_look += self.next_look / 4;
                self.look_for_period();
                if let GrundyAlgorithm::Sparse(sparse) = &mut self.method {
                    sparse.retune(&self.rows);
                }
            }
            budget.check()?;
            task.set(self.len() as u64);
        }
        Ok(())
    }

    fn push_row(&mut self) -> Option<()> {
        self.work += WORK_FOR_A_HEAP;
        match &mut self.method {
            GrundyAlgorithm::Sparse(sparse) => {
                sparse.next(&self.rows, &mut self.work).map(|value| self.rows.push(value))
            }
            GrundyAlgorithm::Subtracting(method) => method.push_row(&mut self.rows, &mut self.work),
        }
    }

    fn out_of_reach(&self, heap: u64) -> Error {
        let reason = match self.argument {
            Some(_) => {
                format!("none is proved by the first {} heaps", text::count(self.len() as f64))
            }
            None => "none can be proved for an endless set of amounts".to_owned(),
        };
        Error::limit(format!("the value of a heap of {heap} needs a period, and {reason}"))
    }

    /// Proves a period if the heaps so far are enough.
    pub(crate) fn look_for_period(&mut self) {
        let (Some(argument), None) = (self.argument, self.cycle) else { return };
        let row = |heap: usize| &self.rows[heap * self.width..][..self.width];
        self.cycle = match self.width {
            1 => period::prove(self.len(), argument, |a, b| self.rows[a] == self.rows[b]),
            _ => period::prove(self.len(), argument, |a, b| row(a) == row(b)),
        };
    }

    /// The least period and preperiod of the heaps' values, if proved.
    pub(crate) fn period(&self) -> Option<Period> {
        Some(period::least(self.cycle?, |heap| self.entry(heap as u64, 0)))
    }

    /// The value of a heap that has been reached.
    #[inline]
    pub(crate) fn value(&self, heap: u64) -> u64 {
        self.entry(heap, 0).into()
    }

    /// One value from the row of a heap that has been reached.
    #[inline]
    pub(crate) fn entry(&self, heap: u64, column: usize) -> u16 {
        let row = match self.cycle {
            Some(Period { period, preperiod }) if heap >= (preperiod + period) as u64 => {
                preperiod + ((heap - preperiod as u64) % period as u64) as usize
            }
            _ => heap as usize,
        };
        self.rows[row * self.width + column]
    }

    /// A subtraction game's amounts, at least as far as the heaps that have been reached.
    pub(crate) fn amounts(&self) -> &[u64] {
        match &self.method {
            GrundyAlgorithm::Subtracting(method) => &method.amounts,
            GrundyAlgorithm::Sparse(_) => &[],
        }
    }
}
