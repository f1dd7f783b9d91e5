//! All that a learner sees of a game, and all that it remembers.

use std::hint::{black_box, select_unpredictable};

use crate::agents::Reward;
use crate::agents::training::pretraining::BoardTables;
use crate::combined::LONGEST_GAME;
use crate::combined::graph::{MoveGenerator, PositionGraph, Row};
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::random::Random;
use crate::support::text;

/// A row for each position that play has met, with an entry of type `E` for each choice there.
///
/// A *choice* is a move or, under symmetry, a class of equivalent moves; a row's choices are
/// numbered from 0. Rewards lie between -1 and 1.
pub struct Table<E> {
    pub(crate) graph: PositionGraph,
    pub(crate) entries: Vec<E>,
    pub(crate) episodes: u64,
    /// The moves that have been made, whether the rules were asked or their answer was remembered.
    pub(crate) steps: u64,
    /// Where the entries of a new row come from, if not from `fresh`.
    pub(crate) boards: Option<BoardTables<E>>,
    fresh: E,
    reward: Reward,
    most_points: usize,
    budget: Budget,
    /// Why training cannot go on, as when a playout outlasted the longest game.
    stop: Option<Error>,
}

/// The end of a game that was finished with uniformly random moves.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Playout {
    /// For the player who made the choice.
    pub reward: f32,
    /// Whether the choice itself ended the game, so that no chance came into it.
    pub immediate: bool,
}

impl<E: Copy> Table<E> {
    pub(crate) fn new(graph: PositionGraph, fresh: E, reward: Reward, budget: Budget) -> Self {
        Self {
            entries: vec![fresh; graph.adjacency.edge_count()],
            most_points: graph.generator.game().most_points(),
            graph,
            episodes: 0,
            steps: 0,
            boards: None,
            fresh,
            reward,
            budget,
            stop: None,
        }
    }

    /// The entries of a row's choices; none when the game is over.
    #[inline]
    pub fn entries(&self, row: Row) -> &[E] {
        &self.entries[self.graph.adjacency.edges(row)]
    }

    /// The same, to change.
    #[inline]
    pub fn entries_mut(&mut self, row: Row) -> &mut [E] {
        &mut self.entries[self.graph.adjacency.edges(row)]
    }

    /// The player to move, or `None` when the game is over. After a skip it is the same player as
    /// before, so never assume that the players alternate.
    #[inline]
    pub fn player(&self, row: Row) -> Option<Player> {
        self.graph.adjacency.player(row)
    }

    /// Whether a row can come up twice in one game. A game is then cut off after the setting
    /// `max_moves`, and scored by the lead.
    #[inline]
    pub fn can_loop(&self) -> bool {
        self.graph.generator.rules.move_cap.is_some()
    }

    /// What `player` gets if the game ends at a row.
    #[inline]
    pub fn reward(&self, row: Row, player: Player) -> f32 {
        self.reward_of(self.graph.adjacency.lead(row), player)
    }

    /// The number of moves in which play first reached a row.
    pub fn depth(&self, row: Row) -> usize {
        self.graph.origin(row).depth as usize
    }

    /// The number of training games that have been finished.
    #[inline]
    pub fn episodes(&self) -> u64 {
        self.episodes
    }

    /// The choice of a uniformly random move.
    #[inline]
    pub fn random_choice(&self, row: Row, random: &mut Random) -> usize {
        match self.graph.generator.symmetry() {
            true => self.graph.adjacency.random_choice(row, random, |_| true),
            false => random.below(self.entries(row).len()),
        }
    }

    /// The choice whose entry has the highest `score`; ties are broken at random.
    #[inline]
    pub fn best_choice<S: PartialOrd>(
        &self,
        row: Row,
        random: &mut Random,
        score: impl Fn(&E) -> S,
    ) -> usize {
        const FEW: usize = 32;
        let scores = || self.entries(row).iter().map(&score);
        let higher = |a, b| select_unpredictable(b > a, b, a);
        let Some(highest) = scores().reduce(higher) else { return 0 };
        if scores().len() > FEW {
            let ties = || scores().enumerate().filter(|(_, score)| *score == highest);
            return ties().nth(random.below(ties().count())).map_or(0, |(choice, _)| choice);
        }
        // Ties cannot be predicted, so they are gathered without a branch.
        let (mut ties, mut count) = ([0_u8; FEW], 0);
        for (choice, score) in scores().enumerate() {
            ties[count % FEW] = choice as u8;
            count += usize::from(score == highest);
        }
        ties[random.below(count) % FEW].into()
    }

    /// Where a choice is known to lead: `None` until it has been played or explored. It only reads
    /// what is remembered, so it is no step.
    #[inline]
    pub fn next(&self, row: Row, choice: usize) -> Option<Row> {
        self.graph.adjacency.link(row, choice)
    }

