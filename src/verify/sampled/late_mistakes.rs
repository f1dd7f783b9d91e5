//! Looks for a defeat where a short search solves the late positions of a policy's own games.

use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::defeats::{Defeats, PlayedGame};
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
const WORK_FOR_A_RANGE: f64 = 6e5;
const WORK_FOR_A_POSITION: f64 = 6e4;
/// A range is too early once this many of its positions are unsolved, and fewer are solved.
const FEWEST_FAILURES: usize = 4;

pub(super) struct LateMistakes<'q, 'a, 's> {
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

impl LateMistakes<'_, '_, '_> {
    /// Works back from the ends of the games until most positions are too hard, or no worse defeat can
    /// be found. A mistake that it meets is played out.
    pub(super) fn find(&mut self, games: &[PlayedGame], random: &mut Random) -> Result<()> {
        let longest = games.iter().map(|game| game.line.len()).max().unwrap_or(0);
        let width = longest.div_ceil(RANGES).max(1);
        for first in (0..longest).step_by(width).rev() {
            let samples = self.sample(games, first..longest.min(first + width), random)?;
            if self.defeats.open_seats().is_empty() || !self.search_range(&samples)? {
                break;
            }
        }
        Ok(())
    }

    /// Different positions, each from another game.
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

    /// Gives `false` if most of the positions are too hard.
    fn search_range(&mut self, samples: &[Sample<'_>]) -> Result<bool> {
        let (mut unsolved, mut solved) = (0, Vec::new());
        let end = self.solver.work() + self.solver.scaled(WORK_FOR_A_RANGE * self.effort);
        for sample in samples {
            self.solver.allow(self.solver.scaled(WORK_FOR_A_POSITION * self.effort));
            match self.solver.move_values(self.query.rules(), &sample.position)? {
                Some(values) => solved.push((sample, values)),
                None => unsolved += 1,
            }
            if unsolved >= FEWEST_FAILURES && unsolved > solved.len() {
                return Ok(false);
            }
            if self.solver.work() > end {
                break;
            }
        }
        let positions = Vec::from_iter(solved.iter().map(|(sample, _)| &sample.position));
        let answers = self.query.weigh_real(&positions)?;
        for ((sample, values), (moves, weights)) in solved.iter().zip(answers) {
            let possible = (0..moves.len()).filter(|&at| weights[at] > 0.0);
            if let (Some(seat), Some(worst)) =
                (sample.position.player, possible.min_by_key(|&at| values[at]))
                && values[worst] < self.defeats.worst(seat)
            {
                self.play_out(seat, [sample.history, &[moves[worst]]].concat(), values[worst])?;
            }
        }
        Ok(true)
    }

    /// Finishes a game in which best play holds the policy to `value`.
    fn play_out(&mut self, seat: Player, mut line: Vec<MoveKey>, value: i32) -> Result<()> {
        let (mut position, mut moves) = (self.query.after(&line), Vec::new());
        self.solver.allow(self.solver.scaled(WORK_FOR_A_RANGE * self.effort));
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
