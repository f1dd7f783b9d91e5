//! The ways to write a player or a result in a graph file.

use unicode_normalization::UnicodeNormalization;

use crate::game::{BoardResult, Player};
use crate::support::counts;
use crate::support::text::plain_char;

pub(super) const PLAYERS_HELP: &str =
    "write 1 (or L, left), 2 (or R, right), or both; an empty cell means both";
pub(super) const RESULTS_HELP: &str = "write N (or win, 1, left) where Player 1 wins, P (or loss, \
                                       -1, right) where Player 2 wins, and D (or draw, 0)";

/// In lower case, without spaces, and with a whole number plain, not `1.0` or `1E+00`.
pub(super) fn tidy(cell: &str) -> String {
    let kept = cell.nfkc().map(plain_char).filter(|c| !c.is_whitespace() && *c != '_');
    let text: String = kept.flat_map(char::to_lowercase).collect();
    match text.split_once(['.', ',']) {
        Some((whole, zeros)) if !whole.is_empty() && zeros.bytes().all(|digit| digit == b'0') => {
            whole.to_owned()
        }
        _ => counts::read(&text).map_or(text, |number| number.to_string()),
    }
}

fn player(tidy: &str) -> Option<Player> {
    match tidy {
        "1" | "p1" | "player1" | "l" | "left" | "first" | "x" | "white" | "max" => {
            Some(Player::One)
        }
        "2" | "p2" | "player2" | "r" | "right" | "second" | "o" | "black" | "min" => {
            Some(Player::Two)
        }
        _ => None,
    }
}

/// Whether Player 1 and Player 2 may use an edge.
pub(super) fn movers(tidy: &str) -> Option<[bool; 2]> {
    match tidy {
        "" | "both" | "either" | "any" | "all" | "lr" | "*" => Some([true; 2]),
        _ => player(tidy).map(|owner| Player::BOTH.map(|player| player == owner)),
    }
}

/// A result, from Player 1's side. A bare `l` is not one: see [`meaning_of_l`].
pub(super) fn result(tidy: &str) -> Option<BoardResult> {
    match tidy {
        "l" => None,
        "n" | "w" | "win" | "wins" | "won" | "+-" | "1-0" => Some(BoardResult::Won(Player::One)),
        "p" | "loss" | "lose" | "loses" | "lost" | "-1" | "-+" | "0-1" => {
            Some(BoardResult::Won(Player::Two))
        }
        "d" | "draw" | "drawn" | "tie" | "0" | "1/2-1/2" => Some(BoardResult::Drawn),
        _ => player(tidy.strip_suffix("wins").unwrap_or(tidy)).map(BoardResult::Won),
    }
}

/// The result `L` is a loss beside `W`, and a win for Left beside `R`. Otherwise nobody can tell.
pub(super) fn meaning_of_l(uses_w: bool, uses_r: bool) -> Option<BoardResult> {
    (uses_w != uses_r).then_some(BoardResult::Won(if uses_w { Player::Two } else { Player::One }))
}
