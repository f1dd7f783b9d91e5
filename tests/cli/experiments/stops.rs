//! What was learned or found is kept, however a command is stopped.

use std::process::Command;
use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::Value;

use super::signals::{heeding_signals, send};
use super::{Workspace, files};
use crate::common::{BINARY, json, json_with_code, rows};

const GAME: &str = "hexapawn & poison(3)";

fn episodes(workspace: &Workspace, learner: &str) -> u64 {
    serde_json::from_str::<Value>(&workspace.read(learner)).unwrap()["episodes"].as_u64().unwrap()
}

#[test]
fn a_learner_that_is_stopped_is_saved_as_an_unbroken_run_would_have_it() {
    for agent in ["q", "mcts", "ntuple"] {
        let workspace = Workspace::with("");
        let train = ["train", GAME, "--agent", agent, "--checkpoints", "1", "--save"];
        // It stops before its first checkpoint.
        let flags = [&workspace.at("stopped.json"), "--episodes", "1e12", "--timeout", "1"];
        let stopped = json_with_code(&[&train[..], &flags].concat(), 3);
        assert!(stopped["error"].as_str().unwrap().contains("the learner is saved in"));
        let games = episodes(&workspace, "stopped.json");
        assert!(games > 0);
        json(
            &[&train[..], &[&workspace.at("whole.json"), "--episodes", &games.to_string()]]
                .concat(),
        );
        assert!(workspace.read("stopped.json") == workspace.read("whole.json"), "{agent}");
    }
}

#[test]
fn signals_leave_the_learner_saved_and_a_file_that_came_meanwhile_too() {
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let workspace = Workspace::with("");
        let train = ["train", GAME, "--agent", "q", "--episodes", "1e12", "--checkpoints-at", "10"];
        let mut command = heeding_signals();
        command.args(train).args(["--save", "saved/q.json", "--out", "out"]);
        let child = command.current_dir(workspace.path("")).spawn().unwrap();
        while !workspace.path("saved").exists() {
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_secs(1));
        workspace.write("saved/q.json", "mine");
        [signal; 2].into_iter().for_each(|signal| send(&child, signal));
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(3));
        assert!(String::from_utf8_lossy(&output.stdout).contains("verdict"));
        assert_eq!(workspace.read("saved/q.json"), "mine");
        assert!(episodes(&workspace, "saved/q.new.json") > 10);
        assert!(
            workspace.read("saved/q.new.json")
                == workspace.read("out/learners/1-hexapawn-poison-3_1-q_run-1.json")
        );
    }
}

#[test]
fn a_full_disk_is_a_limit_and_the_verdict_is_still_given() {
    let workspace = Workspace::with("");
    for (command, printed) in [
        (&["train", GAME, "--agent", "q", "--episodes", "300", "--save", "q.json"][..], "verdict"),
        (&["sweep", "nim(m) & nim(n)", "--for", "m=1..50", "--for", "n=1..50", "--out", "out"], ""),
    ] {
        let mut shell = Command::new("sh");
        shell.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh", BINARY]).args(command);
        let output = shell.current_dir(workspace.path("")).output().unwrap();
        assert_eq!(output.status.code(), Some(3), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stdout).contains(printed));
    }
    assert_eq!(files(&workspace.path("")).len(), 1);
}

#[test]
fn a_sweep_keeps_the_rows_that_it_found() {
    let workspace = Workspace::with("");
    let sweep =
        ["sweep", "hex(n)", "--for", "n=1..11", "--timeout", "2", "--out", &workspace.at("out")];
    let swept = json_with_code(&sweep, 3);
    // The first player wins Hex of any size.
    let found = swept["rows"].as_array().unwrap();
    assert!(
        (4..11).contains(&found.len()) && found.iter().all(|row| row["outcome"] == "N"),
        "{swept}"
    );
    assert!(swept["stopped"].is_string() && swept["conjecture"].is_null());
    assert_eq!(rows(&workspace.path("out/sweep.csv")).len(), found.len());
}

#[test]
#[ignore = "a minute: only a long run is worth keeping"]
fn a_long_run_is_taken_up_where_it_was_stopped() {
    let workspace = Workspace::with(&format!(
        "steps = 4e8\ngames = ['{GAME}']\nagents = ['q']\nlearners = true"
    ));
    let run =
        ["run", "experiment.toml", "--out", "out", "--plots", "0", "--resume", "--timeout", "6"];
    // No sitting is long enough for the whole run, so it ends only if each builds on the last.
    let sittings = (1..60).find(|_| workspace.cgames(&run).get_output().status.success());
    assert!(sittings > Some(1), "{sittings:?}");
    workspace.run("whole", &[]);
    workspace.assert_same("whole", "out");
}
