//! Positions as the number of boards in each class, and one step of minimax on them.

use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::theory::classes::certificate::{ClassMove, Kind};

pub(crate) const MOST_CLASSES: usize = 24;

pub(super) type ClassCounts = [u8; MOST_CLASSES];

pub(super) fn with(mut counts: ClassCounts, class: usize) -> ClassCounts {
    counts[class] += 1;
    counts
}

pub(super) fn without(mut counts: ClassCounts, class: usize) -> ClassCounts {
    counts[class] -= 1;
    counts
}

/// Bounds the search by a count of steps, which unlike a clock is the same on every run.
pub(super) struct StepBudget<'a> {
    pub(super) left: f64,
    pub(super) spent: f64,
    pub(super) budget: &'a Budget,
}

impl StepBudget<'_> {
    pub(super) fn spend(&mut self, steps: usize) -> Result<()> {
        (self.left, self.spent) = (self.left - steps as f64, self.spent + steps as f64);
        if self.left < 0.0 {
            return Err(Error::limit("the search reached its limit of work"));
        }
        self.budget.check()
    }
}

/// The mover's margin, true or guessed, as a function of the counts.
pub(super) trait MarginFunction {
    fn margin(&mut self, counts: &ClassCounts) -> Result<i32>;

    /// The most that a move on a board of this kind gets, beside `others`.
    fn best_on(&mut self, kind: &Kind, others: &ClassCounts) -> Result<i32> {
        kind.iter().try_fold(i32::MIN, |best, option| {
            Ok(best.max(match *option {
                ClassMove::Gain(gain) => i32::from(gain) - self.margin(others)?,
                ClassMove::To(class) => -self.margin(&with(*others, class))?,
            }))
        })
    }

    /// The most that any move gets, if each board has the first kind of its class.
    fn best(&mut self, classes: &[Vec<Kind>], counts: &ClassCounts) -> Result<i32> {
        let mut best = None;
        for (class, kinds) in classes.iter().enumerate().filter(|&(class, _)| counts[class] > 0) {
            best = best.max(Some(self.best_on(&kinds[0], &without(*counts, class))?));
        }
        Ok(best.unwrap_or(0))
    }

    /// A kind that would change the margin here if boards had it in place of their class's first.
    fn misfit<'k>(
        &mut self,
        classes: &'k [Vec<Kind>],
        counts: &ClassCounts,
    ) -> Result<Option<&'k Kind>> {
        let (margin, mut weaker, mut is_attained) = (self.margin(counts)?, None, false);
        for (class, kinds) in classes.iter().enumerate().filter(|&(class, _)| counts[class] > 0) {
            let others = &without(*counts, class);
            let mut attains = self.best_on(&kinds[0], others)? == margin;
            for kind in &kinds[1..] {
                let best = self.best_on(kind, others)?;
                if best > margin {
                    return Ok(Some(kind));
                }
                if attains && best < margin {
                    (attains, weaker) = (false, weaker.or(Some(kind)));
                }
            }
            is_attained |= attains;
        }
        Ok(weaker.filter(|_| !is_attained))
    }
}
