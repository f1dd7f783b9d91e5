//! Reading an experiment's file.

use serde_json::Value;

use super::{SMALL, Workspace};
use crate::common::{fails, json};

fn resolved(workspace: &Workspace) -> Value {
    workspace.run("out", &["--dry-run"])["configuration"].take()
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|entry| entry[key].as_str().unwrap()).collect()
}

#[test]
fn variables_and_lists_make_grids() {
    let workspace = Workspace::with(
        r#"
        [[games]]
        game = "nim(m) & nim(n)"
        for = { m = "1..2", n = "m..2" }
        [[games]]
        game = "g & poison(2*k)"
        for = { g = ["tic", "Hexapawn"], k = [3] }
        [[agents]]
        kind = "q"
        epsilon = [0.1, 0.3]
        symmetry = [true, false]
        alpha = 0.5
        [[agents]]
        kind = "menace"
        [[agents]]
        kind = "menace"
        win = 5
        "#,
    );
    let design = resolved(&workspace);
    let games = [
        "nim(1) & nim(1)",
        "nim(1) & nim(2)",
        "nim(2) & nim(2)",
        "tic & poison(6)",
        "hexapawn & poison(6)",
    ];
    assert_eq!(column(&design["games"], "game"), games);
    let agents = [
        "q(epsilon=0.1 symmetry=true)",
        "q(epsilon=0.1 symmetry=false)",
        "q(epsilon=0.3 symmetry=true)",
        "q(epsilon=0.3 symmetry=false)",
        "menace",
        "menace(win=5)",
    ];
    assert_eq!(column(&design["agents"], "name"), agents);
    let settings = &design["agents"][2]["settings"];
    assert_eq!([&settings["epsilon"], &settings["alpha"]], [0.3, 0.5]);
    assert!(!workspace.path("out").exists());
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let workspace = Workspace::with(SMALL);
    let clean = resolved(&workspace);
    let windows = format!("\u{feff}{}", SMALL.replace('\n', "\r\n"));
    let pasted = SMALL
        .replace(" \"", " “")
        .replace('"', "”")
        .replace("kind", "Kind")
        .replace("games", "Games");
    for bytes in [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
        pasted.into_bytes(),
    ] {
        workspace.write("experiment.toml", bytes);
        assert_eq!(resolved(&workspace), clean);
    }
}

#[test]
fn a_mistake_is_named_at_its_line_before_anything_is_written() {
    for (right, wrong, parts) in [
        ("runs = 3", "rnus = 3", ["line 3", "did you mean `runs`"]),
        ("runs = 3", "runs = 0", ["line 3", "from 1"]),
        ("runs = 3", "runs = 999_999", ["line 3", "the limit is 1,000,000"]),
        ("runs = 3", "format = 2", ["line 3", "format version 2"]),
        ("runs = 3", "runs = 3\npolicies = false", ["line 7", "saved policies"]),
        ("runs = 3", "runs = 3\nending = 'exausted'", ["line 4", "`exhausted`"]),
        ("runs = 3", "runs = 3\nconjectures = 'papre'", ["line 4", "did you mean `paper`"]),
        ("poison", "posion", ["line 9", "did you mean `poison`"]),
        ("poison(n)", "poison(3)", ["line 10", "does not use `n`"]),
        ("1..3", "3..1", ["line 10", "empty"]),
        ("1..3", "1..", ["line 10", "with an end"]),
        ("1..3", "1..9000000000000000000", ["line 10", "10,000 games"]),
        ("n = \"1..3\"", "m = '1..9000000000000000000', n = 'm..0'", ["line 10", "10,000 games"]),
        ("\"menace\"", "'menase'", ["line 16", "did you mean `menace`"]),
        ("\"menace\"", "'q'", ["line 16", "two agents are called `q`"]),
        ("\"q\"", "'q'\nepsilom = 0.1", ["line 14", "did you mean `epsilon`"]),
        ("\"q\"", "'q'\nepisode = 5", ["line 14", "did you mean `episodes`"]),
        ("\"q\"", "'q'\nepsilon = [0.1, 7]", ["line 14", "epsilon"]),
        ("\"q\"", "'q'\nepsilon = []", ["line 14", "empty"]),
    ] {
        let workspace = Workspace::with(&SMALL.replacen(right, wrong, 1));
        workspace.refuses("out", &[], &parts);
        assert!(!workspace.path("out").exists());
    }
    Workspace::with("").refuses("out", &[], &["nothing to run"]);
    let list = format!("{:?}", (1..=40).collect::<Vec<_>>());
    Workspace::with(&format!("{SMALL}win = {list}\ndraw = {list}")).refuses(
        "out",
        &[],
        &["1,000 agents"],
    );
}

#[test]
fn every_bundled_experiment_reads_and_a_slip_is_corrected() {
    for file in std::fs::read_dir(crate::common::project("experiments")).unwrap().flatten() {
        let Some(name) =
            file.file_name().to_str().and_then(|name| name.strip_suffix(".toml")).map(String::from)
        else {
            continue;
        };
        let bundled = json(&["run", &name, "--dry-run"]);
        assert_eq!(bundled["configuration"]["name"], name);
        assert_eq!(
            bundled["jobs"],
            json(&["run", file.path().to_str().unwrap(), "--dry-run"])["jobs"]
        );
    }
    fails(&["run", "papr"], 2, &["did you mean `paper`"]);
}
