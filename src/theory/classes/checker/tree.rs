//! A certificate's cases as a decision tree, which shows that each count meets exactly one.

use super::cone::{Cone, HalfSpace, Vector, dot, plus, vector};
use super::{Checked, is_small, reject};
use crate::theory::classes::certificate::{Case, Condition};

const DEEPEST: usize = 200;

pub(super) enum DecisionTree {
    Leaf(AffineFormula),
    /// The weights, and the subtrees for an even and an odd sum.
    Parity(Vector, Box<[DecisionTree; 2]>),
    /// The subtrees inside and outside.
    Bound(HalfSpace, Box<[DecisionTree; 2]>),
}

pub(super) struct AffineFormula {
    /// The index of its case.
    pub(super) case: usize,
    constant: i64,
    pub(super) per_board: Vector,
}

impl AffineFormula {
    pub(super) fn at(&self, counts: &Vector) -> i64 {
        self.constant + dot(&self.per_board, counts)
    }
}

impl DecisionTree {
    /// `cases` begin at index `first`, and agree in their first `depth` tests.
    pub(super) fn new(cases: &[Case], first: usize, depth: usize) -> Checked<Self> {
        let uneven = || {
            let number = first + 1;
            reject(format!("the cases from number {number} on do not cover each count just once"))
        };
        let Some(case) = cases.first().filter(|_| depth < DEEPEST) else { return uneven() };
        let Some(test) = case.when.get(depth) else {
            let per_board = vector(&case.per_board);
            let formula = AffineFormula { case: first, constant: case.constant, per_board };
            return if cases.len() == 1 { Ok(Self::Leaf(formula)) } else { uneven() };
        };
        let (bound, opposite) = match test.is {
            Condition::Even => (None, Condition::Odd),
            Condition::AtMost(bound) if is_small(bound) => (Some(bound), Condition::Above(bound)),
            _ => return uneven(),
        };
        let has = |case: &Case, is| {
            case.when.get(depth).is_some_and(|own| own.weights == test.weights && own.is == is)
        };
        let (met, others) =
            cases.split_at(cases.iter().take_while(|case| has(case, test.is)).count());
        if !others.iter().all(|case| has(case, opposite)) {
            return uneven();
        }
        let subtrees = Box::new([
            Self::new(met, first, depth + 1)?,
            Self::new(others, first + met.len(), depth + 1)?,
        ]);
        let weights = vector(&test.weights);
        Ok(match bound {
            None => Self::Parity(weights, subtrees),
            Some(bound) => Self::Bound(HalfSpace { weights, bound }, subtrees),
        })
    }

    /// The formula for all of the cone once `shift` is added to it, or a test that divides the cone.
    pub(super) fn on(&self, cone: &Cone, shift: &Vector) -> Result<&AffineFormula, HalfSpace> {
        match self {
            Self::Leaf(formula) => Ok(formula),
            Self::Parity(weights, subtrees) => {
                let sum = dot(weights, &plus(&cone.apex, shift));
                subtrees[sum.rem_euclid(2) as usize].on(cone, shift)
            }
            Self::Bound(test, subtrees) => {
                let test = HalfSpace { bound: test.bound - dot(&test.weights, shift), ..*test };
                subtrees[usize::from(!cone.side(&test).ok_or(test)?)].on(cone, shift)
            }
        }
    }

    pub(super) fn at(&self, counts: &Vector) -> i64 {
        match self.on(&Cone { apex: *counts, steps: Vec::new() }, &Vector::default()) {
            Ok(formula) => formula.at(counts),
            Err(_) => unreachable!("no test divides a point"),
        }
    }
}
