//! Matches and ratings, in words.

use super::Text;
use super::columns::table;
use crate::experiment::run::tournament::{Pair, Rating};
use crate::results::MatchResult;
use crate::support::text::{self, percent};

/// With more pairs, the JSON alone has them.
const MOST_PAIRS_PRINTED: usize = 45;

impl Text for MatchResult {
    fn text(&self) -> String {
        let count = |number: usize| text::count(number as f64);
        let mut ranked = Vec::from_iter(&self.ratings);
        ranked.sort_by(|a, b| b.elo.total_cmp(&a.elo));
        let whole = |elo: f64| text::signed(elo.round() as i32);
        let rating = |&Rating { ref name, elo, low, high }| {
            vec![name.clone(), whole(elo), format!("{} to {}", whole(low), whole(high))]
        };
        let pair = |pair: &Pair| {
            let games = [pair.wins, pair.draws, pair.losses].map(|games| count(games as usize));
            let names = [pair.player.clone(), pair.opponent.clone()];
            names.into_iter().chain(games).chain([percent(pair.score)]).collect()
        };
        let headed = |header: &[&str], rows: Vec<Vec<String>>| {
            table(&[vec![header.iter().map(|&it| it.to_owned()).collect()], rows].concat())
        };
        let ratings =
            headed(&["player", "Elo", "95% interval"], ranked.into_iter().map(rating).collect());
        let pairs = (self.pairs.len() <= MOST_PAIRS_PRINTED).then(|| {
            let header = ["player", "opponent", "wins", "draws", "losses", "score"];
            headed(&header, self.pairs.iter().map(pair).collect())
        });
        let openings = format!(
            "Each pair played {} openings from both seats. They are random, {} different, and of length {}.",
            count(self.openings),
            count(self.different_openings),
            count(self.opening_moves)
        );
        Vec::from_iter([Some(ratings), pairs, Some(openings)].into_iter().flatten()).join("\n\n")
    }
}
