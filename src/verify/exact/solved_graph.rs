//! Every position of a game with its true margin, listed once and shared by all runs.

use crate::agents::Row;
use crate::combined::graph::{MoveGenerator, PositionGraph};
use crate::combined::{CombinedRules, PositionKey};
use crate::solver::{Value, values_in};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::text;

use super::evaluation::{BYTES_FOR_EACH_EDGE, BYTES_FOR_EACH_ROW, ValuedGraph};

/// Past this many edges it is worth estimating whether the rest will fit.
const EDGES_BEFORE_ESTIMATE: usize = 500_000;
pub(crate) const MOST_COUNTED_STATES: usize = 200_000;

/// A graph with every link followed.
pub(crate) struct SolvedGraph {
    pub(crate) graph: PositionGraph,
    order: Vec<Row>,
    margins: Vec<i16>,
    distances: Vec<u32>,
    /// For a solved graph of real positions, the row of each in the solved graph under symmetry.
    pub(crate) classes: Vec<Row>,
}

impl SolvedGraph {
    /// The positions up to symmetry, within a quarter of the memory.
    pub(crate) fn of_classes(
        generator: MoveGenerator,
        solve: impl FnOnce(&CombinedRules, &[PositionKey]) -> Result<Vec<Value>>,
        budget: &Budget,
    ) -> Result<Self> {
        let graph = list(generator, 4.0, budget)?;
        let order = graph.order();
        let (margins, distances) = margins_and_distances(&graph, &order, solve)?;
        Ok(Self { order, graph, margins, distances, classes: Vec::new() })
    }

    /// The real positions of the same game, within half of the memory.
    pub(crate) fn unfold(&self, budget: &Budget) -> Result<Self> {
        let graph = list(self.graph.generator.fork(false), 2.0, budget)?;
        let mut folder = graph.generator.fork(true);
        // Only rules whose `canonical` is no true symmetry can miss.
        let class = |row| self.graph.find(&folder.image(graph.position(row))).unwrap_or(Row::START);
        let classes: Vec<Row> = graph.adjacency.rows().map(class).collect();
        let margins = classes.iter().map(|class| self.margins[class.index()]).collect();
        let distances =
            classes.iter().filter_map(|class| self.distances.get(class.index())).copied().collect();
        Ok(Self { order: graph.order(), graph, margins, distances, classes })
    }

    pub(crate) fn valued(&self) -> ValuedGraph<'_> {
        let Self { graph, order, margins, distances, classes } = self;
        ValuedGraph { adjacency: &graph.adjacency, order, margins, distances, classes }
    }

    pub(crate) fn spell(&self, row: Row) -> String {
        self.graph.generator.rules.spell(self.graph.position(row))
    }

    /// For each of this solved graph's rows, the same position's row in a learner's graph.
    pub(crate) fn rows_in(&self, learned: &PositionGraph) -> Vec<Option<Row>> {
        let mut rows = vec![None; self.graph.adjacency.len()];
        let mut here = Vec::<Row>::with_capacity(learned.adjacency.len());
        for row in learned.adjacency.rows() {
            let origin = learned.origin(row);
            let same = here.get(origin.parent.index()).map_or(Row::START, |&parent| {
                self.graph.adjacency.links(parent)[origin.choice as usize]
            });
            here.push(same);
            rows[same.index()] = Some(row);
        }
        rows
    }
}

/// For a [`ValuedGraph`]. See [`values_in`].
pub(super) fn margins_and_distances(
    graph: &PositionGraph,
    order: &[Row],
    solve: impl FnOnce(&CombinedRules, &[PositionKey]) -> Result<Vec<Value>>,
) -> Result<(Vec<i16>, Vec<u32>)> {
    let (values, can_loop) = (values_in(graph, order, solve)?, graph.generator.game().can_loop());
    let distances = values.iter().take_while(|_| can_loop).map(|value| value.distance);
    Ok((values.iter().map(|value| value.margin as i16).collect(), distances.collect()))
}

/// Follows every link, within one part in `parts` of the memory.
fn list(generator: MoveGenerator, parts: f64, budget: &Budget) -> Result<PositionGraph> {
    let (mut graph, task) = (PositionGraph::new(generator), budget.task("positions listed", None));
    let game = graph.generator.game().clone();
    let mut estimated = game.lone().is_some();
    graph.complete(|graph| {
        let listed = graph.adjacency.len() as f64;
        let bytes = parts * graph.bytes(BYTES_FOR_EACH_ROW, BYTES_FOR_EACH_EDGE);
        task.set(graph.adjacency.len() as u64);
        if !estimated && graph.adjacency.edge_count() > EDGES_BEFORE_ESTIMATE {
            estimated = true;
            let positions = estimate(
                &mut graph.generator,
                MOST_COUNTED_STATES.min(budget.memory() as usize / 16_384),
            );
            budget.fit(positions * bytes / listed, || {
                format!("listing the {} or more positions of {game}", text::count(positions))
            })?;
        }
        budget.fit(bytes, || {
            format!("{game} has over {} positions, and listing them already", text::count(listed))
        })
    })?;
    Ok(graph)
}

/// A low estimate of the number of positions, from up to `most` states of each board.
pub(crate) fn estimate(generator: &mut MoveGenerator, most: usize) -> f64 {
    /// Turn-taking rules out some combinations of states.
    const REACHABLE: f64 = 0.25;
    let mut positions = REACHABLE;
    for board in 0..generator.game().boards().len() {
        let alike =
            |&other: &usize| generator.rules.kind_of(other) == generator.rules.kind_of(board);
        // Identical boards make a multiset under symmetry.
        let twins = if generator.symmetry() { (0..board).filter(alike).count() } else { 0 };
        positions *= (generator.count_states(board, most) + twins) as f64 / (1 + twins) as f64;
        if positions > 1e15 {
            break;
        }
    }
    positions
}
