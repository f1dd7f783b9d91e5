//! The n-tuple learner.

use super::saving::{resume, saved};
use super::*;
use crate::agents::{Amount, DynLearner, Method, PositionPolicy, Training};
use crate::combined::Game;
use crate::verify::Verdict;

/// A learner after some games, without the cost of judging it.
fn trained(game: &Game, text: &str, games: u64, seed: u64) -> Box<dyn DynLearner> {
    let Method::Learning(_, factory) = agent(text).method else { panic!("{text} does not learn") };
    let (budget, amount) = (&budget(), Amount::Games(games));
    let (mut learner, task) =
        (factory(game, &[], seed, budget).unwrap(), &budget.task("test", None));
    learner.pretrain(budget).unwrap();
    learner.train(&mut Training { game, amount, opponent: None, budget, task }).unwrap();
    learner
}

/// The values of the moves in the position that some moves lead to, from least to greatest.
fn values(policy: &dyn PositionPolicy, game: &Game, moves: &str) -> Vec<f64> {
    let priors = policy.priors(&[game.start().after(moves).unwrap()], &budget()).unwrap();
    let mut values = Vec::from_iter(priors[0].values.iter().flatten().copied());
    values.sort_by(f64::total_cmp);
    assert!(values.first() < values.last(), "nothing was learned of {game} after {moves}");
    values
}

/// Its share of wins over both seats, in games against random play.
fn wins(game: &str, games: u64, seed: u64) -> f64 {
    let game = &game.parse().unwrap();
    let own =
        Policy(crate::verify::policy::Origin::Learned(trained(game, "ntuple", games, seed).into()));
    let (verifier, random) = (&Verifier::unsolved(game).unwrap(), &Policy::random());
    let play = |players| play(verifier, players, 100, seed);
    (play([&own, random]).wins + play([random, &own]).losses) / 2.0
}

#[test]
fn a_few_games_teach_it_to_beat_random_play_where_a_table_would_learn_nothing() {
    for (game, games) in [("hex(5)", 400), ("connect(6,7,4) & hex(4)", 2500)] {
        let [before, after] = [0, games].map(|games| wins(game, games, 1));
        assert!(before < 0.8 && after > 0.85, "{game}: from {before} to {after}");
    }
}

/// The first game has skips: a value seen from the wrong side would never be sound there.
#[test]
fn it_becomes_sound_on_small_games() {
    for game in ["domineering(4,1) & cupcake(7)", "hexapawn & poison(4)"] {
        let verifier = verifier(game);
        for settings in ["symmetry=true", "symmetry=false", "reward=margin"] {
            let plan = Plan::new(10_000, 1).with_checkpoints((0..10_000).step_by(250));
            let learner = agent(&format!("ntuple stop=sound {settings}"));
            let run = verifier.train_within(&learner, &plan, &budget()).unwrap();
            assert_eq!(run.verification.verdict, Verdict::Sound, "{settings} on {game}");
            assert!(run.episodes > 0, "{settings} on {game}");
        }
    }
}

/// Most positions of Nim are won, so the lost ones soon lie where the tanh is flat, on its wrong side.
#[test]
fn a_confident_mistake_is_unlearned() {
    let verifier = verifier("nim(1,2,3)");
    for seed in 1..=3 {
        let run = train(&verifier, "ntuple tuples_only=true", 40_000, seed);
        assert_eq!(run.verification.verdict, Verdict::Sound, "seed {seed}");
    }
}

/// No sum over single cells can tell who wins Nim.
#[test]
fn in_a_small_game_it_learns_what_its_tuples_cannot_express() {
    let verifier = verifier("nim(3,4,5)");
    for only in [false, true] {
        let run = train(&verifier, &format!("ntuple tuples=0 tuples_only={only}"), 5000, 1);
        assert_eq!(run.verification.verdict == Verdict::Sound, !only);
    }
}

/// The figures are those that the release which saved it gave.
#[test]
fn a_network_saved_without_weights_for_positions_plays_as_it_did() {
    let json = include_str!("../../../tests/fixtures/ntuple-without-positions.json");
    let run = resume(&verifier("nim(2,3) & poison(3)"), json, 0, &budget()).unwrap();
    let values = [0.32993, -0.190954, -0.552508, -0.631116, -0.802822, -0.040094, 0.771716];
    assert_eq!(Vec::from_iter(run.openings.iter().flat_map(|opening| opening.learned)), values);
    assert_eq!(run.verification.optimal_share, Some(0.886_792_452_83));
}

#[test]
#[ignore = "takes minutes"]
fn slow_its_defaults_win_nine_games_in_ten_against_random_play() {
    for game in ["hex(7)", "kalah(6,4)", "connect(6,7,4)", "connect(6,7,4) & hex(5)"] {
        for seed in 1..=5 {
            let wins = wins(game, 50_000, seed);
            assert!(wins >= 0.9, "{game}, seed {seed}: {wins}");
        }
    }
}

