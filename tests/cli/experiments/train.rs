//! `cgames train`.

use super::Workspace;
use crate::common::{fails, json, rows, text};

const GAME: &str = "hexapawn & poison(4)";

#[test]
fn training_stops_at_the_first_sound_checkpoint() {
    let trained = json(&["train", GAME, "--agent", "q", "--episodes", "1e6", "--stop-when-sound"]);
    assert_eq!(
        [&trained["true_outcome"], &trained["conclusion"], &trained["verdict"]],
        ["D", "D", "sound"]
    );
    assert_eq!(trained["episodes"], trained["first_sound"]);
    assert!(trained["episodes"].as_u64().unwrap() < 100_000);
}

#[test]
fn an_untrained_learner_is_refuted_and_diagnosed() {
    let arguments = ["train", "tictactoe", "--agent", "q", "--episodes", "1"];
    let trained = json(&arguments);
    assert_ne!(trained["verdict"], "sound");
    assert_eq!(trained["diagnosis"]["findings"][0]["cause"], "never_visited");
    assert!(text(&arguments).contains(trained["refutation"]["right_moves"][0].as_str().unwrap()));
}

#[test]
fn a_saved_learner_goes_on_as_if_unbroken() {
    for agent in ["q", "menace", "mcts", "bounds"] {
        let workspace = Workspace::with("");
        let (whole, parts) = (workspace.at("whole.json"), workspace.at("parts.json"));
        let start = ["train", GAME, "--agent", agent, "--seed", "7", "--set", "symmetry=false"];
        let unbroken = json(&[&start[..], &["--episodes", "300", "--save", &whole]].concat());
        json(&[&start[..], &["--episodes", "100", "--save", &parts]].concat());
        let continued =
            json(&["train", GAME, "--episodes", "200", "--load", &parts, "--save", &parts]);
        assert!(workspace.read("whole.json") == workspace.read("parts.json"), "{agent}");
        for key in ["episodes", "seed", "best_response", "table_size"] {
            assert_eq!(continued[key], unbroken[key], "{agent}");
        }
        fails(&["train", GAME, "--load", &parts, "--save", &whole], 2, &["already exists"]);
        fails(&["train", GAME, "--load", &parts, "--seed", "8"], 2, &["seed 7"]);
    }
}

#[test]
fn the_folder_is_a_run_whose_policy_can_be_an_opponent() {
    let workspace = Workspace::with("");
    let out = workspace.at("out");
    let first = json(&[
        "train",
        GAME,
        "--agent",
        "menace",
        "--episodes",
        "200",
        "--opponent",
        "perfect",
        "--out",
        &out,
    ]);
    assert_eq!(first["verdict"], rows(&workspace.path("out/verdicts.csv"))[0]["verdict"]);
    assert_eq!(
        workspace.manifest("out")["solver_in_training"][0]["through"][0],
        "opponent = perfect"
    );
    let second = [
        "train",
        GAME,
        "--agent",
        "q",
        "--episodes",
        "200",
        "--opponent",
        first["policy"].as_str().unwrap(),
        "--out",
        &out,
    ];
    fails(&second, 2, &["already holds results"]);
    json(&[&second[..], &["--force"]].concat());
    assert_eq!(json(&["report", &out])["agents"][0]["agent"], "q");
}

#[test]
fn mistakes_are_corrected() {
    fails(&["train", GAME, "--agent", "mtcs"], 2, &["did you mean `mcts`"]);
    fails(&["train", GAME, "--agent", "q", "--set", "alpah=0.5"], 2, &["did you mean `alpha`"]);
    fails(&["train", GAME, "--agent", "q", "--episodes", "2.5"], 2, &["whole number"]);
    fails(&["train", GAME, "--agent", "random", "--save", "random.json"], 2, &["does not learn"]);
}
