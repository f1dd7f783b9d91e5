//! `cgames grundy`, and `solve` on sums and huge heaps.

use serde_json::json;

use crate::common::{fails, json, json_with_code, reference, rows, text};

/// A period that takes more heaps than this to prove is left to the ignored test.
const QUICK_HEAPS: u64 = 1_000_000;

fn check_periods(slow: bool) {
    for row in reference("octal-periods.csv") {
        let [period, preperiod] =
            ["period", "preperiod"].map(|key| row[key].parse::<u64>().unwrap());
        let heaps = 2 * (period + preperiod) + 10;
        if slow == (heaps > QUICK_HEAPS) {
            let found = json(&["grundy", &row["code"], "--up-to", &heaps.to_string()]);
            assert_eq!([&found["period"], &found["preperiod"]], [period, preperiod], "{row:?}");
        }
    }
}

#[test]
fn the_published_octal_periods_are_proved() {
    check_periods(false);
}

#[test]
#[ignore = "works out 25 million heaps"]
fn slow_the_longest_published_octal_periods_are_proved() {
    check_periods(true);
}

#[test]
fn a_period_is_claimed_only_with_its_proof() {
    // Kayles repeats from heap 71, and the bound is 2 * 71 + 2 * 12 + 2 heaps, counted from 0.
    assert_eq!(json(&["grundy", "kayles(n)", "--up-to", "166"])["period"], json!(null));
    assert_eq!(json(&["grundy", "kayles(n)", "--up-to", "167"])["period"], 12);
    assert!(
        text(&["grundy", "0.6", "--up-to", "500"])
            .contains("No period was found and proved up to heap 500")
    );
    // The amount 50 spoils what looks like period 2.
    assert_eq!(json(&["grundy", "subtraction(n, [1,50])", "--up-to", "49"])["period"], json!(null));
    assert_eq!(json(&["grundy", "subtraction(n, [1,50])"])["period"], 51);
    assert_eq!(json(&["grundy", "0.156"])["period"], 349);
}

#[test]
fn subtraction_games_have_their_textbook_values() {
    let found = json(&["grundy", "subtraction(n, [1,3,4])", "--up-to", "13"]);
    assert_eq!(found["values"], json!([0, 1, 0, 1, 2, 3, 2, 0, 1, 0, 1, 2, 3, 2]));
    assert_eq!([&found["period"], &found["preperiod"]], [7, 0]);
    // OEIS A030193.
    assert_eq!(
        json(&["grundy", "subtraction(n, squares)", "--up-to", "95"])["p_positions"],
        json!([0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39, 44, 52, 57, 62, 65, 67, 72, 85, 95])
    );
}

#[test]
fn any_impartial_game_in_n_has_values() {
    let values = |rule| json(&["grundy", rule, "--up-to", "4"])["values"].clone();
    assert_eq!(values("nim"), json!([0, 1, 2, 3, 4]));
    assert_eq!(values("chop(n,3)"), json!([0, 2, 3, 0, 1]));
    assert_eq!(values("cupcake(2*n)"), json!([0, 2, 1, 0, 2]));
    assert_eq!(values("subtraction(n, [1,n])"), json!([0, 1, 2, 1, 2]));
    fails(&["grundy", "domineering(2,n)"], 2, &["domineering(2,1) has no Grundy value"]);
    fails(&["grundy", "poison(n)"], 2, &["the last move loses it"]);
    assert_eq!(json(&["grundy", "nim(k)", "--up-to", "3"])["values"], json!([0, 1, 2, 3]));
    assert_eq!(json(&["grundy", "subtraction(k, {1,3,4})"])["period"], 7);
    assert_eq!(json(&["grundy", "nim(3,5,7)"])["grundy"], 1);
    fails(&["grundy", "nim(k) + nim(m)"], 2, &["unknown variable `m`"]);
    fails(&["grundy", "0.7x"], 2, &["`x` is not an octal digit"]);
}

