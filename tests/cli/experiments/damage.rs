//! Stored files that were cut, emptied, edited or removed.

use std::fs;
use std::path::Path;

use super::stored::{version_1, version_1_jobs};
use super::{Desk, assert_refused, files};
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

fn desk() -> Desk {
    let desk = Desk::with(EVERY_FILE);
    desk.write("claims.toml", "[[claims]]\nname = 'a'\ngame = 'tic'\nthen = 'margin < 2'");
    desk
}

/// Damages each stored file of `folder` in turn, in a copy named `damaged`, and gives its name.
fn for_each_file(desk: &Desk, folder: &str, damages: &[Damage], check: impl Fn(&str)) -> usize {
    let (root, mut count) = (desk.path(folder), 0);
    for file in files(&root) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        if [".cgames", "plots", "report.html"].iter().any(|drawn| name.starts_with(drawn)) {
            continue;
        }
        let whole = fs::read(&file).unwrap();
        for damaged in damages.iter().map(|damage| damage(&whole)) {
            if damaged.as_ref() != Some(&whole) {
                desk.copy(&root, "damaged");
                let copy = desk.path("damaged").join(&name);
                damaged.map_or_else(|| fs::remove_file(&copy), |it| fs::write(&copy, it)).unwrap();
                check(&name);
            }
        }
        count += 1;
    }
    count
}

fn assert_not_read(desk: &Desk, name: &str) {
    for command in ["report", "sweep"] {
        assert_refused(cgames(&[command, &desk.at("damaged")]).assert(), name);
    }
}

#[test]
fn a_damaged_file_is_named_by_report_and_sweep() {
    let desk = desk();
    desk.run("whole", &[]);
    // Nine tables, the checksums, the manifest, six policies and four learners.
    assert_eq!(for_each_file(&desk, "whole", &ALL, |name| assert_not_read(&desk, name)), 21);
}

#[test]
fn resuming_a_complete_folder_does_the_jobs_of_a_damaged_file_again() {
    let desk = desk();
    desk.run("whole", &[]);
    for_each_file(&desk, "whole", &[CUT_AT_A_LINE], |name| {
        let kept = match name {
            "manifest.json" => return desk.refuses("damaged", &["--resume"], &[name]),
            "checksums.jsonl" => 0,
            "verdicts.csv" => 1,
            "stats.csv" | "diagnosis.csv" | "openings.csv" | "refutations.jsonl" => 3,
            "cross_play.csv" => 7,
            "summary.csv" | "comparison.csv" => 9,
            _ => 8,
        };
        assert_eq!(desk.run("damaged", &["--resume"])["resumed"], kept, "{name}");
        desk.assert_same("whole", "damaged");
    });
}

#[test]
fn a_damaged_shard_is_not_merged_until_it_is_resumed() {
    let desk = desk();
    desk.run("whole", &[]);
    desk.run("first", &["--shard", "1/2"]);
    desk.run("second", &["--shard", "2/2"]);
    for_each_file(&desk, "first", &ALL, |name| {
        assert_refused(desk.merge(["second", "damaged"]), name);
        assert!(!desk.path("merged").exists());
        if name != "manifest.json" {
            desk.run("damaged", &["--shard", "1/2", "--resume"]);
            let results = |out| {
                let mut files = desk.results(out);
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
    desk.copy(&desk.path("first"), "damaged");
    desk.write("damaged/jobs/results.jsonl", "{\"sha256\":");
    desk.run("damaged", &["--shard", "1/2", "--resume"]);
    desk.merge(["second", "damaged"]).success();
    desk.assert_same("whole", "merged");
}

#[test]
fn a_version_1_folder_is_held_against_its_manifest() {
    let desk = version_1();
    let check = |name: &str| assert_not_read(&desk, name);
    assert_eq!(for_each_file(&desk, "run", &[REMOVED, EMPTIED, CUT_IN_A_LINE], check), 26);
    // Nothing says how many rows a policy had.
    for_each_file(&desk, "run", &[CUT_AT_A_LINE], |name| {
        if !name.starts_with("policies") {
            check(name);
        }
    });
    desk.copy(&desk.path("run"), "damaged");
    desk.write("damaged/verdicts.csv", desk.read("run/verdicts.csv").replace(",wrong,", ",sound,"));
    check("verdicts.csv");
}

#[test]
fn a_version_1_folder_with_a_cut_policy_resumes_that_run_alone() {
    let desk = version_1();
    let policy = "run/policies/1-hexapawn-poison-2_1-q_run-1.csv";
    let before = desk.read(policy);
    desk.write("stats.csv", desk.read("run/stats.csv"));
    desk.write(policy, &before[..before.len() - 3]);
    let configuration = project("tests/fixtures/experiment-v1.toml").display().to_string();
    let resumed =
        json(&["run", &configuration, "--out", &desk.at("run"), "--resume", "--plots", "0"]);
    assert_eq!(resumed["resumed"].as_u64(), resumed["jobs"].as_u64().map(|jobs| jobs - 1));
    assert_eq!(desk.read(policy), before);
    desk.assert_extends("run/stats.csv", "stats.csv");
}

#[test]
fn a_damaged_version_1_shard_is_not_merged() {
    let desk = version_1_jobs();
    for_each_file(&desk, "shard-1", &[REMOVED, EMPTIED, CUT_IN_A_LINE], |name| {
        assert_refused(desk.merge(["damaged", "shard-2"]), name);
    });
}

#[test]
fn a_version_1_policy_that_lacks_rows_plays_no_cross_play() {
    let desk = version_1_jobs();
    let policy = "unfinished/policies/1-domineering-2-3-nim-2_1-q_run-1.csv";
    let whole = desk.read(policy);
    desk.write(policy, CUT_AT_A_LINE(whole.as_bytes()).unwrap());
    assert_eq!(desk.run("unfinished", &["--resume"])["resumed"], 2);
    assert_eq!(desk.read(policy), whole);
}
