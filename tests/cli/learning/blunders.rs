//! Test sets, held against counts made from `cgames positions`.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::positions::positions;
use super::verify::file;
use crate::common::{cgames, fails, rows};

type Row = HashMap<String, String>;

const COMBINATION: &str = "hexapawn & poison(3) & nim(2)";

/// The JSON of `verify`, whatever the verdict.
fn verify(game: &str, flags: &[&str]) -> Value {
    let output = cgames(&["verify", game, "--json"]).args(flags).output().unwrap();
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

fn is_right(row: &Row) -> bool {
    row["optimal"] == "true"
}

/// The moves of each decisive position.
fn decisive(moves: &[Row]) -> Vec<&[Row]> {
    let all = moves.chunk_by(|a, b| a["position"] == b["position"]);
    all.filter(|moves| !moves.iter().all(is_right)).collect()
}

/// A policy that draws its moves, and leaves some out.
fn weight(at: usize, row: &Row) -> f64 {
    ((at * 7 + row["next"].len()) % 4 + usize::from(at == 0)) as f64
}

fn policy_file(moves: &[Row], weight: impl Fn(usize, &Row) -> f64) -> tempfile::NamedTempFile {
    let all = moves.chunk_by(|a, b| a["position"] == b["position"]);
    let lines = all.flat_map(|moves| moves.iter().enumerate());
    let lines =
        lines.map(|(at, row)| format!("{},{},{}\n", row["position"], row["move"], weight(at, row)));
    file(format!("position,move,weight\n{}", String::from_iter(lines)))
}

fn chance(moves: &[Row], counts: impl Fn(&Row) -> bool) -> f64 {
    let weights = || moves.iter().enumerate().map(|(at, row)| (row, weight(at, row)));
    weights().filter(|it| counts(it.0)).map(|it| it.1).sum::<f64>()
        / weights().map(|it| it.1).sum::<f64>()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-8, "{found} against {expected}");
}

#[test]
fn the_rates_and_the_mistakes_are_those_that_the_positions_give() {
    let (moves, folder) = (positions(COMBINATION), tempfile::tempdir().unwrap());
    let (cases, policy) = (decisive(&moves), policy_file(&moves, weight));
    let (policy, written) = (policy.path().to_str().unwrap(), folder.path().join("wrong.csv"));
    let mistakes = written.to_str().unwrap();
    let found = verify(COMBINATION, &["--policy", policy, "--test", "all", "--mistakes", mistakes]);
    let mean = |figure: &dyn Fn(&[Row]) -> f64| {
        cases.iter().map(|moves| figure(moves)).sum::<f64>() / cases.len() as f64
    };
    let blunder = |moves: &[Row]| chance(moves, |row| !is_right(row));
    let is_wrong_board = |moves: &[Row], played: &str| {
        !moves.iter().any(|row| is_right(row) && row["move"][..1] == played[..1])
    };
    assert_eq!(found["test_positions"], cases.len());
    assert_near(&found["blunder_rate"], mean(&blunder));
    assert_eq!(found["blunder_interval"], json!([found["blunder_rate"], found["blunder_rate"]]));
    assert_near(
        &found["wrong_board_rate"],
        mean(&|moves| chance(moves, |row| is_wrong_board(moves, &row["move"]))),
    );
    assert_near(
        &found["random_blunder_rate"],
        mean(&|moves| moves.iter().filter(|it| !is_right(it)).count() as f64 / moves.len() as f64),
    );

    let mut depths = HashMap::from([(&moves[0]["position"], 0)]);
    for row in &moves {
        let depth = depths[&row["position"]] + 1;
        depths.entry(&row["next"]).or_insert(depth);
    }
    for range in found["by_depth"].as_array().unwrap() {
        let there = cases.iter().filter(|moves| range["depth"][0] == depths[&moves[0]["position"]]);
        let rates = Vec::from_iter(there.map(|moves| blunder(moves)));
        assert_near(&range["blunder_rate"], rates.iter().sum::<f64>() / rates.len() as f64);
    }

    let erring = cases.iter().filter(|moves| blunder(moves) > 0.0);
    let erring: HashMap<_, _> = erring.map(|moves| (&moves[0]["position"], *moves)).collect();
    let written = rows(&written);
    assert_eq!(written.len(), erring.len());
    for row in &written {
        let moves = erring[&row["position"]];
        let right = Vec::from_iter(moves.iter().filter(|it| is_right(it)).map(|it| &*it["move"]));
        assert_eq!(row["right_moves"], right.join(", "));
        assert!(!right.contains(&&*row["move"]) && row["move"].starts_with(&row["board"]));
        assert_eq!(row["kind"] == "wrong_board", is_wrong_board(moves, &row["move"]));
        assert_eq!(row["depth"], depths[&row["position"]].to_string());
    }
    let again = verify(COMBINATION, &["--agent", "perfect", "--test", mistakes]);
    assert_eq!(
        (&again["test_positions"], &again["blunder_rate"]),
        (&json!(erring.len()), &json!(0.0))
    );
}

