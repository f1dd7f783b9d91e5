//! Policies written by the caller.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use combined_games::combined::Position;
use combined_games::commands::{self, Opponent, PlayRequest, VerifyRequest};
use combined_games::games::Player;
use combined_games::verify::{BatchPolicy, Policy, Verdict, Verification};
use combined_games::{Budget, Error, Limits, Random, Result};

/// Weighs each position by itself, and keeps the size of the largest batch.
struct Each(fn(&Position) -> Result<Vec<f64>>, Arc<AtomicUsize>);

impl BatchPolicy for Each {
    fn weights(&self, positions: &[Position]) -> Result<Vec<Vec<f64>>> {
        self.1.fetch_max(positions.len(), Ordering::Relaxed);
        positions.iter().map(self.0).collect()
    }
}

fn judge(game: &str, weigh: fn(&Position) -> Result<Vec<f64>>) -> Result<(Verification, usize)> {
    let largest = Arc::new(AtomicUsize::new(0));
    let request = VerifyRequest::new(game.parse()?, Policy::new(Each(weigh, largest.clone())));
    let judged = commands::verify(&request, &Budget::new(Limits::default().with_memory(20 << 20)))?;
    Ok((judged.verification, largest.load(Ordering::Relaxed)))
}

fn uniform(position: &Position) -> Result<Vec<f64>> {
    Ok(vec![2.0; position.legal_moves()?.len()])
}

#[test]
fn uniform_play_is_exploited_as_openspiel_finds_and_is_asked_in_batches() -> Result<()> {
    let (judged, largest) = judge("tictactoe", uniform)?;
    let [first, second] = judged.best_response.unwrap();
    assert!((first - 0.994_792).abs() < 1e-6 && (second - 0.924_868).abs() < 1e-6);
    assert!(judged.refutation.is_some() && largest > 100);
    Ok(())
}

#[test]
fn a_game_too_large_to_list_is_sampled_in_batches() -> Result<()> {
    let (judged, largest) = judge("connect(6,7,4)", uniform)?;
    assert_eq!(judged.verdict, Verdict::Unverified);
    // The first player wins about 55.6% of random games.
    assert!((judged.self_play.wins - 0.556).abs() < 0.06 && largest > 100);
    Ok(())
}

#[test]
fn a_policy_that_draws_its_moves_is_not_judged_but_can_be_played_against() -> Result<()> {
    struct Coin(Mutex<Random>);

    impl BatchPolicy for Coin {
        fn weights(&self, positions: &[Position]) -> Result<Vec<Vec<f64>>> {
            let draw = |position: &Position| {
                let moves = position.legal_moves()?.len();
                let drawn = self.0.lock().unwrap().below(moves);
                Ok((0..moves).map(|at| f64::from(at == drawn)).collect())
            };
            positions.iter().map(draw).collect()
        }
    }

    let (policy, budget) = (Policy::new(Coin(Random::new(1).into())), &Budget::default());
    let mut request = VerifyRequest::new("cupcake(4)".parse()?, policy.clone());
    for (search, search_only) in [(None, false), (Some(3), false), (None, true)] {
        (request.search, request.search_only) = (search, search_only);
        let error = commands::verify(&request, budget).unwrap_err();
        assert!(error.message().contains("draws its moves"), "{error}");
    }
    let mut request = PlayRequest::new(request.game);
    (request.opponent, request.side) = (Opponent::Policy(policy), Player::Two);
    let mut game = commands::play(&request, budget)?;
    let replies = (0..20).map(|_| Ok(game.reply(budget)?.code()));
    assert_eq!(replies.collect::<Result<BTreeSet<_>>>()?, [1, 2].into());
    Ok(())
}

#[test]
fn faulty_weights_and_the_policys_own_errors_are_reported() {
    let message = |weigh| judge("cupcake(2)", weigh).unwrap_err().to_string();
    assert!(message(|_| Ok(vec![1.0])).contains("1 weights for the 2 moves of [2] P1 lead 0"));
    assert!(message(|_| Ok(vec![1.0, -1.0])).contains("the weight -1"));
    assert!(message(|_| Ok(vec![f64::NAN, 1.0])).contains("the weight NaN"));
    assert!(message(|_| Ok(vec![0.0, 0.0])).contains("no weight to any move"));
    assert!(
        message(|_| Err(Error::input("the model is missing"))).contains("the model is missing")
    );
}
