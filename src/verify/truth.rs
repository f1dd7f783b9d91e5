//! Positions with their true values, as arrays for supervised learning.

use indexmap::IndexSet;
use rand::seq::SliceRandom;
use rustc_hash::FxBuildHasher;

use super::{Allowance, Verifier};
use crate::combined::environment::batch::Batch;
use crate::combined::graph::Row;
use crate::combined::{
    CombinedRules, Encoding, Game, LONGEST_GAME, Position, PositionKey, Scratch,
};
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::random::Random;
use crate::support::text;
use crate::verify::exact::solved_graph::SolvedGraph;

/// A sample of a game with a larger board is drawn from a list only if it has a position for every so
/// many estimated states.
const STATES_A_SAMPLED_POSITION: f64 = 100.0;
/// Random play gives a depth up after this many games in a row without a new position there.
const MOST_FRUITLESS_GAMES: u32 = 200;
/// The games that show how deep play goes.
const PILOT_GAMES: usize = 20;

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
    /// How the positions were chosen: `all`, `uniform`, `given`, or `random play` for a sample of
    /// a game that is not listed. Such a sample has as many at each depth as it can.
    pub method: &'static str,
    /// The limit that came before all were solved. There are then rows for the others alone.
    pub stopped: Option<Error>,
}

/// The positions to label, with the margin after each move of each, or the limit that it met.
struct Labelled {
    rules: CombinedRules,
    keys: Vec<PositionKey>,
    after: Vec<Result<Vec<i32>>>,
    method: &'static str,
}

impl Verifier {
    pub(crate) fn truth(
        self,
        encoding: &Encoding,
        selection: &Selection,
        seed: u64,
        budget: &Budget,
    ) -> Result<Truth> {
        let width = encoding.action_count()?;
        let fit = |rows: usize| {
            let bytes = rows as f64 * (4 * encoding.observation_size() + 4 * width + 100) as f64;
            budget.fit(bytes, || format!("labelling {} positions", text::count(rows as f64)))
        };
        let Labelled { rules, keys, after, method } = self.label(selection, seed, budget, fit)?;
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
        let batch = Batch::of_rules(rules, solved, encoding);
        Ok(Truth { batch, margins, action_margins, optimal, method, stopped })
    }

    fn label(
        self,
        selection: &Selection,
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
                return self.solve_each(positions, "given", budget);
            }
            Selection::All => usize::MAX,
            Selection::Sample(count) => count,
        };
        let states = game.boards().iter().map(|board| board.size().states).fold(0.0, f64::max);
        if Allowance::is_small(game) || states <= STATES_A_SAMPLED_POSITION * count as f64 {
            let verifier = self.clone().valuing_positions(budget)?;
            match budget.excusing_limits(verifier.solved_graph(false, budget))? {
                Ok(listed) => return from_list(listed, count, random, fit),
                Err(error) if matches!(selection, Selection::All) => return Err(error),
                Err(_) => {}
            }
        }
        fit(count)?;
        self.solve_each(&by_random_play(game, count, random, budget)?, "random play", budget)
    }

    fn solve_each(
        &self,
        positions: &[Position],
        method: &'static str,
        budget: &Budget,
    ) -> Result<Labelled> {
        let mut rules = CombinedRules::new(self.game())?;
        let keys = positions.iter().map(|position| rules.key(position)).collect();
        let after = self.any_solver().each_move_margins(positions, budget)?;
        Ok(Labelled { rules, keys, after, method })
    }
}

/// `count` of the open positions, each as likely as the others, or all of them in order.
fn from_list(
    listed: &SolvedGraph,
    count: usize,
    random: &mut Random,
    fit: impl Fn(usize) -> Result<()>,
) -> Result<Labelled> {
    let (graph, valued) = (&listed.graph, listed.valued());
    let mut rows =
        Vec::from_iter(graph.adjacency.rows().filter(|&row| graph.adjacency.player(row).is_some()));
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
        after: rows.iter().map(after).collect(),
        method: if is_sample { "uniform" } else { "all" },
    })
}

/// Different positions, each from a random game of its own, from each depth in turn.
fn by_random_play(
    game: &Game,
    count: usize,
    random: &mut Random,
    budget: &Budget,
) -> Result<Vec<Position>> {
    let longest = game.move_cap(None).map_or(LONGEST_GAME, |cap| cap as usize);
    let mut deepest = 0;
    for _ in 0..PILOT_GAMES {
        deepest = deepest.max(play_on(game, longest, random, budget)?.1);
    }
    // Each with its games since the last new position.
    let mut depths = Vec::from_iter((0..=deepest).map(|depth| (depth, 0)));
    depths.shuffle(random.generator());
    let mut found = IndexSet::<_, FxBuildHasher>::default();
    while found.len() < count && !depths.is_empty() {
        for (depth, fruitless) in &mut depths {
            while found.len() < count && *fruitless < MOST_FRUITLESS_GAMES {
                let (position, reached) = play_on(game, *depth, random, budget)?;
                if reached == *depth && position.player().is_some() && found.insert(position) {
                    *fruitless = 0;
                    break;
                }
                *fruitless += 1;
            }
        }
        depths.retain(|&(_, fruitless)| fruitless < MOST_FRUITLESS_GAMES);
    }
    Ok(Vec::from_iter(found))
}

/// Up to `most` random moves that do not end the game. Gives the position and how many there were.
fn play_on(
    game: &Game,
    most: usize,
    random: &mut Random,
    budget: &Budget,
) -> Result<(Position, usize)> {
    let mut position = game.start();
    for depth in 0..most {
        budget.check()?;
        let mut moves = position.move_keys();
        let draw = || (!moves.is_empty()).then(|| moves.swap_remove(random.below(moves.len())));
        let mut tried = std::iter::from_fn(draw).map(|played| position.after_key(played));
        match tried.find(|next| next.player().is_some()) {
            Some(next) => position = next,
            None => return Ok((position, depth)),
        }
    }
    Ok((position, most))
}
