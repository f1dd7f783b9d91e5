//! Grundy values of octal games by the sparse-space method.
//!
//! Call a value *odd* if it has an odd number of one bits under some mask. In many games a mask
//! makes nearly every heap's value odd: those heaps are common, and the rest rare. Two common parts
//! add up to an even value, so the splits with a rare part give all of a heap's odd options. The
//! least odd value that they miss is then the answer, as soon as every even value below it has
//! turned up among the other splits, which is usually soon. The result is exact under any mask.

use smallvec::SmallVec;

use crate::game::heap_rule::Code;

/// Splits are tried this many at a time between looks at what is still missing.
const BATCH: usize = 32;

/// A flag for each 16-bit value, so that no index needs a check.
type Flags = [bool; 1 << 16];

pub(super) struct Sparse {
    code: Code,
    /// The parity of the amounts that split a heap, if they all have the same. Then odd and even
    /// may also change places from each heap to the next.
    split_parity: Option<usize>,
    /// `None` while no mask makes rare heaps rare enough.
    classes: Option<ParitySplit>,
    /// Each rare heap from 1, with its value.
    rare: Vec<(u32, u16)>,
    /// A power of two above every value so far, and so above every option.
    ceiling: usize,
    /// The even and the odd values below the ceiling.
    by_parity: [Vec<u16>; 2],
    seen: Box<Flags>,
}

#[derive(Clone, Copy, PartialEq)]
struct ParitySplit {
    mask: u16,
    /// The parity of the heaps for which even values are the common ones, if there are such heaps.
    swapped_at: Option<usize>,
}

impl ParitySplit {
    fn parity(self, value: u16) -> usize {
        (value & self.mask).count_ones() as usize % 2
    }

    fn common_parity(self, heap: usize) -> usize {
        usize::from(self.swapped_at != Some(heap % 2))
    }
}

impl Sparse {
    pub(super) fn new(code: &Code) -> Self {
        let parity = code.splitting_takes().next().map(|take| take % 2);
        Self {
            split_parity: parity
                .filter(|&parity| code.splitting_takes().all(|take| take % 2 == parity)),
            code: code.clone(),
            classes: None,
            rare: Vec::new(),
            ceiling: 1,
            by_parity: Default::default(),
            seen: Box::new([false; 1 << 16]),
        }
    }

    /// Picks the classes that leave fewest rare heaps among `values`.
    pub(super) fn retune(&mut self, values: &[u16]) {
        let swaps = [None].into_iter().chain(self.split_parity.map(|parity| Some(1 - parity)));
        let choices = swaps.flat_map(|swapped_at| {
            let excess =
                rare_excess(values, self.ceiling, swapped_at).into_iter().zip(0..=u16::MAX);
            excess.map(move |(excess, mask)| (excess, ParitySplit { mask, swapped_at }))
        });
        // With over a quarter of the heaps rare, trying every split is as quick.
        let best = choices.min_by_key(|&(excess, _)| excess);
        let classes =
            best.filter(|&(excess, _)| -2 * excess > values.len() as i64).map(|best| best.1);
        if classes != self.classes {
            self.classes = classes;
            self.rare.clear();
            (1..values.len()).for_each(|heap| self.file(heap, values[heap]));
            self.sort_values();
        }
    }

    fn file(&mut self, heap: usize, value: u16) {
        if self.classes.is_some_and(|classes| classes.parity(value) != classes.common_parity(heap))
        {
            self.rare.push((heap as u32, value));
        }
    }

    fn sort_values(&mut self) {
        let Some(classes) = self.classes else { return };
        let values = (0..self.ceiling).map(|value| value as u16);
        self.by_parity = [0, 1].map(|parity| {
            values.clone().filter(|&value| classes.parity(value) == parity).collect()
        });
    }

    /// The value of the heap after those in `values`; `None` if it needs over 16 bits. Adds the
    /// number of options looked at to `work`.
    pub(super) fn next(&mut self, values: &[u16], work: &mut u64) -> Option<u16> {
        let heap = values.len();
        self.seen[..self.ceiling].fill(false);
        let mut rests = SmallVec::<[usize; 4]>::new();
        for splits in self.code.splits(heap as u64) {
            let rest = splits.rest as usize;
            if splits.smaller.start == 0 {
                self.seen[usize::from(values[rest])] = true;
            }
            if splits.smaller.end > 1 {
                rests.push(rest);
            }
        }
        let value = match self.classes {
            Some(classes) => self.sparse_mex(values, &rests, classes.common_parity(heap), work),
            None => {
                *work += rests
                    .iter()
                    .map(|&rest| mark_splits(&mut self.seen, values, rest, 1, rest))
                    .sum::<u64>();
                self.seen[..self.ceiling].iter().position(|seen| !seen).unwrap_or(self.ceiling)
            }
        };
        if value == self.ceiling {
            self.ceiling *= 2;
            self.sort_values();
        }
        let value = u16::try_from(value).ok()?;
        if heap > 0 {
            self.file(heap, value);
        }
        Some(value)
    }

    fn sparse_mex(
        &mut self,
        values: &[u16],
        rests: &[usize],
        common: usize,
        work: &mut u64,
    ) -> usize {
        let seen = &mut *self.seen;
        for &rest in rests {
            let fitting = self
                .rare
                .iter()
                .rposition(|&(part, _)| (part as usize) < rest)
                .map_or(0, |last| last + 1);
            let mut mark = |&(part, value): &(u32, u16)| {
                seen[usize::from(values[rest - part as usize] ^ value)] = true;
            };
            // Unrolled, since the speed of so short a loop depends on where it lies in memory.
            let (fours, last) = self.rare[..fitting].as_chunks::<4>();
            fours.iter().for_each(|four| four.iter().for_each(&mut mark));
            last.iter().for_each(mark);
            *work += fitting as u64;
        }
        let listed = |parity: usize| self.by_parity[parity].iter().map(|&value| usize::from(value));
        let candidate = listed(common).find(|&value| !seen[value]).unwrap_or(self.ceiling);
        let mut smaller = 1;
        for wanted in listed(1 - common).take_while(|&value| value < candidate) {
            while !seen[wanted] {
                let tried: u64 =
                    rests.iter().map(|&rest| mark_splits(seen, values, rest, smaller, BATCH)).sum();
                if tried == 0 {
                    return wanted;
                }
                *work += tried;
                smaller += BATCH;
            }
        }
        candidate
    }
}

/// Marks the values of at most `most` splits of `rest`, with smaller parts from `first` up. Gives
/// their number.
#[inline]
fn mark_splits(seen: &mut Flags, values: &[u16], rest: usize, first: usize, most: usize) -> u64 {
    let count = (rest / 2 + 1).saturating_sub(first).min(most);
    if count > 0 {
        let (smaller, larger) =
            (&values[first..first + count], &values[rest + 1 - first - count..=rest - first]);
        for (a, b) in smaller.iter().zip(larger.iter().rev()) {
            seen[usize::from(a ^ b)] = true;
        }
    }
    count as u64
}

/// For each mask, the rare heaps less the common ones: a Walsh-Hadamard transform of the counts.
fn rare_excess(values: &[u16], ceiling: usize, swapped_at: Option<usize>) -> Vec<i64> {
    let mut excess = vec![0; ceiling];
    for (heap, &value) in values.iter().enumerate() {
        excess[usize::from(value)] += if swapped_at == Some(heap % 2) { -1 } else { 1 };
    }
    for bit in 0..ceiling.ilog2() {
        for block in excess.chunks_mut(2 << bit) {
            let (low, high) = block.split_at_mut(1 << bit);
            low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
    excess
}
