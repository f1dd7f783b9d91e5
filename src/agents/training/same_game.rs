//! Whether two spellings, such as `nim(1) + nim(3)` and `nim(1,3)`, are one game to a learner.

use std::collections::HashSet;

use crate::combined::Game;
use crate::game::{Board, Player};
use crate::games::operators::Operator;

/// Boards that are built in different ways are compared move by move, for at most this many.
const MOST_MOVES: usize = 1_000_000;

/// Whether the game that `name` spells has the boards of `game`, in the same order and with the
/// same states and moves. Where either starts, and its ending, are left aside.
pub(crate) fn is_spelling_of(name: &str, game: &Game) -> bool {
    let own_name = game.to_string();
    let compare = || {
        let own = if game.resumed { own_name.parse().ok()? } else { game.clone() };
        Some(are_alike(name.parse::<Game>().ok()?.boards(), own.boards()))
    };
    name == own_name || compare().unwrap_or(false)
}

fn are_alike(own: &[Board], other: &[Board]) -> bool {
    own.len() == other.len() && own.iter().zip(other).all(|(own, other)| is_alike(own, other))
}

fn is_alike(own: &Board, other: &Board) -> bool {
    let outline = |board: &Board| (board.is_misere(), board.starter, board.scoring());
    if outline(own) != outline(other) {
        return false;
    }
    if own.name() == other.name() {
        return true;
    }
    if own.same_rules(other) {
        return own.instance.same_state(other.instance.as_ref());
    }
    match (own.operator(), other.operator()) {
        (Some(Operator::Sum(own)), Some(Operator::Sum(other))) => are_alike(&own, &other),
        (Some(Operator::Negative(own)), Some(Operator::Negative(other))) => is_alike(&own, &other),
        _ => plays_alike(own, other),
    }
}

/// Walks both boards side by side.
fn plays_alike(own: &Board, other: &Board) -> bool {
    let arrays = |board: &Board| (board.instance.layout(), board.instance.action_count());
    let is_narrow = |board: &Board| board.size().moves <= MOST_MOVES as f64;
    if arrays(own) != arrays(other) || !is_narrow(own) || !is_narrow(other) {
        return false;
    }
    let mut pending = vec![[own, other].map(|board| board.instance.clone())];
    let (mut met, mut moves) = (HashSet::from([own.instance.spell()]), 0);
    while let Some([own, other]) = pending.pop() {
        if own.spell() != other.spell() {
            return false;
        }
        for player in Player::BOTH {
            let (own_codes, other_codes) = (own.moves(player), other.moves(player));
            moves += own_codes.len();
            if own_codes.len() != other_codes.len() || moves > MOST_MOVES {
                return false;
            }
            for (own_code, other_code) in own_codes.into_iter().zip(other_codes) {
                let next = [own.play(player, own_code), other.play(player, other_code)];
                let [seen, other_seen] =
                    next.each_ref().map(|state| (state.spell(), state.result(player)));
                if seen != other_seen {
                    return false;
                }
                if seen.1.is_none() && met.insert(seen.0) {
                    pending.push(next);
                }
            }
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_game_are_told_from_other_games() {
        for (name, game, is_same) in [
            ("nim(1) + nim(3)", "nim(1,3)", true),
            ("nim(900,900,900) & tic", "3*nim(900) & tic", true),
            ("tictactoe", "mnk(3,3,3)", true),
            ("poison(5)", "misere(subtraction(5,[1,2]))", true),
            ("-(cupcake(4) + nim(2))", "-(bricks(4) + nim(2))", true),
            ("limit(cupcake(9), 4)", "limit(bricks(9), 4)", true),
            ("nim(1) + nim(3)", "nim(1,4)", false),
            ("nim(1) + nim(3)", "nim(1) & nim(3)", false),
            ("nim(1) + nim(3)", "misere(nim(1,3))", false),
            ("poison(5)", "cupcake(5)", false),
            ("cupcake(5)", "nim(5)", false),
            ("limit(cupcake(9), 4)", "limit(subtraction(9,[1,3]), 4)", false),
            ("nosuchgame(3)", "nim(3)", false),
        ] {
            assert_eq!(is_spelling_of(name, &game.parse().unwrap()), is_same, "{name}, {game}");
        }
    }
}
