//! Where the nodes and edges of a game's graph go: in columns from left to right, in Sugiyama's way.
//!
//! Nodes stand in the even columns. An edge has a slot in every column that it crosses, the first of
//! which holds its label, so that no edge runs through a node or a label.

use crate::solver::game_tree::Tree;
use crate::support::error::{Error, Remedy, Result};

const MOST_SLOTS: usize = 300_000;
const COLUMN_GAP: f64 = 44.0;
const SLOT_GAP: f64 = 6.0;
const SWEEPS: usize = 6;

/// A rectangle, by the middle of its left side.
#[derive(Clone, Copy, Default)]
pub(super) struct LayoutBox {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: f64,
    pub(super) height: f64,
    /// The right side of its column.
    pub(super) column_end: f64,
}

pub(super) struct TreeLayout {
    /// The nodes' slots come first, in order.
    pub(super) slots: Vec<LayoutBox>,
    /// For each edge, the slots between its ends.
    pub(super) routes: Vec<std::ops::Range<usize>>,
    pub(super) width: f64,
    pub(super) height: f64,
}

impl TreeLayout {
    /// From the width and height of each node and of each edge's label.
    pub(super) fn new(tree: &Tree, nodes: &[[f64; 2]], labels: &[[f64; 2]]) -> Result<Self> {
        let sized = |[width, height]: [f64; 2]| LayoutBox { width, height, ..LayoutBox::default() };
        let mut slots: Vec<LayoutBox> = nodes.iter().copied().map(sized).collect();
        let ranks = ranks(tree);
        let mut columns = vec![Vec::new(); 2 * ranks.iter().max().unwrap_or(&0) + 1];
        ranks.iter().enumerate().for_each(|(node, rank)| columns[2 * rank].push(node));
        // Each slot's neighbours in the column before, and in the column after.
        let mut links = vec![[Vec::new(), Vec::new()]; slots.len()];
        let mut routes = Vec::new();
        for (edge, &label) in tree.edges.iter().zip(labels) {
            let first = slots.len();
            for column in &mut columns[2 * ranks[edge.from] + 1..2 * ranks[edge.to]] {
                column.push(slots.len());
                slots.push(sized(if slots.len() == first { label } else { [0.0; 2] }));
            }
            if slots.len() > MOST_SLOTS {
                return Err(Error::limit("the tree is too large to draw as SVG")
                    .with_help("the DOT format has no such limit")
                    .with_remedy(Remedy::SmallerTree));
            }
            links.resize(slots.len(), Default::default());
            let route = || first..slots.len();
            for (from, to) in [edge.from].into_iter().chain(route()).zip(route().chain([edge.to])) {
                links[from][1].push(to);
                links[to][0].push(from);
            }
            routes.push(route());
        }
        let last = columns.len() - 1;
        for sweep in 0..SWEEPS {
            for step in 0..=last {
                let column = if sweep % 2 == 0 { step } else { last - step };
                arrange(&mut columns[column], &mut slots, |slot| &links[slot][sweep % 2]);
            }
        }
        let top = slots.iter().map(|slot| slot.y - slot.height / 2.0).fold(f64::INFINITY, f64::min);
        let mut x = 0.0;
        for column in &columns {
            let column_end = x + column.iter().map(|&slot| slots[slot].width).fold(0.0, f64::max);
            for &slot in column {
                slots[slot] = LayoutBox { x, y: slots[slot].y - top, column_end, ..slots[slot] };
            }
            x = column_end + COLUMN_GAP;
        }
        let height = slots.iter().map(|slot| slot.y + slot.height / 2.0).fold(0.0, f64::max);
        Ok(Self { slots, routes, width: x - COLUMN_GAP, height })
    }
}

/// The length of the longest line to each node, so that every edge points to the right.
fn ranks(tree: &Tree) -> Vec<usize> {
    let (mut ranks, mut waiting_for) = (vec![0; tree.nodes.len()], vec![0; tree.nodes.len()]);
    tree.edges.iter().for_each(|edge| waiting_for[edge.to] += 1);
    let mut ready = vec![0];
    while let Some(node) = ready.pop() {
        for edge in &tree.edges[tree.leaving(node)] {
            ranks[edge.to] = ranks[edge.to].max(ranks[node] + 1);
            waiting_for[edge.to] -= 1;
            if waiting_for[edge.to] == 0 {
                ready.push(edge.to);
            }
        }
    }
    ranks
}

/// Puts each slot of a column as near to the mean of its neighbours as the others allow.
fn arrange<'a>(
    column: &mut Vec<usize>,
    slots: &mut [LayoutBox],
    neighbours: impl Fn(usize) -> &'a Vec<usize>,
) {
    let wish = |slot: usize| match neighbours(slot) {
        none if none.is_empty() => slots[slot].y,
        some => some.iter().map(|&other| slots[other].y).sum::<f64>() / some.len() as f64,
    };
    let mut wishes: Vec<(f64, usize)> = column.iter().map(|&slot| (wish(slot), slot)).collect();
    wishes.sort_by(|a, b| a.0.total_cmp(&b.0));
    *column = wishes.iter().map(|&(_, slot)| slot).collect();

    // Pool adjacent violators: slots that would overlap form a block, placed at the mean of their
    // targets.
    let (mut blocks, mut stacked) = (Vec::<(f64, usize)>::new(), 0.0);
    for (wish, slot) in wishes {
        slots[slot].y = stacked + slots[slot].height / 2.0;
        stacked += slots[slot].height + SLOT_GAP;
        let (mut shifts, mut count) = (wish - slots[slot].y, 1);
        while let Some(above) =
            blocks.pop_if(|above| above.0 / above.1 as f64 > shifts / count as f64)
        {
            (shifts, count) = (shifts + above.0, count + above.1);
        }
        blocks.push((shifts, count));
    }
    let shifts = blocks
        .into_iter()
        .flat_map(|(shifts, count)| std::iter::repeat_n(shifts / count as f64, count));
    column.iter().zip(shifts).for_each(|(&slot, shift)| slots[slot].y += shift);
}
