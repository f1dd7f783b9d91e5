//! Observations and actions of every game in the catalogue.

use std::collections::{HashMap, HashSet};

use super::catalogue::boards;
use super::positions::games;
use crate::combined::{CombinedRules, Encoding, Game, Position, Scratch, VectorEnv};
use crate::game::Player;

/// The first positions that play meets.
fn positions(game: &Game) -> Vec<Position> {
    let mut found = indexmap::IndexSet::from([game.start()]);
    for index in 0..400 {
        let Some(position) = found.get_index(index).filter(|_| found.len() < 3000).cloned() else {
            break;
        };
        found.extend(position.legal_moves().unwrap().iter().map(|it| position.play(it).unwrap()));
    }
    Vec::from_iter(found)
}

fn check(encoding: &Encoding) {
    let (game, mut seen) = (encoding.game(), HashMap::new());
    let (mut rules, mut scratch) = (CombinedRules::new(game).unwrap(), Scratch::default());
    for position in positions(game) {
        let observation = encoding.observe(&position, None).unwrap();
        let actions = encoding.actions(&position).unwrap();
        let different: HashSet<_> = actions.iter().collect();
        assert_eq!(different.len(), position.legal_moves().unwrap().len(), "{game}: {position}");
        assert!(actions.iter().all(|&action| action < encoding.action_count().unwrap()));

        let key = rules.key(&position);
        let by_key = encoding.observe_keys(&rules, std::slice::from_ref(&key));
        scratch.forget_moves();
        encoding.number_moves(&rules, &key, &mut scratch).unwrap();
        assert_eq!((&by_key, &scratch.actions), (&observation, &actions), "{game}: {position}");

        let bits = Vec::from_iter(observation.iter().map(|number| number.to_bits()));
        assert_eq!(seen.insert(bits, position.clone()), None, "{game}: {position}");
    }
}

fn game(text: &str) -> Game {
    text.parse().unwrap()
}

#[test]
fn positions_look_different_and_moves_have_actions_of_their_own() {
    games().for_each(|game| check(&Encoding::new(&game).unwrap()));
    for text in ["cupcake(70)", "octal(12, \"4.77\")", "cutcake(4,4)", "kalah(3,4)", "*1100"] {
        check(&Encoding::new(&game(text)).unwrap());
    }
}

#[test]
fn a_smaller_game_fits_the_encoding_of_a_larger_one() {
    for (small, large) in [
        ("tictactoe", "mnk(4,5,4)"),
        ("connect(3,3,3)", "connect(6,7,4)"),
        ("hex(3)", "hex(5)"),
        ("hex(2,3)", "hex(4)"),
        ("hexapawn", "hexapawn(5,4)"),
        ("othello(3,4)", "othello(6,6)"),
        ("domineering(3,3)", "domineering(4,5)"),
        ("kalah(2,2)", "kalah(4,3)"),
        ("kayles(6)", "kayles(20)"),
        ("cutcake(2,3)", "cutcake(5,5)"),
        ("chop(2,3)", "chop(7,4)"),
        ("nim(2,3)", "nim(4,5,6)"),
        ("nim(3)", "nim(4,5)"),
        ("-hex(2)", "-hex(3)"),
        ("cupcake(9) & divisors(6)", "divisors(30) & tic & cupcake(100)"),
        ("{1|*} & norepeat(5, [1,2])", "{1|*} & norepeat(90, [1,2])"),
    ] {
        let (small, large) = (game(small), Encoding::new(&game(large)).unwrap());
        let encoding = large.adapted_to(&small).unwrap();
        assert_eq!(encoding.observation_size(), large.observation_size());
        assert_eq!(encoding.action_count().unwrap(), large.action_count().unwrap());
        check(&encoding);
        assert!(Encoding::new(&small).unwrap().adapted_to(large.game()).is_err(), "{small}");
    }
}

#[test]
fn a_position_looks_the_same_in_a_small_game_and_a_large_one() {
    let (small, large) = (game("cupcake(4)"), Encoding::new(&game("tic & cupcake(9)")).unwrap());
    let late = large.game().parse_position("(done) [4] P1 lead 0").unwrap();
    let encoding = large.adapted_to(&small).unwrap();
    assert_eq!(
        encoding.observe(&small.start(), None).unwrap(),
        large.observe(&late, None).unwrap()
    );
    assert_eq!(encoding.actions(&small.start()).unwrap(), [3, 4]);
}

