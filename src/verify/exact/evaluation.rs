//! Exact figures of a policy, from a pass down and a pass up the positions that it can reach.

use super::cycles::Lasso;
use crate::agents::Row;
use crate::combined::Outcome;
use crate::combined::graph::Adjacency;
use crate::game::Player;
use crate::solver::Value;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::verify::verdict::{Rates, is_clear_majority, tidy};

/// The most memory that a valued graph and one evaluation of it take, beyond the graph.
pub(crate) const BYTES_FOR_EACH_ROW: usize = 80;
pub(crate) const BYTES_FOR_EACH_EDGE: usize = 8;

/// A smaller graph is not worth waking other threads for.
const FEWEST_SHARED_ROWS: usize = 1 << 14;

/// Positions with their true margins.
#[derive(Clone, Copy)]
pub(crate) struct ValuedGraph<'a> {
    pub(crate) adjacency: &'a Adjacency,
    /// Every row comes before those that it leads to, unless the game can loop.
    pub(crate) order: &'a [Row],
    pub(crate) margins: &'a [i16],
    /// See [`Value::distance`]. Empty unless the game can loop.
    pub(crate) distances: &'a [u32],
    /// Each row's class under symmetry; empty if every row counts for itself.
    pub(crate) classes: &'a [Row],
}

impl ValuedGraph<'_> {
    #[inline]
    pub(crate) fn margin(&self, row: Row) -> i32 {
        self.margins[row.index()].into()
    }

    /// 1, 0 or -1: the result for `player` under best play.
    #[inline]
    pub(crate) fn value(&self, row: Row, player: Player) -> i32 {
        self.margin(row).signum() * player.sign()
    }

    pub(crate) fn can_loop(&self) -> bool {
        !self.distances.is_empty()
    }

    /// Whether the move from one row to another is perfect play.
    #[inline]
    pub(crate) fn is_best(&self, row: Row, next: Row) -> bool {
        let [own, next] = [row, next].map(|row| {
            let distance = self.distances.get(row.index()).copied().unwrap_or(0);
            Value { margin: self.margin(row), distance }
        });
        let mover = self.adjacency.player(row);
        mover.is_some_and(|mover| own.is_kept_by(next, mover, self.adjacency.lead(row)))
    }

    /// Does two passes, side by side if that pays. Each adds its numbers in a fixed order, so the
    /// threads change no digit.
    pub(crate) fn join<A: Send, B: Send>(
        &self,
        budget: &Budget,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.is_shared(budget) { rayon::join(a, b) } else { (a(), b()) }
    }

    pub(super) fn by_seat<T: Send>(
        &self,
        budget: &Budget,
        pass: impl Fn(Player) -> T + Sync,
    ) -> [T; 2] {
        self.join(budget, || pass(Player::One), || pass(Player::Two)).into()
    }

    pub(super) fn is_shared(&self, budget: &Budget) -> bool {
        self.adjacency.len() >= FEWEST_SHARED_ROWS && budget.threads() > 1
    }

    /// The weights of perfect play.
    pub(crate) fn weigh_best(&self, row: Row, weights: &mut [f64]) {
        let choices = self.adjacency.links(row).iter().zip(self.adjacency.copies(row));
        for (weight, (&next, &copies)) in weights.iter_mut().zip(choices) {
            *weight = if self.is_best(row, next) { copies.into() } else { 0.0 };
        }
    }
}

pub(crate) fn weigh_uniformly(copies: &[u32], weights: &mut [f64]) {
    weights.iter_mut().zip(copies).for_each(|(weight, &copies)| *weight = copies.into());
}

/// Makes the greatest weight 1, so that no sum can overflow. Gives whether any is above 0.
#[inline]
pub(crate) fn rescale<T>(items: &mut [T], weight: impl Fn(&mut T) -> &mut f64) -> bool {
    let most = items.iter_mut().fold(0.0, |most, item| weight(item).max(most));
    for weight in items.iter_mut().map(weight).filter(|weight| **weight > 0.0) {
        *weight = (*weight / most).max(f64::MIN_POSITIVE);
    }
    most > 0.0
}

