//! Splits the integer points into regions on which every test has one answer.
//!
//! As in concolic execution, a test is answered at one known point of the current region. The part
//! where the answer differs, if there is any, is queued, and the claim is later evaluated on it
//! from the start.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::affine::Affine;
use super::omega::{Constraints, Omega};
use super::{Decided, Halt};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Unknown {
    /// A variable of the claim.
    Variable(usize),
    /// Rounded down. The divisor is positive.
    Quotient(Affine, i128),
    /// How many of a list's numbers are in one [number class](super::lists).
    Count { list: usize, class: usize },
    /// The sum, over those numbers, of `(number - least) / stride`.
    Strides { list: usize, class: usize },
}

/// The whole-number solutions of some constraints. It is never empty.
#[derive(Clone, Default)]
pub(super) struct LinearRegion {
    unknowns: IndexSet<Unknown, FxBuildHasher>,
    constraints: Constraints,
    /// A cache of constraints that follow from `constraints`.
    implied: Constraints,
    /// One of the solutions.
    point: Vec<i128>,
}

pub(super) struct RegionSplitter<'a, 'b> {
    pub(super) region: LinearRegion,
    waiting: Vec<LinearRegion>,
    pub(super) omega: &'a mut Omega<'b>,
    /// Whether each remainder is [pinned](Self::pin).
    pub(super) pins_remainders: bool,
}

impl<'a, 'b> RegionSplitter<'a, 'b> {
    pub(super) fn new(omega: &'a mut Omega<'b>) -> Self {
        let (region, waiting) = (LinearRegion::default(), vec![LinearRegion::default()]);
        Self { region, waiting, omega, pins_remainders: false }
    }

    /// Moves on to the next region; gives whether there is one.
    pub(super) fn advance(&mut self) -> bool {
        self.waiting.pop().map(|next| self.region = next).is_some()
    }

    pub(super) fn unknown(&mut self, unknown: Unknown) -> Affine {
        let index = self.region.unknowns.insert_full(unknown).0;
        self.region.point.resize(self.region.unknowns.len(), 0);
        Affine::unknown(index)
    }

    /// The value at the region's point.
    pub(super) fn value(&self, form: &Affine) -> Decided<i128> {
        form.at(&self.region.point)
    }

    /// Drops the part of the region where `form` is negative.
    pub(super) fn assume(&mut self, form: Affine) -> Decided<()> {
        if self.value(&form)? < 0 {
            self.region.point = self.point_with(&form)?.ok_or(Halt::Empty)?;
        }
        self.region.constraints.add(form);
        Ok(())
    }

    /// Whether `form` is 0 or more, throughout what remains of the region.
    pub(super) fn test(&mut self, form: Affine) -> Decided<bool> {
        self.omega.spend(1)?;
        let holds = self.value(&form)? >= 0;
        let met = if holds { form } else { form.opposite() }.tightened();
        let LinearRegion { constraints, implied, .. } = &self.region;
        if met.fixed().is_some() || constraints.include(&met) || implied.include(&met) {
            return Ok(holds);
        }
        match self.point_with(&met.opposite())? {
            Some(point) => {
                let mut rest = LinearRegion { point, ..self.region.clone() };
                rest.constraints.add(met.opposite());
                self.waiting.push(rest);
                self.region.constraints.add(met);
            }
            None => self.region.implied.add(met),
        }
        Ok(holds)
    }

    /// -1, 0 or 1.
    pub(super) fn sign(&mut self, form: &Affine) -> Decided<i128> {
        Ok(if self.test(form.clone())? { self.test(form.shifted(-1))?.into() } else { -1 })
    }

    /// Narrows the region to one value of `form`. Every other value gets a region of its own, so
    /// there should be few.
    pub(super) fn pin(&mut self, form: &Affine) -> Decided<i128> {
        let value = self.value(form)?;
        self.sign(&form.shifted(-value))?;
        Ok(value)
    }

