//! Positions and policies, written out as rows.

use std::io::Write;
use std::path::Path;

use serde::Serialize;

use super::read::SEATS;
use crate::agents::{Baseline, Row};
use crate::combined::Outcome;
use crate::combined::graph::{MoveGenerator, PositionGraph};
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::io::csv_reader::{guard, io_error};
use crate::support::limits::Limits;
use crate::verify::assessment::evaluate_in;
use crate::verify::exact::evaluation::Evaluation;
use crate::verify::policy::Strategy;
use crate::verify::{Policy, Verifier};

/// A symmetric policy is written for every image of each position, as long as the game has no more
/// positions than this up to symmetry. Beyond, one image stands for all under the column `symmetry`.
const MOST_UNFOLDED: usize = 200_000;
const MOST_UNFOLDED_COMPACTLY: usize = 3_000;

/// One legal move of one reachable position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PositionRow {
    /// The position, as [`Position`](crate::combined::Position) writes it.
    pub position: String,
    /// Who moves: 1 or 2.
    pub player: usize,
    /// The move's name.
    #[serde(rename = "move")]
    pub name: String,
    /// The position after it.
    pub next: String,
    /// The true outcome after the move.
    pub outcome: Outcome,
    /// Whether the move keeps the outcome.
    pub optimal: bool,
    /// In a game that can loop: the [distance](crate::solver::Solution::distance) after the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<u32>,
}

impl Verifier {
    /// Every move of every reachable position, those of the start first.
    pub(crate) fn positions(&self, budget: &Budget) -> Result<impl Iterator<Item = PositionRow>> {
        let solved_graph = self.solved_graph(false, budget)?;
        let (valued, graph) = (solved_graph.valued(), &solved_graph.graph);
        let (mut rules, mut moves) = (graph.generator.rules.clone(), Vec::new());
        Ok(graph.adjacency.rows().flat_map(move |row| {
            let (position, spelled) = (graph.position(row), solved_graph.spell(row));
            let outcome = |row| Outcome::of_margin(valued.margin(row));
            rules.moves(position, &mut moves);
            let rows =
                moves.iter().zip(graph.adjacency.links(row)).map(|(&played, &next)| PositionRow {
                    position: spelled.clone(),
                    player: position.player.map_or(0, |player| player.index() + 1),
                    name: rules.move_name(position, played),
                    next: solved_graph.spell(next),
                    outcome: outcome(next),
                    optimal: outcome(next) == outcome(row),
                    distance: valued.distances.get(next.index()).copied(),
                });
            rows.collect::<Vec<_>>()
        }))
    }

    /// Writes a policy as CSV. It leaves out the positions where play is uniform and, if the game
    /// can be listed, those that the policy never meets.
    ///
    /// # Errors
    ///
    /// If writing fails, or if the policy is no learner's and the game is too large to list.
    pub fn write_policy(
        &self,
        policy: &Policy,
        out: &mut dyn Write,
        limits: &Limits,
    ) -> Result<()> {
        self.write_policy_within(policy, out, &Budget::new(*limits))
    }

    pub(crate) fn write_policy_within(
        &self,
        policy: &Policy,
        out: &mut dyn Write,
        budget: &Budget,
    ) -> Result<()> {
        self.write_unfolding(policy, MOST_UNFOLDED, out, budget)
    }

    /// The same, but only a small game's positions are written in every image.
    pub(crate) fn write_policy_compact(
        &self,
        policy: &Policy,
        out: &mut dyn Write,
        budget: &Budget,
    ) -> Result<()> {
        self.write_unfolding(policy, MOST_UNFOLDED_COMPACTLY, out, budget)
    }

