//! A dense table over the product of some boards' nodes.

mod axis;
mod cell;
mod kernel;
mod layers;
mod plan;
#[cfg(test)]
mod tests;

pub(crate) use kernel::Instructions;
pub(crate) use plan::Plan;

use std::sync::Arc;

use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::text;
use crate::theory::dag::{GameDag, GameNode};
use axis::{Product, Shape};
use cell::Width;
use layers::{Filled, Order, TableFill};

/// Which layers a table must still hold once it is filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    All,
    /// As many as fit, from the start of the game on.
    Deepest,
}

/// The margin still to be won from every combination of nodes, one node for each board.
pub(crate) struct Table {
    inner: Product,
    outer: Product,
    slots: Vec<u32>,
    /// By board.
    shapes: Vec<Arc<Shape>>,
    cells: Box<dyn Filled>,
    bytes: usize,
}

impl Table {
    /// For each board, the table holds every node that play can reach from any of its `roots`.
    pub(crate) fn fill(dag: &GameDag, roots: &[Vec<GameNode>], budget: &Budget) -> Result<Self> {
        Self::fill_plan(
            &Plan::new(dag, roots, budget.memory()),
            Keep::All,
            Instructions::chosen()?,
            budget,
        )
    }

    pub(crate) fn fill_plan(
        plan: &Plan,
        keep: Keep,
        instructions: Instructions,
        budget: &Budget,
    ) -> Result<Self> {
        let what = || format!("a table of {} cells", text::count(plan.cells()));
        let room = budget.memory() as f64 - plan.overhead();
        if keep == Keep::All || room < 0.0 {
            budget.fit(plan.bytes(), what)?;
        }
        if plan.rows().max(plan.cells() / plan.rows()) > f64::from(u32::MAX) {
            return Err(Error::limit(format!("{} is more than this engine can index", what())));
        }
        let [inner, outer] = plan.products();
        let order = Order::new(&outer);
        let (width, all) = (plan.width.bytes() as f64, order.all_cells(inner.len()));
        let needed = if keep == Keep::All {
            all
        } else {
            order.fewest_cells(inner.len(), outer.longest_drop())
        };
        let capacity = ((room / width) as usize).clamp(needed, all);
        if keep == Keep::Deepest {
            budget.fit(needed as f64 * width + plan.overhead(), what)?;
        }
        let filling = TableFill {
            inner: &inner,
            outer: &outer,
            order: &order,
            capacity,
            instructions,
            budget,
        };
        let cells = match (plan.width, plan.impartial) {
            (Width::One, true) => filling.run::<u8, 1>(),
            (Width::One, false) => filling.run::<u8, 2>(),
            (Width::Two, true) => filling.run::<u16, 1>(),
            (Width::Two, false) => filling.run::<u16, 2>(),
            (Width::Four, _) => filling.run::<u32, 2>(),
        }?;
        let bytes = (capacity as f64 * width + plan.overhead()) as usize;
        Ok(Self { inner, outer, slots: order.slots, shapes: plan.shapes(), cells, bytes })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Player 1's points minus Player 2's from here on, when it is `player`'s turn.
    /// In some order, each node must be reachable from its board's roots.
    #[inline]
    pub(crate) fn margin(&self, nodes: &[GameNode], player: Player) -> i32 {
        self.find(nodes, player).expect("the table holds all that its roots reach")
    }

    /// The same for any nodes; `None` if they are not in the table.
    #[inline]
    pub(crate) fn find(&self, nodes: &[GameNode], player: Player) -> Option<i32> {
        self.get(nodes, player).or_else(|| self.get(&self.rearranged(nodes)?, player))
    }

    /// The nodes in an order that gives every board one that it can have.
    #[cold]
    fn rearranged(&self, nodes: &[GameNode]) -> Option<Vec<GameNode>> {
        let mut seated = vec![None; nodes.len()];
        let all =
            nodes.iter().all(|&node| self.seat(node, &mut seated, &mut vec![false; nodes.len()]));
        if all { seated.into_iter().collect() } else { None }
    }

    /// Finds a board for `node`, moving others on where it must.
    fn seat(&self, node: GameNode, seated: &mut [Option<GameNode>], tried: &mut [bool]) -> bool {
        (0..seated.len()).any(|board| {
            let free = self.shapes[board].number(node).is_some()
                && !std::mem::replace(&mut tried[board], true)
                && seated[board].is_none_or(|other| self.seat(other, seated, tried));
            if free {
                seated[board] = Some(node);
            }
            free
        })
    }

    /// The same for one order, or `None` where the table does not reach or has been freed.
    #[inline]
    pub(crate) fn get(&self, nodes: &[GameNode], player: Player) -> Option<i32> {
        let ((row, depth), (column, _)) = (self.outer.locate(nodes)?, self.inner.locate(nodes)?);
        self.cells.margin(depth, self.slots[row] as usize * self.inner.len() + column, player)
    }
}
