//! Repeating an experiment, and each of its runs, from nothing but its report.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::Workspace;
use super::page::{between, plain};
use crate::common::{BINARY, json, rows};

const GRAPH: (&str, &str) = ("it's from here.csv", "from,to\na,b\na,c\nb,c\nc,d\nb,d\n");
const OPPONENT: (&str, &str) =
    ("an $opponent.csv", "position,move,weight\n[6] P1 lead 0,take 1,1\n");

const AWKWARD: &str = r#"
name = "a <b> & 'c'"
description = "Two\nlines, \"quoted\"."
runs = 2
episodes = 40
checkpoints = [3, 7, 19]
ending = "exhausted"
conjectures = ["claims.toml"]
games = [
    "-hexapawn",
    { game = "domineering(n,m) & poison(2)", for = { n = "2..3", m = "n..3" }, episodes = 25 },
    { game = "g & nim(2)", for = { g = ["tic", "nim(3)"] }, steps = 50, transfer = [{ game = "g & nim(k)", for = { k = "3..4" } }, "-g"] },
    { game = "nim(4) & poison(3)", after = "A:take 1" },
    { game = "graph(\"it's from here.csv\")", after = "to b" },
]
agents = [
    { kind = "q", temperature = 0.2, exploration = "epsilon", stop = "sound" },
    { kind = "menace", name = "M $(x)", preset = "michie", seat = "first", opponent = "random", episodes = 30 },
    "random",
]
"#;

/// Runs a command of the report in a shell, with `cgames` on the path.
fn shell(command: &str, folder: &Path) -> Value {
    let path = Path::new(BINARY).parent().unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &format!("{command} --json")]).env("PATH", path).current_dir(folder);
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn commands(page: &str, section: &str) -> Vec<String> {
    let section = between(page, &format!("<section id=\"{section}\">"), "</section>")[0];
    between(section, "class=\"command\"><code>", "</code>").into_iter().map(plain).collect()
}

/// Follows the report of `out` in a new folder that has only the files that the report lists.
fn assert_repeats(workspace: &Workspace) {
    let (page, fresh) = (workspace.read("out/report.html"), Workspace::with(""));
    let section = between(&page, "<section id=\"repeat\">", "</section>")[0];
    for file in between(section, "<li><code>", "</code>").into_iter().map(plain) {
        fresh.write(&file, workspace.read(&file));
    }
    let file = plain(between(section, "data-download=\"", "\"")[0]);
    fresh.write(&file, plain(between(section, "<pre id=\"configuration\">", "</pre>")[0]));
    let again = shell(&commands(&page, "repeat")[0], &fresh.path(""));
    let again = again["out"].as_str().unwrap();
    for file in ["verdicts.csv", "stats.csv", "cross_play.csv", "refutations.jsonl"] {
        assert_eq!(workspace.read(&format!("out/{file}")), fresh.read(&format!("{again}/{file}")));
    }
    assert_eq!(workspace.manifest("out")["configuration"], fresh.manifest(again)["configuration"]);

    let (verdicts, commands) =
        (rows(&workspace.path("out/verdicts.csv")), commands(&page, "games"));
    assert_eq!(verdicts.len(), commands.len());
    for (row, command) in verdicts.iter().zip(commands) {
        let trained = shell(&command, &fresh.path(""));
        assert_eq!(trained["verdict"], row["verdict"], "{command}");
        for key in ["episodes", "table_size", "first_sound", "exploitability"] {
            let [found, stored] = [trained[key].as_f64(), row[key].parse().ok()];
            let gap = found.unwrap_or(-1.0) - stored.unwrap_or(-1.0);
            assert!(gap.abs() < 1e-8, "{key} of {command}: {found:?}, not {stored:?}");
        }
    }
}

#[test]
fn an_experiment_and_each_of_its_runs_repeat_from_the_report() {
    let workspace = Workspace::with(AWKWARD);
    workspace.write(GRAPH.0, GRAPH.1);
    workspace.write(
        "claims.toml",
        "[[claims]]\nname = \"one\"\ngame = \"nim(1)\"\nthen = \"outcome == N\"\n",
    );
    workspace.run("out", &["--seed", &u64::MAX.to_string()]);
    assert_repeats(&workspace);
}

#[test]
fn so_does_one_against_a_policy_file() {
    let agents = format!("agents = [{{ kind = \"mcts\", opponent = \"{}\" }}]", OPPONENT.0);
    let workspace =
        Workspace::with(&format!("seed = 5\nepisodes = 9\ngames = [\"nim(6)\"]\n{agents}"));
    workspace.write(OPPONENT.0, OPPONENT.1);
    workspace.run("out", &[]);
    assert_repeats(&workspace);
}

#[test]
fn the_report_of_train_gives_that_command_and_no_configuration() {
    let workspace = Workspace::with("");
    let command = ["train", "hexapawn", "--agent", "q", "--episodes", "20", "--seed", "7"];
    let first = json(&[&command[..], &["--out", &workspace.at("out")]].concat());
    let page = workspace.read("out/report.html");
    assert_eq!(commands(&page, "repeat"), [format!("cgames {}", command.join(" "))]);
    assert!(!page.contains("id=\"configuration\""));
    let again = shell(&commands(&page, "repeat")[0], &workspace.path(""));
    assert_eq!(again["self_play"], first["self_play"]);
}

#[test]
fn a_memory_limit_that_decided_a_verdict_is_part_of_the_commands() {
    let workspace =
        Workspace::with("episodes = 3\ngames = [\"hexapawn & tictactoe\"]\nagents = [\"q\"]");
    workspace.run("out", &["--memory", "16M"]);
    let page = workspace.read("out/report.html");
    for section in ["repeat", "games"] {
        assert!(commands(&page, section)[0].contains(" --memory 16M "), "{section}");
    }
    assert_repeats(&workspace);
}

#[test]
fn games_whose_variables_cannot_be_written_again_are_given_by_name() {
    let workspace = Workspace::with(
        r#"
        episodes = 5
        agents = ["q"]
        games = [
            { game = "nim(n)", for = { m = "2..3", n = "m..3" } },
            { game = "g & poison(2)", for = { g = ["(1)", "*2"] } },
        ]
        "#,
    );
    workspace.run("out", &[]);
    let page = workspace.read("out/report.html");
    workspace.write("experiment.toml", plain(between(&page, "id=\"configuration\">", "</pre>")[0]));
    workspace.run("again", &[]);
    let [first, again] =
        ["out", "again"].map(|out| rows(&workspace.path(&format!("{out}/stats.csv"))));
    // Only the columns of the lost variables are lacking.
    let is_same = |(first, again): (&HashMap<_, _>, &HashMap<_, _>)| {
        again.iter().all(|(name, cell)| first[name] == *cell)
    };
    assert!(first.len() == again.len() && first.iter().zip(&again).all(is_same));
}
