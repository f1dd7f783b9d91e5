//! What version 1 of each format stored must open in every later release.

use std::collections::HashMap;

use super::{Workspace, assert_refused};
use crate::common::{cgames, json, project, rows};

/// A copy of the run folder that version 0.1.0 wrote.
pub(super) fn version_1() -> Workspace {
    let workspace = Workspace::with("");
    workspace.copy(&project("tests/fixtures/run-v1"), "run");
    workspace
}

#[test]
fn version_1_policies_and_learners_play_as_they_did() {
    let workspace = version_1();
    for row in rows(&workspace.path("run/verdicts.csv")) {
        let policy = workspace.at(&format!("run/{}", row["policy"]));
        let learner = policy.replace("policies", "learners").replace(".csv", ".json");
        for command in [
            ["verify", &row["game"], "--policy", &policy].as_slice(),
            &["train", &row["game"], "--load", &learner, "--episodes", "0"],
        ] {
            let printed = cgames(command).arg("--json").output().unwrap().stdout;
            let judged: serde_json::Value = serde_json::from_slice(&printed).unwrap();
            let stored: f64 = row["exploitability"].parse().unwrap();
            let found = judged["exploitability"].as_f64();
            assert!(
                found.is_some_and(|found| (found - stored).abs() < 1e-8),
                "{command:?}: {judged}"
            );
        }
    }
}

#[test]
fn a_version_1_configuration_and_conjecture_still_mean_the_same() {
    let [configuration, conjecture] = ["experiment", "conjecture"]
        .map(|kind| project(&format!("tests/fixtures/{kind}-v1.toml")).display().to_string());
    assert_eq!(json(&["check", &conjecture])["claims"][0]["verdict"], "proved");
    let now = &json(&["run", &configuration, "--dry-run"])["configuration"];
    let then = &version_1().manifest("run")["configuration"];
    for key in ["name", "seed", "runs", "episodes", "checkpoints", "games", "claims"] {
        assert_eq!(now[key], then[key], "{key}");
    }
}

/// The rows of a table, without what the jobs of earlier releases did not measure.
fn without_later_figures(
    workspace: &Workspace,
    out: &str,
    file: &str,
) -> Vec<HashMap<String, String>> {
    let later = ["blunder", "test_", "value_error", "wrong_board", "exploitability_at"];
    let is_later = |name: &String| later.iter().any(|part| name.contains(part));
    let mut rows = rows(&workspace.path(&format!("{out}/{file}")));
    rows.retain(|row| !row.get("measure").is_some_and(is_later));
    rows.iter_mut().for_each(|row| row.retain(|name, _| !is_later(name)));
    rows
}

/// Shards and an unfinished run of version 0.1.0, which has a file for each job and no checksums.
pub(super) fn version_1_jobs() -> Workspace {
    let workspace = Workspace::with("");
    workspace.copy(&project("tests/fixtures/jobs-v1"), "");
    workspace
}

#[test]
fn version_1_jobs_resume_and_merge_to_the_results_of_a_new_run() {
    let workspace = version_1_jobs();
    workspace.run("new", &[]);
    workspace.merge(["shard-1", "shard-2"]).success();
    assert_eq!(workspace.run("unfinished", &["--resume"])["resumed"], 3);
    assert!(!workspace.path("unfinished/jobs").exists());
    workspace.run("new-2", &["--shard", "2/2"]);
    for out in ["merged", "unfinished"] {
        for file in ["verdicts.csv", "stats.csv", "cross_play.csv", "comparison.csv"] {
            // Those jobs did not count their steps, or their games of cross-play.
            let without_steps = |out: &str| {
                let mut rows = without_later_figures(&workspace, out, file);
                rows.retain(|row| row.get("measure").is_none_or(|name| !name.contains("steps")));
                for row in &mut rows {
                    row.retain(|name, _| {
                        !name.contains("steps")
                            && !["exploitability_area", "games"].contains(&&**name)
                    });
                }
                rows
            };
            assert_eq!(without_steps(out), without_steps("new"));
        }
        assert_eq!(rows(&workspace.path(&format!("{out}/verdicts.csv")))[0]["steps"], "");
        assert!(workspace.read(&format!("{out}/report.html")).contains("cost is counted in games"));
    }
    workspace.merge(["shard-1", "new-2"]).success();
}

#[test]
fn version_1_shards_that_a_memory_limit_made_differ_are_not_merged() {
    let merged = version_1_jobs().merge(["ample-memory", "little-memory"]);
    assert_refused(merged, "a memory limit changed a result");
}

