//! The search against `plain`, which knows nothing of any game but its rules.

use proptest::prelude::*;

use super::{Search, SearchTables};
use crate::combined::{CombinedRules, Ending, Game, Position, PositionKey};
use crate::game::Player;
use crate::solver::engines::listed_boards::ListedBoards;
use crate::solver::engines::{plain, values};
use crate::solver::tests::{games, on_threads, seeded, solve};
use crate::solver::{Detail, Engine, Oracle, Solver};
use crate::support::budget::Budget;
use crate::support::random::Random;
use crate::theory::Theory;

/// Every game with cuts: tiny, square, thin and wide, in one machine word and in two.
const WITH_CUTS: &[&str] = &[
    "connect(4,4,3)",
    "connect(4,4,4)",
    "connect(5,4,4)",
    "connect(6,7,4)",
    "connect(5,6,4)",
    "connect(7,5,5)",
    "connect(1,7,3)",
    "connect(6,2,2)",
    "connect(3,3,1)",
    "connect(2,33,4)",
    "connect(8,8,6)",
    "connect(9,9,7)",
    "kalah(1,4)",
    "kalah(3,3)",
    "kalah(4,2,emptycapture)",
    "kalah(2,9,emptycapture)",
    "kalah(6,4)",
    "kalah(8,2,emptycapture)",
    "hex(3,4)",
    "hex(4)",
    "hex(2,5)",
    "hex(5,1)",
    "hex(6)",
    "hex(9)",
    "tic",
    "tictactoe",
    "mnk(3,4,3)",
    "mnk(4,4,4)",
    "mnk(2,5,3)",
    "mnk(9,9,7)",
    "hexapawn(4,4)",
    "hexapawn(5,3)",
    "hexapawn(3,5)",
    "hexapawn(2,3)",
    "hexapawn(7,2)",
    "hexapawn(6,4)",
    "hexapawn(33,2)",
    "domineering(4,5)",
    "domineering(2,9)",
    "domineering(8,8)",
    "domineering(3,11)",
    "domineering(11,2)",
    "domineering(3,12)",
    "domineering(10,10)",
    "domineering(32,2)",
    "domineering(1,21)",
    "domineering(\"..#..|.....|#...#|.....\")",
    "othello(4,4)",
    "othello(6,6)",
    "othello(3,7)",
    "othello(9,8)",
    "clobber(3,4)",
    "clobber(1,20)",
    "clobber(5,5)",
    "clobber(7,8)",
    "clobber(\"XO#XO|OOX.X|.XO#O\")",
];

/// The positions of a random game that goes on for as long as it can, the last first.
fn long_game(rules: &mut CombinedRules, random: &mut Random) -> Vec<PositionKey> {
    let (mut line, mut moves) = (vec![rules.start()], Vec::new());
    loop {
        let last = &line[line.len() - 1];
        rules.moves(last, &mut moves);
        let mut next = Vec::from_iter(moves.iter().map(|&played| rules.play(last, played)));
        next.retain(|next| next.player.is_some());
        if next.is_empty() {
            line.reverse();
            return line;
        }
        line.push(next.swap_remove(random.below(next.len())));
    }
}

/// No board is listed, so each is searched by its cuts.
fn assert_cuts_hold(text: &str, rounds: usize, memory: u64) {
    assert_search_agrees(&text.parse().unwrap(), |_| false, rounds, memory);
}

/// Goes back from the ends of random games, as far as `plain` gets in a small memory.
fn assert_search_agrees(game: &Game, is_listed: fn(usize) -> bool, rounds: usize, memory: u64) {
    let (text, budget) = (&game.to_string(), &Budget::default());
    let (mut random, mut checked) = (Random::for_purpose(1, text), 0);
    for _ in 0..rounds {
        let rules = &mut CombinedRules::new(game).unwrap();
        let listed = ListedBoards::some(&[game], is_listed, budget).unwrap();
        let tables = SearchTables::new(listed.into(), game, budget).unwrap();
        let mut search = tables.search(1, budget);
        let mut plain = plain::oracle(game, &budget.with_memory(memory));
        for position in long_game(rules, &mut random) {
            let Ok(expected) = plain.margin(rules, &position) else { break };
            let found = search.margin(rules, &position).unwrap();
            assert_eq!(found, expected, "{text} at {}", rules.spell(&position));
            checked += 1;
        }
    }
    assert!(checked >= rounds, "{text}: only {checked} positions");
}

#[test]
fn a_games_cuts_change_no_result() {
    WITH_CUTS.iter().for_each(|text| assert_cuts_hold(text, 20, 1 << 20));
}

#[test]
#[ignore = "slow"]
fn slow_a_games_cuts_change_no_result_further_from_the_end() {
    WITH_CUTS.iter().for_each(|text| assert_cuts_hold(text, 100, 16 << 20));
}

