//! Questions about position keys, for work that meets millions of them.

use super::engines::quickest::quickest_wins;
use super::{Detail, Engine, Solver, Value};
use crate::combined::graph::{PositionGraph, Row};
use crate::combined::{CombinedRules, PositionKey};
use crate::support::budget::Budget;
use crate::support::error::Result;

/// So many positions are made at a time, since each takes far more memory than its key.
const POSITIONS_AT_A_TIME: usize = 1 << 20;
const BYTES_A_POSITION: u64 = 4096;

impl Solver {
    /// What is known without any work.
    #[inline]
    fn known(&self, rules: &CombinedRules, key: &PositionKey) -> Option<Value> {
        match key.player {
            Some(_) => self.memory.with_whole(|table| table.find(rules, key)),
            None => Some(Value::timeless(key.lead)),
        }
    }

    /// The same solver, kept from the search where values need their distances.
    fn timed(&self) -> Self {
        let needs_table =
            self.game.can_loop() && matches!(self.engine, Engine::Auto | Engine::Search);
        Self { engine: if needs_table { Engine::Retrograde } else { self.engine }, ..self.clone() }
    }

    #[inline]
    pub(crate) fn value(
        &self,
        rules: &CombinedRules,
        key: &PositionKey,
        budget: &Budget,
    ) -> Result<Value> {
        match self.known(rules, key) {
            Some(value) => Ok(value),
            None => Ok(self.values(rules, std::slice::from_ref(key), budget)?[0]),
        }
    }

    /// For the steps of other work, which are too many and too small for the cache.
    pub(crate) fn values(
        &self,
        rules: &CombinedRules,
        keys: &[PositionKey],
        budget: &Budget,
    ) -> Result<Vec<Value>> {
        let (mut values, mut unknown) = (Vec::new(), Vec::new());
        for (at, key) in keys.iter().enumerate() {
            let known = self.known(rules, key);
            unknown.extend(known.is_none().then_some(at));
            values.push(known.unwrap_or(Value::timeless(0)));
        }
        let most = POSITIONS_AT_A_TIME.min((budget.memory() / BYTES_A_POSITION).max(1) as usize);
        // The last keys tend to be the latest in the game, and so the quickest.
        for unknown in unknown.rchunks(most) {
            let positions = Vec::from_iter(unknown.iter().map(|&at| rules.position(&keys[at])));
            let found =
                self.timed().answer(&positions, Detail::Margin, f64::INFINITY, None, budget)?;
            for (&at, found) in unknown.iter().zip(found) {
                values[at] = found?.value();
            }
        }
        Ok(values)
    }

    /// The same as an [attempt](Self::attempt).
    pub(crate) fn attempt_values(
        &self,
        rules: &CombinedRules,
        keys: &[PositionKey],
        allowance: f64,
        budget: &Budget,
    ) -> Result<Vec<Value>> {
        let open = keys.iter().filter(|key| key.player.is_some());
        let positions = Vec::from_iter(open.map(|key| rules.position(key)));
        let mut found =
            self.timed().attempt(&positions, Detail::Margin, allowance, budget)?.into_iter();
        let value = |key: &PositionKey| {
            let solved = key.player.and_then(|_| found.next());
            solved.map_or(Value::timeless(key.lead), |solved| solved.value())
        };
        Ok(keys.iter().map(value).collect())
    }

    /// Whether the move from a position to each of some others is perfect play.
    pub(crate) fn are_best(
        &self,
        rules: &CombinedRules,
        position: &PositionKey,
        after: &[PositionKey],
        budget: &Budget,
    ) -> Result<Vec<bool>> {
        let (after, own) =
            (self.values(rules, after, budget)?, self.value(rules, position, budget)?);
        let is_best =
            |next| position.player.is_some_and(|it| own.is_kept_by(next, it, position.lead));
        Ok(after.into_iter().map(is_best).collect())
    }

    /// Which of the moves to `after`, whose margins are given, gain soonest what is to be gained.
    /// None does if that is nothing, or too far off.
    pub(crate) fn are_quickest(
        &self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        (after, margins): (&[PositionKey], &[i32]),
        budget: &Budget,
    ) -> Result<Vec<bool>> {
        let mut quickest = vec![false; after.len()];
        let Some(player) = position.player else { return Ok(quickest) };
        let best = margins.iter().map(|margin| player.sign() * margin).max().unwrap_or(0);
        if self.game.can_loop() && best > player.sign() * position.lead {
            return self.are_best(rules, position, after, budget);
        }
        if !self.game.can_loop() && best > 0 {
            let margin = player.sign() * best;
            let keeping = Vec::from_iter((0..after.len()).filter(|&at| margins[at] == margin));
            let after = Vec::from_iter(keeping.iter().map(|&at| after[at].clone()));
            let wins = quickest_wins(rules, &after, player, margin, budget);
            keeping.into_iter().zip(wins).for_each(|(at, wins)| quickest[at] = wins);
        }
        Ok(quickest)
    }
}

/// The value of each row of a graph, whose rows are in [this order](PositionGraph::order). A row whose
/// links have all been followed takes the best of their values, so `solve` gets only the others.
pub(crate) fn values_in(
    graph: &PositionGraph,
    order: &[Row],
    solve: impl FnOnce(&CombinedRules, &[PositionKey]) -> Result<Vec<Value>>,
) -> Result<Vec<Value>> {
    let (adjacency, can_loop) = (&graph.adjacency, graph.generator.game().can_loop());
    let is_open = |row: Row| {
        can_loop || (0..adjacency.links(row).len()).any(|at| adjacency.link(row, at).is_none())
    };
    let open = Vec::from_iter(adjacency.rows().filter(|&row| is_open(row)));
    let keys = Vec::from_iter(open.iter().map(|&row| graph.position(row).clone()));
    let mut values =
        Vec::from_iter(adjacency.rows().map(|row| Value::timeless(adjacency.lead(row))));
    for (row, value) in open.into_iter().zip(solve(&graph.generator.rules, &keys)?) {
        values[row.index()] = value;
    }
    for &row in order.iter().rev().filter(|&&row| !is_open(row)) {
        let Some(mover) = adjacency.player(row) else { continue };
        let after = adjacency.links(row).iter().map(|next| values[next.index()]);
        let best = after.max_by_key(|value| mover.sign() * value.margin);
        values[row.index()] = best.unwrap_or(values[row.index()]);
    }
    Ok(values)
}
