//! Where a claim that cannot be checked in full is likeliest to fail: near its own constants.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::{Cases, ValueRun};
use crate::conjecture::language::case_space::CaseSpace;
use crate::conjecture::language::lists::ElementRange;
use crate::conjecture::language::{Domain, members};
use crate::notation::scope::List;

const MOST_CONSTANTS: usize = 12;
const MULTIPLES: i64 = 12;
/// How far to look on either side of each value.
const REACH: i64 = 8;
/// While one variable is probed, the others take about this many combinations of values.
const COMPANIONS: f64 = 50.0;
/// The most cases in which several variables are near constants at once.
const MOST_TOGETHER: f64 = 200_000.0;
/// How many values are tried for the numbers of a list, and for its length.
const MOST_NEAR: usize = 40;
const LONGEST_LIST: i64 = 1_000_000;

/// Small sets of cases to try, in this order:
/// - one variable near a constant, or near a product, difference, quotient or root of constants,
///   the least first;
/// - all variables near constants at once;
/// - one list whose numbers and length are near constants.
pub(crate) fn probes(space: &CaseSpace<'_>) -> Vec<Cases> {
    let program = space.program;
    let mut constants = Vec::new();
    let arguments = program.subjects.iter().flat_map(|subject| &subject.arguments);
    program
        .when
        .iter()
        .chain(&program.then)
        .chain(arguments)
        .chain(program.queries.iter().filter_map(|query| Some(&query.over.as_ref()?.1)))
        .for_each(|term| term.constants(&mut constants));
    constants.sort_unstable_by_key(|constant| std::cmp::Reverse(constant.unsigned_abs()));
    constants.dedup();
    constants.truncate(MOST_CONSTANTS);
    let mut centres = Vec::new();
    for &one in &constants {
        centres.extend([Some(one), one.checked_isqrt()]);
        for &other in &constants {
            centres.extend([
                one.checked_sub(other),
                one.checked_mul(other),
                one.checked_div(other),
            ]);
            centres.extend((1..=MULTIPLES).map(|times| other.checked_mul(times)?.checked_add(one)));
        }
    }
    let mut centres: Vec<i64> =
        centres.into_iter().flatten().filter(|&centre| centre > 4 * REACH).collect();
    centres.sort_unstable();
    centres.dedup_by(|later, earlier| *later - *earlier < REACH / 2);

    let few = COMPANIONS.powf(1.0 / program.variables.len().saturating_sub(1).max(1) as f64) as i64;
    let origin = vec![1; program.variables.len()];
    let first_few = |variable| {
        let first = space.ends(variable, &origin).map_or(0, |(first, _)| first);
        vec![ValueRun::plain(first, first.saturating_add(few.min(REACH) - 1))]
    };
    let ranges = program.those(|variable| matches!(variable.domain, Domain::Range { .. }));
    let near = |centre: i64, probed: usize| {
        let mut chosen: Vec<_> = (0..origin.len()).map(first_few).collect();
        chosen[probed] = vec![ValueRun::plain(centre - REACH, centre.saturating_add(REACH))];
        Cases::Chosen(chosen)
    };
    let all = centres
        .into_iter()
        .flat_map(|centre| members(ranges).rev().map(move |probed| (centre, probed)));
    let mut probes: Vec<_> = all.map(|(centre, probed)| near(centre, probed)).collect();
    if ranges.count_ones() > 1 {
        let each = MOST_TOGETHER.powf(1.0 / origin.len() as f64) as usize;
        let together = |variable: usize| match ranges >> variable & 1 {
            1 => around(&constants, first_few(variable)[0].first, each),
            _ => first_few(variable),
        };
        probes.push(Cases::Chosen((0..origin.len()).map(together).collect()));
    }
    let mut beside: Vec<_> = (0..origin.len()).map(first_few).collect();
    for range in members(ranges) {
        beside[range] = around(&constants, beside[range][0].first, few as usize);
    }
    for probed in members(program.lists()) {
        for list in lists_near(&constants, program.numbers_of(probed)) {
            let (index, mut chosen) = (space.lists.add(list), beside.clone());
            chosen[probed] = vec![ValueRun::plain(index, index)];
            probes.push(Cases::Chosen(chosen));
        }
    }
    probes
}

/// Lists that repeat one number, or have two different ones. The numbers and the lengths are small
/// or near a constant. The shortest come first.
fn lists_near(constants: &[i64], ElementRange { first, last }: ElementRange) -> IndexSet<List> {
    let near = |first| around(constants, first, MOST_NEAR).into_iter().map(|run| run.first);
    let numbers =
        Vec::from_iter(near(first).filter(|&number| last.is_none_or(|last| number <= last)));
    let mut lists = IndexSet::new();
    for times in near(1).filter(|&times| times <= LONGEST_LIST) {
        lists.extend(numbers.iter().map(|&number| vec![(number, times)]));
        for (at, &smaller) in numbers.iter().enumerate().filter(|_| times == 1) {
            lists.extend(numbers[at + 1..].iter().map(|&larger| vec![(smaller, 1), (larger, 1)]));
        }
    }
    lists
}

/// At most `most` values, in order: those nearest to `first` or to a constant.
fn around(constants: &[i64], first: i64, most: usize) -> Vec<ValueRun> {
    let offsets = (0..=REACH).flat_map(|distance| [distance, -distance]);
    let values = offsets.flat_map(|offset| {
        [&first].into_iter().chain(constants).filter_map(move |centre| centre.checked_add(offset))
    });
    let nearest: IndexSet<i64> = values.filter(|&value| value >= first).collect();
    let chosen = BTreeSet::from_iter(nearest.into_iter().take(most));
    chosen.into_iter().map(|value| ValueRun::plain(value, value)).collect()
}
