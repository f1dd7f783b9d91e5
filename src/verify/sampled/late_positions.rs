//! The share of optimal moves in those positions of a policy's games that a short search solves.

use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::defeats::{Defeats, PlayedGame};
use super::evidence::{AccuracySums, DepthAccuracy};
use crate::combined::{MoveKey, PositionKey};
use crate::game::Player;
use crate::solver::BoundedSolver;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::random::Random;
use crate::verify::query::PolicyQuery;

/// The longest game is cut into this many ranges of depth.
const RANGES: usize = 8;
/// At an effort of 1: the positions of one range, and the solver's work for it and for each.
const POSITIONS: f64 = 100.0;
const WORK_FOR_A_RANGE: u64 = 600_000;
const WORK_FOR_A_POSITION: u64 = 60_000;
/// A position of a wider game than this costs more to search, and so the game gets less work.
const WIDTH: f64 = 8.0;
/// A range is too early once this many of its positions are unsolved, and fewer are solved.
const FEWEST_FAILURES: u64 = 4;

pub(super) struct LatePositions<'q, 'a, 's> {
    pub(super) query: &'q mut PolicyQuery<'a>,
    pub(super) solver: &'q mut BoundedSolver<'s>,
    pub(super) defeats: &'q mut Defeats,
    pub(super) effort: f64,
    pub(super) budget: &'q Budget,
}

/// A position in which the policy has a choice, with the moves that led there.
struct Sample<'g> {
    history: &'g [MoveKey],
    position: PositionKey,
}

impl LatePositions<'_, '_, '_> {
    /// Works back from the ends of the games until most positions are too hard. A mistake that it
    /// meets is played out, as a defeat.
    pub(super) fn judge(
        &mut self,
        games: &[PlayedGame],
        random: &mut Random,
    ) -> Result<Vec<DepthAccuracy>> {
        let longest = games.iter().map(|game| game.line.len()).max().unwrap_or(0);
        let (width, mut ranges) = (longest.div_ceil(RANGES).max(1), Vec::new());
        for first in (0..longest).step_by(width).rev() {
            let end = longest.min(first + width);
            let samples = self.sample(games, first..end, random)?;
            let Some(sums) = self.judge_range(&samples)? else { break };
            if sums.positions > 0 {
                let depth = [first as u64, end as u64 - 1];
                ranges.insert(0, DepthAccuracy { depth, accuracy: sums.accuracy() });
            }
        }
        Ok(ranges)
    }

    /// The solver's allowance, from that of a narrow game at an effort of 1.
    fn work(&mut self, usual: u64) -> u64 {
        let width = self.query.rules().game().width();
        (usual as f64 * self.effort / (width / WIDTH).powi(2).clamp(1.0, 8.0)) as u64
    }

    /// Different positions, each from another game, so that they are nearly independent.
    fn sample<'g>(
        &mut self,
        games: &'g [PlayedGame],
        depths: std::ops::Range<usize>,
        random: &mut Random,
    ) -> Result<Vec<Sample<'g>>> {
        let mut games = Vec::from_iter(games.iter().filter(|game| game.line.len() > depths.start));
        games.shuffle(random.generator());
        let (rules, mut moves) = (self.query.rules(), Vec::new());
        let (mut samples, mut taken) = (Vec::new(), FxHashSet::default());
        for PlayedGame { seat, line } in games {
            self.budget.check()?;
            let (mut position, mut turns) = (rules.start(), Vec::new());
            for (depth, &played) in line.iter().enumerate().take(depths.end) {
                let next = rules.play(&position, played);
                if depth >= depths.start && position.player == Some(*seat) {
                    rules.moves(&position, &mut moves);
                    turns.extend(
                        (moves.len() > 1).then_some(Sample { history: &line[..depth], position }),
                    );
                }
                position = next;
            }
            if !turns.is_empty() {
                let sample = turns.swap_remove(random.below(turns.len()));
                samples.extend(taken.insert(sample.position.clone()).then_some(sample));
            }
            if samples.len() as f64 >= POSITIONS * self.effort.max(1.0) {
                break;
            }
        }
        Ok(samples)
    }

    /// `None` if most of the positions are too hard.
    fn judge_range(&mut self, samples: &[Sample<'_>]) -> Result<Option<AccuracySums>> {
        let (mut sums, mut solved) = (AccuracySums::default(), Vec::new());
        let end = self.solver.work() + self.work(WORK_FOR_A_RANGE);
        // Which positions count must not depend on the policy's move, so every move is valued.
        for sample in samples {
            match self.values(&sample.position)? {
                Some(values) => solved.push((sample, values)),
                None => sums.unsolved += 1,
            }
            if sums.unsolved >= FEWEST_FAILURES && sums.unsolved > solved.len() as u64 {
                return Ok(None);
            }
            if self.solver.work() > end {
                break;
            }
        }
        let positions = Vec::from_iter(solved.iter().map(|(sample, _)| &sample.position));
        let answers = self.query.weigh_real(&positions)?;
        for ((sample, values), (moves, weights)) in solved.iter().zip(answers) {
            let best = values.iter().max();
            sums.add(&weights, &Vec::from_iter(values.iter().map(|it| Some(Some(it) == best))));
            let possible = (0..moves.len()).filter(|&at| weights[at] > 0.0);
            let (Some(seat), Some(worst)) =
                (sample.position.player, possible.min_by_key(|&at| values[at]))
            else {
                continue;
            };
            if values[worst] < self.defeats.worst(seat) {
                self.play_out(seat, [sample.history, &[moves[worst]]].concat(), values[worst])?;
            }
        }
        Ok(Some(sums))
    }

    /// What each legal move is worth to the mover.
    fn values(&mut self, position: &PositionKey) -> Result<Option<Vec<i32>>> {
        let work = self.work(WORK_FOR_A_POSITION);
        let (rules, mut moves) = (self.query.rules(), Vec::new());
        let Some(mover) = position.player else { return Ok(None) };
        self.solver.allow(work);
        let Some(best) = self.solver.value(rules, position, mover, 1)? else { return Ok(None) };
        rules.moves(position, &mut moves);
        let value = |&played: &MoveKey| {
            let next = rules.play(position, played);
            self.solver.value(rules, &next, mover, best).transpose()
        };
        moves.iter().map(value).collect::<Option<Result<_>>>().transpose()
    }

    /// Finishes a game in which best play holds the policy to `value`.
    fn play_out(&mut self, seat: Player, mut line: Vec<MoveKey>, value: i32) -> Result<()> {
        let (mut position, mut moves) = (self.query.after(&line), Vec::new());
        let work = self.work(WORK_FOR_A_RANGE);
        self.solver.allow(work);
        while let Some(mover) = position.player {
            self.budget.check()?;
            let mut chosen = None;
            if line.len() as u64 >= self.query.rules().longest_game() {
                return Ok(());
            }
            if mover == seat {
                let (moves, weights) = self.query.weigh_moves(&position)?;
                let likeliest = moves.into_iter().zip(weights).max_by(|a, b| a.1.total_cmp(&b.1));
                chosen = likeliest.map(|(played, _)| played);
            } else {
                let rules = self.query.rules();
                rules.moves(&position, &mut moves);
                for &played in &moves {
                    let next = rules.play(&position, played);
                    if self.solver.secures(rules, &next, mover, -value)? == Some(true) {
                        chosen = Some(played);
                        break;
                    }
                }
            }
            let Some(played) = chosen else { return Ok(()) };
            line.push(played);
            position = self.query.rules().play(&position, played);
        }
        self.defeats.note(seat, &line, Some(position.lead));
        Ok(())
    }
}