    fn write_unfolding(
        &self,
        policy: &Policy,
        most_classes: usize,
        out: &mut dyn Write,
        budget: &Budget,
    ) -> Result<()> {
        let strategy = policy.strategy();
        match strategy {
            Strategy::Baseline(Baseline::Follow) => {
                return Err(Error::input(
                    "`follow` depends on the last move, so no policy file can hold it",
                ));
            }
            Strategy::Baseline(Baseline::Random) => return Rows::start(out, false, None)?.finish(),
            Strategy::Batch(_) => {
                let limit = match self.solver() {
                    Ok(_) => None,
                    Err(error) => Some(self.reach_limit(strategy).ok_or(error)?),
                };
                let query = &mut self.query(strategy, budget)?;
                let reachable = self.reachable(query, limit, budget)?;
                let evaluation = reachable.evaluation(budget);
                let weigh = |row, weights: &mut Vec<f64>| {
                    weights.extend(evaluation.weights(row).unwrap_or_default());
                };
                return write_graph(reachable.graph(), weigh, strategy.seat(), out, budget);
            }
            _ => {}
        }
        let solved_graph = match (
            budget.excusing_limits(self.solved_graph(strategy.symmetry(), budget))?,
            strategy.learner(),
        ) {
            (Ok(solved_graph), _) => solved_graph,
            (Err(error), None) => return Err(error),
            (Err(_), Some(learner)) => {
                let weigh = |row, weights: &mut Vec<f64>| {
                    weights.resize(learner.graph().adjacency.links(row).len(), 0.0);
                    learner.weigh(row, weights);
                };
                return write_graph(learner.graph(), weigh, strategy.seat(), out, budget);
            }
        };
        let (evaluation, _) = evaluate_in(solved_graph, strategy, budget)?;
        let unfolds = strategy.symmetry() && solved_graph.graph.adjacency.len() <= most_classes;
        let real = unfolds
            .then(|| budget.excusing_limits(self.solved_graph(false, budget)))
            .transpose()?
            .and_then(Result::ok);
        let unfolded = real.map(|real| {
            Evaluation::walk(real.valued(), budget, |row, weights| {
                let class = real.classes[row.index()];
                let (links, copies) = (
                    solved_graph.graph.adjacency.links(class),
                    solved_graph.graph.adjacency.copies(class),
                );
                let of_class = evaluation.weights(class).unwrap_or_default();
                for ((link, &copies), &shared) in
                    links.iter().zip(copies).zip(of_class).filter(|(_, weight)| **weight > 0.0)
                {
                    let moves = weights.iter_mut().zip(real.graph.adjacency.links(row));
                    for (weight, _) in moves.filter(|(_, next)| real.classes[next.index()] == *link)
                    {
                        *weight = shared / f64::from(copies);
                    }
                }
            })
        });
        let weigh = |row, weights: &mut Vec<f64>| {
            weights
                .extend(unfolded.as_ref().unwrap_or(&evaluation).weights(row).unwrap_or_default());
        };
        write_graph(&real.unwrap_or(solved_graph).graph, weigh, strategy.seat(), out, budget)
    }
}

/// `weigh` fills an empty list with the weights of a row's choices, or leaves it empty to skip it.
fn write_graph(
    graph: &PositionGraph,
    weigh: impl Fn(Row, &mut Vec<f64>),
    seat: Option<Player>,
    out: &mut dyn Write,
    budget: &Budget,
) -> Result<()> {
    let generator: &mut MoveGenerator = &mut graph.generator.fork(graph.generator.symmetry());
    let (mut rows, mut weights) = (Rows::start(out, generator.symmetry(), seat)?, Vec::new());
    for row in graph.adjacency.rows() {
        budget.check()?;
        weights.clear();
        weigh(row, &mut weights);
        let mut each = weights
            .iter()
            .zip(graph.adjacency.copies(row))
            .map(|(weight, &copies)| weight / f64::from(copies));
        if each.next().is_none_or(|first| each.all(|weight| weight == first)) {
            continue;
        }
        let position = graph.position(row);
        let spelled = generator.rules.spell(position);
        for (choice, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            if let Some(played) = generator.move_of(position, choice) {
                rows.add(&spelled, &generator.rules.move_name(position, played), weight)?;
            }
        }
    }
    rows.finish()
}

/// A policy file being written.
struct Rows<'a> {
    out: csv::Writer<&'a mut dyn Write>,
    /// The cells that end every row.
    constants: Vec<&'static str>,
}

fn write_failed(error: impl Into<csv::Error>) -> Error {
    Error::io("write", Path::new("the policy file"), &io_error(error.into()))
}

impl<'a> Rows<'a> {
    fn start(out: &'a mut dyn Write, symmetry: bool, seat: Option<Player>) -> Result<Self> {
        let seat = seat.map(|seat| ("only_seat", SEATS[seat.index()].0));
        let (more, constants): (Vec<_>, _) =
            symmetry.then_some(("symmetry", "true")).into_iter().chain(seat).unzip();
        let mut rows = Self { out: csv::Writer::from_writer(out), constants };
        rows.out
            .write_record(["position", "move", "weight"].iter().chain(&more))
            .map_err(write_failed)?;
        Ok(rows)
    }

    fn add(&mut self, position: &str, name: &str, weight: f64) -> Result<()> {
        let weight =
            if weight == 1.0 { "1".into() } else { std::borrow::Cow::from(weight.to_string()) };
        let cells = [position, &guard(name), &weight];
        self.out.write_record(cells.iter().chain(&self.constants)).map_err(write_failed)
    }

    fn finish(mut self) -> Result<()> {
        self.out.flush().map_err(write_failed)
    }
}
