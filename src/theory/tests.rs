//! The theory against plain search and against its own laws, on seeded random games.

use std::cmp::Ordering;
use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::heaps::Sequence;
use super::{CanonicalForm, OutcomeClass, Theory};
use crate::combined::{Game, Outcome};
use crate::game::{Board, HeapRule, Player};
use crate::solver::Engine;
use crate::solver::tests::solve;
use crate::support::budget::Budget;

fn game(text: &str) -> Game {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn board(text: &str) -> Board {
    game(text).boards()[0].clone()
}

fn theory() -> Theory {
    Theory::new(&Budget::default())
}

fn value(theory: &mut Theory, text: &str) -> CanonicalForm {
    theory.value(&board(text)).unwrap()
}

/// The value from every position of the whole board, with no shortcut and no splitting.
fn listed_value(theory: &mut Theory, text: &str) -> CanonicalForm {
    fn recurse(
        board: &Board,
        theory: &mut Theory,
        known: &mut HashMap<u128, CanonicalForm>,
    ) -> CanonicalForm {
        let mut arena = board.arena();
        let id = arena.insert(board);
        let key = arena.fingerprint(id);
        if board.is_over() || known.contains_key(&key) {
            return known.get(&key).copied().unwrap_or(CanonicalForm::ZERO);
        }
        let options = Player::BOTH.map(|player| {
            let codes = board.instance.moves(player).into_iter();
            codes.map(|code| recurse(&board.play(player, code), theory, known)).collect()
        });
        *known.entry(key).or_insert(theory.values.with_options(options).unwrap())
    }
    recurse(&board(text), theory, &mut HashMap::new())
}

fn searched_type(text: &str) -> OutcomeClass {
    let starter_wins = |text: &str| {
        solve(&game(text), Engine::Plain, &Budget::default()).unwrap().outcome == Outcome::N
    };
    match (starter_wins(text), starter_wins(&format!("-({text})"))) {
        (true, true) => OutcomeClass::N,
        (true, false) => OutcomeClass::L,
        (false, true) => OutcomeClass::R,
        (false, false) => OutcomeClass::P,
    }
}

fn impartial() -> impl Strategy<Value = String> {
    prop_oneof![
        (0..7).prop_map(|n| format!("nim({n})")),
        (0..8).prop_map(|n| format!("kayles({n})")),
        (0..9, "[04]\\.[0-7]{1,3}").prop_map(|(n, code)| format!("octal({n}, \"{code}\")")),
        (0..25, 1..4, 2..7).prop_map(|(n, a, b)| format!("subtraction({n}, [{a},{b}])")),
        (0..15, "squares|primes").prop_map(|(n, set)| format!("subtraction({n}, {set})")),
        (0..30, 2..5).prop_map(|(n, a)| format!("norepeat({n}, [1,{a},3])")),
        (0..17).prop_map(|n| format!("divisors({n})")),
        (1..5, 1..5).prop_map(|(r, c)| format!("chop({r},{c})")),
        "brussels\\(1\\)|arckayles\\(\"data/graphs/house\\.csv\"\\)|graph\\(\"data/graphs/diamond\\.csv\"\\)",
    ]
}

fn in_braces() -> impl Strategy<Value = String> {
    let leaves = "0|0|\\*|\\*[23]|-?[12]\\*?|-?[13]/[24]|[v^]2?(\\*2?)?";
    leaves.prop_recursive(3, 12, 3, |inner| {
        let side = || prop::collection::vec(inner.clone(), 0..3).prop_map(|side| side.join(", "));
        (side(), side()).prop_map(|(left, right)| format!("{{{left}|{right}}}"))
    })
}

fn partisan() -> impl Strategy<Value = String> {
    let games = prop_oneof![
        5 => in_braces(),
        2 => impartial(),
        1 => "[..#]{3}(\\|[..#]{3}){1,2}".prop_map(|shape| format!("domineering(\"{shape}\")")),
        1 => "cutcake\\([1-3],[1-4]\\)|hexapawn\\(3,2\\)|hex\\(2\\)",
    ];
    (games, any::<bool>())
        .prop_map(|(game, negated)| if negated { format!("-({game})") } else { game })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_game_and_its_negative_cancel(g in partisan()) {
        prop_assert_eq!(value(&mut theory(), &format!("{g} + -({g})")), CanonicalForm::ZERO);
    }

    #[test]
    fn sums_commute_and_associate(a in partisan(), b in partisan(), c in partisan()) {
        // Separate stores, so that no remembered sum can answer for another.
        let written = |text: String| {
            let theory = &mut theory();
            let value = value(theory, &text);
            theory.values.write(value).unwrap()
        };
        prop_assert_eq!(written(format!("{a} + {b}")), written(format!("{b} + {a}")));
        prop_assert_eq!(written(format!("({a} + {b}) + {c}")), written(format!("{a} + ({b} + {c})")));
    }

    #[test]
    fn a_written_value_reads_back(a in partisan(), b in partisan()) {
        let theory = &mut theory();
        let sum = value(theory, &format!("{a} + {b}"));
        let text = theory.values.write(sum).unwrap();
        prop_assert_eq!(value(theory, &text), sum);
    }

    #[test]
    fn a_sum_cancels_the_nim_heap_of_its_grundy_value(a in impartial(), b in impartial()) {
        let grundy = theory().grundy(&board(&format!("{a} + {b}"))).unwrap();
        prop_assert_eq!(searched_type(&format!("{a} + {b} + nim({grundy})")), OutcomeClass::P);
    }

    #[test]
    fn plain_search_finds_the_same_type_and_no_difference_from_the_form(g in partisan()) {
        let theory = &mut theory();
        let value = value(theory, &g);
        let form = theory.values.write(value).unwrap();
        prop_assert_eq!(theory.values.outcome_class(value).unwrap(), searched_type(&g));
        prop_assert_eq!(searched_type(&format!("{g} + -({form})")), OutcomeClass::P);
    }

    #[test]
    fn order_is_the_type_of_the_difference(a in partisan(), b in partisan()) {
        let theory = &mut theory();
        let values = [value(theory, &a), value(theory, &b)];
        let expected = match searched_type(&format!("{a} + -({b})")) {
            OutcomeClass::L => Some(Ordering::Greater),
            OutcomeClass::R => Some(Ordering::Less),
            OutcomeClass::P => Some(Ordering::Equal),
            OutcomeClass::N => None,
        };
        prop_assert_eq!(theory.values.order(values[0], values[1]).unwrap(), expected);
        prop_assert_eq!(values[0] == values[1], expected == Some(Ordering::Equal));
    }

    #[test]
    fn a_sum_has_the_value_of_its_positions(a in partisan(), b in partisan()) {
        let (theory, text) = (&mut theory(), format!("{a} + {b}"));
        prop_assert_eq!(value(theory, &text), listed_value(theory, &text));
    }

    #[test]
    fn values_give_the_moves_and_line_of_plain_search(a in partisan(), b in partisan(), c in impartial()) {
        let (game, budget) = (game(&format!("{a} + -({c} + {b})")), Budget::default());
        let ours = solve(&game, Engine::Auto, &budget).unwrap();
        let plain = solve(&game, Engine::Plain, &budget).unwrap();
        prop_assert_eq!(ours.engine, if plain.line.is_empty() { "plain" } else { "values" });
        prop_assert_eq!((ours.margin, ours.best_moves, ours.line), (plain.margin, plain.best_moves, plain.line));
    }

    #[test]
    fn the_sparse_method_and_its_periods_agree_with_a_plain_mex(code in "[04]\\.[0-7]{1,4}") {
        let mut sequence = Sequence::new(&HeapRule::octal(&code).unwrap());
        sequence.reach(599, &Budget::default()).unwrap();
        prop_assert_eq!((0..600).map(|heap| sequence.value(heap)).collect::<Vec<_>>(), octal_by_mex(&code, 600));
    }
}

fn octal_by_mex(code: &str, heaps: usize) -> Vec<u64> {
    let digits: Vec<u32> = code.chars().filter_map(|digit| digit.to_digit(8)).collect();
    let mut values = Vec::<usize>::new();
    for heap in 0..heaps {
        let mut seen = [false; 2048];
        for (digit, rest) in digits.iter().zip((0..=heap).rev()) {
            seen[0] |= digit & 1 != 0 && rest == 0;
            if digit & 2 != 0 && rest > 0 {
                seen[values[rest]] = true;
            }
            for part in (1..rest).filter(|_| digit & 4 != 0) {
                seen[values[part] ^ values[rest - part]] = true;
            }
        }
        values.push(seen.iter().position(|seen| !seen).unwrap());
    }
    values.into_iter().map(|value| value as u64).collect()
}

#[test]
fn shortcuts_agree_with_listing_every_position() {
    let sides = || (1..=5).flat_map(|rows| (1..=5).map(move |columns| (rows, columns)));
    let cakes =
        sides().chain([(2, 9), (8, 3)]).map(|(rows, columns)| format!("cutcake({rows},{columns})"));
    let boards = sides().filter(|(rows, columns)| rows * columns <= 16);
    let boards = boards.map(|(rows, columns)| format!("domineering({rows},{columns})"));
    let heaps =
        (90..130).flat_map(|n| [format!("divisors({n})"), format!("norepeat({n}, [1,2,3,5])")]);
    let theory = &mut theory();
    for text in cakes.chain(boards).chain(heaps) {
        assert_eq!(value(theory, &text), listed_value(theory, &text), "{text}");
    }
}

#[test]
fn winning_moves_inside_a_period_are_all_found() {
    // Octal 0.75 has period 2, so the search in each heap ends by the period, not the heap.
    for text in
        ["octal(31, \"0.75\") + nim(1)", "octal(24, \"4.0\") + nim(3)", "octal(26, \"0.75\") + ^"]
    {
        let [ours, table] = [Engine::Auto, Engine::Table]
            .map(|engine| solve(&game(text), engine, &Budget::default()).unwrap());
        assert_eq!(ours.best_moves, table.best_moves, "{text}");
    }
}

#[test]
fn forms_deeper_than_the_limit_are_refused_on_an_ordinary_stack() {
    let error = theory().value(&board("^1000000 + {1|-1}")).unwrap_err();
    assert!(error.to_string().contains("deeper than the limit"), "{error}");
}
