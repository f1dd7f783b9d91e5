//! Kills, interrupts, failed writes and rival writers.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use nix::sys::signal::Signal;

use super::signals::{heeding_signals, send};
use super::{SMALL, Workspace, files};
use crate::common::{BINARY, fails};

/// Quick runs, and then one that is never expected to end.
const ENDLESS: &str =
    "games = ['hexapawn']\nagents = [{ kind = 'random' }, { kind = 'q', episodes = 1e12 }]";

fn start(workspace: &Workspace, out: &str, flags: &[&str]) -> Child {
    let mut command = heeding_signals();
    command.args([
        "run",
        &workspace.at("experiment.toml"),
        "--out",
        &workspace.at(out),
        "--plots",
        "0",
        "--threads",
        "1",
    ]);
    command.args(flags).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Waits until `folder` holds `count` files, or jobs, or the process has ended.
pub(super) fn wait_for(child: &mut Child, folder: &std::path::Path, count: usize) {
    let jobs = || fs::read_to_string(folder.join("results.jsonl")).map(|log| log.lines().count());
    while jobs().unwrap_or_else(|_| files(folder).len()) < count
        && child.try_wait().unwrap().is_none()
    {
        std::thread::sleep(Duration::from_micros(300));
    }
}

fn assert_every_file_is_whole(workspace: &Workspace, out: &str) {
    let whole = workspace.results("whole");
    for (name, bytes) in workspace.results(out).iter().filter(|(name, _)| !name.starts_with("jobs"))
    {
        assert!(whole.get(name) == Some(bytes), "{} is not whole", name.display());
    }
}

#[test]
fn a_run_killed_at_any_moment_resumes_to_the_same_bytes() {
    let workspace = Workspace::with(&SMALL.replace("300", "5000"));
    workspace.run("whole", &[]);
    let mut unfinished = 0;
    for (index, (folder, count)) in
        [("", 1), ("jobs", 1), ("policies", 9), ("jobs", 18), ("jobs", 24), ("plots", 1)]
            .into_iter()
            .enumerate()
    {
        let out = format!("killed-{index}");
        // The second time, it is the resumed run that is killed.
        for (flags, count) in [(&[][..], count), (&["--resume"], count + 2)] {
            let mut child = start(&workspace, &out, flags);
            wait_for(&mut child, &workspace.path(&out).join(folder), count);
            child.kill().unwrap();
            unfinished += usize::from(!child.wait().unwrap().success());
            assert_every_file_is_whole(&workspace, &out);
        }
        workspace.run(&out, &["--resume"]);
        workspace.assert_same("whole", &out);
    }
    assert!(unfinished >= 4, "only {unfinished} kills came in time");
}

#[test]
fn a_failed_write_loses_nothing() {
    let workspace = Workspace::with(&SMALL.replace("runs = 3", "runs = 12"));
    workspace.run("whole", &[]);
    // Limits on a file's size, in blocks: the writing fails at the manifest, or after some jobs.
    for blocks in ["1", "6", "40"] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
        let arguments = [
            "-c",
            &script,
            "sh",
            BINARY,
            "run",
            &workspace.at("experiment.toml"),
            "--out",
            &workspace.at(blocks),
        ];
        let output = Command::new("sh").args(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(3) && message.contains("cannot write"), "{message}");
        assert_every_file_is_whole(&workspace, blocks);
        workspace.run(blocks, &["--resume"]);
        workspace.assert_same("whole", blocks);
    }
}

#[test]
fn ctrl_c_keeps_finished_runs_and_a_second_writer_is_refused() {
    let workspace = Workspace::with(ENDLESS);
    let mut child = start(&workspace, "out", &["--timeout", "5m"]);
    wait_for(&mut child, &workspace.path("out/jobs"), 1);
    for flags in [&[][..], &["--resume"], &["--force"]] {
        workspace.refuses("out", flags, &["another process is writing"]);
    }
    send(&child, Signal::SIGINT);
    let output = child.wait_with_output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(3)
            && message.contains("interrupted")
            && message.contains("--resume"),
        "{message}"
    );
    assert_eq!(files(&workspace.path("out/jobs")).len(), 1);
    fails(&["report", &workspace.at("out")], 2, &["unfinished", "--resume"]);
}

#[test]
fn the_time_limit_stops_a_run() {
    let workspace = Workspace::with(ENDLESS);
    fails(
        &[
            "run",
            &workspace.at("experiment.toml"),
            "--out",
            &workspace.at("out"),
            "--timeout",
            "0.2",
        ],
        3,
        &["time limit", "--resume"],
    );
}

#[test]
fn resuming_does_only_the_jobs_that_are_missing_or_damaged() {
    let workspace = Workspace::with(SMALL);
    // A shard keeps its jobs.
    workspace.run("out", &["--shard", "1/1"]);
    let before = workspace.read("out/stats.csv");
    let log = "out/jobs/results.jsonl";
    workspace.write(log, workspace.read(log).replacen(r#""episodes":300"#, r#""episodes":301"#, 1));
    fs::remove_file(files(&workspace.path("out/policies")).into_iter().max().unwrap()).unwrap();
    let output =
        start(&workspace, "out", &["--shard", "1/1", "--resume"]).wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("22 of 24 jobs"));
    assert_eq!(
        (workspace.read("out/stats.csv"), files(&workspace.path("out/policies")).len()),
        (before, 18)
    );
}

#[test]
fn resuming_under_a_changed_configuration_is_refused() {
    let configuration = "episodes = 10\ngames = ['graph(\"board.csv\")']\nagents = ['q']\n";
    let workspace = Workspace::with(configuration);
    workspace.write("board.csv", "from,to\na,b\n");
    workspace.run("out", &[]);
    workspace.refuses("out", &["--resume", "--seed", "2"], &["has changed", "`seed`"]);
    workspace.refuses("out", &["--resume", "--shard", "1/2"], &["`shard`"]);
    workspace.write("experiment.toml", format!("# A comment is no change.\n{configuration}"));
    workspace.run("out", &["--resume"]);
    workspace.write("board.csv", "from,to\na,b\nb,c\n");
    workspace.refuses("out", &["--resume"], &["`inputs`"]);
}

#[test]
fn a_link_in_the_folder_leads_no_write_out_of_it() {
    let workspace = Workspace::with(SMALL);
    for folder in ["out", "elsewhere"] {
        fs::create_dir(workspace.path(folder)).unwrap();
    }
    std::os::unix::fs::symlink(workspace.path("elsewhere"), workspace.path("out/policies"))
        .unwrap();
    workspace.refuses("out", &["--force"], &["is a link"]);
    assert!(files(&workspace.path("elsewhere")).is_empty());
}
