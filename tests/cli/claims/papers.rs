//! What the writer of a paper asks for: tables, sequences, lists of failures, and temperatures.

use serde_json::json;

use super::{claim, finding};
use crate::common::{fails, json, text};

#[test]
fn a_sweep_shows_any_expression() {
    let swept = json(&["sweep", "cupcake(n)", "--for", "n=1..12", "--show", "grundy"]);
    assert_eq!(swept["rows"][4], json!({"n": 5, "value": 2}));
    assert_eq!(swept["conjecture"]["verdict"], "proved");
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    let show = ["--show", "mean({m|-n})", "--out", out.to_str().unwrap()];
    text(&[&["sweep", "--for", "m=1..2", "--for", "n=1..2"], &show[..]].concat());
    let table = std::fs::read_to_string(out.join("sweep.csv")).unwrap().replace('\'', "");
    assert_eq!(table, "m,n,value\n1,1,0\n1,2,-1/2\n2,1,1/2\n2,2,0\n");
    fails(&["sweep", "--for", "value=1..3", "--show", "value"], 2, &["another name"]);
    fails(&["sweep", "--for", "n=1..3", "--show", "margin"], 2, &["needs a game"]);
}

#[test]
fn sequences_come_out_as_b_files() {
    // OEIS A002186.
    let terms = "0 0\n1 1\n2 2\n3 3\n4 1\n5 4\n6 3\n";
    for command in [
        &["grundy", "kayles(n)", "--up-to", "6"][..],
        &["sweep", "--for", "n=0..6", "--show", "grundy(kayles(n))"],
    ] {
        let file = text(&[command, &["--format", "bfile"]].concat());
        assert!(file.starts_with('#') && file.split_once('\n').unwrap().1 == terms, "{file}");
    }
    fails(&["sweep", "nim(n)", "--for", "n=[1,3]", "--format", "bfile"], 2, &["a range"]);
    let types = ["sweep", "nim(n)", "--for", "n=1..3", "--show", "type", "--format", "bfile"];
    fails(&types, 2, &["whole numbers"]);
}

#[test]
fn latex_is_ascii_and_no_table_is_larger_than_a_page() {
    let latex = |command: &[&str]| text(&[command, &["--format", "latex"]].concat());
    let signs = latex(&claim("poison(α)", &["α=1..3"], "α ≠ 2", "margin ≥ −1"));
    assert!(signs.is_ascii() && signs.contains(r"margin \ensuremath{\geq} {-}1"), "{signs}");
    let grid = latex(&["sweep", "cupcake(m) & cupcake(n)", "--for", "m=1..80", "--for", "n=1..30"]);
    assert_eq!(grid.matches(['N', 'D', 'P']).count(), 80 * 30);
    for table in grid.split(r"\end{tabular}") {
        assert!(table.matches(r"\\").count() < 40, "{table}");
        assert!(table.lines().all(|row| row.matches('&').count() <= 10), "{table}");
    }
}

#[test]
fn tables_come_out_as_latex() {
    let latex = |command: &[&str]| text(&[command, &["--format", "latex"]].concat());
    let grid = latex(&["sweep", "cupcake(m) & cupcake(n)", "--for", "m=2..3", "--for", "n=2..3"]);
    assert!(grid.contains("$2$ & $D$ & $N+2$ \\\\\n$3$ & $N+2$ & $P-2$ \\\\\n"), "{grid}");
    let claims = latex(&claim("* & poison(n)", &["n=1.."], "", "margin % 2 == 0"));
    assert!(claims.contains(r"\& poison(n)") && claims.contains(r"margin \% 2"), "{claims}");
    assert!(latex(&["classes", "cupcake(n)"]).contains(r"\texttt{c} & \texttt{cupcake(3)} \\"));
    assert!(
        latex(&["grundy", "cupcake(n)", "--up-to", "3"]).contains("$0$ & $0$ & $1$ & $2$ & $0$")
    );
}

#[test]
fn every_counterexample_can_be_listed() {
    let listed = |range, more: &[&str]| {
        let found = finding(
            &[&claim("cupcake(n)", &[range], "n != 6", "outcome == N"), &["--all"][..], more]
                .concat(),
        );
        let cases = found["counterexamples"]["cases"].as_array().unwrap().iter();
        Vec::from_iter(cases.map(|case| case["values"]["n"].as_i64().unwrap()))
    };
    assert_eq!(listed("n=1..13", &[]), [3, 9, 12]);
    assert_eq!(listed("n=1..", &["--up-to", "15"]), [3, 9, 12, 15]);
    assert_eq!(listed("n=1..", &[]).len(), 32);
    assert_eq!(listed("n=1..3000", &[]).len(), 999);
}

#[test]
fn means_and_temperatures_are_those_worked_out_by_hand() {
    for (game, mean, temperature) in [
        ("{3|-1}", "1", "2"),
        ("{2|1}", "3/2", "1/2"),
        // Left's threat is so large that Right must answer it.
        ("{{10|2}|0}", "2", "2"),
        ("{{4|2}|-1}", "1", "2"),
        ("{2|{1|-1}}", "1", "1"),
        ("{{2|-1}, 0|-3}", "-5/4", "7/4"),
        ("{3|1} + {1|0}", "5/2", "1"),
        ("1^*", "1", "0"),
        ("Tiny(2)", "0", "0"),
        ("-3/4", "-3/4", "-1/4"),
        ("5", "5", "-1"),
    ] {
        let found = json(&["value", game]);
        assert_eq!([&found["mean"], &found["temperature"]], [mean, temperature], "{game}");
    }
    let walls =
        json!({"left": [[2.0, 0.0], [2.0, 1.0], [1.0, 2.0]], "right": [[-1.0, 0.0], [1.0, 2.0]]});
    assert_eq!(json(&["value", "{{4|2}|-1}"])["thermograph"], walls);
}

#[test]
fn claims_compute_with_fractions_exactly() {
    let verdict = |ranges: &[&str], then| finding(&claim("", ranges, "", then))["verdict"].clone();
    let switch = "temperature({a|-b}) == (a + b) / 2 && 2 * mean({a|-b}) == a - b";
    assert_eq!(verdict(&["a=1..5", "b=0..5"], switch), "holds");
    // Means add, and a sum is no hotter than its hottest term.
    let sums = "mean(g + h) == mean(g) + mean(h) && temperature(g + h) <= max(temperature(g), temperature(h))";
    let games =
        "[{{4|2}|-1}, {3|{1|-2}}, {{5|1}, 2|{0|-3}, -1}, domineering(3,3), {1|{0|{-1|-7}}}, 1/2]";
    assert_eq!(verdict(&[&format!("g={games}"), &format!("h={games}")], sums), "holds");
    let found = finding(&claim("{2|1}", &[], "", "mean == 1"));
    assert_eq!(found["counterexample"]["found"], json!({"mean": "3/2"}));
    assert_eq!(verdict(&["mean=1..3"], "mean > 0"), "holds");
    fails(&claim("{2|1}", &[], "", "mean > 1/3"), 2, &["power of two"]);
    fails(&claim("{2|1}", &[], "", "mean % 2 == 0"), 2, &["found a fraction"]);
}

#[test]
fn the_thermograph_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    text(&["value", "{{4|2}|-1}", "--out", out.to_str().unwrap()]);
    let svg = std::fs::read_to_string(out.join("thermograph.svg")).unwrap();
    assert!(
        svg.contains("Its mean is 1, and its temperature is 2.")
            && out.join("thermograph.png").exists()
    );
}
