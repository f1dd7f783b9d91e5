//! Virtual connections in Hex, by Anshelevich's H-search ("A hierarchical approach to computer
//! Hex", 2002).
//!
//! A *link* joins two points whoever moves first; a *half link* joins them if its owner does. Each
//! comes with its *carrier*, the empty cells that it needs. Two links in a row make a link through
//! a stone and a half link through an empty cell, if their carriers do not meet; half links with no
//! cell common to all make a link. Not every connection is found, but all that are found hold.

use std::collections::VecDeque;

use crate::games::boards::grid;
use crate::games::boards::word::Word;
use crate::support::cpu::with_best_instructions;

/// Between two points of which one is a side or a group, and between two empty cells.
const MOST_LINKS: [usize; 2] = [20, 4];
const MOST_HALF_LINKS: usize = 50;
/// A half link between two empty cells is only kept if its carrier is this small.
const MOST_CELLS_BETWEEN_CELLS: i32 = 3;
/// Half links are combined into links that avoid up to this many chosen cells.
const MOST_AVOIDED: u32 = 4;
/// A set of points is a `u128`.
const MOST_POINTS: usize = 128;
/// The remoteness of a cell from a side to which it has no connection.
const FAR: i32 = 24;

/// The carriers between two points. None lies within another.
#[derive(Clone, Default)]
struct Pair<W> {
    links: Vec<W>,
    half_links: Vec<W>,
    is_queued: bool,
}

/// One player's connections. Points 0 and 1 are that player's sides, then come the other groups of
/// stones, then the empty cells.
#[derive(Default)]
pub(super) struct Connections<W> {
    /// Each point's own cell, or nothing for a side or a group.
    cells: Vec<W>,
    groups: usize,
    pairs: Vec<Pair<W>>,
    /// By point: those to which it has a link that has been extended.
    linked: Vec<u128>,
    /// The links that wait to be extended, and the pairs that have new half links.
    new_links: VecDeque<(u8, u8, W)>,
    new_half_links: VecDeque<(u8, u8)>,
    /// The half links that are being combined, with a shorter list for each cell that is avoided.
    alternatives: Vec<W>,
}

/// Whether a known carrier lies within this one.
#[inline(always)]
fn is_needless<W: Word>(carriers: &[W], carrier: W) -> bool {
    carriers.iter().fold(false, |found, &known| found | (known & !carrier).is_zero())
}

#[inline(always)]
fn pair(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) - 1) / 2 + a.min(b)
}

