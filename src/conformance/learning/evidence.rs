//! The methods for large games, held against the exact ones where a game can be listed.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{budget, policy_csv, read_policy, train, verifier};
use crate::combined::{Game, Outcome, Position};
use crate::solver::Solver;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::verify::{BatchPolicy, Policy, Test, Verdict, Verification, Verifier};

fn by_search(game: &str, policy: &Policy) -> Verification {
    let verifier =
        Verifier::unsolved(&game.parse().unwrap()).unwrap().by_search(&budget()).unwrap();
    verifier.with_test(Test::default()).verify_within(policy, 1, &budget()).unwrap()
}

fn perfect_file(game: &str) -> String {
    String::from_utf8(policy_csv(&verifier(game), &Policy::perfect())).unwrap()
}

#[test]
fn search_gives_the_verdicts_and_guarantees_of_the_table() {
    let (mut verdicts, mut covered) = (Vec::new(), 0);
    for game in ["tictactoe", "hexapawn & poison(4)", "hex(3)", "domineering(3,3) & nim(2)"] {
        let exact = verifier(game);
        for (agent, episodes) in [("q", 30), ("q symmetry=false", 3000), ("mcts", 2000)] {
            let run = train(&exact, agent, episodes, 1);
            let (truth, found) = (&run.verification, by_search(game, &run.policy));
            let evidence = found.evidence.as_ref().unwrap();
            assert_eq!(found.guaranteed, truth.guaranteed, "{agent} on {game}");
            assert_eq!(evidence.unsound, truth.refutation.is_some(), "{agent} on {game}");
            assert_eq!(found.refutation.is_some(), truth.refutation.is_some());
            assert_eq!(found.verdict == Verdict::Sound, truth.verdict == Verdict::Sound);
            let [low, high] = evidence.against_random.wins_interval;
            covered += usize::from((low..=high).contains(&run.checkpoints[0].against_random.wins));
            verdicts.push(found.verdict);
        }
    }
    assert!(verdicts.contains(&Verdict::Sound) && verdicts.contains(&Verdict::Lucky));
    assert!(covered >= 10, "{covered} of 12 intervals hold the exact rate");
}

/// Unlike the file of perfect play, it knows the positions that it never reaches.
struct BestMoves(Solver);

impl BatchPolicy for BestMoves {
    fn weights(&self, positions: &[Position]) -> Result<Vec<Vec<f64>>> {
        let weigh = |(margins, position): (Vec<i32>, &Position)| {
            let own = margins.iter().map(|margin| margin * position.player().unwrap().sign());
            own.clone().map(|margin| f64::from(Some(margin) == own.clone().max())).collect()
        };
        Ok(self
            .0
            .move_margins(positions, &budget())?
            .into_iter()
            .zip(positions)
            .map(weigh)
            .collect())
    }
}

#[test]
fn late_positions_that_a_search_has_labelled_agree_with_the_table() {
    for game in ["tictactoe", "hexapawn & poison(4)", "misere(domineering(3,4))"] {
        let found = by_search(game, &train(&verifier(game), "q", 2, 1).policy);
        assert_eq!(found.test.test_method.as_deref(), Some("random play"));
        let ranges = found.evidence.unwrap().late_positions;
        assert!(ranges.iter().any(|range| range.accuracy.optimal_share < Some(0.95)));

        let solver = Solver::new(&game.parse().unwrap());
        let perfect = by_search(game, &Policy::new(BestMoves(solver)));
        let ranges = perfect.evidence.unwrap().late_positions;
        assert!(ranges.iter().all(|range| range.accuracy.optimal_share == Some(1.0)));
        assert!(ranges.iter().any(|range| range.accuracy.random_share < Some(0.9)));
    }
}

#[test]
fn a_blunder_that_no_sampled_game_meets_is_found_by_the_adversary() {
    let game = "tictactoe";
    let perfect = perfect_file(game);
    assert_eq!(by_search(game, &read_policy(perfect.as_bytes())).verdict, Verdict::Sound);
    // Only the centre answers a corner.
    let planted = perfect + "[..X/.../...] P2 lead 0,a3,1e-9\n";
    let found = by_search(game, &read_policy(planted.as_bytes()));
    assert_eq!((found.verdict, found.guaranteed), (Verdict::Lucky, Some([Outcome::D, Outcome::N])));
    assert_eq!(found.evidence.unwrap().against_random.rates.losses, 0.0);
    let refutation = found.refutation.unwrap();
    assert_eq!((refutation.mistake, refutation.steps[1].name.as_str()), (1, "a3"));
}

#[test]
#[ignore = "lists hex(4)"]
fn slow_perfect_play_saved_for_hex_4_is_sound_by_search_alone() {
    // Listing may take a quarter of the limit, which by default is too little for this game.
    let ample = Budget::new(Limits::default().with_memory(32 << 30));
    let mut file = Vec::new();
    verifier("hex(4)").write_policy_within(&Policy::perfect(), &mut file, &ample).unwrap();
    let found = by_search("hex(4)", &read_policy(&file));
    assert_eq!((found.verdict, found.exploitability), (Verdict::Sound, Some(0.0)));
}

/// Plays its first legal move, and counts its calls and their positions.
#[derive(Clone, Default)]
struct FirstMove(Arc<[AtomicUsize; 2]>);

impl BatchPolicy for FirstMove {
    fn weights(&self, positions: &[Position]) -> Result<Vec<Vec<f64>>> {
        self.0[0].fetch_add(1, Relaxed);
        self.0[1].fetch_add(positions.len(), Relaxed);
        let first = |position: &Position| {
            Ok((0..position.legal_moves()?.len()).map(|at| f64::from(at == 0)).collect())
        };
        positions.iter().map(first).collect()
    }
}

#[test]
fn losing_from_both_seats_is_unsound_where_the_truth_is_unknown() {
    let (game, policy): (Game, _) = ("connect(6,7,4)".parse().unwrap(), FirstMove::default());
    let verifier = Verifier::unsolved(&game).unwrap();
    let found = verifier.verify_within(&Policy::new(policy.clone()), 1, &budget()).unwrap();
    assert_eq!((found.verdict, found.true_outcome), (Verdict::Unverified, None));
    let evidence = found.evidence.unwrap();
    assert!(evidence.unsound && evidence.lost_games.len() == 2);
    for (lost, end) in evidence.lost_games.iter().zip([Outcome::P, Outcome::N]) {
        let mut position = game.start();
        for step in &lost.steps {
            let played = position.parse_move(&step.name).unwrap();
            assert!(step.player != lost.seat || played == position.legal_moves().unwrap()[0]);
            position = position.play(&played).unwrap();
        }
        assert_eq!(position.result(), Some(end));
    }
    let [calls, positions] = [0, 1].map(|at| policy.0[at].load(Relaxed));
    assert!(positions > 10 * calls, "{positions} positions in {calls} calls");
}

#[test]
fn a_sound_policy_is_never_called_unsound_where_the_truth_is_unknown() {
    // It loses as Player 2, as any policy must.
    let verifier = Verifier::unsolved(&"hex(3)".parse().unwrap()).unwrap();
    let policy = read_policy(perfect_file("hex(3)").as_bytes());
    let found = verifier.verify_within(&policy, 1, &budget()).unwrap();
    let evidence = found.evidence.unwrap();
    assert!(!evidence.unsound && found.verdict == Verdict::Unverified);
    assert_eq!(Vec::from_iter(evidence.lost_games.iter().map(|game| game.seat)), [2]);
}
