//! Games that can loop, solved whole, against published counts and against their rules.

use indexmap::IndexSet;

use crate::combined::{CombinedRules, Game};
use crate::solver::{Solver, Value};
use crate::support::budget::Budget;
use crate::support::random::Random;

fn square(at: usize) -> String {
    format!("{}{}", char::from(b'a' + at as u8 % 8), at / 8 + 1)
}

/// The values of the legal positions in which White is to move, with a piece on one of `squares`.
fn values(piece: char, squares: &[usize]) -> Vec<Value> {
    let game: Game = "chess".parse().unwrap();
    let (rules, mut keys) = (&mut CombinedRules::new(&game).unwrap(), Vec::new());
    let kings = (0..64).flat_map(|white| (0..64).map(move |black| [white, black].map(square)));
    for (at, [white, black]) in
        squares.iter().flat_map(|&at| kings.clone().map(move |kings| (square(at), kings)))
    {
        let Ok(position) = game.parse_position(&format!("[K{white} {piece}{at} v k{black}] P1"))
        else {
            continue;
        };
        keys.push(rules.key(&position));
    }
    Solver::new(&game).values(rules, &keys, &Budget::default()).unwrap()
}

fn longest_mate(values: &[Value]) -> Option<u32> {
    values.iter().map(|value| value.distance.div_ceil(2)).max()
}

#[test]
#[ignore = "a few seconds"]
fn the_endings_of_three_pieces_have_their_published_counts_and_longest_mates() {
    // Every other square is a mirror image of one of these.
    let files = Vec::from_iter((0..4).flat_map(|file| (1..7).map(move |rank| 8 * rank + file)));
    let triangle = [0, 1, 2, 3, 9, 10, 11, 18, 19, 27];
    let pawn = values('P', &files);
    let won = pawn.iter().filter(|value| value.margin == 1).count();
    assert_eq!((2 * pawn.len(), 2 * won, longest_mate(&pawn)), (163_328, 124_960, Some(28)));
    assert_eq!(
        ['Q', 'R'].map(|piece| longest_mate(&values(piece, &triangle))),
        [Some(10), Some(16)]
    );
}

/// Only the true values are, at every position, the best that its moves lead to by the rules.
fn assert_each_value_follows_from_the_next(game: &Game, games: usize) {
    let table = Solver::new(game).tablebase(&Budget::default()).unwrap();
    let (rules, random) = (&mut CombinedRules::new(game).unwrap(), &mut Random::new(1));
    let (mut moves, mut longest) = (Vec::new(), 0);
    for _ in 0..games {
        let mut position = rules.start();
        for _ in 0..60 {
            let Some(mover) = position.player else { break };
            rules.moves(&position, &mut moves);
            let mut after = Vec::from_iter(moves.iter().map(|&it| rules.play(&position, it)));
            let values = after.iter().map(|next| table.find(rules, next).unwrap());
            let best = values.max_by_key(|next| next.merit(mover, position.lead)).unwrap();
            let distance = if best.margin == position.lead { 0 } else { best.distance + 1 };
            let expected = Some(Value { distance, ..best });
            assert_eq!(table.find(rules, &position), expected, "{}", rules.spell(&position));
            longest = longest.max(distance);
            position = after.swap_remove(random.below(after.len()));
        }
    }
    assert!(longest > 2, "{game}");
}

/// With castling, a promotion, a board that loops beside it, and pieces on both colours.
#[test]
fn numbered_endings_agree_with_the_rules_alone_and_in_company() {
    for text in [
        "chess(\"4k3/8/8/8/8/8/8/R3K3 w Q -\") & poison(3)",
        "misere(chess(\"8/8/8/8/2k5/8/6p1/K7\")) & cupcake(7)",
        "chess(\"8/8/8/2k1K3/8/8/8/7Q\") & nim(2) & tic",
        "chess(\"k7/8/8/8/8/8/8/6QK\") & dud",
    ] {
        assert_each_value_follows_from_the_next(&text.parse().unwrap(), 150);
    }
    for (text, from) in [
        ("checkers(6,6) & cupcake(2)", "[.O..../....../....../....../...X../K.....] [2] P1"),
        ("checkers(6,6)", "[.Q..../....../....../....../....../KX....] P1"),
    ] {
        let game: Game = text.parse().unwrap();
        assert_each_value_follows_from_the_next(game.parse_position(from).unwrap().as_game(), 150);
    }
}

/// With captures en passant, with two equal pieces, and on two boards of one kind.
#[test]
#[ignore = "slow"]
fn slow_larger_endings_agree_with_the_rules() {
    for text in [
        "chess(\"7k/8/8/8/1p6/8/P7/7K\") & nim(1)",
        "chess(\"7k/8/8/8/8/8/8/RR5K\")",
        "chess(\"r3k3/8/8/8/8/8/8/4K2R w Kq -\")",
        "checkers(\".O.O.O|......|......|......|......|X.X.X.\")",
        "copies(checkers(4,4), 2)",
    ] {
        assert_each_value_follows_from_the_next(&text.parse().unwrap(), 3000);
    }
}

/// From GamesCrafters.
#[test]
fn mu_torere_has_its_published_wins_losses_and_draws() {
    let game: Game = "mutorere".parse().unwrap();
    let (table, rules) = (
        Solver::new(&game).tablebase(&Budget::default()).unwrap(),
        &mut CombinedRules::new(&game).unwrap(),
    );
    let (mut found, mut counts) = (IndexSet::from([game.start()]), [0; 3]);
    while let Some(position) = found.get_index(counts.iter().sum()).cloned() {
        let key = rules.key(&position);
        // Whoever would be next in a finished game has lost it.
        let value = position
            .player()
            .map_or(-1, |mover| mover.sign() * table.find(rules, &key).unwrap().margin);
        counts[(1 - value) as usize] += 1;
        found.extend(position.legal_moves().unwrap().iter().map(|it| position.play(it).unwrap()));
    }
    assert_eq!(counts, [208, 844, 128]);
}
