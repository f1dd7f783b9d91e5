//! The boards that can loop, side by side, with a number for each combination of their states.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::axis::{Axis, Slice};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::multisets::{multisets, next_multiset};

/// A state for each place. Boards of one kind are a multiset, so their states are sorted.
pub(super) type States = SmallVec<[u32; 4]>;

/// Where one board stands among the [`States`].
struct Place {
    axis: Arc<Axis>,
    /// The places of the boards of its kind.
    kind: Range<usize>,
    /// What each state adds to a cell's number. At the first place of a kind it is a multiple of the
    /// `stride`, and at the others that of the combinatorial number system.
    weights: Vec<usize>,
    stride: usize,
}

/// A *cell* is the number of some [`States`]. A *stage* has a slice for each place.
pub(super) struct Product {
    places: Vec<Place>,
    pub(super) cells: usize,
    /// The indexes of their slices. Each stage follows those that it leads to.
    stages: Vec<States>,
}

impl Place {
    #[inline]
    fn weight(&self, state: u32) -> usize {
        self.weights.get(state as usize).copied().unwrap_or(state as usize * self.stride)
    }
}

impl Product {
    /// Each axis comes with its number of boards.
    pub(super) fn count_cells(axes: &[(Axis, usize)]) -> f64 {
        axes.iter().map(|(axis, boards)| multisets(axis.len(), *boards)).product()
    }

    pub(super) fn new(axes: Vec<(Axis, usize)>, budget: &Budget) -> Result<Self> {
        let (mut places, mut cells, mut stages) = (Vec::<Place>::new(), 1, vec![States::new()]);
        for (axis, boards) in axes {
            let (axis, kind) = (Arc::new(axis), places.len()..places.len() + boards);
            for place in kind.clone() {
                let mut weights = Vec::new();
                if let Some(before) = places.last().filter(|_| place > kind.start) {
                    weights.extend((0..axis.len() as u32).scan(0, |sum, state| {
                        *sum += before.weight(state);
                        Some(*sum)
                    }));
                }
                places.push(Place {
                    axis: Arc::clone(&axis),
                    kind: kind.clone(),
                    weights,
                    stride: cells,
                });
            }
            cells *= multisets(axis.len(), boards) as usize;
            let (mut slices, others) = (vec![0; boards], std::mem::take(&mut stages));
            loop {
                let own = slices.iter().map(|&slice| slice as u32);
                stages.extend(
                    others.iter().map(|it| it.iter().copied().chain(own.clone()).collect()),
                );
                budget.fit((stages.len() * (32 + 4 * places.len())) as f64, || {
                    "a list of the materials of all the boards together".to_owned()
                })?;
                if !next_multiset(&mut slices, axis.slices.len()) {
                    break;
                }
            }
        }
        let mut product = Self { places, cells, stages: Vec::new() };
        stages.sort_by_cached_key(|it| product.slices(it).iter().map(|it| it.height).sum::<u32>());
        product.stages = stages;
        Ok(product)
    }

    fn slices(&self, stage: &States) -> SmallVec<[&Slice; 4]> {
        self.places.iter().zip(stage).map(|(place, &at)| &place.axis.slices[at as usize]).collect()
    }

    pub(super) fn stages(&self) -> impl Iterator<Item = SmallVec<[&Slice; 4]>> {
        self.stages.iter().map(|stage| self.slices(stage))
    }

    /// The cell of a state for each place, which `state` finds on its axis. They need not be sorted.
    pub(super) fn cell(&self, state: impl Fn(usize, &Axis) -> Option<u32>) -> Option<usize> {
        let states = self.places.iter().enumerate().map(|(at, place)| state(at, &place.axis));
        let mut states = states.collect::<Option<States>>()?;
        for (at, place) in self.places.iter().enumerate() {
            if at == place.kind.start {
                states[place.kind.clone()].sort_unstable();
            }
        }
        Some(self.places.iter().zip(states).map(|(place, state)| place.weight(state)).sum())
    }

    #[inline]
    pub(super) fn states(&self, mut cell: usize, states: &mut [u32]) {
        for (place, state) in self.places.iter().zip(states).rev() {
            *state = match (&place.weights[..], place.stride) {
                // With one board nothing is divided.
                ([], 1) => cell,
                ([], stride) => cell / stride,
                (weights, _) => weights.partition_point(|&weight| weight <= cell) - 1,
            } as u32;
            cell -= place.weight(*state);
        }
    }

    /// The places with an open board, where of several in one state only the first counts.
    #[inline]
    pub(super) fn open_places(&self, states: &[u32]) -> impl Iterator<Item = usize> {
        let is_first = |at: usize| at == self.places[at].kind.start || states[at - 1] != states[at];
        (0..states.len()).filter(move |&at| states[at] != super::axis::FINISHED && is_first(at))
    }

    /// Gives the cell in which the board at one place has another state.
    #[inline]
    pub(super) fn changing(&self, cell: usize, states: &[u32], at: usize) -> impl Fn(u32) -> usize {
        let place = &self.places[at];
        let (others, stride) = (cell - place.weight(states[at]), place.stride);
        let is_alone = place.kind.len() == 1;
        #[inline(always)]
        move |state| match is_alone {
            true => others + state as usize * stride,
            false => self.inserted(others, states, at, state),
        }
    }

    /// Puts a state in the place of another among several of a kind. Those in between each shift by one.
    fn inserted(&self, mut cell: usize, states: &[u32], at: usize, state: u32) -> usize {
        let (places, kind, mut hole) = (&self.places, &self.places[at].kind, at);
        loop {
            let next = match hole {
                _ if hole > kind.start && hole <= at && states[hole - 1] > state => hole - 1,
                _ if hole + 1 < kind.end && hole >= at && states[hole + 1] < state => hole + 1,
                _ => return cell + places[hole].weight(state),
            };
            cell = cell + places[hole].weight(states[next]) - places[next].weight(states[next]);
            hole = next;
        }
    }

    /// Shows `visit` each cell of a stage in which the places from `at` on have these `states`, which add
    /// `cell` to its number.
    #[inline]
    pub(super) fn each_cell(
        &self,
        slices: &[&Slice],
        (at, cell): (usize, usize),
        states: &mut [u32],
        visit: &mut impl FnMut(usize, &[u32]),
    ) {
        let Some(at) = at.checked_sub(1) else { return visit(cell, states) };
        let (place, slice) = (&self.places[at], slices[at]);
        let most = if at + 1 < place.kind.end { states[at + 1] } else { u32::MAX };
        for state in (slice.first..).take(slice.len()).take_while(|&state| state <= most) {
            states[at] = state;
            self.each_cell(slices, (at, cell + place.weight(state)), states, visit);
        }
    }

    /// What a state adds to a cell's number at the last place.
    #[inline]
    pub(super) fn last_weight(&self, state: u32) -> usize {
        self.places.last().map_or(0, |place| place.weight(state))
    }
}
