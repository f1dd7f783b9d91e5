//! Each diagnosis, on a learner crippled in that very way.

use super::*;
use crate::agents::Cause;

/// Checks the main cause on several seeds, and that the setting which the advice names cures it.
#[track_caller]
fn diagnosed(game: &str, crippled: &str, cause: Cause, (setting, cured): (&str, &str)) {
    let verifier = verifier(game);
    for seed in 1..=5 {
        let diagnosis = train(&verifier, crippled, 20_000, seed).diagnosis.unwrap();
        assert_eq!(diagnosis.main_cause(), Some(cause), "seed {seed}: {diagnosis:?}");
        assert!(diagnosis.findings[0].advice.contains(setting), "{diagnosis:?}");
        assert!(train(&verifier, cured, 20_000, seed).diagnosis.is_none(), "seed {seed}");
    }
}

/// A perfect opponent never shows it the positions after a blunder.
#[test]
fn a_learner_that_meets_only_perfect_play_never_visits() {
    let crippled = "q opponent=perfect watch=false epsilon=0";
    let cure = ("`starts`", "q opponent=perfect watch=false epsilon=0 starts=0.9");
    diagnosed("tictactoe", crippled, Cause::NeverVisited, cure);
}

/// Any first try beats the initial value, so it never makes a second.
#[test]
fn a_pessimist_without_exploration_never_tries() {
    let cure = ("`epsilon`", "q initial=-2 epsilon=0.5");
    diagnosed("nim(50)", "q initial=-2 epsilon=0", Cause::NeverTried, cure);
}

/// It tries everything and takes nothing from it.
#[test]
fn a_learner_without_a_step_size_undervalues() {
    diagnosed(
        "poison(9)",
        "q alpha=0 epsilon=1",
        Cause::Undervalued,
        ("`alpha`", "q alpha=1 epsilon=1"),
    );
}

/// It loses a bead even for a win.
#[test]
fn a_starved_menace_runs_its_boxes_empty() {
    let crippled = "menace beads=1 win=-1 empty=random";
    diagnosed(
        "poison(6)",
        crippled,
        Cause::EmptyBox,
        ("`beads`", "menace beads=1000000 win=-1 loss=-100 empty=random"),
    );
}

#[test]
fn a_seat_that_is_never_played_is_no_mistake() {
    // Player 1 wins Poison from 8, and Player 2 from 7.
    for (game, agent) in [("poison(8)", "q seat=first"), ("poison(7)", "q seat=second")] {
        let run = train(&verifier(game), agent, 20_000, 1);
        assert_eq!(
            (run.verification.verdict, run.diagnosis.is_none()),
            (crate::verify::Verdict::Sound, true)
        );
    }
}
