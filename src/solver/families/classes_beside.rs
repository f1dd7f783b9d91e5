//! The classes of some boards beside a fixed number of others, from a table of every combination.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::game::{Board, Player};
use crate::solver::engines::table::Table;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::classes::{Classes, Ruleset, Status};
use crate::theory::dominance::Reduced;
use crate::theory::multisets::next_multiset;

impl Classes {
    /// Two positions share a class if they have the same margin beside any `others` or fewer.
    pub(crate) fn beside(sets: Vec<Vec<Board>>, others: usize, budget: &Budget) -> Result<Self> {
        let mut classes = Self::new(sets.iter().cloned().map(Ruleset::Boards).collect());
        for (index, boards) in sets.iter().enumerate() {
            let nodes =
                boards.iter().map(|board| Ok(vec![classes.compiler.compile(board, budget)?]));
            classes.listed[index] = nodes.collect::<Result<_>>()?;
        }
        let positions = classes.open_positions()?;
        let merged = Reduced::of_impartial(&classes.compiler.dag);
        let images: IndexSet<_> = positions.iter().map(|&node| merged.image(node)).collect();
        let (dag, order) = (&merged.dag, Vec::from_iter(images.iter().copied()));
        let table = Table::fill(dag, &vec![order.clone(); others + 1], budget)?;
        // A finished board stands for none.
        let (choices, mut chosen) = (dag.reachable(&order), vec![0; others]);
        let (mut class_of, mut split) = (vec![0; order.len()], FxHashMap::default());
        let task = budget.task("combinations compared", None);
        loop {
            budget.check()?;
            task.add(1);
            let mut boards: Vec<_> = chosen.iter().chain([&0]).map(|&at| choices[at]).collect();
            split.clear();
            for (class, &node) in class_of.iter_mut().zip(&order) {
                boards[others] = node;
                let next = split.len();
                *class = *split.entry((*class, table.margin(&boards, Player::One))).or_insert(next);
            }
            if !next_multiset(&mut chosen, choices.len()) {
                break;
            }
        }
        classes.partition.classes = vec![Vec::new(); split.len()];
        let class = |node| Some((node, class_of[images.get_index_of(&merged.image(node))?]));
        classes.partition.class_of = positions.into_iter().filter_map(class).collect();
        classes.partition.beside = others;
        classes.status = Status::NoRule("none is sought for a fixed number of boards".to_owned());
        Ok(classes)
    }
}
