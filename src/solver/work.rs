//! Running an engine on a batch, with the tables that earlier questions have left.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::batch::Batch;
use super::engines::alpha_beta::SearchTables;
use super::engines::listed_boards::ListedBoards;
use super::engines::table_engine::TableEngine;
use super::engines::{Precomputed, values};
use super::memory::Memory;
use crate::combined::{CombinedRules, Game};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::sync::locked;
use crate::theory::dag::GameNode;
use crate::theory::order::Company;

/// With this many positions for each thread, the threads take a position each and do not share a search.
const POSITIONS_A_THREAD: usize = 16;
/// A step in working out a value takes as long as a search takes to list this many moves.
const MOVES_A_STEP: f64 = 5.0;
/// Before a listing with more moves is reduced, a search is tried for about as long as that would take.
const MOST_MOVES_REDUCED_AT_ONCE: usize = 8000;
const TRIAL_A_REDUCED_MOVE: f64 = 20.0;

/// The moves after which a search gives up.
#[derive(Clone, Copy)]
pub(super) enum Limit {
    InAll(f64),
    /// For each position anew.
    Each(f64),
}

/// Its methods take the batch's [envelope](Batch::envelope) as `game`.
pub(super) struct Work<'a> {
    pub(super) batch: &'a Batch<'a>,
    pub(super) memory: &'a Memory,
    began: Instant,
}

