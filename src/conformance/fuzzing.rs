//! Mutates real games, claims and graph files, and runs whatever still parses. Nothing may panic,
//! and every refusal must point at text that exists.
//!
//! For a long run: `FUZZ_ROUNDS=1000000 FUZZ_SEED=2 cargo test --lib fuzzing`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use crate::combined::Game;
use crate::conjecture::{Claim, Settings, bundled};
use crate::games::catalogue;
use crate::solver::Solver;
use crate::support::budget::Budget;
use crate::support::error::{ErrorKind, Result};
use crate::support::io::source::Source;
use crate::support::random::Random;

const SPLINTERS: &[&str] = &[
    "(", ")", "{", "}", "[", "]", "|", ",", ";", "&", "+", "-", "+-", "*", "^", "v", "/", "%", "!",
    "..", ".", "#", "=", "==", "<", "&&", "||", "\"", "'", "\\", "\n", "\t", " ", "0", "1", "n",
    "g", "N", "if ", "min(", "abs(", "misere(", "copies(", "margin(", "é", "−", "“", "”", "±", "İ",
    "\u{feff}", "\u{a0}", "🎲",
];
const EDGES: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "-1",
    "64",
    "127",
    "128",
    "129",
    "255",
    "1000",
    "65536",
    "4294967296",
    "1000000000000000000",
    "1152921504606846976",
    "9223372036854775807",
    "(-9223372036854775807-1)",
    "9223372036854775808",
];

fn mutate(corpus: &[String], random: &mut Random) -> String {
    let pick =
        |random: &mut Random| corpus[random.below(corpus.len())].chars().collect::<Vec<char>>();
    let span = |text: &[char], random: &mut Random| {
        let start = random.below(text.len() + 1);
        start..start + random.below((text.len() - start).min(12) + 1)
    };
    let mut text = pick(random);
    for _ in 0..=random.below(3) {
        let here = span(&text, random);
        let (replaced, with): (_, Vec<char>) = match random.below(8) {
            0 => (here, Vec::new()),
            1 | 2 => {
                (here.start..here.start, SPLINTERS[random.below(SPLINTERS.len())].chars().collect())
            }
            3 => {
                let other = pick(random);
                (here, other[span(&other, random)].to_vec())
            }
            4 => (0..0, [pick(random), vec![['&', '+', '-', '\n'][random.below(4)]]].concat()),
            _ => {
                let start =
                    (here.start..text.len()).find(|&at| text[at].is_ascii_digit()).unwrap_or(0);
                let digits = text[start..].iter().take_while(|c| c.is_ascii_digit()).count();
                (start..start + digits, EDGES[random.below(EDGES.len())].chars().collect())
            }
        };
        text.splice(replaced, with);
    }
    text.into_iter().collect()
}

/// Limits only shorten the work here: a case passes whether or not it meets one.
fn budget() -> Budget {
    Budget::new(
        crate::Limits::default().with_memory(2 << 20).with_timeout(Duration::from_millis(10)),
    )
}

fn fuzz(corpus: &[String], rounds: u64, attempt: impl Fn(&str) -> Result<()>) {
    let setting = |name| std::env::var(name).ok().and_then(|value| value.parse().ok());
    let (mut random, mut accepted) = (Random::new(setting("FUZZ_SEED").unwrap_or(1)), 0);
    for _ in 0..setting("FUZZ_ROUNDS").unwrap_or(rounds) {
        let text = mutate(corpus, &mut random);
        match catch_unwind(AssertUnwindSafe(|| attempt(&text))) {
            Ok(Err(error)) if error.kind() == ErrorKind::BadInput => {
                let place = error.place().map(|place| place.outermost());
                assert!(
                    place.is_none_or(|place| place.source.text().get(place.span).is_some()),
                    "{text:?}: {error}"
                );
            }
            Ok(_) => accepted += 1,
            Err(_) => panic!("this input panics: {text:?}"),
        }
    }
    assert!(accepted > 0, "no mutant got past the parser");
}

fn solve(text: &str) -> Result<()> {
    let game: Game = text.parse()?;
    Solver::new(&game).solve(&budget()).map(drop)
}

#[test]
fn games() {
    let built = [
        "misere(nim(2) + -hex(2)) & copies(tic, 2)",
        "{0, *2 | -3/4, v2*} + +-1",
        "poison(if(1 < 2, 3 % 2, max(4, 5)))",
    ];
    let examples = catalogue::entries().flat_map(|entry| entry.examples).chain(&built);
    fuzz(&examples.map(|&text| text.to_owned()).collect::<Vec<_>>(), 4000, solve);
}

#[test]
fn claims() {
    let claims = bundled::FILES.iter().flat_map(|(_, text)| text.split("[[claims]]").skip(1));
    let without_prose = |claim: &str| {
        let lines =
            claim.lines().filter(|line| !line.starts_with('#') && !line.starts_with("note"));
        format!("[[claims]]{}", lines.collect::<Vec<_>>().join("\n"))
    };
    fuzz(&claims.map(without_prose).collect::<Vec<_>>(), 1000, |text| {
        let claims = Claim::read_all(&Source::inline("claims.toml", text))?;
        claims.iter().try_for_each(|claim| {
            claim.check(&Settings { budget: &budget(), ending: None, seed: None }).map(drop)
        })
    });
}

#[test]
fn graphs() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.csv");
    let corpus = ["diamond", "house", "tree"]
        .map(|name| std::fs::read_to_string(format!("data/graphs/{name}.csv")).unwrap());
    fuzz(&corpus, 3000, |text| {
        std::fs::write(&path, text).unwrap();
        let [graph, pile] = ["graph", "arckayles"]
            .map(|game| solve(&format!("{game}('{}') & tic", path.display())));
        graph.or(pile)
    });
}
