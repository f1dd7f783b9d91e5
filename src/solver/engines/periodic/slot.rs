//! One board of a combination, whatever the sizes of its heaps.

use std::sync::Arc;

use ndarray::Dimension;

use crate::game::Board;
use crate::games::operators::part::Part;
use crate::games::operators::sum::Sum;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::{DagCompiler, GameNode};
use crate::theory::heaps::bounded::Heap;

#[derive(Clone)]
pub(crate) enum Slot {
    Fixed(GameNode),
    Heap(Heap),
    /// The window argument holds for each heap of a sum too: while it has a move, the board is open.
    Sum(Arc<SumOfHeaps>),
}

pub(crate) struct SumOfHeaps {
    pub(crate) heaps: Vec<Heap>,
    /// Its other terms.
    pub(crate) others: Vec<Board>,
    pub(crate) is_misere: bool,
}

impl Slot {
    pub(super) fn heaps(&self) -> &[Heap] {
        match self {
            Self::Fixed(_) => &[],
            Self::Heap(heap) => std::slice::from_ref(heap),
            Self::Sum(sum) => &sum.heaps,
        }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Fixed(one), Self::Fixed(other)) => one == other,
            (Self::Heap(one), Self::Heap(other)) => one == other,
            (Self::Sum(one), Self::Sum(other)) => Arc::ptr_eq(one, other),
            _ => false,
        }
    }

    /// Sums share no states, so each size lists its own.
    pub(super) fn states_in_sums(&self, lengths: &[u64]) -> f64 {
        let Self::Sum(sum) = self else { return 0.0 };
        let own =
            sum.heaps.iter().zip(lengths).map(|(it, &sizes)| sizes as f64 * it.phases() as f64);
        let others = sum.others.iter().map(|board| board.size().states);
        own.map(|states| states * states / 2.0).chain(others).product()
    }

    /// The node of each state: of each phase of each size below `lengths`, the last heap's changing
    /// fastest.
    pub(super) fn nodes(
        &self,
        lengths: &[u64],
        compiler: &mut DagCompiler,
        budget: &Budget,
    ) -> Result<Vec<GameNode>> {
        let states = |(heap, &sizes): (&Heap, &u64)| {
            Vec::from_iter((0..sizes).flat_map(|tokens| heap.boards(tokens)))
        };
        match self {
            Self::Fixed(node) => Ok(compiler.dag.reachable(&[*node])),
            Self::Heap(heap) => {
                let boards = (0..lengths[0]).flat_map(|tokens| heap.boards(tokens));
                boards.map(|board| compiler.compile(&board, budget)).collect()
            }
            Self::Sum(sum) => {
                let axes = Vec::from_iter(sum.heaps.iter().zip(lengths).map(states));
                let node = |cell: ndarray::IxDyn| {
                    let heaps = axes.iter().zip(cell.slice()).map(|(axis, &at)| &axis[at]);
                    let term = |board: &Board| Part::normal(board.clone(), "a term of a sum");
                    let board =
                        Sum::board(heaps.chain(&sum.others).map(term).collect::<Result<_>>()?);
                    compiler
                        .compile_apart(&if sum.is_misere { board.misere() } else { board }, budget)
                };
                ndarray::indices(Vec::from_iter(axes.iter().map(Vec::len)))
                    .into_iter()
                    .map(node)
                    .collect()
            }
        }
    }
}