impl<'a> Work<'a> {
    pub(super) fn new(batch: &'a Batch<'a>, memory: &'a Memory) -> Self {
        Self { batch, memory, began: Instant::now() }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// Gives whether all is answered.
    pub(super) fn look_up_and_keep(
        &self,
        table: impl Precomputed + 'static,
        budget: &Budget,
    ) -> Result<bool> {
        let looked_up = self.batch.look_up(&table, budget);
        self.memory.keep_table(table);
        looked_up.map(|()| self.batch.is_done())
    }

    /// The same for an engine that covers every position, and fails only at a limit.
    pub(super) fn ask_and_keep(
        &self,
        engine: impl Precomputed + 'static,
        game: &Game,
        budget: &Budget,
    ) -> Result<()> {
        let rules = &mut CombinedRules::new(game)?;
        let asked =
            self.batch.ask_all((engine.oracle(budget).as_mut(), engine.name()), rules, budget);
        self.memory.keep_table(engine);
        asked
    }

    /// Answers by values. Gives `false` if the allowance runs out.
    pub(super) fn value(&self, allowance: f64, budget: &Budget) -> Result<bool> {
        self.memory.with_theory(budget, |theory| {
            theory.values.steps_left = (allowance / MOVES_A_STEP) as u64;
            for item in self.batch.open() {
                budget.check()?;
                match values::solve(item.position.as_game(), self.batch.detail, theory) {
                    Err(_) if theory.values.steps_left == 0 => return Ok(false),
                    found => self.batch.record(item, found?),
                }
            }
            Ok(true)
        })
    }

    /// See [`ListedBoards::nodes_in`].
    pub(super) fn nodes(
        &self,
        boards: &ListedBoards,
        game: &Game,
    ) -> Result<Vec<Option<Vec<GameNode>>>> {
        if boards.starts.iter().all(Option::is_none) {
            return Ok(vec![None; boards.starts.len()]);
        }
        let rules = &mut CombinedRules::new(game)?;
        let keys = self.batch.keys(rules);
        Ok(boards.nodes_in(rules, &keys))
    }

    /// An earlier listing that has the `wanted` boards of every open position.
    pub(super) fn kept_listing(
        &self,
        game: &Game,
        wanted: impl Fn(usize) -> bool,
    ) -> Result<Option<Arc<ListedBoards>>> {
        // A lone board is searched by its cuts only with a listing that leaves it out.
        let hides_cuts =
            |boards: &ListedBoards| matches!(boards.starts[..], [Some(_)]) && !wanted(0);
        for boards in self.memory.listings().into_iter().filter(|boards| !hides_cuts(boards)) {
            let mut nodes = self.nodes(&boards, game)?.into_iter().enumerate();
            if nodes
                .all(|(at, nodes)| nodes.is_some() || !wanted(at) && boards.company == Company::Any)
            {
                return Ok(Some(boards));
            }
        }
        Ok(None)
    }

    /// A listing of those `wanted` boards that fit half of the memory. It may answer the batch on the way.
    pub(super) fn list(
        &self,
        game: &Game,
        wanted: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> Result<Arc<ListedBoards>> {
        if let Some(boards) = self.kept_listing(game, &wanted)? {
            return Ok(boards);
        }
        self.memory.make_room(budget);
        // Another engine may have answered the last position meanwhile.
        let mut starts = self.batch.starts();
        starts.extend(starts.is_empty().then_some(game));
        let half = &budget.with_memory(budget.memory() / 2);
        let boards = Arc::new(ListedBoards::some(&starts, wanted, half)?);
        let moves = boards.dag.edges();
        if moves > MOST_MOVES_REDUCED_AT_ONCE && boards.effort(budget).is_some() {
            let trial = self.search(
                &boards,
                game,
                Limit::InAll(TRIAL_A_REDUCED_MOVE * moves as f64),
                budget,
            );
            if budget.unless_too_large(trial)? == Some(true) {
                return Ok(boards);
            }
            drop(self.memory.take_search(&boards));
        }
        // Another thread may be using the listing by now.
        Ok(Arc::try_unwrap(boards).map_or_else(
            |shared| shared,
            |boards| self.memory.keep_listing(boards.reduced(budget)),
        ))
    }

    /// Answers from a table. Every board must be listed.
    pub(super) fn fill_table(
        &self,
        boards: &Arc<ListedBoards>,
        game: &Game,
        budget: &Budget,
    ) -> Result<()> {
        self.memory.make_room(budget);
        let rules = &mut CombinedRules::new(game)?;
        let keys = self.batch.keys(rules);
        let mut engine = TableEngine::new(boards, rules, &keys, budget)?;
        self.batch.ask_all((&mut engine, "table"), rules, budget)?;
        engine.into_tablebase().into_iter().for_each(|table| self.memory.keep_table(table));
        Ok(())
    }

    fn with_search_tables<T>(
        &self,
        boards: &Arc<ListedBoards>,
        game: &Game,
        budget: &Budget,
        work: impl FnOnce(&mut SearchTables) -> T,
    ) -> Result<T> {
        let kept = self.memory.take_search(boards);
        self.memory.make_room(budget);
        let new = || SearchTables::new(Arc::clone(boards), game, budget)?.with_loops(game, budget);
        let mut tables = kept.map_or_else(new, Ok)?;
        tables.fit(budget);
        let found = work(&mut tables);
        self.memory.keep_search(tables);
        Ok(found)
    }

    /// The moves after which a search has long been forgetting what it proved. A small limit on
    /// memory is taken to ask for a quick answer too.
    pub(super) fn patience(
        &self,
        boards: &Arc<ListedBoards>,
        game: &Game,
        budget: &Budget,
    ) -> Result<f64> {
        let entries = self.with_search_tables(boards, game, budget, |tables| tables.capacity())?;
        Ok((entries * (entries / 500_000).clamp(20, 100)) as f64)
    }

    /// Answers by search. Gives `false` if it gives up.
    pub(super) fn search(
        &self,
        boards: &Arc<ListedBoards>,
        game: &Game,
        limit: Limit,
        budget: &Budget,
    ) -> Result<bool> {
        self.with_search_tables(boards, game, budget, |tables| {
            let (threads, spent) = (budget.threads(), AtomicU64::new(0));
            let is_many = self.batch.open().nth(POSITIONS_A_THREAD * threads).is_some();
            let (queue, has_stopped) = (Mutex::new(self.batch.open()), AtomicBool::new(false));
            let take_positions = |threads| {
                let (rules, mut search) =
                    (&mut CombinedRules::new(game)?, tables.search(threads, budget));
                let next = || locked(&queue).next().filter(|_| !has_stopped.load(Relaxed));
                for item in std::iter::from_fn(next) {
                    let allowed = match limit {
                        Limit::InAll(moves) => (moves as u64).saturating_sub(spent.load(Relaxed)),
                        Limit::Each(moves) => moves as u64,
                    };
                    let before = search.driver.moves();
                    search.driver.give_up_after(allowed);
                    let asked = self.batch.ask(item, (&mut search, "search"), rules, budget);
                    let moves = search.driver.moves() - before;
                    spent.fetch_add(moves, Relaxed);
                    if let Err(error) = asked {
                        has_stopped.store(true, Relaxed);
                        return if moves >= allowed { budget.check() } else { Err(error) };
                    }
                }
                Ok(())
            };
            let searched = match threads > 1 && is_many && tables.can_be_shared() {
                true => {
                    (0..threads).into_par_iter().with_max_len(1).try_for_each(|_| take_positions(1))
                }
                false => take_positions(threads),
            };
            let spent = spent.into_inner();
            tables.work += spent;
            self.memory.add_work(spent);
            searched.map(|()| self.batch.is_done())
        })?
    }
}
