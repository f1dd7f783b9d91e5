//! A policy's results against itself, random play and perfect play, by sending the chance of
//! passing through each position down from the start.

use super::evaluation::{Evaluation, Results, tally_index};
use crate::agents::Row;
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;

/// The chance of passing through a row. The arrays are by the policy's seat.
#[derive(Clone, Copy)]
struct Flow<const SEATS: usize> {
    self_play: f64,
    random: [f64; SEATS],
    perfect: [f64; SEATS],
}

impl<const SEATS: usize> Flow<SEATS> {
    const NONE: Self = Self { self_play: 0.0, random: [0.0; SEATS], perfect: [0.0; SEATS] };
}

impl Evaluation<'_> {
    pub(crate) fn results(&self, budget: &Budget) -> Result<Results> {
        if self.valued.can_loop() {
            return self.results_with_cycles(budget);
        }
        if !self.valued.is_shared(budget) {
            return Ok(self.send(Player::BOTH, true));
        }
        let [mut all, second] =
            self.valued.by_seat(budget, |seat| self.send([seat], seat == Player::One));
        all.against_random[1] = second.against_random[1];
        all.against_perfect[1] = second.against_perfect[1];
        Ok(all)
    }

    /// The results in these seats; the others are left at 0.
    fn send<const SEATS: usize>(&self, seats: [Player; SEATS], self_play: bool) -> Results {
        let (valued, adjacency) = (self.valued, self.valued.adjacency);
        let (mut flows, mut results) = (vec![Flow::NONE; adjacency.len()], Results::default());
        flows[Row::START.index()] =
            Flow { self_play: f64::from(self_play), random: [1.0; SEATS], perfect: [1.0; SEATS] };
        for &row in self.rows.iter().filter(|&&row| SEATS == 2 || self.reaches(row, seats[0])) {
            let (flow, margin) = (flows[row.index()], valued.margin(row));
            let Some(mover) = adjacency.player(row) else {
                results.self_play[tally_index(margin, Player::One)] += flow.self_play;
                for (index, seat) in seats.into_iter().enumerate() {
                    let at = tally_index(margin, seat);
                    results.against_random[seat.index()][at] += flow.random[index];
                    results.against_perfect[seat.index()][at] += flow.perfect[index];
                }
                continue;
            };
            let [own, other] = [mover, mover.opponent()]
                .map(|player| seats.iter().position(|&seat| seat == player));
            let links = adjacency.links(row);
            if let Some(weights) =
                self.weights(row).filter(|_| own.is_some() || flow.self_play > 0.0)
            {
                let scale = weights.iter().sum::<f64>().recip();
                for (next, weight) in links.iter().zip(weights).filter(|(_, weight)| **weight > 0.0)
                {
                    let (next, chance) = (&mut flows[next.index()], weight * scale);
                    next.self_play += flow.self_play * chance;
                    if let Some(own) = own {
                        next.random[own] += flow.random[own] * chance;
                        next.perfect[own] += flow.perfect[own] * chance;
                    }
                }
            }
            let Some(other) = other.filter(|_| self.reaches(row, mover.opponent())) else {
                continue;
            };
            let choices =
                || links.iter().zip(adjacency.copies(row).iter().map(|&copies| f64::from(copies)));
            let random = flow.random[other] / choices().map(|(_, copies)| copies).sum::<f64>();
            choices()
                .for_each(|(next, copies)| flows[next.index()].random[other] += random * copies);
            // Perfect play comes to few of the rows.
            if flow.perfect[other] > 0.0 {
                let best = || choices().filter(|&(&next, _)| valued.margin(next) == margin);
                let perfect = flow.perfect[other] / best().map(|(_, copies)| copies).sum::<f64>();
                best().for_each(|(next, copies)| {
                    flows[next.index()].perfect[other] += perfect * copies
                });
            }
        }
        results
    }
}
