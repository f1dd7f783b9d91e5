//! Games between policies, from openings that they share.

use rayon::prelude::*;

use super::query::PolicyQuery;
use super::random_play::RandomPlay;
use super::sampled::games::{Sample, sample_after};
use super::{Policy, Verifier};
use crate::combined::{Game, MoveKey};
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::random::Random;

/// By default an opening has a move for every so many of a long random game, within this range.
const MOVES_FOR_AN_OPENING_MOVE: usize = 4;
const OPENING_MOVES: [usize; 2] = [1, 6];

/// The first moves of each game, and how many games are played after each.
pub(crate) struct Openings {
    pub(crate) lines: Vec<Vec<MoveKey>>,
    games: u32,
}

impl Openings {
    /// So many games from the start itself.
    pub(crate) fn none(games: u32) -> Self {
        Self { lines: vec![Vec::new()], games }
    }

    /// `count` openings of so many random `moves`, none of which ends the game. Some may be alike.
    pub(crate) fn random(
        game: &Game,
        count: usize,
        moves: Option<usize>,
        seed: u64,
        budget: &Budget,
    ) -> Result<Self> {
        let random = &mut Random::for_purpose(seed, "openings");
        let mut play = RandomPlay::new(game, random, budget)?;
        let [fewest, most] = OPENING_MOVES;
        let usual = (play.deepest() / MOVES_FOR_AN_OPENING_MOVE).clamp(fewest, most);
        // Where play can loop, a game is cut off at some length.
        let moves =
            moves.unwrap_or(usual).min(game.move_cap(None).map_or(usize::MAX, |it| it as usize));
        let lines = (0..count).map(|_| Ok(play.play(moves)?.1)).collect::<Result<_>>()?;
        Ok(Self { lines, games: 1 })
    }
}

/// Two policies in their seats, by number, and the seed of their games.
pub(crate) type Seating = ([usize; 2], u64);

impl Verifier {
    /// For each seating, Player 1's results after each opening. They do not depend on the threads.
    pub(crate) fn play_matches(
        &self,
        players: &[Policy],
        seatings: &[Seating],
        openings: &Openings,
        budget: &Budget,
    ) -> Result<Vec<Vec<Sample>>> {
        let task = budget.task("matches", Some(seatings.len() as u64));
        let play_all = |seatings: &[Seating]| {
            // A query copies what a table knows of the boards, so each serves many matches.
            let mut idle = Vec::from_iter(players.iter().map(|_| None::<PolicyQuery<'_>>));
            let share = &budget.with_memory(budget.memory() / players.len().max(2) as u64 * 2);
            let play = |&(seats, seed): &Seating| {
                let [first, second] = seats.map(|at| {
                    idle[at].take().map_or_else(|| self.query(players[at].strategy(), share), Ok)
                });
                let (mut queries, random) =
                    ([first?, second?], &mut Random::for_purpose(seed, "cross-play"));
                let (lines, games) = (&openings.lines, openings.games);
                let played = sample_after(
                    lines,
                    &mut queries.each_mut(),
                    Player::One,
                    games,
                    random,
                    share,
                    |_, _| (),
                );
                seats.into_iter().zip(queries).for_each(|(at, query)| idle[at] = Some(query));
                task.add(1);
                played
            };
            seatings.iter().map(play).collect::<Result<Vec<_>>>()
        };
        if budget.threads() == 1 {
            return play_all(seatings);
        }
        let shares = seatings.par_chunks(seatings.len().div_ceil(budget.threads()).max(1));
        Ok(shares.map(play_all).collect::<Result<Vec<_>>>()?.concat())
    }
}
