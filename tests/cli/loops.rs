//! Boards that can loop, and the operators that end them.

use std::fs;

use serde_json::{Value, json};

use crate::common::{cgames, fails, json, json_with_code, reference, text};

/// A draw with White to move, and a win with Black to move.
const OPPOSITION: &str = "chess(\"8/5k2/8/5K2/5P2/8/8/8\")";

fn margin(game: &str) -> Value {
    json(&["solve", game])["margin"].clone()
}

#[test]
#[ignore = "a second for each row"]
fn pawn_endings_have_the_reference_margins() {
    for row in reference("margins-chess.csv") {
        assert_eq!(margin(&row["game"]).to_string(), row["margin"], "{row:?}");
    }
}

#[test]
#[ignore = "slow"]
fn slow_endings_of_four_pieces_have_the_margins_of_the_syzygy_tables() {
    for row in reference("margins-four-pieces.csv") {
        let solved = json(&["solve", &row["game"], "--memory", "2G"]);
        assert_eq!(solved["margin"].to_string(), row["margin"], "{row:?}");
    }
}

#[test]
#[ignore = "a few seconds"]
fn a_game_that_is_too_large_for_a_table_is_searched_and_has_no_distance() {
    let game = "kalah(3,2) & checkers(4,4)";
    let [table, search] = ["2G", "20M"].map(|memory| json(&["solve", game, "--memory", memory]));
    assert_eq!([&table["engine"], &search["engine"]], ["retrograde", "search"]);
    assert_eq!(
        (&table["margin"], &table["best_moves"]),
        (&search["margin"], &search["best_moves"])
    );
    assert_eq!((&search["distance"], &search["line"]), (&Value::Null, &json!([])));
}

#[test]
fn the_side_to_move_of_a_fen_starts_a_lone_game_only() {
    // Black's one move is to b8, and then the rook mates on h8.
    let black = "chess(\"k7/8/1K6/8/8/8/8/7R b - - 12 40\")";
    let solved = json(&["solve", black]);
    assert_eq!((&solved["line"], &solved["distance"]), (&json!(["a8b8", "h1h8"]), &json!(2)));
    fails(&["solve", &format!("{black} & nim(1)")], 2, &["Player 2 starts", "--from"]);
    // A mate needs no table, however many pieces there are.
    assert_eq!(json(&["solve", "chess", "--after", "f2f3, e7e5, g2g4, d8h4"])["margin"], -1);
}

#[test]
fn a_king_that_is_left_in_check_can_be_taken() {
    let game = "chess(\"k7/8/8/8/8/8/8/K6R\") & nim(1)";
    let solved = json(&["solve", game, "--after", "A:h1h8, B:take 1"]);
    assert_eq!((&solved["line"], &solved["margin"]), (&json!(["A:h8a8"]), &json!(0)));
}

#[test]
fn bad_boards_are_pointed_at_and_whole_games_are_refused_at_once() {
    for (game, parts) in [
        ("chess(\"8/5k2/8/5K2/5P2/8/8\")", ["8 ranks", "game:1:7"]),
        ("chess(\"8/5k2/8/5K3/5P2/8/8/8\")", ["rank 5", "9 squares"]),
        ("chess(\"8/8/8/5K2/5P2/8/8/8\")", ["Black has no king", "game:1:7"]),
        ("nim(1) & checkers(\".O.|..|X..\")", ["row 2 has length 2", "game:1:19"]),
        ("nogo(\"XO|O.\")", ["a1 has no liberty", "game:1:6"]),
        ("limit(dud & dud, 3)", ["one board", "game:1:7"]),
        ("dud + nim(2)", ["for ever", "game:1:1"]),
    ] {
        fails(&["solve", game], 2, &parts);
    }
    fails(&["solve", "chess & tictactoe"], 3, &["an ending", "`train`"]);
    fails(&["solve", "dud", "--engine", "table"], 2, &["can loop", "retrograde"]);
    for command in ["value", "grundy", "analyze", "classes"] {
        fails(&[command, "mutorere"], 2, &["for ever"]);
    }
}

#[test]
fn forfeits_and_limits_have_the_margins_worked_by_hand() {
    for (game, expected) in [
        // Player 1 takes the single token, and Player 2 must open the lost heap or concede it.
        ("forfeit(cupcake(1) & cupcake(3))", 2),
        // To concede is to lose, in misère play too.
        ("forfeit(poison(1))", -1),
        // The last move that is allowed still wins.
        ("limit(takeaway(3), 3)", 1),
        ("limit(takeaway(3), 2)", 0),
        ("-limit(takeaway(3), 2)", 0),
        ("misere(limit(takeaway(3), 3))", -1),
        // Player 1 spends the one pass, and Player 2 opens the lost heap.
        ("limit(dud, 1) & cupcake(3)", 1),
        ("dud & cupcake(3)", 0),
    ] {
        assert_eq!(margin(game), expected, "{game}");
    }
}