    /// Where a choice leads, adding that row if it is new. `None` if the table is full. It counts as
    /// one step, new or not.
    #[inline]
    pub fn explore(&mut self, row: Row, choice: usize) -> Option<Row> {
        let known = self.next(row, choice);
        let next = known.or_else(|| (!self.is_full()).then(|| self.extend(row, choice)))?;
        self.steps += 1;
        Some(next)
    }

    /// Makes a choice and then plays the game out at random, adding no rows. Each move is a step.
    #[inline]
    pub fn playout(&mut self, row: Row, choice: usize, random: &mut Random) -> Playout {
        let (margin, immediate) = self.margin_of_playout(row, choice, random);
        let reward = self.player(row).map_or(0.0, |player| self.reward_of(margin, player));
        Playout { reward, immediate }
    }

    /// Whether training is being stopped. A learner that searches asks this as it goes.
    #[inline]
    pub fn halted(&mut self) -> bool {
        self.check().map_err(|error| self.stop = Some(error)).is_err()
    }

    /// Gives `learn` a new table that starts at the position of `row`, and keeps only the entries
    /// of that start.
    pub(crate) fn relearn_apart(&mut self, row: Row, learn: impl FnOnce(&mut Self)) {
        let rules = &self.graph.generator.rules;
        let position = rules.position(self.graph.position(row));
        let mut generator =
            match MoveGenerator::new(position.as_game(), self.graph.generator.symmetry()) {
                Ok(generator) => generator,
                Err(error) => return self.stop = Some(error),
            };
        generator.rules.move_cap = rules.move_cap;
        let apart =
            Self::new(PositionGraph::new(generator), self.fresh, self.reward, self.budget.clone());
        let mut apart = Self { most_points: self.most_points, ..apart };
        learn(&mut apart);
        self.entries_mut(row).copy_from_slice(apart.entries(Row::START));
        self.steps += apart.steps;
        self.stop = self.stop.take().or(apart.stop);
    }

    /// Prefetches what the next step from a row will need, so that cache misses overlap.
    #[inline]
    pub(crate) fn prefetch(&self, row: Row) {
        /// A table with fewer entries stays in the cache.
        const LARGE: usize = 1 << 16;
        if self.entries.len() < LARGE {
            return;
        }
        let links = self.graph.adjacency.links(row);
        black_box((links.first().copied(), links.last().copied(), self.graph.position(row).lead));
    }

    /// Fails once training is being stopped.
    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        self.stop.as_ref().map_or_else(|| self.budget.check(), |error| Err(error.clone()))
    }

    /// A quarter of the memory goes to the table; arrays that grow may briefly take twice that.
    pub(crate) fn is_full(&self) -> bool {
        self.graph.bytes(0, size_of::<E>()) * 4.0 > self.budget.memory() as f64
    }

    #[cold]
    pub(crate) fn extend(&mut self, row: Row, choice: usize) -> Row {
        let (next, known) = (self.graph.extend(row, choice), self.entries.len());
        self.entries.resize(self.graph.adjacency.edge_count(), self.fresh);
        if self.entries.len() > known {
            self.inherit(next);
        }
        next
    }

    /// Starts a row from what was learned on the boards alone, if anything was.
    pub(crate) fn inherit(&mut self, row: Row) {
        let (Some(boards), Some(_)) = (&self.boards, self.player(row)) else { return };
        let (image, edges) = (self.graph.position(row).clone(), self.graph.adjacency.edges(row));
        let generator = &mut self.graph.generator;
        let moves = (0..edges.len()).filter_map(|choice| generator.move_of(&image, choice));
        let moves: Vec<_> = moves.collect();
        let entries = boards.entries(&generator.rules.position(&image), &moves);
        self.entries[edges].copy_from_slice(&entries);
    }

    #[inline]
    pub(crate) fn margin_of_playout(
        &mut self,
        row: Row,
        choice: usize,
        random: &mut Random,
    ) -> (i32, bool) {
        let Some((margin, length)) = self.graph.playout(row, choice, random) else {
            self.stop = Some(endless_game());
            return (0, false);
        };
        self.steps += 1 + length;
        (margin, length == 0)
    }

    #[inline]
    pub(crate) fn reward_of(&self, margin: i32, player: Player) -> f32 {
        self.reward.of(margin * player.sign(), self.most_points) as f32
    }
}

/// The error for a game that does not end in time to learn from it.
pub(crate) fn endless_game() -> Error {
    let most = text::count(LONGEST_GAME as f64);
    Error::limit(format!("a game was still going after {most} moves, which is the limit"))
}
