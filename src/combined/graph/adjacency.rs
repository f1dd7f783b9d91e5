//! Numbered positions and the edges between them.

use std::ops::Range;

use super::move_generator::MoveGenerator;
use crate::combined::PositionKey;
use crate::game::Player;
use crate::support::random::Random;

/// A position in a learner's [`Table`](crate::agents::Table).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Row(u32);

impl Row {
    /// The first position of the game.
    pub const START: Self = Self(0);

    /// The end of a link that has not been followed.
    const UNKNOWN: Self = Self(u32::MAX);

    /// Rows are numbered from 0 in the order they were met.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) fn from_index(index: usize) -> Self {
        Self(index as u32)
    }
}

#[derive(Clone, Copy)]
struct RowHeader {
    first: u32,
    end: u32,
    lead: i16,
    player: Option<Player>,
}

/// Rows, and an edge for each of their choices, in flat arrays.
#[derive(Default)]
pub(crate) struct Adjacency {
    heads: Vec<RowHeader>,
    links: Vec<Row>,
    copies: Vec<u32>,
}

impl Adjacency {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.heads.len()
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row> + use<> {
        (0..self.len()).map(Row::from_index)
    }

    #[inline]
    pub(crate) fn edge_count(&self) -> usize {
        self.links.len()
    }

    #[inline]
    pub(crate) fn edges(&self, row: Row) -> Range<usize> {
        let head = self.heads[row.index()];
        head.first as usize..head.end as usize
    }

    /// `None` when the game is over.
    #[inline]
    pub(crate) fn player(&self, row: Row) -> Option<Player> {
        self.heads[row.index()].player
    }

    #[inline]
    pub(crate) fn lead(&self, row: Row) -> i32 {
        self.heads[row.index()].lead.into()
    }

    /// Where each choice leads. Only links that have been followed may be used.
    #[inline]
    pub(crate) fn links(&self, row: Row) -> &[Row] {
        &self.links[self.edges(row)]
    }

    /// Where a choice leads, if it has been followed.
    #[inline]
    pub(crate) fn link(&self, row: Row, choice: usize) -> Option<Row> {
        Some(self.links(row)[choice]).filter(|&next| next != Row::UNKNOWN)
    }

    /// How many real moves each choice stands for.
    #[inline]
    pub(crate) fn copies(&self, row: Row) -> &[u32] {
        &self.copies[self.edges(row)]
    }

    /// Whether there is just one real move.
    pub(crate) fn is_forced(&self, row: Row) -> bool {
        self.copies(row) == [1]
    }

    /// The choice of a uniformly random real move among those that `allowed` lets through.
    #[inline]
    pub(crate) fn random_choice(
        &self,
        row: Row,
        random: &mut Random,
        allowed: impl Fn(usize) -> bool,
    ) -> usize {
        let copies = self.copies(row).iter().enumerate();
        let weights = copies.map(|(choice, &copies)| if allowed(choice) { copies } else { 0 });
        let mut left = random.below(weights.clone().sum::<u32>() as usize) as i64;
        let mut weights = weights;
        let reached = weights.position(|weight| {
            left -= i64::from(weight);
            left < 0
        });
        reached.unwrap_or(0)
    }

    /// Adds a row whose links are not yet followed.
    pub(super) fn push(&mut self, generator: &mut MoveGenerator, image: &PositionKey) -> Row {
        let first = self.links.len() as u32;
        generator.list(image, &mut self.copies);
        self.links.resize(self.copies.len(), Row::UNKNOWN);
        let (end, lead) = (self.links.len() as u32, image.lead as i16);
        self.heads.push(RowHeader { first, end, lead, player: image.player });
        Row::from_index(self.len() - 1)
    }

    #[inline]
    pub(super) fn join(&mut self, row: Row, choice: usize, next: Row) {
        let first = self.edges(row).start;
        self.links[first + choice] = next;
    }

    pub(super) fn topological_order(&self) -> Vec<Row> {
        let followed = |row| self.links(row).iter().copied().filter(|&next| next != Row::UNKNOWN);
        let mut waiting = vec![0_u32; self.len()];
        self.rows().flat_map(followed).for_each(|next| waiting[next.index()] += 1);
        let (mut order, mut done) = (vec![Row::START], 0);
        while let Some(&row) = order.get(done) {
            for next in followed(row) {
                waiting[next.index()] -= 1;
                if waiting[next.index()] == 0 {
                    order.push(next);
                }
            }
            done += 1;
        }
        order
    }
}
