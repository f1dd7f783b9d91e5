//! Chooses how to cover a claim's range, and covers it.

mod provers;

use self::provers::Prover;
use super::cases::{self, Cases, Tally, Weight};
use super::counterexample::Counterexample;
use super::regions::RegionCounts;
use crate::conjecture::evaluate::{Certificate, Evaluator, ProvedRule, Stop};
use crate::conjecture::language::case_space::Cut;
use crate::conjecture::language::{Domain, Term, members};
use crate::conjecture::named::Named;
use crate::conjecture::verdict::Method;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::text;

/// Up to this many cases are simply gone through.
const FEW_CASES: u64 = 200_000;
/// The most cases that a proof evaluates, and the most games that are tried before sampling.
const MANY_CASES: u64 = 30_000_000;
/// A range with more cases than this is only begun.
const TOO_MANY_CASES: u64 = 2_000_000_000;
/// The work spent on an endless range that cannot be proved: a second or two.
const ALLOWANCE: f64 = 1.5e9;
/// Where an endless range is cut off in a sample.
const SAMPLED_VALUES: i64 = 30;
/// The same for the [bound](crate::conjecture::language::lists) of a list.
const SAMPLED_BOUND: i64 = 5;
/// An endless number of copies is followed no further, so that games stay within their limit.
const MOST_COPIES: i64 = 100;

/// How many cases were checked and failed, and the smallest failure.
#[derive(Clone, Default)]
pub(crate) struct CaseCounts {
    pub(crate) cases: u128,
    pub(crate) failures: u128,
    pub(crate) endless_failures: bool,
    /// `cases`, plus those that `when` ruled out.
    in_range: u128,
    /// The smallest failing case, and its size.
    smallest: Option<(i128, Vec<i64>)>,
    /// The greatest value of each variable.
    greatest: Vec<i64>,
    /// The last case that was counted.
    latest: Vec<i64>,
    /// Whether to solve nothing, and count only the cases that fail whatever their games' results.
    without_games: bool,
}

impl CaseCounts {
    pub(crate) fn smallest(&self) -> Option<&[i64]> {
        self.smallest.as_ref().map(|(_, case)| &case[..])
    }
}

/// Whether a case's games exist, and its arithmetic alone breaks the claim.
fn fails_without_games(evaluator: &Evaluator<'_>, case: &[i64]) -> bool {
    let program = evaluator.space.program;
    let value = |condition: &Option<Term>| {
        condition.as_ref().map_or(Some(1), |it| it.value_without_games(case))
    };
    (value(&program.when), value(&program.then)) == (Some(1), Some(0))
        && (0..program.subjects.len())
            .filter(|&subject| program.subjects[subject].variables & !evaluator.space.all() == 0)
            .all(|subject| evaluator.game(subject, case).is_ok())
}

impl Tally for CaseCounts {
    fn add(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        case: &[i64],
        weight: Weight,
    ) -> Result<(), Stop> {
        let space = evaluator.space;
        if self.without_games && !fails_without_games(evaluator, case) {
            return Ok(());
        }
        let mut holds = |condition: &Option<_>| {
            condition.as_ref().map_or(Ok(true), |condition| evaluator.holds(condition, case))
        };
        let met = self.without_games || holds(&space.program.when)?;
        if self.without_games || met && !holds(&space.program.then)? {
            self.failures = self.failures.saturating_add(weight.count);
            self.endless_failures |= weight.endless;
            evaluator.allowance =
                evaluator.allowance.min(evaluator.work + evaluator.allowance_once_refuted);
            let size = space.size(case);
            if self.smallest.as_ref().is_none_or(|(least, known)| (size, case) < (*least, known)) {
                self.smallest = Some((size, case.to_vec()));
            }
        }
        self.cases = self.cases.saturating_add(if met { weight.count } else { 0 });
        self.in_range = self.in_range.saturating_add(weight.count);
        self.greatest.resize(case.len(), i64::MIN);
        self.greatest
            .iter_mut()
            .zip(case)
            .for_each(|(greatest, &value)| *greatest = value.max(*greatest));
        case.clone_into(&mut self.latest);
        Ok(())
    }
}

/// A count, with what it covers. The fields are those of [`Finding`](crate::conjecture::Finding).
#[derive(Default)]
pub(crate) struct CheckedRange {
    pub(crate) count: CaseCounts,
    pub(crate) method: Method,
    pub(crate) range: String,
    pub(crate) checked_to: Named<i64>,
    pub(crate) certificate: Vec<Certificate>,
    pub(crate) rules: Vec<ProvedRule>,
    pub(crate) no_proof: Option<String>,
    pub(crate) stopped: Option<String>,
}

impl CheckedRange {
    /// For a check that met a limit before any case.
    pub(crate) fn stopped(error: &Error) -> Self {
        let stopped = Some(error.message().to_owned());
        Self { range: "nothing".to_owned(), stopped, ..Self::default() }
    }

