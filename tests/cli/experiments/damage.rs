//! Stored files that were cut, emptied, edited or removed.

use std::fs;
use std::path::Path;

use super::stored::{version_1, version_1_jobs};
use super::{Workspace, assert_refused, files};
use crate::common::{cgames, json, project};

/// Nine jobs with every kind of file: six runs, two rounds of cross-play and a claim.
const EVERY_FILE: &str = "
runs = 1
episodes = 5
checkpoints = 2
learners = true
conjectures = 'claims.toml'
agents = ['q', 'menace', 'random']
games = [{ game = 'hexapawn & poison(n)', for = { n = '2..3' } }]
";

type Damage = fn(&[u8]) -> Option<Vec<u8>>;

const REMOVED: Damage = |_| None;
const EMPTIED: Damage = |_| Some(Vec::new());
const CUT_IN_A_LINE: Damage = |bytes| Some(bytes[..bytes.len().saturating_sub(3)].to_vec());
const CUT_AT_A_LINE: Damage = |bytes| {
    let lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    Some(lines[..lines.len() / 2].concat())
};
/// Changes the last digit, or else the last letter, and keeps the size.
const EDITED: Damage = |bytes| {
    let at = bytes.iter().rposition(u8::is_ascii_digit);
    let mut bytes = bytes.to_vec();
    let at = at.or(bytes.iter().rposition(u8::is_ascii_alphabetic))?;
    bytes[at] ^= 1;
    Some(bytes)
};
const ALL: [Damage; 5] = [REMOVED, EMPTIED, CUT_IN_A_LINE, CUT_AT_A_LINE, EDITED];

fn workspace() -> Workspace {
    let workspace = Workspace::with(EVERY_FILE);
    workspace.write("claims.toml", "[[claims]]\nname = 'a'\ngame = 'tic'\nthen = 'margin < 2'");
    workspace
}

/// Damages each stored file of `folder` in turn, in a copy named `damaged`, and gives its name.
fn for_each_file(
    workspace: &Workspace,
    folder: &str,
    damages: &[Damage],
    check: impl Fn(&str),
) -> usize {
    let (root, mut count) = (workspace.path(folder), 0);
    for file in files(&root) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        if [".cgames", "plots", "report.html", "timings"].iter().any(|it| name.starts_with(it)) {
            continue;
        }
        let whole = fs::read(&file).unwrap();
        for damaged in damages.iter().map(|damage| damage(&whole)) {
            if damaged.as_ref() != Some(&whole) {
                workspace.copy(&root, "damaged");
                let copy = workspace.path("damaged").join(&name);
                damaged.map_or_else(|| fs::remove_file(&copy), |it| fs::write(&copy, it)).unwrap();
                check(&name);
            }
        }
        count += 1;
    }
    count
}

fn assert_not_read(workspace: &Workspace, name: &str) {
    for command in ["report", "sweep"] {
        assert_refused(cgames(&[command, &workspace.at("damaged")]).assert(), name);
    }
}

#[test]
fn a_damaged_file_is_named_by_report_and_sweep() {
    let workspace = workspace();
    workspace.run("whole", &[]);
    // Ten tables, the checksums, the manifest, six policies and four learners.
    assert_eq!(
        for_each_file(&workspace, "whole", &ALL, |name| assert_not_read(&workspace, name)),
        22
    );
}

#[test]
fn resuming_a_complete_folder_does_the_jobs_of_a_damaged_file_again() {
    let workspace = workspace();
    workspace.run("whole", &[]);
    for_each_file(&workspace, "whole", &[CUT_AT_A_LINE], |name| {
        let kept = match name {
            "manifest.json" => return workspace.refuses("damaged", &["--resume"], &[name]),
            "checksums.jsonl" => 0,
            "verdicts.csv" => 1,
            "stats.csv" | "blunders.csv" | "diagnosis.csv" | "openings.csv"
            | "refutations.jsonl" => 3,
            "cross_play.csv" => 7,
            "summary.csv" | "comparison.csv" => 9,
            _ => 8,
        };
        assert_eq!(workspace.run("damaged", &["--resume"])["resumed"], kept, "{name}");
        workspace.assert_same("whole", "damaged");
    });
}

