//! Virtual connections in Hex, by Anshelevich's H-search ("A hierarchical approach to computer
//! Hex", 2002).
//!
//! A *link* joins two points whoever moves first; a *half link* joins them if its owner does. Each
//! comes with its *carrier*, the empty cells that it needs. Two links in a row make a link through
//! a stone and a half link through an empty cell, if their carriers do not meet; half links with no
//! cell common to all make a link. Not every connection is found, but all that are found hold.

use smallvec::SmallVec;

use crate::games::boards::grid::{self, Cells};

const MOST_LINKS: usize = 4;
const MOST_HALF_LINKS: usize = 12;
/// How many half links may be combined.
const MOST_ALTERNATIVES: usize = 3;

/// One player's connections. Points 0 and 1 are that player's sides, then come the other groups of
/// stones, then the empty cells.
#[derive(Default)]
pub(super) struct Connections {
    /// Each point's own cell, or nothing for a side or a group.
    cells: Vec<Cells>,
    links: Vec<SmallVec<[Cells; MOST_LINKS]>>,
    half_links: Vec<Vec<Cells>>,
    queue: std::collections::VecDeque<(usize, usize, Cells)>,
}

/// Whether no known carrier lies within this one.
fn admit(carriers: &[Cells], carrier: Cells) -> bool {
    carriers.iter().all(|known| known & !carrier != 0)
}

impl Connections {
    /// Starts afresh, in the memory that it has. `groups` holds the empty neighbours of each side and
    /// group; `around` gives a cell's.
    pub(super) fn search(
        &mut self,
        groups: &[Cells],
        empty: Cells,
        around: impl Fn(Cells) -> Cells,
    ) {
        self.cells.clear();
        self.cells.resize(groups.len(), 0);
        self.cells.extend(grid::each(empty).map(|cell| 1 << cell));
        let pairs = self.cells.len() * self.cells.len();
        self.links.resize(pairs.max(self.links.len()), SmallVec::new());
        self.half_links.resize(self.links.len(), Vec::new());
        self.links[..pairs].iter_mut().for_each(SmallVec::clear);
        self.half_links[..pairs].iter_mut().for_each(Vec::clear);
        self.queue.clear();
        for a in 0..self.cells.len() {
            let touching = groups.get(a).copied().unwrap_or_else(|| around(self.cells[a]));
            for b in a + 1..self.cells.len() {
                if touching & self.cells[b] != 0 {
                    self.add_link(a, b, 0);
                }
            }
        }
        while !self.sides_are_linked()
            && let Some((a, b, carrier)) = self.queue.pop_front()
        {
            if self.links[self.pair(a, b)].contains(&carrier) {
                self.extend(a, b, carrier);
                self.extend(b, a, carrier);
            }
        }
    }

    pub(super) fn sides_are_linked(&self) -> bool {
        !self.links[self.pair(0, 1)].is_empty()
    }

    /// The carriers of the ways to win by moving first. The opponent must play in all of them.
    pub(super) fn threats(&self) -> &[Cells] {
        &self.half_links[self.pair(0, 1)]
    }

    /// Roughly how many cells an empty one needs to reach both sides, for ordering a search.
    pub(super) fn remoteness(&self, cell: Cells) -> u32 {
        let point = self.cells.iter().position(|&own| own == cell).unwrap_or(0);
        let to_side = |side| {
            let pair = self.pair(side, point);
            let links = self.links[pair].iter().map(|carrier| carrier.count_ones());
            let halves = self.half_links[pair].iter().map(|carrier| 6 + carrier.count_ones());
            links.chain(halves).min().unwrap_or(24)
        };
        to_side(0) + to_side(1)
    }

    fn pair(&self, a: usize, b: usize) -> usize {
        a.min(b) * self.cells.len() + a.max(b)
    }

    /// Joins a link from `start` to `middle` to each link onward from `middle`.
    fn extend(&mut self, start: usize, middle: usize, carrier: Cells) {
        if middle < 2 {
            return;
        }
        let taken = carrier | self.cells[start];
        for end in 0..self.cells.len() {
            if end == start || end == middle || self.cells[end] & carrier != 0 {
                continue;
            }
            let pair = self.pair(middle, end);
            for index in 0..self.links[pair].len() {
                let onward = self.links[pair][index];
                match (onward & taken, self.cells[middle]) {
                    (0, 0) => self.add_link(start, end, carrier | onward),
                    (0, key) => self.add_half_link(start, end, carrier | onward | key),
                    _ => {}
                }
            }
        }
    }

    fn add_link(&mut self, a: usize, b: usize, carrier: Cells) {
        let pair = self.pair(a, b);
        let links = &mut self.links[pair];
        if admit(links, carrier) {
            links.retain(|known| carrier & !*known != 0);
            if links.len() < MOST_LINKS {
                links.push(carrier);
                self.queue.push_back((a, b, carrier));
            }
        }
    }

    fn add_half_link(&mut self, a: usize, b: usize, carrier: Cells) {
        let pair = self.pair(a, b);
        if !admit(&self.links[pair], carrier) || !admit(&self.half_links[pair], carrier) {
            return;
        }
        let mut others = std::mem::take(&mut self.half_links[pair]);
        others.retain(|known| carrier & !known != 0);
        if others.iter().fold(carrier, |common, other| common & other) == 0 {
            self.combine((a, b), &others, carrier, carrier, MOST_ALTERNATIVES);
        }
        if others.len() < MOST_HALF_LINKS || a.max(b) == 1 {
            others.push(carrier);
        }
        self.half_links[pair] = others;
    }

    /// Adds to some half links, which use `union` and share `common`, until they share nothing.
    fn combine(
        &mut self,
        ends: (usize, usize),
        others: &[Cells],
        union: Cells,
        common: Cells,
        more: usize,
    ) {
        for (index, other) in others.iter().enumerate().take(MOST_HALF_LINKS) {
            if common & other == 0 {
                self.add_link(ends.0, ends.1, union | other);
            } else if more > 1 && common & !other != 0 {
                self.combine(ends, &others[index + 1..], union | other, common & other, more - 1);
            }
        }
    }
}
