//! Games so small that every position is listed, and a step is looked up.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Observations, Stepper};
use crate::combined::{CombinedRules, Encoding, Position, PositionKey, Scratch};
use crate::support::error::Result;
use crate::support::random::Random;

pub(super) struct ByTable {
    rules: CombinedRules,
    /// Those in which somebody is to move, the start first.
    keys: IndexSet<PositionKey, FxBuildHasher>,
    rows: Observations,
    /// For each position and action.
    links: Vec<Option<TableTransition>>,
    size: usize,
    width: usize,
    /// The number of each game's position.
    games: Vec<u32>,
}

#[derive(Clone, Copy)]
struct TableTransition {
    /// The start, if the move ends the game.
    next: u32,
    margin: i16,
    is_last: bool,
}

impl ByTable {
    /// `None` if the table would be larger than `most_bytes`.
    pub(super) fn new(
        encoding: &Encoding,
        mut rules: CombinedRules,
        count: usize,
        most_bytes: usize,
    ) -> Result<Option<Self>> {
        let (size, width) = (encoding.observation_size(), encoding.action_count()?);
        let row = 4 * size
            + (1 + size_of::<Option<TableTransition>>()) * width
            + size_of::<PositionKey>();
        let mut met = IndexSet::<_, FxBuildHasher>::from_iter([rules.start()]);
        let (mut links, mut scratch) = (Vec::new(), Scratch::default());
        while let Some(key) = met.get_index(links.len() / width).cloned() {
            if met.len() * row + rules.bytes() > most_bytes {
                return Ok(None);
            }
            let first = links.len();
            links.resize(first + width, None);
            scratch.forget_moves();
            encoding.number_moves(&rules, &key, &mut scratch)?;
            for (&played, action) in scratch.moves.iter().zip(&scratch.actions) {
                let after = rules.play(&key, played);
                let (margin, is_last) = (after.lead as i16, after.player.is_none());
                let next = if is_last { 0 } else { met.insert_full(after).0 as u32 };
                links[first + action] = Some(TableTransition { next, margin, is_last });
            }
        }
        let keys = Vec::from_iter(met.iter().cloned());
        let rows = Observations {
            observations: encoding.observe_keys(&rules, &keys),
            mask: links.iter().map(Option::is_some).collect(),
            players: keys.iter().map(PositionKey::player_number).collect(),
        };
        Ok(Some(Self { rules, keys: met, rows, links, size, width, games: vec![0; count] }))
    }

    fn gather<T: Copy>(&self, table: &[T], width: usize) -> Vec<T> {
        let mut rows = Vec::with_capacity(self.games.len() * width);
        for &position in &self.games {
            rows.extend_from_slice(&table[position as usize * width..][..width]);
        }
        rows
    }
}

impl Stepper for ByTable {
    fn position(&self, game: usize) -> Position {
        self.rules.position(&self.keys[self.games[game] as usize])
    }

    fn restart(&mut self, game: usize) {
        self.games[game] = 0;
    }

    fn place(&mut self, game: usize, position: &Position) -> bool {
        let found = self.keys.get_index_of(&self.rules.key(position));
        found.inspect(|&at| self.games[game] = at as u32).is_some()
    }

    fn observe(&mut self) -> Result<Observations> {
        Ok(Observations {
            observations: self.gather(&self.rows.observations, self.size),
            mask: self.gather(&self.rows.mask, self.width),
            players: self.games.iter().map(|&at| self.rows.players[at as usize]).collect(),
        })
    }

    fn random_actions(&self, random: &mut Random) -> Vec<i64> {
        let draw = |&position: &u32| {
            let mask = &self.rows.mask[position as usize * self.width..][..self.width];
            let mut legal = (0..).zip(mask).filter(|(_, is_legal)| **is_legal);
            legal.nth(random.below(legal.clone().count())).map_or(0, |(action, _)| action)
        };
        self.games.iter().map(draw).collect()
    }

    fn step(&mut self, actions: &[i64]) -> Result<Vec<Option<i32>>, usize> {
        let mut chosen = Vec::with_capacity(actions.len());
        for (game, (&position, &action)) in self.games.iter().zip(actions).enumerate() {
            let links = &self.links[position as usize * self.width..][..self.width];
            chosen.push(usize::try_from(action).ok().and_then(|at| *links.get(at)?).ok_or(game)?);
        }
        self.games.iter_mut().zip(&chosen).for_each(|(position, link)| *position = link.next);
        Ok(chosen.iter().map(|link| link.is_last.then_some(link.margin.into())).collect())
    }
}
