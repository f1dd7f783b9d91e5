//! The weights of the tuples, and their sum for a position.

use super::corrections::Corrections;
use super::tuples::Tuples;
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::text;

/// Weights are in fixed point, so that a sum does not depend on its order. It can then be kept up
/// move by move, and symmetric moves tie exactly.
const ONE: f64 = (1 << 24) as f64;
/// The floor of a weight's temporal-coherence rate. Self-play is non-stationary, so no weight may
/// stop learning.
const LEAST_RATE: f32 = 0.05;

/// A table of weights for each tuple and seat, indexed by the digits in the tuple's cells. The first
/// weight of a table stays 0, so a board that is gone adds nothing.
#[derive(Clone)]
pub(super) struct Network {
    pub(super) tuples: Tuples,
    /// For each image, where its table for Player 1 begins. The local ones come first.
    tables: Vec<u32>,
    /// For each cell, the images that look at it, and what one of its digits adds to their index.
    uses: Vec<Vec<(u32, u32)>>,
    /// Those of Player 1, and then those of Player 2.
    pub(super) weights: Vec<i32>,
    /// For each weight, the sum of its errors and the sum of their sizes.
    pub(super) errors: Vec<[f32; 2]>,
    pub(super) corrections: Corrections,
}

/// The tuples' indices and their sum for some cells. Going to similar cells costs little.
pub(super) struct Accumulator {
    cells: Vec<u8>,
    pub(super) indices: Vec<u32>,
    sum: i64,
    /// The cells that differ from the last ones that were asked about, and by how many digits.
    changes: Vec<(usize, u32)>,
}

impl Network {
    pub(super) fn new(tuples: Tuples, budget: &Budget) -> Result<Self> {
        let all = || tuples.local.iter().chain(&tuples.across);
        let count = 2.0 * all().map(|images| tuples.entries(&images[0])).sum::<f64>();
        let what = || format!("an n-tuple network of {} weights", text::count(count));
        let bytes = count * size_of::<(i32, [f32; 2])>() as f64;
        budget.fit(if count < u32::MAX.into() { bytes } else { f64::INFINITY }, what)?;
        let (mut tables, mut uses, mut first) = (vec![], vec![Vec::new(); tuples.radices.len()], 0);
        for images in all() {
            for image in images {
                let mut stride = 1;
                for &cell in image {
                    uses[cell].push((tables.len() as u32, stride));
                    stride *= tuples.radices[cell];
                }
                tables.push(first);
            }
            first += tuples.entries(&images[0]) as u32;
        }
        let (weights, errors) = (vec![0; count as usize], vec![[0.0; 2]; count as usize]);
        Ok(Self { tuples, tables, uses, weights, errors, corrections: Corrections::default() })
    }

    /// The cells that an [`Accumulator`] takes, which are compared eight at a time.
    pub(super) fn cell_count(&self) -> usize {
        self.uses.len().next_multiple_of(8)
    }

    pub(super) fn image_count(&self) -> usize {
        self.tables.len()
    }

    pub(super) fn local_image_count(&self) -> usize {
        self.tuples.local.iter().map(Vec::len).sum()
    }

    /// Whether there is a weight at `index`, and not one that stays 0.
    pub(super) fn is_adjustable(&self, index: u32) -> bool {
        let own = index % self.first_of(Player::Two);
        (index as usize) < self.weights.len() && self.tables.binary_search(&own).is_err()
    }

    fn first_of(&self, seat: Player) -> u32 {
        (seat.index() * self.weights.len() / 2) as u32
    }

    #[inline]
    fn sum(&self, indices: &[u32]) -> i64 {
        indices.iter().map(|&index| i64::from(self.weights[index as usize])).sum()
    }

    #[inline]
    pub(super) fn output(&self, indices: &[u32]) -> f64 {
        (self.sum(indices) + self.corrections.get(indices)) as f64 / ONE
    }

    /// Changes the output of the one position that selects `indices`.
    pub(super) fn correct(&mut self, indices: &[u32], change: f64) {
        self.corrections.add(indices, (change * ONE) as i32);
    }

    /// Shares out a change of the output, `alpha` times `error`, among the weights at `indices`.
    /// Each takes less of its share the more its errors have cancelled out: temporal coherence.
    /// It overwrites `indices`.
    #[inline]
    pub(super) fn adjust(&mut self, indices: &mut [u32], seat: Player, error: f32, alpha: f32) {
        let first = self.first_of(seat);
        // Which tuples see nothing cannot be predicted, so they are left out without a branch.
        let mut count = 0;
        for (at, table) in (0..indices.len()).zip(&self.tables) {
            indices[count] = indices[at];
            count += usize::from(indices[at] != first + table);
        }
        let share = alpha * error * ONE as f32 / count as f32;
        for &index in &indices[..count] {
            let [sum, sizes] = &mut self.errors[index as usize];
            (*sum, *sizes) = (*sum + error, *sizes + error.abs());
            let weight = &mut self.weights[index as usize];
            *weight = weight.saturating_add((share * (sum.abs() / *sizes).max(LEAST_RATE)) as i32);
        }
    }
}

