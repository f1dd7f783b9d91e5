//! Finding the period of a sequence, and proving it.

use serde::Serialize;

/// From term `preperiod` on, counted from 0, the sequence repeats every `period` terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Period {
    pub(crate) period: usize,
    pub(crate) preperiod: usize,
}

/// The theorem that proves a period from finitely many terms.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Argument {
    /// No move takes more than this many tokens, and none splits the heap, so that many equal
    /// terms in a row fix all later ones.
    Window(usize),
    /// The Guy-Smith periodicity theorem, where no move takes more than this many tokens. Past
    /// twice the preperiod and period, the larger part of every split lies a whole period into the
    /// repeat.
    GuySmith(usize),
}

impl Argument {
    /// How many terms must be seen to repeat, counting from term 0.
    pub(crate) fn terms_needed(self, Period { period, preperiod }: Period) -> usize {
        match self {
            Self::Window(width) => preperiod + period + width,
            // A part is never empty, so heap 0 cannot stand in for a later one.
            Self::GuySmith(largest_take) => 2 * (preperiod.max(1) + period) + largest_take,
        }
    }
}

/// The least period that the first `count` terms prove; `same` compares two terms.
///
/// It is the least of all: a true period's least divisor has the same preperiod, and so a shorter
/// proof.
pub(crate) fn prove(
    count: usize,
    argument: Argument,
    same: impl Fn(usize, usize) -> bool,
) -> Option<Period> {
    // The Z algorithm, from the last term backwards: for each shift, how many terms match.
    let mut matching = vec![0_u32];
    let (mut start, mut end) = (0, 0);
    let in_reach =
        |&period: &usize| argument.terms_needed(Period { period, preperiod: 0 }) <= count;
    (1..count).take_while(in_reach).find_map(|period| {
        let mut length =
            if period < end { (matching[period - start] as usize).min(end - period) } else { 0 };
        while period + length < count && same(count - 1 - length, count - 1 - period - length) {
            length += 1;
        }
        if period + length > end {
            (start, end) = (period, period + length);
        }
        matching.push(length as u32);
        let found = Period { period, preperiod: count - period - length };
        (argument.terms_needed(found) <= count).then_some(found)
    })
}

/// The least period and preperiod of a sequence that is known to have `known`.
pub(crate) fn least(known: Period, term: impl Fn(usize) -> u16) -> Period {
    let repeats = |period: usize, at: usize| term(at) == term(at + period);
    let mut divisors = (1..known.period).filter(|&period| known.period.is_multiple_of(period));
    let cycle = || known.preperiod..known.preperiod + known.period;
    let period =
        divisors.find(|&period| cycle().all(|at| repeats(period, at))).unwrap_or(known.period);
    let last_exception = (0..known.preperiod).rfind(|&at| !repeats(period, at));
    Period { period, preperiod: last_exception.map_or(0, |at| at + 1) }
}

pub(crate) fn greatest_common_divisor(first: i128, second: i128) -> i128 {
    if second == 0 { first.abs() } else { greatest_common_divisor(second, first % second) }
}

/// The least common multiple of two periods.
pub(crate) fn common(one: u64, other: u64) -> u64 {
    (one / greatest_common_divisor(one.into(), other.into()) as u64).saturating_mul(other)
}

/// A proved period in the heap's size. A *slice* is all that is known for one size, such as the
/// margins beside every state of the other boards.
///
/// The slices from heap `start` on equal those from `start + period` on. Past the smallest heaps,
/// each slice follows from the `window` before it by one rule, so a repeated window lasts for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cycle {
    /// The first heap of the repeat.
    pub start: u64,
    /// Its length.
    pub period: u64,
    /// The most tokens that one move takes.
    pub window: u64,
}

impl Cycle {
    /// The least period, with its least start. Only windows from heap `regular_from` on prove it.
    pub(crate) fn find<Slice: Eq>(
        slices: &[Slice],
        regular_from: u64,
        window: u64,
    ) -> Option<Self> {
        let regular = slices.get(regular_from as usize..)?;
        let same = |a, b| regular[a] == regular[b];
        let Period { period, preperiod } =
            prove(regular.len(), Argument::Window(window as usize), same)?;
        let mut earlier = 0..regular_from as usize + preperiod;
        let start = earlier.rfind(|&at| slices[at] != slices[at + period]).map_or(0, |at| at + 1);
        Some(Self { start: start as u64, period: period as u64, window })
    }

    /// The least heap with the same slice.
    #[inline]
    pub(crate) fn reduce(&self, heap: u64) -> u64 {
        heap.checked_sub(self.start).map_or(heap, |past| self.start + past % self.period)
    }
}

impl std::fmt::Display for Cycle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "start {}, period {}, window {}", self.start, self.period, self.window)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_shorter_than_the_window_does_not_count() {
        assert_eq!(Cycle::find(b"xabacabac", 0, 2), Some(Cycle { start: 1, period: 4, window: 2 }));
        assert_eq!(Cycle::find(b"xabaca", 0, 2), None);
    }

    #[test]
    fn a_proof_needs_a_whole_window_of_repeats() {
        let terms = [7, 1, 2, 1, 2, 1];
        let proved = |count| prove(count, Argument::Window(3), |a, b| terms[a] == terms[b]);
        assert_eq!(proved(5), None);
        assert_eq!(proved(6), Some(Period { period: 2, preperiod: 1 }));
    }

    #[test]
    fn a_multiple_of_the_period_is_cut_down() {
        let term = |at: usize| if at == 1 { 9 } else { at as u16 % 3 };
        let known = Period { period: 12, preperiod: 5 };
        assert_eq!(least(known, term), Period { period: 3, preperiod: 2 });
    }
}