#[test]
fn a_limit_keeps_the_values_found_so_far() {
    let found = json_with_code(&["grundy", "0.007", "--up-to", "5000000", "--timeout", "100ms"], 3);
    assert!(found["up_to"].as_u64().unwrap() < 5_000_000);
    fails(&["grundy", "0.77", "--up-to", "900000000", "--memory", "100M"], 3, &["memory limit"]);
}

#[test]
fn the_table_and_the_plot_are_written_once() {
    let folder = tempfile::tempdir().unwrap();
    let arguments =
        ["grundy", "cupcake(n)", "--up-to", "30", "--out", folder.path().to_str().unwrap()];
    text(&arguments);
    let table = rows(&folder.path().join("grundy.csv"));
    assert_eq!(table.len(), 31);
    for (heap, row) in table.iter().enumerate() {
        assert_eq!(row["grundy"], (heap % 3).to_string());
        assert_eq!(row["type"] == "P", heap % 3 == 0);
    }
    let plot = std::fs::read_to_string(folder.path().join("grundy.svg")).unwrap();
    let dots = roxmltree::Document::parse(&plot)
        .unwrap()
        .descendants()
        .filter(|node| node.has_tag_name("circle"))
        .count();
    assert_eq!(dots, 31);
    fails(&arguments, 2, &["--force"]);
}

#[test]
fn a_nim_sum_shows_its_binary_balance() {
    let page = text(&["grundy", "nim(3) + nim(5) + nim(9)"]);
    for part in ["0011", "0101", "1001", "1111", "term 3 take 3, which leaves 6"] {
        assert!(page.contains(part), "{page}");
    }
    assert_eq!(json(&["grundy", "nim(1) + nim(2) + nim(3)"])["type"], "P");
}

#[test]
fn huge_sums_and_heaps_are_solved_by_their_values() {
    let best = |game| json(&["solve", game])["best_moves"].clone();
    assert_eq!(best("nim(1000000000000)"), json!(["take 1000000000000"]));
    assert_eq!(best("subtraction(1000000000001, [1,2])"), json!(["take 2"]));
    assert_eq!(best("chop(1000000, 999998)"), json!(["chop to 999998x999998"]));
    // Kayles 500 has the value of Kayles 80, which is 1, and 1000000 ^ 999999 is 127.
    let sum = "nim(1000000) + nim(999999) + kayles(500)";
    assert_eq!(best(sum), json!([format!("term 1 take {}", 1_000_000 - (1_000_000 ^ 126))]));
    // A switch must be taken at once, and down is below every nimber but star.
    assert_eq!(best("nim(1000000000) + {1|-1}"), json!(["term 2 to 1"]));
    assert_eq!(json(&["solve", "nim(1000000000) + v"])["outcome"], "P");
}

#[test]
fn a_long_list_of_best_moves_is_cut_and_says_so() {
    let lost = json(&["solve", "nim(1000000000) + nim(1000000000)"]);
    assert_eq!((&lost["outcome"], &lost["best_moves_complete"]), (&json!("P"), &json!(false)));
    assert_eq!(lost["best_moves"].as_array().unwrap().len(), 1000);
    let kayles = json(&["solve", "kayles(100000)"]);
    assert_eq!(kayles["best_moves_complete"], true);
    let mirror = json!("take 2 from 100000 leaving 49999 and 49999");
    assert!(kayles["best_moves"].as_array().unwrap().contains(&mirror));
}

#[test]
fn a_game_without_a_size_0_begins_at_size_1() {
    // A board of n by 3 has the value (n - 1) XOR 2.
    let command = ["grundy", "chop(n,3)", "--up-to", "4"];
    let file = crate::common::text(&[&command[..], &["--format", "bfile"]].concat());
    assert_eq!(Vec::from_iter(file.lines().skip(1)), ["1 2", "2 3", "3 0", "4 1"]);
    assert_eq!(json(&command)["p_positions"], json!([3]));
}
