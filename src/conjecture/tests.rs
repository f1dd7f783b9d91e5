//! The shortcuts of the checker against plain evaluation of every case.

use super::language::case_space::Value;
use super::verdict::Method;
use super::{Claim, Finding, Settings, Verdict};
use crate::combined::{Ending, Game};
use crate::solver::Engine;
use crate::solver::tests::solve;
use crate::support::budget::Budget;
use crate::support::io::source::Source;

/// `ranges` are as on the command line.
fn check(game: &str, ranges: &[&str], when: &str, then: &str) -> Finding {
    let text =
        format!("[[claims]]\ngame = {game:?}\nfor = {ranges:?}\nwhen = {when:?}\nthen = {then:?}");
    let claims = Claim::read_all(&Source::inline("test", &text)).unwrap();
    claims[0]
        .check(&Settings { ending: None, seed: None, budget: &crate::Budget::default() })
        .unwrap()
}

fn values(finding: &Finding) -> Vec<Value> {
    let values = finding.counterexample.iter().flat_map(|found| &found.values.0);
    values.map(|(_, value)| value.clone()).collect()
}

#[test]
fn a_long_finite_range_is_counted_exactly() {
    let when = "(m + 2*n) % 7 != 3 && m + n > 40";
    let finding = check(
        "cupcake(m) & cupcake(n)",
        &["m=3..700", "n=1..500"],
        when,
        "margin == 0 || n == 333",
    );
    let all = (3..=700).flat_map(|m| (1..=500).map(move |n| (m, n)));
    let met: Vec<_> = all.filter(|(m, n)| (m + 2 * n) % 7 != 3 && m + n > 40).collect();
    // Theorem 4: two Cupcakes draw unless a pile is a multiple of 3.
    let failing = met.iter().filter(|(m, n)| (m % 3 == 0 || n % 3 == 0) && *n != 333).count();
    assert_eq!(finding.method, Method::Periodic);
    assert_eq!((finding.cases, finding.failures), (met.len() as u128, failing as u128));
}

#[test]
fn classes_of_games_give_what_every_pair_gives() {
    for (game, family, when, then) in [
        ("g & h", "impartial(nodes 6)", "maximum_path(g) && longest(h) > 2", "margin == 0"),
        ("misere(g) & h", "partisan(nodes 4)", "outcome(g) == N", "margin(h & g) == margin"),
    ] {
        let ranges = [format!("g={family}"), "h=impartial(nodes 6)".to_owned()];
        let by_classes = check(game, &[&ranges[0], &ranges[1]], when, then);
        // A third variable rules the classes out.
        let plain = check(game, &[&ranges[0], &ranges[1], "k=0"], when, then);
        assert_eq!((by_classes.method, plain.method), (Method::Classes, Method::Enumerated));
        assert_eq!((by_classes.cases, by_classes.failures), (plain.cases, plain.failures));
        assert_eq!(values(&by_classes), values(&plain)[..2]);
    }
}

#[test]
fn every_catalogue_game_has_the_plain_engines_margin_in_a_claim() {
    let examples = crate::games::catalogue::entries().filter_map(|entry| entry.examples.last());
    for example in examples {
        for (game, (_, ending)) in [example.to_string(), format!("misere({example}) & poison(2)")]
            .into_iter()
            .zip(Ending::NAMES)
        {
            let solved = game.parse::<Game>().unwrap().with_ending(ending);
            if solved.boards()[0].size().states > 1e5 {
                continue;
            }
            let margin = solve(&solved, Engine::Plain, &Budget::default()).unwrap().margin;
            let text = format!(
                "ending = '{ending}'\n[[claims]]\ngame = {game:?}\nthen = 'margin == {margin}'"
            );
            let claim = &Claim::read_all(&Source::inline("test", &text)).unwrap()[0];
            assert_eq!(
                claim
                    .check(&Settings {
                        ending: None,
                        seed: None,
                        budget: &crate::Budget::default()
                    })
                    .unwrap()
                    .verdict,
                Verdict::Holds,
                "{game}"
            );
        }
    }
}

#[test]
fn a_game_that_is_over_at_the_start_has_its_own_result() {
    let verdict = |game, range, then| check(game, &[range], "true", then).verdict;
    assert_eq!(verdict("poison(n)", "n=0..", "(outcome == P) == (n % 3 == 1)"), Verdict::Proved);
    assert_eq!(
        verdict("subtraction(n, [9])", "n=0..", "(outcome == N) == (n % 18 >= 9)"),
        Verdict::Proved
    );
    assert_eq!(verdict("n", "n=-3..3", "(outcome == N) == (n > 0)"), Verdict::Holds);
}
