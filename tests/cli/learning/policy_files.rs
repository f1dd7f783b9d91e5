//! Policy files from elsewhere: Q-tables, other images, and rows that match nothing.

use serde_json::{Value, json};

use super::verify::{file, verify};
use crate::common::fails;

fn refused(game: &str, policy: &str, parts: &[&str]) {
    fails(&["verify", game, "--policy", file(policy).path().to_str().unwrap()], 2, parts);
}

fn warns(found: &Value, part: &str) -> bool {
    found["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .any(|warning| warning.as_str().unwrap().contains(part))
}

#[test]
fn a_file_that_matches_nothing_gets_no_verdict() {
    for game in ["tictactoe", "tictactoe & tictactoe", "connect(7,8,4)"] {
        refused(game, "position,move,weight\nbanana,kiwi,1\n", &["line 2"]);
    }
    refused(
        "cupcake(3)",
        "position,move,weight\n,take 1,0.25\n,take 1,1\n",
        &["line 2", "position is empty"],
    );
    let found = verify("cupcake(3)", "position,move,weight\n", 1);
    assert!(warns(&found, "has no rows"));
    assert_eq!(found["coverage"], json!({ "rows": 0, "rows_used": 0, "uniform_share": 1.0 }));
}

#[test]
fn the_rows_used_and_the_share_of_uniform_play_are_reported() {
    // It has a choice at 4 and 2 as Player 1, and at 3 and 2 as Player 2.
    let rows = "position,move,weight\n[4] P1 lead 0,take 1,1\n";
    let found = verify("cupcake(4)", rows, 1);
    assert_eq!(found["coverage"], json!({ "rows": 1, "rows_used": 1, "uniform_share": 0.75 }));
    assert!(warns(&found, "no row for Player 2"));

    let start = format!("[{}] P1 lead 0", ["........"; 7].join("/"));
    let rows = format!("position,move,weight\n{start},drop d,1\n");
    let found = verify("connect(7,8,4)", &rows, 3);
    assert_eq!(
        (&found["coverage"]["rows"], &found["coverage"]["rows_used"]),
        (&json!(1), &json!(1))
    );
    assert!(found["coverage"]["uniform_share"].as_f64() > Some(0.99));
    refused("connect(7,8,4)", &(rows + "banana,kiwi,1\n"), &["line 3", "unknown position"]);
}

#[test]
fn a_table_of_values_says_what_a_missing_row_means_where_that_matters() {
    // From four tokens only taking one wins, and that move has no row.
    let table = |value: &str, column: &str, cell: &str| {
        format!(
            "position,move,value{column}\n[4] P1 lead 0,take 2,{value}{cell}\n\
             [2] P1 lead 0,take 2,1{cell}\n[2] P2 lead 0,take 2,1{cell}\n"
        )
    };
    for value in ["-0.5", "0"] {
        refused("cupcake(4)", &table(value, "", ""), &["line 2", "`take 1`", "`missing_value`"]);
    }
    assert_eq!(verify("cupcake(4)", table("0.5", "", ""), 1)["self_play"]["wins"], 0.0);
    for (value, missing, wins) in
        [("-0.5", "0", 1.0), ("-0.5", "never", 0.0), ("0", "0", 0.5), ("0.5", "1", 1.0)]
    {
        let rows = table(value, ",missing_value", &format!(",{missing}"))
            .replace("take 2,1,", "take 2,2,");
        let found = verify("cupcake(4)", rows, i32::from(wins < 1.0));
        assert_eq!(found["self_play"]["wins"], wins, "{value} {missing}");
    }
}

#[test]
fn a_thousands_separator_is_not_taken_for_a_decimal_point() {
    let rows = "position;move;weight\n[3] P1 lead 0;take 1;0,25\n[3] P1 lead 0;take 2;1.500\n";
    refused("poison(3)", rows, &["line 3", "1.500", "thousands"]);
}

#[test]
fn a_table_of_values_plays_the_greatest() {
    let rows = "[2] P1 lead 0,take 1,-0.7\n[2] P1 lead 0,take 2,-0.2\n";
    assert_eq!(verify("cupcake(2)", format!("position,move,value\n{rows}"), 0)["verdict"], "sound");
    let tied =
        verify("cupcake(2)", format!("position,move,Q-value\n{}", rows.replace('7', "2")), 1);
    assert_eq!(tied["self_play"]["wins"], 0.5);
    refused("cupcake(2)", &format!("position,move,weight\n{rows}"), &["negative", "`value`"]);
}

#[test]
fn under_symmetry_any_image_names_a_position() {
    // X takes a corner, and O the opposite one.
    let rows = |corner: &str, after: &str, opposite: &str| {
        format!("[.../.../...] P1 lead 0,{corner},1,true\n[{after}] P2 lead 0,{opposite},1,true\n")
    };
    let images = [
        ("a1", "X../.../...", "c3"),
        ("c1", "..X/.../...", "a3"),
        ("a3", ".../.../X..", "c1"),
        ("c3", ".../.../..X", "a1"),
    ];
    let header = "position,move,weight,symmetry\n";
    let found = images.map(|(corner, after, opposite)| {
        verify("tictactoe", header.to_owned() + &rows(corner, after, opposite), 1)
    });
    assert!(found.iter().all(|each| *each == found[0] && each["coverage"]["rows_used"] == 2));

    let both = |reply: &str| {
        format!(
            "{header}{}[.../.../..X] P2 lead 0,{reply},1,true\n",
            rows("a1", "X../.../...", "c3")
        )
    };
    assert_eq!(verify("tictactoe", both("a1"), 1)["self_play"], found[0]["self_play"]);
    refused("tictactoe", &both("b2"), &["line 4", "line 3", "weights differ"]);
}
