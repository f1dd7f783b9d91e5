//! Only the positions that one policy can reach, which may be very few of the game's.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::cycles::{Lasso, costly_cycle};
use super::evaluation::{BYTES_FOR_EACH_ROW, Evaluation, ValuedGraph, bit};
use super::solved_graph::margins_and_distances;
use crate::combined::graph::{Line, PositionGraph, PositionSet, Row};
use crate::combined::{CombinedRules, Outcome, PositionKey};
use crate::game::Player;
use crate::solver::Value;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::text;
use crate::verify::query::PolicyQuery;

/// The links that are followed between two looks at the budget.
const STRIDE: usize = 64;
/// Fewer are followed where the rows that they add would have about this many moves.
const MOVES_IN_A_STRIDE: usize = 1 << 17;

/// The rows of a query's graph, with what an evaluation needs of each.
pub(crate) struct ReachableGraph<'q, 'a> {
    query: &'q mut PolicyQuery<'a>,
    margins: Vec<i16>,
    /// See [`ValuedGraph::distances`].
    distances: Vec<u32>,
    /// For each row, the seats from which it is reached.
    seats: Vec<u8>,
    /// For each edge; filled where the policy moves.
    weights: Vec<f64>,
    order: Vec<Row>,
    /// See [`ValuedGraph::classes`].
    classes: Vec<Row>,
    limit: Option<Limit>,
    /// The rows in which the policy has moved, and the choices that it might make in them.
    support: [usize; 2],
}

/// For a graph that is only tried.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub(crate) rows: f64,
    /// Whether to go on with a policy that mixes its moves, and so reaches most of the game.
    pub(crate) may_mix: bool,
}

impl Limit {
    /// So many spare choices are no sign yet.
    const FEW_CHOICES: usize = 2000;

    fn check(self, rows: usize, [turns, choices]: [usize; 2]) -> Result<()> {
        let mixes = choices > Self::FEW_CHOICES + turns * 3 / 2;
        match rows as f64 > self.rows || mixes && !self.may_mix {
            true => Err(Error::limit("the policy reaches too many positions")),
            false => Ok(()),
        }
    }
}

/// A game that a policy ends below the true outcome.
#[derive(Clone)]
pub(crate) struct Defeat {
    pub(crate) seat: Player,
    pub(crate) line: Line,
}

impl<'q, 'a> ReachableGraph<'q, 'a> {
    fn new(query: &'q mut PolicyQuery<'a>) -> Self {
        query.graph.clear();
        let (margins, distances, seats, weights, order, classes) = Default::default();
        Self {
            query,
            margins,
            distances,
            seats,
            weights,
            order,
            classes,
            limit: None,
            support: [0; 2],
        }
    }

    /// All that the policy can reach from either seat, unless that is beyond the `limit`.
    pub(crate) fn whole(
        query: &'q mut PolicyQuery<'a>,
        limit: Option<Limit>,
        solve: impl FnOnce(&CombinedRules, &[PositionKey]) -> Result<Vec<Value>>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut reachable = Self { limit, ..Self::new(query) };
        for seat in Player::BOTH {
            reachable.grow(seat, None, budget)?;
        }
        let graph = &reachable.query.graph;
        reachable.order = graph.order();
        (reachable.margins, reachable.distances) =
            margins_and_distances(graph, &reachable.order, solve)?;
        Ok(reachable)
    }

    /// Lets rows that are images of one another count once, as in a policy file.
    pub(crate) fn with_classes(self, budget: &Budget) -> Result<Self> {
        let graph = &self.query.graph;
        let (mut generator, mut images) = (graph.generator.fork(true), PositionSet::default());
        let class = |row| {
            budget.check()?;
            Ok(Row::from_index(images.insert(generator.image(graph.position(row))).0))
        };
        Ok(Self { classes: graph.adjacency.rows().map(class).collect::<Result<_>>()?, ..self })
    }

    pub(crate) fn graph(&self) -> &PositionGraph {
        &self.query.graph
    }

