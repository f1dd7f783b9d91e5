//! Input that could pass for something else.

use serde_json::json;

use crate::common::{fails, json, json_with_code};

#[test]
fn a_caret_that_could_be_a_power_is_refused_in_every_command() {
    for command in [
        &["solve", "poison(10^18)"][..],
        &["value", "nim(2^3)"],
        &["compare", "*", "nim(2^3)"],
        &["analyze", "nim(2^3)"],
        &["positions", "nim(2^3)"],
        &["tree", "nim(2^3)"],
        &["grundy", "nim(2^3)"],
        &["verify", "nim(2^3)", "--agent", "perfect"],
        &["train", "nim(2^3)", "--agent", "q", "--episodes", "10"],
        &["sweep", "cupcake(n^2 + 9)", "--for", "n=1..5"],
        &["check", "--for", "n=1..", "--then", "(n%5)^2 <= 7"],
        &["check", "--for", "m=1..3", "--for", "n=1..3", "--then", "m^n < 4"],
    ] {
        fails(command, 2, &["pow(a,b)", "xor(a,b)"]);
    }
}

#[test]
fn powers_are_checked_and_proved() {
    let check = |claim, code| json_with_code(&["check", "--for", "n=1..", "--then", claim], code);
    assert_eq!(check("pow(n%5, 2) <= 7", 1)["counterexample"]["values"]["n"], 3);
    assert_eq!(check("pow(n%5, 2) <= 16", 0)["verdict"], "proved");
    assert_eq!(check("pow(n%2 - 3, n%4) >= -7", 1)["counterexample"]["values"]["n"], 3);
    assert_eq!(check("pow(n, 2) >= n", 0)["verdict"], "holds");
}

#[test]
fn a_switch_as_cgsuite_prints_it_has_its_value() {
    assert_eq!(json(&["value", "+-{1,1*}"])["value"], "{1, 1*|-1, -1*}");
}

#[test]
fn copies_of_a_family_leave_out_zero() {
    let family = ["--for", "g=impartial(day 3)", "--for", "k=2..4", "--then", "margin>=-k"];
    for game in ["copies(g,k)", "misere(copies(g,k))"] {
        // There are 16 such games.
        assert_eq!(json(&[&["check", game][..], &family].concat())["cases"], 15 * 3);
    }
}

#[test]
fn no_copies_of_a_board_leave_the_others() {
    assert_eq!(json(&["solve", "copies(tic, 0) & cupcake(4)"])["game"], "cupcake(4)");
    fails(&["solve", "copies(tic, 0)"], 2, &["from 1 to 1000 boards"]);
    // Player 2 takes every Cupcake of three, and Player 1 wins a lone one of four.
    let check = |game, range, then| json(&["check", game, "--for", range, "--then", then]);
    let threes = "copies(cupcake(3), k) & cupcake(3)";
    assert_eq!(check(threes, "k=0..", "margin == -k - 1")["verdict"], "proved");
    assert_eq!(check(threes, "k=0..3", "margin == -k - 1")["cases"], 4);
    assert_eq!(check("copies(tic, k) & cupcake(4)", "k=0..0", "margin == 1")["verdict"], "holds");
    let alone = ["check", "copies(cupcake(3), k)", "--for", "k=0..", "--then", "margin == -k"];
    fails(&alone, 2, &["from 1 to 1000 boards", "k = 0"]);
}

#[test]
fn a_count_reads_alike_in_every_flag() {
    for command in [
        &["train", "cupcake(2)", "--agent", "q", "--episodes"][..],
        &["train", "cupcake(2)", "--agent", "q", "--episodes", "999", "--checkpoints"],
        &["train", "cupcake(2)", "--agent", "q", "--episodes", "9", "--seed"],
        &["play", "cupcake(2)", "--agent", "q", "--episodes"],
        &["grundy", "0.77", "--up-to"],
        &["tree", "cupcake(2)", "--depth"],
        &["verify", "cupcake(2)", "--agent", "perfect", "--effort"],
        &["check", "--for", "n=1..", "--then", "n*n > 0", "--up-to"],
    ] {
        let with = |count| [command, &[count]].concat();
        assert_eq!(json(&with("1e2")), json(&with("100")), "{command:?}");
        fails(&with("100.000"), 2, &["whole number"]);
    }
    let mcts =
        |count| ["train", "cupcake(2)", "--agent", "mcts", "--episodes", "1", "--set", count];
    assert_eq!(json(&mcts("simulations=1e2"))["settings"]["simulations"], json!(100));
    fails(&mcts("simulations=100.000"), 2, &["whole number"]);
}

#[test]
fn an_experiment_warns_of_its_games_and_reads_counts_alike() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("edges.csv", "from,to,weight\na,b,2\n");
    let with = |count: &str| {
        let agents = format!("agents = [{{ kind = 'mcts', simulations = {count} }}]");
        let games = "games = [{ game = 'graph(\"edges.csv\") & poison(n)', for = { n = '4..5' } }]";
        write("mine.toml", &format!("{agents}\n{games}\n"));
    };
    let path = folder.path().join("mine.toml");
    let command = ["run", path.to_str().unwrap(), "--dry-run"];
    with("1e2");
    let planned = json(&command);
    assert_eq!(planned["configuration"]["agents"][0]["settings"]["simulations"], 100);
    let warnings = planned["warnings"].as_array().unwrap();
    assert!(matches!(&warnings[..], [only] if only.as_str().unwrap().contains("`weight`")));
    with("100.000");
    fails(&command, 2, &["whole number", "100.000"]);
}
