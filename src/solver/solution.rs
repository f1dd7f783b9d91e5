//! A solved game, read off any engine.

use std::cmp::Reverse;

use indexmap::IndexSet;
use serde::Serialize;

use super::Value;
use crate::combined::{CombinedRules, MoveKey, Outcome, PositionKey};
use crate::game::Player;
use crate::support::error::Result;

/// A longer line of best play is cut off here.
pub(crate) const LONGEST_LINE: usize = 1000;

/// The exact result of a game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// Who wins.
    pub outcome: Outcome,
    /// Player 1's points minus Player 2's, under best play.
    pub margin: i32,
    /// Every first move that keeps the margin.
    pub best_moves: Vec<String>,
    /// Whether `best_moves` is the whole list. On a huge heap it is cut short, and among very many
    /// boards a move may be too hard to judge.
    pub best_moves_complete: bool,
    /// One line of best play, of at most 1,000 moves.
    pub line: Vec<String>,
    /// Whether the line reaches the end of the game.
    pub line_complete: bool,
    /// In a game that can loop: the index in `line` from which its moves repeat for ever, if they do.
    pub line_cycle: Option<usize>,
    /// In a game that can loop: the moves, of both players, until the lead equals the margin. The
    /// player who gains by that hurries and the other resists, as in `line`. The search finds neither.
    pub distance: Option<u32>,
    /// The method that was used, or `cache`.
    pub engine: &'static str,
}

/// How much of a [`Solution`] is worked out. Each can take longer than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub(crate) enum Detail {
    Margin,
    BestMoves,
    Line,
}

/// An engine, as something that values positions.
pub(crate) trait Oracle {
    /// The final margin from this position under best play.
    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32>;

    /// The same with its distance, for an engine that solves games that can loop.
    fn value(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<Value> {
        self.margin(rules, position).map(Value::timeless)
    }

    /// Whether [`Self::value`] has the distance, in a game that can loop.
    fn knows_distances(&self) -> bool {
        true
    }

    /// Whether `player` can get `margin` or better from this position.
    fn secures(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        player: Player,
        margin: i32,
    ) -> Result<bool> {
        Ok(player.sign() * (self.margin(rules, position)? - margin) >= 0)
    }

    /// Whether [`Self::secures`] has said no to a position that it could not solve.
    fn has_given_up(&self) -> bool {
        false
    }

    /// A move that keeps `margin`, which is the position's; `None` when the game is over.
    fn best_move(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        margin: i32,
    ) -> Result<Option<MoveKey>> {
        Ok(keeping(self, rules, position, margin, 1)?.pop())
    }
}

/// The first `most` moves that keep `margin`.
pub(crate) fn keeping(
    oracle: &mut (impl Oracle + ?Sized),
    rules: &mut CombinedRules,
    position: &PositionKey,
    margin: i32,
    most: usize,
) -> Result<Vec<MoveKey>> {
    let mut moves = Vec::new();
    rules.moves(position, &mut moves);
    keeping_among(oracle, rules, (position, moves), margin, most)
}

/// The same among some of the position's moves, in their order.
pub(super) fn keeping_among(
    oracle: &mut (impl Oracle + ?Sized),
    rules: &mut CombinedRules,
    (position, moves): (&PositionKey, Vec<MoveKey>),
    margin: i32,
    most: usize,
) -> Result<Vec<MoveKey>> {
    let mut best = Vec::new();
    let Some(player) = position.player else { return Ok(best) };
    for played in moves {
        if best.len() == most {
            break;
        }
        let next = rules.play(position, played);
        if oracle.secures(rules, &next, player, margin)? {
            best.push(played);
        }
    }
    Ok(best)
}

/// The quickest way to a gain, or the slowest to a loss. Where nothing is left to gain, a move that
/// finishes a board or comes back to a position that was `met`, so that the line is short.
fn timely_move(
    oracle: &mut dyn Oracle,
    rules: &mut CombinedRules,
    position: &PositionKey,
    met: &IndexSet<PositionKey>,
) -> Result<Option<MoveKey>> {
    let (mut moves, mut rated) = (Vec::new(), Vec::new());
    let Some(mover) = position.player else { return Ok(None) };
    rules.moves(position, &mut moves);
    for played in moves.into_iter().rev() {
        let next = rules.play(position, played);
        let merit = oracle.value(rules, &next)?.merit(mover, position.lead);
        rated.push((played, (merit, Reverse(next.open_boards().count()), met.contains(&next))));
    }
    Ok(rated.into_iter().max_by_key(|&(_, rating)| rating).map(|(played, _)| played))
}

impl Solution {
    /// Without moves or a line.
    pub(super) fn of_margin(margin: i32, engine: &'static str) -> Self {
        Self {
            outcome: Outcome::of_margin(margin),
            margin,
            best_moves: Vec::new(),
            best_moves_complete: false,
            line: Vec::new(),
            line_complete: false,
            line_cycle: None,
            distance: None,
            engine,
        }
    }

    pub(super) fn value(&self) -> Value {
        Value { margin: self.margin, distance: self.distance.unwrap_or(0) }
    }

    /// The same with the players' sides swapped.
    pub(super) fn negated(self) -> Self {
        Self { outcome: Outcome::of_margin(-self.margin), margin: -self.margin, ..self }
    }

    /// Asks `oracle` for the margin, the best moves and a line.
    pub(super) fn read(
        oracle: &mut dyn Oracle,
        rules: &mut CombinedRules,
        mut position: PositionKey,
        engine: &'static str,
        detail: Detail,
    ) -> Result<Self> {
        let Value { margin, distance } = oracle.value(rules, &position)?;
        let best = match detail {
            Detail::Margin => Vec::new(),
            _ => keeping(oracle, rules, &position, margin, usize::MAX)?,
        };
        let best_moves = best.iter().map(|&played| rules.move_name(&position, played)).collect();
        let best_moves_complete = detail > Detail::Margin && !oracle.has_given_up();
        let (mut line, mut line_cycle) = (Vec::new(), None);
        let longest = if detail == Detail::Line { LONGEST_LINE } else { 0 };
        let is_timed = rules.game().can_loop() && oracle.knows_distances();
        if rules.game().can_loop() {
            let mut met = IndexSet::new();
            // Without distances, a line could circle where it should make progress.
            while is_timed && line.len() < longest && line_cycle.is_none() {
                met.insert(position.clone());
                let Some(played) = timely_move(oracle, rules, &position, &met)? else { break };
                line.push(rules.move_name(&position, played));
                position = rules.play(&position, played);
                line_cycle = met.get_index_of(&position);
            }
        } else {
            let mut next = best.first().copied();
            while let Some(played) = next.filter(|_| line.len() < longest) {
                line.push(rules.move_name(&position, played));
                position = rules.play(&position, played);
                next = oracle.best_move(rules, &position, margin)?;
            }
        }
        let line_complete = position.player.is_none();
        Ok(Self {
            outcome: Outcome::of_margin(margin),
            margin,
            best_moves,
            best_moves_complete,
            line,
            line_complete,
            line_cycle,
            distance: is_timed.then_some(distance),
            engine,
        })
    }
}