impl Accumulator {
    /// That of empty cells.
    pub(super) fn new(network: &Network, seat: Player) -> Self {
        let indices = network.tables.iter().map(|table| network.first_of(seat) + table).collect();
        Self { cells: vec![0; network.cell_count()], indices, sum: 0, changes: Vec::new() }
    }

    /// Needed once the weights have changed.
    pub(super) fn refresh(&mut self, network: &Network) {
        self.sum = network.sum(&self.indices);
    }

    #[inline]
    pub(super) fn go_to(&mut self, network: &Network, cells: &[u8]) {
        self.compare(network, cells);
        for &(cell, digits) in &self.changes {
            self.sum += shift(network, &mut self.indices, cell, digits);
        }
        self.cells.copy_from_slice(cells);
    }

    /// The output for other cells. The accumulator moves to them only if a correction must be
    /// looked up.
    #[inline]
    pub(super) fn output_at(&mut self, network: &Network, cells: &[u8]) -> f64 {
        if !network.corrections.0.is_empty() {
            self.go_to(network, cells);
            return (self.sum + network.corrections.get(&self.indices)) as f64 / ONE;
        }
        self.compare(network, cells);
        let mut sum = self.sum;
        // Most moves change one cell, and then no index is written.
        if let Some((&(last, digits), others)) = self.changes.split_last() {
            for &(cell, digits) in others {
                sum += shift(network, &mut self.indices, cell, digits);
            }
            for &(image, stride) in &network.uses[last] {
                sum += step(network, self.indices[image as usize], stride, digits).1;
            }
            for &(cell, digits) in others {
                shift(network, &mut self.indices, cell, digits.wrapping_neg());
            }
        }
        sum as f64 / ONE
    }

    #[inline]
    fn compare(&mut self, network: &Network, cells: &[u8]) {
        self.changes.clear();
        let words = self.cells.as_chunks().0.iter().zip(cells.as_chunks().0);
        for (word, (&old, &new)) in words.enumerate() {
            let mut differing = u64::from_le_bytes(old) ^ u64::from_le_bytes(new);
            while differing != 0 {
                let at = differing.trailing_zeros() as usize / 8;
                differing &= !(0xff << (8 * at));
                let (cell, radix) = (8 * word + at, network.tuples.radices[8 * word + at]);
                let [old, new] = [old[at], new[at]].map(|symbol| u32::from(symbol) % radix);
                self.changes.push((cell, new.wrapping_sub(old)));
            }
        }
    }
}

/// An index after one of its cells has changed by `digits`, and what that adds to the sum. A
/// decrease is given in wrapping arithmetic.
#[inline]
fn step(network: &Network, index: u32, stride: u32, digits: u32) -> (u32, i64) {
    let next = index.wrapping_add(stride.wrapping_mul(digits));
    let [old, new] = [index, next].map(|at| i64::from(network.weights[at as usize]));
    (next, new - old)
}

/// Changes a cell in every index that has it, and gives what that adds to the sum.
#[inline]
fn shift(network: &Network, indices: &mut [u32], cell: usize, digits: u32) -> i64 {
    let each = network.uses[cell].iter().map(|&(image, stride)| {
        let (index, gain) = step(network, indices[image as usize], stride, digits);
        indices[image as usize] = index;
        gain
    });
    each.sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Random;

    #[test]
    fn an_accumulator_agrees_with_looking_every_tuple_up_afresh() {
        let local = vec![vec![vec![0, 1, 9], vec![9, 1, 0]], vec![vec![4]]];
        let radices = vec![3, 5, 2, 2, 2, 2, 2, 2, 2, 3];
        let tuples = Tuples { radices, local, across: vec![vec![vec![1, 4]]] };
        let mut network = Network::new(tuples, &Budget::default()).unwrap();
        let random = &mut Random::new(1);
        network.weights.fill_with(|| random.below(1000) as i32);
        let mut accumulator = Accumulator::new(&network, Player::Two);
        accumulator.refresh(&network);
        for round in 0..100 {
            let mut cells = vec![0; network.cell_count()];
            (cells[..10]).fill_with(|| random.below(4) as u8);
            let digit =
                |cell: usize| usize::from(cells[cell]) % network.tuples.radices[cell] as usize;
            // The three tables have 45, 2 and 10 weights, and Player 1's come first.
            let indices = [
                digit(0) + 3 * digit(1) + 15 * digit(9),
                digit(9) + 3 * digit(1) + 15 * digit(0),
                45 + digit(4),
                47 + digit(1) + 5 * digit(4),
            ];
            let sum: i32 = indices.iter().map(|index| network.weights[57 + index]).sum();
            assert_eq!(accumulator.output_at(&network, &cells), f64::from(sum) / ONE);
            if round % 3 == 0 {
                accumulator.go_to(&network, &cells);
            }
        }
    }
}