#[test]
fn cuts_hold_beside_other_boards_and_in_misere_play() {
    for board in [
        "connect(3,4,3)",
        "kalah(3,2)",
        "hex(3)",
        "tictactoe",
        "hexapawn(4,3)",
        "domineering(3,4)",
        "othello(4,4)",
        "clobber(2,6)",
    ] {
        for text in ["B & poison(3)", "misere(B) & {1|0}", "B & B", "B & misere(B)", "misere(B)"] {
            assert_cuts_hold(&text.replace('B', board), 5, 1 << 19);
        }
    }
}

/// The large board is solved alone at each position, and the others are bounded with passes allowed.
#[test]
fn bounds_from_each_board_alone_change_no_result() {
    let company =
        ["poison(4)", "cupcake(3)", "tictactoe", "hex(2,3)", "domineering(2,3)", "{1|} & {|*}"];
    for board in [
        "hex(2)",
        "mnk(1,4,3)",
        "hex(4)",
        "hex(3,5)",
        "hex(3,swap)",
        "mnk(4,4,3)",
        "mnk(3,5,4)",
        "connect(4,4,3)",
    ] {
        for (others, ending) in
            company.into_iter().flat_map(|it| Ending::NAMES.map(|name| (it, name.1)))
        {
            let game = format!("{board} & {others}").parse::<Game>().unwrap().with_ending(ending);
            assert_search_agrees(&game, |at| at > 0, 3, 1 << 19);
            assert_search_agrees(&game, |_| false, 1, 1 << 19);
        }
    }
}

/// Heaps, drawn boards, a board to fight over, and boards that force skips.
const COMPANY: [&str; 10] = [
    "poison(1)",
    "poison(2)",
    "poison(4)",
    "cupcake(1)",
    "cupcake(4)",
    "nim(2) & poison(3)",
    "tic",
    "mnk(2,3,3) & cupcake(3)",
    "domineering(2,3)",
    "{1|} & {|*}",
];

fn in_each_company(board: &str) -> impl Iterator<Item = Game> {
    COMPANY.into_iter().flat_map(move |others| {
        let game: Game = format!("{board} & {others}").parse().unwrap();
        Ending::NAMES.map(|(_, ending)| game.clone().with_ending(ending))
    })
}

/// Puts the whole company beside the late positions of random games. The expected margins are from a search
/// with nothing listed, which has none of these cuts, for as far back as both get in so many `moves`.
fn assert_company_cuts_hold(board: &str, rounds: usize, moves: u64) {
    let (budget, lone) = (&Budget::default().with_memory(64 << 20), board.parse().unwrap());
    let (random, mut checked) = (&mut Random::for_purpose(1, board), 0);
    for game in in_each_company(board) {
        let tables = [true, false].map(|is_listed| {
            let listed = ListedBoards::some(&[&game], |at| is_listed && at > 0, budget).unwrap();
            SearchTables::new(listed.into(), &game, budget).unwrap()
        });
        let [mut search, mut general] = tables.each_ref().map(|tables| tables.search(1, budget));
        let [rules, alone] = &mut [&game, &lone].map(|game| CombinedRules::new(game).unwrap());
        for _ in 0..rounds {
            for late in long_game(alone, random) {
                let mut boards = game.boards().to_vec();
                boards[0] = alone.board_at(0, late.boards[0]);
                let key =
                    rules.key(&game.position(boards.into(), Player::BOTH[random.below(2)], 0));
                general.driver.give_up_after(moves);
                let Ok(expected) = general.margin(rules, &key) else { break };
                search.driver.give_up_after(moves);
                let Ok(found) = search.margin(rules, &key) else { break };
                assert_eq!(found, expected, "{game} at {}, {}", rules.spell(&key), game.ending());
                checked += 1;
            }
        }
    }
    assert!(checked >= 40 * rounds, "{board}: only {checked} positions");
}

const LARGE_BOARDS: [&str; 12] = [
    "connect(6,7,4)",
    "connect(5,4,4)",
    "connect(5,5,3)",
    "connect(4,5,4)",
    "connect(1,9,3)",
    "connect(9,8,5)",
    "kalah(4,3)",
    "hexapawn(5,4)",
    "domineering(5,6)",
    "domineering(3,10)",
    "othello(6,6)",
    "clobber(3,5)",
];

#[test]
fn cuts_in_company_change_no_result() {
    for board in LARGE_BOARDS {
        assert_company_cuts_hold(board, 2, 30_000);
        in_each_company(board)
            .for_each(|game| assert_search_agrees(&game, |at| at > 0, 1, 1 << 17));
    }
}

#[test]
#[ignore = "slow"]
fn slow_cuts_in_company_change_no_result_further_from_the_end() {
    LARGE_BOARDS.into_iter().for_each(|board| assert_company_cuts_hold(board, 10, 1_000_000));
}