/// The bit of a seat in a set of seats.
#[inline]
pub(crate) fn bit(seat: Player) -> u8 {
    1 << seat.index()
}

/// Where a policy can find itself against any opponent, and how it moves there.
pub(crate) struct Evaluation<'a> {
    pub(crate) valued: ValuedGraph<'a>,
    /// For each row, the seats from which the policy can get there.
    seats: Vec<u8>,
    /// The rows that are reached, in the valued graph's order.
    pub(crate) rows: Vec<Row>,
    /// For each row where the policy moves, where its weights begin.
    offsets: Vec<u32>,
    weights: Vec<f64>,
}

/// The figures that only an evaluation can give.
pub(crate) struct Figures {
    pub(crate) guaranteed: [Outcome; 2],
    pub(crate) best_response: [f64; 2],
    pub(crate) optimal_share: f64,
}

/// Amounts of wins, draws and losses.
#[derive(Default)]
pub(crate) struct Results {
    /// Player 1's.
    pub(crate) self_play: [f64; 3],
    /// The policy's, in each seat.
    pub(crate) against_random: [[f64; 3]; 2],
    pub(crate) against_perfect: [[f64; 3]; 2],
    /// Those of `self_play` that were sampled and cut off, and so count as their lead.
    pub(crate) cut_off: [f64; 3],
    /// The same for `against_perfect`.
    pub(crate) cut_off_against_perfect: [[f64; 3]; 2],
}

impl Results {
    /// Whether the conclusion could be another, had the games that were cut off been played out.
    pub(crate) fn rests_on_cut_off_games(&self, only: Option<Player>) -> bool {
        let (all, cut) = only.map_or((self.self_play, self.cut_off), |seat| {
            (self.against_perfect[seat.index()], self.cut_off_against_perfect[seat.index()])
        });
        let [games, open] = [all, cut].map(|amounts| amounts.iter().sum::<f64>());
        all.iter().zip(cut).any(|(all, cut)| {
            is_clear_majority((all - cut) / games) != is_clear_majority((all - cut + open) / games)
        })
    }

    /// The mean over the seats that a policy plays.
    pub(crate) fn mean(by_seat: [[f64; 3]; 2], only: Option<Player>) -> Rates {
        let [first, second] = by_seat;
        Rates::of(
            only.map_or([0, 1, 2].map(|at| first[at] + second[at]), |seat| by_seat[seat.index()]),
        )
    }
}

/// Where wins, draws and losses for `player` are counted, for a game that ends with `margin`.
pub(crate) fn tally_index(margin: i32, player: Player) -> usize {
    (1 - margin.signum() * player.sign()) as usize
}

impl<'a> Evaluation<'a> {
    /// `weigh` gives the policy's weight for each choice of a row; at least one must be above 0.
    pub(crate) fn walk(
        valued: ValuedGraph<'a>,
        budget: &Budget,
        weigh: impl Fn(Row, &mut [f64]) + Sync,
    ) -> Self {
        if valued.can_loop() || !valued.is_shared(budget) {
            return Self::walk_in(valued, bit(Player::One) | bit(Player::Two), &weigh);
        }
        let [mut all, second] =
            valued.by_seat(budget, |seat| Self::walk_in(valued, bit(seat), &weigh));
        for &row in &second.rows {
            all.seats[row.index()] |= bit(Player::Two);
            if valued.adjacency.player(row) == Some(Player::Two) {
                all.offsets[row.index()] = all.weights.len() as u32 + second.offsets[row.index()];
            }
        }
        all.weights.extend(second.weights);
        all.rows = valued.order.iter().copied().filter(|row| all.seats[row.index()] != 0).collect();
        all
    }

