//! A fixed policy makes a game a Markov decision process, and two make it a Markov chain. Where play
//! can loop these have cycles, so their figures are found by iteration, between bounds. A small
//! component that iteration is slow on is solved directly.

use rustc_hash::FxHashMap;

use super::elimination::{Chain, State, Target, least_values};
use crate::combined::graph::{Adjacency, Components, Row};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};

/// What one component may add to the error of a figure, and what they all may.
const STEP_ERROR: f64 = 1e-9;
const WHOLE_ERROR: f64 = 1e-7;
/// The visits of rows and moves that iteration may make: so many, and so many for each of them.
const MOST_WORK: f64 = 1e8;
const MOST_SWEEPS: f64 = 3000.0;
const SWEEPS_A_LEAP: usize = 12;
/// After so many sweeps, a component of at most so many rows is solved directly.
const SWEEPS_BEFORE_ELIMINATION: usize = 200;
const MOST_ELIMINATED_ROWS: usize = 1000;

/// Rows in which chance or an opponent moves. One without moves is an end. Results are Player 1's:
/// 1, 0 or -1.
pub(super) struct Process<'a> {
    /// The moves of row `r` lie between entries `r` and `r + 1`.
    bounds: Vec<usize>,
    targets: Vec<Row>,
    /// Those of a row sum to 1, or are all 0 if the opponent chooses.
    chances: Vec<f64>,
    /// By row: the result if play ends there, or stays among such rows for ever.
    results: Vec<i8>,
    work_left: std::cell::Cell<f64>,
    budget: &'a Budget,
}

impl<'a> Process<'a> {
    /// `describe` appends a row's moves, each with a weight or all with 0, and gives its result.
    pub(super) fn new(
        adjacency: &Adjacency,
        budget: &'a Budget,
        mut describe: impl FnMut(Row, &mut Vec<(Row, f64)>) -> i32,
    ) -> Result<Self> {
        let (mut bounds, mut targets, mut chances) = (vec![0], Vec::new(), Vec::new());
        let (mut results, mut moves) = (Vec::new(), Vec::new());
        for row in adjacency.rows() {
            results.push(describe(row, &mut moves) as i8);
            let total = moves.iter().map(|(_, weight)| weight).sum::<f64>().max(f64::MIN_POSITIVE);
            for (next, weight) in moves.drain(..) {
                targets.push(next);
                chances.push(weight / total);
            }
            bounds.push(targets.len());
            let bytes = 12 * targets.capacity() + 64 * adjacency.len();
            budget.fit(2.0 * bytes as f64, || "following the policy's cycles".to_owned())?;
        }
        let work_left = (MOST_WORK + MOST_SWEEPS * (targets.len() + results.len()) as f64).into();
        Ok(Self { bounds, targets, chances, results, work_left, budget })
    }

    #[inline]
    fn moves(&self, row: Row) -> (&[Row], &[f64]) {
        let range = self.bounds[row.index()]..self.bounds[row.index() + 1];
        (&self.targets[range.clone()], &self.chances[range])
    }

    fn links(&self, row: Row) -> impl Iterator<Item = Row> {
        self.moves(row).0.iter().copied()
    }

    fn is_chosen(&self, row: Row) -> bool {
        self.moves(row).1.iter().all(|&chance| chance == 0.0)
    }

    fn components(&self) -> Components {
        Components::new(self.results.len(), [Row::START], |row| self.links(row))
    }

    /// Pays for one sweep over some rows.
    fn spend(&self, rows: &[Row]) -> Result<()> {
        let moves: usize = rows.iter().map(|&row| 1 + self.moves(row).0.len()).sum();
        self.work_left.set(self.work_left.get() - moves as f64);
        if self.work_left.get() < 0.0 { Err(too_slow()) } else { self.budget.check() }
    }

    /// By row, the least and the greatest result that play can come to. `may_stay` says whether it can
    /// stay for ever in a component that it could also leave.
    fn extremes(&self, components: &Components, may_stay: bool) -> Vec<[i8; 2]> {
        let mut extremes = vec![[1, -1]; self.results.len()];
        for rows in components.each() {
            let later =
                rows.iter().flat_map(|&row| self.links(row)).map(|next| extremes[next.index()]);
            let [mut least, mut most] =
                later.fold([1, -1], |a, b| [a[0].min(b[0]), a[1].max(b[1])]);
            if least > most || may_stay && components.is_on_a_cycle(rows[0]) {
                let own = self.results[rows[0].index()];
                (least, most) = (least.min(own), most.max(own));
            }
            rows.iter().for_each(|row| extremes[row.index()] = [least, most]);
        }
        extremes
    }

    /// The least result of any line of play, endless ones too.
    pub(super) fn worst(&self) -> i8 {
        self.extremes(&self.components(), true)[Row::START.index()][0]
    }

