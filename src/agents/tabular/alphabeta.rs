//! The bounds of [`Bounds`], found by depth-first search: null-window alpha-beta, with the table as
//! its transposition table and the history heuristic to order its moves.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::bounds::{self, Bounds, Interval};
use crate::agents::catalogue::AgentKind;
use crate::agents::settings::Whole;
use crate::agents::{Cause, Episode, Learner, Method, Row, Table};
use crate::game::arena::StateId;
use crate::game::{MoveCode, Player};
use crate::support::random::Random;

pub(crate) const KIND: AgentKind = AgentKind {
    name: "alphabeta",
    summary: "proves the same bounds by depth-first search, in far fewer steps",
    presets: &[],
    build: |settings| {
        let carry =
            |_: &AlphaBetaLearner, alone: &Interval| bounds::carry(&Bounds::default(), alone);
        Method::learning(settings.read::<AlphaBetaLearner>()?, Some(carry), settings)
    },
};

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
struct AlphaBetaLearner {
    effort: Whole<0, 1_000_000_000>,
    /// The steps of search in this game so far.
    #[serde(skip)]
    spent: i64,
    /// It follows from the table, so a learner that is loaded works it out again.
    #[serde(skip)]
    history: Option<HistoryTable>,
}

impl Default for AlphaBetaLearner {
    fn default() -> Self {
        Self { effort: Whole(1000), spent: 0, history: None }
    }
}

/// A move on a board, in one of that board's states or in any.
type HistoryKey = (usize, Player, MoveCode, Option<StateId>);

/// The history heuristic: for each move, the sum of its bounds' signs and their count, over the
/// rows in which it has been bounded.
#[derive(Clone, Default)]
struct HistoryTable(FxHashMap<HistoryKey, (i64, i64)>);

/// A position that the search is in.
#[derive(Clone, Copy)]
struct SearchFrame {
    row: Row,
    /// Whether it asks if the mover can win, or only if the mover can avoid a loss.
    must_win: bool,
    /// The choice that is being searched.
    choice: usize,
}

impl SearchFrame {
    fn is_enough(self, reward: f32) -> bool {
        if self.must_win { reward > 0.0 } else { reward >= 0.0 }
    }
}

/// The keys of a choice, the more general first. The state of a lone board is the whole position,
/// which the table knows already.
fn history_keys(
    table: &mut Table<Interval>,
    row: Row,
    choice: usize,
) -> impl Iterator<Item = HistoryKey> + use<> {
    let position = table.graph.position(row).clone();
    let played = position.player.zip(table.graph.generator.move_of(&position, choice));
    played.into_iter().flat_map(move |(player, played)| {
        let states = [None, Some(position.boards[played.board])].into_iter();
        states
            .take(position.boards.len())
            .map(move |state| (played.board, player, played.code, state))
    })
}

impl HistoryTable {
    fn of(table: &mut Table<Interval>) -> Self {
        let mut history = Self::default();
        for row in (0..table.graph.adjacency.len()).map(Row::from_index) {
            (0..table.entries(row).len()).for_each(|choice| history.count(table, row, choice, 1));
        }
        history
    }

    /// Adds a choice's bounds, or with a `weight` of -1 takes them out.
    fn count(&mut self, table: &mut Table<Interval>, row: Row, choice: usize, weight: i64) {
        let Interval { lower, upper, .. } = table.entries(row)[choice];
        if lower < 0.0 && upper > 0.0 {
            return;
        }
        let signs = [lower, upper].map(|bound| i64::from(bound > 0.0) - i64::from(bound < 0.0));
        for key in history_keys(table, row, choice) {
            let (sum, count) = self.0.entry(key).or_default();
            (*sum, *count) = (*sum + weight * (signs[0] + signs[1]), *count + 2 * weight);
        }
    }

    /// A choice's history score in its board's present state, or without one, that of the same move
    /// in any state.
    fn merit(&self, table: &mut Table<Interval>, row: Row, choice: usize) -> f64 {
        history_keys(table, row, choice).fold(0.0, |guess, key| {
            let (sum, count) = self.0.get(&key).copied().unwrap_or_default();
            (sum as f64 + guess) / (count + 1) as f64
        })
    }

