//! Monte Carlo tree search (UCT) whose statistics last from game to game.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::agents::catalogue::AgentKind;
use crate::agents::settings::{Real, Whole};
use crate::agents::{Cause, Episode, Learner, Method, Row, Table};
use crate::support::random::Random;

pub(crate) const KIND: AgentKind = AgentKind {
    name: "mcts",
    summary: "Monte Carlo tree search that keeps its statistics",
    presets: &[("default", &[]), ("uct", &[("solver", "false"), ("c", "1.4142135623730951")])],
    build: |settings| {
        let mcts = settings.read::<Mcts>()?;
        let mcts = Mcts { fresh_tree: settings.optional_flag("fresh_tree")?, ..mcts };
        Method::learning(mcts, Some(carry), settings)
    },
};

/// Dropping this many low bits of a count's `f32` leaves nine significant bits, to index a table.
const DROPPED_BITS: u32 = 15;

/// `sqrt(ln(count))` for each count from 1 up, rounded in that way.
static ROOT_LOGS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let count = |index: u32| f32::from_bits(1_f32.to_bits() + (index << DROPPED_BITS));
    (0..=64 << (23 - DROPPED_BITS))
        .map(|index| f64::from(count(index)).ln().sqrt() as f32)
        .collect()
});

/// Exact up to 512, and within 0.04% beyond. `count` is at least 1.
#[inline]
fn root_log(count: i64) -> f32 {
    ROOT_LOGS[(((count as f32).to_bits() - 1_f32.to_bits()) >> DROPPED_BITS) as usize]
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
struct Mcts {
    simulations: Whole<1, 1_000_000_000>,
    c: Real<0, 1000>,
    rollouts: Whole<1, 1_000_000>,
    solver: bool,
    epsilon: Real<0, 1>,
    #[serde(skip)]
    fresh_tree: bool,
    #[serde(skip)]
    path: Vec<PathStep>,
    /// By row; absent or 0 until each of its choices has had a visit.
    #[serde(skip)]
    totals: Vec<RowVisits>,
}

/// The visits of all the choices of a row.
#[derive(Clone, Copy, Default)]
struct RowVisits {
    visits: i64,
    /// UCB1's `c * sqrt(ln(visits))`. It is cached during backup, to keep it out of selection.
    reach: f32,
}

impl RowVisits {
    #[inline]
    fn new(visits: i64, c: f32) -> Self {
        Self { visits, reach: c * root_log(visits) }
    }
}

/// One step of a simulation.
#[derive(Clone, Copy)]
struct PathStep {
    row: Row,
    /// Where the choice's entry is in the whole table.
    edge: u32,
    /// -1 if the step before was the opponent's, and otherwise 1.
    sign: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct MoveStatistics {
    /// The mean reward for the mover, or the exact one if `proved`.
    mean: f32,
    visits: u32,
    /// `1 / sqrt(visits)`, cached because it is read far more often than it changes.
    doubt: f32,
    proved: bool,
}

impl Default for Mcts {
    fn default() -> Self {
        Self {
            simulations: Whole(4),
            c: Real(1.0),
            rollouts: Whole(1),
            solver: true,
            epsilon: Real(0.0),
            fresh_tree: false,
            path: Vec::new(),
            totals: Vec::new(),
        }
    }
}

/// What is proved of a board alone is only a guess beside others, and a few visits can overturn it.
fn carry(mcts: &Mcts, alone: &MoveStatistics) -> MoveStatistics {
    const VISITS: u32 = 4;
    let visits = if alone.proved { VISITS } else { alone.visits.min(VISITS) };
    let doubt = (visits.max(1) as f32).sqrt().recip();
    MoveStatistics { mean: alone.mean, visits, doubt, ..mcts.fresh() }
}

/// The best proved reward of a row, and whether nothing unproved could beat it.
#[inline]
fn proof(entries: &[MoveStatistics]) -> (f32, bool) {
    let proved = entries.iter().filter(|entry| entry.proved);
    let best = proved.fold(-1.0, |best, entry| entry.mean.max(best));
    (best, best >= 1.0 || entries.iter().all(|entry| entry.proved))
}

impl Mcts {
    fn search(&mut self, table: &mut Table<MoveStatistics>, row: Row, random: &mut Random) {
        for _ in 0..self.simulations.0 {
            if table.halted() || self.solver && proof(table.entries(row)).1 {
                break;
            }
            let result = self.descend(table, row, random);
            self.back_up(table, result);
        }
    }

    /// An untried choice if there is one, and otherwise the highest upper confidence bound.
    #[inline]
    fn select(&mut self, row: Row, entries: &[MoveStatistics], random: &mut Random) -> usize {
        let mut total = self.totals.get(row.index()).copied().unwrap_or_default();
        if total.visits == 0 {
            let untried = || entries.iter().enumerate().filter(|(_, entry)| entry.visits == 0);
            let fresh = untried().count();
            if fresh > 0 {
                return untried().nth(random.below(fresh)).map_or(0, |(choice, _)| choice);
            }
            total = RowVisits::new(
                entries.iter().map(|entry| i64::from(entry.visits)).sum(),
                self.c.0 as f32,
            );
            self.totals.resize(self.totals.len().max(row.index() + 1), RowVisits::default());
            self.totals[row.index()] = total;
        }
        let bounds = entries.iter().map(|entry| match self.solver && entry.proved {
            true => f32::MIN,
            false => entry.mean + total.reach * entry.doubt,
        });
        let higher = |a: (usize, f32), b: (usize, f32)| select_unpredictable(b.1 > a.1, b, a);
        bounds.enumerate().reduce(higher).map_or(0, |(choice, _)| choice)
    }

    /// Walks down from `row` into `self.path`. Returns the reward for the last mover, and whether
    /// it is exact.
    #[inline]
    fn descend(
        &mut self,
        table: &mut Table<MoveStatistics>,
        mut row: Row,
        random: &mut Random,
    ) -> (f32, bool) {
        let mut sign = 1.0;
        loop {
            table.prefetch(row);
            let edges = table.graph.adjacency.edges(row);
            let choice = self.select(row, &table.entries[edges.clone()], random);
            self.path.push(PathStep { row, edge: (edges.start + choice) as u32, sign });
            let entry = table.entries[edges.start + choice];
            if entry.proved {
                // The simulation makes this move, though it knows what comes of it.
                table.steps += 1;
                return (entry.mean, true);
            }
            // A position gets a row on its second visit, since most never have one.
            let Some(next) = (entry.visits > 0).then(|| table.explore(row, choice)).flatten()
            else {
                return self.roll_out(table, row, choice, random);
            };
            // Only a move whose visits came from its board alone can end the game unproved.
            if let (Some(mover), None) = (table.player(row), table.player(next)) {
                return (table.reward(next, mover), true);
            }
            if table.can_loop()
                && let Some(mover) = table.player(row)
                && self.path.iter().any(|earlier| earlier.row == next)
            {
                // The same choices would follow for ever.
                return (table.reward(next, mover), false);
            }
            sign = if table.player(next) == table.player(row) { 1.0 } else { -1.0 };
            if self.solver
                && let (best, true) = proof(table.entries(next))
            {
                return (sign * best, true);
            }
            row = next;
        }
    }

    #[inline]
    fn roll_out(
        &self,
        table: &mut Table<MoveStatistics>,
        row: Row,
        choice: usize,
        random: &mut Random,
    ) -> (f32, bool) {
        let mut total = 0.0;
        for _ in 0..self.rollouts.0 {
            let playout = table.playout(row, choice, random);
            if playout.immediate || table.halted() {
                return (playout.reward, playout.immediate);
            }
            total += playout.reward;
        }
        (total / self.rollouts.0 as f32, false)
    }

    #[inline]
    fn back_up(&mut self, table: &mut Table<MoveStatistics>, (mut reward, mut exact): (f32, bool)) {
        for PathStep { row, edge, sign } in self.path.drain(..).rev() {
            let entry = &mut table.entries[edge as usize];
            if let Some(total) = self.totals.get_mut(row.index()).filter(|total| total.visits > 0) {
                *total = RowVisits::new(
                    total.visits + i64::from(entry.visits < u32::MAX),
                    self.c.0 as f32,
                );
            }
            entry.visits = entry.visits.saturating_add(1);
            entry.mean = if exact {
                reward
            } else {
                entry.mean + (reward - entry.mean) / entry.visits as f32
            };
            entry.doubt = (entry.visits as f32).sqrt().recip();
            entry.proved = exact;
            exact = false;
            if self.solver {
                // The mover can always fall back on what is proved.
                let (best, complete) = proof(table.entries(row));
                (reward, exact) = (if complete { best } else { reward.max(best) }, complete);
            }
            reward *= sign;
        }
    }

    /// A proved win comes first. Then plain UCT takes the most visited move. MCTS-Solver stops
    /// visiting what it has proved, so it goes by a pessimistic value instead.
    #[inline]
    fn merit(&self, entry: &MoveStatistics) -> (f32, u32) {
        let merit = match (self.solver, entry.proved) {
            (false, proved) => f32::from(proved && entry.mean >= 1.0),
            (true, true) => entry.mean,
            (true, false) => (entry.mean - entry.doubt).clamp(-0.999, 0.999),
        };
        (merit, entry.visits)
    }
}

impl Learner for Mcts {
    type Entry = MoveStatistics;

    fn fresh(&self) -> MoveStatistics {
        MoveStatistics { mean: 0.0, visits: 0, doubt: 1.0, proved: false }
    }

    fn choose(
        &mut self,
        table: &mut Table<MoveStatistics>,
        row: Row,
        random: &mut Random,
    ) -> Option<usize> {
        if self.fresh_tree {
            self.totals.clear();
            table.relearn_apart(row, |tree| self.search(tree, Row::START, random));
        } else {
            self.search(table, row, random);
        }
        Some(match random.unit() < self.epsilon.0 {
            true => table.random_choice(row, random),
            false => table.best_choice(row, random, |entry| self.merit(entry)),
        })
    }

    /// It has already learned, in its searches.
    fn learn(&mut self, _: &mut Table<MoveStatistics>, _: &Episode) {}

    fn value(&self, entry: &MoveStatistics) -> Option<f64> {
        (entry.visits > 0).then_some(entry.mean.into())
    }

    fn compare(&self, a: &MoveStatistics, b: &MoveStatistics) -> Ordering {
        self.merit(a).partial_cmp(&self.merit(b)).unwrap_or(Ordering::Equal)
    }

    fn advice(&self, cause: Cause) -> Option<&'static str> {
        match cause {
            Cause::NeverVisited => {
                Some("raise `epsilon` or `c`, so that it also searches after poor moves")
            }
            Cause::NeverTried => Some("raise `simulations`"),
            Cause::Undervalued => Some("raise `simulations`, with `solver=true`"),
            Cause::EmptyBox | Cause::NoProgress => None,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_of_logarithms_is_as_close_as_it_says() {
        for count in (1..2000).chain((11..63).map(|power| (1 << power) + (1 << (power - 8)) - 1)) {
            let (exact, found) = ((count as f64).ln().sqrt(), f64::from(super::root_log(count)));
            let allowed = if count <= 512 { 1e-7 } else { 4e-4 };
            assert!((exact - found).abs() <= allowed * exact, "{count}");
        }
    }
}
