//! `run --shard` and `merge`.

use super::{SMALL, Workspace, assert_refused};
use crate::common::{fails, json, rows};

#[test]
fn merged_shards_equal_a_single_run() {
    let workspace = Workspace::with(&format!("conjectures = 'claims.toml'\n{SMALL}"));
    workspace.write("claims.toml", "[[claims]]\nname = 'a'\ngame = 'tic'\nthen = 'margin < 2'");
    workspace.run("whole", &[]);
    // Sixteen is more than there is work for.
    for count in [1, 3, 16] {
        let shards: Vec<_> = (1..=count)
            .rev()
            .map(|number| (format!("{number}/{count}"), format!("{number}-of-{count}")))
            .collect();
        let mut runs = 0;
        for (shard, out) in &shards {
            workspace.run(out, &["--shard", shard]);
            runs += rows(&workspace.path(out).join("verdicts.csv")).len();
        }
        assert_eq!(runs, 18);
        let (out, folders) = (
            workspace.at("merged"),
            shards.iter().map(|(_, out)| workspace.at(out)).collect::<Vec<_>>(),
        );
        let start = ["merge", "--out", &out, "--force", "--plots", "0"];
        json(&start.into_iter().chain(folders.iter().map(String::as_str)).collect::<Vec<_>>());
        workspace.assert_same("whole", "merged");
    }
}

#[test]
fn missing_doubled_and_foreign_shards_are_named() {
    let workspace = Workspace::with(SMALL);
    for (out, shard, seed) in [
        ("a", "1/3", "1"),
        ("b", "2/3", "1"),
        ("c", "3/3", "1"),
        ("reseeded", "3/3", "2"),
        ("half", "2/2", "1"),
    ] {
        workspace.run(out, &["--shard", shard, "--seed", seed]);
    }
    let refused = |folders: &[&str], out: &str, parts: &[&str]| {
        let (folders, out): (Vec<_>, _) =
            (folders.iter().map(|name| workspace.at(name)).collect(), workspace.at(out));
        let arguments = ["merge", "--force", "--out", &out]
            .into_iter()
            .chain(folders.iter().map(String::as_str));
        fails(&arguments.collect::<Vec<_>>(), 2, parts);
    };
    refused(&["a"], "out", &["shard 2/3 is missing", "shard 3/3 is missing"]);
    refused(&["a", "b", "c", "b"], "out", &["shard 2/3 is doubled"]);
    refused(&["reseeded", "a", "b"], "out", &["reseeded (shard 3/3) is foreign", "`seed`"]);
    refused(&["a", "half", "c"], "out", &["half (shard 2/2) is foreign", "number of shards"]);
    refused(&["a", "b", "c", "nowhere"], "out", &["nowhere is not a run folder"]);
    refused(&["a", "b", "c"], "b", &["is one of the shards"]);
    workspace.write(
        "c/manifest.json",
        workspace.read("c/manifest.json").replace("\"complete\": true", "\"complete\": false"),
    );
    refused(&["a", "b", "c"], "out", &["shard 3/3", "unfinished"]);
    assert!(!workspace.path("out").exists());
    for shard in ["0/3", "4/3", "3", "1/0"] {
        workspace.refuses("out", &["--shard", shard], &["3/16"]);
    }
}

#[test]
fn results_that_a_memory_limit_changed_are_not_mixed_with_others() {
    let workspace = Workspace::with(
        "runs = 2\nepisodes = 20\ncheckpoints = 1\ngames = ['hexapawn & tictactoe']\nagents = ['q']",
    );
    for (out, shard, memory) in
        [("a", "1/2", "1G"), ("b", "2/2", "2G"), ("small-a", "1/2", "1M"), ("small-b", "2/2", "1M")]
    {
        workspace.run(out, &["--shard", shard, "--memory", memory]);
    }
    workspace.merge(["a", "b"]).success();
    assert_refused(workspace.merge(["a", "small-b"]), "changed a result");
    assert_refused(workspace.merge(["small-a", "b"]), "changed a result");
    assert_eq!(workspace.manifest("merged")["memory"]["changed_results"], false, "it was replaced");
    workspace.merge(["small-a", "small-b"]).success();
    workspace.refuses("merged", &["--resume", "--memory", "1G"], &["changed a result"]);
    workspace.refuses(
        "small-a",
        &["--resume", "--shard", "1/2", "--memory", "1G"],
        &["1048576 bytes"],
    );

    // A job that a lower limit would change is not kept beside the earlier ones.
    workspace.run("whole", &["--memory", "1G"]);
    std::fs::remove_file(
        workspace.path("whole").join(&rows(&workspace.path("whole/verdicts.csv"))[0]["policy"]),
    )
    .unwrap();
    workspace.refuses("whole", &["--resume", "--memory", "1M"], &["changed a result"]);
    assert_eq!(workspace.run("whole", &["--resume", "--memory", "2G"])["resumed"], 1);
}

#[test]
fn ntuple_and_alphabeta_give_the_same_bytes_however_the_work_is_divided() {
    let workspace = Workspace::with(
        r#"
        runs = 2
        episodes = 40
        checkpoints = 2
        cross_play = 1
        learners = true
        games = ["hexapawn & poison(2)"]
        agents = [{ kind = "ntuple", length = 4 }, { kind = "alphabeta", effort = 5 }]
        "#,
    );
    workspace.run("whole", &["--threads", "1"]);
    workspace.run("threads", &["--threads", "3"]);
    workspace.assert_same("whole", "threads");
    workspace.run("first", &["--shard", "1/2"]);
    workspace.run("second", &["--shard", "2/2"]);
    let jobs = workspace.read("first/jobs/results.jsonl");
    workspace.write("first/jobs/results.jsonl", jobs.split_inclusive('\n').next().unwrap());
    assert_eq!(workspace.run("first", &["--shard", "1/2", "--resume"])["resumed"], 1);
    workspace.merge(["first", "second"]).success();
    workspace.assert_same("whole", "merged");
}
