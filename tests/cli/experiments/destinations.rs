//! No command replaces or removes what it did not write, or what has changed since.

use std::fs;

use super::{SMALL, Workspace, assert_refused, files};
use crate::common::{json, rows};

const TRAIN: [&str; 6] = ["train", "nim(3)", "--agent", "q", "--episodes", "20"];
/// It would not end, so whatever refuses it has done so before the work.
const ENDLESS: [&str; 6] = ["train", "nim(3)", "--agent", "q", "--episodes", "1e12"];

#[test]
fn force_removes_no_input_and_no_other_commands_results() {
    let workspace = Workspace::with(SMALL);
    workspace.run("run", &[]);
    let before = workspace.results("run");
    for command in [
        &["sweep", "run"][..],
        &["sweep", "nim(n)", "--for", "n=1..3"],
        &["grundy", "0.77"],
        &["value", "1/2"],
        &["tree", "nim(2)"],
        &["classes", "takeaway(n)"],
        &ENDLESS,
    ] {
        for flags in [&["--out", "run"][..], &["--out", "run", "--force"]] {
            let refused = workspace.cgames(&[command, flags].concat());
            assert!(!String::from_utf8_lossy(&refused.get_output().stderr).contains("--force"));
            assert_refused(refused, "results of another command");
        }
    }
    let save = ["--save", "run/stats.csv", "--force"];
    assert_refused(workspace.cgames(&[&ENDLESS[..], &save].concat()), "among the results");
    let policy = &rows(&workspace.path("run/verdicts.csv"))[0]["policy"];
    workspace.write("experiment.toml", format!("{SMALL}opponent = 'run/{policy}'"));
    workspace.refuses("run", &["--force"], &["among the results to be replaced"]);
    assert!(workspace.results("run") == before);
}

#[test]
fn a_command_that_fails_leaves_the_earlier_results() {
    let workspace = Workspace::with("");
    let sweep =
        |range| workspace.cgames(&["sweep", "nim(n)", "--for", range, "--out", "out", "--force"]);
    sweep("n=1..3").success();
    let before = workspace.results("out");
    assert_refused(sweep("n=1.."), "needs an end");
    assert!(before.len() == 4 && workspace.results("out") == before);
}

#[test]
fn a_users_file_in_the_way_is_refused_before_any_work() {
    let workspace =
        Workspace::with("episodes = 1e12\nlearners = true\ngames = ['nim(3)']\nagents = ['q']");
    for name in [
        "plots/agents.png",
        "plots/curves_1-nim-3.pdf",
        "policies/1-nim-3_1-q_run-1.csv",
        "learners/1-nim-3_1-q_run-1.json",
        "report.html",
    ] {
        let _ = fs::remove_dir_all(workspace.path("out"));
        fs::create_dir_all(workspace.path("out").join(name).parent().unwrap()).unwrap();
        workspace.write(&format!("out/{name}"), "mine");
        for flags in [&[][..], &["--force"], &["--resume"]] {
            workspace.refuses("out", flags, &["already exists"]);
        }
        assert_refused(
            workspace.cgames(&[&ENDLESS[..], &["--out", "out"]].concat()),
            "already exists",
        );
        assert_eq!(files(&workspace.path("out")), [workspace.path("out").join(name)]);
    }
}

#[test]
fn a_file_that_was_edited_is_kept_under_another_name() {
    let workspace = Workspace::with(SMALL);
    workspace.run("out", &[]);
    let before = workspace.results("out");
    let edit = |name: &str| {
        let edited = workspace.read(name) + "a note\n";
        workspace.write(name, &edited);
        edited
    };
    let plot = edit("out/plots/agents.svg");
    let reported = json(&["report", &workspace.at("out"), "--plots", "0"]);
    assert!(reported["warnings"][0].as_str().unwrap().contains("agents.kept.svg"));
    let verdicts = edit("out/verdicts.csv");
    workspace.run("out", &["--resume"]);
    let stats = edit("out/stats.csv");
    workspace.run("out", &["--force"]);
    for (name, text) in [
        ("plots/agents.kept.svg", plot),
        ("verdicts.kept.csv", verdicts),
        ("stats.kept.csv", stats),
    ] {
        assert_eq!(workspace.read(&format!("out/{name}")), text);
        fs::remove_file(workspace.path("out").join(name)).unwrap();
    }
    assert!(workspace.results("out") == before);
}

#[test]
fn a_learner_that_cannot_be_saved_is_refused_before_training() {
    let workspace = Workspace::with("");
    let long = "x".repeat(300);
    for path in ["experiment.toml/q.json", "folder/", ".", &long] {
        workspace.cgames(&[&ENDLESS[..], &["--save", path, "--force"]].concat()).code(2);
    }
    workspace.write("opponent.csv", "position,move,weight\n[3] P1 lead 0,take 3,1\n");
    let flags = ["--opponent", "opponent.csv", "--save", "./opponent.csv", "--force"];
    assert_refused(workspace.cgames(&[&ENDLESS[..], &flags].concat()), "is the opponent's policy");
    assert_eq!(files(&workspace.path("")).len(), 2);
}

#[test]
fn training_on_in_a_folder_keeps_the_learner_that_was_loaded() {
    let workspace = Workspace::with("");
    workspace.cgames(&[&TRAIN[..], &["--out", "out"]].concat()).success();
    let learner = "out/learners/1-nim-3_1-q_run-1.json";
    let loaded = workspace.read(learner);
    workspace
        .cgames(&[&TRAIN[..], &["--load", learner, "--out", "out", "--force"]].concat())
        .success();
    assert_eq!(workspace.read(&learner.replace(".json", ".kept.json")), loaded);
    assert!(workspace.read(learner).contains(r#""episodes":40"#));
}

#[test]
fn a_model_whose_policy_no_file_can_hold_is_kept_as_a_learner() {
    let workspace = Workspace::with(
        "episodes = 5\ncheckpoints = 1\ngames = ['connect(4,4,4)']\nagents = [{ kind = 'ntuple', length = 3 }]",
    );
    workspace.run("out", &["--memory", "20M"]);
    assert_eq!(rows(&workspace.path("out/verdicts.csv"))[0]["policy"], "");
    let learner = workspace.at("out/learners/1-connect-4-4-4_1-ntuple_run-1.json");
    let hint =
        ["train", "connect(4,4,4)", "--load", &learner, "--episodes", "0", "--memory", "20M"];
    assert_eq!(json(&hint)["episodes"], 5);
}
