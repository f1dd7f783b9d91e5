//! What a run writes.

use std::fs;

use serde_json::json;

use super::{SMALL, Workspace, files};
use crate::common::{cgames, json, json_with_code, project, reference, rows};

#[test]
fn the_same_seed_gives_the_same_bytes_at_any_thread_count() {
    let workspace = Workspace::with(SMALL);
    workspace.run("one", &["--threads", "1"]);
    workspace.run("two", &["--threads", "2"]);
    workspace.run("five", &["--threads", "5"]);
    workspace.assert_same("one", "two");
    workspace.assert_same("one", "five");
    workspace.run("reseeded", &["--seed", "2"]);
    assert_ne!(workspace.read("one/stats.csv"), workspace.read("reseeded/stats.csv"));
}

#[test]
fn a_row_can_be_trained_again_from_its_seed_and_verified_from_its_policy() {
    let workspace = Workspace::with(SMALL);
    workspace.run("out", &[]);
    let verdicts = rows(&workspace.path("out/verdicts.csv"));
    assert_eq!(verdicts.len(), 18);
    assert_eq!(rows(&workspace.path("out/stats.csv")).len(), 18 * 4);
    for row in verdicts.iter().step_by(4) {
        // Theorem 2 of the paper.
        assert_eq!(row["true_outcome"], "D");
        let (game, agent) = (&row["game"], &row["agent"]);
        let trained =
            json(&["train", game, "--agent", agent, "--episodes", "300", "--seed", &row["seed"]]);
        let policy = workspace.at(&format!("out/{}", row["policy"]));
        let verified = json_with_code(
            &["verify", game, "--policy", &policy],
            (row["verdict"] != "sound").into(),
        );
        for again in [trained, verified] {
            assert_eq!(again["verdict"], row["verdict"]);
            let logged: f64 = row["best_response_1"].parse().unwrap();
            assert!((again["best_response"][0].as_f64().unwrap() - logged).abs() < 1e-6);
        }
    }
}

#[test]
fn adding_a_game_or_an_agent_changes_no_other_run() {
    let workspace = Workspace::with(SMALL);
    workspace.run("few", &[]);
    workspace.write(
        "experiment.toml",
        SMALL.replace("1..3", "1..4").replacen(
            "[[agents]]",
            "[[agents]]\nkind = \"mcts\"\n[[agents]]",
            1,
        ),
    );
    workspace.run("more", &[]);
    let more = workspace.read("more/stats.csv");
    assert!(workspace.read("few/stats.csv").lines().all(|line| more.contains(line)));
}

#[test]
fn baselines_give_known_figures_in_every_table() {
    let workspace = Workspace::with(
        "runs = 4\ngames = ['tictactoe']\nagents = ['perfect', 'random', 'follow']",
    );
    workspace.run("out", &[]);
    let table = |name: &str| rows(&workspace.path("out").join(name));
    let near = |cell: &str, known: f64| {
        assert!((cell.parse::<f64>().unwrap() - known).abs() < 1e-6, "{cell}")
    };
    let [perfect, random, ..] = &table("summary.csv")[..] else { panic!() };
    assert_eq!([&perfect["sound"], &perfect["stayed_sound"], &random["never_sound"]], ["4"; 3]);
    // Wilson's lower bound for n of n is n / (n + z^2).
    near(&perfect["sound_share_low"], 4.0 / (4.0 + 1.959_963_985_f64.powi(2)));
    // The best responses to random play are OpenSpiel's.
    near(&random["exploitability_iqm"], (0.994_792 + 0.924_868) / 2.0);
    assert_eq!(random["until_sound_median"], "inf");
    let first = &table("comparison.csv")[0];
    assert_eq!(
        [&first["agent"], &first["other"], &first["probability"]],
        ["perfect", "random", "1.0"]
    );
    for row in table("cross_play.csv") {
        assert_eq!(row["losses"] == "0.0", row["player_1"] == "perfect", "{row:?}");
        assert_eq!(row["wins"] == "0.0", row["player_2"] == "perfect", "{row:?}");
    }
}

#[test]
fn cross_play_counts_the_games_that_differ() {
    // Perfect play takes both tokens. Random play may also take one, and leave the other.
    let workspace = Workspace::with("games = ['cupcake(2)']\nagents = ['perfect', 'random']");
    workspace.run("out", &[]);
    let games =
        rows(&workspace.path("out/cross_play.csv")).into_iter().map(|row| row["games"].clone());
    assert_eq!(Vec::from_iter(games), ["1", "1", "2", "2"]);
}

