//! The choice of engine, for every question. All of its thresholds are in this folder.
//!
//! Work is counted in the moves that a search lists, each of which takes some 40 ns. What a search
//! will cost cannot be foreseen, but what listing a board or filling a table will cost can. So a
//! search is tried before each of those, for about as long as it would take.

mod many_boards;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::batch::{self, Batch};
use super::engines::alpha_beta::{MOST_LOOPING_STATES, Search};
use super::engines::listed_boards::ListedBoards;
use super::engines::periodic::Periodic;
use super::engines::plain;
use super::engines::table::{Plan, Table};
use super::memory::Memory;
use super::work::{Limit, Work};
use super::{Engine, Tablebase};
use crate::combined::{CombinedRules, Game};
use crate::game::{Board, Size};
use crate::games::operators::Operator;
use crate::support::budget::Budget;
use crate::support::error::{Error, ErrorKind, Remedy, Result};
use crate::support::text;
use crate::theory::has_formula;
use crate::theory::heaps::bounded::Heap;

// Values.
/// A lone game with fewer moves in all of its positions is left to the other engines.
const FEWEST_MOVES_FOR_VALUES: f64 = 1e5;
/// On one thread, values and a search take turns. These are the first turn of values, what the
/// search gets in proportion, and how the turns grow.
const FIRST_TURN: f64 = 3e5;
const SEARCH_SHARE: f64 = 2.0;
const TURN_GROWTH: f64 = 1.2;

// Periods.
/// Below this product of the heaps' sizes, listing them all is cheaper than finding their period.
const FEWEST_PERIODIC_SIZES: f64 = 1e4;

// Retrograde analysis.
/// Positions share a table if none has more than this many times the states of another.
const WIDEST_RETROGRADE_GROUP: f64 = 16.0;

// Listing.
/// A board with more states than this is searched by its rules rather than listed.
const MOST_LISTED_STATES: f64 = 3e7;
/// The same for a lone board, where listing saves nothing later.
const MOST_LISTED_STATES_ALONE: f64 = 1e5;
/// A board with fewer moves in all is listed without a trial.
const QUICK_LISTING: f64 = 1e6;
/// What any new listing costs, beside its moves.
const SETTING_UP: f64 = 1e4;

// Tables.
/// A table that takes less work is filled without a trial.
const QUICK_TABLE: f64 = 7.5e5;
const NANOSECONDS_A_MOVE: f64 = 40.0;
/// A table of the whole game is made once the questions have cost as much. Each costs this much
/// beside its search, and the table this much for each move of its boards.
const WORK_A_QUESTION: u64 = 100;
const WORK_A_LISTED_MOVE: f64 = 4.0;

// Giving up.
/// Alpha-beta visits about this power of the positions, with a game's cuts and without.
const GUIDED_EXPONENT: f64 = 0.45;
const UNGUIDED_EXPONENT: f64 = 0.65;
/// The trial before a table that does not fit: shorter still under a small memory limit.
const MOST_MOVES_WITHOUT_ROOM: f64 = 1e8;
const BYTES_A_MOVE_WITHOUT_ROOM: f64 = 4.0;
/// The estimate can be far too high, so no game is refused before a search has had some seconds:
/// by the most positions that it is expected to visit, and one for so many bytes of memory.
const LAST_TRIAL: [(f64, f64); 3] = [(1e8, 20.0), (1e12, 5.0), (f64::INFINITY, 1.0)];
/// Proof-number search visits far fewer, and slowly. One margin gets this trial, up to so many positions.
const COSTLY_TRIAL: (f64, f64) = (1e31, 180.0);
const BYTES_A_SECOND: f64 = 4e6;
/// In place of that where the clock must not count. Cuts decide some huge boards almost at once,
/// but may be slow on each position.
const LAST_TRIAL_MOVES: f64 = 5e3;

