//! A solver that has answered other questions, or read a cache, against `plain`.

use std::path::Path;

use proptest::prelude::*;

use super::{games, on_threads, seeded};
use crate::combined::{Game, Position};
use crate::solver::{Detail, Engine, Solver};
use crate::{Budget, Cache, Random};

/// Positions from random games, in no order of depth. Some are finished.
fn positions(game: &Game, count: usize, depths: usize, random: &mut Random) -> Vec<Position> {
    let one = |_| {
        (0..random.below(depths)).fold(game.start(), |at, _| {
            let moves = at.move_keys();
            moves.get(random.below(moves.len())).map_or(at.clone(), |&played| at.after_key(played))
        })
    };
    (0..count).map(one).collect()
}

fn plain_margins(game: &Game, positions: &[Position]) -> Vec<i32> {
    Solver::new(game).with_engine(Engine::Plain).margins(positions, &Budget::default()).unwrap()
}

/// Asks every kind of question in turn, the later positions before the earlier as often as after.
fn assert_agrees_all_along(game: &Game, engine: Engine, rounds: usize, random: &mut Random) {
    let (solver, budget) = (Solver::new(game).with_engine(engine), &Budget::default());
    let plain = Solver::new(game).with_engine(Engine::Plain);
    for _ in 0..rounds {
        let some = positions(game, 1 + random.below(6), 12, random);
        match random.below(4) {
            0 => assert_eq!(solver.margins(&some, budget).unwrap(), plain_margins(game, &some)),
            1 => {
                let [found, expected] = [&solver, &plain].map(|it| it.move_margins(&some, budget));
                assert_eq!(found.unwrap(), expected.unwrap(), "{game}");
            }
            2 => solver.shrink_to(solver.bytes() / 2),
            _ => {
                let [found, expected] =
                    [&solver, &plain].map(|it| it.solve_from(&some[0], budget).unwrap());
                assert_eq!(
                    (found.margin, found.best_moves, found.distance),
                    (expected.margin, expected.best_moves, expected.distance),
                    "{game} from {} by {}",
                    some[0],
                    found.engine
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn earlier_questions_change_no_answer(game in games(), seed in any::<u64>()) {
        for engine in [Engine::Auto, Engine::Table, Engine::Search, Engine::Retrograde] {
            assert_agrees_all_along(&game, engine, 8, &mut Random::new(seed));
        }
    }
}

#[test]
fn earlier_questions_change_no_answer_of_any_engine_or_under_a_minus_sign() {
    for text in [
        "cupcake(120) & poison(101) & nim(2)",
        "subtraction(110, [1,3,4]) & poison(100) & domineering(2,2) & misere(domineering(2,2))",
        "kayles(7) + nim(5) + domineering(2,3)",
        "misere(nim(4) + nim(5) + kayles(4))",
        "clobber(3,4)",
        "mutorere & cupcake(3)",
        "-mutorere",
        "-tictactoe",
        "misere(-hexapawn)",
        "-(-(misere(domineering(3,3))))",
        "-(nim(3) + {1|0})",
        "-kalah(2,2)",
    ] {
        assert_agrees_all_along(
            &text.parse().unwrap(),
            Engine::Auto,
            12,
            &mut Random::for_purpose(1, text),
        );
    }
}

/// A table that was made beside impartial boards alone merges what a partisan board tells apart.
#[test]
fn a_table_for_a_late_position_is_not_used_where_it_does_not_hold() {
    let game: Game = "takeaway(400) & nim(90) & nim(91) & 1".parse().unwrap();
    let (solver, budget) = (Solver::new(&game).with_engine(Engine::Search), &Budget::default());
    let late = game.parse_position("[400] [90] [91] (done) P2 lead 1").unwrap();
    solver.margins(&[late], budget).unwrap();
    let early = ["[2] [1] [2] [1] P1", "[4] [2] [2] [1] P2", "[6] [3] [1] [1] P2"];
    let early = early.map(|text| game.parse_position(text).unwrap());
    assert_eq!(solver.margins(&early, budget).unwrap(), plain_margins(&game, &early));
}

/// The single questions are long enough for threads to share them, the batches for threads to take
/// a position each, and the small memory for the table to forget.
#[test]
fn threads_that_share_a_used_table_agree_with_plain() {
    for text in ["connect(4,4,4)", "kalah(3,3)", "domineering(4,6)", "mnk(3,4,3) & poison(2)"] {
        let (game, random) = (text.parse().unwrap(), &mut Random::for_purpose(1, text));
        let asked = [positions(&game, 2, 2, random), positions(&game, 150, 9, random)].concat();
        let expected = plain_margins(&game, &asked);
        for (threads, bytes) in [(1, 1 << 30), (2, 1 << 30), (3, 8 << 20)] {
            let solver = Solver::new(&game).with_engine(Engine::Search);
            let budget = &Budget::default().with_memory(bytes);
            for range in [0..1, 52..152, 1..2, 0..152] {
                let found = on_threads(threads, || solver.margins(&asked[range.clone()], budget));
                assert_eq!(found.unwrap(), expected[range], "{text} on {threads}");
            }
            assert!(solver.bytes() <= bytes);
        }
    }
}

#[test]
fn a_second_question_is_answered_from_the_tables_of_the_first() {
    for text in ["connect(5,4,4)", "hexapawn & tictactoe", "mutorere", "clobber(2,4) + nim(5)"] {
        let (solver, budget) = (Solver::new(&text.parse().unwrap()), &Budget::default());
        solver.solve(budget).unwrap();
        let (bytes, work) = (solver.bytes(), solver.memory.add_work(0));
        solver.solution(Detail::Margin, budget).unwrap();
        assert!(bytes > 0 && solver.bytes() <= bytes, "{text}");
        assert!(solver.memory.add_work(0) <= work + 200, "{text}");
    }
}

#[test]
fn a_position_that_is_too_large_leaves_the_others_their_answers() {
    let game: Game = "chess".parse().unwrap();
    let mate_in_one = game.parse_position("[Kb6 Rc1 v ka8] P1").unwrap();
    let found = Solver::new(&game).solutions(
        &[game.start(), mate_in_one],
        Detail::Margin,
        &Budget::default(),
    );
    let found = found.unwrap();
    assert!(found[0].as_ref().is_err_and(|error| error.message().contains("states of chess")));
    assert_eq!(found[1].as_ref().map(|it| (it.margin, it.distance)).ok(), Some((1, Some(1))));
}

#[test]
fn whether_an_attempt_succeeds_does_not_depend_on_earlier_questions() {
    let (solver, budget) = (Solver::new(&"connect(5,5,4)".parse().unwrap()), &Budget::default());
    let attempt =
        |work| solver.attempt(&[solver.game().start()], Detail::Margin, work, budget).is_ok();
    solver.solve(budget).unwrap();
    assert_eq!([1e3, 1e9, 2e3].map(attempt), [false, true, false]);
}

fn cached(folder: &Path) -> Budget {
    Budget::default().with_cache(Cache::open(folder).unwrap())
}

/// The margins, and how many came from the cache.
fn ask(game: &Game, positions: &[Position], budget: &Budget) -> (Vec<i32>, usize) {
    let found = Solver::new(game).solutions(positions, Detail::Margin, budget).unwrap();
    let found = Vec::from_iter(found.into_iter().map(Result::unwrap));
    (
        found.iter().map(|it| it.margin).collect(),
        found.iter().filter(|it| it.engine == "cache").count(),
    )
}

#[test]
fn a_cache_gives_the_answers_of_plain_to_the_same_rules_alone() {
    let folder = tempfile::tempdir().unwrap();
    // Each spells its positions like the one before.
    let board = "connect(4,4,4)";
    let blocked: Game = format!("domineering(3,4) & {board}").parse().unwrap();
    let exhausted = blocked.clone().with_ending(crate::combined::Ending::Exhausted);
    for game in
        [board.parse().unwrap(), format!("misere({board})").parse().unwrap(), blocked, exhausted]
    {
        let asked = positions(&game, 400, 20, &mut Random::new(1));
        let asked = Vec::from_iter(
            asked.into_iter().filter(|it| crate::solver::batch::states(it.as_game()) < 1e5),
        );
        let expected = plain_margins(&game, &asked);
        let open = asked.iter().filter(|it| it.player().is_some()).count();
        assert_eq!(ask(&game, &asked, &cached(folder.path())), (expected.clone(), 0), "{game}");
        assert_eq!(ask(&game, &asked, &cached(folder.path())), (expected, open), "{game}");
    }
}

#[test]
fn a_damaged_cache_is_made_again() {
    let (folder, random) = (tempfile::tempdir().unwrap(), &mut Random::new(1));
    let game = &"connect(4,4,3)".parse().unwrap();
    let asked = positions(game, 300, 8, random);
    let (expected, file) = (plain_margins(game, &asked), folder.path().join("cgames-cache.redb"));
    ask(game, &asked, &cached(folder.path()));
    let (whole, mut rebuilt) = (std::fs::read(&file).unwrap(), 0);
    let used = Vec::from_iter((0..whole.len()).filter(|&at| whole[at] != 0));
    for round in 0..60 {
        let mut damaged = whole.clone();
        match round % 6 {
            0 => damaged.truncate(random.below(whole.len())),
            1 => damaged[random.below(320)] ^= 1 << random.below(8),
            _ => damaged[used[random.below(used.len())]] ^= 1 << random.below(8),
        }
        std::fs::write(&file, damaged).unwrap();
        let (found, hits) = ask(game, &asked, &cached(folder.path()));
        assert_eq!(found, expected, "round {round}");
        rebuilt += usize::from(hits == 0);
        assert!(ask(game, &asked, &cached(folder.path())).1 > 0, "round {round}");
    }
    assert!(rebuilt >= 20, "{rebuilt}");
}

#[test]
fn a_cache_does_not_answer_for_a_changed_file_or_a_board_of_unknown_rules() {
    let folder = tempfile::tempdir().unwrap();
    let (file, budget) = (folder.path().join("g.csv"), &cached(&folder.path().join("cache")));
    let read = |edges: &str| {
        std::fs::write(&file, format!("from,to\n{edges}")).unwrap();
        format!("graph('{}', 'a')", file.display()).parse::<Game>().unwrap()
    };
    let [one, two] = ["a,b", "a,b\nb,c"].map(read);
    let answers = [&one, &two, &one].map(|game| ask(game, &[game.start()], budget));
    assert_eq!(answers, [(vec![1], 0), (vec![-1], 0), (vec![1], 1)]);

    let pile = |text: &str| {
        Game::new([text.parse::<Game>().unwrap().boards()[0].renamed("pile")]).unwrap()
    };
    let answers = ["cupcake(3)", "poison(3)"].map(pile).map(|it| ask(&it, &[it.start()], budget));
    assert_eq!(answers, [(vec![-1], 0), (vec![1], 0)]);
}
