//! The moves that force a win soonest, by iterative deepening.

use rustc_hash::FxHashMap;

use crate::combined::{CombinedRules, PositionKey};
use crate::game::Player;
use crate::support::budget::Budget;

/// A win that takes more looking than this is too far off to hurry towards.
const MOST_MOVES_TRIED: usize = 500_000;
const LONGEST_WIN: usize = 200;

/// Which of the `positions` let `player` force the end of the game, with `margin` or better, in the
/// fewest moves. All are `false` if that is out of reach.
pub(crate) fn quickest_wins(
    rules: &mut CombinedRules,
    positions: &[PositionKey],
    player: Player,
    margin: i32,
    budget: &Budget,
) -> Vec<bool> {
    let moves_left = MOST_MOVES_TRIED.min((budget.memory() / 1000) as usize);
    let mut search =
        Search { rules, player, margin, budget, moves_left, known: FxHashMap::default() };
    let at_depth = |depth| {
        positions.iter().map(|position| search.wins(position, depth)).collect::<Option<Vec<_>>>()
    };
    let found = (0..LONGEST_WIN).map_while(at_depth).find(|wins| wins.contains(&true));
    found.unwrap_or_else(|| vec![false; positions.len()])
}

struct Search<'a> {
    rules: &'a mut CombinedRules,
    player: Player,
    margin: i32,
    budget: &'a Budget,
    moves_left: usize,
    /// Each position's answer at the depth at which it was last searched.
    known: FxHashMap<PositionKey, (usize, bool)>,
}

impl Search<'_> {
    /// Whether the win can be forced within `depth` moves; `None` once the search has given up.
    fn wins(&mut self, position: &PositionKey, depth: usize) -> Option<bool> {
        let Some(mover) = position.player.filter(|_| depth > 0) else {
            return Some(
                position.player.is_none()
                    && self.player.sign() * (position.lead - self.margin) >= 0,
            );
        };
        match self.known.get(position) {
            Some(&(searched, true)) if searched <= depth => return Some(true),
            Some(&(searched, false)) if searched >= depth => return Some(false),
            _ => self.budget.check().ok()?,
        }
        let (mut moves, is_own) = (Vec::new(), mover == self.player);
        self.rules.moves(position, &mut moves);
        self.moves_left = self.moves_left.checked_sub(moves.len())?;
        let mut wins = !is_own;
        for played in moves {
            let next = self.rules.play(position, played);
            if self.wins(&next, depth - 1)? == is_own {
                wins = is_own;
                break;
            }
        }
        self.known.insert(position.clone(), (depth, wins));
        Some(wins)
    }
}
