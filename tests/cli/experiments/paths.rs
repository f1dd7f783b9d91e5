//! What is stored never says where its inputs lay.

use std::fs;

use super::{Workspace, files};
use crate::common::{cgames, json, rows};

/// A folder with a graph in `private/`, and a policy in each of `private/a/` and `private/b/`.
fn inputs() -> Workspace {
    let workspace = Workspace::with("");
    for (folder, to) in [("a", "u"), ("b", "v")] {
        fs::create_dir_all(workspace.path("private").join(folder)).unwrap();
        workspace.write(
            &format!("private/{folder}/p.csv"),
            format!("position,move,weight\n[s] P1 lead 0,to {to},1\n"),
        );
    }
    workspace.write("private/g.csv", "from,to\ns,u\ns,v\nu,v\n");
    workspace
}

#[track_caller]
fn assert_lacks(workspace: &Workspace, out: &str, secret: &str) {
    assert!(!files(&workspace.path(out)).is_empty());
    for file in files(&workspace.path(out)) {
        assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap()).contains(secret), "{file:?}");
        assert!(
            !file.strip_prefix(workspace.path(out)).unwrap().to_string_lossy().contains(secret)
        );
    }
}

#[test]
fn an_experiment_stores_no_absolute_path_and_gives_the_same_results_anywhere() {
    let inputs = inputs();
    let [graph, a, b, claims] = ["g.csv", "a/p.csv", "b/p.csv", "claims.toml"]
        .map(|name| inputs.at(&format!("private/{name}")));
    fs::write(&claims, format!("[[claims]]\ngame = 'graph(\"{graph}\") & nim(n)'\nfor = {{ n = '1..2' }}\nthen = 'margin > 5'")).unwrap();
    let configuration = format!(
        "episodes = 20\nlearners = true\nconjectures = '{claims}'\ngames = ['graph(\"{graph}\")']\n\
        agents = [{{ kind = 'q', opponent = ['{a}', '{b}'] }}]"
    );
    let [workspace, other] = [(); 2].map(|()| Workspace::with(&configuration));
    for workspace in [&workspace, &other] {
        json(&["run", &workspace.at("experiment.toml"), "--out", &workspace.at("out")]);
    }
    assert_lacks(&workspace, "out", "private");
    assert_eq!(workspace.read("out/stats.csv"), other.read("out/stats.csv"));
    let agents =
        rows(&workspace.path("out/verdicts.csv")).into_iter().map(|row| row["agent"].clone());
    assert_eq!(Vec::from_iter(agents), ["q(opponent=a/p.csv)", "q(opponent=b/p.csv)"]);
    assert_eq!(workspace.run("out", &["--resume"])["resumed"], 4);
}

#[test]
fn no_command_stores_an_absolute_path() {
    let (inputs, workspace) = (inputs(), Workspace::with(""));
    let game = &format!("graph(\"{}\")", inputs.at("private/g.csv"));
    let (sum, opponent) = (&format!("{game} + nim(n)"), &inputs.at("private/a/p.csv"));
    for command in [
        &["train", game, "--agent", "q", "--episodes", "9", "--opponent", opponent][..],
        &["tree", game],
        &["value", game],
        &["grundy", sum, "--up-to", "5"],
    ] {
        cgames(command).args(["--out", &workspace.at(command[0])]).assert().success();
        assert_lacks(&workspace, command[0], "private");
    }
}

#[test]
fn what_is_stored_still_finds_its_files() {
    let workspace = inputs();
    let game = &format!("graph(\"{}\")", workspace.at("private/g.csv"));
    let train = ["train", game, "--episodes", "9", "--save", "out/q.json"];
    let opponent = ["--agent", "q", "--opponent", &workspace.at("private/a/p.csv")];
    workspace.cgames(&[&train[..], &opponent].concat()).success();
    workspace.cgames(&[&train[..], &["--load", "out/q.json"]].concat()).success();
    let family = format!("{} & nim(n)", game.replace("graph(", "loopy("));
    workspace.cgames(&["sweep", &family, "--for", "n=1..8", "--out", "out/sweep"]).success();
    workspace.cgames(&["classes", game, "--out", "out/classes"]).success();
    assert_lacks(&workspace, "out", workspace.path("").file_name().unwrap().to_str().unwrap());

    // From another working directory, where the opponent is not found.
    assert_eq!(json(&["check", &workspace.at("out/sweep/conjecture.toml")])["faults"], 0);
    assert_eq!(
        json(&["classes", "--check", &workspace.at("out/classes/certificate.json")])["accepted"],
        true
    );
    let saved = workspace.at("out/q.json");
    let verified = cgames(&["verify", game, "--load", &saved]).output().unwrap();
    assert!(String::from_utf8_lossy(&verified.stdout).contains("verdict"), "{verified:?}");
    crate::common::fails(&["train", game, "--load", &saved], 2, &["private/a/p.csv"]);
}
