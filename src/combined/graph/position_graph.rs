//! The graph of the positions that have been met, grown one link at a time.

use super::adjacency::{Adjacency, Row};
use super::move_generator::MoveGenerator;
use super::position_set::PositionSet;
use crate::combined::PositionKey;
use crate::support::error::Result;
use crate::support::random::Random;

/// How a row was first reached.
#[derive(Clone, Copy)]
pub(crate) struct ParentEdge {
    pub(crate) parent: Row,
    pub(crate) choice: u32,
    /// Moves from the start.
    pub(crate) depth: u32,
}

/// An [`Adjacency`] that knows the position of each row.
pub(crate) struct PositionGraph {
    pub(crate) generator: MoveGenerator,
    pub(crate) adjacency: Adjacency,
    positions: PositionSet,
    origins: Vec<ParentEdge>,
}

impl PositionGraph {
    /// Edges are numbered in 32 bits, and one more row must always fit.
    const MOST_EDGES: usize = 4_000_000_000;

    /// A graph of the start alone.
    pub(crate) fn new(generator: MoveGenerator) -> Self {
        let (adjacency, positions, origins) = Default::default();
        let mut graph = Self { generator, adjacency, positions, origins };
        graph.clear();
        graph
    }

    /// Forgets every row but the start.
    pub(crate) fn clear(&mut self) {
        let start = self.generator.start();
        self.adjacency = Adjacency::default();
        let parent = self.adjacency.push(&mut self.generator, &start);
        self.origins = vec![ParentEdge { parent, choice: 0, depth: 0 }];
        self.positions = PositionSet::default();
        self.positions.insert(start);
    }

    /// Follows every link, nearest rows first, and calls `check` after each.
    pub(crate) fn complete(
        &mut self,
        mut check: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        for row in (0..).map(Row::from_index) {
            if row.index() == self.adjacency.len() {
                break;
            }
            for choice in 0..self.adjacency.links(row).len() {
                self.extend(row, choice);
                check(self)?;
            }
        }
        Ok(())
    }

    /// The rows in an order that every followed link respects; none if the game can loop.
    pub(crate) fn order(&self) -> Vec<Row> {
        if self.generator.game().can_loop() {
            Vec::new()
        } else {
            self.adjacency.topological_order()
        }
    }

    /// The choices that first led to a row, last first.
    pub(crate) fn way_back(&self, row: Row) -> impl Iterator<Item = usize> {
        let rows = std::iter::successors(Some(row), |&row| Some(self.origin(row).parent));
        rows.take_while(|&row| row != Row::START).map(|row| self.origin(row).choice as usize)
    }

    #[inline]
    pub(crate) fn position(&self, row: Row) -> &PositionKey {
        self.positions.key(row.index())
    }

    /// The row of an image made by this graph's generator, or by a fork of it.
    pub(crate) fn find(&self, image: &PositionKey) -> Option<Row> {
        self.positions.find(image).map(Row::from_index)
    }

    #[inline]
    pub(crate) fn origin(&self, row: Row) -> ParentEdge {
        self.origins[row.index()]
    }

    /// The position after a choice, without adding it.
    pub(crate) fn peek(&mut self, row: Row, choice: usize) -> PositionKey {
        self.generator.step(self.positions.key(row.index()), choice)
    }

    /// Follows a link, adding the row at its end if that is new.
    pub(crate) fn extend(&mut self, row: Row, choice: usize) -> Row {
        let image = self.peek(row, choice);
        self.join(row, choice, image)
    }

    /// Follows those of some links of a row that have not been followed. Their positions are all
    /// made before any is looked up, so that the cache misses overlap.
    #[inline]
    pub(crate) fn extend_all(
        &mut self,
        row: Row,
        choices: &[usize],
        images: &mut Vec<(usize, PositionKey)>,
    ) {
        let position = self.positions.key(row.index());
        let new = choices.iter().filter(|&&choice| self.adjacency.link(row, choice).is_none());
        images.extend(new.map(|&choice| (choice, self.generator.step(position, choice))));
        for (choice, image) in images.drain(..) {
            self.join(row, choice, image);
        }
    }

    #[inline]
    fn join(&mut self, row: Row, choice: usize, image: PositionKey) -> Row {
        let (index, new) = self.positions.insert(image);
        if new {
            self.adjacency.push(&mut self.generator, self.positions.key(index));
            let depth = self.origin(row).depth + 1;
            self.origins.push(ParentEdge { parent: row, choice: choice as u32, depth });
        }
        self.adjacency.join(row, choice, Row::from_index(index));
        Row::from_index(index)
    }

    /// See [`MoveGenerator::playout`].
    #[inline]
    pub(crate) fn playout(
        &mut self,
        row: Row,
        choice: usize,
        random: &mut Random,
    ) -> Option<(i32, u64)> {
        self.generator.playout(self.positions.key(row.index()), choice, random)
    }

    /// The memory in use, when each row and edge has so much more beside it. It depends on the
    /// positions alone, so that a table fills up at the same moment in every run of one seed.
    #[inline]
    pub(crate) fn bytes(&self, beside_row: usize, beside_edge: usize) -> f64 {
        if self.adjacency.edge_count() > Self::MOST_EDGES {
            return f64::INFINITY;
        }
        let row = 160 + 4 * self.position(Row::START).boards.len() + beside_row;
        let edge = 8 + self.generator.bytes_for_each_choice() + beside_edge;
        (self.adjacency.len() * row
            + self.adjacency.edge_count() * edge
            + self.generator.bytes_in_lists()) as f64
    }
}