    /// The quotient and remainder by a positive number.
    pub(super) fn divide(&mut self, form: &Affine, divisor: i128) -> Decided<[Affine; 2]> {
        let quotient = if form.coefficients.iter().all(|each| each % divisor == 0) {
            let coefficients = form.coefficients.iter().map(|each| each / divisor).collect();
            Affine { coefficients, constant: form.constant.div_euclid(divisor) }
        } else {
            let quotient = self.unknown(Unknown::Quotient(form.clone(), divisor));
            self.region.point[quotient.coefficients.len() - 1] =
                self.value(form)?.div_euclid(divisor);
            quotient
        };
        let remainder = form.plus(-divisor, &quotient)?;
        self.assume(remainder.clone())?;
        self.assume(remainder.negated().shifted(divisor - 1))?;
        if self.pins_remainders {
            self.pin(&remainder)?;
        }
        Ok([quotient, remainder])
    }

    /// [Pins](Self::pin) the remainder.
    pub(super) fn residue(&mut self, form: &Affine, modulus: i128) -> Decided<i128> {
        let [_, remainder] = self.divide(form, modulus)?;
        self.pin(&remainder)
    }

    /// Whether `form` is unbounded above on the region, that is, whether it rises along some
    /// direction of the region's recession cone.
    pub(super) fn is_unbounded_above(&mut self, form: &Affine) -> Decided<bool> {
        let anywhere = Affine { constant: i128::MAX, ..form.negated().tightened() };
        if form.fixed().is_some() || self.region.constraints.include(&anywhere) {
            return Ok(false);
        }
        let (rows, _) = self.rows_about(form);
        let mut rows = Vec::from_iter(rows.into_iter().map(|row| Affine { constant: 0, ..row }));
        rows.push(Affine { constant: -1, ..form.clone() });
        Ok(self.omega.solve(rows, self.region.point.len())?.is_some())
    }

    pub(super) fn is_bounded(&mut self, form: &Affine) -> Decided<bool> {
        Ok(!self.is_unbounded_above(form)? && !self.is_unbounded_above(&form.negated())?)
    }

    /// Narrows the region to the points where `form` is least, if it has a least value. The other
    /// points are dropped, not queued. The value is found by exponential search.
    pub(super) fn minimise(&mut self, form: &Affine) -> Decided<i128> {
        if self.is_unbounded_above(&form.negated())? {
            return self.value(form);
        }
        let (mut leap, mut has_failed) = (1, false);
        while leap > 0 {
            let lower = form.negated().shifted(self.value(form)? - leap);
            match self.point_with(&lower)? {
                Some(point) => self.region.point = point,
                None => has_failed = true,
            }
            leap = match (has_failed, self.value(&lower)? >= 0) {
                (false, _) => 2 * leap,
                (true, true) => leap,
                (true, false) => leap / 2,
            };
        }
        let least = self.value(form)?;
        self.assume(form.negated().shifted(least))?;
        Ok(least)
    }

    /// A point of the region where `form` is 0 or more.
    pub(super) fn point_with(&mut self, form: &Affine) -> Decided<Option<Vec<i128>>> {
        let (mut rows, linked) = self.rows_about(form);
        rows.push(form.clone());
        let (old, new) = (&self.region.point, self.omega.solve(rows, linked.len())?);
        let merged = |new: Vec<i128>| {
            Vec::from_iter((0..old.len()).map(|at| if linked[at] { new[at] } else { old[at] }))
        };
        Ok(new.map(merged))
    }

    /// The constraints that share an unknown with `form`, directly or through one another, and
    /// those unknowns. The other constraints cannot affect it.
    fn rows_about(&self, form: &Affine) -> (Vec<Affine>, Vec<bool>) {
        let unknowns = 0..self.region.point.len();
        let mut linked = Vec::from_iter(unknowns.map(|at| form.coefficient(at) != 0));
        let (mut rows, mut others) = (Vec::new(), Vec::from_iter(self.region.constraints.rows()));
        loop {
            let before = rows.len();
            rows.extend(others.extract_if(.., |row| {
                let has = || (0..row.coefficients.len()).filter(|&at| row.coefficients[at] != 0);
                let is_linked = has().any(|at| linked[at]);
                has().for_each(|at| linked[at] |= is_linked);
                is_linked
            }));
            if rows.len() == before {
                return (rows, linked);
            }
        }
    }
}
