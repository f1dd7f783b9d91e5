//! What a learner takes from one game to another.

use super::*;
use crate::verify::Verdict;

#[test]
fn a_table_plays_the_positions_that_it_knows_and_is_uniform_elsewhere() {
    let run = train(&verifier("cupcake(4)"), "bounds epsilon=0.5", 200, 1);
    let file = |game| {
        let verifier = verifier(game);
        let policy = run.policy.transferred(verifier.game()).unwrap();
        String::from_utf8(policy_csv(&verifier, &policy)).unwrap()
    };
    // On a heap of 4 Player 1 takes 1, and either player takes a heap of 2. A heap of 3 is lost.
    let larger = file("cupcake(6)");
    assert!(
        larger.contains("[4] P1 lead 0,take 1,1") && larger.contains("[2] P2 lead 0,take 2,1"),
        "{larger}"
    );
    assert!(
        !larger.contains("[5]") && !larger.contains("[6]") && !larger.contains("[4] P2"),
        "{larger}"
    );
    for other in ["poison(4)", "cupcake(4) & cupcake(2)"] {
        assert_eq!(file(other), "position,move,weight\n");
    }
}

#[test]
fn on_its_own_game_a_transferred_policy_is_the_same() {
    let verifier = verifier("hexapawn & poison(3) & poison(4)");
    for text in ["q", "menace symmetry=false", "mcts seat=second"] {
        let run = train(&verifier, text, 300, 1);
        let policy = run.policy.transferred(verifier.game()).unwrap();
        let again = verifier.verify_within(&policy, 1, &budget()).unwrap();
        assert_eq!(again.best_response, run.verification.best_response, "{text}");
    }
}

/// A Nim heap is won by taking it whole, and a draw on two of them needs no more than that.
#[test]
fn training_on_each_board_alone_carries_over_where_the_boards_strategies_do() {
    let verifier = verifier("nim(4) & nim(5)");
    for learner in LEARNERS {
        let [without, with] =
            [0, 2000].map(|games| train(&verifier, &format!("{learner} pretrain={games}"), 0, 1));
        assert!(without.verification.exploitability > Some(0.1), "{learner}");
        assert_eq!((with.verification.exploitability, with.episodes), (Some(0.0), 0), "{learner}");
        assert!(with.steps >= Some(2000), "{learner}");
    }
}

#[test]
fn what_is_proved_of_a_board_alone_does_not_mislead_further_training() {
    let verifier = verifier("hexapawn & poison(5)");
    for learner in ["q", "mcts", "bounds"] {
        let run =
            |games| train(&verifier, &format!("{learner} pretrain=500"), games, 1).verification;
        assert!(run(0).exploitability > Some(0.0), "{learner}");
        assert_eq!(run(30_000).verdict, Verdict::Sound, "{learner}");
    }
}