#[test]
fn both_players_see_an_even_start_alike() {
    for text in ["hexapawn", "hex(3)", "kalah(3,2)", "domineering(3,3)", "cutcake(3,3)"] {
        let (game, encoding) = (game(text), Encoding::new(&game(text)).unwrap());
        let second = game.parse_position(&game.start().to_string().replace("P1", "P2")).unwrap();
        let [first, second] = [game.start(), second].map(|position| {
            let mut observation = encoding.observe(&position, None).unwrap();
            observation.pop();
            (observation, HashSet::<usize>::from_iter(encoding.actions(&position).unwrap()))
        });
        assert_eq!(first, second, "{text}");
    }
}

#[test]
fn a_symmetry_turns_an_observation_into_that_of_an_image() {
    for board in boards() {
        let game = Game::new([board]).unwrap();
        let (encoding, mut rules) =
            (Encoding::new(&game).unwrap(), CombinedRules::new(&game).unwrap());
        let [symmetries] = &encoding.symmetries()[..] else { continue };
        // Once no man or pawn is left, a board has more symmetries than its observation lists.
        let most = if game.can_loop() { 20 } else { usize::MAX };
        for position in positions(&game).iter().take(most).filter(|_| !symmetries.is_empty()) {
            let key = rules.key(position);
            let mut image = key.clone();
            image.boards[0] = rules.cache(0).arena.canonical(key.boards[0]);
            for side in Player::BOTH {
                let [own, image] = [&key, &image].map(|key| {
                    let mut cells = vec![0; encoding.cell_count()];
                    encoding.cells(&rules, key, side, &mut cells);
                    cells
                });
                let gives_image = |to: &Vec<usize>| to.iter().map(|&cell| &image[cell]).eq(&own);
                assert!(own == image || symmetries.iter().any(gives_image), "{game}: {position}");
            }
        }
    }
}

#[test]
fn what_cannot_be_encoded_is_refused_with_the_reason() {
    let refusal = |text| match Encoding::new(&game(text)) {
        Ok(encoding) => encoding.action_count().unwrap_err().to_string(),
        Err(error) => error.to_string(),
    };
    for text in ["nim(1000000000)", "tic & divisors(1000000)", "kalah(8,8)", "kayles(1000)"] {
        assert!(refusal(text).contains("has no small action space"), "{text}");
    }
    for text in ["kayles(1000000000000)", "cutcake(30,30)"] {
        assert!(refusal(text).contains("has no small observation"), "{text}");
    }
    let (heap, encoding) = (game("nim(100)"), Encoding::new(&game("nim(70)")).unwrap());
    assert!(encoding.actions(&heap.start()).unwrap_err().to_string().contains("[100]"));
    assert!(encoding.observe(&game("tic").start(), None).is_err());
}

#[test]
fn games_that_are_stepped_together_follow_the_rules() {
    let playable = games().filter(|game| game.start().player().is_some());
    let games = playable.chain(["copies(tic, 3)", "othello(3,4) & domineering(4,1)"].map(game));
    for (game, table) in games.flat_map(|game| [(game.clone(), 0), (game, 1 << 20)]) {
        let encoding = Encoding::new(&game).unwrap();
        let (mut env, mut positions) =
            (VectorEnv::with_table_of(table, &encoding, 3, 1).unwrap(), vec![game.start(); 3]);
        for _ in 0..30 {
            let (actions, mut observations) = (env.random_actions(), Vec::new());
            assert!(env.step(&[actions[0], actions[1], -1]).is_err());
            let (rows, margins) = env.step(&actions).unwrap();
            for ((position, action), margin) in positions.iter_mut().zip(actions).zip(margins) {
                let at =
                    encoding.actions(position).unwrap().iter().position(|&it| it as i64 == action);
                let next = position.play(&position.legal_moves().unwrap()[at.unwrap()]).unwrap();
                assert_eq!(margin, next.result().map(|_| next.lead()), "{game}: {next}");
                *position = if margin.is_some() { game.start() } else { next };
                observations.extend(encoding.observe(position, None).unwrap());
            }
            assert_eq!((env.positions(), rows.observations), (positions.clone(), observations));
            let legal = positions.iter().map(|position| position.legal_moves().unwrap().len());
            assert_eq!(rows.mask.iter().filter(|&&set| set).count(), legal.sum::<usize>());
        }
    }
}