    pub(crate) fn evaluation(&self, budget: &Budget) -> Evaluation<'_> {
        let Self { query, order, margins, distances, weights: all, classes, .. } = self;
        let adjacency = &query.graph.adjacency;
        let valued = ValuedGraph { adjacency, order, margins, distances, classes };
        Evaluation::walk(valued, budget, |row, weights| {
            weights.copy_from_slice(&all[adjacency.edges(row)])
        })
    }

    /// Makes room for the rows that are new, and if asked looks up their margins.
    fn note_new_rows(&mut self, is_valued: bool) -> Result<()> {
        let graph = &self.query.graph;
        self.seats.resize(graph.adjacency.len(), 0);
        self.weights.resize(graph.adjacency.edge_count(), 0.0);
        if is_valued {
            let new = (self.margins.len()..graph.adjacency.len()).map(Row::from_index);
            let new = Vec::from_iter(new.map(|row| graph.position(row).clone()));
            self.margins
                .extend(self.query.values_of(&new)?.iter().map(|value| value.margin as i16));
        }
        Ok(())
    }

    /// Asks the policy about those of the rows in which it moves.
    fn weigh(&mut self, rows: impl Iterator<Item = Row>, seat: Player) -> Result<()> {
        let graph = &self.query.graph;
        let own = Vec::from_iter(rows.filter(|&row| graph.adjacency.player(row) == Some(seat)));
        let mut given = &self.query.weigh_rows(&own)?[..];
        for row in own {
            let weights = &mut self.weights[self.query.graph.adjacency.edges(row)];
            weights.copy_from_slice(given.split_off(..weights.len()).unwrap_or_default());
        }
        Ok(())
    }

    /// Adds what the policy can reach in a seat, nearest first. With a `floor`, it stops at a row
    /// whose true value for that seat is lower, and returns it.
    fn grow(&mut self, seat: Player, floor: Option<i32>, budget: &Budget) -> Result<Option<Row>> {
        self.note_new_rows(floor.is_some())?;
        let mut queue = VecDeque::from([Row::START]);
        let (mut possible, mut images) = (Vec::new(), Vec::new());
        // The rows at the front of the queue whose weights are already known.
        let mut weighed = 0;
        while !queue.is_empty() {
            if weighed == 0 {
                weighed = queue.len().min(self.query.batch_size());
                self.weigh(queue.range(..weighed).copied(), seat)?;
            }
            let row = queue.pop_front().expect("the queue is not empty");
            weighed -= 1;
            let adjacency = &self.query.graph.adjacency;
            let (edges, own) = (adjacency.edges(row), adjacency.player(row) == Some(seat));
            let is_possible = |&choice: &usize| !own || self.weights[edges.start + choice] > 0.0;
            possible.clear();
            possible.extend((0..edges.len()).filter(is_possible));
            if own {
                self.support = [self.support[0] + 1, self.support[1] + possible.len()];
                self.limit.map_or(Ok(()), |limit| limit.check(self.seats.len(), self.support))?;
            }
            for choices in
                possible.chunks((MOVES_IN_A_STRIDE / edges.len().max(1)).clamp(1, STRIDE))
            {
                self.query.graph.extend_all(row, choices, &mut images);
                self.note_new_rows(floor.is_some())?;
                for &choice in choices {
                    let next = self.query.graph.adjacency.links(row)[choice];
                    let value = || i32::from(self.margins[next.index()]).signum() * seat.sign();
                    if floor.is_some_and(|floor| value() < floor) {
                        return Ok(Some(next));
                    }
                    if self.seats[next.index()] & bit(seat) == 0 {
                        self.seats[next.index()] |= bit(seat);
                        queue.push_back(next);
                    }
                }
                budget.fit(2.0 * self.query.graph.bytes(40 + BYTES_FOR_EACH_ROW, 24), || {
                    let positions = text::count(self.seats.len() as f64);
                    format!(
                        "the policy can reach over {positions} positions, and checking them already"
                    )
                })?;
            }
        }
        Ok(None)
    }

    /// The game through `slip`, finished with the opponent's best moves and the policy's worst.
    fn defeat(&mut self, seat: Player, slip: Row) -> Result<Lasso> {
        let query = &mut *self.query;
        let mut way: Vec<usize> = query.graph.way_back(slip).collect();
        way.reverse();
        let (mut here, mut met, first) =
            (query.graph.position(slip).clone(), PositionSet::default(), way.len());
        while let Some(mover) = here.player {
            if let (since, false) = met.insert(here.clone()) {
                let cycle = way.split_off(first + since);
                return Ok((way, cycle));
            }
            let (weights, values) = (query.weigh(&here)?, query.values(&here)?);
            let possible =
                (0..values.len()).filter(|&choice| mover != seat || weights[choice] > 0.0);
            let harm = |&choice: &usize| Reverse(values[choice].merit(seat.opponent(), here.lead));
            way.push(possible.min_by_key(harm).unwrap_or(0));
            here = query.graph.generator.step(&here, way[way.len() - 1]);
        }
        Ok((way, Vec::new()))
    }

    /// Once all that the policy reaches in a seat is known, a cycle that ends below `floor`.
    fn cycle(&self, seat: Player, floor: i32) -> Option<Lasso> {
        let adjacency = &self.query.graph.adjacency;
        let followed = |row| {
            let each = 0..adjacency.links(row).len();
            each.filter_map(move |choice| Some((choice, adjacency.link(row, choice)?)))
        };
        self.query
            .graph
            .generator
            .game()
            .can_loop()
            .then(|| costly_cycle(adjacency, seat, floor, followed))?
    }
}

/// The worst outcome that the policy can suffer in each seat, and a defeat in a `judged` one, if any. It stops
/// at the first mistake, and a seat that is lost anyway costs nothing.
pub(crate) fn probe(
    query: &mut PolicyQuery<'_>,
    judged: Option<Player>,
    budget: &Budget,
) -> Result<([Outcome; 2], Option<Defeat>)> {
    let start = query.rules().start();
    let (mut guaranteed, mut defeat) = ([Outcome::of_margin(query.margin(&start)?); 2], None);
    for seat in Player::BOTH {
        let worst = &mut guaranteed[seat.index()];
        while worst.value_for(seat) > -1 {
            let (mut reachable, floor) = (ReachableGraph::new(query), worst.value_for(seat));
            let is_wanted = defeat.is_none() && judged.is_none_or(|judged| judged == seat);
            let (margin, lasso) = match reachable.grow(seat, Some(floor), budget)? {
                Some(slip) => {
                    let lasso = is_wanted.then(|| reachable.defeat(seat, slip)).transpose()?;
                    (reachable.margins[slip.index()].into(), lasso)
                }
                None => {
                    let Some(lasso) = reachable.cycle(seat, floor) else { break };
                    let adjacency = &reachable.graph().adjacency;
                    let entry = lasso
                        .0
                        .iter()
                        .fold(Row::START, |row, &choice| adjacency.links(row)[choice]);
                    (adjacency.lead(entry), Some(lasso).filter(|_| is_wanted))
                }
            };
            *worst = Outcome::of_margin(margin);
            if let Some((way, cycle)) = lasso {
                defeat = Some(Defeat { seat, line: query.graph.generator.real_line(&way, &cycle) });
            }
        }
    }
    Ok((guaranteed, defeat))
}
