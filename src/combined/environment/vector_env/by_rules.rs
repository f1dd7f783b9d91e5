//! Games that are stepped by asking their rules.

use super::{Observations, Stepper};
use crate::combined::{CombinedRules, Encoding, MoveKey, Position, PositionKey, Scratch};
use crate::support::error::Result;
use crate::support::random::Random;

/// Old states are dropped after this many steps, which costs about as much as copying them.
const STEPS_BETWEEN_COLLECTIONS: u32 = 4;

pub(super) struct ByRules {
    encoding: Encoding,
    rules: CombinedRules,
    start: PositionKey,
    /// Their boards are scratch states, so no state is hashed.
    games: Vec<PositionKey>,
    scratch: Scratch,
    /// Where each game's moves begin in `scratch`, and where the last one's end.
    bounds: Vec<usize>,
    chosen: Vec<MoveKey>,
    steps: u32,
}

impl ByRules {
    pub(super) fn new(encoding: &Encoding, mut rules: CombinedRules, count: usize) -> Self {
        let (encoding, start) = (encoding.clone(), rules.start());
        let (games, (scratch, chosen, steps)) = (vec![start.clone(); count], Default::default());
        Self { encoding, rules, start, games, scratch, bounds: vec![0; count + 1], chosen, steps }
    }
}

impl Stepper for ByRules {
    fn position(&self, game: usize) -> Position {
        self.rules.position(&self.games[game])
    }

    fn restart(&mut self, game: usize) {
        self.games[game].clone_from(&self.start);
    }

    fn place(&mut self, game: usize, position: &Position) -> bool {
        self.games[game] = self.rules.key(position);
        position.player().is_some()
    }

    fn observe(&mut self) -> Result<Observations> {
        let Self { encoding, rules, games, scratch, bounds, .. } = self;
        let width = encoding.action_count()?;
        let mut mask = vec![false; games.len() * width];
        scratch.forget_moves();
        for ((key, row), end) in
            games.iter().zip(mask.chunks_exact_mut(width)).zip(&mut bounds[1..])
        {
            let first = scratch.actions.len();
            encoding.number_moves(rules, key, scratch)?;
            scratch.actions[first..].iter().for_each(|&action| row[action] = true);
            *end = scratch.actions.len();
        }
        let players = games.iter().map(PositionKey::player_number).collect();
        Ok(Observations { observations: encoding.observe_keys(rules, games), mask, players })
    }

    fn random_actions(&self, random: &mut Random) -> Vec<i64> {
        let draw =
            |run: &[usize]| self.scratch.actions[run[0] + random.below(run[1] - run[0])] as i64;
        self.bounds.windows(2).map(draw).collect()
    }

    fn step(&mut self, actions: &[i64]) -> Result<Vec<Option<i32>>, usize> {
        self.chosen.clear();
        for (game, (&action, run)) in actions.iter().zip(self.bounds.windows(2)).enumerate() {
            // Looking at them all is quicker than a mispredicted branch.
            let mut found = usize::MAX;
            for (at, &legal) in (run[0]..).zip(&self.scratch.actions[run[0]..run[1]]) {
                found = std::hint::select_unpredictable(legal as i64 == action, at, found);
            }
            self.chosen.push(*self.scratch.moves.get(found).ok_or(game)?);
        }
        let play = |(key, &played): (&mut PositionKey, _)| {
            self.rules.advance(key, played);
            let margin = key.player.is_none().then_some(key.lead);
            if margin.is_some() {
                key.clone_from(&self.start);
            }
            margin
        };
        let margins = self.games.iter_mut().zip(&self.chosen).map(play).collect();
        self.steps = (self.steps + 1) % STEPS_BETWEEN_COLLECTIONS;
        if self.steps == 0 {
            self.rules.retain(&mut self.games);
        }
        Ok(margins)
    }
}