#[test]
fn the_manifest_records_the_solvers_part_in_training() {
    let agents = "[{ kind = 'q' }, { kind = 'menace', opponent = 'Perfect' }, { kind = 'mcts', stop = 'sound' }]";
    let workspace = Workspace::with(&format!(
        "episodes = 50\npolicies = false\ngames = ['tic']\nagents = {agents}"
    ));
    workspace.run("out", &[]);
    let manifest = workspace.manifest("out");
    let uses = json!([
        { "agent": "menace", "through": ["opponent = perfect"] },
        { "agent": "mcts", "through": ["stop = sound"] },
    ]);
    assert_eq!(manifest["solver_in_training"], uses);
    assert_eq!(manifest["configuration"]["agents"][0]["settings"]["opponent"], "self");
    assert!(!workspace.path("out/policies").exists());
}

#[test]
fn a_game_too_large_to_solve_is_trained_and_left_unverified() {
    let workspace = Workspace::with(
        "episodes = 20\ncheckpoints = 2\ngames = ['copies(hex(6), 3)']\nagents = ['q', 'menace']",
    );
    let result = json(&[
        "run",
        &workspace.at("experiment.toml"),
        "--out",
        &workspace.at("out"),
        "--memory",
        "50M",
    ]);
    assert_eq!(result["verdicts"]["unverified"], 2);
    let page = workspace.read("out/report.html");
    assert!(page.contains("No run could be verified") && page.contains("prove 2 runs unsound"));
    assert_eq!(page.matches("class=\"stepper\"").count(), 4);
    let evidence = rows(&workspace.path("out/evidence.csv"));
    for (at, row) in evidence.iter().enumerate() {
        let wins = &result["agents"][at]["evidence"]["random_wins"];
        assert_eq!((row["unsound"].as_str(), &row["random_wins"]), ("true", &wins.to_string()));
    }
    assert_eq!(evidence.len(), 2);
}

#[test]
fn beaten_runs_of_a_game_too_large_to_list_still_count() {
    let workspace =
        Workspace::with("runs = 2\nepisodes = 1\ngames = ['hex(5)']\nagents = ['random']");
    workspace.run("out", &[]);
    for row in rows(&workspace.path("out/summary.csv")) {
        let cells = ["unverified", "never_sound", "exploitability_iqm"].map(|name| &row[name]);
        assert_eq!(cells, ["0", "2", ""]);
    }
}

#[test]
fn an_experiment_can_be_claims_alone() {
    let workspace = Workspace::with("conjectures = 'claims.toml'");
    let claim = |name: &str, then: &str| {
        format!(
            "[[claims]]\nname = '{name}'\ngame = 'poison(n)'\nfor = {{ n = '1..9' }}\nthen = '{then}'\n"
        )
    };
    workspace.write(
        "claims.toml",
        claim("right", "(outcome == P) == (n % 3 == 1)") + &claim("=<b>", "outcome == P"),
    );
    workspace.run("out", &[]);
    let claims = rows(&workspace.path("out/claims.csv"));
    assert_eq!(
        [&claims[0]["verdict"], &claims[1]["verdict"], &claims[1]["name"]],
        ["holds", "refuted", "'=<b>"]
    );
    assert!(claims[1]["counterexample"].contains("n = 2"));
    assert!(workspace.read("out/report.html").contains("<b>=&lt;b&gt;</b>"));
}

#[test]
fn results_are_replaced_only_with_force_and_the_users_files_never() {
    let workspace = Workspace::with(SMALL);
    workspace.run("out", &[]);
    let before = workspace.results("out");
    workspace.refuses("out", &[], &["already holds results", "--force", "--resume"]);
    assert!(workspace.results("out") == before);

    workspace.write("out/notes.txt", "mine");
    workspace.write("out/policies/mine.csv", "mine");
    workspace.write("experiment.toml", "episodes = 10\ngames = ['tic']\nagents = ['q']");
    workspace.run("out", &["--force"]);
    assert_eq!(
        [workspace.read("out/notes.txt"), workspace.read("out/policies/mine.csv")],
        ["mine"; 2]
    );
    assert_eq!(files(&workspace.path("out/policies")).len(), 2, "old policies are left");

    fs::create_dir(workspace.path("theirs")).unwrap();
    workspace.write("theirs/stats.csv", "mine");
    workspace.refuses("theirs", &[], &["stats.csv already exists"]);
}

