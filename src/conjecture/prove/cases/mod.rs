//! Which cases of a claim are evaluated, and how many others each stands for.

mod cells;
mod linear;
mod pairs;
mod probes;
mod rounds;

use crate::conjecture::evaluate::Evaluator;
use crate::conjecture::language::case_space::{CaseSpace, Cut};
use crate::conjecture::language::{Domain, Variables, members};
use crate::support::error::Result;
use crate::support::random::Random;
use cells::PeriodicCells;

pub(crate) use pairs::classes;
pub(crate) use probes::probes;
pub(crate) use rounds::Tally;

/// How many cases of the range one evaluated case stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weight {
    /// Counted only as far as the last case that is evaluated.
    pub(crate) count: u128,
    /// Whether it also stands for infinitely many beyond.
    pub(crate) endless: bool,
}

impl Weight {
    const ONE: Self = Self { count: 1, endless: false };

    fn times(self, other: Self) -> Self {
        Self {
            count: self.count.saturating_mul(other.count),
            endless: self.endless || other.endless,
        }
    }
}

/// The values from `first` to `last` of one variable.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueRun {
    first: i64,
    last: i64,
    stands_for: StandsFor,
}

#[derive(Clone, Copy, Debug)]
enum StandsFor {
    /// Each value stands for this many, as a game does for its class.
    Several(u64),
    /// The run is one period, which repeats up to this value or for ever.
    Repeats(Option<i64>),
}

impl ValueRun {
    fn plain(first: i64, last: i64) -> Self {
        Self { first, last, stands_for: StandsFor::Several(1) }
    }

    fn len(&self) -> u128 {
        (i128::from(self.last) - i128::from(self.first) + 1).max(0) as u128
    }

    fn weight(&self, value: i64) -> Weight {
        match self.stands_for {
            StandsFor::Several(count) => Weight { count: count.into(), endless: false },
            StandsFor::Repeats(None) => Weight { count: 1, endless: true },
            StandsFor::Repeats(Some(end)) => {
                Weight { count: u128::from(end.abs_diff(value)) / self.len() + 1, endless: false }
            }
        }
    }
}

pub(crate) enum Cases {
    Every(Cut),
    /// The claim is [periodic](cells) in these variables, so a few of their values stand for all.
    Periodic(Variables),
    /// These values for each variable, where they lie in its range.
    Chosen(Vec<Vec<ValueRun>>),
    /// The smallest cases, then random ones.
    Sample {
        count: usize,
        seed: u64,
        cut: Cut,
    },
}

/// How a walk through the cases ended.
pub(crate) enum WalkEnd {
    All,
    Stopped,
    /// [`Cases::Periodic`] does not apply.
    NotPeriodic,
}

/// Called for each run of the innermost variable, with the case so far, its weight and the index of
/// that variable. It returns whether to go on.
type Visit<'v> =
    dyn FnMut(&mut Evaluator<'_>, &mut [i64], Weight, usize, ValueRun) -> Result<bool> + 'v;

/// For [`Cases::Chosen`]: only the first value of each variable in `held`, and every value of the
/// others.
pub(crate) fn first_values(space: &CaseSpace<'_>, held: Variables) -> Vec<Vec<ValueRun>> {
    let origin = vec![1; space.program.variables.len()];
    let run = |variable: usize| match space.ends(variable, &origin) {
        _ if held >> variable & 1 == 0 => ValueRun::plain(i64::MIN, i64::MAX),
        Ok((first, _)) => ValueRun::plain(first, first),
        Err(_) => ValueRun::plain(1, 1),
    };
    (0..origin.len()).map(|variable| vec![run(variable)]).collect()
}

impl Cases {
    pub(crate) fn only(case: &[i64]) -> Self {
        Self::Chosen(case.iter().map(|&value| vec![ValueRun::plain(value, value)]).collect())
    }

    /// Where it cuts off the endless ranges, if it does.
    pub(crate) fn cut(&self) -> Option<Cut> {
        match *self {
            Self::Every(cut) | Self::Sample { cut, .. } => Some(cut),
            Self::Periodic(_) | Self::Chosen(_) => None,
        }
    }

    /// The number of cases to evaluate, counted no further than just past `most`; `None` if
    /// they should be periodic, and are not.
    pub(crate) fn count(&self, evaluator: &mut Evaluator<'_>, most: u64) -> Result<Option<u64>> {
        let mut count = 0_u128;
        let walked = self.walk(evaluator, &mut |_, _, _, _, run| {
            count += run.len();
            Ok(count <= most.into())
        })?;
        Ok(match walked {
            WalkEnd::NotPeriodic => None,
            _ => Some(count.min(u128::from(most) + 1) as u64),
        })
    }

    fn walk(&self, evaluator: &mut Evaluator<'_>, visit: &mut Visit<'_>) -> Result<WalkEnd> {
        let space = evaluator.space;
        let variables = space.program.variables.len();
        // A spare entry serves as the innermost variable of a claim that has none.
        let mut case = vec![0; variables.max(1)];
        let periodic = match *self {
            _ if variables == 0 => {
                let more = visit(evaluator, &mut case, Weight::ONE, 0, ValueRun::plain(0, 0))?;
                return Ok(if more { WalkEnd::All } else { WalkEnd::Stopped });
            }
            Self::Sample { count, seed, cut } => return sample(count, seed, cut, evaluator, visit),
            Self::Periodic(periodic) => periodic,
            _ => 0,
        };
        let order: Vec<usize> = members(space.all() & !periodic).chain(members(periodic)).collect();
        let mut walker = Walker { cases: self, order, periodic, case, cells: None };
        walker.descend(0, Weight::ONE, evaluator, visit)
    }
}

struct Walker<'a> {
    cases: &'a Cases,
    /// The variables in which the claim is periodic come last.
    order: Vec<usize>,
    periodic: Variables,
    case: Vec<i64>,
    cells: Option<PeriodicCells>,
}

