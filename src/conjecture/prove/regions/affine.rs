//! Affine functions of whole-number unknowns, with every overflow caught.

use smallvec::SmallVec;

use super::{Decided, Halt};
use crate::theory::period::greatest_common_divisor;

/// No number is larger, so that a few of them can be added or negated unchecked.
const LARGEST: i128 = 1 << 120;

/// By unknown, without zeros at the end.
pub(super) type Coefficients = SmallVec<[i128; 4]>;

/// `Σ coefficient × unknown + constant`. As a constraint, it says that this is 0 or more.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Affine {
    pub(super) coefficients: Coefficients,
    pub(super) constant: i128,
}

pub(super) fn too_large() -> Halt {
    Halt::Refused("its numbers are too large".to_owned())
}

/// `base + factor × value`.
fn add_product(base: i128, factor: i128, value: i128) -> Decided<i128> {
    let sum = factor.checked_mul(value).and_then(|product| product.checked_add(base));
    sum.filter(|sum| (-LARGEST..=LARGEST).contains(sum)).ok_or_else(too_large)
}

impl Affine {
    pub(super) fn number(value: impl Into<i128>) -> Self {
        Self { constant: value.into(), ..Self::default() }
    }

    pub(super) fn unknown(index: usize) -> Self {
        Self { coefficients: (0..=index).map(|at| i128::from(at == index)).collect(), constant: 0 }
    }

    pub(super) fn coefficient(&self, unknown: usize) -> i128 {
        self.coefficients.get(unknown).copied().unwrap_or(0)
    }

    /// The value, if it depends on no unknown.
    pub(super) fn fixed(&self) -> Option<i128> {
        self.coefficients.is_empty().then_some(self.constant)
    }

    /// `self + factor × other`.
    pub(super) fn plus(&self, factor: i128, other: &Self) -> Decided<Self> {
        let mut sum = self.clone();
        sum.coefficients.resize(self.coefficients.len().max(other.coefficients.len()), 0);
        for (own, &added) in sum.coefficients.iter_mut().zip(&other.coefficients) {
            if added != 0 {
                *own = add_product(*own, factor, added)?;
            }
        }
        while sum.coefficients.last() == Some(&0) {
            sum.coefficients.pop();
        }
        sum.constant = add_product(self.constant, factor, other.constant)?;
        Ok(sum)
    }

    pub(super) fn minus(&self, other: &Self) -> Decided<Self> {
        self.plus(-1, other)
    }

    pub(super) fn times(&self, factor: i128) -> Decided<Self> {
        Self::default().plus(factor, self)
    }

    pub(super) fn shifted(&self, amount: i128) -> Self {
        Self { constant: self.constant + amount, ..self.clone() }
    }

    pub(super) fn negated(&self) -> Self {
        let coefficients = self.coefficients.iter().map(|each| -each).collect();
        Self { coefficients, constant: -self.constant }
    }

    /// The constraint that holds just where this one fails.
    pub(super) fn opposite(&self) -> Self {
        self.negated().shifted(-1)
    }

    /// The same constraint on whole numbers, with no common factor in its coefficients:
    /// `2x - 3 >= 0` becomes `x - 2 >= 0`.
    pub(super) fn tightened(mut self) -> Self {
        if self.coefficients.iter().all(|each| each.abs() != 1) {
            let factor = self.coefficients.iter().copied().fold(0, greatest_common_divisor).max(1);
            self.coefficients.iter_mut().for_each(|each| *each /= factor);
            self.constant = self.constant.div_euclid(factor);
        }
        self
    }

    /// With `value` in place of an unknown.
    pub(super) fn substituted(&self, unknown: usize, value: &Self) -> Decided<Self> {
        match self.coefficient(unknown) {
            0 => Ok(self.clone()),
            factor => self.plus(-factor, &Self::unknown(unknown))?.plus(factor, value),
        }
    }

    pub(super) fn at(&self, point: &[i128]) -> Decided<i128> {
        let mut terms = self.coefficients.iter().zip(point).filter(|(factor, _)| **factor != 0);
        terms.try_fold(self.constant, |sum, (&factor, &value)| add_product(sum, factor, value))
    }
}
