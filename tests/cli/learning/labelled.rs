//! `cgames verify --positions`.

use serde_json::{Value, json};

use super::positions::positions;
use super::verify::file;
use crate::common::{self, fails, text};

fn score(game: &str, agent: &str, rows: &str) -> Value {
    let rows = file(rows);
    let command = ["verify", game, "--agent", agent, "--positions", rows.path().to_str().unwrap()];
    common::json(&[&command[..], if agent == "random" { &["--search-only"] } else { &[] }].concat())
}

#[test]
fn what_solve_writes_gives_the_share_that_the_table_does() {
    // On two boards a move can keep the outcome without keeping the margin.
    for game in ["hexapawn", "hexapawn & nim(2)"] {
        let moves = positions(game);
        let (mut bare, mut shares) = ("position\n".to_owned(), Vec::new());
        for moves in moves.chunk_by(|a, b| a["position"] == b["position"]) {
            bare += &format!("{}\n", moves[0]["position"]);
            let optimal = moves.iter().filter(|row| row["optimal"] == "true").count();
            shares.push(optimal as f64 / moves.len() as f64);
        }
        let path = file(&bare);
        let solve = ["solve", game, "--positions", path.path().to_str().unwrap()];
        for rows in [bare, text(&solve), text(&[&solve[..], &["--best-moves"]].concat())] {
            let found = score(game, "random", &rows);
            let mean = shares.iter().sum::<f64>() / shares.len() as f64;
            assert!((found["optimal_share"].as_f64().unwrap() - mean).abs() < 1e-9, "{game}");
            assert_eq!(found["positions"], shares.len());
            assert_eq!(score(game, "perfect", &rows)["optimal_share"], 1.0);
        }
    }
}

#[test]
fn a_score_is_the_movers() {
    // Player 1 has three in the bottom row with both ends open, so Player 2 loses whatever it does.
    let found = score("connect(6,7,4)", "random", "moves,score\n33445,-18\n");
    assert_eq!((&found["optimal_share"], &found["labels"]), (&json!(1.0), &json!(["score"])));
}

#[test]
fn a_faulty_row_is_refused_with_its_line() {
    for (rows, cause) in [
        ("moves,score\n\"a1, b1\",-1\n", "the label is false"),
        ("moves,outcome,score\nb2,N,1\n", "disagree"),
        ("moves,outcome\nb2,won\n", "won"),
        ("moves,best_moves\nb2,\"a1, b2\"\n", "b2"),
        // After a1, only b2 holds the draw; after b2, each corner does.
        ("moves,best_moves\na1,\"b2, c3\"\n", "`c3` is listed, but does not keep"),
        ("moves,best_moves\nb2,\"a1, c1, a3\"\n", "`c3` is not listed, but keeps"),
        ("moves,score\nb2,high\n", "not a number"),
    ] {
        let rows = file(rows);
        let path = rows.path().to_str().unwrap();
        let command = ["verify", "tictactoe", "--agent", "random", "--positions", path];
        fails(&command, 2, &["line 2", cause]);
    }
    let listing = file(text(&["positions", "nim(2)"]));
    let path = listing.path().to_str().unwrap();
    fails(&["verify", "nim(2)", "--agent", "random", "--positions", path], 2, &["about moves"]);
}

#[test]
fn a_saved_learner_is_judged_with_the_search_that_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("q.json").display().to_string();
    let train = ["train", "tictactoe", "--agent", "q", "--episodes", "20", "--save", &saved];
    let (trained, verify) = (common::json(&train), ["verify", "tictactoe", "--load", &saved]);
    let printed = common::cgames(&verify).arg("--json").output().unwrap().stdout;
    let alone: Value = serde_json::from_slice(&printed).unwrap();
    assert_eq!((&alone["search"], &alone["best_response"]), (&json!(0), &trained["best_response"]));

    // Only c1 stops the line.
    let rows = file("moves\n\"a1, b2, b1\"\n");
    let positions = ["--positions", rows.path().to_str().unwrap(), "--search"];
    let share = |search| {
        let found = common::json(&[&verify[..], &positions, &[search]].concat());
        assert_eq!(found["search"].to_string(), search);
        found["optimal_share"].as_f64().unwrap()
    };
    assert!(share("0") < 0.5 && share("300") == 1.0);
    fails(&["verify", "hexapawn", "--load", &saved], 2, &["tictactoe"]);
}
