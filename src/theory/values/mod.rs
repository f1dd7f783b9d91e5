//! Canonical forms, each stored once, so that equal games have the same handle.

mod arithmetic;
mod numbers;
mod order;
mod simplify;
mod thermograph;
mod writing;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::game::Player;
use crate::games::operators::numeral::Numeral;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::text;
use numbers::FixedPoint;
pub use order::OutcomeClass;

/// Work on forms is recursive, and this much of it fits the stack of any thread.
const MOST_DEPTH: usize = 1000;
/// Work on a nimber's options grows with the square of their number.
const MOST_NIMBER_OPTIONS: u64 = 5000;

/// A handle to a canonical form in one [`CanonicalForms`]. Equal games have equal handles, but the
/// order of handles says nothing about the games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct CanonicalForm(u32);

impl CanonicalForm {
    pub(crate) const ZERO: Self = Self(0);
}

pub(crate) type OptionList = SmallVec<[CanonicalForm; 4]>;

#[derive(PartialEq, Eq, Hash)]
enum FormShape {
    Numeral(Numeral),
    /// Left's and Right's options, sorted. No numeral has this form.
    Braces([OptionList; 2]),
}

#[derive(Clone, Copy)]
struct Invariants {
    /// The number that play reaches when Left starts, and when Right does.
    stops: [FixedPoint; 2],
    /// No position of the game has a larger nimber in it.
    largest_nimber: u64,
}

/// A store of canonical forms, with the comparisons and sums that have been worked out.
pub(crate) struct CanonicalForms {
    shapes: IndexSet<FormShape, FxBuildHasher>,
    invariants: Vec<Invariants>,
    at_most: FxHashMap<[CanonicalForm; 2], bool>,
    sums: FxHashMap<[CanonicalForm; 2], CanonicalForm>,
    negatives: FxHashMap<CanonicalForm, CanonicalForm>,
    pub(crate) budget: Budget,
    /// The memory that the caller's own tables take.
    other_bytes: usize,
    depth: usize,
    /// Work fails with a limit error once this is down to 0.
    pub(crate) steps_left: u64,
}

impl CanonicalForms {
    pub(crate) fn new(budget: &Budget) -> Self {
        let mut values = Self {
            shapes: IndexSet::default(),
            invariants: Vec::new(),
            at_most: FxHashMap::default(),
            sums: FxHashMap::default(),
            negatives: FxHashMap::default(),
            budget: budget.clone(),
            other_bytes: 0,
            depth: 0,
            steps_left: u64::MAX,
        };
        values.numeral(Numeral::default());
        values
    }

    pub(crate) fn numeral(&mut self, numeral: Numeral) -> CanonicalForm {
        self.intern(FormShape::Numeral(numeral))
    }

    fn intern(&mut self, shape: FormShape) -> CanonicalForm {
        let (index, new) = self.shapes.insert_full(shape);
        if new {
            self.invariants.push(match &self.shapes[index] {
                FormShape::Numeral(numeral) => Invariants {
                    stops: [numbers::fixed(*numeral); 2],
                    largest_nimber: numeral.nimber | 1,
                },
                FormShape::Braces(options) => self.facts_from(options),
            });
        }
        CanonicalForm(index as u32)
    }

    /// The stops are those of a game that is not a number.
    fn facts_from(&self, options: &[OptionList; 2]) -> Invariants {
        let invariants = |side: usize| options[side].iter().map(|&option| self.invariants(option));
        let left =
            invariants(0).map(|invariants| invariants.stops[1]).max().unwrap_or(-numbers::ENDLESS);
        let right =
            invariants(1).map(|invariants| invariants.stops[0]).min().unwrap_or(numbers::ENDLESS);
        let nimbers =
            invariants(0).chain(invariants(1)).map(|invariants| invariants.largest_nimber);
        Invariants { stops: [left, right], largest_nimber: nimbers.max().unwrap_or(0) }
    }

    fn shape(&self, value: CanonicalForm) -> &FormShape {
        &self.shapes[value.0 as usize]
    }

    fn invariants(&self, value: CanonicalForm) -> &Invariants {
        &self.invariants[value.0 as usize]
    }

    /// The value as a number plus ups plus a nimber, if it is one.
    pub(crate) fn as_numeral(&self, value: CanonicalForm) -> Option<Numeral> {
        match self.shape(value) {
            FormShape::Numeral(numeral) => Some(*numeral),
            FormShape::Braces(_) => None,
        }
    }

    /// The size of the Nim heap that has this value, if there is one: the Grundy value.
    pub(crate) fn nimber(&self, value: CanonicalForm) -> Option<u64> {
        let numeral = self.as_numeral(value)?;
        (numeral.numerator == 0 && numeral.ups == 0).then_some(numeral.nimber)
    }

    fn is_number(&self, value: CanonicalForm) -> bool {
        self.as_numeral(value).is_some_and(|numeral| numeral.ups == 0 && numeral.nimber == 0)
    }

    /// A remote star for `value`: every Nim heap from this size on gives the same outcome class
    /// when added to it.
    pub(crate) fn remote_nimber(&self, value: CanonicalForm) -> u64 {
        self.invariants(value).largest_nimber + 1
    }

    fn options(&mut self, value: CanonicalForm, player: Player) -> Result<OptionList> {
        let numeral = match self.shape(value) {
            FormShape::Braces(options) => {
                return Ok(OptionList::from_slice(&options[player.index()]));
            }
            FormShape::Numeral(numeral) => *numeral,
        };
        let count = numeral.option_count(player);
        if count > MOST_NIMBER_OPTIONS {
            return Err(Error::limit(format!(
                "this canonical form needs the options of {numeral}; the limit is *{MOST_NIMBER_OPTIONS}"
            )));
        }
        Ok((0..count).map(|index| self.numeral(numeral.option(player, index))).collect())
    }

    /// Does one level of recursive work.
    fn descend<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MOST_DEPTH {
            let cause = format!("a canonical form is deeper than the limit of {MOST_DEPTH} moves");
            return Err(Error::limit(cause));
        }
        self.spend(1)?;
        self.fit()?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps_left = self.steps_left.saturating_sub(steps as u64);
        if self.steps_left == 0 {
            Err(Error::limit("finding the value took too long"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let forms =
            self.shapes.capacity() * (size_of::<FormShape>() + size_of::<Invariants>() + 20);
        let known =
            (self.at_most.capacity() + self.sums.capacity() + self.negatives.capacity()) * 15;
        forms + known + self.other_bytes
    }

    /// Fails unless the store fits the budget beside `bytes` of the caller's own tables.
    pub(crate) fn fit_beside(&mut self, bytes: usize) -> Result<()> {
        self.other_bytes = bytes;
        self.fit()
    }

    #[inline]
    fn fit(&self) -> Result<()> {
        // Any table may double in the next step.
        self.budget.fit(2.0 * self.bytes() as f64, || {
            format!("going on from {} canonical forms", text::count(self.shapes.len() as f64))
        })
    }
}
