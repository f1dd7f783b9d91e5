//! Positions with their true values, as arrays for supervised learning.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Verifier;
use crate::combined::environment::batch::Batch;
use crate::combined::{CombinedRules, Encoding, MoveKey, Position, PositionKey, Scratch};
use crate::game::Player;
use crate::solver;
use crate::support::budget::Budget;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::random::Random;
use crate::support::text;

/// Random play gives up after this many games in a row without a new position.
const MOST_FRUITLESS_GAMES: u32 = 1000;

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
    /// a game too large to list.
    pub method: &'static str,
    /// The limit that came before all were solved. There are then rows for the others alone.
    pub stopped: Option<Error>,
}

/// The positions to label.
struct Chosen {
    rules: CombinedRules,
    keys: Vec<PositionKey>,
    /// The rows, with those first that are likely to be solved soonest.
    order: Vec<usize>,
    method: &'static str,
}

impl Chosen {
    fn new(rules: CombinedRules, keys: Vec<PositionKey>, method: &'static str) -> Self {
        Self { rules, order: (0..keys.len()).collect(), keys, method }
    }
}

/// Keeps the rows of `width` items whose position was solved.
fn retain_rows<T>(items: &mut Vec<T>, width: usize, solved: &[bool]) {
    let mut keeps = solved.iter().flat_map(|&solved| std::iter::repeat_n(solved, width));
    items.retain(|_| keeps.next() == Some(true));
}

impl Verifier {
    pub(crate) fn truth(
        &self,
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
        let Chosen { mut rules, mut keys, order, method } =
            self.select(encoding, selection, seed, budget, fit)?;
        let cells = keys.len() * width;
        let (mut action_margins, mut optimal) = (vec![0; cells], vec![false; cells]);
        let (mut margins, mut scratch) = (vec![0; keys.len()], Scratch::default());
        let (mut solved, mut stopped) = (vec![false; keys.len()], None);
        let task = budget.task("positions labelled", Some(keys.len() as u64));
        for row in order {
            let key = &keys[row];
            scratch.forget_moves();
            encoding.number_moves(&rules, key, &mut scratch)?;
            let solve = |()| self.margins_after(&mut rules, key, &scratch.moves, budget);
            let after = match budget.check().and_then(solve) {
                Ok(after) => after,
                Err(error) if error.kind() == ErrorKind::Limit => {
                    stopped = Some(error);
                    // A position that is too large does not stand in the way of the others.
                    if budget.check().is_ok() && method == "given" {
                        continue;
                    }
                    break;
                }
                Err(error) => return Err(error),
            };
            let sign = key.player.map_or(1, Player::sign);
            let values = after.into_iter().map(|margin| (margin * sign) as i16);
            let best = values.clone().max().unwrap_or(0);
            for (&action, value) in scratch.actions.iter().zip(values) {
                action_margins[row * width + action] = value;
                optimal[row * width + action] = value.signum() == best.signum();
            }
            (margins[row], solved[row]) = (best, true);
            task.add(1);
        }
        if stopped.is_some() {
            retain_rows(&mut keys, 1, &solved);
            retain_rows(&mut margins, 1, &solved);
            retain_rows(&mut action_margins, width, &solved);
            retain_rows(&mut optimal, width, &solved);
        }
        let batch = Batch::of_rules(rules, keys, encoding);
        Ok(Truth { batch, margins, action_margins, optimal, method, stopped })
    }

    /// From the table if that has them all, and otherwise by solving the position alone.
    fn margins_after(
        &self,
        rules: &mut CombinedRules,
        key: &PositionKey,
        moves: &[MoveKey],
        budget: &Budget,
    ) -> Result<Vec<i32>> {
        let look_up = |&played: &MoveKey| {
            let (table, next) = (self.tablebase().ok()?, rules.play(key, played));
            table.find(rules, &next)
        };
        if let Some(margins) = moves.iter().map(look_up).collect() {
            return Ok(margins);
        }
        let rules = &mut CombinedRules::new(rules.position(key).as_game())?;
        let start = rules.start();
        let after = Vec::from_iter(moves.iter().map(|&played| rules.play(&start, played)));
        solver::margins(rules, &after, budget)
    }

    fn select(
        &self,
        encoding: &Encoding,
        selection: &Selection,
        seed: u64,
        budget: &Budget,
        fit: impl Fn(usize) -> Result<()>,
    ) -> Result<Chosen> {
        let (mut rules, random) =
            (CombinedRules::new(self.game())?, &mut Random::for_purpose(seed, "truth"));
        let (count, listed) = match selection {
            Selection::Given(positions) => {
                fit(positions.len())?;
                for position in positions.iter() {
                    if !position.is_of(self.game()) {
                        return Err(Error::input(format!("{position} is not of {}", self.game())));
                    }
                    if encoding.actions(position)?.is_empty() {
                        return Err(Error::input(format!("the game is over at {position}")));
                    }
                }
                let keys = positions.iter().map(|position| rules.key(position)).collect();
                return Ok(Chosen::new(rules, keys, "given"));
            }
            Selection::All => (usize::MAX, Ok(self.solved_graph(false, budget)?)),
            &Selection::Sample(count) => {
                (count, budget.excusing_limits(self.solved_graph(false, budget))?)
            }
        };
        let Ok(listed) = listed else {
            fit(count)?;
            let (keys, depths): (_, Vec<_>) =
                by_random_play(&mut rules, count, random, budget)?.into_iter().unzip();
            let mut chosen = Chosen::new(rules, keys, "random play");
            chosen.order.sort_by_key(|&row| Reverse(depths[row]));
            return Ok(chosen);
        };
        let graph = &listed.graph;
        let mut rows = Vec::from_iter(
            graph.adjacency.rows().filter(|&row| graph.adjacency.player(row).is_some()),
        );
        let is_sample = count < rows.len();
        fit(count.min(rows.len()))?;
        for drawn in (0..count).take_while(|_| is_sample) {
            let other = drawn + random.below(rows.len() - drawn);
            rows.swap(drawn, other);
        }
        let keys = rows.iter().take(count).map(|&row| graph.position(row).clone()).collect();
        let method = if is_sample { "uniform" } else { "all" };
        Ok(Chosen::new(graph.generator.rules.clone(), keys, method))
    }
}

/// One position from each of many random games, at any depth alike, with that depth.
fn by_random_play(
    rules: &mut CombinedRules,
    count: usize,
    random: &mut Random,
    budget: &Budget,
) -> Result<IndexMap<PositionKey, usize, FxBuildHasher>> {
    let (mut found, mut moves, mut fruitless) = (IndexMap::default(), Vec::new(), 0);
    while found.len() < count && fruitless < MOST_FRUITLESS_GAMES {
        let (mut position, mut drawn) = (rules.start(), None);
        for length in 1..=rules.longest_game() as usize {
            budget.check()?;
            rules.moves(&position, &mut moves);
            let Some(&played) = moves.get(random.below(moves.len())) else { break };
            let next = rules.play(&position, played);
            let here = std::mem::replace(&mut position, next);
            drawn = if random.below(length) == 0 { Some((here, length)) } else { drawn };
        }
        let is_new = drawn.is_some_and(|(key, depth)| found.insert(key, depth).is_none());
        fruitless = if is_new { 0 } else { fruitless + 1 };
    }
    Ok(found)
}
