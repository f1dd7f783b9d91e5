//! `cgames verify`.

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::positions::positions;
use crate::common::{self, cgames, fails, json_with_code};

pub(super) fn file(contents: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(file.path(), contents).unwrap();
    file
}

pub(super) fn verify(game: &str, policy: impl AsRef<[u8]>, code: i32) -> Value {
    json_with_code(&["verify", game, "--policy", file(policy).path().to_str().unwrap()], code)
}

#[test]
fn random_tictactoe_is_wrong_and_is_shown_a_defeat() {
    let found = json_with_code(&["verify", "tictactoe", "--agent", "random"], 1);
    assert_eq!(
        [&found["true_outcome"], &found["conclusion"], &found["verdict"]],
        ["D", "N", "wrong"]
    );
    assert_eq!(found["guaranteed"], json!(["P", "N"]));
    assert!((found["best_response"][1].as_f64().unwrap() - 0.924_868).abs() < 1e-6);

    let run = cgames(&["verify", "tictactoe", "--agent", "random"]).assert().code(1);
    let text = String::from_utf8_lossy(&run.get_output().stdout);
    for part in ["0.994792", "<- first losing move", "won by Player 1", "Right there: b2"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn perfect_is_sound_and_one_planted_blunder_is_caught() {
    assert_eq!(common::json(&["verify", "tictactoe", "--agent", "perfect"])["verdict"], "sound");
    let mut csv = "position,move,weight\n".to_owned();
    for row in positions("tictactoe").iter().filter(|row| row["optimal"] == "true") {
        csv += &format!("{},{},1\n", row["position"], row["move"]);
    }
    assert_eq!(verify("tictactoe", &csv, 0)["best_response"], json!([0.0, 0.0]));

    // Only the centre answers a corner. However rare the blunder, it might be played.
    let found = verify("tictactoe", csv + "[..X/.../...] P2 lead 0,a3,1e-6\n", 1);
    assert_eq!((&found["verdict"], &found["guaranteed"]), (&json!("lucky"), &json!(["D", "N"])));
    let refutation = &found["refutation"];
    assert_eq!(
        (&refutation["mistake"], &refutation["steps"][1]["move"]),
        (&json!(1), &json!("a3"))
    );
    assert_eq!(refutation["right_moves"], json!(["b2"]));
}

#[test]
fn the_strategy_of_theorem_one_is_sound() {
    let found = common::json(&["verify", "hexapawn & tictactoe", "--agent", "follow"]);
    assert_eq!((&found["verdict"], &found["guaranteed"][0]), (&json!("sound"), &json!("N")));
}

#[test]
fn a_game_too_large_to_solve_is_unverified() {
    let found =
        json_with_code(&["verify", "connect(6,7,4)", "--agent", "random", "--memory", "50M"], 3);
    assert_eq!((&found["verdict"], &found["true_outcome"]), (&json!("unverified"), &Value::Null));
    assert_eq!(found["evidence"]["unsound"], true);
}

#[test]
fn a_faulty_row_is_refused_with_its_line() {
    for (row, cause) in [
        ("[3] P1 lead 0,take 3,1", "illegal move"),
        ("[0] over lead 1,take 1,1", "the game is over"),
        ("[4] P1 lead 0,take 1,1", "unknown position"),
        ("[3] P2 lead 0,take 1,1", "unknown position"),
        ("[3] P1 lead 0,take 1,-0.5", "negative"),
        ("[3] P1 lead 0,take 1,lots", "not a number"),
        ("[3] P1 lead 0,take 1,inf", "not a number"),
        ("[3] P1 lead 0,take 1,", "not a number"),
        ("[3] P1 lead 0,take 1,0", "every weight"),
        ("[2] P2 lead 0,take 1,2", "already have a weight, on line 2"),
    ] {
        let policy = file(format!("position,move,weight\n[2] P2 lead 0,take 1,1\n{row}\n"));
        fails(
            &["verify", "poison(3)", "--policy", policy.path().to_str().unwrap()],
            2,
            &["line 3", cause],
        );
    }
}

#[test]
fn a_newer_format_is_refused() {
    for text in [
        "position,move,weight,version\n[3] P1 lead 0,take 2,1,2\n",
        "# format version 2\nposition,move,weight\n[3] P1 lead 0,take 2,1\n",
    ] {
        fails(
            &["verify", "poison(3)", "--policy", file(text).path().to_str().unwrap()],
            2,
            &["version 2 is newer"],
        );
    }
}

#[test]
fn a_spreadsheets_copy_reads_like_the_clean_file() {
    let clean =
        "position,move,weight\n[.../.../...] P1 lead 0,b2,0.75\n[.../.../...] P1 lead 0,a1,0.25\n";
    let untidy = "\u{feff}My policy;;;\r\n;;;\r\nMove;Note;WEIGHT;Position\r\n B2 ;x;0,75;[…/…/…] p1 LEAD 0\r\n\
        ;;;\r\na1;;25%;\"[.../.../...]  P1 lead 0\"\r\n";
    let expected = verify("tictactoe", clean, 1);
    assert_ne!(expected, verify("tictactoe", "position,move,weight\n", 1));
    assert_eq!(verify("tictactoe", untidy, 1), expected);
    let wide: Vec<u8> =
        untidy.replace(';', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(verify("tictactoe", wide, 1), expected);
}

#[test]
fn a_step_that_runs_out_of_time_blames_the_time() {
    let command = ["verify", "connect(4,5,4) & nim(3)", "--agent", "random", "--timeout", "2"];
    let output = crate::common::cgames(&command).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(said.contains("time limit of 2s") && !said.contains("too large"), "{said}");
}

#[test]
fn a_heap_too_large_for_a_table_is_refuted_by_its_values() {
    let found = crate::common::json_with_code(
        &["verify", "nim(20000)", "--agent", "random", "--memory", "100M"],
        1,
    );
    // A lone heap is won only by taking it all.
    let lost = &found["refutation"];
    assert_eq!((&lost["mistake"], &lost["right_moves"]), (&0.into(), &["take 20000"].into()));
}