    fn walk_in(valued: ValuedGraph<'a>, own_seats: u8, weigh: &impl Fn(Row, &mut [f64])) -> Self {
        let adjacency = valued.adjacency;
        let (mut seats, mut offsets) = (vec![0; adjacency.len()], vec![0; adjacency.len()]);
        let (mut rows, mut weights) = (Vec::new(), Vec::new());
        seats[Row::START.index()] = own_seats;
        // With cycles there is no order, so a row comes up whenever a move leads to it.
        let (mut order, mut pending) = (valued.order.iter().copied(), vec![Row::START]);
        let mut walked = vec![0; valued.distances.len()];
        while let Some(row) = if valued.can_loop() { pending.pop() } else { order.next() } {
            let known = walked
                .get_mut(row.index())
                .map_or(0, |walked| std::mem::replace(walked, seats[row.index()]));
            let here = seats[row.index()] & !known;
            if here == 0 {
                continue;
            }
            if known == 0 {
                rows.push(row);
            }
            let Some(mover) = adjacency.player(row) else { continue };
            let (links, first) = (adjacency.links(row), weights.len());
            if here & bit(mover) != 0 {
                offsets[row.index()] = first as u32;
                weights.resize(first + links.len(), 0.0);
                weigh(row, &mut weights[first..]);
                for (next, _) in
                    links.iter().zip(&weights[first..]).filter(|(_, weight)| **weight > 0.0)
                {
                    seats[next.index()] |= bit(mover);
                }
            }
            if here & !bit(mover) != 0 {
                links.iter().for_each(|next| seats[next.index()] |= bit(mover.opponent()));
            }
            if valued.can_loop() {
                pending.extend(
                    links.iter().filter(|next| seats.get(next.index()) != walked.get(next.index())),
                );
            }
        }
        Self { valued, seats, rows, offsets, weights }
    }

    #[inline]
    pub(super) fn reaches(&self, row: Row, seat: Player) -> bool {
        self.seats[row.index()] & bit(seat) != 0
    }

    /// The policy's weights, if it can find itself to move at `row`.
    #[inline]
    pub(crate) fn weights(&self, row: Row) -> Option<&[f64]> {
        let adjacency = self.valued.adjacency;
        adjacency.player(row).filter(|&mover| self.reaches(row, mover))?;
        Some(&self.weights[self.offsets[row.index()] as usize..][..adjacency.links(row).len()])
    }

    /// The rows in which the policy can find itself to move, in one seat or both, with its weights.
    pub(crate) fn turns(&self, seat: Option<Player>) -> impl Iterator<Item = (Row, &[f64])> {
        let own = self
            .rows
            .iter()
            .filter(move |&&row| seat.is_none() || self.valued.adjacency.player(row) == seat);
        own.filter_map(|&row| Some((row, self.weights(row)?)))
    }

    /// Each choice that can be made at `row` with the policy in `seat`, and where it leads.
    pub(crate) fn possible(&self, row: Row, seat: Player) -> impl Iterator<Item = (usize, Row)> {
        let weights = self.weights(row).filter(|_| self.valued.adjacency.player(row) == Some(seat));
        let links = self.valued.adjacency.links(row).iter().copied().enumerate();
        links.filter(move |&(choice, _)| weights.is_none_or(|weights| weights[choice] > 0.0))
    }

    pub(crate) fn figures(&self, seat: Option<Player>, budget: &Budget) -> Result<Figures> {
        let in_seat = |seat| match self.valued.can_loop() {
            true => self.against_the_best_with_cycles(seat, budget),
            false => Ok(self.against_the_best(seat)),
        };
        let ([first, second], optimal_share) = self.valued.join(
            budget,
            || self.valued.by_seat(budget, in_seat),
            || self.optimal_share(seat),
        );
        let (first, second) = (first?, second?);
        Ok(Figures {
            guaranteed: [
                Outcome::of_margin(first.0.into()),
                Outcome::of_margin((-second.0).into()),
            ],
            best_response: [tidy(-second.1), tidy(-first.1)],
            optimal_share,
        })
    }

