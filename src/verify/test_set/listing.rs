//! A test set drawn from a list of every position, so that each is as likely as any other.

use super::{Case, TestSet};
use crate::combined::graph::{MoveGenerator, PositionSet};
use crate::combined::{CombinedRules, Game};
use crate::solver::Solver;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::random::Random;
use crate::support::text;
use crate::verify::exact::solved_graph::{MOST_COUNTED_STATES, estimate};

/// The positions of a game with no more moves than this in all are listed in under a second.
const MOST_MOVES: f64 = 1e7;
const BYTES_A_POSITION: usize = 80;
const BYTES_A_CASE: f64 = 400.0;
/// About so many moves are valued at a time.
const MOVES_AT_ONCE: f64 = 1e6;

/// The real positions in which somebody is to move, nearest to the start first.
pub(super) struct Listing {
    rules: CombinedRules,
    positions: PositionSet,
    /// The fewest moves that lead to each.
    depths: Vec<u32>,
}

pub(super) fn list_if_small(game: &Game, budget: &Budget) -> Result<Option<Listing>> {
    let generator = &mut MoveGenerator::new(game, false)?;
    if game.lone().is_none() && estimate(generator, MOST_COUNTED_STATES) * game.width() > MOST_MOVES
    {
        return Ok(None);
    }
    list(game, MOST_MOVES, budget)
}

/// `None` if the positions have over `most_moves` moves.
pub(super) fn list(game: &Game, most_moves: f64, budget: &Budget) -> Result<Option<Listing>> {
    let (mut generator, mut positions) = (MoveGenerator::new(game, false)?, PositionSet::default());
    let (start, mut depths, mut choices) = (generator.start(), Vec::new(), Vec::new());
    if start.player.is_some() {
        positions.insert(start);
        depths.push(0);
    }
    let (mut done, mut moves, task) = (0, 0, budget.task("positions listed", None));
    while let Some(&depth) = depths.get(done) {
        let position = positions.key(done).clone();
        choices.clear();
        generator.list(&position, &mut choices);
        for choice in 0..choices.len() {
            let next = generator.step(&position, choice);
            if next.player.is_some() && positions.insert(next).1 {
                depths.push(depth + 1);
            }
        }
        (done, moves) = (done + 1, moves + choices.len());
        if moves as f64 > most_moves {
            return Ok(None);
        }
        if done % 64 == 1 {
            task.set(depths.len() as u64);
            budget.fit((2 * (depths.len() * BYTES_A_POSITION + generator.rules.bytes())) as f64, || {
                let listed = text::count(depths.len() as f64);
                format!("{game} has over {listed} positions, and listing them for a test set already")
            })?;
        }
    }
    Ok(Some(Listing { rules: generator.rules, positions, depths }))
}

impl Listing {
    /// The first `count` decisive positions in a random order, or all that there are.
    pub(super) fn draw(
        self,
        count: usize,
        solver: &Solver,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<TestSet> {
        let Self { mut rules, positions, depths } = self;
        // The latest positions are solved soonest, and what they leave in a table helps with the others.
        let mut order = Vec::from_iter((0..depths.len()).rev());
        let (mut cases, mut seen, mut moves) = (Vec::new(), 0, Vec::new());
        let most =
            (MOVES_AT_ONCE.min(budget.memory() as f64 / 1024.0) / rules.game().width()) as usize;
        let task = budget.task("test positions", Some(count.min(depths.len()) as u64));
        while cases.len() < count && seen < order.len() {
            let end = order.len().min(seen + most.clamp(1, count - cases.len()));
            let (mut after, mut counts) = (Vec::new(), Vec::new());
            for at in seen..end {
                if count < order.len() {
                    let other = at + random.below(order.len() - at);
                    order.swap(at, other);
                }
                let position = positions.key(order[at]);
                rules.moves(position, &mut moves);
                after.extend(moves.iter().map(|&played| rules.play(position, played)));
                counts.push(moves.len());
            }
            let values = solver.values(&rules, &after, &budget.with_memory(budget.memory() / 2))?;
            let margins = Vec::from_iter(values.iter().map(|value| value.margin.signum()));
            let mut rest = &margins[..];
            for (&at, moves) in order[seen..end].iter().zip(counts) {
                let margins = rest.split_off(..moves).unwrap_or_default();
                if margins.iter().any(|&margin| margin != margins[0]) {
                    let position = rules.position(positions.key(at));
                    cases.push(Case::of_margins(position, Some(depths[at]), margins));
                }
            }
            seen = end;
            task.set(cases.len() as u64);
            budget.fit(2.0 * cases.len() as f64 * BYTES_A_CASE, || {
                format!("a test set of over {} positions", text::count(cases.len() as f64))
            })?;
        }
        cases.reverse();
        cases.sort_by_key(|case| case.depth);
        let (method, coverage) = match seen == order.len() {
            true => ("all", 1.0),
            false => ("uniform", seen as f64 / order.len() as f64),
        };
        Ok(TestSet { cases, method, coverage, omitted: None })
    }
}
