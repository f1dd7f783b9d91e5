//! Random graphs with cycles: the engine against its reference, and the verifier against brute force.

use indexmap::IndexSet;

use crate::agents::{Agent, Cause};
use crate::combined::{CombinedRules, Ending, Game, Outcome, Position};
use crate::experiment::run::training::Plan;
use crate::game::{Board, BoardResult, MoveCode, Player, Rules, Scoring};
use crate::solver::tests::{plain_oracle, solve};
use crate::solver::{Engine, Solver};
use crate::support::budget::Budget;
use crate::support::random::Random;
use crate::verify::{Policy, Verdict, Verifier, follow_guarantees};

struct Graph {
    /// By node and player.
    moves: Vec<[Vec<MoveCode>; 2]>,
    /// By node; none if the last move wins.
    results: Vec<Option<BoardResult>>,
}

impl Rules for Graph {
    type State = usize;

    fn start(&self) -> usize {
        0
    }

    fn moves(&self, &node: &usize, player: Player, moves: &mut Vec<MoveCode>) {
        moves.extend(&self.moves[node][player.index()]);
    }

    fn play(&self, _: &usize, _: Player, to: MoveCode) -> usize {
        to as usize
    }

    fn scoring(&self) -> Scoring {
        if self.results.is_empty() { Scoring::LastMove } else { Scoring::Declared }
    }

    fn result(&self, &node: &usize, _: Player) -> Option<BoardResult> {
        self.results.get(node).copied().flatten()
    }

    fn can_loop(&self) -> bool {
        true
    }

    fn spell(&self, node: &usize) -> String {
        node.to_string()
    }

    fn move_name(&self, _: &usize, _: Player, to: MoveCode) -> String {
        format!("to {to}")
    }
}

/// Impartial or partisan, normal or misère, and decided by the last move or by results.
fn graph(nodes: usize, random: &mut Random) -> Board {
    let [is_impartial, is_misere, declares] = [3, 3, 2].map(|odds| random.below(odds) == 0);
    let mut targets = |least: usize| {
        let count = least + random.below(3);
        Vec::from_iter(IndexSet::<_>::from_iter(
            (0..count).map(|_| random.below(nodes) as MoveCode),
        ))
    };
    let of_node = |node| {
        let own = targets(usize::from(node == 0));
        [own.clone(), if is_impartial { own } else { targets(usize::from(node == 0)) }]
    };
    let moves = (0..nodes).map(of_node).collect();
    let ends = [BoardResult::Won(Player::One), BoardResult::Won(Player::Two), BoardResult::Drawn];
    let result = |node| ends.get(random.below(8)).copied().filter(|_| node > 0);
    let results = (0..nodes).filter(|_| declares).map(result).collect();
    let board = Board::new("graph", Graph { moves, results });
    if is_misere { board.misere() } else { board }
}

/// Up to three graphs, often with a twin, beside up to two other boards.
fn combination(most_graphs: usize, random: &mut Random) -> Game {
    const OTHERS: [&str; 8] =
        ["nim(2)", "poison(3)", "tic", "domineering(2,3)", "2", "-1/2", "dud", "forfeit(*)"];
    let mut boards =
        Vec::from_iter((0..=random.below(most_graphs)).map(|_| graph(2 + random.below(6), random)));
    boards.extend((boards.len() < most_graphs && random.below(3) == 0).then(|| boards[0].clone()));
    for _ in 0..random.below(3) {
        boards
            .push(OTHERS[random.below(OTHERS.len())].parse::<Game>().unwrap().boards()[0].clone());
    }
    Game::new(boards).unwrap().with_ending(Ending::NAMES[random.below(2)].1)
}

fn positions(game: &Game, most: usize) -> IndexSet<Position> {
    let (mut found, mut done) = (IndexSet::from([game.start()]), 0);
    while let Some(position) = found.get_index(done).filter(|_| found.len() < most).cloned() {
        found.extend(position.legal_moves().unwrap().iter().map(|it| position.play(it).unwrap()));
        done += 1;
    }
    found
}

#[test]
fn the_engine_has_the_margins_and_distances_of_value_iteration() {
    let (budget, random, mut longest) = (&Budget::default(), &mut Random::new(2014), 0);
    for round in 0..600 {
        let game = &combination(3, random);
        let (table, mut plain) =
            (Solver::new(game).tablebase(budget).unwrap(), plain_oracle(game, budget));
        let rules = &mut CombinedRules::new(game).unwrap();
        for position in positions(game, 300) {
            let key = rules.key(&position);
            let expected = plain.value(rules, &key).unwrap();
            assert_eq!(table.find(rules, &key), Some(expected), "round {round}: {position}");
            longest = longest.max(expected.distance);
        }
        // The line reaches the margin after just the distance, and ends or comes back as it says.
        let solved = solve(game, Engine::Auto, budget).unwrap();
        let after = |moves: usize| game.start().after(&solved.line[..moves].join(", ")).unwrap();
        let first = (0..=solved.line.len()).position(|moves| after(moves).lead() == solved.margin);
        assert_eq!(first.map(|moves| moves as u32), solved.distance, "round {round}");
        let end = after(solved.line.len());
        assert_eq!(end.lead(), solved.margin, "round {round}");
        assert_eq!(solved.line_cycle.map(after), end.player().map(|_| end), "round {round}");
    }
    assert!(longest > 10);
}

