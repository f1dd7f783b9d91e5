//! `cgames match`.

use super::verify::file;
use crate::common::{fails, json};

/// In `nim(2)` this wins as Player 1 with the given chance, by taking both.
fn player(chance: f64) -> tempfile::NamedTempFile {
    let start = "[2] P1 lead 0";
    file(format!(
        "position,move,weight\n{start},take 2,{chance}\n{start},take 1,{}\n",
        1.0 - chance
    ))
}

#[test]
fn a_planted_difference_in_strength_is_recovered() {
    let players = [0.9, 0.4].map(player);
    let [strong, weak] = players.each_ref().map(|file| file.path().to_str().unwrap());
    let flags = ["--openings", "2000", "--opening-moves", "0"];
    let found = json(&[&["match", "nim(2)", strong, weak], &flags[..]].concat());
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    // It scores (0.9 + 0.6) / 2, which is 400 log10(3) Elo, half of it above the mean.
    let (rating, pair) = (&found["ratings"][0], &found["pairs"][0]);
    assert!((number(&rating["low"])..number(&rating["high"])).contains(&95.4), "{rating}");
    assert!(number(&rating["high"]) - number(&rating["low"]) < 15.0);
    assert_eq!((&rating["name"], &pair["games"]), (&strong.into(), &4000.into()));
    assert!((number(&pair["score_by_seat"][0]) - 0.9).abs() < 0.03);
    assert!((number(&pair["score_by_seat"][1]) - 0.6).abs() < 0.03);
}

#[test]
fn shared_openings_leave_equal_players_level_and_search_helps() {
    let command = ["match", "hex(3) & nim(2)", "perfect", "perfect", "random:search=5", "random"];
    let found = json(&command);
    assert_eq!(found["pairs"][0]["wins"], found["pairs"][0]["losses"]);
    let elo = [1, 2, 3].map(|at| found["ratings"][at]["elo"].as_f64().unwrap());
    assert!(elo[0] > elo[1] && elo[1] > elo[2] + 20.0, "{elo:?}");
    assert_eq!(found["ratings"][1]["name"], "perfect (2)");
    assert_eq!(json(&[&command[..], &["--threads", "1"]].concat()), found);
    assert_ne!(json(&[&command[..], &["--seed", "2"]].concat())["pairs"], found["pairs"]);
}

#[test]
fn a_player_that_cannot_be_read_is_refused() {
    for (player, cause) in [
        ("randon", "random"),
        ("missing.json", "missing.json"),
        ("random:search=many", "whole number"),
    ] {
        fails(&["match", "tictactoe", "perfect", player], 2, &[cause]);
    }
}
