//! Random claims about all sizes, against brute force that has its own solver and arithmetic.

use std::fmt::Write;

use combined_games::Random;
use serde_json::Value;

use super::minimax::{Board, Minimax};
use crate::common::json_with_code;

const CLAIMS: usize = 420;
/// Brute force takes m and n this far.
const LAST: i64 = 100;
/// Where the product cuts off a claim that it cannot prove.
const UP_TO: i64 = 4;

/// m, n and the margin.
type Case = [i64; 3];

/// A claim's text, and its meaning. A condition is 1 or 0.
struct Formula(String, Box<dyn Fn(Case) -> i64>);

fn constant(value: usize) -> Formula {
    Formula(value.to_string(), Box::new(move |_| value as i64))
}

fn join(Formula(left, first): Formula, sign: &str, Formula(right, second): Formula) -> Formula {
    let apply: fn(i64, i64) -> i64 = match sign {
        "+" => |a, b| a + b,
        "-" => |a, b| a - b,
        "*" => |a, b| a * b,
        "/" => i64::div_euclid,
        "%" => i64::rem_euclid,
        "⊕" => |a, b| a ^ b,
        "min" | "&&" => i64::min,
        "max" | "||" => i64::max,
        "==" => |a, b| (a == b).into(),
        "!=" => |a, b| (a != b).into(),
        "<" => |a, b| (a < b).into(),
        _ => |a, b| (a >= b).into(),
    };
    let text = match sign {
        "min" | "max" => format!("{sign}({left}, {right})"),
        _ => format!("({left} {sign} {right})"),
    };
    Formula(text, Box::new(move |case| apply(first(case), second(case))))
}

fn pick<'a>(random: &mut Random, choices: &[&'a str]) -> &'a str {
    choices[random.below(choices.len())]
}

/// Mostly periodic, but with every way of not being so.
fn number(random: &mut Random, depth: usize) -> Formula {
    if depth == 0 {
        return match random.below(6) / 2 {
            2 if random.below(2) == 0 => constant(random.below(30)),
            at => Formula(["m", "n", "margin"][at].to_owned(), Box::new(move |case| case[at])),
        };
    }
    let (left, right) = (number(random, depth - 1), number(random, (depth - 1) / 2));
    let small = constant(2 + random.below(4));
    match random.below(12) {
        0..=3 => join(left, pick(random, &["+", "+", "+", "-", "min", "max"]), right),
        4..=7 => join(left, pick(random, &["%", "%", "%", "%", "*", "/"]), small),
        8 => join(join(left, "%", small), pick(random, &["⊕", "*", "-"]), right),
        9 => join(constant(random.below(40)), "-", left),
        10 => {
            let Formula(text, value) = join(left, "-", constant(random.below(20)));
            Formula(format!("abs{text}"), Box::new(move |case| value(case).abs()))
        }
        _ => {
            let Formula(test, holds) = comparison(random, depth - 1);
            let text = format!("if({test}, {}, {})", left.0, right.0);
            Formula(
                text,
                Box::new(move |case| if holds(case) == 1 { left.1(case) } else { right.1(case) }),
            )
        }
    }
}

fn comparison(random: &mut Random, depth: usize) -> Formula {
    let most = [3, 45][random.below(2)];
    let right = if random.below(6) == 0 { number(random, 0) } else { constant(random.below(most)) };
    join(number(random, depth), pick(random, &["==", "!=", "!=", "<", ">="]), right)
}

