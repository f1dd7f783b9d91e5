//! The listed boards or terms beside a large board, as one graph.

use std::sync::Arc;

use super::board_bounds::BoardBounds;
use crate::game::company::{Company, CompanyGraph};
use crate::game::{Player, PointRule};
use crate::solver::engines::combinations::{Combinations, Multiset};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::hash;
use crate::theory::dag::GameDag;

/// A graph that needs more would take longer to list than it is likely to save.
const MOST_BYTES: u64 = 16 << 20;
const BYTES_A_NODE: f64 = 400.0;

/// The graph grows with the questions.
#[derive(Default)]
pub(super) struct Companies {
    starts: Vec<Multiset>,
    listed: Option<(Combinations, Arc<CompanyGraph>)>,
    too_large: Vec<Multiset>,
}

impl Companies {
    /// `None` if the company is too large. A sum has neither `bounds`, by node, nor a rule.
    pub(super) fn at(
        &mut self,
        dag: &GameDag,
        nodes: Multiset,
        scoring: Option<(&[BoardBounds], PointRule)>,
        budget: &Budget,
    ) -> Result<Option<Company>> {
        let find = |listed: &Option<(Combinations, Arc<CompanyGraph>)>| {
            let (all, graph) = listed.as_ref()?;
            let node = all.number(nodes.clone())? as u32;
            Some(Company { graph: Arc::clone(graph), node, rule: scoring.map(|it| it.1) })
        };
        if find(&self.listed).is_none() && !self.too_large.contains(&nodes) {
            let starts = self.starts.iter().chain([&nodes]).cloned();
            let small = &budget.with_memory(MOST_BYTES.min(budget.memory() / 16));
            match budget.unless_too_large(Combinations::list(dag, starts, BYTES_A_NODE, small))? {
                Some(all) => {
                    let graph = graph_of(&all, dag, scoring.map(|it| it.0));
                    self.listed = Some((all, Arc::new(graph)));
                    self.starts.push(nodes.clone());
                }
                None => self.too_large.push(nodes.clone()),
            }
        }
        Ok(find(&self.listed))
    }

    pub(super) fn bytes(&self) -> usize {
        self.listed.as_ref().map_or(0, |(_, graph)| 2 * graph.bytes())
    }
}

fn graph_of(all: &Combinations, dag: &GameDag, bounds: Option<&[BoardBounds]>) -> CompanyGraph {
    let mut graph = CompanyGraph::default();
    for number in 0..all.len() {
        let nodes = all.nodes(number);
        let least = [0, 1].map(|side| {
            let each = || nodes.iter().filter_map(|node| bounds?.get(node.index()));
            let second: i32 = each().map(|it| i32::from(it.least[side])).sum();
            [second, second + each().map(|it| i32::from(it.surplus[side])).max().unwrap_or(0)]
        });
        let moves = Player::BOTH.map(|player| all.exits(dag, number, player));
        graph.add(hash::wide(&nodes), moves, least, bounds.is_none());
    }
    graph
}
