//! Policies and learners for one seat, and runs that end early.

use serde_json::json;

use super::positions::positions;
use super::verify::{file, verify};
use crate::common::{json, json_with_code, text};

#[test]
fn perfect_play_for_one_seat_is_sound_there() {
    let own = positions("tictactoe")
        .into_iter()
        .filter(|row| row["optimal"] == "true" && row["player"] == "1");
    let rows: String = own.map(|row| format!("{},{},1\n", row["position"], row["move"])).collect();
    let policy = format!("position,move,weight\n{rows}");
    assert!(verify("tictactoe", &policy, 1)["warnings"][0].as_str().unwrap().contains("`first`"));

    let saved = file(policy);
    let in_seat = |seat, code| {
        json_with_code(
            &["verify", "tictactoe", "--policy", saved.path().to_str().unwrap(), "--seat", seat],
            code,
        )
    };
    let first = in_seat("first", 0);
    assert_eq!([&first["verdict"], &first["conclusion"]], ["sound", "D"]);
    assert_eq!(
        [&first["exploitability"], &first["optimal_share"], &first["coverage"]["uniform_share"]],
        [0.0, 1.0, 0.0]
    );
    // There it is random play, against which the best X earns 0.994792.
    let second = in_seat("second", 1);
    assert_eq!((&second["verdict"], &second["refutation"]["seat"]), (&json!("wrong"), &json!(2)));
    assert!((2.0 * second["exploitability"].as_f64().unwrap() - 0.994_792).abs() < 1e-6);
}

#[test]
fn a_learner_with_one_seat_and_its_file_are_judged_in_that_seat() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    let trained = json(&[
        "train",
        "tictactoe",
        "--agent",
        "q",
        "--set",
        "seat=first",
        "--opponent",
        "random",
        "--out",
        out,
    ]);
    let read = json(&["verify", "tictactoe", "--policy", trained["policy"].as_str().unwrap()]);
    for found in [trained, read] {
        assert_eq!((&found["verdict"], &found["seat"]), (&json!("sound"), &json!(1)));
    }
}

#[test]
fn a_seat_that_is_lost_anyway_has_nothing_to_secure() {
    for (game, seat) in [("cupcake(3)", "first"), ("cupcake(4)", "second")] {
        let found = json_with_code(&["verify", game, "--agent", "random", "--seat", seat], 1);
        assert_eq!(
            (&found["verdict"], &found["exploitability"]),
            (&json!("undecided"), &json!(null))
        );
        assert!(found["note"].as_str().unwrap().contains("nothing to secure"));
    }
}

#[test]
fn an_empty_opening_box_is_the_first_thing_said() {
    let command = [
        "train",
        "tictactoe",
        "--agent",
        "menace",
        "--set",
        "preset=michie",
        "--opponent",
        "perfect",
        "--episodes",
        "2e3",
    ];
    let finding = &json(&command)["diagnosis"]["findings"][0];
    assert_eq!([&finding["cause"], &finding["example"]], ["empty_box", "[.../.../...] P1 lead 0"]);
    assert!(text(&command).lines().take(3).any(|line| line.contains("empty")));
}

#[test]
fn training_that_is_stopped_reports_its_last_checkpoint() {
    // The checkpoints are a thousandth of the run and up, so the run must be long but not endless.
    let command =
        ["train", "tictactoe", "--agent", "bounds", "--episodes", "3e8", "--timeout", "4"];
    let found = json_with_code(&command, 3);
    assert_eq!(found["verdict"], "sound");
    assert!(
        found["error"].as_str().unwrap().contains("time limit")
            && found["episodes"].as_u64() < Some(300_000_000)
    );
}