/// Each game, with its margins by m and n.
fn games() -> Vec<(&'static str, Vec<Case>)> {
    type Sizes = fn(usize, usize) -> [usize; 2];
    let game = |text, heaps: [(&[usize], i8); 2], sizes: Sizes| {
        let boards = heaps.map(|(amounts, last)| Board::heap(amounts, last, 3 * LAST as usize));
        let mut minimax = Minimax::new(boards.into());
        let points = (1..=LAST).flat_map(|m| (1..=LAST).map(move |n| (m, n)));
        let case = |(m, n)| [m, n, minimax.margin(&mut sizes(m as usize, n as usize), 0).into()];
        (text, points.map(case).collect())
    };
    vec![
        game("cupcake(m) & cupcake(n)", [(&[1, 2], 1), (&[1, 2], 1)], |m, n| [m, n]),
        game("poison(2*m + 1) & takeaway(n)", [(&[1, 2], -1), (&[1], 1)], |m, n| [2 * m + 1, n]),
        game("cupcake(m + n) & poison(n)", [(&[1, 2], 1), (&[1, 2], -1)], |m, n| [m + n, n]),
        game(
            "subtraction(n + 1, [2,5]) & cupcake(m % 4 + 1)",
            [(&[2, 5], 1), (&[1, 2], 1)],
            |m, n| [n + 1, m % 4 + 1],
        ),
        game("brussels(m % 3 + 1) & takeaway(max(n - 9, 1))", [(&[1], 1), (&[1], 1)], |m, n| {
            [5 * (m % 3) + 3, n.max(10) - 9]
        }),
        game("subtraction(m + 1, [2,4,7]) & takeaway(n)", [(&[2, 4, 7], 1), (&[1], 1)], |m, n| {
            [m + 1, n]
        }),
        game(
            "subtraction(m, [1,3,4]) & cupcake(if n > 9 then n - 9 else m)",
            [(&[1, 3, 4], 1), (&[1, 2], 1)],
            |m, n| [m, if n > 9 { n - 9 } else { m }],
        ),
    ]
}

#[test]
fn every_verdict_and_smallest_counterexample_is_that_of_brute_force() {
    let (random, games) = (&mut Random::new(7), games());
    let (mut file, mut claims) = (format!("up_to = {UP_TO}\n"), Vec::new());
    for (game, cases) in games.iter().cycle().take(CLAIMS) {
        let (when, then) =
            (comparison(random, 1), join(comparison(random, 2), "||", comparison(random, 3)));
        let keys = format!("game = '{game}'\nwhen = '{}'\nthen = '{}'", when.0, then.0);
        writeln!(file, "[[claims]]\nfor = ['m=1..', 'n=1..']\n{keys}").unwrap();
        claims.push((keys, cases, when.1, then.1));
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("random.toml"), file).unwrap();
    let checked = json_with_code(&["check", folder.path().to_str().unwrap()], 1);
    let mut for_all_sizes = Vec::new();
    for ((keys, cases, when, then), found) in
        claims.iter().zip(checked["claims"].as_array().unwrap())
    {
        let endless = found["no_proof"].is_null();
        let last = if endless { LAST } else { UP_TO };
        let met = || cases.iter().filter(|case| case[0].max(case[1]) <= last && when(**case) == 1);
        let smallest = met().filter(|case| then(**case) == 0).map(|&[m, n, _]| (m + n, m)).min();
        let value = |name| found["counterexample"]["values"][name].as_i64();
        let given = value("m").zip(value("n")).map(|(m, n)| (m + n, m));
        if given.is_some_and(|(size, _)| size > LAST) {
            assert!(smallest.is_none_or(|smallest| given <= Some(smallest)), "{keys}");
            continue;
        }
        assert_eq!(given, smallest, "{keys}");
        let reach = ["m", "n"].map(|name| found["checked_to"][name].as_i64());
        let verdict = match (smallest, met().next(), endless) {
            (Some(_), ..) => "refuted",
            // Only cases that brute force has not seen can meet `when`.
            (_, None, _) if reach.iter().any(|&end| end > Some(LAST)) => continue,
            (_, None, _) if found["method"] == "regions" && found["cases"] != 0 => continue,
            (_, None, true) => "vacuous",
            (_, None, false) => "unfinished",
            (.., true) => "proved",
            (.., false) => "holds",
        };
        assert_eq!(found["verdict"], verdict, "{keys}");
        for_all_sizes.extend(endless.then_some(&found["verdict"]));
    }
    for verdict in ["proved", "refuted", "vacuous"].map(Value::from) {
        let count = for_all_sizes.iter().filter(|found| ***found == verdict).count();
        assert!(count >= 10, "only {count} were {verdict}");
    }
}

