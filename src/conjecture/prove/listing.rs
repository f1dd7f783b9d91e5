//! Every case in which a claim is false.

use serde::Serialize;

use super::cases::{Cases, Tally, Weight};
use super::counterexample::{found, values};
use crate::conjecture::evaluate::{Evaluator, Stop};
use crate::conjecture::language::case_space::{Cut, Value};
use crate::conjecture::language::{Domain, members};
use crate::conjecture::named::Named;
use crate::support::error::Result;
use crate::support::text;

/// No more cases are gone through.
const MOST_CASES: u64 = 30_000_000;
/// What one failing case takes in memory, its JSON included.
const BYTES_A_FAILURE: f64 = 1000.0;
/// Unless told, an endless range is listed for at most this many values, and as many cases.
const USUAL_VALUES: i64 = 100;
const USUAL_CASES: u64 = 10_000;
/// By [`Evaluator::work`]: a few seconds.
const USUAL_WORK: f64 = 3e9;

/// The failing cases of a range.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Failures {
    /// The range, with its endless variables cut off.
    pub range: String,
    /// The smallest first.
    pub cases: Vec<Failure>,
    /// The limit that ended the list before the range.
    pub stopped: Option<String>,
}

/// One of some [`Failures`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// Each variable's value.
    pub values: Named<Value>,
    /// What each function in the claim came to.
    pub found: Named<Value>,
}

#[derive(Clone, Default)]
struct FailingCases(Vec<(i128, Vec<i64>, Named<Value>)>);

impl Tally for FailingCases {
    fn add(&mut self, evaluator: &mut Evaluator<'_>, case: &[i64], _: Weight) -> Result<(), Stop> {
        let space = evaluator.space;
        let mut holds = |condition: &Option<_>| {
            condition.as_ref().map_or(Ok(true), |condition| evaluator.holds(condition, case))
        };
        if holds(&space.program.when)? && !holds(&space.program.then)? {
            let bytes = BYTES_A_FAILURE * self.0.len() as f64;
            evaluator.budget.fit(bytes, || "the list of counterexamples".to_owned())?;
            self.0.push((space.size(case), case.to_vec(), found(evaluator, case)?.0));
        }
        Ok(())
    }
}

impl Failures {
    /// Endless ranges are cut at `up_to`, or else where they are still quick to list.
    pub(crate) fn list(
        evaluator: &mut Evaluator<'_>,
        up_to: Option<i64>,
        smallest: &[i64],
    ) -> Result<Self> {
        let space = evaluator.space;
        evaluator.allowance = if space.program.endless() == 0 || up_to.is_some() {
            f64::INFINITY
        } else {
            evaluator.work + USUAL_WORK
        };
        let cut = up_to.map_or_else(|| usual_cut(evaluator, smallest), |last| Ok(Cut::At(last)))?;
        let mut failing = FailingCases::default();
        let stopped = match Cases::Every(cut).tally(evaluator, MOST_CASES, &mut failing) {
            Ok(true) => None,
            Ok(false) => {
                Some(format!("the range has over {} cases", text::count(MOST_CASES as f64)))
            }
            Err(error) if space.is_out_of_reach(&error, Some(cut)) => {
                Some(error.message().to_owned())
            }
            Err(error) => return Err(error),
        };
        failing.0.sort_by(|one, other| (one.0, &one.1).cmp(&(other.0, &other.1)));
        let failure =
            |(_, case, found): (_, Vec<_>, _)| Failure { values: values(space, &case), found };
        Ok(Self {
            range: space.range(Some(cut)),
            cases: failing.0.into_iter().map(failure).collect(),
            stopped,
        })
    }
}

/// Where to cut the endless ranges if the user does not say. The cut is moved out to the smallest
/// counterexample, unless that takes too many cases.
fn usual_cut(evaluator: &mut Evaluator<'_>, smallest: &[i64]) -> Result<Cut> {
    let program = evaluator.space.program;
    let mut is_quick = |cut, most| -> Result<bool> {
        Ok(Cases::Every(cut).count(evaluator, most)?.is_some_and(|count| count <= most))
    };
    let mut values = 1;
    while values < USUAL_VALUES && is_quick(Cut::After(values + 1), USUAL_CASES)? {
        values += 1;
    }
    let mut needed = values;
    for variable in members(program.endless()) {
        if let Domain::Range { first, .. } = &program.variables[variable].domain {
            needed = needed.max(smallest[variable].saturating_sub(first.plain(smallest)? - 1));
        }
    }
    Ok(Cut::After(if is_quick(Cut::After(needed), 100 * USUAL_CASES)? { needed } else { values }))
}
