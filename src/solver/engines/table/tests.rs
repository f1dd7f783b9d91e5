//! Every layout, instruction set and thread count against `plain`.

use proptest::prelude::*;

use super::{Instructions, Keep, Plan, Table};
use crate::combined::{CombinedRules, Game};
use crate::game::Player;
use crate::solver::engines::listed_boards::ListedBoards;
use crate::solver::engines::plain;
use crate::solver::tests::{games, seeded};
use crate::support::budget::Budget;
use crate::support::random::Random;

/// Compares the tables with `plain` along random games.
fn assert_tables_agree(game: &Game, random: &mut Random, scrambled: bool) {
    let budget = &Budget::default();
    let rules = &mut CombinedRules::new(game).unwrap();
    let compiled = ListedBoards::all(rules.game(), budget).unwrap();
    let mut plan = Plan::new(&compiled.dag, &compiled.roots(), budget.memory());
    if scrambled {
        plan.scramble(random);
    }
    let mut plain = plain::oracle(game, budget);
    for (name, instructions) in Instructions::available() {
        let table = Table::fill_plan(&plan, Keep::All, instructions, budget).unwrap();
        for _ in 0..8 {
            let (mut position, mut moves) = (rules.start(), Vec::new());
            while let Some(player) = position.player {
                let margin = position.lead
                    + table.margin(&compiled.nodes_at(rules, &position).unwrap(), player);
                assert_eq!(margin, plain.margin(rules, &position).unwrap(), "{game} by {name}");
                rules.moves(&position, &mut moves);
                position = rules.play(&position, moves[random.below(moves.len())]);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_layout_and_instruction_set_agrees_with_plain(game in games(), seed in any::<u64>()) {
        assert_tables_agree(&game, &mut Random::new(seed), true);
    }
}

#[test]
fn wide_cells_agree_with_plain() {
    let game =
        "copies(domineering(1,2), 2) & copies(poison(2), 3) & copies({0|*}, 2) & takeaway(3) & tic";
    (0..8)
        .for_each(|seed| assert_tables_agree(&game.parse().unwrap(), &mut Random::new(seed), true));
}

#[test]
fn layers_shared_between_threads_agree_with_one_thread() {
    let budget = &Budget::default();
    let game = "tictactoe & misere(hexapawn) & domineering(3,3) & poison(4)".parse().unwrap();
    let compiled = ListedBoards::all(&game, budget).unwrap();
    let plan = Plan::new(&compiled.dag, &compiled.roots(), budget.memory());
    let fill = |threads, instructions| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Table::fill_plan(&plan, Keep::All, instructions, budget).unwrap())
    };
    let available = Instructions::available();
    let expected = fill(1, available[0].1);
    let axes: Vec<_> = compiled.roots().iter().map(|roots| compiled.dag.reachable(roots)).collect();
    for (threads, (_, instructions)) in (2..).zip(available) {
        let (table, mut random) = (fill(threads, instructions), Random::new(1));
        for _ in 0..20_000 {
            let nodes: Vec<_> = axes.iter().map(|axis| axis[random.below(axis.len())]).collect();
            for player in Player::BOTH {
                assert_eq!(table.margin(&nodes, player), expected.margin(&nodes, player));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn reusing_the_cells_of_finished_layers_changes_no_value(piles in [20..200, 20..200], spare in 0..20_000_u64) {
        let budget = Budget::default();
        let game = format!("subtraction({}, [1,4]) & poison({}) & tic", piles[0], piles[1]).parse().unwrap();
        let compiled = ListedBoards::all(&game, &budget).unwrap();
        let plan = Plan::new(&compiled.dag, &compiled.roots(), budget.memory());
        let fill = |keep, budget| Table::fill_plan(&plan, keep, Instructions::chosen().unwrap(), &budget);
        let whole = fill(Keep::All, budget.clone()).unwrap();
        let mut tight = (0..).map(|more| budget.with_memory(plan.overhead() as u64 + spare + 500 * more));
        let reused = tight.find_map(|budget| fill(Keep::Deepest, budget).ok()).unwrap();
        let starts: Vec<_> = compiled.roots().concat();
        prop_assert!(reused.get(&starts, Player::One).is_some());
        for first in compiled.dag.reachable(&starts[..1]) {
            for second in compiled.dag.reachable(&starts[1..2]) {
                let nodes = [first, second, starts[2]];
                let kept = reused.get(&nodes, Player::Two);
                prop_assert!(kept.is_none() || kept == whole.get(&nodes, Player::Two));
            }
        }
    }
}