#[test]
fn names_stay_text_and_inside_the_folder() {
    let name = "=1+1</title><script>alert(1)</script>/../../../x";
    let workspace = Workspace::with(&format!(
        "name = '../../{name}'\nepisodes = 2\ngames = ['-1 & hexapawn']\n[[agents]]\nkind = 'q'\nname = '{name}'"
    ));
    cgames(&["run", "experiment.toml"]).current_dir(workspace.path("")).assert().success();
    let [out] =
        &fs::read_dir(workspace.path("data/runs")).unwrap().flatten().collect::<Vec<_>>()[..]
    else {
        panic!()
    };
    assert_eq!(files(&workspace.path("")).len(), files(&out.path()).len() + 1);
    for path in files(&out.path()) {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("html" | "svg") => {
                assert!(!fs::read_to_string(&path).unwrap().contains("<script>alert"))
            }
            Some("csv") if path.parent() == Some(&out.path()) => {
                let is_formula = |cell: &String| {
                    cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err()
                };
                assert!(
                    !rows(&path).iter().flat_map(|row| row.values()).any(is_formula),
                    "{path:?}"
                );
            }
            _ => {}
        }
    }
    assert_eq!(rows(&out.path().join("verdicts.csv"))[0]["agent"], format!("'{name}"));
}

#[test]
fn every_column_and_key_is_explained() {
    let workspace = Workspace::with(&format!("conjectures = 'claims.toml'\n{SMALL}"));
    workspace.write("claims.toml", "[[claims]]\nname = 'a'\ngame = 'tic'\nthen = 'margin < 2'");
    workspace.run("out", &[]);
    let page = fs::read_to_string(project("docs/manual/formats.md")).unwrap();
    let manifest = workspace.manifest("out");
    let objects = [&manifest, &manifest["timings"], &manifest["configuration"]];
    let mut names: Vec<String> =
        objects.iter().flat_map(|object| object.as_object().unwrap().keys().cloned()).collect();
    for (file, bytes) in workspace.results("out") {
        if file.iter().count() == 1 && file.extension().unwrap() == "csv" {
            names.push(file.display().to_string());
            names.extend(
                String::from_utf8(bytes)
                    .unwrap()
                    .lines()
                    .next()
                    .unwrap()
                    .split(',')
                    .map(String::from),
            );
        }
    }
    names.retain(|name| !page.contains(&format!("`{name}`")));
    assert_eq!(names, [""; 0]);
}

#[test]
fn the_papers_experiment_finds_the_reference_outcomes() {
    let paper = fs::read_to_string(project("experiments/paper.toml")).unwrap();
    let games = &paper[paper.find("[[games]]").unwrap()..paper.find("[[agents]]").unwrap()];
    let workspace = Workspace::with(&format!("policies = false\nagents = ['random']\n{games}"));
    workspace.run("out", &[]);
    let verdicts = rows(&workspace.path("out/verdicts.csv"));
    let mut compared = 0;
    for known in reference("margins-paper.csv").iter().filter(|row| row["ending"] == "blocked") {
        if let Some(row) = verdicts.iter().find(|row| row["game"] == known["game"]) {
            assert_eq!(row["true_margin"], known["margin"], "{}", row["game"]);
            compared += 1;
        }
    }
    assert!(compared > 20, "only {compared} games were compared");
}

#[test]
fn a_run_has_as_many_checkpoints_as_were_asked_for() {
    let workspace =
        Workspace::with("episodes = 2000\ncheckpoints = 500\ngames = ['nim(3)']\nagents = ['q']");
    workspace.run("run", &[]);
    let train = ["train", "nim(3)", "--agent", "q", "--episodes", "2000", "--checkpoints", "500"];
    cgames(&train).args(["--out", &workspace.at("train")]).assert().success();
    for out in ["run", "train"] {
        assert_eq!(rows(&workspace.path(out).join("stats.csv")).len(), 500);
    }
}

#[test]
fn too_many_runs_for_the_memory_are_refused_before_the_first() {
    let workspace = Workspace::with("runs = 1_000_000\ngames = ['nim(3)']\nagents = ['q']");
    let run =
        ["run", &workspace.at("experiment.toml"), "--out", &workspace.at("out"), "--memory", "20M"];
    crate::common::fails(&run, 3, &["the results of all runs", "--memory"]);
    assert!(!workspace.path("out").exists());
}
