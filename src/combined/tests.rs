//! The rules, on cases small enough to work out by hand, and Tic-Tac-Toe's published counts.

use std::collections::HashSet;

use super::{CombinedRules, Ending, Game, PositionKey};
use crate::game::Player;

/// Plays the named moves, and gives the position's spelling after each.
fn trace(game: &str, ending: Ending, names: &[&str]) -> Vec<String> {
    let mut rules = CombinedRules::new(&game.parse::<Game>().unwrap().with_ending(ending)).unwrap();
    let (mut position, mut moves) = (rules.start(), Vec::new());
    let mut spellings = vec![rules.spell(&position)];
    for name in names {
        rules.moves(&position, &mut moves);
        let played = moves.iter().find(|&&played| rules.move_name(&position, played) == *name);
        position = rules.play(&position, *played.unwrap());
        spellings.push(rules.spell(&position));
    }
    spellings
}

#[test]
fn play_goes_on_after_the_first_board_ends() {
    assert_eq!(
        trace("cupcake(2) & poison(2)", Ending::Blocked, &["A:take 2", "B:take 1", "B:take 1"]),
        [
            "[2] [2] P1 lead 0",
            "(done) [2] P2 lead 1",
            "(done) [1] P1 lead 1",
            "(done) (done) over lead 0"
        ]
    );
}

#[test]
fn a_player_skips_only_without_a_move_and_the_endings_differ() {
    let game = "domineering(1,4) & domineering(1,2)";
    assert_eq!(
        trace(game, Ending::Blocked, &["A:a1-b1"]),
        ["[....] [..] P2 lead 0", "(done) [..] P2 lead -1"]
    );
    assert_eq!(trace(game, Ending::Exhausted, &["A:a1-b1"])[1], "[##..] [..] P2 lead 0");
}

#[test]
fn a_lone_game_has_no_skips_and_ignores_the_ending() {
    assert_eq!(trace("domineering(1,4)", Ending::Exhausted, &[]), ["[....] over lead -1"]);
    assert_eq!(trace("poison(0)", Ending::Blocked, &[]), ["[0] over lead 1"]);
    assert_eq!(
        trace("{{1|}|}", Ending::Exhausted, &["to {1|}"])[1],
        "[option 1: {1|}] over lead 1"
    );
}

#[test]
fn sizes_are_rows_then_columns() {
    assert_eq!(trace("hexapawn(4,2)", Ending::Blocked, &["b1-b2"])[1], "[BB/../.W/W.] P2 lead 0");
    assert_eq!(trace("hex(2,3)", Ending::Blocked, &["c1", "a1", "b2"])[3], "[O.X/.X.] over lead 1");
}

#[test]
fn finished_boards_are_still_drawn() {
    let game: Game = "tic & poison(1)".parse().unwrap();
    assert_eq!(
        game.start().after("B:take 1").unwrap().draw(),
        ["A: tic     B: poison(1)", "  a b c    0 left", "1 . . .    won by Player 2"]
    );
}

#[test]
fn tic_tac_toe_has_its_published_counts() {
    fn walk(
        rules: &mut CombinedRules,
        position: PositionKey,
        seen: &mut HashSet<PositionKey>,
        ends: &mut [u32; 3],
    ) {
        let mut moves = Vec::new();
        rules.moves(&position, &mut moves);
        ends[(position.lead + 1) as usize] += u32::from(moves.is_empty());
        for played in moves {
            let next = rules.play(&position, played);
            walk(rules, next, seen, ends);
        }
        seen.insert(position);
    }
    let mut rules = CombinedRules::new(&"tictactoe".parse().unwrap()).unwrap();
    let (start, mut seen, mut ends) = (rules.start(), HashSet::new(), [0; 3]);
    assert_eq!(start.player, Some(Player::One));
    walk(&mut rules, start, &mut seen, &mut ends);
    let mut generator = crate::combined::graph::MoveGenerator::of(rules, true);
    let classes: HashSet<_> = seen.iter().map(|position| generator.image(position)).collect();
    assert_eq!((seen.len(), classes.len(), ends), (5478, 765, [77_904, 46_080, 131_184]));
}