/// One solver answers for all positions, so a provisional answer that it kept would show.
#[test]
fn the_search_has_the_margins_of_retrograde_analysis() {
    let (budget, random) = (&Budget::default(), &mut Random::new(1953));
    for round in 0..400 {
        let game = &match round % 4 {
            0 => Game::new([graph(60, random), graph(20, random)]).unwrap(),
            _ => combination(3, random),
        };
        let positions = Vec::from_iter(positions(game, 200));
        let [search, table] = [Engine::Search, Engine::Retrograde].map(|engine| {
            Solver::new(game).with_engine(engine).margins(&positions, budget).unwrap()
        });
        assert_eq!(search, table, "round {round}");
    }
}

#[test]
fn perfect_play_is_sound_and_every_refutation_is_a_game_that_can_be_played() {
    let (budget, random, mut cycles) = (&Budget::default(), &mut Random::new(1), 0);
    for round in 0..300 {
        let game = &combination(2, random);
        let verifier = Verifier::within(game, budget).unwrap();
        let verify = |policy| verifier.verify_within(&policy, 1, budget).unwrap();
        assert_eq!(verify(Policy::perfect()).verdict, Verdict::Sound, "round {round}");
        let [random, follow] = [Policy::random(), Policy::follow()].map(verify);
        assert_eq!(follow.guaranteed, follow_guarantees(game, budget).ok(), "round {round}");
        for found in [random, follow] {
            let is_beatable = found.guaranteed.is_some_and(|[first, second]| first != second);
            assert_eq!(found.refutation.is_some(), is_beatable, "round {round}");
            let Some(lost) = found.refutation else { continue };
            let names = Vec::from_iter(lost.steps.iter().map(|step| step.name.as_str()));
            let after = |moves: usize| game.start().after(&names[..moves].join(", ")).unwrap();
            let (end, seat) = (after(names.len()), Player::BOTH[usize::from(lost.seat) - 1]);
            assert_eq!(lost.outcome, Outcome::of_margin(end.lead()), "round {round}");
            assert!(lost.outcome.value_for(seat) < found.true_outcome.unwrap().value_for(seat));
            assert_eq!(lost.cycle.map(after), end.player().map(|_| end), "round {round}");
            assert_eq!(lost.steps[lost.mistake].player, lost.seat, "round {round}");
            assert!(!lost.right_moves.contains(&lost.steps[lost.mistake].name), "round {round}");
            cycles += usize::from(lost.no_progress);
        }
    }
    assert!(cycles > 10);
}

/// Player 1's expected result, when each position has these moves and each is as likely.
fn expected(positions: &IndexSet<Position>, links: &[Vec<usize>]) -> f64 {
    let mut values = Vec::from_iter(positions.iter().map(|it| f64::from(it.lead().signum())));
    for _ in 0..1000 {
        for (at, links) in links.iter().enumerate().filter(|(_, links)| !links.is_empty()) {
            values[at] = links.iter().map(|&next| values[next]).sum::<f64>() / links.len() as f64;
        }
    }
    values[0]
}

#[test]
fn the_figures_of_random_play_are_those_of_trying_every_opponent() {
    let (budget, random, mut fractions) = (&Budget::default(), &mut Random::new(1), 0);
    for round in 0..300 {
        let game = Game::new([graph(5, random)]).unwrap();
        let open = game.boards()[0].parse_state("0").unwrap();
        let start = game.position([open].into(), Player::Two, [0, 0, 1, -1][round % 4]);
        let positions = positions(start.as_game(), usize::MAX);
        let links = Vec::from_iter(positions.iter().map(|position| {
            let after =
                position.legal_moves().unwrap().into_iter().map(|it| position.play(&it).unwrap());
            Vec::from_iter(after.map(|next| positions.get_index_of(&next).unwrap()))
        }));
        let verifier = Verifier::within(start.as_game(), budget).unwrap();
        let found = verifier.verify_within(&Policy::random(), 1, budget).unwrap();
        let earned = found.self_play.wins - found.self_play.losses;
        assert!((earned - expected(&positions, &links)).abs() < 3e-6, "round {round}");
        for opponent in Player::BOTH {
            let own = |at: usize| positions[at].player() == Some(opponent);
            let strategies: usize =
                (0..links.len()).filter(|&at| own(at)).map(|at| links[at].len()).product();
            let earned = (0..strategies).map(|mut number| {
                let mut fixed = links.clone();
                for (_, links) in fixed.iter_mut().enumerate().filter(|&(at, _)| own(at)) {
                    (*links, number) = (vec![links[number % links.len()]], number / links.len());
                }
                f64::from(opponent.sign()) * expected(&positions, &fixed)
            });
            let best = earned.fold(-1.0, f64::max);
            assert!(
                (found.best_response.unwrap()[opponent.index()] - best).abs() < 2e-6,
                "round {round}"
            );
            fractions += usize::from((best - best.round()).abs() > 0.01);
        }
    }
    assert!(fractions > 10);
}

#[test]
fn a_learner_that_keeps_its_win_but_circles_is_told_so_and_a_discount_mends_it() {
    // Player 1 wins by taking the heap, and passing keeps that win in hand.
    let (game, budget) = ("1 & dud".parse().unwrap(), &Budget::default());
    let verifier = Verifier::within(&game, budget).unwrap();
    let train = |settings: &[(&str, &str)]| {
        let agent = Agent::new("q", &[settings, &[("initial", "1"), ("epsilon", "1")]].concat());
        verifier.train_within(&agent.unwrap(), &Plan::new(50, 1), budget).unwrap()
    };
    let circling = train(&[]);
    assert_ne!(circling.verification.verdict, Verdict::Sound);
    assert_eq!(circling.verification.optimal_share, Some(1.0));
    assert_eq!(circling.diagnosis.unwrap().main_cause(), Some(Cause::NoProgress));
    assert_eq!(train(&[("discount", "0.9")]).verification.verdict, Verdict::Sound);
}
