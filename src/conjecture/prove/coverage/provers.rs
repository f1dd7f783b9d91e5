//! Chooses between the two provers for an endless range.
//!
//! There are two because each proves claims that the other cannot.
//!
//! The periodic prover, in [`cases`], evaluates every case of one common period. A case is cheap,
//! so it can afford millions, and may do anything with a remainder or a Grundy value. It alone
//! proves `(m % 512 ^ n % 512) <= m % 512 + n % 512`, and `grundy < 16` for a sum of three Kayles
//! heaps. It also counts cases, which is how a long finite range gets its exact counts.
//!
//! The prover by [`regions`] solves linear constraints. A region costs far more than a case, but
//! may hold any number of periods. It alone proves claims with `m < n`, `n / 2`, `n % 1000000007`
//! or any number of boards.

use super::{ALLOWANCE, FEW_CASES, MANY_CASES, RangeChecker};
use crate::conjecture::evaluate::MANY_BOARDS;
use crate::conjecture::language::{Domain, Variable, Variables};
use crate::conjecture::prove::cases::{self, Cases};
use crate::conjecture::prove::regions::{self, RegionCounts};
use crate::support::error::Result;

/// A finite range of more values than this is treated like an endless one where that is possible.
const LONG_RANGE: u64 = 200;

pub(super) enum Prover {
    /// The cases that stand for all. They are still to be evaluated.
    Periodic(Cases),
    /// What the regions came to. If they hold a refusal, neither prover applies.
    Regions(RegionCounts),
}

impl RangeChecker<'_, '_> {
    pub(super) fn choose_prover(&mut self) -> Result<Prover> {
        if !self.has_many_boards() {
            return Ok(match self.periods()? {
                Some(cases) => Prover::Periodic(cases),
                None => Prover::Regions(self.regions()?),
            });
        }
        // The periodic prover needs a table for each number of boards, where one rule serves the
        // regions for them all.
        let regions = self.regions()?;
        let periodic = if regions.refusal.is_some() { self.periods()? } else { None };
        Ok(periodic.map_or(Prover::Regions(regions), Prover::Periodic))
    }

    /// Tries the periodic prover on the endless and the long ranges, then on the endless alone.
    fn periods(&mut self) -> Result<Option<Cases>> {
        let (program, long) = (self.evaluator.space.program, self.long_ranges());
        match self.periodic(program.endless() | long, MANY_CASES)? {
            None if long != 0 => self.periodic(program.endless(), MANY_CASES),
            periodic => Ok(periodic),
        }
    }

    /// The cases that stand for all, if the claim is periodic in `variables` and they number at
    /// most `most`.
    pub(super) fn periodic(&mut self, variables: Variables, most: u64) -> Result<Option<Cases>> {
        let space = self.evaluator.space;
        let others = Cases::Chosen(cases::first_values(space, variables));
        let applies = variables != 0
            && variables & (space.program.bounding() | space.program.lists()) == 0
            && !space.is_sampled()
            && self.count(&others, FEW_CASES)? <= FEW_CASES
            && self.count(&Cases::Periodic(variables), most)? <= most;
        Ok(applies.then_some(Cases::Periodic(variables)))
    }

    fn regions(&mut self) -> Result<RegionCounts> {
        let space = self.evaluator.space;
        let games = space.program.those(|variable| !matches!(variable.domain, Domain::Family(_)));
        let games = Cases::Chosen(cases::first_values(space, games));
        if space.is_sampled() || self.has_family() && self.count(&games, FEW_CASES)? > FEW_CASES {
            let reason = "the other variables have too many values to prove it for each";
            return Ok(RegionCounts::refused(reason));
        }
        let before = self.evaluator.allowance;
        self.evaluator.allowance = before.min(self.evaluator.work + ALLOWANCE);
        let regions = regions::explore(self.evaluator);
        self.evaluator.allowance = before;
        regions
    }

    fn has_many_boards(&self) -> bool {
        let program = self.evaluator.space.program;
        let is_long = |variable: &Variable| match variable.domain {
            Domain::Range { .. } => {
                variable.fixed_ends().is_none_or(|(_, last)| last > MANY_BOARDS)
            }
            _ => true,
        };
        program.counting() & program.those(is_long) != 0
    }

    pub(super) fn long_ranges(&self) -> Variables {
        let program = self.evaluator.space.program;
        let is_long = |(first, last): (i64, i64)| first.abs_diff(last) >= LONG_RANGE;
        program.those(|variable| variable.fixed_ends().is_some_and(is_long)) & !program.bounding()
    }
}
