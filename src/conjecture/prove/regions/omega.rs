//! Finds whole numbers that meet some linear constraints, or shows that there are none.
//!
//! This is Pugh's Omega test: Fourier-Motzkin elimination, made exact for integers.

use std::collections::BTreeMap;

use super::affine::{Affine, Coefficients};
use super::{Decided, Halt};
use crate::support::budget::Budget;

/// The tightest constant for each row of coefficients.
#[derive(Clone, Default)]
pub(super) struct Constraints(BTreeMap<Coefficients, i128>);

impl Constraints {
    pub(super) fn add(&mut self, row: Affine) {
        let Affine { coefficients, constant } = row.tightened();
        let known = self.0.entry(coefficients).or_insert(constant);
        *known = constant.min(*known);
    }

    /// Whether one of them alone is at least as strict as a tightened row.
    pub(super) fn include(&self, row: &Affine) -> bool {
        self.0.get(&row.coefficients).is_some_and(|&constant| constant <= row.constant)
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Affine> {
        self.0.iter().map(|(row, &constant)| Affine { coefficients: row.clone(), constant })
    }
}

pub(super) struct Omega<'a> {
    /// How many more constraints it may handle. Unlike a clock, that is the same on every run.
    pub(super) allowance: u64,
    pub(super) budget: &'a Budget,
}

type IntegerPoint = Vec<i128>;

impl Omega<'_> {
    pub(super) fn spend(&mut self, rows: usize) -> Decided<()> {
        let spent = || Halt::Refused("it falls into too many regions".to_owned());
        self.allowance = self.allowance.checked_sub(rows as u64).ok_or_else(spent)?;
        Ok(self.budget.check()?)
    }

    /// Values for `unknowns` unknowns at which every row is 0 or more.
    pub(super) fn solve(
        &mut self,
        rows: Vec<Affine>,
        unknowns: usize,
    ) -> Decided<Option<IntegerPoint>> {
        self.spend(rows.len())?;
        let mut tightest = Constraints::default();
        rows.into_iter().for_each(|row| tightest.add(row));
        if tightest.0.remove(&[][..]).is_some_and(|constant| constant < 0) {
            return Ok(None);
        }
        let (rows, mut equation) = (Vec::from_iter(tightest.rows()), None);
        for (at, row) in rows.iter().enumerate() {
            match tightest.0.get(&row.negated().coefficients).map(|other| other + row.constant) {
                Some(..0) => return Ok(None),
                Some(0) => equation = Some(at),
                _ => {}
            }
        }
        match (equation, easiest(&rows, unknowns)) {
            (Some(at), _) => self.substitute(rows[at].clone(), rows, unknowns),
            (_, Some(unknown)) => self.eliminate(unknown, rows, unknowns),
            (_, None) => Ok(Some(vec![0; unknowns])),
        }
    }

    /// Removes an unknown by an equation whose coefficients have no common factor. Changes of
    /// unknown shrink them, as in Euclid's algorithm, until one is 1 or -1.
    fn substitute(
        &mut self,
        mut equation: Affine,
        mut rows: Vec<Affine>,
        unknowns: usize,
    ) -> Decided<Option<IntegerPoint>> {
        let mut changes = Vec::new();
        let least = |equation: &Affine| {
            let terms = equation.coefficients.iter().copied().enumerate();
            terms.filter(|&(_, factor)| factor != 0).min_by_key(|&(_, factor)| factor.abs())
        };
        while let Some((unknown, factor)) = least(&equation) {
            self.spend(rows.len())?;
            let mut multiples = equation.clone();
            multiples.coefficients.iter_mut().for_each(|each| *each = each.div_euclid(factor));
            multiples.constant = multiples.constant.div_euclid(factor);
            // `multiples` has the unknown once: it drops out, or stands for the new one.
            let kept = if factor.abs() == 1 { 1 } else { 2 };
            let value = multiples.negated().plus(kept, &Affine::unknown(unknown))?;
            for row in rows.iter_mut().chain([&mut equation]) {
                *row = row.substituted(unknown, &value)?;
            }
            changes.push((unknown, value));
        }
        let Some(mut point) = self.solve(rows, unknowns)? else { return Ok(None) };
        for (unknown, value) in changes.into_iter().rev() {
            point[unknown] = value.at(&point)?;
        }
        Ok(Some(point))
    }

    fn eliminate(
        &mut self,
        unknown: usize,
        rows: Vec<Affine>,
        unknowns: usize,
    ) -> Decided<Option<IntegerPoint>> {
        let with_sign = |sign| {
            Vec::from_iter(rows.iter().filter(|it| it.coefficient(unknown).signum() == sign))
        };
        let [lower, upper, others] = [1, -1, 0].map(with_sign);
        let factor = |row: &Affine| row.coefficient(unknown).abs();
        self.spend(lower.len() * upper.len())?;
        // The real shadow, where the bounds do not cross, and the dark shadow, where they are sure
        // to have a whole number between them.
        let mut real = Vec::from_iter(others.into_iter().cloned());
        let mut dark = real.clone();
        for (low, high) in lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high))) {
            let gap = low.times(factor(high))?.plus(factor(low), high)?;
            dark.push(gap.plus(1 - factor(low), &Affine::number(factor(high) - 1))?);
            real.push(gap);
        }
        let is_exact = real == dark;
        if let Some(mut point) = self.solve(dark, unknowns)? {
            point[unknown] = 0;
            let room = |bounds: &[&Affine]| {
                let each = bounds.iter().map(|row| Ok(row.at(&point)?.div_euclid(factor(row))));
                each.collect::<Decided<Vec<_>>>().map(|room| room.into_iter().min())
            };
            point[unknown] = room(&lower)?.map(|below| -below).or(room(&upper)?).unwrap_or(0);
            return Ok(Some(point));
        }
        if is_exact || self.solve(real, unknowns)?.is_none() {
            return Ok(None);
        }
        // A solution outside the dark shadow lies close to a lower bound, on one of Pugh's
        // splinters.
        let largest = upper.iter().map(|row| factor(row)).fold(1, i128::max);
        for low in lower {
            for slack in 0..factor(low) - (factor(low) - 1) / largest - 1 {
                let exact = low.shifted(-slack);
                let splinter = [&rows[..], &[exact.negated(), exact]].concat();
                if let Some(point) = self.solve(splinter, unknowns)? {
                    return Ok(Some(point));
                }
            }
        }
        Ok(None)
    }
}