    /// The chances of the results 1, 0 and -1, where nobody chooses.
    pub(super) fn distribution(&self) -> Result<[f64; 3]> {
        let components = self.components();
        let (extremes, mut tally) = (self.extremes(&components, false), [0.0; 3]);
        let mut flows = vec![0.0; self.results.len()];
        flows[Row::START.index()] = 1.0;
        let mut error = 0.0;
        for rows in components.each().rev() {
            match extremes[rows[0].index()] {
                [least, most] if least == most => {
                    tally[(1 - least) as usize] +=
                        rows.iter().map(|row| flows[row.index()]).sum::<f64>();
                }
                _ => error += self.drain(rows, &mut flows)?,
            }
        }
        (error < WHOLE_ERROR).then_some(tally).ok_or_else(too_slow)
    }

    /// Passes the chance of being in a component's rows on to later ones, and gives what is left.
    fn drain(&self, rows: &[Row], flows: &mut Vec<f64>) -> Result<f64> {
        let inside = |flow: &dyn Fn(usize) -> f64| {
            rows.iter().map(|row| flow(row.index()).abs()).sum::<f64>()
        };
        let (mut left, mut earlier) = (inside(&|at| flows[at]), None::<(Vec<f64>, f64)>);
        let allowed = STEP_ERROR * left;
        for sweep in 1_usize.. {
            if left <= allowed {
                break;
            }
            if is_time_to_eliminate(rows, sweep) && self.drain_directly(rows, flows)? {
                return Ok(0.0);
            }
            self.spend(rows)?;
            for &row in rows {
                let (flow, (targets, chances)) =
                    (std::mem::take(&mut flows[row.index()]), self.moves(row));
                targets
                    .iter()
                    .zip(chances)
                    .for_each(|(next, chance)| flows[next.index()] += flow * chance);
            }
            left = inside(&|at| flows[at]);
            if sweep % (SWEEPS_A_LEAP + flows.len() / rows.len()) != 0 {
                continue;
            }
            // What is left soon shrinks by the same factor everywhere. Both states come to the same
            // results, and so does every point on their line, such as the one where it would vanish.
            if let Some((before, was_left)) = earlier {
                let leap =
                    |at: usize| flows[at] + (flows[at] - before[at]) * left / (was_left - left);
                if let after = inside(&leap)
                    && after < left
                    && left < 0.9999 * was_left
                {
                    (*flows, left) = ((0..flows.len()).map(leap).collect(), after);
                }
            }
            earlier = Some((flows.clone(), left));
        }
        Ok(left)
    }

    /// The same by elimination, which leaves nothing. Gives whether it could.
    fn drain_directly(&self, rows: &[Row], flows: &mut [f64]) -> Result<bool> {
        let places: FxHashMap<Row, usize> = rows.iter().copied().zip(0..).collect();
        let moves = |row: Row| self.links(row).zip(self.moves(row).1.iter().copied());
        let target =
            |next| places.get(&next).map_or(Target::Outside(0.0), |&at| Target::Inside(at));
        let within = |at: usize| moves(rows[at]).map(|(next, chance)| (target(next), chance));
        let Some(chain) = Chain::new(rows.len(), within, self.budget)? else { return Ok(false) };
        let entering = rows.iter().map(|row| std::mem::take(&mut flows[row.index()])).collect();
        for (&row, visits) in rows.iter().zip(chain.visits(entering)) {
            for (next, chance) in moves(row).filter(|(next, _)| !places.contains_key(next)) {
                flows[next.index()] += visits * chance;
            }
        }
        Ok(true)
    }

