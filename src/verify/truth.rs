//! Positions with their true values, as arrays for supervised learning.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::random_play::RandomPlay;
use super::test_set::{Case, TestPositions, TestSet};
use super::{Allowance, Test, Verifier};
use crate::combined::environment::batch::Batch;
use crate::combined::graph::Row;
use crate::combined::{CombinedRules, Encoding, Game, Position, PositionKey, Scratch};
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::random::Random;
use crate::support::text;
use crate::verify::exact::solved_graph::SolvedGraph;

/// A sample of a game with a larger board is drawn from a list only if it has a position for every so
/// many estimated states.
const STATES_A_SAMPLED_POSITION: f64 = 100.0;

/// Which positions to label. Those in which the game is over are never among them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Selection {
    /// All that play can reach, the start first.
    All,
    /// So many different ones, or all if there are fewer.
    Sample(usize),
    /// These, in this order.
    Given(Vec<Position>),
}

/// Positions and what is true of them. Values are the mover's.
#[non_exhaustive]
pub struct Truth {
    /// The positions, which have a row each.
    pub batch: Batch,
    /// For each position, the mover's points minus the opponent's at the end of best play.
    pub margins: Vec<i16>,
    /// The same after each action, in rows as the mask's; 0 where it is not legal.
    pub action_margins: Vec<i16>,
    /// In the same rows, the legal actions that keep the outcome.
    pub optimal: Vec<bool>,
    /// For each position, the moves that lead to it: the fewest in a list, and those played in a sample
    /// by random play. `None` for positions that were given.
    pub depths: Option<Vec<u32>>,
    /// Where play can loop: for each position, the moves until best play has gained what it gains.
    pub distances: Option<Vec<u32>>,
    /// How the positions were chosen: `all`, `uniform`, `given`, or `random play` for a sample of
    /// a game that is not listed. Such a sample has as many at each depth as it can.
    pub method: &'static str,
    /// The limit that came before all were solved. There are then rows for the others alone.
    pub stopped: Option<Error>,
}

/// The decisive positions of a [`Truth`] as a test set, from its arrays.
///
/// # Errors
///
/// If the arrays do not fit the batch, or no position is decisive.
pub fn test_of_truth(
    batch: &Batch,
    (margins, optimal): (&[i16], &[bool]),
    depths: Option<&[u32]>,
) -> Result<Test> {
    let (encoding, rows) = (batch.encoding()?, batch.positions().len());
    let width = encoding.action_count()?;
    if [margins.len(), optimal.len() / width, depths.map_or(rows, <[u32]>::len)] != [rows; 3] {
        return Err(Error::input("the arrays of the test set do not have a row for each position"));
    }
    let case = |(row, position): (usize, Position)| {
        let actions = encoding.actions(&position)?;
        let keeps = Vec::from_iter(actions.iter().map(|action| optimal[row * width + action]));
        let (depth, value) = (depths.map(|depths| depths[row]), margins[row].signum().into());
        Ok(Ok(Case::new(position, depth, Some(value), &keeps)))
    };
    let cases = batch.positions().enumerate().map(case).collect::<Result<_>>()?;
    Ok(Test::of(TestPositions::Labelled(Arc::new(TestSet::decisive(cases, "the test set")?))))
}

/// The positions to label, with the margin after each move of each, or the limit that it met.
struct Labelled {
    rules: CombinedRules,
    keys: Vec<PositionKey>,
    depths: Vec<Option<u32>>,
    after: Vec<Result<Vec<i32>>>,
    method: &'static str,
}

impl Verifier {
    pub(crate) fn truth(
        self,
        encoding: &Encoding,
        selection: (&Selection, &RangeInclusive<usize>),
        seed: u64,
        budget: &Budget,
    ) -> Result<Truth> {
        let width = encoding.action_count()?;
        let fit = |rows: usize| {
            let bytes = rows as f64 * (4 * encoding.observation_size() + 4 * width + 100) as f64;
            budget.fit(bytes, || format!("labelling {} positions", text::count(rows as f64)))
        };
        let solver = self.any_solver().clone();
        let Labelled { rules, keys, mut depths, after, method } =
            self.select(selection, seed, budget, fit)?;
        let mut is_solved = after.iter().map(Result::is_ok);
        depths.retain(|_| is_solved.next() == Some(true));
        let stopped = after.iter().find_map(|after| after.as_ref().err()).cloned();
        let (mut action_margins, mut optimal) = (Vec::new(), Vec::new());
        let (mut margins, mut solved, mut scratch) = (Vec::new(), Vec::new(), Scratch::default());
        for (key, after) in keys.into_iter().zip(after) {
            let Ok(after) = after else { continue };
            scratch.forget_moves();
            encoding.number_moves(&rules, &key, &mut scratch)?;
            let sign = key.player.map_or(1, Player::sign);
            let values = after.into_iter().map(|margin| (margin * sign) as i16);
            let (best, row) = (values.clone().max().unwrap_or(0), optimal.len());
            action_margins.resize(row + width, 0);
            optimal.resize(row + width, false);
            for (&action, value) in scratch.actions.iter().zip(values) {
                action_margins[row + action] = value;
                optimal[row + action] = value.signum() == best.signum();
            }
            margins.push(best);
            solved.push(key);
        }
        let has_distances = encoding.game().can_loop() && stopped.is_none();
        let values = has_distances.then(|| solver.values(&rules, &solved, budget)).transpose()?;
        let distances = values.map(|values| values.iter().map(|value| value.distance).collect());
        let depths = (method != "given").then(|| depths.into_iter().flatten().collect());
        let batch = Batch::of_rules(rules, solved, encoding);
        Ok(Truth { batch, margins, action_margins, optimal, depths, distances, method, stopped })
    }