    pub(crate) fn counterexample(&self, evaluator: &mut Evaluator<'_>) -> Option<Counterexample> {
        // A case that was refuted without its games may have games that are too large to solve.
        evaluator.allowance = if self.count.without_games { 0.0 } else { f64::INFINITY };
        self.count.smallest().map(|case| Counterexample::new(evaluator, case))
    }
}

/// Checks a claim over its range: by proof, case by case, or on a sample.
pub(crate) struct RangeChecker<'a, 'e> {
    pub(crate) evaluator: &'a mut Evaluator<'e>,
    pub(crate) seed: u64,
    pub(crate) samples: usize,
    pub(crate) up_to: Option<i64>,
}

impl RangeChecker<'_, '_> {
    pub(crate) fn run(&mut self) -> Result<CheckedRange> {
        let program = self.evaluator.space.program;
        let coverage = match if program.endless() == 0 { self.finite() } else { self.endless() } {
            Err(error) if error.kind() == ErrorKind::Limit => CheckedRange::stopped(&error),
            coverage => coverage?,
        };
        if coverage.count.in_range == 0 && coverage.stopped.is_none() {
            return Err(self.evaluator.space.empty_range());
        }
        Ok(coverage)
    }

    fn finite(&mut self) -> Result<CheckedRange> {
        let (space, every) = (self.evaluator.space, Cases::Every(Cut::After(1)));
        if space.is_sampled() {
            return self.sample();
        }
        let count = self.count(&every, MANY_CASES)?;
        if count <= FEW_CASES {
            return self.cover(&every, Method::Enumerated, u64::MAX);
        }
        if let Some(classes) = cases::classes(self.evaluator)?
            && self.count(&classes, MANY_CASES)? <= MANY_CASES
        {
            return self.cover(&classes, Method::Classes, u64::MAX);
        }
        if let Some(periodic) = self.periodic(self.long_ranges(), count - 1)? {
            return self.cover(&periodic, Method::Periodic, u64::MAX);
        }
        if count > MANY_CASES && self.has_family() {
            return self.sample();
        }
        if count <= MANY_CASES || self.count(&every, TOO_MANY_CASES)? <= TOO_MANY_CASES {
            return self.cover(&every, Method::Enumerated, u64::MAX);
        }
        let begun = self.cover(&every, Method::Enumerated, FEW_CASES)?;
        Ok(self.probe(begun, None))
    }

    fn endless(&mut self) -> Result<CheckedRange> {
        let regions = match self.choose_prover()? {
            Prover::Periodic(cases) => return self.cover(&cases, Method::Periodic, u64::MAX),
            Prover::Regions(regions) => regions,
        };
        let candidate = regions.candidate.as_deref().map(Cases::only);
        self.evaluator.any_number = true;
        // The candidate is evaluated like any case. That confirms the failure, or raises its error
        // if it is bad input.
        let mut confirmed = CaseCounts::default();
        if let Some(candidate) = &candidate {
            match candidate.tally(self.evaluator, u64::MAX, &mut confirmed) {
                Err(error) if error.kind() == ErrorKind::Limit => self.evaluator.budget.check()?,
                tallied => _ = tallied?,
            }
        }
        let reason = match regions.refusal {
            None if regions.failing == 0 || confirmed.failures > 0 => {
                return Ok(self.by_regions(&regions, confirmed));
            }
            refusal => refusal.unwrap_or("a case that seems to fail is out of reach".to_owned()),
        };
        let coverage = if self.evaluator.space.is_sampled()
            || self.has_family() && self.count(&Cases::Every(Cut::After(1)), FEW_CASES)? > FEW_CASES
        {
            self.sample()?
        } else if let Some(last) = self.up_to {
            self.cover(&Cases::Every(Cut::At(last)), Method::Enumerated, u64::MAX)?
        } else {
            let bounded = self.widen()?;
            self.probe(bounded, candidate)
        };
        Ok(CheckedRange { no_proof: Some(reason), ..coverage })
    }

    fn by_regions(&self, regions: &RegionCounts, confirmed: CaseCounts) -> CheckedRange {
        let &RegionCounts { in_range, met: cases, failing: failures, endless_failures, .. } =
            regions;
        let count = CaseCounts { cases, failures, endless_failures, in_range, ..confirmed };
        let (certificate, rules) = self.evaluator.certificates();
        let (method, range) = (Method::Regions, self.evaluator.space.range(None));
        CheckedRange { count, method, range, certificate, rules, ..CheckedRange::default() }
    }

