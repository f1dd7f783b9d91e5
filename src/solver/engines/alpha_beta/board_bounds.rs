//! What is known about a board on its own, to cut a search short and to order its moves.
//!
//! A player's *least* on a board is what they can secure there even if the opponent may pass at any
//! time, while they may not. In a combination they secure the sum of their leasts, whoever is to move:
//! they answer on the opponent's board if they can, and otherwise make any board's best move, which
//! the opponent's pass would have forced. The mover may also choose where to begin.
//!
//! Without zugzwang a pass gains nothing, so the least is the board's value for the second player.
//! The bounds are then Milnor's ("Sums of positional games", 1953).
//!
//! While a board that can loop is open, the opponent may keep a player busy there for ever. A point that is
//! still to be won is then not sure to be, so no least counts for more than 0.

use crate::game::Player;
use crate::game::arena::BoardEstimate;
use crate::support::hash;
use crate::theory::dag::GameDag;
use crate::theory::mex;

/// A point, in the unit of [`BoardBounds::alone`].
pub(super) const POINT: i32 = 100;

/// Its arrays are by player.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BoardBounds {
    /// The board's share of a position's key.
    pub(super) key: u128,
    /// The player's least, or a lower bound on it.
    pub(super) least: [i8; 2],
    /// How much more the player secures by moving there first.
    pub(super) surplus: [i8; 2],
    /// What a player gets by moving first on this board alone, or a guess at it.
    pub(super) alone: [i8; 2],
    /// For an impartial board that every finishing move loses: its Grundy value without those moves.
    pub(super) poisoned: Option<u32>,
}

impl BoardBounds {
    pub(super) const FINISHED: Self =
        Self { key: 0, least: [0; 2], surplus: [0; 2], alone: [0; 2], poisoned: Some(0) };

    /// For a board that is not listed. `kind` tells games apart whose states look the same.
    pub(super) fn foreseen(estimate: &BoardEstimate, kind: usize, is_misere: bool) -> Self {
        let [first, second] = estimate.can_win.map(|can_win| -i8::from(can_win));
        Self {
            key: hash::wide(&(estimate.key, kind)),
            least: if is_misere { [first, second] } else { [second, first] },
            surplus: [0; 2],
            alone: if is_misere { [0; 2] } else { estimate.estimates },
            poisoned: None,
        }
    }

    /// Takes in what `player` gets by moving first on a board without zugzwang, played alone.
    pub(super) fn learn(&mut self, player: Player, value: i8) {
        let (own, other) = (player.index(), player.opponent().index());
        let others_first = self.least[other] + self.surplus[other];
        (self.least[other], self.surplus[other]) = (-value, (others_first + value).max(0));
        self.surplus[own] = value - self.least[own];
    }

    /// From the gain of each of a player's moves, and what it leaves.
    pub(super) fn of_options<'a, I: Iterator<Item = (i8, &'a Self)>>(
        key: u128,
        options: impl Fn(Player) -> I,
        is_beside_loops: bool,
    ) -> Self {
        let most = if is_beside_loops { 0 } else { i8::MAX };
        let (mut least, mut secured, mut best) = ([most; 2], [None; 2], [None; 2]);
        for (own, other, player) in [(0, 1, Player::One), (1, 0, Player::Two)] {
            for (gain, next) in options(player) {
                least[other] = least[other].min(next.least[other] + next.surplus[other] - gain);
                secured[own] = secured[own].max(Some(next.least[own] + gain));
                best[own] = best[own].max(Some(gain * POINT as i8 - next.alone[other]));
            }
        }
        let least = [0, 1].map(|side| least[side].min(secured[side].unwrap_or(i8::MAX)));
        let surplus = [0, 1].map(|side| secured[side].map_or(0, |first| first - least[side]));
        let alone = [0, 1].map(|side| best[side].or(best[1 - side].map(|its| -its)).unwrap_or(0));
        Self { key, least, surplus, alone, poisoned: None }
    }
}

/// By node.
pub(super) fn gather(dag: &GameDag, is_beside_loops: bool) -> Vec<BoardBounds> {
    let mut all = vec![BoardBounds::FINISHED];
    for node in dag.all().skip(1) {
        let options = |player| {
            dag.options(node, player).iter().map(|step| (step.gain, &all[step.to.index()]))
        };
        let bounds = BoardBounds::of_options(hash::wide(&node), options, is_beside_loops);
        let steps = dag.options(node, Player::One).iter().filter(|step| step.gain != -1);
        let values =
            steps.map(|step| all[step.to.index()].poisoned.filter(|_| step.to.index() != 0));
        let poisoned =
            values.collect::<Option<Vec<u32>>>().filter(|_| dag.has_same_options(node)).map(mex);
        all.push(BoardBounds { poisoned, ..bounds });
    }
    all
}
