//! Games drawn by chance, for what cannot be listed.

use crate::agents::{draw, endless_game};
use crate::combined::graph::PositionSet;
use crate::combined::{CombinedRules, LONGEST_GAME, MoveKey, PositionKey};
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::random::Random;
use crate::verify::exact::evaluation::tally_index;
use crate::verify::query::PolicyQuery;

/// A position's moves, with the policy's weights unless those are all equal.
type Odds = (Vec<MoveKey>, Option<Vec<f64>>);

impl PolicyQuery<'_> {
    /// A move drawn from the policy, in a real position.
    pub(crate) fn pick(&mut self, position: &PositionKey, random: &mut Random) -> Result<MoveKey> {
        Ok(pick_many(&self.odds(&[position])?[0], 1, random)?[0].0)
    }

    /// For each real position, its moves and the policy's weight for each.
    pub(crate) fn weigh_real(
        &mut self,
        positions: &[&PositionKey],
    ) -> Result<Vec<(Vec<MoveKey>, Vec<f64>)>> {
        let weighed = |(moves, weights): Odds| {
            let weights = weights.unwrap_or_else(|| vec![1.0; moves.len()]);
            (moves, weights)
        };
        Ok(self.odds(positions)?.into_iter().map(weighed).collect())
    }

    fn odds(&mut self, positions: &[&PositionKey]) -> Result<Vec<Odds>> {
        // A policy that likes batches has no symmetry, so its choices are the real moves.
        let batch = if self.batch_size() > 1 { self.weigh_all(positions)? } else { Vec::new() };
        let mut batch = batch.into_iter();
        let odds = |position: &&PositionKey| {
            let (mut moves, weights) = (Vec::new(), batch.next());
            if weights.is_none() && !self.is_uniform(position) {
                return self.weigh_moves(position).map(|(moves, weights)| (moves, Some(weights)));
            }
            self.rules().moves(position, &mut moves);
            Ok((moves, weights))
        };
        positions.iter().map(odds).collect()
    }
}

/// The different moves among some draws, at least one, and how often each came up.
fn pick_many(
    (moves, weights): &Odds,
    draws: u32,
    random: &mut Random,
) -> Result<Vec<(MoveKey, u32)>> {
    // A wide position is not gone through again for each draw.
    let possible = weights.as_ref().map(|weights| {
        Vec::from_iter(weights.iter().copied().enumerate().filter(|&(_, weight)| weight > 0.0))
    });
    let draw_one = |_| match &possible {
        Some(possible) => draw(possible.iter().map(|it| it.1), random).map(|at| possible[at].0),
        None => (!moves.is_empty()).then(|| random.below(moves.len())),
    };
    let drawn: Option<Vec<usize>> = (0..draws).map(draw_one).collect();
    let mut drawn = drawn.ok_or_else(|| Error::input("the game is over"))?;
    drawn.sort_unstable();
    Ok(drawn.chunk_by(usize::eq).map(|same| (moves[same[0]], same.len() as u32)).collect())
}

/// Some games that have gone alike so far.
struct Branch {
    /// Each query has state caches of its own, so each keeps its own copy of the position.
    positions: Vec<PositionKey>,
    /// The number of the opening that they began with.
    opening: usize,
    games: u32,
    line: Vec<MoveKey>,
    /// How many of its last moves were the only ones that their policy could make.
    forced: usize,
}

impl Branch {
    /// Whether its forced moves have gone round a cycle, which they then do for ever.
    fn is_endless(&self, rules: &mut CombinedRules) -> bool {
        let (mut position, mut met) = (rules.start(), PositionSet::default());
        self.forced > 0
            && self.line.iter().zip((0..self.line.len()).rev()).any(|(&played, later)| {
                position = rules.play(&position, played);
                later <= self.forced && !met.insert(position.clone()).1
            })
    }
}

/// Sampled games, as wins, draws and losses.
#[derive(Clone, Default)]
pub(crate) struct Sample {
    pub(crate) all: [f64; 3],
    /// Those that were cut off before their end was known. They count as their lead.
    pub(crate) cut_off: [f64; 3],
    /// How many different games there were.
    pub(crate) different: u32,
}

