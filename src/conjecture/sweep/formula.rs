//! What a clause of a rule gives: a constant, or a formula that is linear in some counts.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{MOST_PARAMETERS, Point, Row};
use crate::theory::classes::rule::linear_text;

/// A rule chooses among at most this many.
const MOST_FORMULAS: usize = 64;
/// A formula that is not a constant must give at least this many results.
const FEWEST_POINTS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct LinearFormula {
    /// By parameter.
    pub(super) slopes: Point,
    pub(super) constant: i64,
}

impl LinearFormula {
    pub(super) fn constant(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    pub(super) fn gives(&self, (point, result): &Row) -> bool {
        let terms = self.slopes.iter().zip(point).map(|(&it, &at)| i128::from(it) * i128::from(at));
        terms.fold(self.constant.into(), i128::saturating_add) == i128::from(*result)
    }

    pub(super) fn text(&self, names: &[&str]) -> String {
        let terms = self.slopes.into_iter().zip(names.iter().map(|&name| name.to_owned()));
        linear_text(&Vec::from_iter(terms), self.constant)
    }
}

/// The formulas that between them give the results; `None` if that takes too many. `counts` marks
/// the parameters in which they may be linear.
pub(super) fn formulas(
    rows: &[Row],
    counts: [bool; MOST_PARAMETERS],
) -> Option<Vec<LinearFormula>> {
    let results: FxHashMap<Point, i64> = rows.iter().copied().collect();
    // Margins often depend on the parity of a count, so a slope is measured between points 2 apart.
    let through = |&(point, result): &Row| {
        let mut formula = LinearFormula::constant(result);
        for count in (0..MOST_PARAMETERS).filter(|&at| counts[at]) {
            let mut further = point;
            further[count] = point[count].checked_add(2)?;
            formula.slopes[count] = results.get(&further)?.checked_sub(result)? / 2;
            let term = formula.slopes[count].checked_mul(point[count])?;
            formula.constant = formula.constant.checked_sub(term)?;
        }
        Some(formula)
    };
    let mut votes = FxHashMap::<_, usize>::default();
    rows.iter().filter_map(through).for_each(|formula| *votes.entry(formula).or_default() += 1);
    let mut linear = Vec::from_iter(votes.into_iter().filter(|(it, _)| it.slopes != [0; _]));
    linear.sort_unstable_by_key(|&(formula, votes)| (Reverse(votes), formula));
    let (mut chosen, mut left) = (BTreeSet::new(), rows.to_vec());
    for (formula, _) in linear.into_iter().take(MOST_FORMULAS) {
        if left.iter().filter(|row| formula.gives(row)).count() >= FEWEST_POINTS {
            left.retain(|row| !formula.gives(row));
            chosen.insert(formula);
        }
    }
    chosen.extend(left.into_iter().map(|(_, result)| LinearFormula::constant(result)));
    (chosen.len() <= MOST_FORMULAS).then(|| Vec::from_iter(chosen))
}
