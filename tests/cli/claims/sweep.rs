//! `cgames sweep`, of true results and of a run's conclusions.

use std::fs;

use serde_json::json;

use super::minimax::{Board, Minimax, START};
use crate::common::{cgames, fails, json, rows, text};

#[test]
fn a_sweep_writes_its_table_its_heat_map_and_a_conjecture_that_checks() {
    let workspace = tempfile::tempdir().unwrap();
    let out = workspace.path().join("out");
    let arguments = ["sweep", "cupcake(m) & poison(n)", "--for", "m=1..9", "--for", "n=1..7"];
    let arguments = [&arguments[..], &["--out", out.to_str().unwrap()]].concat();
    let swept = json(&arguments);
    let mut minimax = Minimax::new(vec![Board::heap(&[1, 2], 1, 10), Board::heap(&[1, 2], -1, 8)]);
    let table = rows(&out.join("sweep.csv"));
    assert_eq!((table.len(), swept["rows"].as_array().unwrap().len()), (63, 63));
    for (row, printed) in table.iter().zip(swept["rows"].as_array().unwrap()) {
        let margin = minimax.margin(&mut ["m", "n"].map(|name| row[name].parse().unwrap()), 0);
        assert_eq!((&row["margin"], &printed["margin"]), (&margin.to_string(), &json!(margin)));
    }
    let picture = fs::read_to_string(out.join("heat-map.svg")).unwrap();
    let picture = roxmltree::Document::parse(&picture).unwrap();
    let wins =
        picture.descendants().filter(|node| node.is_text() && node.text().unwrap().trim() == "N+2");
    assert_eq!(wins.count(), 2 * 3);
    assert_eq!(swept["conjecture"]["trial"]["range"], "m = 1..18, n = 1..14");
    assert_eq!(
        json(&["check", out.join("conjecture.toml").to_str().unwrap()])["verdict"],
        "proved"
    );
    fails(&arguments, 2, &["--force"]);
}

#[test]
fn residues_xors_and_thresholds_are_inferred_and_proved() {
    let piles =
        ["poison(a) & poison(b) & poison(c)", "--for=a=1..7", "--for=b=1..7", "--for=c=1..7"];
    let mixed =
        ["cupcake(a) & poison(b) & poison(c)", "--for=a=1..10", "--for=b=1..10", "--for=c=1..10"];
    for (arguments, rule) in [
        (&["tictactoe & poison(n)", "--for=n=1..12"][..], "if n % 3 == 1 then 1 else 0"),
        (&mixed, "if a > 2 && (a % 3 ^ (b - 1) % 3 ^ (c - 1) % 3) == 0 then -1 else 1"),
        (&piles, "if ((a - 1) % 3 ^ (b - 1) % 3 ^ (c - 1) % 3) == 0 then -1 else 1"),
    ] {
        let conjecture = &json(&[&["sweep"], arguments].concat())["conjecture"];
        assert_eq!(conjecture["rule"], format!("margin == {rule}"));
        assert_eq!(conjecture["verdict"], "proved");
    }
}

#[test]
fn a_rule_from_too_few_cases_fails_its_trial() {
    let swept = json(&["sweep", "subtraction(n, [1, 12])", "--for", "n=1..10"]);
    assert_eq!(swept["conjecture"]["verdict"], "refuted");
    assert_eq!(swept["conjecture"]["trial"]["counterexample"]["values"], json!({"n": 12}));
}

#[test]
fn a_parameter_can_range_over_games() {
    let swept = json(&["sweep", "g & cupcake(n)", "--for", "g=[hexapawn]", "--for", "n=1..6"]);
    let mut minimax = Minimax::new(vec![Board::hexapawn(), Board::heap(&[1, 2], 1, 7)]);
    for n in 1..=6 {
        let row = &swept["rows"][n - 1];
        assert_eq!(
            (&row["g"], &row["margin"]),
            (&json!("hexapawn"), &json!(minimax.margin(&mut [START, n], 0)))
        );
    }
}

#[test]
fn a_runs_conclusions_suggest_a_rule_that_the_truth_judges() {
    let workspace = tempfile::tempdir().unwrap();
    let experiment = "runs = 1\nepisodes = 3000\nagents = ['q', 'random']\n\
        [[games]]\ngame = 'cupcake(n)'\nfor = { n = '1..9' }";
    fs::write(workspace.path().join("small.toml"), experiment).unwrap();
    cgames(&["run", "small.toml", "--out", "run"]).current_dir(&workspace).assert().success();
    let (run, out) = (workspace.path().join("run"), workspace.path().join("out"));
    let swept = json(&["sweep", run.to_str().unwrap(), "--out", out.to_str().unwrap()]);
    let learned = &swept["sweeps"][0]["conjecture"];
    assert_eq!(
        [&learned["rule"], &learned["verdict"]],
        ["outcome == if n % 3 == 0 then P else N", "proved"]
    );
    assert_eq!(rows(&out.join("1-q-cupcake-n/sweep.csv"))[2]["outcome"], "P");
    // Random play wins a pile of 2 half the time, which supports no conclusion.
    let printed = text(&["sweep", run.to_str().unwrap()]);
    let by_chance = printed.split_once("as concluded by random").unwrap().1;
    assert!(by_chance.contains("N  .  P"), "{printed}");
}

#[test]
fn bad_sweeps_are_refused() {
    fails(&["sweep", "poison(n)"], 2, &["no folder", "--for"]);
    fails(&["sweep", "poison(n)", "--for", "n=1.."], 2, &["needs an end", "for:1:3"]);
    fails(&["sweep", "poison(n)", "--for", "n=2..1"], 2, &["empty range"]);
    let four = ["sweep", "tic", "--for=a=1..2", "--for=b=1..2", "--for=c=1..2", "--for=d=1..2"];
    fails(&four, 2, &["one to three parameters"]);
    fails(&["sweep", "poison(n)", "--for", "n=1..1000000000000"], 3, &["memory"]);
}
