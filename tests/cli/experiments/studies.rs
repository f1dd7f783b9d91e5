//! Budgets in steps, grids of settings, transfer, and the evidence on large games.

use std::collections::HashMap;

use super::Workspace;
use crate::common::{json, rows, text};

const GRID: &str = r#"
runs = 2
steps = 3000
checkpoints = [300, 1000]
cross_play = 1
games = [{ game = "hexapawn & poison(n)", for = { n = "3..4" } }]
agents = [
    { kind = "mcts", simulations = [1, 16], symmetry = [true, false] },
    { kind = "menace", beads = [2, 4] },
    { kind = "random" },
]
"#;

fn number(row: &HashMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("{column} in {row:?}"))
}

#[test]
fn a_budget_in_steps_gives_every_learner_the_same_work() {
    let workspace = Workspace::with(GRID);
    let summary = workspace.run("out", &[]);
    let (verdicts, stats) =
        (rows(&workspace.path("out/verdicts.csv")), rows(&workspace.path("out/stats.csv")));
    for (run, checkpoints) in verdicts.iter().zip(stats.chunks(3)) {
        assert_eq!(
            Vec::from_iter(checkpoints.iter().map(|row| &row["checkpoint"])),
            ["300", "1000", "3000"]
        );
        assert!((3000.0..4000.0).contains(&number(run, "steps")), "{run:?}");
        let [x, y] = ["steps", "exploitability"]
            .map(|name| Vec::from_iter(checkpoints.iter().map(|row| number(row, name))));
        let area =
            x[0] * y[0] + (x[1] - x[0]) * (y[0] + y[1]) / 2.0 + (x[2] - x[1]) * (y[1] + y[2]) / 2.0;
        assert!((number(run, "exploitability_area") - area / x[2]).abs() < 1e-8, "{run:?}");
    }
    let games = |agent: usize| summary["agents"][agent]["episodes"].as_f64().unwrap();
    assert!(games(0) > 3.0 * games(2), "a deeper search pays for it in games");
    for file in ["diagnosis", "openings", "summary", "comparison"] {
        assert!(number(&rows(&workspace.path(&format!("out/{file}.csv")))[0], "steps") >= 300.0);
    }
    assert_eq!(rows(&workspace.path("out/cross_play.csv"))[0]["steps_1"], verdicts[0]["steps"]);
    assert!(rows(&workspace.path("out/comparison.csv")).iter().any(|row| row["measure"] == "area"));

    let again = json(&[
        "train",
        &verdicts[0]["game"],
        "--agent",
        "mcts",
        "--set",
        "simulations=1",
        "--steps",
        "3000",
        "--checkpoints-at",
        "300 1000",
        "--seed",
        &verdicts[0]["seed"],
    ]);
    assert_eq!(again["steps"].to_string(), verdicts[0]["steps"]);

    let varied = ["kind", "simulations", "symmetry", "setting_beads", "n"];
    let cells = |run: usize| varied.map(|column| verdicts[run][column].as_str());
    assert_eq!(cells(6), ["mcts", "16", "false", "", "3"]);
    assert_eq!(cells(14 + 10), ["menace", "", "true", "4", "4"]);
    let map = workspace.read("out/plots/settings_1-mcts_exploitability.svg");
    let mean =
        (number(&verdicts[6], "exploitability") + number(&verdicts[7], "exploitability")) / 2.0;
    assert!(map.contains("simulations") && map.contains(&format!("\n{mean:.3}\n")), "{mean}");
}

#[test]
fn a_lead_that_took_more_steps_is_not_called_the_best() {
    let workspace = Workspace::with(
        r#"runs = 10
        episodes = 300
        games = ["hexapawn & poison(4)"]
        agents = [{ kind = "mcts", simulations = 64 }, { kind = "menace" }]"#,
    );
    let printed = text(&[
        "run",
        &workspace.at("experiment.toml"),
        "--out",
        &workspace.at("out"),
        "--plots",
        "0",
    ]);
    let page = workspace.read("out/report.html");
    assert!(page.contains("mcts did best on these games, but at a higher cost"));
    assert!(rows(&workspace.path("out/comparison.csv")).iter().all(|row| row["measure"] != "area"));

    let verdicts = rows(&workspace.path("out/verdicts.csv"));
    let lucky = verdicts.iter().filter(|row| row["verdict"] == "lucky" && row["agent"] == "menace");
    let worst = lucky.map(|row| number(row, "exploitability")).reduce(f64::max).unwrap();
    assert!([printed, page].iter().all(|shown| shown.contains(&format!(" to {worst:.3})"))));
}

#[test]
fn a_table_carries_over_to_the_heaps_that_it_has_seen_and_no_further() {
    let workspace = Workspace::with(
        r#"runs = 2
        episodes = 500
        agents = [{ kind = "q", starts = 0.5 }, "random"]
        transfer = ["-cupcake(2)"]
        [[games]]
        game = "cupcake(n)"
        for = { n = [7, 8] }
        transfer = [{ game = "cupcake(n + k)", for = { k = [-3, 30] } }]"#,
    );
    let summary = workspace.run("out", &[]);
    let judged = rows(&workspace.path("out/transfer.csv"));
    assert_eq!((judged.len(), &summary["agents"][0]["transfer"]["judged"]), (24, &12.into()));
    let names = Vec::from_iter(judged[..3].iter().map(|row| &row["judged_on"]));
    assert_eq!(names, ["cupcake(4)", "cupcake(37)", "(-cupcake(2))"]);
    assert_eq!(
        (judged[0]["verdict"].as_str(), judged[1]["judged_parameters"].as_str()),
        ("sound", "n=7 k=30")
    );
    assert!(number(&judged[1], "exploitability") > 0.4);
    // Random play wins a heap of 4 by two right guesses, or a quarter of the time, and never as Player 2.
    assert_eq!(
        (judged[6]["agent"].as_str(), number(&judged[6], "exploitability")),
        ("random", 0.75)
    );
    assert!(workspace.read("out/report.html").contains("Trained on cupcake(8), judged elsewhere"));

    workspace.run("first", &["--shard", "1/2"]);
    workspace.run("second", &["--shard", "2/2", "--threads", "1"]);
    workspace.merge(["first", "second"]).success();
    workspace.assert_same("out", "merged");
    workspace.write("merged/transfer.csv", "");
    workspace.run("merged", &["--resume"]);
    workspace.assert_same("out", "merged");
}

#[test]
fn a_faulty_budget_or_transfer_is_refused() {
    for (lines, cause) in [
        ("steps = 1\nepisodes = 1\ngames = ['tic']\nagents = ['q']", "not in both"),
        ("games = ['tic']\nagents = [{ kind = 'q', steps = [1], episodes = 2 }]", "not in both"),
        ("games = ['tic', { game = 'tic', steps = 5 }]\nagents = ['q']", "listed twice"),
        (
            "games = [{ game = 'tic', transfer = [{ game = 'tic', steps = 5 }] }]\nagents = ['q']",
            "steps",
        ),
        ("transfer = ['tic']\nagents = ['q']", "no [[games]] to train on"),
        (
            "games = [{ game = 'nim(n)', for = { n = '1..200' } }]\nagents = ['q']\n\
          transfer = [{ game = 'nim(n)', for = { n = '1..200' } }]",
            "over the limit",
        ),
    ] {
        Workspace::with(lines).refuses("out", &[], &[cause]);
    }
}
