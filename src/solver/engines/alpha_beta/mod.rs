//! The search engine: puts a game's questions to the tree that suits it.

mod board_bounds;
mod combination;
mod company;
mod graphs;
mod sum;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::listed_boards::ListedBoards;
use crate::combined::{CombinedRules, Game, MoveKey, PositionKey};
use crate::game::company::Company;
use crate::game::{Board, BoardResult, Player, PointRule, Scoring};
use crate::search::{Advice, Bounds, Driver, Root, TranspositionTable};
use crate::solver::Oracle;
use crate::solver::solution::keeping_among;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::sync::locked;
use crate::support::text;
use combination::Combination;
use company::Companies;
use graphs::Graphs;
use sum::Terms;

pub(crate) use graphs::MOST_LOOPING_STATES;

/// What a search needs for each move that is waiting to be tried.
const BYTES_PER_MOVE: f64 = 64.0;
/// Putting more moves in order takes longer than trying them as they come.
const MOST_ORDERED_MOVES: usize = 256;

/// What the search keeps from one question to the next.
pub(crate) struct SearchTables {
    pub(crate) boards: Arc<ListedBoards>,
    graphs: Graphs,
    companies: Mutex<Companies>,
    /// For a lone sum that is not listed whole.
    terms: Option<Mutex<Terms>>,
    transpositions: TranspositionTable,
    /// The moves that searches have listed to fill it.
    pub(crate) work: u64,
}

impl SearchTables {
    pub(crate) fn new(boards: Arc<ListedBoards>, game: &Game, budget: &Budget) -> Result<Self> {
        let moves = game.width();
        budget.fit(moves * BYTES_PER_MOVE, || {
            format!("a search among the {} or so moves of a position", text::count(moves))
        })?;
        let sum = game.lone().filter(|board| boards.starts == [None] && Terms::suit(board));
        let terms = sum.map(|sum| Terms::new(sum, &budget.with_memory(budget.memory() / 2)));
        let terms = budget.unless_too_large(terms.transpose())?.flatten().map(Mutex::new);
        let graphs = Graphs::new(&boards, game);
        let transpositions = TranspositionTable::new(0)?;
        let companies = Mutex::default();
        let mut tables = Self { boards, graphs, companies, terms, transpositions, work: 0 };
        tables.transpositions = TranspositionTable::new(tables.spare_bytes(budget) / 8 * 7)?;
        Ok(tables)
    }

    /// Lists the small boards that can loop, which is worth it before a long search.
    pub(crate) fn with_loops(mut self, game: &Game, budget: &Budget) -> Result<Self> {
        if game.can_loop() {
            self.graphs.list_loops(game, &budget.with_memory(budget.memory() / 8))?;
        }
        Ok(self)
    }

    /// Lets the transposition table grow as far as another budget allows.
    pub(crate) fn fit(&mut self, budget: &Budget) {
        self.transpositions.set_limit(self.spare_bytes(budget) / 8 * 7);
    }

    /// What is left for the transposition table and the stacks.
    fn spare_bytes(&self, budget: &Budget) -> u64 {
        let terms = self.terms.as_ref().map_or(0, |terms| locked(terms).bytes());
        budget.memory().saturating_sub((self.boards.bytes() + self.graphs.bytes() + terms) as u64)
    }

    pub(crate) fn bytes(&self) -> usize {
        let graphs = self.graphs.bytes() + locked(&self.companies).bytes();
        self.boards.bytes() + graphs + self.transpositions.bytes()
    }

    /// The positions that it can remember.
    pub(crate) fn capacity(&self) -> u64 {
        self.transpositions.capacity()
    }

    /// Whether several searches can use it side by side.
    pub(crate) fn can_be_shared(&self) -> bool {
        self.terms.is_none()
    }

    /// With more than one thread, it must be the only search.
    pub(crate) fn search(&self, threads: usize, budget: &Budget) -> Search<'_> {
        let stacks = budget.with_memory(self.spare_bytes(budget) / 8);
        let driver = Driver::new(&self.transpositions, threads, &stacks);
        Search { driver, tables: self, budget: budget.clone() }
    }
}