#[test]
fn a_damaged_shard_is_not_merged_until_it_is_resumed() {
    let workspace = workspace();
    workspace.run("whole", &[]);
    workspace.run("first", &["--shard", "1/2"]);
    workspace.run("second", &["--shard", "2/2"]);
    for_each_file(&workspace, "first", &ALL, |name| {
        assert_refused(workspace.merge(["second", "damaged"]), name);
        assert!(!workspace.path("merged").exists());
        if name != "manifest.json" {
            workspace.run("damaged", &["--shard", "1/2", "--resume"]);
            let results = |out| {
                let mut files = workspace.results(out);
                // These depend on how long the jobs took.
                files.retain(|name, _| {
                    !name.starts_with("jobs") && name != Path::new("checksums.jsonl")
                });
                // An edited file is kept beside the new one.
                files.retain(|name, _| !name.to_string_lossy().contains(".kept."));
                files
            };
            assert!(results("first") == results("damaged"), "{name}");
        }
    });
    workspace.copy(&workspace.path("first"), "damaged");
    workspace.write("damaged/jobs/results.jsonl", "{\"sha256\":");
    workspace.run("damaged", &["--shard", "1/2", "--resume"]);
    workspace.merge(["second", "damaged"]).success();
    workspace.assert_same("whole", "merged");
}

#[test]
fn a_version_1_folder_is_held_against_its_manifest() {
    let workspace = version_1();
    let check = |name: &str| assert_not_read(&workspace, name);
    assert_eq!(for_each_file(&workspace, "run", &[REMOVED, EMPTIED, CUT_IN_A_LINE], check), 26);
    // Nothing says how many rows a policy had.
    for_each_file(&workspace, "run", &[CUT_AT_A_LINE], |name| {
        if !name.starts_with("policies") {
            check(name);
        }
    });
    workspace.copy(&workspace.path("run"), "damaged");
    workspace.write(
        "damaged/verdicts.csv",
        workspace.read("run/verdicts.csv").replace(",wrong,", ",sound,"),
    );
    check("verdicts.csv");
}

#[test]
fn a_version_1_folder_with_a_cut_policy_resumes_that_run_alone() {
    let workspace = version_1();
    let policy = "run/policies/1-hexapawn-poison-2_1-q_run-1.csv";
    let before = workspace.read(policy);
    workspace.write("stats.csv", workspace.read("run/stats.csv"));
    workspace.write(policy, &before[..before.len() - 3]);
    let configuration = project("tests/fixtures/experiment-v1.toml").display().to_string();
    let resumed =
        json(&["run", &configuration, "--out", &workspace.at("run"), "--resume", "--plots", "0"]);
    assert_eq!(resumed["resumed"].as_u64(), resumed["jobs"].as_u64().map(|jobs| jobs - 1));
    assert_eq!(workspace.read(policy), before);
    workspace.assert_extends("run/stats.csv", "stats.csv");
}

#[test]
fn a_damaged_version_1_shard_is_not_merged() {
    let workspace = version_1_jobs();
    for_each_file(&workspace, "shard-1", &[REMOVED, EMPTIED, CUT_IN_A_LINE], |name| {
        assert_refused(workspace.merge(["damaged", "shard-2"]), name);
    });
}

#[test]
fn a_version_1_policy_that_lacks_rows_plays_no_cross_play() {
    let workspace = version_1_jobs();
    let policy = "unfinished/policies/1-domineering-2-3-nim-2_1-q_run-1.csv";
    let whole = workspace.read(policy);
    workspace.write(policy, CUT_AT_A_LINE(whole.as_bytes()).unwrap());
    assert_eq!(workspace.run("unfinished", &["--resume"])["resumed"], 2);
    assert_eq!(workspace.read(policy), whole);
}
