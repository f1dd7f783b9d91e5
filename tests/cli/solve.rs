//! `cgames solve` against the reference tables, and at its limits.

use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::common::{BINARY, cgames, fails, json, json_with_code, reference, text};

/// These take more than a second or so.
const SLOW_OUTCOMES: [&str; 12] = [
    "connect(4,9,4)",
    "connect(4,10,4)",
    "connect(5,7,4)",
    "connect(5,8,4)",
    "connect(6,7,4)",
    "connect(7,6,4)",
    "connect(8,5,4)",
    "connect(10,4,4)",
    "kalah(5,5,emptycapture)",
    "kalah(5,6,emptycapture)",
    "kalah(6,4,emptycapture)",
    "kalah(6,5,emptycapture)",
];

fn assert_margins(table: &str, engines: &[&str]) {
    for row in reference(table) {
        for engine in engines {
            let solved =
                json(&["solve", &row["game"], "--ending", &row["ending"], "--engine", engine]);
            assert_eq!(solved["margin"].to_string(), row["margin"], "{row:?} with {engine}");
        }
    }
}

fn assert_outcomes(slow: bool) {
    let rows = ["outcomes.csv", "outcomes-large.csv"].into_iter().flat_map(reference);
    for row in rows.filter(|row| SLOW_OUTCOMES.contains(&&*row["game"]) == slow) {
        let solved = json(&["solve", &row["game"], "--margin-only"]);
        assert_eq!(solved["outcome"], row["outcome"], "{row:?}");
    }
}

#[test]
fn every_engine_gives_the_margins_of_the_papers_games() {
    assert_margins("margins-paper.csv", &["table", "search", "plain"]);
}

#[test]
fn both_fast_engines_give_the_margins_of_large_games() {
    assert_margins("margins-large.csv", &["table", "search"]);
}

#[test]
fn lone_games_have_their_published_outcomes() {
    assert_outcomes(false);
}

#[test]
#[ignore = "slow"]
fn slow_the_largest_lone_games_have_their_published_outcomes() {
    assert_outcomes(true);
}

#[test]
fn hex_has_its_known_winning_openings() {
    for engine in ["table", "search", "plain"] {
        assert_eq!(
            json(&["solve", "hex(3)", "--engine", engine])["best_moves"],
            json!(["c1", "a2", "b2", "c2", "a3"])
        );
    }
    assert_eq!(json(&["solve", "hex(4)"])["best_moves"], json!(["d1", "c2", "b3", "a4"]));
}

#[test]
fn wide_domineering_boards_have_the_winners_that_obsequi_finds() {
    for (size, margin) in [("6,10", 1), ("10,6", 1), ("6,11", 1), ("7,10", -1), ("5,11", -1)] {
        let game = format!("domineering({size})");
        assert_eq!(json(&["solve", &game, "--margin-only"])["margin"], margin, "{game}");
    }
}

#[test]
fn auto_says_what_it_chose() {
    assert_eq!(json(&["solve", "hexapawn & tictactoe"])["engine"], "table");
    assert!(text(&["solve", "hexapawn(5,5)"]).contains("search"));
    let huge = json(&["solve", "tictactoe & poison(1000000000000)"]);
    assert_eq!((&huge["engine"], &huge["margin"]), (&json!("periodic"), &json!(1)));
    // Theorem 8.1 of the paper.
    assert_eq!(json(&["solve", "copies(poison(30), 20)"])["outcome"], "D");
}

#[test]
fn a_huge_board_that_its_cuts_decide_is_not_refused() {
    // The player whose sides are nearer wins, whoever starts.
    assert_eq!(json(&["solve", "hex(3,20)", "--margin-only"])["outcome"], "N");
    assert_eq!(json(&["solve", "hex(20,3)", "--margin-only"])["outcome"], "P");
}

#[test]
fn the_margin_alone_says_that_its_moves_are_left_out() {
    let games = [
        "tictactoe",
        "hexapawn & poison(4)",
        "nim(3) + nim(5)",
        "copies(cupcake(20), 12)",
        "tic & poison(1000000000)",
    ];
    for game in games {
        let (whole, alone) = (json(&["solve", game]), json(&["solve", game, "--margin-only"]));
        assert_eq!(alone["margin"], whole["margin"], "{game}");
        let rest =
            ["best_moves", "best_moves_complete", "line", "line_complete"].map(|key| &alone[key]);
        assert_eq!(json!(rest), json!([[], false, [], false]), "{game}");
        assert!(!text(&["solve", game, "--margin-only"]).contains("best"));
    }
}

#[test]
fn a_search_in_little_memory_is_still_exact() {
    assert_eq!(
        json(&["solve", "domineering(6,6)", "--engine", "search", "--memory", "1M"])["outcome"],
        "N"
    );
}

#[test]
fn a_game_too_large_is_refused_with_its_size() {
    fails(&["solve", "copies(tictactoe, 6)", "--engine", "table"], 3, &["e12 cells", "TB"]);
    fails(&["solve", "hex(9)"], 3, &["estimated 4.4e38 positions"]);
    fails(&["solve", "hex(9) & tic", "--engine", "table"], 3, &["hex(9)", "estimated"]);
    fails(
        &["solve", "copies(tictactoe, 2)", "--engine", "plain", "--memory", "10M"],
        3,
        &["10 MB"],
    );
    fails(&["solve", "copies(othello(4,4), 9)", "--memory", "1M"], 3, &["estimated", "1 MB"]);
}

#[test]
fn a_long_solve_stops_at_the_timeout() {
    for engine in ["search", "plain"] {
        fails(&["solve", "hex(8)", "--engine", engine, "--timeout", "0.2"], 3, &["time limit"]);
    }
}

#[test]
fn mistakes_are_pointed_at() {
    fails(&["solve", "hexapawn & posion(3)"], 2, &["hexapawn & posion(3)", "^^^^^^", "`poison`"]);
    fails(&["solve", "tic", "--engine", "tabel"], 2, &["'table'"]);
    fails(&["solve", "tic", "--memory", "lots"], 2, &["--memory", "8G"]);
    cgames(&["solve", "tic & tic"]).env("CGAMES_SIMD", "mmx").assert().code(2);
    assert!(json_with_code(&["solve", "tick"], 2)["error"].as_str().unwrap().contains("column 1"));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let mut solve = Command::new(BINARY);
    solve.args(["solve", "hexapawn & tictactoe"]).stderr(Stdio::piped());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut child = solve.stdout(writer).spawn().unwrap();
    let mut complaint = String::new();
    child.stderr.take().unwrap().read_to_string(&mut complaint).unwrap();
    assert_eq!((child.wait().unwrap().code(), &*complaint), (Some(0), ""));
}

#[test]
fn under_json_every_failure_is_an_object_with_an_error() {
    for arguments in [["solve", "tac"].as_slice(), &["solve", "tic", "--engine", "tac"]] {
        let failure = json_with_code(arguments, 2);
        assert!(failure["error"].as_str().unwrap().contains("tac"), "{failure}");
    }
}