#[test]
fn a_samples_interval_holds_the_whole_figure_about_nineteen_times_in_twenty() {
    let moves = positions(COMBINATION);
    let first_move = |at: usize, _: &Row| f64::from(at == 0);
    for policy in [policy_file(&moves, weight), policy_file(&moves, first_move)] {
        let policy = ["--policy", policy.path().to_str().unwrap(), "--test"];
        let whole = verify(COMBINATION, &[&policy[..], &["all"]].concat())["blunder_rate"].as_f64();
        let holds = |seed: &u32| {
            let seed = seed.to_string();
            let sample = [&policy[..], &["100", "--test-seed", &seed]].concat();
            let found = &verify(COMBINATION, &sample)["blunder_interval"];
            assert!(found[1].as_f64().unwrap() - found[0].as_f64().unwrap() < 0.2, "{found}");
            (found[0].as_f64()..=found[1].as_f64()).contains(&whole)
        };
        assert!((53..=60).contains(&(1..=60).filter(holds).count()));
    }
}

#[test]
fn the_set_depends_on_its_own_seed_and_not_on_the_policy() {
    for game in ["tictactoe", "connect(6,7,4)"] {
        let set = |flags: &[&str]| {
            let train = ["train", game, "--episodes", "10", "--agent"];
            let found = crate::common::json(&[&train, flags].concat());
            assert!(found["test_positions"].as_u64() > Some(100), "{game}");
            found["random_blunder_rate"].to_string()
        };
        let same = [&["q"][..], &["menace", "--seed", "7"], &["q", "--threads", "1"]].map(set);
        assert_eq!(HashSet::from(same.clone()).len(), 1);
        assert_ne!(set(&["q", "--test-seed", "2"]), same[0]);
    }
}

#[test]
fn depths_out_of_reach_are_left_out_and_named() {
    let found = crate::common::json(&["train", "hex(7)", "--agent", "q", "--episodes", "10"]);
    let first = found["by_depth"][0]["depth"][0].as_u64().unwrap();
    let omitted = format!("depths 0 to {} are out of the solver's reach", first - 1);
    assert_eq!(found["test_omitted"], omitted);
    assert!(found["exploitability_bounds"][1].is_number());
}

#[test]
fn bounds_hold_the_exact_exploitability() {
    let mut raised = 0;
    for game in ["tictactoe", "hexapawn & poison(4)", "nim(3) & nim(4)", "cupcake(7)", "hex(3)"] {
        let moves = positions(game);
        let weights: [fn(usize, &Row) -> f64; 4] = [
            weight,
            |at, _| f64::from(at == 0),
            |_, row| f64::from(is_right(row)),
            |at, row| if is_right(row) { 1.0 } else { 0.3 * f64::from(at == 1) },
        ];
        for policy in weights.map(|weight| policy_file(&moves, weight)) {
            for seat in [&[][..], &["--seat", "first"], &["--seat", "second"]] {
                let flags = [&["--policy", policy.path().to_str().unwrap()], seat].concat();
                let exact = verify(game, &flags);
                let Some(figure) = exact["exploitability"].as_f64() else { continue };
                assert_eq!(exact["exploitability_bounds"], json!([figure, figure]));
                let sampled = verify(game, &[&flags[..], &["--search-only"]].concat());
                let [low, high] =
                    [0, 1].map(|at| sampled["exploitability_bounds"][at].as_f64().unwrap());
                assert!(
                    low <= figure + 1e-9 && figure <= high + 1e-9,
                    "{game}: {low} {figure} {high}"
                );
                raised += usize::from(low > 0.0);
            }
        }
    }
    assert!(raised >= 10, "{raised}");
}

#[test]
fn a_faulty_or_empty_test_set_is_refused() {
    for (rows, cause) in [
        ("moves\nb2\nb9\n", "line 3"),
        ("name\nb2\n", "position"),
        ("moves,score\nb2,1\n", "the label is false"),
        // Every first move draws.
        ("position\n[.../.../...] P1 lead 0\n", "no decisive position"),
    ] {
        let rows = file(rows);
        let test = ["tictactoe", "--test", rows.path().to_str().unwrap(), "--agent"];
        fails(&[&["verify"], &test[..], &["random"]].concat(), 2, &[cause]);
        fails(&[&["train"], &test[..], &["q"]].concat(), 2, &[cause]);
    }
    for (game, test, cause) in [
        ("nim(1)", "all", "no decisive position"),
        ("nim(1)", "10", "no decisive position"),
        ("nim(3)", "0", "from 1 to"),
        ("nim(3)", "missing.csv", "missing.csv"),
    ] {
        fails(&["verify", game, "--agent", "random", "--test", test], 2, &[cause]);
    }
    let by_default = verify("nim(1)", &["--agent", "random"]);
    assert_eq!(
        (&by_default["verdict"], &by_default["blunder_rate"]),
        (&json!("sound"), &Value::Null)
    );
}
