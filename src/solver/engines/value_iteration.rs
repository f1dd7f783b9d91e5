//! Value iteration over real positions: the reference for games that can loop.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::combined::{CombinedRules, PositionKey};
use crate::solver::{Oracle, Value};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::text;

pub(crate) struct ValueIteration {
    positions: IndexSet<PositionKey, FxBuildHasher>,
    /// The moves of position `p` lead to the entries of `links` between `p` and `p + 1`.
    bounds: Vec<usize>,
    links: Vec<u32>,
    values: Vec<Value>,
    budget: Budget,
}

impl ValueIteration {
    pub(crate) fn new(budget: &Budget) -> Self {
        let (positions, links, values) = Default::default();
        Self { positions, bounds: vec![0], links, values, budget: budget.clone() }
    }

    /// Lists the moves of every position that is new.
    fn list(&mut self, rules: &mut CombinedRules) -> Result<()> {
        let (task, mut moves) = (self.budget.task("positions", None), Vec::new());
        while let Some(position) = self.positions.get_index(self.values.len()).cloned() {
            rules.moves(&position, &mut moves);
            for &played in &moves {
                self.links.push(self.positions.insert_full(rules.play(&position, played)).0 as u32);
            }
            self.bounds.push(self.links.len());
            // Whoever must do better than endless play has yet to show that they can.
            self.values.push(Value { margin: position.lead, distance: u32::MAX });
            task.add(1);
            let each = size_of::<PositionKey>() + 4 * position.boards.len() + 48;
            let bytes =
                self.positions.capacity() * each + 4 * self.links.capacity() + rules.bytes();
            self.budget.fit(2.0 * bytes as f64, || {
                let positions = text::count(self.positions.len() as f64);
                format!(
                    "{} has over {positions} positions, and the plain engine already",
                    rules.game()
                )
            })?;
        }
        Ok(())
    }

    /// Replaces the values of some positions by `better` ones until none changes.
    fn iterate(
        &mut self,
        layer: &[usize],
        better: impl Fn(&PositionKey, Value, &[Value]) -> Value,
    ) -> Result<()> {
        let (mut has_changed, mut after) = (true, Vec::new());
        while std::mem::take(&mut has_changed) {
            for &at in layer.iter().rev() {
                self.budget.check()?;
                let links = &self.links[self.bounds[at]..self.bounds[at + 1]];
                after.clear();
                after.extend(links.iter().map(|&next| self.values[next as usize]));
                let value = better(&self.positions[at], self.values[at], &after);
                has_changed |= std::mem::replace(&mut self.values[at], value) != value;
            }
        }
        Ok(())
    }
}

fn minimax(position: &PositionKey, own: Value, after: &[Value]) -> Value {
    let sign = position.player.map_or(1, |player| player.sign());
    let margin = after.iter().map(|next| next.margin).max_by_key(|margin| sign * margin);
    Value { margin: margin.unwrap_or(position.lead), ..own }
}

fn distance(position: &PositionKey, own: Value, after: &[Value]) -> Value {
    let gain = position.player.map_or(0, |player| player.sign() * (own.margin - position.lead));
    let keeping = after.iter().filter(|next| next.margin == own.margin);
    let distances = keeping.map(|next| next.distance.saturating_add(1));
    let distance = if gain > 0 { distances.min() } else { distances.max().filter(|_| gain < 0) };
    Value { distance: distance.unwrap_or(0), ..own }
}

impl Oracle for ValueIteration {
    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32> {
        Ok(self.value(rules, position)?.margin)
    }

    fn value(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<Value> {
        let (known, at) = (self.values.len(), self.positions.insert_full(position.clone()).0);
        if at >= known {
            self.list(rules)?;
            // While no board is finished the lead stays the same, and so the iteration converges.
            let mut layers = vec![Vec::new(); position.boards.len() + 1];
            (known..self.values.len())
                .for_each(|at| layers[self.positions[at].open_boards().count()].push(at));
            for layer in layers {
                self.iterate(&layer, minimax)?;
                self.iterate(&layer, distance)?;
            }
        }
        Ok(self.values[at])
    }
}
