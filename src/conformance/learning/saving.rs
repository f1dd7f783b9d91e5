//! Saved learners.

use super::*;
use crate::agents::SavedLearner;
use crate::support::error::Result;

pub(super) fn saved(run: &Run) -> String {
    let mut json = Vec::new();
    run.write_learner(&mut json).unwrap();
    String::from_utf8(json).unwrap()
}

pub(super) fn resume(
    verifier: &Verifier,
    json: &str,
    episodes: u64,
    budget: &Budget,
) -> Result<Run> {
    let learner = SavedLearner::read(file(json.as_bytes()).path(), &Budget::default())?;
    let agent = learner.agent().clone();
    verifier.train_within(
        &agent,
        &Plan { resume: Some(learner), ..Plan::new(episodes, 99).with_checkpoints([]) },
        budget,
    )
}

#[test]
fn a_resumed_run_equals_an_unbroken_one() {
    let verifier = verifier("hexapawn & poison(3) & poison(5)");
    let opponent =
        file(&policy_csv(&verifier, &train(&verifier, "menace symmetry=false", 200, 2).policy));
    let against_file = format!("q opponent={}", opponent.path().display());
    let others = [
        "q schedule=linear span=400 starts=0.3 alpha=0.3 symmetry=false",
        "menace opponent=perfect",
        &against_file,
        "q pretrain=30",
        "alphabeta effort=2 symmetry=false",
        "mcts pretrain=5 symmetry=false",
    ];
    // The smaller table is full before the break.
    for budget in [budget(), budget().with_memory(400_000)] {
        for text in LEARNERS.into_iter().chain(others) {
            let run = |episodes| {
                verifier.train_within(
                    &agent(text),
                    &Plan::new(episodes, 7).with_checkpoints([]),
                    &budget,
                )
            };
            if text == against_file && budget.memory() < 1 << 20 {
                continue;
            }
            let resumed = resume(&verifier, &saved(&run(301).unwrap()), 399, &budget).unwrap();
            assert!(saved(&resumed) == saved(&run(700).unwrap()), "{text}");
        }
    }
}

#[test]
fn a_newer_foreign_or_damaged_learner_is_refused() {
    let json = saved(&train(&verifier("poison(5)"), "q", 50, 1));
    for (game, json, cause) in [
        ("poison(6)", json.clone(), "trained on poison(5)"),
        ("poison(5)", json.replace("\"version\":2", "\"version\":3"), "version 3 is newer"),
        ("poison(5)", json[..json.len() / 2].to_owned(), "damaged"),
        ("poison(5)", json.replace("\"origin\":[0,1]", "\"origin\":[0,9]"), "does not fit"),
        ("poison(5)", json.replace("\"followed\":[0,1]", "\"followed\":[7]"), "does not fit"),
        ("poison(5)", json.replace("\"alpha\"", "\"alfa\""), "no setting `alfa`"),
        ("poison(5)", json.replace("\"seed\"", "\"sede\":1,\"seed\""), "unknown key `sede`"),
        ("poison(5)", "position,move,weight\n".to_owned(), "not a saved learner"),
    ] {
        let message = resume(&verifier(game), &json, 1, &budget()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_saved_learner_gives_its_policy_without_training() {
    let verifier = verifier("hexapawn & poison(3)");
    for text in ["q", "menace pretrain=20", "bounds search=5"] {
        let run = train(&verifier, text, 100, 1);
        let learner = SavedLearner::read(file(saved(&run).as_bytes()).path(), &budget()).unwrap();
        let policy = verifier.saved_policy(&learner, &[], &budget()).unwrap();
        assert!(policy_csv(&verifier, &policy) == policy_csv(&verifier, &run.policy), "{text}");
    }
}

#[test]
fn a_learner_from_before_steps_were_counted_goes_on_without_a_count() {
    let json =
        include_str!("../../../tests/fixtures/run-v1/learners/1-hexapawn-poison-2_1-q_run-1.json");
    let verifier = verifier("hexapawn & poison(2)");
    let [before, after] = [0, 10].map(|games| resume(&verifier, json, games, &budget()).unwrap());
    assert_eq!((after.episodes - before.episodes, after.steps), (10, None));
    assert_eq!(resume(&verifier, &saved(&after), 1, &budget()).unwrap().steps, None);
}