    /// The policy's worst result in a seat, and its expected result against the best opponent.
    fn against_the_best(&self, seat: Player) -> (i8, f64) {
        if self.valued.value(Row::START, seat) == -1 {
            return (-1, -1.0);
        }
        let adjacency = self.valued.adjacency;
        let (mut worst, mut expected) = (vec![0_i8; adjacency.len()], vec![0.0; adjacency.len()]);
        for &row in self.rows.iter().rev().filter(|&&row| self.reaches(row, seat)) {
            let links = adjacency.links(row).iter().map(|next| next.index());
            let result = self.valued.value(row, seat);
            (worst[row.index()], expected[row.index()]) =
                match (adjacency.player(row), self.weights(row)) {
                    // The best opponent wins a won position for certain.
                    _ if result == -1 => (-1, -1.0),
                    (None, _) => (result as i8, result.into()),
                    (Some(mover), Some(weights)) if mover == seat => {
                        let (mut least, mut sum, mut total) = (1, 0.0, 0.0);
                        for (next, weight) in
                            links.zip(weights).filter(|(_, weight)| **weight > 0.0)
                        {
                            (least, sum, total) = (
                                worst[next].min(least),
                                sum + weight * expected[next],
                                total + weight,
                            );
                        }
                        (least, sum / total)
                    }
                    _ => links.fold((1, 1.0), |(least, lowest), next| {
                        (worst[next].min(least), f64::min(expected[next], lowest))
                    }),
                };
        }
        (worst[Row::START.index()], expected[Row::START.index()])
    }

    /// Positions that are images of one another count once, so that a learner and its file agree.
    fn optimal_share(&self, seat: Option<Player>) -> f64 {
        let (valued, adjacency) = (self.valued, self.valued.adjacency);
        let moving = || self.turns(seat);
        let mut members = vec![0_u32; valued.classes.len()];
        for class in moving().filter_map(|(row, _)| valued.classes.get(row.index())) {
            members[class.index()] += 1;
        }
        let (mut optimal, mut positions) = (0.0, 0.0);
        for (row, weights) in moving() {
            let keeps = |next: Row| valued.margin(next).signum() == valued.margin(row).signum();
            let picked =
                adjacency.links(row).iter().zip(weights).filter(|(_, weight)| **weight > 0.0);
            let kept: f64 =
                picked.filter(|(next, _)| keeps(**next)).map(|(_, weight)| weight).sum();
            let part = valued
                .classes
                .get(row.index())
                .map_or(1.0, |class| f64::from(members[class.index()]).recip());
            optimal += part * kept / weights.iter().sum::<f64>();
            positions += part;
        }
        if positions > 0.0 { tidy(optimal / positions) } else { 1.0 }
    }

    /// The seat, and the choices, of a shortest game that the policy ends below the true outcome.
    pub(crate) fn shortest_defeat(&self, seat: Option<Player>) -> Option<(Player, Lasso)> {
        let defeat_in = |seat| match self.valued.can_loop() {
            true => self.defeat_with_cycles(seat),
            false => self.defeat_in(seat).map(|way| (way, Vec::new())),
        };
        let defeats = Player::or_both(seat).filter_map(|seat| Some((seat, defeat_in(seat)?)));
        defeats.min_by_key(|(_, (way, cycle))| (!cycle.is_empty(), way.len() + cycle.len()))
    }

    fn defeat_in(&self, seat: Player) -> Option<Vec<usize>> {
        let (valued, due) = (self.valued, self.valued.value(Row::START, seat));
        let mut moves_left = vec![u32::MAX; valued.adjacency.len()];
        for &row in self.rows.iter().rev().filter(|&&row| due > -1 && self.reaches(row, seat)) {
            let nearest = self.possible(row, seat).map(|(_, next)| moves_left[next.index()]).min();
            let at_the_end = if valued.value(row, seat) < due { 0 } else { u32::MAX };
            moves_left[row.index()] = nearest.map_or(at_the_end, |moves| moves.saturating_add(1));
        }
        let (mut row, mut line) = (Row::START, Vec::new());
        if moves_left[row.index()] == u32::MAX {
            return None;
        }
        // Of equally short games, one where the opponent plays well is the more telling.
        let telling =
            |&(_, next): &(usize, Row)| (moves_left[next.index()], valued.value(next, seat));
        while let Some((choice, next)) = self.possible(row, seat).min_by_key(telling) {
            line.push(choice);
            row = next;
        }
        Some(line)
    }
}
