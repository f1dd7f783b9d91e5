//! What is stored never says where its inputs lay.

use std::fs;

use super::{Desk, files};
use crate::common::{cgames, json, rows};

/// A folder with a graph in `private/`, and a policy in each of `private/a/` and `private/b/`.
fn inputs() -> Desk {
    let desk = Desk::with("");
    for (folder, to) in [("a", "u"), ("b", "v")] {
        fs::create_dir_all(desk.path("private").join(folder)).unwrap();
        desk.write(
            &format!("private/{folder}/p.csv"),
            format!("position,move,weight\n[s] P1 lead 0,to {to},1\n"),
        );
    }
    desk.write("private/g.csv", "from,to\ns,u\ns,v\nu,v\n");
    desk
}

#[track_caller]
fn assert_lacks(desk: &Desk, out: &str, secret: &str) {
    assert!(!files(&desk.path(out)).is_empty());
    for file in files(&desk.path(out)) {
        assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap()).contains(secret), "{file:?}");
        assert!(!file.strip_prefix(desk.path(out)).unwrap().to_string_lossy().contains(secret));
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
    let [desk, other] = [(); 2].map(|()| Desk::with(&configuration));
    for desk in [&desk, &other] {
        json(&["run", &desk.at("experiment.toml"), "--out", &desk.at("out")]);
    }
    assert_lacks(&desk, "out", "private");
    assert_eq!(desk.read("out/stats.csv"), other.read("out/stats.csv"));
    let agents = rows(&desk.path("out/verdicts.csv")).into_iter().map(|row| row["agent"].clone());
    assert_eq!(Vec::from_iter(agents), ["q(opponent=a/p.csv)", "q(opponent=b/p.csv)"]);
    assert_eq!(desk.run("out", &["--resume"])["resumed"], 4);
}

#[test]
fn no_command_stores_an_absolute_path() {
    let (inputs, desk) = (inputs(), Desk::with(""));
    let game = &format!("graph(\"{}\")", inputs.at("private/g.csv"));
    let (sum, opponent) = (&format!("{game} + nim(n)"), &inputs.at("private/a/p.csv"));
    for command in [
        &["train", game, "--agent", "q", "--episodes", "9", "--opponent", opponent][..],
        &["tree", game],
        &["value", game],
        &["grundy", sum, "--up-to", "5"],
    ] {
        cgames(command).args(["--out", &desk.at(command[0])]).assert().success();
        assert_lacks(&desk, command[0], "private");
    }
}

#[test]
fn what_is_stored_still_finds_its_files() {
    let desk = inputs();
    let game = &format!("graph(\"{}\")", desk.at("private/g.csv"));
    let train = ["train", game, "--episodes", "9", "--save", "out/q.json"];
    let opponent = ["--agent", "q", "--opponent", &desk.at("private/a/p.csv")];
    desk.cgames(&[&train[..], &opponent].concat()).success();
    desk.cgames(&[&train[..], &["--load", "out/q.json"]].concat()).success();
    let family = format!("{} & nim(n)", game.replace("graph(", "loopy("));
    desk.cgames(&["sweep", &family, "--for", "n=1..8", "--out", "out/sweep"]).success();
    desk.cgames(&["classes", game, "--out", "out/classes"]).success();
    assert_lacks(&desk, "out", desk.path("").file_name().unwrap().to_str().unwrap());

    // From another working directory, where the opponent is not found.
    assert_eq!(json(&["check", &desk.at("out/sweep/conjecture.toml")])["faults"], 0);
    assert_eq!(
        json(&["classes", "--check", &desk.at("out/classes/certificate.json")])["accepted"],
        true
    );
    let saved = desk.at("out/q.json");
    let verified = cgames(&["verify", game, "--load", &saved]).output().unwrap();
    assert!(String::from_utf8_lossy(&verified.stdout).contains("verdict"), "{verified:?}");
    crate::common::fails(&["train", game, "--load", &saved], 2, &["private/a/p.csv"]);
}
