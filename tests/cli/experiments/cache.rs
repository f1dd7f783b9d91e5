//! `--cache`.

use super::Workspace;
use crate::common::{fails, json};

/// Its search takes long enough to be kept.
const COSTLY: &str = "connect(5,6,4)";

#[test]
fn another_process_reads_the_answer() {
    let workspace = Workspace::with("");
    let solve = || json(&["solve", COSTLY, "--cache", &workspace.at("new/cache")]);
    let (mut first, second) = (solve(), solve());
    assert_eq!((&first["engine"], &second["engine"]), (&"search".into(), &"cache".into()));
    // Tromp's table.
    assert_eq!(second["outcome"], "D");
    first["engine"] = second["engine"].clone();
    assert_eq!(first, second);
}

#[test]
fn a_run_stores_the_same_bytes_with_a_cold_cache_a_warm_one_or_none() {
    let workspace = Workspace::with(&format!(
        "runs = 2\nepisodes = 2000\ncheckpoints = 2\ngames = ['{COSTLY}']\nagents = ['q']"
    ));
    workspace.run("none", &[]);
    for (out, threads) in [("cold", "2"), ("warm", "1")] {
        workspace.run(out, &["--cache", &workspace.at("cache"), "--threads", threads]);
        workspace.assert_same("none", out);
    }
}

#[test]
fn a_file_in_place_of_the_folder_is_named_and_kept() {
    let workspace = Workspace::with("mine");
    let path = workspace.at("experiment.toml");
    fails(&["solve", "nim(3)", "--cache", &path], 2, &["cache", "experiment.toml"]);
    assert_eq!(workspace.read("experiment.toml"), "mine");
}
