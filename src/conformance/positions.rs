//! Positions of every game in the catalogue: as text, in play, and as the start of a solution.

use std::collections::HashMap;

use super::catalogue::{boards, engines, small_boards};
use crate::combined::{CombinedRules, Ending, Game, Position};
use crate::commands::{self, PositionsRequest, SolveRequest};
use crate::game::Board;
use crate::support::budget::Budget;
use crate::support::random::Random;

/// Each board alone, in misère play, and beside another under both endings.
pub(super) fn games() -> impl Iterator<Item = Game> {
    games_of(boards())
}

fn games_of(boards: impl Iterator<Item = Board>) -> impl Iterator<Item = Game> {
    let poison = "poison(2)".parse::<Game>().unwrap().boards()[0].clone();
    boards.flat_map(move |board| {
        [
            (vec![board.clone()], Ending::Blocked),
            (vec![board.misere()], Ending::Exhausted),
            (vec![board.clone(), poison.clone()], Ending::Blocked),
            (vec![poison.misere(), board.misere()], Ending::Exhausted),
        ]
        .map(|(boards, ending)| Game::new(boards).unwrap().with_ending(ending))
    })
}

#[test]
fn positions_and_moves_read_back_and_follow_the_rules() {
    let mut random = Random::new(1);
    for game in games() {
        let mut rules = CombinedRules::new(&game).unwrap();
        for _ in 0..20 {
            let (mut position, mut key, mut names) = (game.start(), rules.start(), Vec::new());
            loop {
                assert_eq!(game.parse_position(&position.to_string()).unwrap(), position, "{game}");
                assert_eq!(rules.key(&position), key, "{game}");
                assert!(key.player.is_none() || rules.position(&key) == position, "{game}");
                let (moves, mut keys) = (position.legal_moves().unwrap(), Vec::new());
                rules.moves(&key, &mut keys);
                assert_eq!(Vec::from_iter(moves.iter().map(|played| played.key)), keys, "{game}");
                assert_eq!(moves.is_empty(), position.result().is_some(), "{game}: {position}");
                let Some(played) = moves.get(random.below(moves.len())) else { break };
                if game.can_loop() && names.len() == 60 {
                    break;
                }
                for played in [played, &moves[0], &moves[moves.len() - 1]] {
                    assert_eq!(
                        &position.parse_move(&played.to_string()).unwrap(),
                        played,
                        "{game}"
                    );
                }
                names.push(played.to_string());
                (position, key) = (position.play(played).unwrap(), rules.play(&key, played.key));
            }
            assert_eq!(game.start().after(&names.join(", ")).unwrap(), position, "{game}");
        }
    }
}

#[test]
fn every_engine_agrees_with_the_list_of_positions_from_any_start() {
    let (budget, mut random) = (Budget::default(), Random::new(1));
    for game in games_of(small_boards()) {
        let listed = commands::positions(&PositionsRequest::new(game.clone()), &budget).unwrap();
        let rows: Vec<_> = listed.rows().take(20_000).collect();
        let mut optimal = HashMap::<_, Vec<_>>::new();
        for row in rows.iter().filter(|row| row.optimal) {
            optimal.entry(&row.position).or_default().push(&row.name);
        }
        for _ in 0..rows.len().min(8) {
            // The last position's rows may have been cut short.
            let row = &rows[random.below(rows.len().min(19_000))];
            for &engine in engines(&game) {
                let solve = |text| {
                    let position: Position = game.parse_position(text).unwrap();
                    let request =
                        SolveRequest { engine, ..SolveRequest::new(position.as_game().clone()) };
                    commands::solve(&request, &budget).unwrap().solution
                };
                assert_eq!(
                    solve(&row.next).outcome,
                    row.outcome,
                    "{game}: {}, {engine:?}",
                    row.next
                );
                // A move that keeps the margin keeps the outcome.
                let best = solve(&row.position).best_moves;
                let keeps = |name| optimal[&row.position].contains(&name);
                assert!(
                    !best.is_empty() && best.iter().all(keeps),
                    "{game}: {}, {engine:?}",
                    row.position
                );
            }
        }
    }
}