/// The games of `queries[0]` in `seat`. A single query plays both sides.
/// `seen` is shown the moves of each different game, and its margin unless it was cut off.
///
/// Games that have gone alike so far move together, so a policy is asked once for all of them.
pub(crate) fn sample(
    queries: &mut [&mut PolicyQuery<'_>],
    seat: Player,
    games: u32,
    random: &mut Random,
    budget: &Budget,
    seen: impl FnMut(&[MoveKey], Option<i32>),
) -> Result<Sample> {
    Ok(sample_after(&[Vec::new()], queries, seat, games, random, budget, seen)?.swap_remove(0))
}

/// The same after each of some `openings`.
pub(crate) fn sample_after(
    openings: &[Vec<MoveKey>],
    queries: &mut [&mut PolicyQuery<'_>],
    seat: Player,
    games: u32,
    random: &mut Random,
    budget: &Budget,
    mut seen: impl FnMut(&[MoveKey], Option<i32>),
) -> Result<Vec<Sample>> {
    let begin = |(opening, line): (usize, &Vec<MoveKey>)| {
        let positions = queries.iter_mut().map(|query| query.after(line)).collect();
        Branch { positions, opening, games, line: line.clone(), forced: 0 }
    };
    let mut pending = Vec::from_iter(openings.iter().enumerate().map(begin));
    let mut samples = vec![Sample::default(); openings.len()];
    // A policy that searches takes long over a batch, so the smallest of those is taken.
    let sizes = queries.iter().map(|query| query.batch_size()).filter(|&size| size > 1);
    let (batch, last, mut wave) = (sizes.min().unwrap_or(1), queries.len() - 1, Vec::new());
    let cap = queries[0].rules().move_cap;
    let asked = |branch: &Branch| {
        let mover = branch.positions[0].player.filter(|_| cap != Some(branch.line.len() as u64));
        mover.map(|mover| if mover == seat { 0 } else { last })
    };
    while !pending.is_empty() {
        budget.check()?;
        for (at, query) in queries.iter_mut().enumerate() {
            query.forget_all_but(
                pending.iter_mut().map(|branch| &mut branch.positions[at]),
                budget,
            )?;
        }
        wave.extend(pending.drain(pending.len().saturating_sub(batch)..));
        let mut odds = [Vec::new().into_iter(), Vec::new().into_iter()];
        for (at, query) in queries.iter_mut().enumerate() {
            let own = wave.iter().filter(|branch| asked(branch) == Some(at));
            odds[at] = query
                .odds(&own.map(|branch| &branch.positions[at]).collect::<Vec<_>>())?
                .into_iter();
        }
        for mut branch in wave.drain(..) {
            let Some(odds) = asked(&branch).and_then(|at| odds[at].next()) else {
                let PositionKey { lead, player, .. } = branch.positions[0];
                let (result, games) = (tally_index(lead, seat), f64::from(branch.games));
                let sample = &mut samples[branch.opening];
                sample.all[result] += games;
                sample.different += 1;
                if player.is_some() && !branch.is_endless(queries[0].rules()) {
                    sample.cut_off[result] += games;
                }
                seen(&branch.line, player.is_none().then_some(lead));
                continue;
            };
            if branch.line.len() == LONGEST_GAME {
                return Err(endless_game());
            }
            let possible = match &odds {
                (_, Some(weights)) => weights.iter().filter(|&&weight| weight > 0.0).count(),
                (moves, None) => moves.len(),
            };
            let forced = if possible == 1 { branch.forced + 1 } else { 0 };
            let mut picks = pick_many(&odds, branch.games, random)?.into_iter();
            while let Some((played, games)) = picks.next() {
                let mut line = if picks.len() == 0 {
                    std::mem::take(&mut branch.line)
                } else {
                    branch.line.clone()
                };
                line.push(played);
                let each = queries.iter_mut().zip(&branch.positions);
                let next = each.map(|(query, position)| query.rules().play(position, played));
                pending.push(Branch {
                    positions: next.collect(),
                    games,
                    line,
                    forced,
                    opening: branch.opening,
                });
            }
        }
    }
    Ok(samples)
}
