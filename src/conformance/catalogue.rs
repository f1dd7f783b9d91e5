//! What every game in the catalogue must do. A new entry is covered through its examples.

use std::collections::{HashMap, HashSet};

use crate::agents::Agent;
use crate::combined::{BoardStateCache, CombinedRules, Ending, Game};
use crate::experiment::run::training::Plan;
use crate::game::arena::StateId;
use crate::game::{Board, Player};
use crate::games::catalogue;
use crate::solver::Engine;
use crate::solver::tests::solve;
use crate::support::budget::Budget;
use crate::support::random::Random;
use crate::verify::{Policy, Verdict, Verifier};

/// No more states of one board than this are looked at.
const MOST_STATES: usize = 3000;

/// The catalogue's examples, and the boards that the operators make.
pub(super) fn boards() -> impl Iterator<Item = Board> {
    let built = [
        "nim(2) + hex(2)",
        "{hexapawn(3,2), *2 | -1/2, ^*}",
        "-tic",
        "-domineering(2,3)",
        "-3/4v2*3",
        "forfeit(hexapawn(3,2))",
        "-limit(mutorere, 5)",
        "limit(forfeit(tic), 2)",
    ];
    let examples = catalogue::entries().flat_map(|entry| entry.examples.iter().copied());
    examples.chain(built).map(|text| text.parse::<Game>().unwrap().boards()[0].clone())
}

/// Those of them that every engine solves at once.
pub(super) fn small_boards() -> impl Iterator<Item = Board> {
    boards().filter(|board| !board.can_loop() || board.size().states < 1e5)
}

pub(super) fn engines(game: &Game) -> &'static [Engine] {
    let all = &[Engine::Plain, Engine::Auto, Engine::Retrograde, Engine::Table, Engine::Search];
    if game.can_loop() { &all[..3] } else { all }
}

/// Calls `visit` on open states, whoever moved last, in the order that play meets them.
fn each_state(board: &Board, mut visit: impl FnMut(&mut BoardStateCache, StateId)) {
    let mut cache = BoardStateCache::new(board, Ending::Exhausted);
    let mut found = vec![cache.arena.insert(board)];
    let mut seen: HashSet<StateId> = found.iter().copied().collect();
    for index in 0..MOST_STATES {
        let Some(&id) = found.get(index) else { return };
        visit(&mut cache, id);
        for player in Player::BOTH {
            for code in codes(&cache, id, player) {
                let (next, result) = cache.play(id, player, code);
                let next = cache.arena.keep(next);
                found.extend((result.is_none() && seen.insert(next)).then_some(next));
            }
        }
        cache.arena.rewind(0);
    }
}

fn codes(cache: &BoardStateCache, id: StateId, player: Player) -> Vec<u64> {
    let mut codes = Vec::new();
    cache.arena.moves(id, player, &mut codes);
    codes
}

/// Whether a spreadsheet leaves this text alone: it is no number, formula, truth value or date.
fn stays_text(text: &str) -> bool {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let lower = text.to_lowercase();
    text.starts_with(char::is_alphabetic)
        && text.trim() == text
        && !["true", "false"].contains(&&*lower)
        && !MONTHS.iter().any(|month| lower.starts_with(month))
}

#[test]
fn every_entry_is_described_and_found_by_name() {
    for entry in catalogue::entries() {
        assert!(!entry.rules.is_empty() && !entry.examples.is_empty(), "{}", entry.name);
        assert!(entry.forms.iter().chain(entry.examples).all(|text| text.starts_with(entry.name)));
        assert_eq!(catalogue::find(&entry.name.to_uppercase()).unwrap().rules, entry.rules);
    }
}

#[test]
fn states_and_moves_have_names_of_their_own() {
    for board in boards() {
        let mut spellings = HashMap::new();
        each_state(&board, |cache, id| {
            let spelling = cache.arena.spell(id);
            assert!(
                !spelling.contains('\n') && !cache.arena.draw(id).is_empty(),
                "{board} at {spelling}"
            );
            assert_eq!(
                spellings.insert(spelling.to_lowercase(), id),
                None,
                "{board} at {spelling}"
            );
            assert_eq!(board.parse_state(&spelling).unwrap().instance.spell(), spelling, "{board}");
            for player in Player::BOTH {
                let codes = codes(cache, id, player);
                assert_eq!(
                    cache.arena.can_move(id, player),
                    !codes.is_empty(),
                    "{board} at {spelling}"
                );
                let names: HashSet<String> = codes
                    .iter()
                    .map(|&code| cache.arena.move_name(id, player, code).to_lowercase())
                    .collect();
                assert_eq!(names.len(), codes.len(), "{board} at {spelling}");
                assert!(names.iter().all(|name| stays_text(name)), "{board}: {names:?}");
            }
        });
    }
}