    fn select(
        self,
        (selection, depths): (&Selection, &RangeInclusive<usize>),
        seed: u64,
        budget: &Budget,
        fit: impl Fn(usize) -> Result<()>,
    ) -> Result<Labelled> {
        let (game, random) = (&self.game().clone(), &mut Random::for_purpose(seed, "truth"));
        let count = match *selection {
            Selection::Given(ref positions) => {
                fit(positions.len())?;
                if let Some(other) = positions.iter().find(|position| !position.is_of(game)) {
                    return Err(Error::input(format!("{other} is not of {game}")));
                }
                if let Some(end) = positions.iter().find(|position| position.player().is_none()) {
                    return Err(Error::input(format!("the game is over at {end}")));
                }
                let given = positions.iter().map(|position| (position.clone(), None));
                return self.solve_each(given.collect(), "given", budget);
            }
            Selection::All => usize::MAX,
            Selection::Sample(count) => count,
        };
        let states = game.boards().iter().map(|board| board.size().states).fold(0.0, f64::max);
        if Allowance::is_small(game) || states <= STATES_A_SAMPLED_POSITION * count as f64 {
            let verifier = self.clone().valuing_positions(budget)?;
            match budget.excusing_limits(verifier.solved_graph(false, budget))? {
                Ok(listed) => return from_list(listed, (count, depths), random, fit),
                Err(error) if matches!(selection, Selection::All) => return Err(error),
                Err(_) => {}
            }
        }
        fit(count)?;
        self.solve_each(
            by_random_play(game, (count, depths), random, budget)?,
            "random play",
            budget,
        )
    }

    fn solve_each(
        &self,
        positions: Vec<(Position, Option<u32>)>,
        method: &'static str,
        budget: &Budget,
    ) -> Result<Labelled> {
        let (positions, depths): (Vec<_>, _) = positions.into_iter().unzip();
        let mut rules = CombinedRules::new(self.game())?;
        let keys = positions.iter().map(|position| rules.key(position)).collect();
        let after = self.any_solver().each_move_margins(&positions, budget)?;
        Ok(Labelled { rules, keys, depths, after, method })
    }
}

/// `count` of the open positions, each as likely as the others, or all of them in order.
fn from_list(
    listed: &SolvedGraph,
    (count, wanted): (usize, &RangeInclusive<usize>),
    random: &mut Random,
    fit: impl Fn(usize) -> Result<()>,
) -> Result<Labelled> {
    let (graph, valued) = (&listed.graph, listed.valued());
    // The rows were added breadth first.
    let mut depths = vec![0; graph.adjacency.len()];
    for row in graph.adjacency.rows().skip(1) {
        depths[row.index()] = depths[graph.origin(row).parent.index()] + 1;
    }
    let is_wanted = |row: &Row| {
        graph.adjacency.player(*row).is_some() && wanted.contains(&(depths[row.index()] as usize))
    };
    let mut rows = Vec::from_iter(graph.adjacency.rows().filter(is_wanted));
    let is_sample = count < rows.len();
    fit(count.min(rows.len()))?;
    for drawn in (0..count).take_while(|_| is_sample) {
        let other = drawn + random.below(rows.len() - drawn);
        rows.swap(drawn, other);
    }
    rows.truncate(count);
    let after =
        |&row: &Row| Ok(graph.adjacency.links(row).iter().map(|&it| valued.margin(it)).collect());
    Ok(Labelled {
        rules: graph.generator.rules.clone(),
        keys: rows.iter().map(|&row| graph.position(row).clone()).collect(),
        depths: rows.iter().map(|row| Some(depths[row.index()])).collect(),
        after: rows.iter().map(after).collect(),
        method: if is_sample { "uniform" } else { "all" },
    })
}

/// Different positions, each from a random game of its own, from each depth in turn.
fn by_random_play(
    game: &Game,
    (count, depths): (usize, &RangeInclusive<usize>),
    random: &mut Random,
    budget: &Budget,
) -> Result<Vec<(Position, Option<u32>)>> {
    let mut play = RandomPlay::new(game, random, budget)?;
    let (mut open, mut found) = (VecDeque::from(play.depths(depths.clone())), Vec::new());
    while found.len() < count
        && let Some(depth) = open.pop_front()
    {
        if let Some(position) = play.new_position(depth)? {
            found.push((position, Some(depth as u32)));
            open.push_back(depth);
        }
    }
    Ok(found)
}
