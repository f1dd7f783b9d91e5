//! Solving a game of many boards as a smaller one.
//!
//! Boards that cancel are taken away in pairs, and those that equal a constant go into the lead.
//! P-boards only put a point each on the last move, so a few of them stand for any number. What is
//! left is a position of another game, whose boards are reduced forms, and a solver of that answers.

mod forms;
mod oracle;

use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::engines::listed_boards::ListedBoards;
use super::engines::table::Plan;
use super::engines::{Precomputed, not_covered};
use super::{Detail, Oracle, Solver, locked};
use crate::combined::{CombinedRules, Game, MOST_BOARDS, PositionKey};
use crate::game::arena::StateId;
use crate::game::{Board, Player};
use crate::games::operators::dag::Dag;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::{GameDag, GameNode};
use crate::theory::heaps::bounded::{Heap, heaps_of};
use crate::theory::order::writing;
use forms::Forms;

pub(super) struct Cancellation {
    game: Game,
    /// Those that are left out are heaps.
    boards: Arc<ListedBoards>,
    forms: Vec<Forms>,
    /// Its positions are the forms, in the order of their copies.
    board: Board,
    allowance: f64,
    /// Whether a table of the whole game would fit, so that no remainder is too large.
    fits: bool,
    /// By the number of places for each kind of board, and last for forms.
    solvers: Mutex<FxHashMap<Vec<usize>, Solver>>,
}

/// What is left of a position, apart from the lead.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Remainder {
    forms: Vec<GameNode>,
    /// The kind and state of each heap that has no form.
    heaps: Vec<(usize, StateId)>,
    player: Player,
}

/// A position with its boards cancelled.
struct Cancelled {
    remainder: Remainder,
    lead: i32,
    /// Those beyond one more than the other boards. With so many, the last move is worth more than
    /// all the rest, and each further one goes to the winner.
    further_p_boards: usize,
}

impl Cancellation {
    /// `None` if a board may force a skip.
    pub(super) fn new(
        game: &Game,
        boards: Arc<ListedBoards>,
        allowance: f64,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let unlisted = Vec::from_iter(
            game.open_boards().filter(|&(at, _)| boards.starts[at].is_none()).map(|it| it.1),
        );
        if unlisted.iter().any(|board| heaps_of(board).is_none()) {
            return Ok(None);
        }
        let heaps =
            IndexSet::<_>::from_iter(unlisted.iter().filter_map(|it| Some(Heap::of(it)?.0)));
        let mut dag = GameDag::default();
        let forms = Forms::all(&boards, &Vec::from_iter(heaps), &mut dag, budget)?;
        if forms.is_empty() {
            return Ok(None);
        }
        let board = Board::new(
            "a reduced form",
            writing::as_list(&dag, &Vec::from_iter(dag.all().skip(1))),
        );
        let fits = unlisted.is_empty()
            && Plan::new(&boards.dag, &boards.roots(), budget.memory()).bytes()
                <= budget.memory() as f64;
        Ok(Some(Self {
            game: game.clone(),
            boards,
            forms,
            board,
            allowance,
            fits,
            solvers: Mutex::default(),
        }))
    }

    /// How many boards are left of its game.
    pub(super) fn boards_left(&self, budget: &Budget) -> Result<usize> {
        let rules = &mut CombinedRules::new(&self.game)?;
        let start = rules.start();
        let Remainder { forms, heaps, .. } = self.cancel(rules, &start, budget)?.remainder;
        Ok(forms.len() + heaps.len())
    }

