//! The verifier's figures.

use std::collections::HashMap;
use std::fmt::Write;

use super::*;
use crate::agents::{Baseline, Cause};
use crate::combined::{CombinedRules, Outcome, PositionKey};
use crate::game::Player;
use crate::support::random::Random;
use crate::verify::policy::Strategy;
use crate::verify::{Verdict, follow_guarantees};
use Outcome::{D, N, P};

/// With skips, misère boards, twins that start apart, and a lone game.
const SMALL_GAMES: [&str; 6] = [
    "domineering(3,1) & poison(3)",
    "poison(2) & poison(4) & tic",
    "misere(tic) & domineering(2,3)",
    "copies(tic, 2)",
    "{0|} & {|0} & cupcake(2)",
    "hexapawn",
];

/// Recursion over every history, with the rules alone.
struct Recursion {
    rules: CombinedRules,
    weights: HashMap<(String, String), f64>,
}

/// For one seat: the worst result, the expected one against the best opponent and against a random
/// one, and the fewest moves to a result below what is due.
type Seen = (i32, f64, f64, Option<usize>);

impl Recursion {
    fn look(&mut self, position: &PositionKey, seat: Player, due: i32) -> Seen {
        let Some(mover) = position.player else {
            let result = Outcome::of_margin(position.lead).value_for(seat);
            return (result, result.into(), result.into(), (result < due).then_some(0));
        };
        let (mut moves, mut after) = (Vec::new(), Vec::new());
        self.rules.moves(position, &mut moves);
        for played in moves {
            let key = (self.rules.spell(position), self.rules.move_name(position, played));
            let weight = if mover == seat { self.weights[&key] } else { 1.0 };
            if weight > 0.0 {
                let next = self.rules.play(position, played);
                after.push((weight, self.look(&next, seat, due)));
            }
        }
        let total: f64 = after.iter().map(|(weight, _)| weight).sum();
        let mean = |part: fn(&Seen) -> f64| {
            after.iter().map(|(weight, seen)| weight * part(seen) / total).sum()
        };
        let seen = || after.iter().map(|(_, seen)| seen);
        let against_best = if mover == seat {
            mean(|seen| seen.1)
        } else {
            seen().map(|seen| seen.1).fold(1.0, f64::min)
        };
        let shortest = seen().filter_map(|seen| seen.3).min().map(|moves| moves + 1);
        (seen().map(|seen| seen.0).min().unwrap(), against_best, mean(|seen| seen.2), shortest)
    }
}

#[test]
fn random_policies_get_the_figures_of_plain_recursion() {
    for (game, seed) in
        SMALL_GAMES.into_iter().flat_map(|game| (0..8).map(move |seed| (game, seed)))
    {
        let (verifier, random) = (verifier(game), &mut Random::new(seed));
        let (mut csv, mut weights) = ("position,move,weight\n".to_owned(), HashMap::new());
        for row in verifier.positions(&budget()).unwrap() {
            let blunders = random.below(8) < seed as usize;
            let weight = if row.optimal || blunders { 1.0 + random.below(3) as f64 } else { 0.0 };
            writeln!(csv, "{},{},{weight}", row.position, row.name).unwrap();
            weights.insert((row.position, row.name), weight);
        }
        let policy = read_policy(csv.as_bytes());
        let assessment = verifier.assess(policy.strategy(), None, 1, true, &budget()).unwrap();
        let found = assessment.verification;

        let mut recursion =
            Recursion { rules: CombinedRules::new(verifier.game()).unwrap(), weights };
        let (start, truth) = (recursion.rules.start(), verifier.true_outcome().unwrap());
        let [one, two] =
            Player::BOTH.map(|seat| recursion.look(&start, seat, truth.value_for(seat)));
        let guaranteed = [one.0, -two.0].map(Outcome::of_margin);
        assert_eq!(found.guaranteed, Some(guaranteed), "{game} {seed}");
        let ([first, second], rates) = (found.best_response.unwrap(), assessment.against_random);
        for difference in
            [first + two.1, second + one.1, rates.wins - rates.losses - (one.2 + two.2) / 2.0]
        {
            assert!(difference.abs() < 1e-9, "{game} {seed}");
        }
        let shortest = one.3.into_iter().chain(two.3).min();
        assert_eq!(
            found.refutation.map(|refutation| refutation.steps.len()),
            shortest,
            "{game} {seed}"
        );

        let query = &mut verifier.query(policy.strategy(), &budget()).unwrap();
        assert_eq!(
            crate::verify::exact::reachable_graph::probe(query, None, &budget()).unwrap().0,
            guaranteed,
            "{game} {seed}"
        );
    }
}