pub(crate) struct Search<'a> {
    pub(crate) driver: Driver<'a>,
    tables: &'a SearchTables,
    budget: Budget,
}

impl Search<'_> {
    /// Whether a search is quick on this board alone without its being listed.
    pub(crate) fn is_made_for(board: &Board) -> bool {
        board.has_cuts() || Terms::suit(board)
    }

    /// The board of a lone game that has a tree of its own.
    fn alone(&self, rules: &CombinedRules, position: &PositionKey) -> Option<Board> {
        let has_tree = |board: &&Board| self.tables.terms.is_some() || board.has_cuts();
        rules.game().lone().filter(has_tree).filter(|_| self.tables.boards.starts == [None])?;
        Some(rules.board_at(0, position.boards[0]))
    }

    /// Whether the board is a sum with one large term, which has cuts.
    pub(crate) fn is_made_for_a_term(board: &Board) -> bool {
        sum::large_term(board).is_some()
    }

    /// The one open board that is not listed, its kind, and its company. A board without zugzwang is
    /// better off in a [`Combination`], which solves it alone at every position.
    fn in_company(
        &self,
        rules: &CombinedRules,
        position: &PositionKey,
    ) -> Result<Option<(Board, usize, Company)>> {
        let (SearchTables { boards, graphs, companies, .. }, game) = (self.tables, rules.game());
        let node = |(board, id)| boards.node(rules, board, id);
        let mut large = position.open_boards().filter(|&board| node(board).is_none());
        let suits = |board: &Board| board.has_cuts() && !board.is_zugzwang_free();
        let Some((at, id)) = large.next().filter(|it| suits(&game.boards()[it.0])) else {
            return Ok(None);
        };
        if large.next().is_some() || game.can_loop() {
            return Ok(None);
        }
        let (board, nodes) = (rules.board_at(at, id), position.open_boards().filter_map(node));
        let scoring = Some((&graphs.bounds[0][..], PointRule::new(&board, game.ending_in_play())));
        let company = locked(companies).at(&boards.dag, nodes.collect(), scoring, &self.budget)?;
        Ok(company.map(|company| (board, rules.kind_of(at), company)))
    }

    fn bounds(&self, rules: &CombinedRules, position: &PositionKey, player: Player) -> Bounds {
        let SearchTables { boards, graphs, .. } = self.tables;
        match self.alone(rules, position) {
            Some(_) => Bounds { least: -1, most: 1 },
            None => Combination::new((boards, graphs), rules, position, player).bounds(),
        }
    }

    /// Gives `ask` the question whether `player`, to move, can gain `target` or more. On a board
    /// alone that must be 0 or 1.
    fn with_root<T>(
        &mut self,
        rules: &CombinedRules,
        position: &PositionKey,
        (player, target): (Player, i32),
        ask: impl FnOnce(&mut Driver<'_>, &Root<'_>) -> Result<T>,
    ) -> Result<T> {
        let SearchTables { boards, graphs, terms, .. } = self.tables;
        let (board, mut terms) = (self.alone(rules, position), terms.as_ref().map(locked));
        let large;
        let own = match (&board, &mut terms) {
            (Some(board), Some(terms)) => {
                let (term, others) = sum::large_term(board).unzip();
                let company = others.map(|others| terms.company(&others, &self.budget));
                match term.zip(company.transpose()?.flatten()) {
                    Some((term, company)) => {
                        large = term;
                        let root = large.instance.root_in(company, player, 1);
                        root.map(|root| root.of_game(large.name()))
                    }
                    None => Some(Root::new(terms.tree(board, player, &self.budget)?, 1)),
                }
            }
            (Some(board), None) if target > 0 || board.scoring() == Scoring::LastMove => {
                board.instance.root(player, BoardResult::Won(player))
            }
            (Some(board), None) => board.instance.root(player, BoardResult::Drawn),
            (None, _) => match self.in_company(rules, position)? {
                Some((board, kind, company)) => {
                    large = board;
                    large.instance.root_in(company, player, target).map(|it| it.of_game(kind))
                }
                None => None,
            },
        };
        let general =
            || Root::new(Combination::new((boards, graphs), rules, position, player), target);
        ask(&mut self.driver, &own.unwrap_or_else(general))
    }

    /// Whether the player to move can gain `target` or more.
    fn reaches(
        &mut self,
        rules: &CombinedRules,
        position: &PositionKey,
        question: (Player, i32),
    ) -> Result<bool> {
        let open = position.open_boards().count() as i32;
        match (Bounds { least: -open, most: open }).reach(question.1) {
            Some(answer) => Ok(answer),
            None => self.with_root(rules, position, question, |driver, root| driver.answer(root)),
        }
    }

    /// The moves in the order in which a search would try them, which has proved the most of the first.
    fn in_order(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        target: i32,
    ) -> Result<Vec<MoveKey>> {
        let (mut moves, mut places) = (Vec::new(), FxHashMap::default());
        rules.moves(position, &mut moves);
        // A lone board without cuts has no order of its own.
        let has_order = rules.game().lone().is_none_or(Self::is_made_for);
        let can_fail = target > -(position.open_boards().count() as i32);
        let Some(player) =
            position.player.filter(|_| has_order && can_fail && moves.len() <= MOST_ORDERED_MOVES)
        else {
            return Ok(moves);
        };
        if let Advice::Try(keys) =
            self.with_root(rules, position, (player, target), |_, root| Ok(root.advice()))?
        {
            places.extend(keys.into_iter().zip(1..));
        }
        let mut placed = Vec::with_capacity(moves.len());
        for played in moves {
            self.budget.check()?;
            let next = rules.play(position, played);
            let reply =
                (player.opponent(), player.sign() * (next.lead - position.lead) - target + 1);
            let is_plain = places.is_empty();
            let place = |_: &mut Driver<'_>, root: &Root<'_>| {
                Ok(match is_plain.then(|| root.advice()) {
                    None => places.get(&root.key()).copied().unwrap_or(usize::MAX),
                    Some(Advice::Answer(true)) => usize::MAX,
                    Some(Advice::Answer(false)) => 0,
                    Some(Advice::Try(replies)) => replies.len(),
                })
            };
            placed.push(match next.player {
                Some(_) => (self.with_root(rules, &next, reply, place)?, played),
                None => (0, played),
            });
        }
        placed.sort_by_key(|&(place, _)| place);
        Ok(placed.into_iter().map(|(_, played)| played).collect())
    }
}