/// One question on its way through the engines. Each method gives whether all is answered: it gives
/// `false` when it does not apply or its `allowance` of work runs out, and fails at any other limit.
pub(super) struct Selection<'a> {
    work: Work<'a>,
    /// See [`Batch::envelope`].
    game: Game,
    /// See [`Batch::sizes`].
    sizes: Vec<Size>,
}

/// Answers the open positions of a batch, which are of the game that begins at `start`.
pub(super) fn answer(
    (batch, memory): (&Batch<'_>, &Memory),
    start: &Game,
    engine: Engine,
    allowance: f64,
    budget: &Budget,
) -> Result<()> {
    for table in memory.tables() {
        batch.look_up(table.as_ref(), budget)?;
    }
    let Some(game) = batch.envelope() else { return Ok(()) };
    let sizes = batch.sizes(&game, start);
    let selection = Selection { work: Work::new(batch, memory), game, sizes };
    match selection.by(engine, allowance, budget)? {
        true => Ok(()),
        false => Err(Error::limit(format!("{start} was not solved in the work that was allowed"))),
    }
}

/// A table of all that follows from `start`, if that takes no more than `allowance`.
pub(super) fn whole_table(
    start: &Game,
    memory: &Memory,
    allowance: f64,
    budget: &Budget,
) -> Result<Option<Arc<Tablebase>>> {
    let moves: f64 = start.boards().iter().map(|board| board.size().moves_in_all()).sum();
    let is_unknown = |board: &Board| board.size().states == 0.0 && allowance.is_finite();
    if WORK_A_LISTED_MOVE * moves > allowance || start.boards().iter().any(is_unknown) {
        return Ok(None);
    }
    memory.make_room(budget);
    let table = Arc::new(if start.can_loop() {
        Tablebase::retrograde(&[start], budget)?
    } else {
        let boards = ListedBoards::all(start, budget)?;
        let cost = || Plan::new(&boards.dag, &boards.roots(), budget.memory()).cost();
        if allowance.is_finite() && cost() / NANOSECONDS_A_MOVE > allowance {
            return Ok(None);
        }
        let table = Table::fill(&boards.dag, &boards.roots(), budget)?;
        Tablebase::dense(Arc::new(boards), table)
    });
    memory.set_whole(Some(Arc::clone(&table)));
    Ok(Some(table))
}

/// Counts some more questions, and makes a table of the whole game once that would have been as cheap.
pub(super) fn count_questions(
    count: usize,
    (start, memory): (&Game, &Memory),
    budget: &Budget,
) -> Result<()> {
    let work = memory.add_work(count as u64 * WORK_A_QUESTION);
    // Trying at each doubling wastes no more than the last try.
    let is_due = work > WORK_A_QUESTION && work > 2 * memory.work_at_last_try.load(Relaxed);
    if is_due && !start.can_loop() && memory.with_whole(|_| Some(())).is_none() {
        memory.work_at_last_try.store(work, Relaxed);
        let half = &budget.with_memory(budget.memory() / 2);
        budget.unless_too_large(whole_table(start, memory, work as f64, half))?;
    }
    Ok(())
}

impl Selection<'_> {
    fn by(&self, engine: Engine, allowance: f64, budget: &Budget) -> Result<bool> {
        let Self { work, game, .. } = self;
        match engine {
            Engine::Auto => return self.by_any_engine(allowance, budget),
            Engine::Plain => {
                let (rules, mut oracle) =
                    (&mut CombinedRules::new(game)?, plain::oracle(game, budget));
                work.batch.ask_all((oracle.as_mut(), "plain"), rules, budget)?;
            }
            Engine::Retrograde => self.by_retrograde_analysis(budget)?,
            Engine::Table => {
                let boards = ListedBoards::required(&work.batch.starts(), |_| true, budget)?;
                work.fill_table(&Arc::new(boards.reduced(budget)), game, budget)?;
            }
            Engine::Search => {
                if let Some(boards) = self.list(f64::INFINITY, budget)? {
                    work.search(&boards, game, Limit::Each(f64::INFINITY), budget)?;
                }
            }
        }
        Ok(true)
    }

    fn by_any_engine(&self, allowance: f64, budget: &Budget) -> Result<bool> {
        if self.game.can_loop() {
            return self.by_table_or_search_with_loops(allowance, budget);
        }
        if self.by_theory_of_combinations(allowance, budget)? {
            return Ok(true);
        }
        let Some(board) = self.game.lone().filter(|board| board.is_normal() && suits_values(board))
        else {
            return self.by_period_table_or_search(allowance, budget);
        };
        // Values are far quicker on a board that soon falls apart, and a search on one that does not.
        let is_unclear =
            board.operator().is_none() && !has_formula(board) || Search::is_made_for_a_term(board);
        if is_unclear
            && let Some(is_done) = budget.unless_too_large(self.contest(allowance, budget))?
        {
            return Ok(is_done);
        }
        // A canonical form can be out of reach where a search for the winner alone is not.
        match self.work.value(allowance, budget) {
            Ok(false) => self.by_period_table_or_search(allowance, budget),
            Err(error) => self.by_period_table_or_search(allowance, budget).map_err(|_| error),
            done => done,
        }
    }

    /// Values against the other engines, with half of the memory each: at once, or else in turns.
    fn contest(&self, allowance: f64, budget: &Budget) -> Result<bool> {
        let by_values = |turn, budget: &Budget| self.work.value(turn, budget);
        let by_search = |turn, budget: &Budget| self.by_period_table_or_search(turn, budget);
        if budget.threads() > 1 {
            return budget.race(|it| by_values(allowance, it), |it| by_search(allowance, it));
        }
        let half = &budget.with_memory(budget.memory() / 2);
        let (mut turn, mut left) = (FIRST_TURN, allowance);
        while left > 0.0 {
            if by_values(turn, half)? || by_search(SEARCH_SHARE * turn, half)? {
                return Ok(true);
            }
            left -= (1.0 + SEARCH_SHARE) * turn;
            turn *= TURN_GROWTH;
        }
        Ok(false)
    }

    fn by_period(&self, budget: &Budget) -> Result<bool> {
        let heaps = self.game.boards().iter().filter_map(Heap::of);
        if heaps.map(|(_, tokens, _)| tokens as f64).product::<f64>() < FEWEST_PERIODIC_SIZES {
            return Ok(false);
        }
        self.work.memory.make_room(budget);
        let table = budget.unless_too_large(Periodic::find(&self.game, budget))?.flatten();
        table.map_or(Ok(false), |table| self.work.look_up_and_keep(table, budget))
    }

    /// The smaller positions first, so that a limit leaves those answered.
    fn by_retrograde_analysis(&self, budget: &Budget) -> Result<()> {
        while let mut starts = self.work.batch.starts()
            && let Some(least) = starts.first().map(|smallest| batch::states(smallest))
        {
            starts.retain(|start| batch::states(start) <= WIDEST_RETROGRADE_GROUP * least);
            self.work.memory.make_room(budget);
            self.work.look_up_and_keep(Tablebase::retrograde(&starts, budget)?, budget)?;
        }
        Ok(())
    }

    /// The search gives no distances, so it is only for small boards whose product is too large.
    fn by_table_or_search_with_loops(&self, allowance: f64, budget: &Budget) -> Result<bool> {
        let Self { work, game, sizes } = self;
        let Err(error) = self.by_retrograde_analysis(budget) else { return Ok(true) };
        let is_small = |(at, board): (usize, &Board)| match board.can_loop() {
            true => sizes[at].states <= MOST_LOOPING_STATES,
            false => is_worth_listing(game, board, sizes[at]),
        };
        if allowance.is_finite() || game.lone().is_some() || !game.open_boards().all(is_small) {
            return Err(error);
        }
        let search = || {
            let boards = &work.list(game, |at| !game.boards()[at].can_loop(), budget)?;
            work.search(boards, game, Limit::Each(work.patience(boards, game, budget)?), budget)
        };
        budget.unless_too_large(search())?.filter(|&is_done| is_done).ok_or(error)
    }

    fn by_period_table_or_search(&self, allowance: f64, budget: &Budget) -> Result<bool> {
        let (Self { work, game, .. }, memory) = (self, budget.memory() as f64);
        if self.by_period(budget)? {
            return Ok(true);
        }
        let Some(boards) = &self.list(allowance, budget)? else { return Ok(work.batch.is_done()) };
        let nodes = work.nodes(boards, game)?;
        let roots = Vec::from_iter(nodes.iter().map(|nodes| nodes.clone().unwrap_or_default()));
        let plan = Plan::new(&boards.dag, &roots, budget.memory());
        if nodes.iter().all(Option::is_some) {
            let (cost, fits) = (plan.cost() / NANOSECONDS_A_MOVE, plan.bytes() <= memory);
            let without_room = MOST_MOVES_WITHOUT_ROOM.min(memory / BYTES_A_MOVE_WITHOUT_ROOM);
            let trial = if fits { cost } else { cost.min(without_room) };
            if (cost > QUICK_TABLE || !fits)
                && self.try_search(boards, trial.min(allowance), budget)?
            {
                return Ok(true);
            }
            if cost > allowance.max(QUICK_TABLE) {
                return Ok(false);
            }
            if budget.unless_too_large(work.fill_table(boards, game, budget))?.is_some() {
                return Ok(true);
            }
        }
        let unlisted = game.boards().iter().zip(&nodes).filter(|(_, nodes)| nodes.is_none());
        let states = unlisted.map(|(board, _)| board.size().states.max(1.0));
        self.search_or_refuse(boards, plan.cells() * states.product::<f64>(), allowance, budget)
    }

    /// Searches until it has long been forgetting what it proved, if it stands a chance.
    fn search_or_refuse(
        &self,
        boards: &Arc<ListedBoards>,
        positions: f64,
        allowance: f64,
        budget: &Budget,
    ) -> Result<bool> {
        let (Self { work, game, .. }, memory) = (self, budget.memory() as f64);
        let unlisted = game.open_boards().filter(|&(at, _)| boards.starts[at].is_none());
        let unlisted = Vec::from_iter(unlisted.map(|(_, board)| board));
        let is_guided = game.lone().is_some_and(Search::is_made_for)
            || game.open_boards().all(|(_, board)| board.is_zugzwang_free())
            || matches!(unlisted[..], [board] if board.has_cuts() && board.instance.has_follow_up());
        let visited = positions.powf(if is_guided { GUIDED_EXPONENT } else { UNGUIDED_EXPONENT });
        // An entry of the transposition table takes 16 bytes.
        let patience = match 16.0 * visited <= memory {
            true => work.patience(boards, game, budget)?,
            false if is_guided && budget.is_reproducible() => LAST_TRIAL_MOVES,
            false => 0.0,
        };
        let limit = |moves: f64| match allowance.is_finite() {
            true => Limit::InAll(moves.min(allowance)),
            false => Limit::Each(moves),
        };
        if patience > 0.0 {
            let is_done = work.search(boards, game, limit(patience), budget)?;
            if is_done || allowance < patience {
                return Ok(is_done);
            }
        }
        let is_costly = game.lone().is_some_and(|it| it.has_cuts() && it.instance.is_costly());
        let seconds = match is_costly && positions <= COSTLY_TRIAL.0 && work.batch.is_one_margin() {
            true => COSTLY_TRIAL.1,
            false => LAST_TRIAL.iter().find(|(most, _)| visited <= *most).map_or(0.0, |it| it.1),
        };
        let time = Duration::from_secs_f64(seconds.min(memory / BYTES_A_SECOND));
        if let Some(left) = time.checked_sub(work.elapsed()).filter(|_| !budget.is_reproducible()) {
            let searched =
                work.search(boards, game, limit(f64::INFINITY), &budget.for_a_trial(left));
            if let Some(is_done) = budget.unless_too_large(searched)? {
                return Ok(is_done);
            }
        }
        let (positions, memory) = (text::count(positions), budget.memory_in_words());
        let cause = format!(
            "{game} has an estimated {positions} positions: too many to solve within {memory}"
        );
        Err(Error::limit(cause).with_remedy(Remedy::MoreMemory).with_remedy(Remedy::SearchEngine))
    }

    /// A search that fails for want of memory has only failed its trial.
    fn try_search(&self, boards: &Arc<ListedBoards>, moves: f64, budget: &Budget) -> Result<bool> {
        let patience = self.work.patience(boards, &self.game, budget);
        let limit = patience.map(|patience| Limit::InAll(moves.min(patience)));
        match limit.and_then(|limit| self.work.search(boards, &self.game, limit, budget)) {
            Err(error) if error.kind() == ErrorKind::Limit => budget.check().map(|()| false),
            searched => searched,
        }
    }

    /// The boards for which listing pays. `None` if a trial without some of them has answered all, or
    /// has used up the allowance.
    fn list(&self, allowance: f64, budget: &Budget) -> Result<Option<Arc<ListedBoards>>> {
        let Self { work, game, sizes } = self;
        let is_wanted = |board: usize| is_worth_listing(game, &game.boards()[board], sizes[board]);
        // Without cuts, a search by the rules has nothing to guide it.
        let can_wait = |board: usize| {
            game.boards()[board].has_cuts() && sizes[board].moves_in_all() > QUICK_LISTING
        };
        let moves_of = |chosen: &dyn Fn(usize) -> bool| {
            let boards = (0..sizes.len()).filter(|&board| is_wanted(board) && chosen(board));
            boards.map(|board| sizes[board].moves_in_all()).fold(0.0, f64::max)
        };
        if let Some(boards) = work.kept_listing(game, is_wanted)? {
            return Ok(Some(boards));
        }
        let waiting = moves_of(&can_wait);
        let (earlier, moves) = match waiting > 0.0 {
            true => (Some(work.list(game, |it| is_wanted(it) && !can_wait(it), budget)?), waiting),
            // What an earlier question has left in its transposition table may well do.
            false => (work.kept_listing(game, |_| false)?, SETTING_UP + moves_of(&|_| true)),
        };
        if let Some(boards) = earlier
            && (self.try_search(&boards, moves.min(allowance), budget)? || waiting > allowance)
        {
            return Ok(None);
        }
        Ok(Some(work.list(game, is_wanted, budget)?).filter(|_| !work.batch.is_done()))
    }
}

pub(super) fn is_worth_listing(game: &Game, board: &Board, Size { states, moves }: Size) -> bool {
    let is_lone = game.lone().is_some();
    // A long, narrow game has no branches for a search to cut.
    let is_narrow = moves > 0.0 && moves <= 2.0;
    let most = if is_lone && !is_narrow { MOST_LISTED_STATES_ALONE } else { MOST_LISTED_STATES };
    states <= most && !board.can_loop() && !(is_lone && Search::is_made_for(board))
}

fn suits_values(board: &Board) -> bool {
    let is_large = board.size().moves_in_all() > FEWEST_MOVES_FOR_VALUES;
    match board.operator() {
        Some(Operator::Negative(inner) | Operator::Chosen(inner)) => suits_values(&inner),
        Some(Operator::Sum(_)) => true,
        Some(Operator::Options(_) | Operator::Numeral(_)) => is_large,
        None if has_formula(board) => is_large,
        // With cuts, finding who wins one board is mostly far easier than finding its value.
        None if board.has_cuts() => is_large && board.instance.splits_early(),
        None => is_large && board.instance.splits(),
    }
}
