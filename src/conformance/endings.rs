//! Games that can loop, solved whole, against published counts.

use indexmap::IndexSet;

use crate::combined::{CombinedRules, Game};
use crate::solver::{Solver, Value};
use crate::support::budget::Budget;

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
