//! A round robin: every pair of players plays each opening from both seats.

use serde::Serialize;

use crate::experiment::statistics::ratings::{PairResults, ratings};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::random::{Random, derive_seed};
use crate::verify::matches::Openings;
use crate::verify::sampled::games::Sample;
use crate::verify::{Policy, Verifier};

/// Its games grow with the square of the players.
pub(crate) const MOST_PLAYERS: usize = 200;

/// The games of two players against each other.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// The one whose results these are.
    pub player: String,
    /// The other.
    pub opponent: String,
    /// Two for each opening.
    pub games: u64,
    /// How many `player` won.
    pub wins: u64,
    /// How many were drawn.
    pub draws: u64,
    /// How many it lost.
    pub losses: u64,
    /// Its share of the points, with a draw as half a win.
    pub score: f64,
    /// The same as Player 1, and as Player 2.
    pub score_by_seat: [f64; 2],
}

/// A player's strength on the Elo scale, where 400 points are odds of ten to one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The player.
    pub name: String,
    /// Its rating.
    pub elo: f64,
    /// The low end of the 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
}

/// The pairs, and the ratings in the order of the players. The `anchor` has 0, or else their mean.
pub(crate) fn play(
    verifier: &Verifier,
    (names, players): (&[String], &[Policy]),
    openings: &Openings,
    anchor: Option<usize>,
    seed: u64,
    budget: &Budget,
) -> Result<(Vec<Pair>, Vec<Rating>)> {
    let count = players.len();
    let pairs = (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second]));
    let seatings = pairs.clone().flat_map(|[first, second]| [[first, second], [second, first]]);
    let seatings =
        Vec::from_iter(seatings.map(|seats| (seats, derive_seed(seed, &format!("{seats:?}")))));
    let played = verifier.play_matches(players, &seatings, openings, budget)?;
    let (mut records, mut results) = (Vec::new(), Vec::new());
    for (players, [first, second]) in pairs.zip(played.as_chunks().0) {
        let total =
            |samples: &[Sample], at: usize| samples.iter().map(|it| it.all[at]).sum::<f64>();
        let [wins, draws, losses] = [0, 1, 2].map(|at| total(first, at) + total(second, 2 - at));
        let games = wins + draws + losses;
        let in_seat = |samples, won| (2.0 * total(samples, won) + total(samples, 1)) / games;
        records.push(Pair {
            player: names[players[0]].clone(),
            opponent: names[players[1]].clone(),
            games: games as u64,
            wins: wins as u64,
            draws: draws as u64,
            losses: losses as u64,
            score: (wins + draws / 2.0) / games,
            score_by_seat: [in_seat(first, 0), in_seat(second, 2)],
        });
        let points = first.iter().zip(second).map(
            |(Sample { all: first, .. }, Sample { all: second, .. })| {
                [0, 2].map(|won| first[won] + second[2 - won] + (first[1] + second[1]) / 2.0)
            },
        );
        results.push(PairResults { players, points: points.collect() });
    }
    let found =
        ratings(count, &results, anchor, &mut Random::for_purpose(seed, "ratings"), budget)?;
    let named = names.iter().cloned().zip(found);
    let rated = named.map(|(name, found)| Rating {
        name,
        elo: found.value,
        low: found.low,
        high: found.high,
    });
    Ok((records, rated.collect()))
}
