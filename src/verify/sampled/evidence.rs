//! What can be said about a policy where no table holds the truth.

use serde::{Deserialize, Serialize};

use crate::combined::{Outcome, winner};
use crate::support::text;
use crate::verify::verdict::{tidy, wilson};
use crate::verify::{Blunders, DepthBlunders, Rates};

/// What sampled games and searches show about a policy in a game too large to list. All of it
/// follows from the seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// Its games against random play.
    pub against_random: MatchRecord,
    /// Its games against Monte Carlo tree search with random rollouts.
    pub against_search: Option<MatchRecord>,
    /// That opponent's simulations for each move.
    pub opponent_simulations: u32,
    /// How it moves in the positions of the test set, earliest first.
    pub late_positions: Vec<DepthAccuracy>,
    /// Whether some games prove that it is not sound. Two can, whatever the true outcome is.
    pub unsound: bool,
    /// For each seat, the worst game that was found, unless that is a win or the true outcome.
    pub lost_games: Vec<LostGame>,
    /// The positions in which the adversary tried every move, or every move of the policy.
    pub positions_searched: u64,
    /// Why some of the evidence was not gathered.
    pub omitted: Option<String>,
}

impl Evidence {
    /// What the adversary's games show, in a sentence.
    pub(crate) fn conclusion(&self, is_sound: bool, truth: Option<Outcome>) -> Option<String> {
        let searched = text::count(self.positions_searched as f64);
        let has_draw = self.lost_games.iter().any(|game| game.outcome == Outcome::D);
        Some(match (self.unsound, truth) {
            (true, Some(_)) => {
                "A game was found in which it ends below the true outcome.".to_owned()
            }
            (true, None) if has_draw => "It loses from one seat and fails to win from the other, \
                so it is not sound, whatever the true outcome is."
                .to_owned(),
            (true, None) => {
                "It loses from both seats, so it is not sound, whatever the true outcome is."
                    .to_owned()
            }
            _ if self.positions_searched == 0 && self.lost_games.is_empty() => return None,
            _ if is_sound => format!(
                "A search of every move of the opponent, in {searched} positions, found no game that beats it."
            ),
            _ => format!(
                "An adversary searched {searched} positions, and found no proof that it is not sound. \
                That does not show that it is."
            ),
        })
    }
}

/// A policy's results against one opponent, with as many games in each seat that is judged.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchRecord {
    /// How many were played.
    pub games: u64,
    /// The policy's shares of them.
    #[serde(flatten)]
    pub rates: Rates,
    /// The 95% Wilson interval of the share of wins.
    pub wins_interval: [f64; 2],
    /// The same for the share of losses.
    pub losses_interval: [f64; 2],
}

impl MatchRecord {
    /// From the numbers of wins, draws and losses in each seat that is judged.
    pub(super) fn of(seats: impl Iterator<Item = [f64; 3]>) -> Self {
        let tally = seats.fold([0.0; 3], |sum, seat| [0, 1, 2].map(|at| sum[at] + seat[at]));
        let (games, rates) = (tally.iter().sum(), Rates::of(tally));
        let [wins_interval, losses_interval] =
            [rates.wins, rates.losses].map(|share| interval(share, games));
        Self { games: games as u64, rates, wins_interval, losses_interval }
    }
}

fn interval(share: f64, trials: f64) -> [f64; 2] {
    <[f64; 2]>::from(wilson(share, trials)).map(tidy)
}

/// How often a policy's move keeps the outcome, in positions whose values are known exactly.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// The positions that are counted.
    pub positions: u64,
    /// Others, which the search could not solve.
    pub unsolved: u64,
    /// The chance that its move keeps the outcome, averaged over the positions.
    pub optimal_share: Option<f64>,
    /// Its 95% Wilson interval, for other positions of the same kind.
    pub optimal_interval: Option<[f64; 2]>,
    /// What random play scores on the same positions.
    pub random_share: Option<f64>,
}

/// The [`Accuracy`] in positions that lie a similar number of moves into the game.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DepthAccuracy {
    /// The fewest and the most moves that have been played.
    pub depth: [u64; 2],
    /// The figures.
    #[serde(flatten)]
    pub accuracy: Accuracy,
}

impl Accuracy {
    pub(crate) fn of(blunders: &Blunders, unsolved: usize) -> Self {
        let (positions, rest) = (blunders.test_positions.unwrap_or(0), |rate| tidy(1.0 - rate));
        let optimal_share = blunders.blunder_rate.map(rest);
        Self {
            positions,
            unsolved: unsolved as u64,
            optimal_share,
            optimal_interval: optimal_share.map(|share| interval(share, positions as f64)),
            random_share: blunders.random_blunder_rate.map(rest),
        }
    }
}

impl DepthAccuracy {
    pub(crate) fn of(range: &DepthBlunders) -> Self {
        Self { depth: range.depth, accuracy: Accuracy::of(&range.blunders, 0) }
    }
}

/// A game that the policy might play, and that it loses or draws. Unlike a
/// [`Refutation`](crate::verify::Refutation), it needs no true values.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LostGame {
    /// The policy's seat: 1 or 2.
    pub seat: u8,
    /// How the game ends.
    #[serde(flatten, with = "winner")]
    pub outcome: Outcome,
    /// The boards at the start, as lines of text.
    pub start: Vec<String>,
    /// The moves, first to last.
    pub steps: Vec<PlayedMove>,
}

/// One move of a [`LostGame`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayedMove {
    /// Who moves: 1 or 2.
    pub player: u8,
    /// The move's name.
    #[serde(rename = "move")]
    pub name: String,
    /// The boards after it, as lines of text.
    pub boards: Vec<String>,
}

impl LostGame {
    /// The moves, as a position's `after` reads them.
    pub(crate) fn moves(&self) -> String {
        Vec::from_iter(self.steps.iter().map(|step| step.name.as_str())).join(", ")
    }
}