    /// Iterative deepening: cuts the endless ranges off later and later, until the cases or the
    /// work become too much.
    fn widen(&mut self) -> Result<CheckedRange> {
        let mut coverage =
            self.cover(&Cases::Every(Cut::After(1)), Method::Enumerated, u64::MAX)?;
        self.allow_more();
        let decades = (0..6).map(|power| 10_i64.pow(power));
        let program = self.evaluator.space.program;
        let most = if program.counting() & program.endless() == 0 { i64::MAX } else { MOST_COPIES };
        // The number of lists grows so fast that every bound counts.
        let steps = (2..=10).filter(|step| program.lists() != 0 || !(6..10).contains(step));
        let steps = decades.flat_map(|decade| steps.clone().map(move |step| step * decade));
        for values in steps.take_while(|&values| values <= most) {
            let wider = Cases::Every(Cut::After(values));
            if coverage.stopped.is_some()
                || values > 5 && self.count(&wider, FEW_CASES)? > FEW_CASES
            {
                break;
            }
            let wider = self.cover(&wider, Method::Enumerated, u64::MAX)?;
            if wider.stopped.is_none() {
                coverage = wider;
            } else if wider.count.failures > 0 && coverage.count.failures == 0 {
                return Ok(CheckedRange { stopped: None, ..wider });
            } else {
                coverage.stopped = self.evaluator.budget.check().err().and(wider.stopped);
                break;
            }
        }
        Ok(coverage)
    }

    /// Looks near the claim's constants, unless `coverage` has a counterexample already.
    fn probe(&mut self, mut coverage: CheckedRange, candidate: Option<Cases>) -> CheckedRange {
        let probes =
            Vec::from_iter(candidate.into_iter().chain(cases::probes(self.evaluator.space)));
        let (mut probed, met_before) = (CaseCounts::default(), coverage.count.cases);
        'probes: for without_games in [false, true] {
            self.allow_more();
            for probe in &probes {
                if coverage.count.failures + probed.failures > 0
                    || self.evaluator.budget.check().is_err()
                {
                    break 'probes;
                }
                let mut count = CaseCounts { without_games, ..CaseCounts::default() };
                // A probe may well be too large for its game, or for 64 bits.
                let _ = probe.tally(self.evaluator, u64::MAX, &mut count);
                if count.failures > 0 {
                    probed = count;
                } else if met_before == 0 {
                    // Probes overlap, so their sum would count cases twice.
                    probed.cases = probed.cases.max(count.cases);
                }
            }
        }
        if probed.cases == 0 {
            return coverage;
        }
        coverage.range += ", and cases near the claim's constants";
        let (cases, in_range) = (met_before + probed.cases, coverage.count.in_range);
        let count = CaseCounts { cases, in_range, ..probed };
        CheckedRange { count, method: Method::Probed, ..coverage }
    }

    fn allow_more(&mut self) {
        self.evaluator.allowance = self.evaluator.work + ALLOWANCE;
    }

    fn sample(&mut self) -> Result<CheckedRange> {
        let has_lists = self.evaluator.space.program.lists() != 0;
        let values = if has_lists { SAMPLED_BOUND } else { SAMPLED_VALUES };
        let cut = self.up_to.map_or(Cut::After(values), Cut::At);
        let sample = Cases::Sample { count: self.samples, seed: self.seed, cut };
        self.cover(&sample, Method::Sampled, u64::MAX)
    }

    /// Evaluates the first `most` of the cases. A limit ends it early, but is no error.
    fn cover(&mut self, cases: &Cases, method: Method, most: u64) -> Result<CheckedRange> {
        let (space, mut count) = (self.evaluator.space, CaseCounts::default());
        let stopped = match cases.tally(self.evaluator, most, &mut count) {
            Ok(true) => None,
            Ok(false) => {
                Some(format!("the range has over {} cases", text::count(TOO_MANY_CASES as f64)))
            }
            Err(error) if space.is_out_of_reach(&error, cases.cut()) => {
                Some(error.message().to_owned())
            }
            Err(error) => return Err(error),
        };
        let mut range = space.range(cases.cut());
        if method == Method::Sampled {
            range = format!("a sample (seed {}) of {range}", self.seed);
        }
        if stopped.is_some() {
            range = match count.in_range {
                0 => "nothing".to_owned(),
                _ => format!(
                    "{range}, only as far as {}",
                    space.describe(space.all(), &count.latest)
                ),
            };
        }
        let endless = members(space.program.endless() & !space.program.lists())
            .filter(|_| count.in_range > 0);
        let reached = |at: usize| (space.program.variables[at].name.clone(), count.greatest[at]);
        let checked_to = Named(endless.map(reached).collect());
        let (certificate, rules) = self.evaluator.certificates();
        Ok(CheckedRange {
            count,
            method,
            range,
            checked_to,
            certificate,
            rules,
            no_proof: None,
            stopped,
        })
    }

    fn count(&mut self, cases: &Cases, most: u64) -> Result<u64> {
        Ok(cases.count(self.evaluator, most)?.unwrap_or(u64::MAX))
    }

    fn has_family(&self) -> bool {
        let program = self.evaluator.space.program;
        program.those(|variable| matches!(variable.domain, Domain::Family(_))) != 0
    }
}
