//! Starting anywhere: `--from`, `--after` and `solve --positions`.

use std::fs;

use serde_json::json;

use crate::common::{cgames, fails, json, json_with_code, project, reference, text};

/// X threatens c1, and O threatens c2, so whoever moves wins at once.
const RACE: &str = "[XX./OO./...] P2 lead 0";

#[test]
fn every_command_starts_where_it_is_told() {
    let starts = [["--from", "[X../.../...] P2 lead 0"], ["--after", "a1"]];
    for start in starts {
        let run = |command: &[&str]| json(&[command, &start].concat());
        // Only the centre holds the draw against a corner.
        let solved = run(&["solve", "tictactoe"]);
        assert_eq!(
            (&solved["best_moves"], &solved["from"]),
            (&json!(["b2"]), &json!(starts[0][1]))
        );
        let listed = run(&["positions", "tictactoe"]);
        let first =
            listed["rows"].as_array().unwrap().iter().filter(|row| row["position"] == starts[0][1]);
        assert_eq!(
            Vec::from_iter(first.filter(|row| row["optimal"] == true).map(|row| &row["move"])),
            ["b2"]
        );
        assert_eq!(
            run(&["tree", "tictactoe", "--depth", "1"])["nodes"].as_array().unwrap().len(),
            9
        );
        assert_eq!(run(&["verify", "tictactoe", "--agent", "perfect"])["verdict"], "sound");
        let trained = run(&["train", "tictactoe", "--agent", "bounds"]);
        assert_eq!(
            (&trained["verdict"], trained["openings"].as_array().unwrap().len()),
            (&json!("sound"), 8)
        );
    }
    let played = cgames(&["play", "tictactoe", "--from", RACE, "--side", "2", "--json"])
        .write_stdin("c2\n")
        .unwrap();
    assert!(String::from_utf8_lossy(&played.stdout).contains("\"outcome\": \"P\""));
    // Two tokens last one move or two; one token lasts one.
    let analysed = |arguments: &[&str]| {
        json(&[&["analyze"], arguments].concat())["maximal_path_lengths"].clone()
    };
    assert_eq!(
        [analysed(&["cupcake(2)"]), analysed(&["cupcake(2)", "--after", "take 1"])],
        [json!([1, 2]), json!([1])]
    );
}

#[test]
fn a_lead_counts_and_a_position_need_not_be_reachable() {
    let margin = |game, from| json(&["solve", game, "--from", from])["margin"].clone();
    assert_eq!(margin("tictactoe & cupcake(4)", "(done) [2] P2 lead 1"), 0);
    assert_eq!(margin("tictactoe & cupcake(4)", "(done) [3] P2 lead 1"), 2);
    assert_eq!(margin("tictactoe", "[OO./OO./...] P1 lead 0"), -1);
    let random = json_with_code(&["verify", "tictactoe", "--agent", "random", "--from", RACE], 1);
    assert_eq!(random["true_outcome"], "P");
}

#[test]
fn a_fen_gives_the_player_to_move() {
    // Black, to move, must give way to the pawn. White, to move, can only stalemate.
    let ending = |rest| format!("[3k4/8/3KP3/8/8/8/8/8 {rest}");
    for (rest, outcome) in
        [("b - - 0 1]", "N"), ("b] P2 lead 0", "N"), ("w] lead 0", "D"), ("] P2", "N")]
    {
        assert_eq!(
            json(&["solve", "chess", "--from", &ending(rest)])["outcome"],
            outcome,
            "{rest}"
        );
    }
    let parts = ["Player 2 is to move, not Player 1"];
    for (game, rest) in
        [("chess", "b] P1"), ("limit(chess, 9)", "b with 3 left] P1"), ("chess & *", "b] [*] P1")]
    {
        fails(&["solve", game, "--from", &ending(rest)], 2, &parts);
    }
}

#[test]
fn a_position_that_the_rules_exclude_is_refused() {
    let check = "8/8/7k/6P1/8/8/8/1K6 w - - 0 1";
    for game in [format!("chess('{check}')"), format!("limit(chess('{check}'), 1)")] {
        fails(&["solve", &game], 2, &["Black is in check with White to move"]);
        fails(&["check", &game, "--then", "margin == 1"], 2, &["Black is in check"]);
        // Beside another board, Black may have left the king there.
        assert_eq!(json(&["solve", &format!("{game} & 1")])["margin"], 2);
    }
    for (game, from, cause) in [
        ("chess", "[Kb1 Pg5 v Kh6] P1", "Black is in check"),
        ("chess", "[Kb1 Pg5 v] P2", "Black has no king"),
        ("connect(4,4,4)", "[XO../XO../XO../XO..] P1", "both players have won"),
        ("-tictactoe", "[-(XXX/OOO/...)] over lead 1", "both players have won"),
        ("hexapawn", "[W../.../..B] P2", "both players have won"),
        // The board is full, so the win must have come with the last move.
        ("tictactoe", "[XXX/OOX/XOO] P1", "already finished"),
        ("tictactoe", "[XXX/OOX/XOO] over lead 0", "does not end with a lead of 0"),
        ("hex(2)", "[XO/XO] P1", "already finished"),
        ("hexapawn", "[W../.../...] P1", "already finished"),
        ("hex(2)", "[XO/XO] over lead -1", "does not end with a lead of -1"),
        ("tictactoe", "[X../.../...] P2 lead 1", "cannot give a lead of 1"),
        ("tictactoe", "[XXX/OO./...] P2 lead -1", "does not end with a lead of -1"),
        ("tictactoe & nim(2)", "(done) [2] P1 lead 2", "cannot give a lead of 2"),
        ("tictactoe & nim(2)", "[X../.../...] (done) P1 lead 0", "cannot give a lead of 0"),
    ] {
        fails(&["solve", game, "--from", from], 2, &[cause]);
    }
    assert_eq!(json(&["solve", "tictactoe", "--from", "[XXX/OO./...] P2 lead 1"])["margin"], 1);
    assert_eq!(json(&["solve", "hex(2)", "--from", "[XO/XO] P2"])["margin"], 1);
}

