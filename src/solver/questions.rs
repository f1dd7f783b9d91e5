//! The way of a question: through what is known already, and then to the engines.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::batch::{Batch, Item};
use super::caching::{COSTLY, Caching};
use super::{Detail, Engine, Solution, Solver, Tablebase, locked, selection};
use crate::combined::{CombinedRules, Game, Position};
use crate::games::operators::Operator;
use crate::support::budget::Budget;
use crate::support::error::{Error, ErrorKind, Result};

impl Solver {
    /// The answer for each position, or the limit that it met.
    pub(crate) fn solutions(
        &self,
        positions: &[Position],
        detail: Detail,
        budget: &Budget,
    ) -> Result<Vec<Result<Solution>>> {
        self.answer(positions, detail, f64::INFINITY, Some(COSTLY), budget)
    }

    /// The same for a person who waits. The cache gets quick answers too, since they may be quick only
    /// thanks to tables that the next process will lack.
    pub(crate) fn margins_to_show(
        &self,
        positions: &[Position],
        budget: &Budget,
    ) -> Result<Vec<Result<Solution>>> {
        self.answer(positions, Detail::Margin, f64::INFINITY, Some(Duration::ZERO), budget)
    }

    /// The answer for the start.
    pub(crate) fn solution(&self, detail: Detail, budget: &Budget) -> Result<Solution> {
        self.solutions(&[self.game.start()], detail, budget)?.swap_remove(0)
    }

    /// All the answers, or a limit error once they have taken `allowance` moves of a search, or as
    /// long. It starts from no tables and has one thread, so whether it succeeds depends on its
    /// arguments and the memory limit alone.
    pub(crate) fn attempt(
        &self,
        positions: &[Position],
        detail: Detail,
        allowance: f64,
        budget: &Budget,
    ) -> Result<Vec<Solution>> {
        let (budget, allowance) = (&budget.reproducible(), allowance.min(f64::MAX));
        let caching = Caching::new(&self.game, detail, allowance, budget);
        let key = caching.key(positions);
        let remembered = locked(&self.memory.attempts).get(&key).cloned();
        if let Some(found) = remembered.or_else(|| caching.read_attempt(key)) {
            return found;
        }
        let fresh = Self { memory: Arc::default(), ..self.clone() };
        let found = fresh.answer(positions, detail, allowance, None, budget)?.into_iter().collect();
        // A stop at the time limit says nothing of the question.
        budget.check()?;
        caching.write_attempt(key, &found);
        if positions.len() == 1 {
            locked(&self.memory.attempts).insert(key, found.clone());
        }
        fresh.memory.make_room(budget);
        Arc::into_inner(fresh.memory).into_iter().for_each(|tables| self.memory.adopt(tables));
        found
    }

    /// A table of every position that play can reach.
    pub(crate) fn tablebase(&self, budget: &Budget) -> Result<Arc<Tablebase>> {
        let rules = &mut CombinedRules::new(&self.game)?;
        let start = rules.start();
        let holds_start = |table: &Arc<Tablebase>| table.find(rules, &start).map(|_| table.clone());
        if let Some(table) = self.memory.with_whole(holds_start) {
            return Ok(table);
        }
        // A game that is over at its start has nothing to list, however large its boards.
        let finished = self.game.boards().iter().map(|board| board.finished());
        let game = match start.player {
            Some(_) => self.game.start(),
            None => self.game.position(finished.collect(), self.game.first_turn(), 0),
        };
        let table = selection::whole_table(game.as_game(), &self.memory, f64::INFINITY, budget)?;
        Ok(table.expect("no allowance runs out"))
    }

    /// The cache keeps answers that take `costly` or longer. Without that it is not used.
    pub(super) fn answer(
        &self,
        positions: &[Position],
        detail: Detail,
        allowance: f64,
        costly: Option<Duration>,
        budget: &Budget,
    ) -> Result<Vec<Result<Solution>>> {
        if self.game.can_loop() && self.engine == Engine::Table {
            let cause = format!("{} can loop, so this engine cannot solve it", self.game);
            return Err(Error::input(cause)
                .with_help("the engines `auto`, `retrograde`, `search` and `plain` can"));
        }
        let mut distinct = IndexSet::<&Position, FxBuildHasher>::default();
        let places = Vec::from_iter(positions.iter().map(|it| distinct.insert_full(it).0));
        let answer_at_the_end = |position: &&Position| match position.player() {
            Some(_) => OnceLock::new(),
            None => OnceLock::from(self.at_the_end(position, detail)),
        };
        let answers = Vec::from_iter(distinct.iter().map(answer_at_the_end));
        let items = || {
            let all =
                distinct.iter().zip(&answers).map(|(position, answer)| Item { position, answer });
            Vec::from_iter(all.filter(|item| item.answer.get().is_none()))
        };
        // A user who names an engine wants to see it work.
        let costly = costly.filter(|_| self.engine == Engine::Auto && budget.cache().is_some());
        let mut caching =
            costly.map(|it| Caching::new(&self.game, detail, allowance, budget).keeping_from(it));
        let uncached = caching.as_mut().map(|caching| caching.read(items()));
        let stops = self.work_out(items(), detail, allowance, budget);
        caching.zip(uncached).inspect(|(caching, items)| caching.write(items));
        let stops = stops?;
        let answer = |place: usize| match answers[place].get() {
            Some(solution) => Ok(solution.clone()),
            None => Err(stops.get(distinct[place]).unwrap_or(&stops.general).clone()),
        };
        Ok(places.into_iter().map(answer).collect())
    }