    fn back_up(&mut self, table: &mut Table<Interval>, row: Row, choice: usize) {
        let Interval { lower, upper, .. } = table.entries(row)[choice];
        if bounds::of_choice(table, row, choice).is_some_and(|new| new != (lower, upper)) {
            self.count(table, row, choice, -1);
            bounds::back_up(table, row, choice);
            self.count(table, row, choice, 1);
        }
    }

    /// Other lines may have reached the same positions in another order.
    fn back_up_all(&mut self, table: &mut Table<Interval>, row: Row) {
        (0..table.entries(row).len()).for_each(|choice| self.back_up(table, row, choice));
    }

    /// The likeliest choice that may yet be enough, and leads to no row that was `entered`; `None`
    /// once the frame's question is answered.
    fn select(
        &self,
        table: &mut Table<Interval>,
        frame: SearchFrame,
        entered: &FxHashSet<Row>,
    ) -> Option<usize> {
        if frame.is_enough(bounds::best(table.entries(frame.row)).0) {
            return None;
        }
        let mut best: Option<(usize, f64)> = None;
        for choice in 0..table.entries(frame.row).len() {
            if frame.is_enough(table.entries(frame.row)[choice].upper)
                && table.next(frame.row, choice).is_none_or(|next| !entered.contains(&next))
            {
                let merit = self.merit(table, frame.row, choice);
                best = best.filter(|&(_, most)| most >= merit).or(Some((choice, merit)));
            }
        }
        best.map(|(choice, _)| choice)
    }

    /// Searches for the outcome of `root`, and gives the steps that it took, `most` at most.
    fn search(&mut self, table: &mut Table<Interval>, root: Row, most: i64) -> i64 {
        let mut steps = 0;
        for must_win in [true, false] {
            let mut path = vec![SearchFrame { row: root, must_win, choice: 0 }];
            // Where play can loop, a row may have no answer, and is searched only once.
            let mut entered = FxHashSet::default();
            while let Some(frame) = path.last_mut() {
                entered.extend(table.can_loop().then_some(frame.row));
                let choice =
                    (steps < most && !table.halted()).then(|| self.select(table, *frame, &entered));
                let step = |choice| Some((choice, table.explore(frame.row, choice)?));
                match choice.flatten().map(step) {
                    Some(Some((choice, row))) => {
                        (frame.choice, steps) = (choice, steps + 1);
                        // A player wins if and only if the opponent cannot avoid a loss.
                        let must_win =
                            frame.must_win == (table.player(row) == table.player(frame.row));
                        self.back_up_all(table, row);
                        path.push(SearchFrame { row, must_win, choice: 0 });
                    }
                    // The table is full.
                    Some(None) => return most,
                    None => {
                        path.pop();
                        if let Some(parent) = path.last() {
                            self.back_up(table, parent.row, parent.choice);
                        }
                    }
                }
            }
        }
        steps
    }
}

impl Learner for AlphaBetaLearner {
    type Entry = Interval;

    fn fresh(&self) -> Interval {
        Bounds::default().fresh()
    }

    fn choose(
        &mut self,
        table: &mut Table<Interval>,
        row: Row,
        random: &mut Random,
    ) -> Option<usize> {
        let history = self.history.get_or_insert_with(|| HistoryTable::of(table));
        history.back_up_all(table, row);
        self.spent += history.search(table, row, self.effort.0 - self.spent);
        Some(
            table.best_choice(row, random, |interval| {
                (interval.upper, interval.lower, interval.hope)
            }),
        )
    }

    fn learn(&mut self, table: &mut Table<Interval>, episode: &Episode) {
        let history = self.history.get_or_insert_with(|| HistoryTable::of(table));
        episode.steps().iter().rev().for_each(|step| history.back_up(table, step.row, step.choice));
        Bounds::default().learn(table, episode);
        self.spent = 0;
    }

    fn value(&self, interval: &Interval) -> Option<f64> {
        let Interval { lower, upper, hope, tries } = *interval;
        (tries > 0 || lower > -1.0 || upper < 1.0).then_some(hope.max(lower).min(upper).into())
    }

    fn compare(&self, a: &Interval, b: &Interval) -> Ordering {
        Bounds::default().compare(a, b)
    }

    fn is_certain(&self, start: &[Interval]) -> Option<bool> {
        Bounds::default().is_certain(start)
    }

    fn advice(&self, cause: Cause) -> Option<&'static str> {
        let advice = "its bounds have not met: train for more `episodes`, or raise `effort`";
        (cause != Cause::NoProgress).then_some(advice)
    }
}
