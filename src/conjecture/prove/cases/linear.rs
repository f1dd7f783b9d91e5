//! What is known of an expression's value within one [cell](super::cells).

use crate::notation::tree::Operator;

/// An expression that may follow more formulas than this is given up on.
const MOST_FORMULAS: usize = 256;
const LARGEST: i128 = 1 << 63;

/// `Σ coefficient × variable + offset`. The offset is the same throughout a cell, and lies from
/// `low` to `high`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Linear {
    /// By variable, without zeros at the end.
    pub(super) coefficients: Vec<i128>,
    pub(super) low: i128,
    pub(super) high: i128,
}

impl Linear {
    pub(super) fn scaled(&self, factor: i128) -> Self {
        let ends = [self.low * factor, self.high * factor];
        let coefficients = self.coefficients.iter().map(|each| each * factor).collect();
        Self { coefficients, low: ends[0].min(ends[1]), high: ends[0].max(ends[1]) }.trimmed()
    }

    fn plus(&self, other: &Self) -> Self {
        let count = self.coefficients.len().max(other.coefficients.len());
        let coefficients =
            (0..count).map(|at| self.coefficient(at) + other.coefficient(at)).collect();
        Self { coefficients, low: self.low + other.low, high: self.high + other.high }.trimmed()
    }

    fn trimmed(mut self) -> Self {
        while self.coefficients.pop_if(|last| *last == 0).is_some() {}
        self
    }

    pub(super) fn coefficient(&self, variable: usize) -> i128 {
        self.coefficients.get(variable).copied().unwrap_or(0)
    }

    /// Whether it never falls as a variable grows.
    pub(super) fn is_nondecreasing(&self) -> bool {
        self.coefficients.iter().all(|&each| each >= 0)
    }
}

/// A piecewise linear value: on each cell it equals one of these formulas. For example,
/// `if n % 2 == 0 then n else 3*n + 1` has two.
#[derive(Clone, Debug)]
pub(super) struct Piecewise {
    pub(super) formulas: Vec<Linear>,
    /// Set if the formula can change within a cell, as in `min(m, n)`. The value then has one sign
    /// on a cell if all the formulas do, but need not have one residue.
    pub(super) switches_in_cell: bool,
}

impl Piecewise {
    /// A value from `low` to `high` that is constant on each cell, such as `n % 3`. The bounds are
    /// cut to 64 bits, since a larger value is an overflow error.
    pub(super) fn within(low: i128, high: i128) -> Self {
        let [low, high] = [low, high].map(|end| end.clamp(-LARGEST, LARGEST));
        Self {
            formulas: vec![Linear { coefficients: Vec::new(), low, high }],
            switches_in_cell: false,
        }
    }

    pub(super) fn constant(value: i64) -> Self {
        Self::within(value.into(), value.into())
    }

    /// The same, with no known bounds.
    pub(super) fn any_constant() -> Self {
        Self::within(-LARGEST, LARGEST)
    }

    pub(super) fn variable(variable: usize) -> Self {
        let coefficients = (0..=variable).map(|at| i128::from(at == variable)).collect();
        Self { formulas: vec![Linear { coefficients, low: 0, high: 0 }], switches_in_cell: false }
    }

    /// `None` if there are too many formulas, or their numbers are too large to go on with.
    pub(super) fn new(mut formulas: Vec<Linear>, switches_in_cell: bool) -> Option<Self> {
        formulas.sort_unstable();
        formulas.dedup();
        if formulas.iter().all(|formula| formula.coefficients.is_empty()) {
            let low = formulas.iter().map(|formula| formula.low).min()?;
            return Some(Self::within(low, formulas.iter().map(|formula| formula.high).max()?));
        }
        let small = formulas.iter().all(|formula| {
            let mut numbers = formula.coefficients.iter().chain([&formula.low, &formula.high]);
            numbers.all(|number| number.abs() <= LARGEST)
        });
        (small && formulas.len() <= MOST_FORMULAS).then_some(Self { formulas, switches_in_cell })
    }

    /// The least and greatest value, if it is constant on each cell.
    pub(super) fn bounds(&self) -> Option<(i128, i128)> {
        match &self.formulas[..] {
            [Linear { coefficients, low, high }] if coefficients.is_empty() => Some((*low, *high)),
            _ => None,
        }
    }

    /// The value, if it is the same everywhere.
    pub(super) fn exact(&self) -> Option<i64> {
        self.bounds().filter(|(low, high)| low == high).and_then(|(low, _)| low.try_into().ok())
    }

    pub(super) fn scaled(&self, factor: i64) -> Option<Self> {
        let formulas = self.formulas.iter().map(|formula| formula.scaled(factor.into()));
        Self::new(formulas.collect(), self.switches_in_cell)
    }

    pub(super) fn plus(&self, other: &Self) -> Option<Self> {
        let sums =
            self.formulas.iter().flat_map(|one| other.formulas.iter().map(|two| one.plus(two)));
        Self::new(sums.collect(), self.switches_in_cell || other.switches_in_cell)
    }

    pub(super) fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(&other.scaled(-1)?)
    }

    /// A value that is this one or the other.
    pub(super) fn or(&self, other: &Self, switches_in_cell: bool) -> Option<Self> {
        let formulas = [&self.formulas[..], &other.formulas[..]].concat();
        Self::new(formulas, switches_in_cell || self.switches_in_cell || other.switches_in_cell)
    }

    /// Interval arithmetic, for two values that are constant on each cell.
    pub(super) fn of_bounds(operator: Operator, left: (i128, i128), right: (i128, i128)) -> Self {
        let reach = |(low, high): (i128, i128)| low.abs().max(high.abs());
        let corners = |apply: fn(i128, i128) -> i128| {
            let corners =
                [(left.0, right.0), (left.0, right.1), (left.1, right.0), (left.1, right.1)];
            let values = corners.map(|(left, right)| apply(left, right));
            Self::within(
                values.into_iter().fold(i128::MAX, i128::min),
                values.into_iter().fold(i128::MIN, i128::max),
            )
        };
        match operator {
            Operator::Add => corners(|left, right| left + right),
            Operator::Subtract => corners(|left, right| left - right),
            Operator::Multiply => corners(|left, right| left * right),
            Operator::Min => corners(i128::min),
            Operator::Max => corners(i128::max),
            Operator::Divide => Self::within(-reach(left), reach(left)),
            Operator::Remainder => Self::within(0, (reach(right) - 1).max(0)),
            Operator::Power => {
                let exponent = u32::try_from(right.1.max(0)).unwrap_or(u32::MAX);
                let most = reach(left).max(1).saturating_pow(exponent);
                Self::within(if left.0 >= 0 { 0 } else { -most }, most)
            }
            Operator::Xor => {
                let above = (reach(left).max(reach(right)) as u128 + 1).next_power_of_two() as i128;
                Self::within(if left.0.min(right.0) >= 0 { 0 } else { -above }, above - 1)
            }
            Operator::MultiplyFractions | Operator::DivideFractions => Self::any_constant(),
            _ => Self::within(0, 1),
        }
    }
}