    fn cancel(
        &self,
        rules: &CombinedRules,
        position: &PositionKey,
        budget: &Budget,
    ) -> Result<Cancelled> {
        budget.check()?;
        let mut states = Vec::from_iter(
            position.open_boards().map(|(board, id)| ((rules.kind_of(board), id), board)),
        );
        states.sort_unstable();
        'companies: for forms in &self.forms {
            let (mut known, mut heaps, mut p_boards) = (Vec::new(), Vec::new(), 0);
            for same in states.chunk_by(|one, next| one.0 == next.0) {
                let (state, board) = same[0];
                let form = match self
                    .boards
                    .node(rules, board, state.1)
                    .map(|it| forms.of_nodes[it.index()])
                {
                    Some(None) => continue 'companies,
                    Some(form) => form,
                    None if heaps_of(&self.game.boards()[board]).is_none() => {
                        return Err(not_covered());
                    }
                    None => Heap::of(&rules.board_at(board, state.1)).and_then(
                        |(heap, tokens, phase)| {
                            Some(*forms.of_heaps.get(&heap)?.get(tokens, phase))
                        },
                    ),
                };
                match form {
                    Some(form) if form.node == forms.p_board => p_boards += same.len(),
                    Some(form) => known.extend(std::iter::repeat_n(form, same.len())),
                    None => heaps.extend(std::iter::repeat_n(state, same.len())),
                }
            }
            let (mut left, lead) = forms.cancelled(known, budget);
            let few = p_boards.min(left.len() + heaps.len() + 1);
            left.extend(std::iter::repeat_n(forms.p_board, few));
            left.iter_mut().for_each(|form| *form = forms.copies[form.index()]);
            left.sort_unstable();
            let remainder =
                Remainder { forms: left, heaps, player: position.player.unwrap_or(Player::One) };
            return Ok(Cancelled {
                remainder,
                lead: position.lead + lead,
                further_p_boards: p_boards - few,
            });
        }
        Err(not_covered())
    }

    fn form(&self, form: GameNode) -> Board {
        Dag::at(&self.board, form.index() - 1)
    }

    /// What Player 1 gains on the remainder.
    fn solve(
        &self,
        rules: &CombinedRules,
        remainder: &Remainder,
        allowance: f64,
        budget: &Budget,
    ) -> Result<i32> {
        let kinds = Vec::from_iter((0..self.game.boards().len()).map(|board| rules.kind_of(board)));
        let mut groups = vec![Vec::new(); kinds.iter().max().map_or(0, |last| last + 1)];
        for &(kind, id) in &remainder.heaps {
            groups[kind]
                .push(rules.board_at(kinds.iter().position(|&it| it == kind).unwrap_or(0), id));
        }
        groups.push(remainder.forms.iter().rev().map(|&form| self.form(form)).collect());
        // Spare places let one solver, with its tables, serve while boards are finished.
        let spare = Vec::from_iter(
            groups
                .iter()
                .map(|it| if it.len() > 4 { it.len().next_power_of_two() } else { it.len() }),
        );
        let mut places = if spare.iter().sum::<usize>() <= MOST_BOARDS {
            spare
        } else {
            groups.iter().map(Vec::len).collect()
        };
        // A lone board would be played under another ending.
        let missing = 2_usize.saturating_sub(places.iter().sum());
        places[groups.len() - 1] += missing;
        let (mut starts, mut boards) = (Vec::new(), Vec::new());
        for (group, &places) in groups.iter().zip(&places) {
            let filler = group.last().unwrap_or(&self.board);
            for board in (0..places).map(|at| group.get(at)) {
                starts.push(board.unwrap_or(filler).clone());
                boards.push(board.cloned().unwrap_or_else(|| filler.finished()));
            }
        }
        let solver = {
            let mut solvers = locked(&self.solvers);
            let share = budget.memory() / 8 / solvers.len().max(1) as u64;
            solvers
                .iter()
                .filter(|(other, _)| **other != places)
                .for_each(|(_, it)| it.shrink_to(share));
            match solvers.entry(places) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => {
                    let game = Game::new(starts)?.with_ending(self.game.ending());
                    new.insert(Solver::without_cancelling(&game)).clone()
                }
            }
        };
        let position = solver.game().position(boards.into(), remainder.player.opponent(), 0);
        Ok(solver
            .answer(&[position], Detail::Margin, allowance, None, budget)?
            .swap_remove(0)?
            .margin)
    }
}

impl Precomputed for Cancellation {
    fn name(&self) -> &'static str {
        "reduced"
    }

    fn bytes(&self) -> usize {
        let solvers = locked(&self.solvers).values().map(Solver::bytes).sum::<u64>() as usize;
        self.boards.bytes() + 2 * self.forms.iter().map(Forms::bytes).sum::<usize>() + solvers
    }

    fn oracle<'a>(&'a self, budget: &'a Budget) -> Box<dyn Oracle + 'a> {
        Box::new(oracle::ByCancelling::new(self, budget))
    }
}