    fn at_the_end(&self, position: &Position, detail: Detail) -> Solution {
        let engine = if self.engine == Engine::Auto { Engine::Plain } else { self.engine };
        Solution {
            best_moves_complete: detail > Detail::Margin,
            line_complete: true,
            distance: self.game.can_loop().then_some(0),
            ..Solution::of_margin(position.lead(), engine.name())
        }
    }

    /// Answers what it can, and gives the limits that stopped the rest.
    fn work_out<'a>(
        &self,
        items: Vec<Item<'a>>,
        detail: Detail,
        allowance: f64,
        budget: &Budget,
    ) -> Result<Stops<'a>> {
        let memory = self.memory.as_ref();
        let task =
            (items.len() > 1).then(|| budget.task("positions solved", Some(items.len() as u64)));
        let look_up = || {
            memory.shrink_to(budget.memory());
            if self.engine == Engine::Auto && allowance.is_infinite() {
                selection::count_questions(items.len(), (&self.game, memory), budget)?;
            }
            let Some(table) = memory.with_whole(|table| Some(Arc::clone(table))) else {
                return Ok(());
            };
            Batch::unsorted(items.clone(), detail, task.as_ref()).look_up(table.as_ref(), budget)
        };
        let mut stops =
            Stops { general: Error::limit("no answer was found"), own: FxHashMap::default() };
        if let Err(limit) = only_a_limit(look_up())? {
            return Ok(Stops { general: limit, ..stops });
        }

        let open = Vec::from_iter(items.into_iter().filter(|item| item.answer.get().is_none()));
        let start = self.game.start();
        let (start, is_negated) = without_minus_signs(&start);
        let positions =
            Vec::from_iter(open.iter().map(|item| without_minus_signs(item.position).0));
        let answers = Vec::from_iter(open.iter().map(|_| OnceLock::new()));
        let inner =
            positions.iter().zip(&answers).map(|(position, answer)| Item { position, answer });
        let inner = Vec::from_iter(inner);
        let batch = Batch::new(inner.clone(), detail, task.as_ref());
        let solve = |batch: &Batch<'_>| {
            only_a_limit(selection::answer(
                (batch, memory),
                start.as_game(),
                self.engine,
                allowance,
                budget,
            ))
        };
        if let Err(limit) = solve(&batch)? {
            stops.general = limit;
            // A position that is too large must not stand in the way of the others.
            if allowance.is_infinite() && open.len() > 1 {
                for (outer, &item) in open.iter().zip(&inner) {
                    if let Err(limit) = budget.check() {
                        stops.general = limit;
                        break;
                    }
                    stops
                        .own
                        .extend(solve(&batch.only(item))?.err().map(|it| (outer.position, it)));
                }
            }
        }
        for (item, found) in open.iter().zip(answers) {
            let found = found.into_inner().map(|it| if is_negated { it.negated() } else { it });
            found.into_iter().for_each(|found| _ = item.answer.set(found));
        }
        Ok(stops)
    }
}

/// Why positions have no answer.
struct Stops<'a> {
    general: Error,
    own: FxHashMap<&'a Position, Error>,
}

impl Stops<'_> {
    fn get(&self, position: &Position) -> Option<&Error> {
        self.own.get(position)
    }
}

/// Sets a limit error aside, and passes on any other.
fn only_a_limit(result: Result<()>) -> Result<Result<()>> {
    match result {
        Err(error) if error.kind() != ErrorKind::Limit => Err(error),
        result => Ok(result),
    }
}

/// A lone `-g` is `g` with the players' sides swapped, and the engines know far more of `g`. Gives
/// that position, and whether the sides are swapped.
fn without_minus_signs(position: &Position) -> (Cow<'_, Position>, bool) {
    let (mut position, mut is_negated) = (Cow::Borrowed(position), false);
    while let Some(outer) = position.as_game().lone()
        && let Some(Operator::Negative(inner)) = outer.operator()
    {
        let inner = if inner.is_misere() == outer.is_misere() { inner } else { inner.misere() };
        let game: &Game = position.as_game();
        position = Cow::Owned(game.position([inner].into(), game.first_turn(), -game.lead));
        is_negated = !is_negated;
    }
    (position, is_negated)
}
