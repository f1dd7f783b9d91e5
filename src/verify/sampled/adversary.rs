//! A depth-first search of the opponent's moves, with the policy fixed.
//!
//! It needs no true values, since it plays each line to its end. Any line that it finds is a game
//! that the policy might play, and if it runs out of lines it has seen every such game.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::defeats::Defeats;
use crate::combined::{MoveKey, PositionKey};
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::verify::query::PolicyQuery;

/// What the search and the move generator hold, beside the boards' states.
const BYTES_FOR_EACH_POSITION: usize = 120;
const BYTES_FOR_EACH_MOVE: usize = 24;
/// A batch policy is asked at least this many times, or the search would not get deep.
const FEWEST_BATCHES: u64 = 32;

struct Adversary<'q, 'a> {
    query: &'q mut PolicyQuery<'a>,
    seat: Player,
    /// Images under the policy's symmetry, in which somebody is to move.
    seen: IndexSet<PositionKey, FxBuildHasher>,
    /// For each of those, the position and the choice that first led there.
    origins: Vec<(usize, usize)>,
    /// Those whose moves are still to be tried.
    stack: Vec<usize>,
    moves: usize,
}

/// Looks for a game that ends worse than any known in `seat`, among at most `most` positions. It
/// backtracks from the end of the game `along`, where mistakes are quickest to punish. Returns how
/// many positions it searched.
pub(super) fn search(
    query: &mut PolicyQuery<'_>,
    seat: Player,
    along: &[MoveKey],
    most: u64,
    defeats: &mut Defeats,
    budget: &Budget,
) -> Result<u64> {
    let wave = query.batch_size().min((most / FEWEST_BATCHES).max(1) as usize);
    let bytes_before = query.rules().bytes();
    let (seen, origins, stack) = Default::default();
    let mut adversary = Adversary { query, seat, seen, origins, stack, moves: 0 };
    adversary.follow(along);
    let (mut searched, task) = (0, budget.task("positions searched by the adversary", None));
    while !defeats.is_settled(seat) && searched < most {
        budget.check()?;
        if adversary.stack.is_empty() {
            // It sees no cycles, so where there can be some it has proved nothing.
            if adversary.query.rules().move_cap.is_some() {
                break;
            }
            defeats.exhaust(seat);
        }
        if adversary.bytes().saturating_sub(bytes_before) as u64 > budget.memory() / 2 {
            break;
        }
        let next = adversary.stack.split_off(adversary.stack.len().saturating_sub(wave));
        adversary.expand(&next, defeats)?;
        searched += next.len() as u64;
        task.set(searched);
    }
    Ok(searched)
}

impl Adversary<'_, '_> {
    /// Puts the start and the positions of a game on the stack.
    fn follow(&mut self, line: &[MoveKey]) {
        let generator = &mut self.query.graph.generator;
        let (mut position, mut moves) = (generator.rules.start(), Vec::new());
        let mut images = vec![(generator.start(), 0)];
        for played in line {
            let choices = generator.spread(&position, &mut moves);
            let Some(at) = moves.iter().position(|legal| legal == played) else { break };
            position = generator.rules.play(&position, *played);
            images.push((generator.image(&position), choices[at]));
        }
        let mut parent = 0;
        for (image, choice) in images {
            self.push(image.clone(), (parent, choice));
            parent = self.seen.get_index_of(&image).unwrap_or(parent);
        }
    }

    fn push(&mut self, image: PositionKey, origin: (usize, usize)) {
        if image.player.is_some() && self.seen.insert(image) {
            self.stack.push(self.origins.len());
            self.origins.push(origin);
        }
    }

    fn expand(&mut self, wave: &[usize], defeats: &mut Defeats) -> Result<()> {
        let own = wave.iter().map(|&at| &self.seen[at]).filter(|it| it.player == Some(self.seat));
        let mut weights = self.query.weigh_all(&Vec::from_iter(own))?.into_iter();
        let mut copies = Vec::new();
        for &at in wave {
            let image = self.seen[at].clone();
            let weights = (image.player == Some(self.seat)).then(|| weights.next()).flatten();
            copies.clear();
            self.query.graph.generator.list(&image, &mut copies);
            self.moves += copies.len();
            let is_possible = |&choice: &usize| weights.as_ref().is_none_or(|it| it[choice] > 0.0);
            for choice in (0..copies.len()).filter(is_possible) {
                let next = self.query.graph.generator.step(&image, choice);
                let result = next.lead.signum() * self.seat.sign();
                if next.player.is_none() && result < defeats.worst(self.seat) {
                    defeats.note(self.seat, &self.line_through(at, choice), Some(next.lead));
                }
                self.push(next, (at, choice));
            }
        }
        Ok(())
    }

    fn line_through(&mut self, mut at: usize, last: usize) -> Vec<MoveKey> {
        let mut choices = vec![last];
        while at > 0 {
            choices.push(self.origins[at].1);
            at = self.origins[at].0;
        }
        choices.reverse();
        self.query.graph.generator.real_line(&choices, &[]).moves
    }

    fn bytes(&mut self) -> usize {
        let own = self.seen.len() * BYTES_FOR_EACH_POSITION + self.moves * BYTES_FOR_EACH_MOVE;
        own + self.query.rules().bytes()
    }
}