/// The unknown whose elimination is exact, or nearly, and makes the fewest new rows.
fn easiest(rows: &[Affine], unknowns: usize) -> Option<usize> {
    let cost = |unknown: usize| {
        let (mut counts, mut largest) = ([0, 0], [1, 1]);
        for factor in rows.iter().map(|row| row.coefficient(unknown)).filter(|&it| it != 0) {
            let side = usize::from(factor < 0);
            (counts[side], largest[side]) = (counts[side] + 1, largest[side].max(factor.abs()));
        }
        let splinters = if largest[1] == 1 { 1 } else { largest[0] };
        (counts != [0, 0]).then_some((splinters, counts[0] * counts[1], unknown))
    };
    (0..unknowns).filter_map(cost).min().map(|(.., unknown)| unknown)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Random;

    #[test]
    fn it_finds_a_point_whenever_brute_force_does() {
        let (random, budget, mut solved) = (&mut Random::new(1), &Budget::default(), [0, 0]);
        for round in 0..6000 {
            let (mut rows, most) = (Vec::new(), [2, 4, 9][round % 3]);
            for unknown in (0..3).map(Affine::unknown).filter(|_| round % 4 > 0) {
                rows.extend([unknown.shifted(4), unknown.negated().shifted(4)]);
            }
            for _ in 0..2 + random.below(3) {
                let mut number = |most: usize| random.below(2 * most + 1) as i128 - most as i128;
                let mut row = Affine::number(number(12));
                for unknown in 0..3 {
                    row = row.plus(number(most), &Affine::unknown(unknown)).unwrap();
                }
                // Thin slabs are where whole numbers and fractions differ.
                rows.extend((number(1) == 0).then(|| row.negated().shifted(number(3).abs())));
                rows.push(row);
            }
            let meets = |point: &[i128]| rows.iter().all(|row| row.at(point).unwrap() >= 0);
            let found = Omega { allowance: u64::MAX, budget }.solve(rows.clone(), 3).unwrap();
            let mut cube = ndarray::indices((9, 9, 9)).into_iter();
            match &found {
                Some(point) => assert!(meets(point), "{rows:?}"),
                None => assert!(
                    !cube.any(|at| meets(&<[_; 3]>::from(at).map(|it| it as i128 - 4))),
                    "{rows:?}"
                ),
            }
            solved[usize::from(found.is_some())] += 1;
        }
        assert!(solved.iter().all(|&count| count > 1000), "{solved:?}");
    }
}