/// The exact shares of random Tic-Tac-Toe are 737/1260, 160/1260 and 363/1260.
#[test]
fn random_tictactoe_has_its_published_figures_with_and_without_symmetry() {
    let verifier = verifier("tictactoe");
    for policy in [Policy::random(), read_policy(b"position,move,weight\n")] {
        let found = verifier.verify_within(&policy, 1, &budget()).unwrap();
        assert_eq!(
            found.best_response.unwrap().map(|value| format!("{value:.6}")),
            ["0.994792", "0.924868"]
        );
        assert_eq!(
            [found.self_play.wins, found.self_play.draws].map(|share| (share * 1260e3).round()),
            [737e3, 160e3]
        );
        assert_eq!((found.conclusion, found.verdict), (Some(N), Verdict::Wrong));
    }
}

#[test]
fn a_learner_and_its_files_get_the_same_figures() {
    for game in SMALL_GAMES.into_iter().chain(["tictactoe & poison(2)"]) {
        let verifier = verifier(game);
        for text in ["q", "menace", "mcts symmetry=false", "menace seat=second", "perfect"] {
            let run = train(&verifier, text, 20, 1);
            let mut compact = Vec::new();
            verifier.write_policy_compact(&run.policy, &mut compact, &budget()).unwrap();
            for csv in [policy_csv(&verifier, &run.policy), compact] {
                let (own, read) = (
                    &run.verification,
                    verifier.verify_within(&read_policy(&csv), 1, &budget()).unwrap(),
                );
                assert_eq!(
                    (own.verdict, own.guaranteed),
                    (read.verdict, read.guaranteed),
                    "{game} {text}"
                );
                let figures = [own, &read].map(|found| {
                    [
                        found.best_response.unwrap().iter().sum(),
                        found.optimal_share.unwrap(),
                        found.self_play.wins,
                    ]
                });
                assert!(
                    (0..3).all(|at| (figures[0][at] - figures[1][at]).abs() < 1e-9),
                    "{game} {text}: {figures:?}"
                );
            }
        }
    }
}

#[test]
fn sampled_games_agree_with_the_exact_rates() {
    let verifier = verifier("hexapawn & poison(3) & poison(4)");
    let run = train(&verifier, "menace", 300, 1);
    let sampled = play(&verifier, [&run.policy; 2], 4000, 1);
    let exact = run.verification.self_play;
    assert!(
        (0.05..0.95).contains(&exact.wins) && (sampled.wins - exact.wins).abs() < 0.03,
        "{sampled:?} {exact:?}"
    );
}

#[test]
fn perfect_play_never_loses_a_drawn_game() {
    let run = train(&verifier("tictactoe"), "random", 1, 1);
    let against_perfect = run.checkpoints[0].against_perfect.unwrap();
    assert!(
        against_perfect.wins == 0.0 && against_perfect.draws > 0.0 && against_perfect.losses > 0.5
    );
}

