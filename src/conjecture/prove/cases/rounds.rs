//! Evaluating cases in rounds of growing size.
//!
//! A first pass over a round only learns which boards its cases need. One table is then filled for
//! them all, and the round is run again. So nothing is solved that `when` rules out, and a limit
//! leaves the earlier rounds' results standing.

use super::{Cases, WalkEnd, Weight};
use crate::conjecture::evaluate::{Evaluator, Stop};
use crate::support::error::{Error, Result};

const GROWTH: u64 = 8;
/// Evaluating a case takes about as long as this many steps of filling a table.
const STEPS_A_CASE: f64 = 50.0;

/// What is gathered from the cases. A round that must be run again starts from a copy.
pub(crate) trait Tally: Clone {
    fn add(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        case: &[i64],
        weight: Weight,
    ) -> Result<(), Stop>;
}

/// How one pass over a round ended.
enum PassEnd {
    /// Whether cases remain after the round.
    Done(bool),
    /// At the case with this number.
    Failed(u64, Error),
}

impl Cases {
    /// Adds the first `most` cases to `tally`, and gives whether those were all. After an error the
    /// tally holds the cases before some point.
    pub(crate) fn tally(
        &self,
        evaluator: &mut Evaluator<'_>,
        most: u64,
        tally: &mut impl Tally,
    ) -> Result<bool> {
        let (mut round, mut failure) = (0..1, None);
        let task = evaluator.budget.task("cases checked", None);
        evaluator.begin_round();
        loop {
            let (mut trial, mut waiting) = (tally.clone(), false);
            match self.pass(evaluator, &round, &mut trial, &mut waiting)? {
                PassEnd::Failed(number, error) => (round.end, failure) = (number, Some(error)),
                PassEnd::Done(more) if !waiting && failure.is_none() => {
                    *tally = trial;
                    if !more || round.end == most {
                        return Ok(!more);
                    }
                    task.set(round.end);
                    round = round.end..round.end.saturating_mul(GROWTH).min(most);
                    evaluator.begin_round();
                    continue;
                }
                PassEnd::Done(_) => {}
            }
            if !waiting && let Some(error) = failure {
                *tally = trial;
                return Err(error);
            }
            evaluator.fill()?;
        }
    }

    fn pass(
        &self,
        evaluator: &mut Evaluator<'_>,
        round: &std::ops::Range<u64>,
        tally: &mut impl Tally,
        waiting: &mut bool,
    ) -> Result<PassEnd> {
        let (mut number, mut failure) = (0_u64, None);
        let walked = self.walk(evaluator, &mut |evaluator, case, weight, variable, run| {
            let skipped = run.len().min(round.start.saturating_sub(number).into()) as u64;
            number += skipped;
            if u128::from(skipped) == run.len() {
                return Ok(true);
            }
            for value in run.first.saturating_add_unsigned(skipped)..=run.last {
                if number == round.end {
                    return Ok(false);
                }
                case[variable] = value;
                let allowed = evaluator.budget.check().and_then(|()| evaluator.spend(STEPS_A_CASE));
                let weight = weight.times(run.weight(value));
                match allowed.map_err(Stop::from).and_then(|()| tally.add(evaluator, case, weight))
                {
                    Ok(()) => {}
                    Err(Stop::Waiting) => *waiting = true,
                    Err(Stop::Failed(error)) => {
                        let space = evaluator.space;
                        failure = Some(space.in_case(error, space.all(), case));
                        return Ok(false);
                    }
                }
                number += 1;
            }
            Ok(true)
        })?;
        Ok(match (failure, walked) {
            (Some(error), _) => PassEnd::Failed(number, error),
            (_, WalkEnd::NotPeriodic) => {
                PassEnd::Failed(number, Error::limit("no period was found"))
            }
            (_, walked) => PassEnd::Done(matches!(walked, WalkEnd::Stopped)),
        })
    }
}