#[test]
fn a_canonical_image_has_the_same_moves() {
    for board in boards() {
        each_state(&board, |cache, id| {
            let image = cache.arena.canonical(id);
            assert_eq!(cache.arena.canonical(image), image, "{board}");
            for player in Player::BOTH {
                let [own, mirrored] = [id, image].map(|id| {
                    let after = codes(cache, id, player).into_iter().map(|code| {
                        let (next, result) = cache.play(id, player, code);
                        (cache.arena.fingerprint(next), result.map(|result| result.points()))
                    });
                    let mut after: Vec<_> = after.collect();
                    after.sort_unstable();
                    after
                });
                assert_eq!(own, mirrored, "{board} at {}", cache.arena.spell(id));
            }
        });
    }
}

#[test]
fn playouts_end_as_random_play_does() {
    const GAMES: i32 = 4000;
    for board in boards().filter(|board| !board.can_loop()) {
        let mut rules = CombinedRules::new(&Game::new([board.misere()]).unwrap()).unwrap();
        let (start, mut random, mut moves, mut difference) =
            (rules.start(), Random::new(1), Vec::new(), 0);
        for _ in 0..GAMES {
            let mut position = start.clone();
            while position.player.is_some() {
                rules.moves(&position, &mut moves);
                position = rules.play(&position, moves[random.below(moves.len())]);
            }
            assert!(position.lead.abs() <= 1, "{board}");
            difference += position.lead - rules.playout(&start, &mut random).unwrap().0;
        }
        // Four standard deviations of the difference, at the most.
        assert!(
            f64::from(difference).abs() < 4.0 * f64::from(2 * GAMES).sqrt(),
            "{board}: {difference}"
        );
    }
}

#[test]
fn every_engine_solves_it_alone_and_in_company() {
    let poison = "poison(2)".parse::<Game>().unwrap().boards()[0].clone();
    for board in small_boards() {
        for (boards, ending) in [
            (vec![board.clone()], Ending::Blocked),
            (vec![board.misere()], Ending::Exhausted),
            (vec![board.clone(), poison.clone()], Ending::Blocked),
            (vec![poison.misere(), board.misere()], Ending::Exhausted),
        ] {
            let game = Game::new(boards).unwrap().with_ending(ending);
            let results = Vec::from_iter(engines(&game).iter().map(|&engine| {
                let solved = solve(&game, engine, &Budget::default()).unwrap();
                (solved.margin, solved.distance, solved.best_moves)
            }));
            assert!(results.iter().all(|it| *it == results[0]), "{game}, {ending}: {results:?}");
        }
    }
}

#[test]
fn every_learner_trains_on_it_and_is_judged() {
    let budget = Budget::default();
    for board in small_boards() {
        let game = Game::new([board, "poison(2)".parse::<Game>().unwrap().boards()[0].clone()]);
        let verifier = Verifier::within(&game.unwrap(), &budget).unwrap();
        let perfect = verifier.verify_within(&Policy::perfect(), 1, &budget).unwrap();
        assert_eq!(perfect.verdict, Verdict::Sound, "{}", verifier.game());
        for (kind, _) in Agent::kinds().filter(|&(kind, _)| kind != "follow") {
            let run =
                verifier.train_within(&Agent::new(kind, &[]).unwrap(), &Plan::new(20, 1), &budget);
            let judged = run.unwrap().verification;
            let beatable = judged.guaranteed.is_some_and(|[first, second]| first != second);
            assert_eq!(judged.refutation.is_some(), beatable, "{kind} on {}", verifier.game());
            let exploitable = judged.exploitability > Some(0.0);
            assert!(beatable || !exploitable, "{kind} on {}", verifier.game());
        }
    }
}