#[test]
fn a_policy_that_keeps_a_win_but_circles_is_not_sound() {
    let folder = tempfile::tempdir().unwrap();
    let [graph, policy] = ["ring.csv", "policy.csv"].map(|name| folder.path().join(name));
    fs::write(&graph, "from,to\na,b\nb,a\na,end\n").unwrap();
    let game = format!("loopy(\"{}\", \"a\")", graph.display());
    let verify = |rows: &str, code| {
        fs::write(&policy, format!("position,move,weight\n{rows}")).unwrap();
        json_with_code(&["verify", &game, "--policy", policy.to_str().unwrap()], code)
    };
    assert_eq!(verify("[a] P1 lead 0,to end,1\n", 0)["verdict"], "sound");
    let circling = verify("[a] P1 lead 0,to b,1\n", 1);
    assert_eq!((&circling["verdict"], &circling["optimal_share"]), (&json!("wrong"), &json!(1.0)));
    let lost = &circling["refutation"];
    assert_eq!((&lost["cycle"], &lost["no_progress"]), (&json!(0), &json!(true)));
    assert_eq!((&lost["right_moves"], &lost["outcome"]), (&json!(["to end"]), &json!("D")));
    // It wins with probability 1, but it may circle for ever.
    let wavering = verify("[a] P1 lead 0,to b,1\n[a] P1 lead 0,to end,1\n", 1);
    assert_eq!((&wavering["verdict"], &wavering["exploitability"]), (&json!("lucky"), &json!(0.0)));
    assert!(wavering["note"].as_str().unwrap().contains("nothing on average"));

    fails(&["solve", &game.replace("loopy(", "graph(")], 2, &["a -> b -> a", "`loopy`"]);
    fails(&["solve", &game.replace(", \"a\"", "")], 2, &["name the start"]);
}

/// Player 1 goes round a ring of so many nodes, or else wins or loses, with these weights.
fn verify_on_a_ring(nodes: usize, [round, win, lose]: [&str; 3], flags: &[&str]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let edge = |node| format!("n{node},n{},{},\n", (node + 1) % nodes, node % 2 + 1);
    let ring = String::from_iter((0..nodes).map(edge));
    fs::write(
        folder.path().join("ring.csv"),
        format!("from,to,player,result\n{ring}n0,w,1,N\nn0,l,1,P\n"),
    )
    .unwrap();
    let rows = [("n1", round), ("w", win), ("l", lose)]
        .map(|(to, weight)| format!("[n0] P1 lead 0,to {to},{weight}\n"));
    fs::write(folder.path().join("policy.csv"), format!("position,move,weight\n{}", rows.concat()))
        .unwrap();
    let command = ["verify", "loopy('ring.csv', 'n0')", "--policy", "policy.csv", "--json"];
    let output = cgames(&command).args(flags).current_dir(folder.path()).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_policy_that_leaves_its_cycle_slowly_has_exact_figures() {
    // It wins nine times in ten, so an opponent earns 0.2 more than the true result, in one seat of two.
    for (nodes, round) in [(2, "1e7"), (2, "1e30"), (400, "1e12")] {
        let found = verify_on_a_ring(nodes, [round, "9", "1"], &[]);
        assert_eq!((&found["verdict"], &found["exploitability"]), (&json!("lucky"), &json!(0.1)));
        assert_eq!(found["self_play"]["wins"], 0.9);
    }
}

#[test]
fn games_that_are_cut_off_give_no_conclusion() {
    let large = verify_on_a_ring(3000, ["1e12", "9", "1"], &[]);
    assert_eq!((&large["verdict"], &large["conclusion"]), (&json!("unverified"), &json!(null)));
    assert!(large["note"].as_str().unwrap().contains("cut off"));
    // Play that is certain to circle is a draw, however few of its moves are made.
    assert_eq!(verify_on_a_ring(2, ["1", "0", "0"], &["--search-only"])["conclusion"], "D");
    assert_eq!(
        verify_on_a_ring(2, ["1e7", "9", "1"], &["--search-only"])["conclusion"],
        json!(null)
    );
}

#[test]
fn claims_lists_trees_and_play_take_games_that_loop() {
    // Nobody opens a lost heap while they can pass, and a won one is taken at once or left lost.
    let claim = ["--for", "n=1..12", "--then", "margin == if n < 3 then 1 else 0"];
    assert_eq!(json(&[&["check", "cupcake(n) & dud"], &claim[..]].concat())["verdict"], "holds");
    let swept =
        text(&["sweep", "cupcake(m) & cupcake(n) & dud", "--for", "m=1..4", "--for", "n=1..4"]);
    assert!(swept.contains('D'), "{swept}");
    let listed = text(&["positions", "1 & dud"]);
    assert!(
        listed.contains("optimal,distance\n")
            && listed.contains("B:pass,[1] [dud] P2 lead 0,N,true,2"),
        "{listed}"
    );

    let tree = json(&["tree", "dud & 1"]);
    let marked = tree["edges"].as_array().unwrap().iter().find(|edge| edge["strategy"] == true);
    assert_eq!(marked.unwrap()["move"], "B:to 0");
    assert!(text(&["tree", "dud & 1", "--format", "svg"]).contains("(shown before)"));

    let played =
        cgames(&["play", "dud & 1", "--side", "2", "--json"]).write_stdin("1\nquit\n").assert();
    let played: Value = serde_json::from_slice(&played.success().get_output().stdout).unwrap();
    assert_eq!(played["moves"], json!(["B:to 0", "A:pass", "A:pass"]));
}

#[test]
fn whole_games_are_learned_with_a_cap_on_their_length() {
    let arguments =
        ["--agent", "q", "--episodes", "5", "--set", "max_moves=4", "--checkpoints", "1"];
    let trained = json(&[&["train", "checkers & tictactoe"], &arguments[..]].concat());
    assert_eq!(
        (&trained["verdict"], &trained["max_moves"], &trained["steps"]),
        (&json!("unverified"), &json!(4), &json!(20))
    );
    assert!(trained["reason"].as_str().unwrap().contains("cut off after 500 moves"));
}

#[test]
#[ignore = "a few seconds"]
fn a_heap_lends_a_drawn_ending_its_tempo_and_perfect_play_mates() {
    assert_eq!(
        (margin(OPPOSITION), margin(&format!("{OPPOSITION} & takeaway(1)"))),
        (json!(0), json!(2))
    );
    let rook = "chess(\"8/8/8/4k3/8/8/8/R3K3\")";
    assert_eq!(json(&["verify", rook, "--agent", "perfect"])["verdict"], "sound");
}
