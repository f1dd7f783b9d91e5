//! Why a learner is not sound, from the evidence in its table.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::exact::evaluation::Evaluation;
use super::exact::solved_graph::SolvedGraph;
use super::query::PolicyQuery;
use super::refutation::Mistake;
use crate::agents::{Cause, Row, TableLearner};
use crate::game::Player;

/// The deciding mistakes of a learner: the positions where it might first fall below the true
/// outcome.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnosis {
    /// One for each cause that was found, the most frequent first.
    pub findings: Vec<Finding>,
}

/// The mistakes that have one cause.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// What the learner's table shows.
    pub cause: Cause,
    /// In how many positions of its table, or missing from it.
    pub positions: u64,
    /// One of them, as early in the game as any.
    pub example: String,
    /// Which setting addresses it.
    pub advice: String,
}

impl Diagnosis {
    pub(crate) fn main_cause(&self) -> Option<Cause> {
        self.findings.first().map(|finding| finding.cause)
    }

    /// Looks at every deciding mistake. `rows` gives the learner's row for each of the solved graph's.
    pub(crate) fn of_all(
        learner: &dyn TableLearner,
        judged: Option<Player>,
        solved_graph: &SolvedGraph,
        evaluation: &Evaluation<'_>,
        rows: &[Option<Row>],
    ) -> Option<Self> {
        let (valued, mut findings) = (evaluation.valued, BTreeMap::<Cause, Finding>::new());
        for seat in Player::or_both(judged) {
            let holds = |row| valued.value(row, seat) >= valued.value(Row::START, seat);
            let mut faultless = vec![false; valued.adjacency.len()];
            faultless[Row::START.index()] = valued.value(Row::START, seat) > -1;
            // For a row that it can reach only through a box where it resigns, such a box.
            let mut cut_off = FxHashMap::<Row, Row>::default();
            let cyclic = valued.can_loop().then(|| evaluation.faultless_rows(seat));
            if let Some([_, stalling]) = &cyclic
                && let Some(&row) = stalling.first()
            {
                let first = || Finding {
                    positions: 0,
                    ..Finding::new(learner, Cause::NoProgress, solved_graph.spell(row))
                };
                findings.entry(Cause::NoProgress).or_insert_with(first).positions +=
                    stalling.len() as u64;
            }
            for &row in cyclic.as_ref().map_or(&evaluation.rows, |[rows, _]| rows) {
                if !faultless[row.index()] {
                    continue;
                }
                let resigns = || {
                    valued.adjacency.player(row) == Some(seat)
                        && rows[row.index()].is_some_and(|row| learner.resigns(row))
                };
                let empty = cut_off.get(&row).copied().or_else(|| resigns().then_some(row));
                for (_, next) in evaluation.possible(row, seat) {
                    if let Some(empty) = empty.filter(|_| !faultless[next.index()]) {
                        cut_off.insert(next, empty);
                    } else if empty.is_none() && !cut_off.is_empty() {
                        cut_off.remove(&next);
                    }
                    faultless[next.index()] = holds(next);
                }
                if evaluation.possible(row, seat).any(|(_, next)| !holds(next)) {
                    let right: Vec<bool> =
                        valued.adjacency.links(row).iter().map(|&next| holds(next)).collect();
                    let cause = empty.map_or_else(
                        || classify(learner, rows[row.index()], &right),
                        |_| Cause::EmptyBox,
                    );
                    let first =
                        || Finding::new(learner, cause, solved_graph.spell(empty.unwrap_or(row)));
                    findings
                        .entry(cause)
                        .and_modify(|finding| finding.positions += 1)
                        .or_insert_with(first);
                }
            }
        }
        let mut findings: Vec<Finding> = findings.into_values().collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.positions));
        (!findings.is_empty()).then_some(Self { findings })
    }

    /// Looks at one mistake.
    pub(crate) fn of_one(
        learner: &dyn TableLearner,
        query: &mut PolicyQuery<'_>,
        Mistake { seat, history, holds }: &Mistake,
    ) -> Self {
        let (seat, holds) = (*seat, holds.as_deref());
        let mut position = query.rules().start();
        for &played in history {
            let image = query.graph.generator.image(&position);
            if position.player == Some(seat)
                && query.row(&image).is_some_and(|row| learner.resigns(row))
            {
                let example = query.graph.generator.rules.spell(&image);
                return Self { findings: vec![Finding::new(learner, Cause::EmptyBox, example)] };
            }
            position = query.rules().play(&position, played);
        }
        let choices = query.graph.generator.spread(&position, &mut Vec::new());
        let mut right = vec![false; choices.iter().max().map_or(0, |last| last + 1)];
        choices
            .iter()
            .zip(holds.unwrap_or_default())
            .for_each(|(&choice, &holds)| right[choice] = holds);
        let image = query.graph.generator.image(&position);
        let cause =
            holds.map_or(Cause::NoProgress, |_| classify(learner, query.row(&image), &right));
        let example = query.graph.generator.rules.spell(&image);
        Self { findings: vec![Finding::new(learner, cause, example)] }
    }
}

/// `right` says which choices would have held the outcome.
fn classify(learner: &dyn TableLearner, row: Option<Row>, right: &[bool]) -> Cause {
    let Some(row) = row else {
        return Cause::NeverVisited;
    };
    let mut tried =
        (0..right.len()).filter(|&choice| learner.value(row, choice).is_some()).peekable();
    if (0..right.len()).all(|choice| learner.beads(row, choice) == Some(0)) {
        Cause::EmptyBox
    } else if tried.peek().is_none() {
        Cause::NeverVisited
    } else if tried.any(|choice| right[choice]) {
        Cause::Undervalued
    } else {
        Cause::NeverTried
    }
}

impl Finding {
    fn new(learner: &dyn TableLearner, cause: Cause, example: String) -> Self {
        let advice = if learner.is_full() && cause == Cause::NeverVisited {
            "its table is full: raise the memory limit".to_owned()
        } else {
            let usual = match cause {
                Cause::NoProgress => {
                    "it rates a slow win like a quick one, which `q` with a `discount` below 1 does not"
                }
                _ => "train for more `episodes`, or set `starts`",
            };
            learner.advice(cause).unwrap_or(usual).to_owned()
        };
        Self { cause, positions: 1, example, advice }
    }
}
