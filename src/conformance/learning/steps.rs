//! The count of steps, and budgets in steps.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::*;
use crate::agents::{Amount, Method, Opponent, Training, UniformOpponent};
use crate::combined::Game;
use crate::game::{Board, MoveCode, Player, Rules, Size};

/// A heap from which one to three are taken, and which counts the moves made on it.
struct Counted(Arc<AtomicU64>);

impl Rules for Counted {
    type State = u64;

    fn start(&self) -> u64 {
        40
    }

    fn moves(&self, &heap: &u64, _: Player, moves: &mut Vec<MoveCode>) {
        moves.extend(1..=heap.min(3));
    }

    fn play(&self, heap: &u64, _: Player, taken: MoveCode) -> u64 {
        self.0.fetch_add(1, Ordering::Relaxed);
        heap - taken
    }

    fn spell(&self, heap: &u64) -> String {
        heap.to_string()
    }

    fn move_name(&self, _: &u64, _: Player, taken: MoveCode) -> String {
        format!("take {taken}")
    }

    /// So large that the move generator remembers nothing.
    fn size_estimate(&self, _: &u64) -> Size {
        Size::new(1e12, 3.0)
    }
}

/// The steps that a learner reports, and the calls that the rules saw.
fn steps_and_calls(text: &str, games: u64, against_random: bool, budget: &Budget) -> (u64, u64) {
    let calls = Arc::new(AtomicU64::new(0));
    let game = &Game::new([Board::new("counted", Counted(calls.clone()))]).unwrap();
    let Method::Learning(_, factory) = agent(&format!("{text} symmetry=false")).method else {
        panic!("{text} does not learn")
    };
    let (mut learner, task) = (factory(game, &[], 1, budget).unwrap(), &budget.task("test", None));
    let (amount, uniform) = (Amount::Games(games), &mut UniformOpponent);
    let opponent = against_random.then_some(uniform as &mut dyn Opponent);
    // A game without an observation of its own has been listed, to number its states.
    calls.store(0, Ordering::Relaxed);
    learner.pretrain(budget).unwrap();
    learner.train(&mut Training { game, amount, opponent, budget, task }).unwrap();
    (learner.cost().steps.unwrap(), calls.load(Ordering::Relaxed))
}

#[test]
fn steps_are_the_calls_of_the_rules_where_nothing_is_remembered() {
    // With no room for a table, every move of every game goes to the rules.
    let no_table = &budget().with_memory(0);
    for text in ["q", "menace", "bounds", "mcts", "mcts simulations=7 rollouts=3", "q pretrain=9"] {
        for against_random in [false, true] {
            let (steps, calls) = steps_and_calls(text, 50, against_random, no_table);
            assert!(steps == calls && steps >= 50 * 14, "{text}: {steps} steps, {calls} calls");
        }
    }
    // Nor does a first game meet a move twice.
    for text in ["q", "menace", "bounds"] {
        let (steps, calls) = steps_and_calls(text, 1, false, &budget());
        assert!(steps == calls && steps >= 14, "{text}: {steps} steps, {calls} calls");
    }
}

#[test]
fn ntuple_remembers_no_move_so_its_steps_are_always_the_calls_of_the_rules() {
    for text in ["ntuple", "ntuple starts=0 pretrain=9"] {
        for against_random in [false, true] {
            let (steps, calls) = steps_and_calls(text, 50, against_random, &budget());
            assert!(steps == calls && steps >= 50 * 14, "{text}: {steps} steps, {calls} calls");
        }
    }
}

#[test]
fn a_search_within_a_game_pays_for_every_call_of_the_rules() {
    let (steps, calls) = steps_and_calls("alphabeta", 1, false, &budget());
    assert!(steps >= calls && calls > 40, "{steps} steps, {calls} calls");
}

#[test]
fn a_remembered_move_costs_a_step_all_the_same() {
    let (steps, calls) = steps_and_calls("q", 1000, false, &budget());
    assert!(calls <= 2 * 3 * 40 && steps >= 1000 * 14, "{steps} steps, {calls} calls");
    // Every game has 9 moves, and so has a simulation from the start.
    let nine = verifier("copies(nim(1), 9)");
    for text in ["q", "menace", "bounds", "q symmetry=false opponent=perfect"] {
        assert_eq!(train(&nine, text, 100, 1).steps, Some(900), "{text}");
    }
    let searched = 9 + 3 * (1..=9).sum::<u64>();
    assert_eq!(train(&nine, "mcts solver=false simulations=3", 10, 1).steps, Some(10 * searched));
}

#[test]
fn a_games_own_playout_counts_its_moves() {
    let random = &mut crate::Random::new(1);
    let mut mean_length = |game: &str| {
        let mut rules = crate::combined::CombinedRules::new(&game.parse().unwrap()).unwrap();
        let start = rules.start();
        (0..4000).map(|_| rules.playout(&start, random).unwrap().1).sum::<u64>() as f64 / 4000.0
    };
    // Of the orders of nine cells, a game ends after 5 to 9 moves in these numbers.
    let ends = [1440.0 * 24.0, 5328.0 * 6.0, 47_952.0 * 2.0, 72_576.0, 127_872.0];
    let expected = (5..).zip(ends).map(|(moves, orders)| f64::from(moves) * orders).sum::<f64>();
    assert!((mean_length("tictactoe") - expected / 362_880.0).abs() < 0.07);
    assert_eq!(mean_length("hex(3)"), 9.0);
}

#[test]
fn a_budget_in_steps_ends_with_the_game_that_reaches_it() {
    let nine = verifier("copies(nim(1), 9)");
    let plan = Plan::in_steps(100, 1).with_checkpoints([1, 2, 45]);
    let costs = |text| {
        let run = nine.train_within(&agent(text), &plan, &budget()).unwrap();
        Vec::from_iter(
            run.checkpoints.iter().map(|at| (at.planned, at.episodes, at.steps.unwrap())),
        )
    };
    assert_eq!(costs("q"), [(1, 1, 9), (2, 1, 9), (45, 5, 45), (100, 12, 108)]);
    // Two games of one move on each of nine boards come first.
    assert_eq!(costs("q pretrain=2"), [(1, 0, 18), (2, 0, 18), (45, 3, 45), (100, 10, 108)]);
}

#[test]
fn a_learner_that_resigns_at_once_still_comes_to_the_end_of_its_steps() {
    let (resigning, plan) =
        (agent("menace empty=resign beads=1 starts=0 win=0"), Plan::in_steps(500, 1));
    let run = verifier("poison(4)")
        .train_within(&resigning, &plan.with_checkpoints([]), &budget())
        .unwrap();
    assert!(run.episodes == 500 && run.steps < Some(100));
}
