//! A policy's results against itself, random play and perfect play, by sending the chance of
//! passing through each position down from the start.

use super::evaluation::{Evaluation, Results, tally_index};
use crate::agents::Row;
use crate::games::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;

impl Evaluation<'_> {
    pub(in crate::verify) fn results(&self, budget: &Budget) -> Result<Results> {
        let valued = self.valued;
        if valued.can_loop() {
            return self.results_with_cycles(budget);
        }
        let in_seats = || valued.by_seat(budget, |seat| self.against_opponents(seat));
        let (seats, self_play) = valued.join(budget, in_seats, || self.against_itself());
        let [against_random, against_perfect] = [0, 1].map(|kind| seats.map(|seat| seat[kind]));
        Ok(Results { self_play, against_random, against_perfect })
    }

    /// Each move that the policy may make, and its chance.
    #[inline]
    fn chances(&self, row: Row) -> impl Iterator<Item = (Row, f64)> {
        let weights = self.weights(row).unwrap_or_default();
        let scale = weights.iter().sum::<f64>().recip();
        let moves = self.valued.adjacency.links(row).iter().zip(weights);
        moves
            .filter(|(_, weight)| **weight > 0.0)
            .map(move |(&next, weight)| (next, weight * scale))
    }

    fn against_itself(&self) -> [f64; 3] {
        let (mut flows, mut results) = (vec![0.0; self.valued.adjacency.len()], [0.0; 3]);
        flows[Row::START.index()] = 1.0;
        for &row in &self.rows {
            match flows[row.index()] {
                0.0 => {}
                flow if self.valued.adjacency.player(row).is_none() => {
                    results[tally_index(self.valued.margin(row), Player::One)] += flow;
                }
                flow => self
                    .chances(row)
                    .for_each(|(next, chance)| flows[next.index()] += flow * chance),
            }
        }
        results
    }

    /// Against random play, and against perfect play.
    fn against_opponents(&self, seat: Player) -> [[f64; 3]; 2] {
        let (valued, adjacency) = (self.valued, self.valued.adjacency);
        let (mut flows, mut results) = (vec![[0.0; 2]; adjacency.len()], [[0.0; 3]; 2]);
        flows[Row::START.index()] = [1.0; 2];
        for &row in self.rows.iter().filter(|&&row| self.reaches(row, seat)) {
            let ([random, perfect], margin) = (flows[row.index()], valued.margin(row));
            let Some(mover) = adjacency.player(row) else {
                results[0][tally_index(margin, seat)] += random;
                results[1][tally_index(margin, seat)] += perfect;
                continue;
            };
            if mover == seat {
                for (next, chance) in self.chances(row) {
                    let next = &mut flows[next.index()];
                    *next = [next[0] + random * chance, next[1] + perfect * chance];
                }
                continue;
            }
            let copies = || adjacency.copies(row).iter().map(|&copies| f64::from(copies));
            let choices = || adjacency.links(row).iter().zip(copies());
            let each = random / copies().sum::<f64>();
            choices().for_each(|(next, copies)| flows[next.index()][0] += each * copies);
            // Perfect play comes to few of the rows.
            if perfect > 0.0 {
                let best = || choices().filter(|&(&next, _)| valued.margin(next) == margin);
                let each = perfect / best().map(|(_, copies)| copies).sum::<f64>();
                best().for_each(|(next, copies)| flows[next.index()][1] += each * copies);
            }
        }
        results
    }
}