impl Walker<'_> {
    fn descend(
        &mut self,
        level: usize,
        weight: Weight,
        evaluator: &mut Evaluator<'_>,
        visit: &mut Visit<'_>,
    ) -> Result<WalkEnd> {
        let variable = self.order[level];
        evaluator.budget.check()?;
        if members(self.periodic).next() == Some(variable) {
            self.cells = PeriodicCells::of(evaluator, self.periodic, &self.case)?;
            if self.cells.is_none() {
                return Ok(WalkEnd::NotPeriodic);
            }
        }
        let Some(runs) = self.runs(variable, evaluator.space)? else {
            return Ok(WalkEnd::NotPeriodic);
        };
        for run in runs {
            if level + 1 == self.order.len() {
                if !visit(evaluator, &mut self.case, weight, variable, run)? {
                    return Ok(WalkEnd::Stopped);
                }
                continue;
            }
            for value in run.first..=run.last {
                self.case[variable] = value;
                match self.descend(level + 1, weight.times(run.weight(value)), evaluator, visit)? {
                    WalkEnd::All => {}
                    ended => return Ok(ended),
                }
            }
        }
        Ok(WalkEnd::All)
    }

    /// `None` if the values that would stand for the rest do not fit in 64 bits.
    fn runs(&self, variable: usize, space: &CaseSpace<'_>) -> Result<Option<Vec<ValueRun>>> {
        let (first, last) = space.ends(variable, &self.case).map_err(|error| {
            let known = space.program.variables[variable].depends_on();
            space.in_case(error, known, &self.case)
        })?;
        let domain = &space.program.variables[variable].domain;
        Ok(Some(match (self.cases, &self.cells, domain) {
            (_, Some(cells), _) if self.periodic >> variable & 1 == 1 => {
                return Ok(cells.runs(variable, &self.case, last));
            }
            (.., Domain::Numbers(numbers)) => {
                numbers.iter().map(|&at| ValueRun::plain(at, at)).collect()
            }
            (Cases::Chosen(chosen), ..) => {
                let last = last.unwrap_or(i64::MAX);
                let clip = |run: &ValueRun| ValueRun {
                    first: run.first.max(first),
                    last: run.last.min(last),
                    ..*run
                };
                chosen[variable].iter().map(clip).collect()
            }
            (Cases::Every(cut), ..) => {
                vec![ValueRun::plain(
                    first,
                    last.unwrap_or_else(|| space.last(variable, first, *cut)),
                )]
            }
            _ => vec![ValueRun::plain(first, last.unwrap_or(first))],
        }))
    }
}

/// Up to half of the sample is every combination of the variables' first few values. The rest is
/// drawn at random.
fn sample(
    count: usize,
    seed: u64,
    cut: Cut,
    evaluator: &mut Evaluator<'_>,
    visit: &mut Visit<'_>,
) -> Result<WalkEnd> {
    let space = evaluator.space;
    let variables = &space.program.variables;
    let fits =
        |few: &usize| few.checked_pow(variables.len() as u32).is_some_and(|all| all <= count / 2);
    let few = (1..).take_while(fits).last().unwrap_or(0);
    let random = &mut Random::for_purpose(seed, "cases");
    let (mut case, mut seen) = (vec![0; variables.len()], rustc_hash::FxHashSet::default());
    evaluator.budget.fit((count * (80 + 8 * case.len())) as f64, || "the sample".to_owned())?;
    'draws: for draw in 0..count {
        let mut digits = (draw < few.pow(case.len() as u32)).then_some(draw);
        for (index, variable) in variables.iter().enumerate() {
            let (first, last) = space.ends(index, &case)?;
            let values = match &variable.domain {
                Domain::Numbers(numbers) => numbers.len(),
                _ => {
                    let last = last.unwrap_or_else(|| space.last(index, first, cut));
                    ValueRun::plain(first, last).len().min(1 << 62) as usize
                }
            };
            let offset = digits.map(|digits| digits % few).filter(|&offset| offset < values);
            let offset = offset.unwrap_or_else(|| random.below(values));
            digits = digits.map(|digits| digits / few);
            case[index] = match &variable.domain {
                _ if values == 0 => continue 'draws,
                Domain::Numbers(numbers) => numbers[offset],
                _ => first + offset as i64,
            };
        }
        let only = ValueRun::plain(case[0], case[0]);
        if seen.insert(case.clone()) && !visit(evaluator, &mut case, Weight::ONE, 0, only)? {
            return Ok(WalkEnd::Stopped);
        }
    }
    Ok(WalkEnd::All)
}