    /// The expected result against an opponent who makes it least. This is interval iteration: a lower
    /// and an upper bound close in on it, and they meet because each end component counts as one row.
    pub(super) fn least_expected(&self) -> Result<f64> {
        let (components, ends) = (self.components(), self.end_components()?);
        let extremes = self.extremes(&components, true);
        let mut bounds = Vec::from_iter(extremes.iter().map(|pair| pair.map(f64::from)));
        let width = |[lower, upper]: [f64; 2]| upper - lower;
        let lesser = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].min(b[1])];
        let mut together = FxHashMap::<u32, Vec<&[Row]>>::default();
        for rows in ends.each().filter(|rows| ends.is_on_a_cycle(rows[0])) {
            together.entry(components.number(rows[0])).or_default().push(rows);
        }
        for rows in components.each() {
            let exits = rows.iter().flat_map(|&row| self.links(row));
            let exits = exits.filter(|&next| !components.are_joined(rows[0], next));
            let allowed = exits.map(|next| width(bounds[next.index()])).fold(0.0, f64::max);
            for sweep in 1_usize.. {
                let is_close = |row: &Row| width(bounds[row.index()]) <= allowed + STEP_ERROR;
                if sweep > 1 && rows.iter().all(is_close) {
                    break;
                }
                if is_time_to_eliminate(rows, sweep)
                    && let Some(values) = self.least_directly(rows, &ends, &bounds)?
                {
                    for (row, value) in rows.iter().zip(values) {
                        bounds[row.index()] = [value - allowed / 2.0, value + allowed / 2.0];
                    }
                    break;
                }
                self.spend(rows)?;
                for &row in rows.iter().rev().filter(|&&row| !ends.is_on_a_cycle(row)) {
                    let (targets, chances) = self.moves(row);
                    let after = targets.iter().map(|next| bounds[next.index()]);
                    let add = |sum: [f64; 2], (next, chance): ([f64; 2], &f64)| {
                        [0, 1].map(|at| sum[at] + chance * next[at])
                    };
                    bounds[row.index()] = match self.is_chosen(row) {
                        true => after.reduce(lesser).unwrap_or(bounds[row.index()]),
                        false => after.zip(chances).fold([0.0; 2], add),
                    };
                }
                // There the opponent can stay for ever, or go to any exit.
                for &end in together.get(&components.number(rows[0])).into_iter().flatten() {
                    let exits = end.iter().flat_map(|&row| self.links(row));
                    let exits = exits.filter(|&next| !ends.are_joined(end[0], next));
                    let stay = [f64::from(self.results[end[0].index()]); 2];
                    let least = exits.map(|next| bounds[next.index()]).fold(stay, lesser);
                    end.iter().for_each(|row| bounds[row.index()] = least);
                }
            }
        }
        let [lower, upper] = bounds[Row::START.index()];
        (upper - lower < WHOLE_ERROR).then_some(lower.midpoint(upper)).ok_or_else(too_slow)
    }

    /// The value of each of a component's rows, with its exits at the middle of their bounds.
    fn least_directly(
        &self,
        rows: &[Row],
        ends: &Components,
        bounds: &[[f64; 2]],
    ) -> Result<Option<Vec<f64>>> {
        // The first row of an end component stands for it all.
        let first = |row: Row| rows.iter().position(|&other| ends.are_joined(row, other));
        let place =
            |(at, &row)| (row, first(row).filter(|_| ends.is_on_a_cycle(row)).unwrap_or(at));
        let places: FxHashMap<Row, usize> = rows.iter().enumerate().map(place).collect();
        let target = |next: Row| match (places.get(&next), bounds[next.index()]) {
            (Some(&at), _) => Target::Inside(at),
            (None, [lower, upper]) => Target::Outside(lower.midpoint(upper)),
        };
        let state = |&row: &Row| {
            if ends.is_on_a_cycle(row) {
                let members = rows.iter().filter(|&&other| ends.are_joined(row, other));
                let exits = members.flat_map(|&member| self.links(member));
                let exits = exits.filter(|&next| !ends.are_joined(row, next)).map(target);
                let stay = Target::Outside(self.results[row.index()].into());
                State::Choice([stay].into_iter().chain(exits).collect())
            } else if self.is_chosen(row) {
                State::Choice(self.links(row).map(target).collect())
            } else {
                let chances = self.moves(row).1.iter().copied();
                State::Chance(self.links(row).map(target).zip(chances).collect())
            }
        };
        least_values(&Vec::from_iter(rows.iter().map(state)), self.budget)
    }

    /// The greatest sets of rows that chance cannot leave and that the opponent need not, as the
    /// components that have cycles.
    fn end_components(&self) -> Result<Components> {
        let mut components = self.components();
        let mut rows = components.each().flatten().copied().collect::<Vec<_>>();
        let mut is_kept = vec![true; self.results.len()];
        loop {
            let before = rows.len();
            let mut last = usize::MAX;
            while std::mem::replace(&mut last, rows.len()) > rows.len() {
                self.spend(&rows)?;
                rows.retain(|&row| {
                    let stays =
                        |next: Row| is_kept[next.index()] && components.are_joined(row, next);
                    let mut links = self.links(row);
                    is_kept[row.index()] =
                        if self.is_chosen(row) { links.any(stays) } else { links.all(stays) };
                    drop(links);
                    is_kept[row.index()]
                });
            }
            let inside = |row| self.links(row).filter(|next| is_kept[next.index()]);
            components = Components::new(self.results.len(), rows.iter().copied(), inside);
            if rows.len() == before {
                return Ok(components);
            }
        }
    }
}

fn is_time_to_eliminate(rows: &[Row], sweep: usize) -> bool {
    sweep == SWEEPS_BEFORE_ELIMINATION && rows.len() <= MOST_ELIMINATED_ROWS
}

fn too_slow() -> Error {
    Error::limit("the policy leaves its cycles too slowly for exact figures")
}
