//! Fits a short decision list to a sweep's results, with the points that it misses as exceptions.
//!
//! This is sequential covering: a beam search finds the clause that decides the most points for its
//! length, and those points are removed. Several lists are grown, and the one with the least
//! description length, exceptions included, is kept.

use std::collections::BTreeSet;

use super::atoms::{Atom, atoms};
use super::formula::LinearFormula;
use super::{Point, Row};
use crate::support::budget::Budget;
use crate::support::error::Result;

/// A rule is fitted to at most this many points, and then tried on all.
const MOST_FITTED: usize = 4096;
const MOST_CLAUSES: usize = 24;
const MOST_TESTS_A_CLAUSE: usize = 4;
const MOST_EXCEPTIONS: usize = 20;
/// The width of the beam search.
const BEAM: usize = 10;
/// How many right points a clause must gain for each wrong one. The first allows no error, and the
/// second tolerates noise.
const PENALTIES: [f64; 2] = [1e6, 3.0];

pub(super) struct DecisionList {
    /// Each condition in the notation, with its result. The first that holds decides.
    pub(super) clauses: Vec<(String, LinearFormula)>,
    pub(super) otherwise: LinearFormula,
    pub(super) exceptions: Vec<Row>,
}

/// A bit set of the fitted points.
#[derive(Clone)]
struct PointSet(Vec<u64>);

impl PointSet {
    fn of(rows: &[Row], test: impl Fn(&Row) -> bool) -> Self {
        let word = |rows: &[Row]| rows.iter().fold(0, |word, row| word << 1 | u64::from(test(row)));
        Self(rows.chunks(64).map(word).collect())
    }

    fn combine(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(&one, &other)| operation(one, other)).collect())
    }

    fn common(&self, other: &Self) -> f64 {
        self.0
            .iter()
            .zip(&other.0)
            .map(|(one, other)| (one & other).count_ones())
            .sum::<u32>()
            .into()
    }
}

/// An atom, or its opposite.
struct Literal<'a> {
    atom: &'a Atom,
    opposite: bool,
    points: PointSet,
}

#[derive(Clone)]
struct Clause {
    tests: BTreeSet<usize>,
    result: LinearFormula,
    cost: f64,
    /// The points that it decides.
    points: PointSet,
}

struct DecisionListFitter<'a> {
    tests: Vec<Literal<'a>>,
    /// Each result, with its points.
    results: Vec<(LinearFormula, PointSet)>,
    all: PointSet,
    exception_cost: f64,
}

/// Each clause gives one of the `results`. `None` if no short rule fits.
pub(super) fn infer(
    names: &[&str],
    rows: &[Row],
    results: &[LinearFormula],
    budget: &Budget,
) -> Result<Option<DecisionList>> {
    let (atoms, fitted) = (atoms(names, rows), choose_points(rows));
    let tests = atoms.iter().flat_map(|atom| {
        [false, true].map(|opposite| Literal {
            atom,
            opposite,
            points: PointSet::of(&fitted, |(point, _)| (atom.test)(point) != opposite),
        })
    });
    let fitter = DecisionListFitter {
        tests: tests.collect(),
        results: results
            .iter()
            .map(|&result| (result, PointSet::of(&fitted, |row| result.gives(row))))
            .collect(),
        all: PointSet::of(&fitted, |_| true),
        exception_cost: 2.0 + 2.5 * names.len() as f64,
    };
    let mut best: Option<(f64, Vec<Clause>, LinearFormula)> = None;
    for penalty in PENALTIES {
        for last in [None].into_iter().chain(results.iter().copied().map(Some).take(8)) {
            let list = fitter.grow(penalty, last, budget)?;
            best = best.filter(|best| best.0 <= list.0).or(Some(list));
        }
    }
    Ok(best.and_then(|(_, clauses, otherwise)| fitter.finish(&clauses, otherwise, rows)))
}

/// The corner nearest the origin, where the special cases are, and a spread of the other points.
fn choose_points(rows: &[Row]) -> Vec<Row> {
    let mut rows = rows.to_vec();
    if rows.len() > MOST_FITTED {
        let (origin, corner) = (rows[0].0, MOST_FITTED * 3 / 4);
        let distance =
            |point: &Point| point.iter().zip(origin).map(|(at, from)| at.abs_diff(from)).max();
        rows.sort_by_key(|(point, _)| distance(point));
        let step = (rows.len() - corner).div_ceil(MOST_FITTED - corner);
        rows = rows[..corner].iter().chain(rows[corner..].iter().step_by(step)).copied().collect();
    }
    rows
}

