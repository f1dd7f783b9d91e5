//! Memoised minimax over real positions: the reference, and the speed baseline.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::value_iteration::ValueIteration;
use crate::combined::{CombinedRules, Game, MoveKey, PositionKey};
use crate::solver::Oracle;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::progress::Task;
use crate::support::text;

pub(crate) fn oracle(game: &Game, budget: &Budget) -> Box<dyn Oracle> {
    if game.can_loop() {
        return Box::new(ValueIteration::new(budget));
    }
    let (task, budget) = (budget.task("positions", None), budget.clone());
    if game.boards().len() <= 3 {
        Box::new(Plain { key: packed, margins: FxHashMap::default(), budget, task })
    } else {
        Box::new(Plain { key: PositionKey::clone, margins: FxHashMap::default(), budget, task })
    }
}

/// Up to three boards, the player and the lead in 16 bytes.
fn packed(position: &PositionKey) -> [u32; 4] {
    let mut key = [0; 4];
    key.iter_mut().zip(&position.boards).for_each(|(word, id)| *word = id.index() as u32);
    key[3] =
        (position.lead << 1) as u32 | position.player.map_or(0, |player| player.index() as u32);
    key
}

struct Plain<Key, Pack> {
    key: Pack,
    margins: FxHashMap<Key, i32>,
    budget: Budget,
    task: Task,
}

/// The stack is explicit, because games can be longer than the call stack is deep.
struct Frame {
    position: PositionKey,
    first_move: usize,
    best: i32,
}

impl<Key: Hash + Eq, Pack: Fn(&PositionKey) -> Key> Oracle for Plain<Key, Pack> {
    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32> {
        let (mut stack, mut untried, mut moves) =
            (Vec::<Frame>::new(), Vec::<MoveKey>::new(), Vec::new());
        let mut next = position.clone();
        loop {
            let mut margin = match next.player {
                None => Some(next.lead),
                Some(_) => self.margins.get(&(self.key)(&next)).copied(),
            };
            if margin.is_none() {
                rules.moves(&next, &mut moves);
                stack.push(Frame { position: next, first_move: untried.len(), best: i32::MIN });
                untried.extend(&moves);
                self.check(rules, stack.capacity(), untried.capacity())?;
                self.task.set(self.margins.len() as u64);
            }
            next = loop {
                let Some(frame) = stack.last_mut() else { return Ok(margin.unwrap_or(0)) };
                let sign = frame.position.player.map_or(1, |player| player.sign());
                frame.best = margin.map_or(frame.best, |margin| frame.best.max(sign * margin));
                if untried.len() > frame.first_move
                    && let Some(played) = untried.pop()
                {
                    break rules.play(&frame.position, played);
                }
                margin = Some(sign * frame.best);
                self.margins.insert((self.key)(&frame.position), sign * frame.best);
                stack.pop();
            };
        }
    }
}

impl<Key, Pack> Plain<Key, Pack> {
    fn check(&self, rules: &CombinedRules, frames: usize, moves: usize) -> Result<()> {
        let boards = rules.game().boards().len();
        let on_heap = if boards > 4 { 4 * boards + 16 } else { 0 };
        // While a map grows it holds the old table and one twice the size.
        let growing = if self.margins.len() + frames > self.margins.capacity() { 3 } else { 1 };
        let map = self.margins.capacity() * (size_of::<(Key, i32)>() + 4) * growing;
        let stack = frames * size_of::<Frame>() + moves * size_of::<MoveKey>();
        let bytes = map + (self.margins.len() + frames) * on_heap + 2 * (stack + rules.bytes());
        self.budget.fit(bytes as f64, || {
            let positions = text::count((self.margins.len() + frames) as f64);
            format!("{} has over {positions} positions, and the plain engine already", rules.game())
        })
    }
}