#[test]
fn a_negated_game_has_one_name_in_every_file_and_solve_takes_it() {
    let workspace = version_1_jobs();
    workspace.run("new", &[]);
    let name = "(-domineering(2,3) & nim(2))";
    for file in
        ["verdicts", "stats", "diagnosis", "openings", "summary", "comparison", "cross_play"]
    {
        assert_eq!(rows(&workspace.path(&format!("new/{file}.csv")))[0]["game"], name, "{file}");
    }
    assert!(workspace.read("new/refutations.jsonl").starts_with(&format!(r#"{{"game":"{name}""#)));
    assert_eq!(workspace.manifest("new")["configuration"]["games"][0]["game"], name);
    let (now, then) =
        (rows(&workspace.path("new/verdicts.csv")), rows(&workspace.path("shard-1/verdicts.csv")));
    assert_eq!(now[0]["seed"], then[0]["seed"]);
    assert_eq!(json(&["solve", name])["margin"].to_string(), then[0]["true_margin"]);
    let page = workspace.read("new/report.html");
    json(&["report", &workspace.at("new"), "--plots", "0"]);
    assert!(page == workspace.read("new/report.html"));
}

/// One of each format, as the release a9532ff wrote it. Its `ntuple` learned by another rule.
fn second_release() -> Workspace {
    let workspace = Workspace::with("");
    workspace.copy(&project("tests/fixtures/a9532ff"), "");
    workspace
}

#[test]
fn the_second_releases_run_is_reported_and_its_policies_and_learners_play_as_they_did() {
    let workspace = second_release();
    assert_eq!(json(&["report", &workspace.at("run"), "--plots", "0"])["runs"], 12);
    for row in rows(&workspace.path("run/verdicts.csv")) {
        let policy = workspace.at(&format!("run/{}", row["policy"]));
        let learner = policy.replace("policies", "learners").replace(".csv", ".json");
        for source in [["--policy", &policy], ["--load", &learner]] {
            let printed =
                cgames(&["verify", &row["game"], "--json"]).args(source).output().unwrap();
            let judged: serde_json::Value = serde_json::from_slice(&printed.stdout).unwrap();
            for figure in ["exploitability", "optimal_share"] {
                let (found, stored) =
                    (judged[figure].as_f64(), row[figure].parse::<f64>().unwrap());
                assert!(
                    found.is_some_and(|found| (found - stored).abs() < 1e-8),
                    "{source:?}: {judged}"
                );
            }
        }
    }
}

#[test]
fn the_second_releases_conjecture_and_certificate_still_check() {
    let workspace = second_release();
    assert_eq!(json(&["check", &workspace.at("conjecture.toml")])["claims"][0]["verdict"], "holds");
    assert_eq!(json(&["classes", "--check", &workspace.at("certificate.json")])["accepted"], true);
}

#[test]
fn unfinished_runs_of_a_learner_that_has_changed_are_done_again() {
    let workspace = second_release();
    workspace.run("new", &[]);
    assert_ne!(workspace.read("new/verdicts.csv"), workspace.read("run/verdicts.csv"));
    // It has the claim and eleven runs, of which four are of `ntuple`.
    assert_eq!(workspace.run("unfinished", &["--resume"])["resumed"], 8);
    for file in ["verdicts.csv", "stats.csv", "cross_play.csv", "claims.csv"] {
        assert_eq!(
            without_later_figures(&workspace, "unfinished", file),
            without_later_figures(&workspace, "new", file)
        );
    }
    // A finished run is left as it is.
    let (before, resumed) =
        (workspace.read("run/verdicts.csv"), workspace.run("run", &["--resume"]));
    assert_eq!(
        (&resumed["resumed"], workspace.read("run/verdicts.csv")),
        (&resumed["jobs"], before)
    );
}

#[test]
fn shards_from_before_a_learner_changed_merge_with_each_other_but_not_with_later_ones() {
    let workspace = second_release();
    workspace.merge(["shard-1", "shard-2"]).success();
    let [merged, whole] =
        ["merged", "run"].map(|out| without_later_figures(&workspace, out, "verdicts.csv"));
    assert_eq!(merged, whole);
    json(&["report", &workspace.at("merged"), "--plots", "0"]);

    workspace.run("new", &[]);
    workspace.run("new-2", &["--shard", "2/2"]);
    assert_refused(workspace.merge(["shard-1", "new-2"]), "before a learner changed");
    workspace.run("shard-1", &["--shard", "1/2", "--resume"]);
    workspace.merge(["shard-1", "new-2"]).success();
    for file in ["verdicts.csv", "stats.csv", "cross_play.csv", "summary.csv", "claims.csv"] {
        let [merged, whole] =
            ["merged", "new"].map(|out| without_later_figures(&workspace, out, file));
        assert_eq!(merged, whole, "{file}");
    }
}