#[test]
fn following_wins_theorem_one_but_not_every_game() {
    // On two heaps of 2, whoever finishes a heap in answer hands the other to the opponent.
    for (game, expected) in [("hexapawn & tictactoe", [N, N]), ("cupcake(2) & cupcake(2)", [D, D])]
    {
        assert_eq!(
            follow_guarantees(&game.parse().unwrap(), &budget()).unwrap(),
            expected,
            "{game}"
        );
    }
    let verifier = verifier("poison(2) & poison(3) & poison(3)");
    let found = verifier
        .assess(Strategy::Baseline(Baseline::Follow), None, 1, true, &budget())
        .unwrap()
        .verification;
    assert_eq!(found.guaranteed, Some(follow_guarantees(verifier.game(), &budget()).unwrap()));
    assert_eq!((found.true_outcome, found.guaranteed.unwrap()[0]), (Some(N), P));
    assert!(found.refutation.is_some());
}

#[test]
fn a_game_that_is_solved_but_not_listed_still_gets_a_verdict() {
    let small = Budget::default().with_memory(24 << 20);
    let verifier = Verifier::within(&"hexapawn & tictactoe".parse().unwrap(), &small).unwrap();
    let plan = Plan::new(10_000, 1).with_checkpoints([100]);
    let run = verifier.train_within(&agent("mcts"), &plan, &small).unwrap();
    assert!(run.verification.reason.unwrap().contains("listing"));
    assert_ne!(run.checkpoints[0].verdict, Verdict::Sound);
    assert_eq!(
        (run.verification.verdict, run.verification.best_response),
        (Verdict::Sound, Some([1.0, -1.0]))
    );

    let refutation =
        verifier.verify_within(&Policy::random(), 1, &small).unwrap().refutation.unwrap();
    assert!(
        !refutation.shortest
            && refutation.outcome < N
            && refutation.steps[0].name.starts_with("A:")
    );
}

/// Hex is a first-player win, which random play also suggests.
#[test]
fn a_game_that_only_search_solves_is_still_judged() {
    let verifier = verifier("hex(5)");
    let found = verifier.verify_within(&Policy::random(), 1, &budget()).unwrap();
    assert_eq!(
        (found.true_outcome, found.verdict, found.guaranteed, found.best_response),
        (Some(N), Verdict::Lucky, Some([P, N]), None)
    );
    let refutation = found.refutation.as_ref().unwrap();
    let blunder = &refutation.steps[refutation.mistake];
    assert_eq!((refutation.seat, blunder.player, blunder.outcome), (1, 1, P));
    assert!(!refutation.right_moves.is_empty() && !refutation.right_moves.contains(&blunder.name));

    let run = train(&verifier, "q", 0, 1);
    assert_eq!(run.diagnosis.unwrap().main_cause(), Some(Cause::NeverVisited));
    assert_eq!(run.checkpoints[0].against_perfect, None);
}

/// The table and the search must tell the same story about one game.
#[test]
fn a_defeat_is_annotated_alike_with_and_without_a_table() {
    let game = "copies(tictactoe, 2)".parse().unwrap();
    let table_engine = verifier("copies(tictactoe, 2)");
    let searched =
        Verifier::unsolved(&game).unwrap().valuing_positions(&budget().with_memory(1)).unwrap();
    assert!(searched.solver().is_err());
    let mut query = table_engine.query(Strategy::Baseline(Baseline::Random), &budget()).unwrap();
    let defeat = crate::verify::exact::reachable_graph::probe(&mut query, None, &budget())
        .unwrap()
        .1
        .unwrap();
    let [with, without] = [&table_engine, &searched].map(|verifier| {
        format!("{:?}", verifier.refute(defeat.seat, &defeat.line, &budget()).unwrap())
    });
    assert_eq!(with, without);
}

#[test]
fn threads_change_no_digit_of_a_verification() {
    // It has some 70,000 positions, which is enough for the passes to be shared.
    let verifier = verifier("hexapawn & tictactoe");
    for text in ["q", "menace symmetry=false", "random"] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let run = pool.install(|| train(&verifier, text, 3000, 1));
            (run.checkpoints, serde_json::to_string(&run.verification).unwrap())
        });
        assert_eq!(one, three, "{text}");
    }
}
