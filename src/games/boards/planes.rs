//! Sets of cells as the planes of another library's observation.

use super::grid::{self, Cells, Grid};
use crate::game::Spaces;

impl Grid {
    /// For a library that gives its planes one after another, in a flat list.
    pub(super) fn flat_spaces(self, name: String, planes: usize, actions: usize) -> Spaces {
        Spaces { name, shape: vec![planes * self.area()], actions }
    }

    /// For one whose shape is rows, columns and planes.
    pub(super) fn stacked_spaces(self, name: &str, planes: usize, actions: usize) -> Spaces {
        Spaces { name: name.to_owned(), shape: vec![self.rows, self.columns, planes], actions }
    }

    /// Writes planes one after another, with each cell at its `place`.
    pub(super) fn write_flat(
        self,
        planes: &[Cells],
        place: impl Fn(usize) -> usize,
        numbers: &mut [f32],
    ) {
        for (&plane, numbers) in planes.iter().zip(numbers.chunks_mut(self.area())) {
            grid::each(plane).for_each(|cell| numbers[place(cell)] = 1.0);
        }
    }
}

/// Writes the planes of each cell side by side, at its `place`.
pub(super) fn write_stacked(planes: &[Cells], place: impl Fn(usize) -> usize, numbers: &mut [f32]) {
    for (at, &plane) in planes.iter().enumerate() {
        grid::each(plane).for_each(|cell| numbers[place(cell) * planes.len() + at] = 1.0);
    }
}
