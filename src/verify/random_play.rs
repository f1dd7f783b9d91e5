//! Positions that random play reaches after a given number of moves.

use std::ops::RangeBounds;

use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use crate::combined::{Game, LONGEST_GAME, MoveKey, Position};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::random::Random;

/// A depth is given up after this many games in a row without a new position there.
const MOST_FRUITLESS_GAMES: u32 = 200;
/// The games that show how deep play goes.
const PILOT_GAMES: usize = 20;
/// Making a move takes as long as listing this many.
const WORK_A_MOVE: f64 = 10.0;

/// Its games avoid a move that would end them, as long as there is another.
pub(crate) struct RandomPlay<'a> {
    game: &'a Game,
    random: &'a mut Random,
    budget: &'a Budget,
    deepest: usize,
    found: FxHashSet<Position>,
}

impl<'a> RandomPlay<'a> {
    pub(crate) fn new(game: &'a Game, random: &'a mut Random, budget: &'a Budget) -> Result<Self> {
        let mut play = Self { game, random, budget, deepest: 0, found: FxHashSet::default() };
        let longest = game.move_cap(None).map_or(LONGEST_GAME, |cap| cap as usize);
        for _ in 0..PILOT_GAMES {
            play.deepest = play.deepest.max(play.play(longest)?.1.len());
        }
        Ok(play)
    }

    /// The most moves of a game so far.
    pub(crate) fn deepest(&self) -> usize {
        self.deepest
    }

    /// Those of some depths that play is known to reach, in a random order.
    pub(crate) fn depths(&mut self, wanted: impl RangeBounds<usize>) -> Vec<usize> {
        let mut depths = Vec::from_iter((0..=self.deepest).filter(|it| wanted.contains(it)));
        depths.shuffle(self.random.generator());
        depths
    }

    /// What a whole game costs, in moves that a search lists.
    pub(crate) fn work_a_game(&self) -> f64 {
        self.deepest.max(1) as f64 * (WORK_A_MOVE + self.game.width())
    }

    /// A position in which somebody is to move, from a game of its own. It is never given twice.
    pub(crate) fn new_position(&mut self, depth: usize) -> Result<Option<Position>> {
        for _ in 0..MOST_FRUITLESS_GAMES {
            let (position, line) = self.play(depth)?;
            if line.len() == depth
                && position.player().is_some()
                && self.found.insert(position.clone())
            {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Up to `most` moves, and the position after them.
    pub(crate) fn play(&mut self, most: usize) -> Result<(Position, Vec<MoveKey>)> {
        let (mut position, mut line) = (self.game.start(), Vec::new());
        while line.len() < most {
            self.budget.check()?;
            let mut moves = position.move_keys();
            let draw =
                || (!moves.is_empty()).then(|| moves.swap_remove(self.random.below(moves.len())));
            let mut tried =
                std::iter::from_fn(draw).map(|played| (position.after_key(played), played));
            let Some((next, played)) = tried.find(|(next, _)| next.player().is_some()) else {
                break;
            };
            position = next;
            line.push(played);
        }
        Ok((position, line))
    }
}