impl<W: Word + Default> Connections<W> {
    /// Starts afresh, in the memory that it has. `groups` holds the empty neighbours of each side and
    /// group; `around` gives a cell's. For the player who `is_to_move`, a half link between the sides will do.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        groups: &[W],
        empty: W,
        around: impl Fn(W) -> W,
        is_to_move: bool,
    ) {
        self.cells.clear();
        self.cells
            .extend(groups.iter().map(|_| W::zero()).chain(empty.singles()).take(MOST_POINTS));
        let (points, pairs) = (self.cells.len(), pair(0, self.cells.len()));
        self.pairs.resize(pairs.max(self.pairs.len()), Pair::default());
        for Pair { links, half_links, is_queued } in &mut self.pairs[..pairs] {
            links.clear();
            half_links.clear();
            *is_queued = false;
        }
        self.groups = groups.len();
        self.linked.clear();
        self.linked.resize(points, 0);
        self.new_links.clear();
        self.new_half_links.clear();
        for a in 0..points {
            let touching = groups.get(a).copied().unwrap_or_else(|| around(self.cells[a]));
            for b in a + 1..points {
                if !(touching & self.cells[b]).is_zero() {
                    self.add_link(a, b, W::zero());
                }
            }
        }
        while !self.sides_are_linked() && (!is_to_move || self.threats().is_empty()) {
            if let Some((a, b, carrier)) = self.new_links.pop_front() {
                let (a, b) = (usize::from(a), usize::from(b));
                if self.pairs[pair(a, b)].links.contains(&carrier) {
                    for (start, middle) in [(a, b), (b, a)] {
                        self.extend(start, middle, carrier);
                        self.linked[middle] |= 1 << start;
                    }
                }
            } else if let Some((a, b)) = self.new_half_links.pop_front() {
                let own = &mut self.pairs[pair(a.into(), b.into())];
                own.is_queued = false;
                self.alternatives.clone_from(&own.half_links);
                self.combine((a.into(), b.into()), 0, W::zero(), W::zero());
            } else {
                break;
            }
        }
    }

    #[inline(always)]
    pub(super) fn sides_are_linked(&self) -> bool {
        !self.pairs[pair(0, 1)].links.is_empty()
    }

    /// The carriers of the ways to win by moving first. The opponent must play in all of them.
    #[inline(always)]
    pub(super) fn threats(&self) -> &[W] {
        &self.pairs[pair(0, 1)].half_links
    }

    /// Roughly how many cells an empty one needs to reach both sides, for ordering a search.
    #[inline(always)]
    pub(super) fn remoteness(&self, cell: W) -> i32 {
        let Some(point) = self.cells.iter().position(|&own| own == cell) else { return 2 * FAR };
        let to_side = |side| {
            let Pair { links, half_links, .. } = &self.pairs[pair(side, point)];
            let halves = half_links.iter().map(|carrier| 6 + carrier.count());
            links.iter().map(|carrier| carrier.count()).chain(halves).min().unwrap_or(FAR)
        };
        to_side(0) + to_side(1)
    }

    /// Joins a link from `start` to `middle` to each link onward from `middle`. A side is a stone too.
    #[inline(always)]
    fn extend(&mut self, start: usize, middle: usize, carrier: W) {
        let (key, taken) = (self.cells[middle], carrier | self.cells[start]);
        let (is_from_a_cell, mut ends) =
            (start >= self.groups, self.linked[middle] & !(1 << start));
        let is_long = !key.is_zero() && carrier.count() >= MOST_CELLS_BETWEEN_CELLS;
        // Such connections between two cells are many, and seldom of use.
        if is_from_a_cell && (middle < 2 || is_long) {
            ends &= (1 << self.groups) - 1;
        }
        for end in grid::each(ends) {
            if !(self.cells[end] & carrier).is_zero() {
                continue;
            }
            let most = if is_from_a_cell && end >= self.groups {
                MOST_CELLS_BETWEEN_CELLS
            } else {
                i32::MAX
            };
            for index in 0..self.pairs[pair(middle, end)].links.len() {
                let onward = self.pairs[pair(middle, end)].links[index];
                let whole = carrier | onward | key;
                match ((onward & taken).is_zero(), key.is_zero()) {
                    (true, true) => self.add_link(start, end, whole),
                    (true, false) if whole.count() <= most => self.add_half_link(start, end, whole),
                    _ => {}
                }
            }
        }
    }

    #[inline(always)]
    fn add_link(&mut self, a: usize, b: usize, carrier: W) {
        let links = &mut self.pairs[pair(a, b)].links;
        if !is_needless(links, carrier) {
            links.retain(|&known| !(carrier & !known).is_zero());
            if links.len() < MOST_LINKS[usize::from(a.min(b) >= self.groups)] {
                links.push(carrier);
                self.new_links.push_back((a as u8, b as u8, carrier));
            }
        }
    }

    #[inline(always)]
    fn add_half_link(&mut self, a: usize, b: usize, carrier: W) {
        let Pair { links, half_links, is_queued } = &mut self.pairs[pair(a, b)];
        if is_needless(links, carrier) || is_needless(half_links, carrier) {
            return;
        }
        half_links.retain(|&known| !(carrier & !known).is_zero());
        if half_links.len() < MOST_HALF_LINKS || a.max(b) == 1 {
            half_links.push(carrier);
            if !std::mem::replace(is_queued, true) {
                self.new_half_links.push_back((a as u8, b as u8));
            }
        }
    }

    /// Makes a link without the `avoided` cells, from the alternatives that begin at `first`. Then it tries
    /// to do without each cell of a small such link, apart from those that have been `tried`. So the links
    /// that it finds differ where that matters (Pawlewicz, Hayward, Henderson and Arneson, 2015).
    fn combine(&mut self, (a, b): (usize, usize), first: usize, avoided: W, mut tried: W) {
        with_best_instructions(
            #[inline(always)]
            || {
                let (usable, end) = (&self.alternatives[first..], self.alternatives.len());
                let avoids = |carrier: &&W| (**carrier & avoided).is_zero();
                if !usable.iter().fold(!W::zero(), |common, &it| common & it).is_zero() {
                    return;
                }
                if !self.pairs[pair(a, b)].links.iter().any(|it| avoids(&it)) {
                    self.add_link(a, b, small_union(usable));
                }
                while avoided.count_ones() < MOST_AVOIDED
                    && let links = self.pairs[pair(a, b)].links.iter().filter(avoids)
                    && let Some(fewest) = least(links.map(|&it| it & !tried), W::count)
                    && !fewest.is_zero()
                {
                    let cell = fewest.first();
                    tried |= cell;
                    for at in first..end {
                        let carrier = self.alternatives[at];
                        self.alternatives.extend((carrier & cell).is_zero().then_some(carrier));
                    }
                    if self.alternatives.len() > end + 1 {
                        self.combine((a, b), end, avoided | cell, tried);
                    }
                    self.alternatives.truncate(end);
                }
            },
        );
    }
}

/// `min_by_key`, in a form that is inlined.
#[inline(always)]
fn least<W: Word>(carriers: impl Iterator<Item = W>, cost: impl Fn(W) -> i32) -> Option<W> {
    let mut best = (i32::MAX, None);
    for carrier in carriers {
        best = if cost(carrier) < best.0 { (cost(carrier), Some(carrier)) } else { best };
    }
    best.1
}

/// The cells of some of these half links, which together must have none in common.
#[inline(always)]
fn small_union<W: Word>(half_links: &[W]) -> W {
    let (mut union, mut common) = (W::zero(), !W::zero());
    while let helping = half_links.iter().copied().filter(|&it| !(common & !it).is_zero())
        && let Some(next) = least(helping, |it| 2 * (it & !union).count() + (it & common).count())
    {
        (union, common) = (union | next, common & next);
    }
    union
}