impl DecisionListFitter<'_> {
    /// Grows one list greedily, and returns its best prefix: the description length, the clauses
    /// and the default result. No clause gives the result `last`, which is kept for the default.
    fn grow(
        &self,
        penalty: f64,
        last: Option<LinearFormula>,
        budget: &Budget,
    ) -> Result<(f64, Vec<Clause>, LinearFormula)> {
        let (mut open, mut clauses, mut cost) = (self.all.clone(), Vec::new(), 0.0);
        let mut best = (f64::INFINITY, Vec::new(), LinearFormula::default());
        while cost < best.0 && clauses.len() <= MOST_CLAUSES {
            budget.check()?;
            let shares = self.results.iter().map(|(result, points)| (open.common(points), *result));
            let (right, otherwise) =
                shares.max_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or_default();
            let length = cost + (open.common(&open) - right) * self.exception_cost;
            if length < best.0 {
                best = (length, clauses.clone(), otherwise);
            }
            let wanted = self.results.iter().filter(|(result, _)| Some(*result) != last);
            let found = wanted
                .filter_map(|(result, points)| self.best_clause(&open, *result, points, penalty));
            let Some((_, wrong, clause)) = found.max_by(|one, other| one.0.total_cmp(&other.0))
            else {
                break;
            };
            cost += clause.cost + wrong * self.exception_cost;
            open = open.combine(&clause.points, |open, decided| open & !decided);
            clauses.push(clause);
        }
        Ok(best)
    }

    /// The clause for one result that decides the most `open` points for its length, with its score
    /// and the number of points that it gets wrong. `own` are the points that have that result.
    fn best_clause(
        &self,
        open: &PointSet,
        result: LinearFormula,
        own: &PointSet,
        penalty: f64,
    ) -> Option<(f64, f64, Clause)> {
        let share = open.common(own) / open.common(open);
        let mut beam =
            vec![Clause { tests: BTreeSet::new(), result, cost: 1.0, points: open.clone() }];
        let mut best: Option<(f64, f64, Clause)> = None;
        for _ in 0..MOST_TESTS_A_CLAUSE {
            let extend = |clause: &Clause, index: usize| Clause {
                tests: clause.tests.iter().copied().chain([index]).collect(),
                result,
                cost: clause.cost + self.tests[index].atom.cost,
                points: clause.points.combine(&self.tests[index].points, |one, other| one & other),
            };
            let mut promising = Vec::new();
            for clause in &beam {
                let hits = clause.points.combine(own, |one, other| one & other);
                let size = clause.points.common(&clause.points);
                for (index, test) in self.tests.iter().enumerate() {
                    let (right, all) =
                        (hits.common(&test.points), clause.points.common(&test.points));
                    let cost = clause.cost + test.atom.cost;
                    let worth = (right - penalty * (all - right)) / cost;
                    if worth > best.as_ref().map_or(0.0, |best| best.0) {
                        best = Some((worth, all - right, extend(clause, index)));
                    }
                    if right > 0.0 && right < all && all < size {
                        promising.push((right * (right / all / share).ln() / cost, clause, index));
                    }
                }
            }
            promising.sort_by(|one, other| other.0.total_cmp(&one.0));
            beam = promising
                .iter()
                .take(BEAM)
                .map(|&(_, clause, index)| extend(clause, index))
                .collect();
        }
        best
    }

    /// Writes the clauses out, and finds their exceptions among all the rows.
    fn finish(
        &self,
        clauses: &[Clause],
        mut otherwise: LinearFormula,
        rows: &[Row],
    ) -> Option<DecisionList> {
        let tests = |clause: &Clause| {
            clause.tests.iter().map(|&index| &self.tests[index]).collect::<Vec<_>>()
        };
        let lists: Vec<_> = clauses.iter().map(|clause| (tests(clause), clause.result)).collect();
        let predict = |point: &Point| {
            let meets = |test: &&Literal<'_>| (test.atom.test)(point) != test.opposite;
            lists
                .iter()
                .find(|(tests, _)| tests.iter().all(meets))
                .map_or(otherwise, |&(_, result)| result)
        };
        let missed = rows.iter().filter(|row| !predict(&row.0).gives(row));
        let exceptions: Vec<_> = missed.take(MOST_EXCEPTIONS + 1).copied().collect();
        if exceptions.len() > MOST_EXCEPTIONS.min(rows.len().div_ceil(10)) {
            return None;
        }
        let mut written: Vec<(String, LinearFormula)> = Vec::new();
        for (index, (tests, result)) in lists.iter().enumerate() {
            let mut texts: Vec<&str> =
                tests.iter().map(|test| &*test.atom.texts[usize::from(test.opposite)]).collect();
            let mut result = *result;
            let joins = written.last().is_some_and(|last| last.1 == result);
            // `if a != b then x else y` reads better the other way round.
            if let [only] = tests[..]
                && only.opposite
                && index + 1 == lists.len()
                && !joins
            {
                texts = vec![&only.atom.texts[0]];
                std::mem::swap(&mut result, &mut otherwise);
            }
            match written.last_mut().filter(|last| last.1 == result) {
                Some((condition, _)) => *condition += &format!(" || {}", texts.join(" && ")),
                None => written.push((texts.join(" && "), result)),
            }
        }
        Some(DecisionList { clauses: written, otherwise, exceptions })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::conjecture::sweep::formula::formulas;

    /// The clauses and the last result as text, and the exceptions.
    fn rule(result: impl Fn(i64) -> i64, is_count: bool) -> (Vec<String>, Vec<Row>) {
        let rows: Vec<_> = (1..=120).map(|n| ([n, 0, 0], result(n))).collect();
        let results = formulas(&rows, [is_count, false, false]).unwrap();
        let found = infer(&["n"], &rows, &results, &Budget::default()).unwrap().unwrap();
        let clauses = found.clauses.iter().map(|(test, it)| format!("{test}: {}", it.text(&["n"])));
        (clauses.chain([found.otherwise.text(&["n"])]).collect(), found.exceptions)
    }

    #[test]
    fn a_long_period_a_threshold_and_an_exception_are_found() {
        assert_eq!(rule(|n| i64::from(n % 17 == 5), false).0, ["n % 17 == 5: 1", "0"]);
        assert_eq!(rule(|n| i64::from(n <= 40), false).0, ["n <= 40: 1", "0"]);
        let (clauses, exceptions) = rule(|n| i64::from(n % 2 == 0 && n != 118), false);
        assert_eq!((clauses.len(), exceptions), (2, vec![([118, 0, 0], 0)]));
    }

    #[test]
    fn a_rule_may_be_linear_in_a_count() {
        assert_eq!(rule(|n| 1 - 2 * n, true), (vec!["-2*n + 1".to_owned()], vec![]));
        let (clauses, exceptions) = rule(|n| if n % 2 == 0 { -n } else { n }, true);
        assert_eq!((clauses.len(), exceptions), (2, vec![]));
    }
}
