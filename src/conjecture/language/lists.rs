//! The lists that a variable ranges over, each with an index.
//!
//! A list is within the *bound* b if it has at most b numbers, and all are among the b smallest of
//! the range. For `lists(2..)`, bound 2 gives `[2]`, `[3]`, `[2, 2]`, `[2, 3]` and `[3, 3]`. Lists
//! are indexed in order of their bound, so those within any bound are a prefix of the indices.

use std::cell::RefCell;

use crate::notation::scope::List;
use crate::theory::multisets::multisets;

/// The indices from here on are those of [added](Lists::add) lists.
const FIRST_ADDED: i64 = 1 << 62;
/// Up to this many lists, their count is exact in a float.
const MOST_INDEXED: f64 = 1e13;
const LARGEST_BOUND: i64 = 100;

/// The range that a list's numbers are from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ElementRange {
    pub(crate) first: i64,
    pub(crate) last: Option<i64>,
}

impl ElementRange {
    /// How many different numbers a list within this bound may use.
    pub(crate) fn within(self, bound: usize) -> usize {
        let all = self.last.map_or(u64::MAX, |last| last.abs_diff(self.first).saturating_add(1));
        all.min(bound as u64) as usize
    }

    /// How many lists are within a bound.
    pub(crate) fn count(self, bound: usize) -> f64 {
        multisets(self.within(bound) + 1, bound) - 1.0
    }

    /// The bound that reaches the number `last`, or the largest that can be indexed.
    pub(crate) fn bound(self, last: i64) -> usize {
        let wanted = last.saturating_sub(self.first).saturating_add(1);
        let bounds = 1..=wanted.clamp(0, LARGEST_BOUND) as usize;
        bounds.take_while(|&bound| self.count(bound) <= MOST_INDEXED).count()
    }

    /// Unranks a list, by the combinatorial number system.
    fn list(self, index: i64) -> List {
        let bound = (1..).find(|&bound| self.count(bound) > index as f64).unwrap_or(1);
        let (mut rank, values) = (index as f64 - self.count(bound - 1), self.within(bound));
        // A list that is shorter than its bound must have the bound's last number.
        let (mut offsets, mut free) = (Vec::new(), bound);
        for others in (0..bound - 1).filter(|_| values == bound) {
            if rank < multisets(values, others) {
                (offsets, free) = (vec![values - 1], others);
                break;
            }
            rank -= multisets(values, others);
        }
        for left in (1..=free).rev() {
            let offset = (0..values).rfind(|&below| multisets(below, left) <= rank).unwrap_or(0);
            rank -= multisets(offset, left);
            offsets.push(offset);
        }
        let run = |same: &[usize]| (self.first.saturating_add(same[0] as i64), same.len() as i64);
        offsets.chunk_by(|one, next| one == next).rev().map(run).collect()
    }
}

/// Lists that a proof or a probe builds. They may be too long or too large for an ordinary index.
#[derive(Default)]
pub(crate) struct Lists(RefCell<Vec<List>>);

impl Lists {
    pub(crate) fn add(&self, list: List) -> i64 {
        self.0.borrow_mut().push(list);
        FIRST_ADDED + self.0.borrow().len() as i64 - 1
    }

    pub(crate) fn get(&self, numbers: ElementRange, index: i64) -> List {
        match usize::try_from(index - FIRST_ADDED) {
            Ok(added) => self.0.borrow()[added].clone(),
            Err(_) => numbers.list(index),
        }
    }

    /// The sum of a list's numbers, with the first of the range counted as 1.
    pub(crate) fn weight(&self, numbers: ElementRange, index: i64) -> i128 {
        let each = |&(number, times): &(i64, i64)| {
            (i128::from(number) - i128::from(numbers.first) + 1).saturating_mul(times.into())
        };
        self.get(numbers, index).iter().map(each).fold(0, i128::saturating_add)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_indices_up_to_a_bound_give_each_of_its_lists_once() {
        // There are C(b + v, b) - 1 lists of up to b numbers out of v.
        for (last, values, count) in [(None, 6, 923), (Some(4), 3, 83), (Some(2), 1, 6)] {
            let numbers = ElementRange { first: 2, last };
            assert_eq!(numbers.count(6), count as f64);
            let lists = BTreeSet::from_iter((0..count).map(|index| numbers.list(index)));
            assert_eq!(lists.len() as i64, count);
            for list in lists {
                assert!(list.is_sorted_by(|one, next| one.0 < next.0));
                assert!(list.iter().all(|(number, _)| (2..2 + values).contains(number)));
                assert!((1..=6).contains(&list.iter().map(|(_, times)| times).sum::<i64>()));
            }
        }
    }
}
