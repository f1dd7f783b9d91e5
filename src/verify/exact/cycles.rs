//! Exact figures of a policy in a game that can loop. Endless play ends as the lead.

use super::evaluation::{Evaluation, Results, ValuedGraph};
use super::markov::Process;
use crate::combined::graph::{Adjacency, Components, Row, shortest_way};
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;

/// The choices that lead to a cycle, and those that go round it.
pub(crate) type Lasso = (Vec<usize>, Vec<usize>);

/// Iteration gives no more digits than these.
fn rounded(figure: f64) -> f64 {
    (figure * 1e6).round() / 1e6 + 0.0
}

/// The nearest cycle of `possible` choices on which the lead gives `seat` less than is `due`.
pub(crate) fn costly_cycle<I: Iterator<Item = (usize, Row)>>(
    adjacency: &Adjacency,
    seat: Player,
    due: i32,
    possible: impl Fn(Row) -> I,
) -> Option<Lasso> {
    let links = |row| possible(row).map(|(_, next)| next);
    let components = Components::new(adjacency.len(), [Row::START], links);
    let is_costly =
        |row| components.is_on_a_cycle(row) && adjacency.lead(row).signum() * seat.sign() < due;
    let (way, entry) = match is_costly(Row::START) {
        true => (Vec::new(), Row::START),
        false => shortest_way(Row::START, is_costly, &possible)?,
    };
    Some((way, shortest_way(entry, |row| row == entry, &possible)?.0))
}

impl Evaluation<'_> {
    /// See [`Self::results`].
    pub(super) fn results_with_cycles(&self, budget: &Budget) -> Result<Results> {
        let (valued, adjacency) = (self.valued, self.valued.adjacency);
        // Without a seat, the policy has both.
        let play = |seat: Option<Player>, other: &dyn Fn(&ValuedGraph<'_>, Row, &mut [f64])| {
            let mut weights = Vec::new();
            let chain = Process::new(adjacency, budget, |row, moves| {
                let (mover, links) = (adjacency.player(row), adjacency.links(row));
                weights.clear();
                if seat.is_none_or(|seat| mover == Some(seat)) {
                    weights.extend(self.weights(row).unwrap_or_default());
                } else if seat.is_some_and(|seat| self.reaches(row, seat)) {
                    weights.resize(links.len(), 0.0);
                    other(&valued, row, &mut weights);
                }
                let each = links.iter().copied().zip(weights.iter().copied());
                moves.extend(each.filter(|&(_, weight)| weight > 0.0));
                adjacency.lead(row).signum() * seat.map_or(1, Player::sign)
            });
            chain?.distribution()
        };
        let by_seat = |other: &dyn Fn(&ValuedGraph<'_>, Row, &mut [f64])| -> Result<_> {
            Ok([play(Some(Player::One), other)?, play(Some(Player::Two), other)?].map(shares))
        };
        let uniform = |_: &ValuedGraph<'_>, row, weights: &mut [f64]| {
            super::evaluation::weigh_uniformly(adjacency.copies(row), weights);
        };
        Ok(Results {
            self_play: shares(play(None, &uniform)?),
            against_random: by_seat(&uniform)?,
            against_perfect: by_seat(&|valued, row, weights| valued.weigh_best(row, weights))?,
            ..Results::default()
        })
    }

    /// See [`Self::against_the_best`].
    pub(super) fn against_the_best_with_cycles(
        &self,
        seat: Player,
        budget: &Budget,
    ) -> Result<(i8, f64)> {
        let (valued, adjacency) = (self.valued, self.valued.adjacency);
        let process = Process::new(adjacency, budget, |row, moves| {
            // The best opponent wins a won position for certain.
            if !self.reaches(row, seat) || valued.value(row, seat) == -1 {
                return -1;
            }
            let weights = self.weights(row).filter(|_| adjacency.player(row) == Some(seat));
            let weighed = |(choice, next)| (next, weights.map_or(0.0, |weights| weights[choice]));
            moves.extend(self.possible(row, seat).map(weighed));
            adjacency.lead(row).signum() * seat.sign()
        })?;
        let (worst, due) = (process.worst(), valued.value(Row::START, seat));
        let expected =
            if i32::from(worst) == due { due.into() } else { process.least_expected()? };
        Ok((worst, rounded(expected)))
    }

    /// The shortest game that ends below the true outcome, or else a cycle that does.
    pub(super) fn defeat_with_cycles(&self, seat: Player) -> Option<Lasso> {
        let (valued, adjacency) = (self.valued, self.valued.adjacency);
        let (due, possible) = (valued.value(Row::START, seat), |row| self.possible(row, seat));
        let is_defeat = |row| adjacency.player(row).is_none() && valued.value(row, seat) < due;
        let finished =
            shortest_way(Row::START, is_defeat, possible).map(|(way, _)| (way, Vec::new()));
        finished.or_else(|| costly_cycle(adjacency, seat, due, possible))
    }

    /// The rows that the policy reaches in a seat without giving away the outcome, each after one
    /// that leads to it; and those of them in which its move may close a cycle that costs the outcome.
    pub(crate) fn faultless_rows(&self, seat: Player) -> [Vec<Row>; 2] {
        let (valued, adjacency) = (self.valued, self.valued.adjacency);
        let due = valued.value(Row::START, seat);
        let links = |row| {
            let holds = move |&next: &Row| valued.value(next, seat) >= due;
            self.possible(row, seat).map(|(_, next)| next).filter(holds)
        };
        let (mut rows, mut done) =
            (indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::from_iter([Row::START]), 0);
        while let Some(&row) = rows.get_index(done) {
            rows.extend(links(row));
            done += 1;
        }
        let components = Components::new(adjacency.len(), [Row::START], links);
        let stalls = |&row: &Row| {
            adjacency.player(row) == Some(seat)
                && adjacency.lead(row).signum() * seat.sign() < due
                && links(row)
                    .any(|next| components.are_joined(row, next) && !valued.is_best(row, next))
        };
        let stalling = rows.iter().copied().filter(stalls).collect();
        [Vec::from_iter(rows), stalling]
    }
}

/// Rounded so that they still sum to 1.
fn shares([wins, draws, _]: [f64; 3]) -> [f64; 3] {
    let [wins, unbeaten] = [wins, wins + draws].map(rounded);
    [wins, unbeaten - wins, 1.0 - unbeaten]
}