#[test]
fn a_checkmate_is_called_the_end_of_the_game() {
    let printed = text(&["solve", "chess('R2k4/8/3K4/8/8/8/8/8 b')"]);
    assert!(printed.contains("0: the game is over") && !printed.contains("endless"), "{printed}");
}

#[test]
fn one_move_among_millions_is_read_in_little_memory() {
    for (game, moves, reached) in [
        ("nim(19e6)", "take 5, take 18999990", "[5] P1"),
        ("forfeit(-nim(19e6))", "take 18999999", "[-(1)] P2"),
        ("kayles(19e6)", "take 2 from 19000000 leaving 18999995 and 3", "[18999995 3] P2"),
        (
            "nim(1e6) + nim(999999) + kayles(500)",
            "term 1 take 2",
            "[(999998) + (999999) + (500)] P2",
        ),
    ] {
        let solved = json(&["solve", game, "--after", moves, "--memory", "100M"]);
        assert_eq!(solved["from"], format!("{reached} lead 0"));
    }
    fails(&["solve", "nim(19e6)", "--after", "take 0", "--memory", "100M"], 2, &["illegal"]);
    let mut play = cgames(&["play", "nim(19e6)", "--memory", "100M"]);
    let screen = String::from_utf8(play.write_stdin("hint\ntake 7\n").unwrap().stdout).unwrap();
    assert!(screen.contains("No hint") && screen.contains("plays take 18999993"), "{screen}");
}

#[test]
fn a_malformed_position_or_an_illegal_move_is_pointed_at() {
    let game = "tictactoe & poison(4)";
    for (flag, given, cause, culprit) in [
        ("--from", "[X../.Q./...] [4] P1 lead 0", "on board A", "[X../.Q./...]"),
        ("--from", "[X../.O./...] [four] P1 lead 0", "on board B", "[four]"),
        ("--from", "[X../.O./...] [4] P3 lead 0", "the player to move", "P3"),
        ("--from", "[XXX/.O./...] [4] P1 lead 0", "already finished", "[XXX/.O./...]"),
        ("--from", "[X../.O./...] [4] P1 lead one", "whole number", "one"),
        ("--after", "A:b2, B:take 1, A:b2", "legal", "A:b2"),
        ("--after", "A:b2, B:take 3", "legal", "B:take 3"),
    ] {
        let run = cgames(&["solve", game, flag, given]).assert().code(2);
        let message = String::from_utf8_lossy(&run.get_output().stderr);
        let mut lines = message.lines().skip_while(|line| !line.ends_with(&format!("| {given}")));
        let (quoted, marks) = (lines.next().unwrap(), lines.next().unwrap());
        let marked = &quoted[marks.find('^').unwrap()..=marks.rfind('^').unwrap()];
        assert_eq!((marked, marks.find('^')), (culprit, quoted.rfind(culprit)), "{message}");
        assert!(message.contains(cause), "{message}");
    }
    fails(&["solve", "connect(6,7,4)", "--after", "4444444"], 2, &["legal"]);
}

#[test]
fn a_file_of_connect_four_positions_gets_its_published_outcomes() {
    let file = project("data/reference/connect-four.csv");
    let solved = json(&["solve", "connect(6,7,4)", "--positions", file.to_str().unwrap()]);
    let found =
        solved["rows"].as_array().unwrap().iter().map(|row| row["outcome"].as_str().unwrap());
    let expected = reference("connect-four.csv");
    assert_eq!(Vec::from_iter(found), Vec::from_iter(expected.iter().map(|row| &row["outcome"])));
}

#[test]
fn a_file_of_positions_is_answered_row_by_row_or_refused_by_line() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("positions.csv");
    let command = ["solve", "cupcake(5)", "--positions", file.to_str().unwrap(), "--best-moves"];
    fs::write(&file, "Note;Position\r\na;[3] P1 lead 0\r\nb;[4] P1 lead 0\r\n").unwrap();
    let printed = text(&command);
    assert!(
        printed.contains("[3] P1 lead 0,P,-1") && printed.contains("[4] P1 lead 0,N,1,take 1"),
        "{printed}"
    );
    for (contents, parts) in [
        ("position,note\n[3] P1 lead 0,a\n,b\n", ["line 3", "empty"]),
        ("moves\ntake 1\ntake 7\n", ["line 3", "take 7"]),
        ("moves,position\ntake 1,[3] P2 lead 0\n", ["line 2", "[4] P2 lead 0"]),
        ("state\n[3] P1 lead 0\n", ["position", "moves"]),
    ] {
        fs::write(&file, contents).unwrap();
        fails(&command, 2, &parts);
    }
}
