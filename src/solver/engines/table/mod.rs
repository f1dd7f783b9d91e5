//! A dense table over the product of some boards' forms.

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
use crate::theory::dag::{Form, Forms};
use axis::{Product, Shape};
use cell::Width;
use layers::{Filled, Filling, Order};

/// Which layers a table must still hold once it is filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    All,
    /// As many as fit, from the start of the game on.
    Deepest,
}

/// The margin still to be won from every combination of forms, one form for each board.
pub(crate) struct Table {
    inner: Product,
    outer: Product,
    slots: Vec<u32>,
    /// By board.
    shapes: Vec<Arc<Shape>>,
    cells: Box<dyn Filled>,
}

impl Table {
    /// For each board, the table holds every form that play can reach from any of its `roots`.
    pub(crate) fn fill(forms: &Forms, roots: &[Vec<Form>], budget: &Budget) -> Result<Self> {
        Self::fill_plan(
            &Plan::new(forms, roots, budget.memory()),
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
        let filling =
            Filling { inner: &inner, outer: &outer, order: &order, capacity, instructions, budget };
        let cells = match (plan.width, plan.impartial) {
            (Width::One, true) => filling.run::<u8, 1>(),
            (Width::One, false) => filling.run::<u8, 2>(),
            (Width::Two, true) => filling.run::<u16, 1>(),
            (Width::Two, false) => filling.run::<u16, 2>(),
            (Width::Four, _) => filling.run::<u32, 2>(),
        }?;
        Ok(Self { inner, outer, slots: order.slots, shapes: plan.shapes(), cells })
    }

    /// Player 1's points minus Player 2's from here on, when it is `player`'s turn.
    /// In some order, each form must be reachable from its board's roots.
    #[inline]
    pub(crate) fn margin(&self, forms: &[Form], player: Player) -> i32 {
        self.find(forms, player).expect("the table holds all that its roots reach")
    }

    /// The same for any forms; `None` if they are not in the table.
    #[inline]
    pub(crate) fn find(&self, forms: &[Form], player: Player) -> Option<i32> {
        self.get(forms, player).or_else(|| self.get(&self.rearranged(forms)?, player))
    }

    /// The forms in an order that gives every board one that it can have.
    #[cold]
    fn rearranged(&self, forms: &[Form]) -> Option<Vec<Form>> {
        let mut seated = vec![None; forms.len()];
        let all =
            forms.iter().all(|&form| self.seat(form, &mut seated, &mut vec![false; forms.len()]));
        if all { seated.into_iter().collect() } else { None }
    }

    /// Finds a board for `form`, moving others on where it must.
    fn seat(&self, form: Form, seated: &mut [Option<Form>], tried: &mut [bool]) -> bool {
        (0..seated.len()).any(|board| {
            let free = self.shapes[board].number(form).is_some()
                && !std::mem::replace(&mut tried[board], true)
                && seated[board].is_none_or(|other| self.seat(other, seated, tried));
            if free {
                seated[board] = Some(form);
            }
            free
        })
    }

    /// The same for one order, or `None` where the table does not reach or has been freed.
    #[inline]
    pub(crate) fn get(&self, forms: &[Form], player: Player) -> Option<i32> {
        let ((row, depth), (column, _)) = (self.outer.locate(forms)?, self.inner.locate(forms)?);
        self.cells.margin(depth, self.slots[row] as usize * self.inner.len() + column, player)
    }
}