/// A function of a list, and its meaning.
type Fold = (&'static str, fn(&[i64]) -> i64);

const FOLDS: [Fold; 8] = [
    ("size(p)", |p| p.len() as i64),
    ("count(x % 3 == 0 for x in p)", |p| p.iter().filter(|&x| x % 3 == 0).count() as i64),
    ("count(x > 4 for x in p)", |p| p.iter().filter(|&&x| x > 4).count() as i64),
    ("sum(x for x in p)", |p| p.iter().sum()),
    ("sum(x / 2 for x in p)", |p| p.iter().map(|x| x / 2).sum()),
    ("sum(min(2*x, 9) - 5 for x in p)", |p| p.iter().map(|x| (2 * x).min(9) - 5).sum()),
    ("xor(x % 3 for x in p)", |p| p.iter().fold(0, |all, x| all ^ (x % 3))),
    ("max(x % 3 for x in p)", |p| p.iter().map(|x| x % 3).max().unwrap()),
];

/// By a solver separate from this project.
fn margin_of_cupcakes(piles: &[i64]) -> i64 {
    let [z, a, b] = [0, 1, 2].map(|rest| piles.iter().filter(|&n| n % 3 == rest).count() as i64);
    if a % 2 == 0 && b % 2 == 0 { -z } else { z + (a + b) % 2 }
}

#[test]
fn every_verdict_on_lists_is_that_of_brute_force() {
    // Every list with a sum of at most 18.
    let (mut lists, mut next) = (vec![Vec::new()], 0);
    while let Some(list) = lists.get(next).cloned() {
        let more = list.last().copied().unwrap_or(1)..=18 - list.iter().sum::<i64>();
        lists.extend(more.map(|number| [&list[..], &[number]].concat()));
        next += 1;
    }
    let (random, mut claims) = (&mut Random::new(8), Vec::new());
    let mut file = "up_to = 2\n".to_owned();
    for _ in 0..100 {
        let [m, n] = [(); 2].map(|()| FOLDS[random.below(FOLDS.len())]);
        let Formula(text, holds) = join(comparison(random, 1), "||", comparison(random, 2));
        let word = |piece: &str| match piece.trim_end_matches([' ', ',', ')']) {
            name @ ("m" | "n") => piece.replace(name, if name == "m" { m.0 } else { n.0 }),
            _ => piece.to_owned(),
        };
        let text = String::from_iter(text.split_inclusive([' ', '(']).map(word));
        let game = "game = 'each(cupcake(x) for x in p)'\nfor = ['p=lists(1..)']";
        writeln!(file, "[[claims]]\n{game}\nthen = '{text}'").unwrap();
        claims.push((text, move |p: &[i64]| holds([m.1(p), n.1(p), margin_of_cupcakes(p)]) == 0));
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lists.toml"), file).unwrap();
    let checked = json_with_code(&["check", folder.path().to_str().unwrap()], 1);
    let mut decided = [0, 0];
    for ((text, fails), found) in claims.iter().zip(checked["claims"].as_array().unwrap()) {
        if found["method"] != "regions" {
            continue;
        }
        let least = lists[1..].iter().filter(|list| fails(list)).map(|it| it.iter().sum()).min();
        let given: Option<Vec<i64>> =
            serde_json::from_value(found["counterexample"]["values"]["p"].clone()).unwrap();
        assert!(given.as_ref().is_none_or(|list| fails(list)), "{text}");
        assert_eq!(found["verdict"], if given.is_some() { "refuted" } else { "proved" }, "{text}");
        decided[usize::from(given.is_some())] += 1;
        let sum = given.map(|list| list.iter().sum::<i64>());
        assert_eq!(sum.filter(|&sum| sum <= 18), least, "{text}");
    }
    assert!(decided.iter().all(|&count| count >= 15), "{decided:?}");
}