impl Oracle for Search<'_> {
    fn knows_distances(&self) -> bool {
        false
    }

    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32> {
        let Some(player) = position.player else { return Ok(position.lead) };
        let Bounds { mut least, mut most } = self.bounds(rules, position, player);
        // Where every board has a winner, margins go in steps of two.
        let is_decisive = |board: &Board| board.scoring() == Scoring::LastMove && !board.can_loop();
        let step = if rules.game().boards().iter().all(is_decisive) { 2 } else { 1 };
        while least < most {
            let target = least + ((most - least) / step / 2 + 1).min((most - least) / step) * step;
            if self.reaches(rules, position, (player, target))? {
                least = target;
            } else {
                most = target - step;
            }
        }
        Ok(position.lead + player.sign() * least)
    }

    fn secures(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        player: Player,
        margin: i32,
    ) -> Result<bool> {
        let needed = player.sign() * (margin - position.lead);
        let Some(mover) = position.player else { return Ok(needed <= 0) };
        if mover == player {
            return self.reaches(rules, position, (mover, needed));
        }
        Ok(!self.reaches(rules, position, (mover, 1 - needed))?)
    }

    /// The choice does not depend on what the table holds, and so not on the threads.
    fn best_move(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        margin: i32,
    ) -> Result<Option<MoveKey>> {
        let Some(player) = position.player else { return Ok(None) };
        let moves = self.in_order(rules, position, player.sign() * (margin - position.lead))?;
        Ok(keeping_among(self, rules, (position, moves), margin, 1)?.pop())
    }
}