#[test]
fn images_of_a_position_have_equal_values_just_under_symmetry() {
    for (game, moves, image) in [
        ("connect(4,5,4)", "drop a, drop b", "drop e, drop d"),
        ("hex(4)", "a2", "d3"),
        ("tictactoe", "a1, b1", "c3, c2"),
        ("tictactoe & poison(3) & tictactoe", "A:a1, C:a2", "C:c3, A:b1"),
    ] {
        let game = &game.parse().unwrap();
        for symmetry in [true, false] {
            let learner = trained(game, &format!("ntuple symmetry={symmetry}"), 30, 1);
            let [own, other] = [moves, image].map(|moves| values(learner.as_ref(), game, moves));
            assert_eq!(own == other, symmetry, "{game}");
        }
    }
}

#[test]
fn a_resumed_network_equals_an_unbroken_one() {
    let verifier = verifier("hexapawn & poison(3)");
    let opponent = file(&policy_csv(&verifier, &Policy::perfect()));
    let against_file = format!("opponent={}", opponent.path().display());
    for settings in
        ["schedule=linear span=50", "pretrain=10 reward=margin", "opponent=perfect", &against_file]
    {
        let run = |games| saved(&train(&verifier, &format!("ntuple {settings}"), games, 7));
        let resumed = resume(&verifier, &run(31), 39, &budget()).unwrap();
        assert!(saved(&resumed) == run(70), "{settings}");
    }
}

#[test]
fn a_network_that_is_damaged_reshaped_or_too_large_is_refused() {
    let verifier = verifier("tictactoe");
    let [with_positions, json] =
        ["ntuple", "ntuple tuples_only=true"].map(|text| saved(&train(&verifier, text, 10, 1)));
    let (start, end) = json.split_at(json.len() - 403);
    for (json, cause) in [
        (format!("{start}\"}}"), "network is damaged"),
        (format!("{}\"}}", &with_positions[..with_positions.len() - 19]), "network is damaged"),
        (format!("{start}{}{}", "/".repeat(64), &end[64..]), "network is damaged"),
        (json.replace("\"length\":8", "\"length\":5"), "other tuples"),
    ] {
        let message = resume(&verifier, &json, 1, &budget()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let message = resume(&verifier, &json, 1, &budget().with_memory(100_000)).unwrap_err();
    assert!(message.to_string().contains("an n-tuple network of"), "{message}");
}

#[test]
fn a_board_alone_teaches_it_to_play_that_board_once_the_other_is_lost() {
    let game: Game = "cupcake(20) & nim(1)".parse().unwrap();
    let learner = trained(&game, "ntuple pretrain=1000", 0, 1);
    // Leaving a multiple of three wins at Cupcake.
    for (moves, weights) in [("B:take 1", [0.0, 1.0]), ("A:take 1, B:take 1", [1.0, 0.0])] {
        let position = game.start().after(moves).unwrap();
        assert_eq!(learner.weights(&[position], &budget()).unwrap(), [weights], "{moves}");
    }
}

#[test]
fn a_position_keeps_its_values_in_a_larger_or_smaller_game() {
    for (own, own_moves, other, other_moves) in [
        ("cupcake(9)", "take 1", "cupcake(12)", "take 1, take 1, take 2"),
        ("cupcake(9)", "take 1, take 1, take 2", "cupcake(6)", "take 1"),
        ("poison(5) & tictactoe", "B:a1", "tictactoe & poison(7)", "A:a1, B:take 1, B:take 1"),
    ] {
        let [own, other] = [own, other].map(|game| game.parse::<Game>().unwrap());
        let learner = trained(&own, "ntuple", 100, 1);
        let adapted = learner.adapted_to(&other).unwrap().unwrap();
        let expected = values(learner.as_ref(), &own, own_moves);
        assert_eq!(values(adapted.as_ref(), &other, other_moves), expected, "{other}");
    }
}

#[test]
fn it_plays_larger_boards_of_its_family_and_refuses_others() {
    for (own, larger, foreign) in [
        ("kalah(3,2)", "kalah(4,3)", "cupcake(3)"),
        ("connect(4,4,3)", "connect(5,6,3)", "connect(4,4,3) & connect(4,4,3)"),
    ] {
        let [own, larger, foreign] = [own, larger, foreign].map(|game| game.parse().unwrap());
        let learner = trained(&own, "ntuple", 50, 1);
        values(learner.adapted_to(&larger).unwrap().unwrap().as_ref(), &larger, "");
        let message = learner.adapted_to(&foreign).err().unwrap().to_string();
        assert!(message.contains("has no place for"), "{message}");
    }
}
