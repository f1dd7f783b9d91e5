//! Blunder rates and ratings at each checkpoint of an experiment.

use std::fs;

use super::Workspace;
use crate::common::{cgames, json, rows};

const RATED: &str = r#"
runs = 2
episodes = 2000
checkpoints = [20, 200]
ratings = true
test = 300
games = ["hexapawn & poison(4)", { game = "tictactoe", test = "openings.csv" }]
agents = ["q", "ntuple", "perfect"]
"#;

fn workspace() -> Workspace {
    let workspace = Workspace::with(RATED);
    workspace.write("openings.csv", "moves\na1\nb2\nb1\n\"a1, b1\"\n");
    workspace
}

#[test]
fn a_kept_checkpoint_has_the_figures_of_its_row_and_a_rating() {
    let workspace = workspace();
    json(&["run", &workspace.at("experiment.toml"), "--out", &workspace.at("out")]);
    let table = |name: &str| rows(&workspace.path(&format!("out/{name}.csv")));
    let (stats, ratings) = (table("stats"), table("ratings"));
    let mut kept = super::files(&workspace.path("out/learners"));
    kept.sort();
    assert_eq!(kept.len(), 2 * 2 * 2 * 3);
    let second = kept.iter().find(|it| it.to_string_lossy().ends_with("_at-200.json")).unwrap();
    let verify = ["verify", &stats[1]["game"], "--json", "--test", "300", "--load"];
    let printed = cgames(&verify).arg(second).output().unwrap().stdout;
    let alone: serde_json::Value = serde_json::from_slice(&printed).unwrap();
    for column in ["blunder_rate", "value_error"] {
        let stored: f64 = stats[1][column].parse().unwrap();
        assert!((alone[column].as_f64().unwrap() - stored).abs() < 1e-9, "{column}");
    }
    assert_eq!(stats.last().unwrap()["test_positions"], "4");

    let elo = [0, 2, 6].map(|at| ratings[at]["elo"].parse::<f64>().unwrap());
    assert!(elo[0] + 50.0 < elo[1] && elo[1] < elo[2] + 30.0, "{elo:?}");
    assert_eq!((&*ratings[6]["agent"], &*ratings[6]["blunder_rate"]), ("perfect", "0.0"));
    let by_depth = table("blunders").into_iter().take_while(|row| row["checkpoint"] == "20");
    let counted: u64 = by_depth.map(|row| row["test_positions"].parse::<u64>().unwrap()).sum();
    assert_eq!(counted.to_string(), stats[0]["test_positions"]);
    assert!(workspace.read("out/timings.jsonl").contains("training_seconds"));

    let plot = || workspace.read("out/plots/ratings_2-tictactoe.svg");
    assert!(plot().contains("Rating beside true error"));
    json(&["report", &workspace.at("out"), "--bare"]);
    assert!(!plot().contains("Rating beside true error") && plot().contains("Elo"));
}

#[test]
fn ratings_are_the_same_from_shards_and_after_damage() {
    let workspace = workspace();
    workspace.run("out", &[]);
    workspace.run("first", &["--shard", "1/2"]);
    workspace.run("second", &["--shard", "2/2", "--threads", "1"]);
    workspace.merge(["first", "second"]).success();
    workspace.assert_same("out", "merged");
    let kept = super::files(&workspace.path("merged/learners"));
    for file in
        [&kept[0], &workspace.path("merged/ratings.csv"), &workspace.path("merged/blunders.csv")]
    {
        fs::remove_file(file).unwrap();
        workspace.run("merged", &["--resume"]);
        workspace.assert_same("out", "merged");
    }
    workspace.write("openings.csv", "moves\na1\n");
    workspace.refuses("merged", &["--resume"], &["has changed", "`inputs`"]);
}

#[test]
fn a_faulty_test_or_rating_is_refused() {
    for (line, cause) in [
        ("test = 0", "from 1 to"),
        ("test = 1.5", "a number, `all`"),
        ("test = 'missing.csv'", "missing.csv"),
        ("test = 'all'", "no decisive position"),
        ("ratings = true\nkeep_checkpoints = false", "must be kept"),
        ("ratings = true\ncheckpoints = 500", "fewer `checkpoints`"),
    ] {
        let workspace = Workspace::with(&format!("{line}\ngames = ['nim(1)']\nagents = ['q']"));
        workspace.refuses("out", &[], &[cause]);
    }
}