#[test]
fn a_large_term_of_a_sum_is_searched_by_its_cuts() {
    let theory = &mut Theory::new(&Budget::default());
    for large in [
        "domineering(4,5)",
        "domineering(3,7)",
        "domineering(2,11)",
        "clobber(3,4)",
        "hexapawn(4,4)",
    ] {
        for others in ["nim(1)", "nim(2) + nim(2)", "-1", "1/2 + nim(3)", "{1|-1}", "{0|*} + {|0}"]
        {
            let game: Game = format!("{others} + {large}").parse().unwrap();
            assert!(Search::is_made_for_a_term(&game.boards()[0]), "{game}");
            let (start, budget) = (game.start(), &Budget::default());
            let after = start.legal_moves().unwrap().into_iter().map(|it| start.play(&it).unwrap());
            let positions = Vec::from_iter(after.chain([start.clone()]));
            let search = Solver::new(&game).with_engine(Engine::Search).margins(&positions, budget);
            let by_value = |position: &Position| {
                values::solve(position.as_game(), Detail::Margin, theory).unwrap().margin
            };
            assert_eq!(search.unwrap(), Vec::from_iter(positions.iter().map(by_value)), "{game}");
        }
    }
}

/// Those searches outlast many rounds, and their games must be kept apart in one table.
#[test]
fn a_drawn_board_without_zugzwang_adds_nothing_to_a_large_one() {
    let alone =
        |text: &str| solve(&text.parse().unwrap(), Engine::Search, &Budget::default()).unwrap();
    for (board, drawn) in
        [("hex(5)", "tictactoe"), ("hex(4,5)", "mnk(4,4,4)"), ("hex(5,4)", "mnk(4,4,4)")]
    {
        for threads in [1, 3] {
            let found = on_threads(threads, || alone(&format!("{board} & {drawn}")));
            assert_eq!(found.margin, alone(board).margin, "{board}");
        }
    }
    assert_eq!(alone("hex(4,5) & hex(5,4)").margin, 0);
}

#[test]
fn every_game_with_cuts_is_tested() {
    let names = Vec::from_iter(WITH_CUTS.iter().map(|text| text.split('(').next().unwrap()));
    for entry in crate::games::catalogue::entries() {
        let game: Game = entry.examples[0].parse().unwrap();
        assert!(!game.boards()[0].has_cuts() || names.contains(&entry.name), "{}", entry.name);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_engine_agrees_mid_game_on_any_number_of_threads(game in games(), seed in any::<u64>(), threads in 1..5_usize) {
        let (rules, mut random) = (&mut CombinedRules::new(&game).unwrap(), Random::new(seed));
        let line = long_game(rules, &mut random);
        let position = rules.position(&line[random.below(line.len())]);
        let by = |engine| solve(position.as_game(), engine, &Budget::default()).map(|found| (found.margin, found.best_moves)).unwrap();
        for engine in [Engine::Auto, Engine::Table, Engine::Search, Engine::Retrograde] {
            prop_assert_eq!(on_threads(threads, || by(engine)), by(Engine::Plain));
        }
    }

    #[test]
    fn a_sum_is_searched_as_a_multiset(terms in prop::collection::vec(0..7_usize, 2..5), misere in any::<bool>()) {
        let all = ["nim(3)", "nim(4)", "kayles(4)", "domineering(2,3)", "{1|*}", "-1", "cupcake(5)"];
        let sum = terms.iter().map(|&term| all[term]).collect::<Vec<_>>().join(" + ");
        let game: Game = if misere { format!("misere({sum})") } else { sum }.parse().unwrap();
        let [plain, search] = [Engine::Plain, Engine::Search].map(|engine| solve(&game, engine, &Budget::default()).unwrap());
        prop_assert_eq!((plain.margin, plain.best_moves), (search.margin, search.best_moves));
    }
}

/// These searches are long enough to be shared, and the smaller memory makes them forget.
#[test]
fn threads_that_share_a_search_find_the_moves_of_the_table_and_one_line() {
    for text in [
        "connect(4,4,4) & poison(3)",
        "copies(tictactoe, 2) & hexapawn",
        "kalah(3,4)",
        "domineering(5,5)",
    ] {
        let game: Game = text.parse().unwrap();
        let expected = solve(&game, Engine::Table, &Budget::default()).unwrap();
        let lines = [(1, 256), (2, 256), (3, 32), (8, 32)].map(|(threads, megabytes)| {
            let budget = &Budget::default().with_memory(megabytes << 20);
            let found = on_threads(threads, || solve(&game, Engine::Search, budget).unwrap());
            assert_eq!(
                (found.margin, &found.best_moves),
                (expected.margin, &expected.best_moves),
                "{text}"
            );
            (megabytes, found.line)
        });
        assert!(
            lines.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1),
            "{text}"
        );
    }
}

/// The outcomes are those of Tromp's table of Connect Four on other boards.
#[test]
fn threads_agree_on_a_search_that_overfills_its_table() {
    for (text, margin) in [("connect(5,5,4)", 0), ("connect(4,6,4)", -1), ("connect(6,5,4)", 0)] {
        let game: Game = text.parse().unwrap();
        let found = [1, 2, 5].map(|threads| {
            let budget = &Budget::default().with_memory(1 << 19);
            let found = on_threads(threads, || solve(&game, Engine::Search, budget).unwrap());
            (found.margin, found.best_moves, found.line)
        });
        assert_eq!(found[0].0, margin, "{text}");
        assert!(found[0] == found[1] && found[1] == found[2], "{text}");
    }
}
