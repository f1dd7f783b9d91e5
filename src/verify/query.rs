//! Asking a policy about positions, without listing the game.

use std::fmt;
use std::sync::OnceLock;

use super::exact::evaluation::{rescale, weigh_uniformly};
use super::file::read::Usage;
use super::policy::Strategy;
use crate::agents::position_policy::{check_rows, check_values, check_weights};
use crate::agents::{Baseline, PositionPolicy, Row};
use crate::combined::environment::batch::{Batch, rows_at_once};
use crate::combined::graph::{MoveGenerator, PositionGraph};
use crate::combined::{CombinedRules, Game, MoveKey, Position, PositionKey};
use crate::game::arena::StateId;
use crate::solver::{Solver, Value};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};

/// The most positions that a [`BatchPolicy`](super::BatchPolicy) is asked about at once.
const BATCH: usize = 4096;
/// Fewer are taken where their moves would be more than this, or than the memory has shares for.
const MOVES_IN_A_BATCH: u64 = 1 << 20;
/// A move of a batch is in several lists at once, which take about a fifth of this.
const SHARE_FOR_EACH_MOVE: u64 = 512;

pub(crate) struct PolicyQuery<'a> {
    strategy: Strategy<'a>,
    /// Has the policy's own symmetry. Only a search of what the policy can reach adds rows.
    pub(crate) graph: PositionGraph,
    /// If every position is within its reach.
    solver: Option<&'a Solver>,
    /// The share of the budget for its tables.
    for_solver: Budget,
    copies: Vec<u32>,
    /// What a policy file has been asked.
    pub(crate) usage: Usage,
    /// The size of the remembered states at which they are forgotten.
    most_bytes: usize,
    most_in_a_batch: usize,
    budget: Budget,
}

impl<'a> PolicyQuery<'a> {
    pub(crate) fn new(
        game: &Game,
        strategy: Strategy<'a>,
        solver: Option<&'a Solver>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut generator = match strategy.learner() {
            Some(learner) => learner.graph().generator.fork(strategy.symmetry()),
            None => MoveGenerator::new(game, strategy.symmetry())?,
        };
        generator.rules.tracks_last_board =
            matches!(strategy, Strategy::Baseline(Baseline::Follow));
        // A sampled game must have time for the slowest win.
        let start = generator.rules.start();
        let value = |solver: &Solver| solver.value(&generator.rules, &start, budget);
        let distance =
            solver.filter(|_| game.can_loop()).map(value).transpose()?.map_or(0, |it| it.distance);
        generator.rules.move_cap = game.move_cap(None).map(|cap| cap + u64::from(distance));
        let moves = game.width();
        let most_moves = MOVES_IN_A_BATCH.min(budget.memory() / SHARE_FOR_EACH_MOVE);
        Ok(Self {
            most_in_a_batch: BATCH.min((most_moves as f64 / moves) as usize),
            usage: Usage::default(),
            most_bytes: generator
                .rules
                .bytes()
                .saturating_add((budget.memory() / 16).max(1 << 20) as usize),
            strategy,
            graph: PositionGraph::new(generator),
            solver,
            for_solver: budget.with_memory(budget.memory() / 2),
            copies: Vec::new(),
            budget: budget.clone(),
        })
    }

    /// Forgets the states that play has met once they are many, except for the `positions`.
    pub(crate) fn forget_all_but<'p>(
        &mut self,
        positions: impl Iterator<Item = &'p mut PositionKey>,
        budget: &Budget,
    ) -> Result<()> {
        // In a wide game it is the moves of those states that fill the memory, and one batch has many.
        let is_wide = matches!(self.strategy, Strategy::Batch(_)) && self.most_in_a_batch < BATCH;
        if !is_wide && self.graph.generator.rules.bytes() < self.most_bytes {
            return Ok(());
        }
        let mut fresh = Self::new(self.graph.generator.game(), self.strategy, self.solver, budget)?;
        let before = fresh.rules().bytes();
        for position in positions.filter(|position| position.player.is_some()) {
            position.boards = fresh.rules().key(&self.rules().position(position)).boards;
        }
        fresh.most_bytes += fresh.rules().bytes() - before;
        fresh.usage = std::mem::take(&mut self.usage);
        *self = fresh;
        Ok(())
    }

    fn note(&mut self, position: &PositionKey, filed: Option<u32>, has_choice: bool) {
        if self.usage.seat.is_none() || self.usage.seat == position.player {
            self.usage.note(filed, has_choice);
        }
    }

    pub(crate) fn rules(&mut self) -> &mut CombinedRules {
        &mut self.graph.generator.rules
    }

    /// The real position after some real moves from the start.
    pub(crate) fn after(&mut self, history: &[MoveKey]) -> PositionKey {
        let rules = self.rules();
        let start = rules.start();
        history.iter().fold(start, |position, &played| rules.play(&position, played))
    }

    /// A learner's row for an image.
    pub(crate) fn row(&self, image: &PositionKey) -> Option<Row> {
        self.strategy.learner()?.graph().find(image)
    }

    /// Whether the policy is known to pick uniformly, which can be cheaper to tell than to weigh.
    pub(crate) fn is_uniform(&mut self, position: &PositionKey) -> bool {
        match self.strategy {
            Strategy::Baseline(baseline) => baseline == Baseline::Random,
            Strategy::Learned(learner) => {
                learner.graph().find(&self.graph.generator.image(position)).is_none()
            }
            Strategy::File(file) => {
                let image = self.graph.generator.image(position);
                let is_uniform = !file.has(&self.graph.generator.rules.spell(&image));
                if is_uniform {
                    let mut moves = Vec::new();
                    self.rules().moves(position, &mut moves);
                    self.note(position, None, moves.len() > 1);
                }
                is_uniform
            }
            Strategy::Batch(_) => false,
        }
    }

    /// The policy's weight for each choice of an image.
    pub(crate) fn weigh(&mut self, image: &PositionKey) -> Result<Vec<f64>> {
        self.copies.clear();
        self.graph.generator.list(image, &mut self.copies);
        let mut weights = vec![0.0; self.copies.len()];
        weigh_uniformly(&self.copies, &mut weights);
        match self.strategy {
            Strategy::Baseline(Baseline::Random) => {}
            Strategy::Baseline(_) => {
                if !self.answer(image, &mut weights)? {
                    let values = self.values(image)?.into_iter().map(Some);
                    keep_the_best(image, self.value(image)?, values, &mut weights);
                }
            }
            Strategy::Learned(learner) => {
                if let Some(row) = self.row(image) {
                    learner.weigh(row, &mut weights);
                }
            }
            Strategy::File(file) => {
                let filed = file.weigh(&mut self.graph.generator, image, &mut weights)?;
                self.note(image, filed, self.copies != [1]);
            }
            Strategy::Batch(policy) => {
                return self.ask(policy, vec![image.clone()], &[weights.len()]);
            }
        }
        Ok(weights)
    }

    /// How many positions it is best to ask about at once.
    pub(crate) fn batch_size(&self) -> usize {
        // A search takes long over each position, and its caller must get to look at the clock.
        let searched = BATCH / self.strategy.cost() as usize;
        if matches!(self.strategy, Strategy::Batch(_)) {
            searched.min(self.most_in_a_batch).max(2)
        } else {
            1
        }
    }

    /// [`Self::weigh`] for each of some images.
    pub(crate) fn weigh_all(&mut self, images: &[&PositionKey]) -> Result<Vec<Vec<f64>>> {
        let Strategy::Batch(policy) = self.strategy else {
            return images.iter().map(|image| self.weigh(image)).collect();
        };
        let counts = Vec::from_iter(images.iter().map(|image| self.count_choices(image)));
        let mut all =
            self.ask(policy, images.iter().copied().cloned().collect(), &counts)?.into_iter();
        Ok(counts.iter().map(|&count| all.by_ref().take(count).collect()).collect())
    }

    /// The same for rows of the graph, in one list.
    pub(crate) fn weigh_rows(&mut self, rows: &[Row]) -> Result<Vec<f64>> {
        let keys = Vec::from_iter(rows.iter().map(|&row| self.graph.position(row).clone()));
        let Strategy::Batch(policy) = self.strategy else {
            return Ok(keys
                .iter()
                .map(|key| self.weigh(key))
                .collect::<Result<Vec<_>>>()?
                .concat());
        };
        let counts = Vec::from_iter(rows.iter().map(|&row| self.graph.adjacency.edges(row).len()));
        self.ask(policy, keys, &counts)
    }

    fn count_choices(&mut self, image: &PositionKey) -> usize {
        self.copies.clear();
        self.graph.generator.list(image, &mut self.copies);
        self.copies.len()
    }

    /// The weights of keys with so many moves, in one list. Nothing that the policy says is taken
    /// on trust.
    fn ask(
        &self,
        policy: &dyn PositionPolicy,
        keys: Vec<PositionKey>,
        counts: &[usize],
    ) -> Result<Vec<f64>> {
        let rules = &self.graph.generator.rules;
        let check = |weights: &[f64], row: usize| {
            check_weights(
                weights,
                counts[row],
                fmt::from_fn(|f| f.write_str(&rules.spell(&keys[row]))),
            )
        };
        let mut all = match policy.as_array_policy() {
            _ if keys.is_empty() => Vec::new(),
            Some(policy) => {
                let mut all = Vec::new();
                for keys in keys.chunks(rows_at_once(policy)) {
                    self.budget.check()?;
                    let batch = Batch::of_keys(rules, keys.to_vec(), policy.encoding())?;
                    all.append(&mut policy.weights(batch)?);
                }
                all
            }
            None => {
                let positions = Vec::from_iter(keys.iter().map(|key| rules.position(key)));
                let rows = policy.weights(&positions, &self.budget)?;
                check_rows(rows.len(), keys.len())?;
                rows.iter().enumerate().try_for_each(|(row, weights)| check(weights, row))?;
                rows.concat()
            }
        };
        let mut rest = &mut all[..];
        for (row, &count) in counts.iter().enumerate() {
            let weights = rest.split_off_mut(..count).unwrap_or_default();
            check(weights, row)?;
            rescale(weights, |weight| weight);
        }
        Ok(all)
    }

    /// The real moves of a real position, and the policy's weight for each.
    pub(crate) fn weigh_moves(
        &mut self,
        position: &PositionKey,
    ) -> Result<(Vec<MoveKey>, Vec<f64>)> {
        let (image, mut moves) = (self.graph.generator.image(position), Vec::new());
        let choices = self.graph.generator.spread(position, &mut moves);
        let weights = self.weigh(&image)?;
        Ok((moves, choices.iter().map(|&at| weights[at] / f64::from(self.copies[at])).collect()))
    }

    /// The policy's weight for each legal move of some positions, and its value of each, if it has values.
    /// With each comes a place for the choices that its moves belong to under symmetry, which are slow to find.
    pub(crate) fn weigh_and_value(
        &mut self,
        positions: &[(&Position, &OnceLock<Box<[usize]>>)],
    ) -> Result<Vec<(Vec<f64>, Option<f64>)>> {
        let keys = Vec::from_iter(positions.iter().map(|(position, _)| self.rules().key(position)));
        let Some(learner) = self.strategy.learner() else {
            let weights = self.weigh_real(&Vec::from_iter(&keys))?.into_iter().map(|it| it.1);
            let mut values =
                self.own_values(positions.iter().map(|it| it.0))?.into_iter().flatten();
            return Ok(weights.map(|weights| (weights, values.next())).collect());
        };
        let mut moves = Vec::new();
        let look_up = |(key, (_, kept)): (&PositionKey, &(_, &OnceLock<Box<[usize]>>))| {
            let generator = &mut self.graph.generator;
            let Some(row) = learner.graph().find(&generator.image(key)) else {
                generator.rules.moves(key, &mut moves);
                return (vec![1.0; moves.len()], Some(0.0));
            };
            let copies = learner.graph().adjacency.copies(row);
            let mut weights = vec![0.0; copies.len()];
            learner.weigh(row, &mut weights);
            if generator.symmetry() {
                let choices = kept.get_or_init(|| generator.spread(key, &mut moves).into());
                weights = choices.iter().map(|&at| weights[at] / f64::from(copies[at])).collect();
            }
            let values = (0..copies.len()).filter_map(|choice| learner.value(row, choice));
            (weights, values.reduce(f64::max).or(Some(0.0)))
        };
        Ok(keys.iter().zip(positions).map(look_up).collect())
    }

    /// What a model expects of each position, for the mover.
    fn own_values<'p>(
        &self,
        positions: impl Iterator<Item = &'p Position>,
    ) -> Result<Option<Vec<f64>>> {
        let Strategy::Batch(policy) = self.strategy else { return Ok(None) };
        let positions = Vec::from_iter(positions.cloned());
        let values = policy.values(&positions, &self.budget)?;
        values.map(|values| check_values(&values, &positions).map(|()| values)).transpose()
    }

    pub(crate) fn margin(&self, position: &PositionKey) -> Result<i32> {
        self.value(position).map(|value| value.margin)
    }

    pub(crate) fn value(&self, position: &PositionKey) -> Result<Value> {
        self.solver()?.value(&self.graph.generator.rules, position, &self.for_solver)
    }

    pub(crate) fn values_of(&self, positions: &[PositionKey]) -> Result<Vec<Value>> {
        self.solver()?.values(&self.graph.generator.rules, positions, &self.for_solver)
    }

    fn solver(&self) -> Result<&'a Solver> {
        self.solver.ok_or_else(|| Error::input("this policy needs the solved game"))
    }

    /// The true value after each choice of an image.
    pub(crate) fn values(&mut self, image: &PositionKey) -> Result<Vec<Value>> {
        let choices = 0..self.count_choices(image);
        let after = Vec::from_iter(choices.map(|choice| self.graph.generator.step(image, choice)));
        self.values_of(&after)
    }

    /// Keeps the moves that are best for the board to be answered on, as if it were the only one.
    /// Returns whether there are any.
    fn answer(&mut self, position: &PositionKey, weights: &mut [f64]) -> Result<bool> {
        let Some(board) = usize::from(position.last_board).checked_sub(1) else {
            return Ok(false);
        };
        let (rules, mut moves) = (&mut self.graph.generator.rules, Vec::new());
        let mut alone = PositionKey { lead: 0, ..position.clone() };
        alone.boards.fill(StateId::FINISHED);
        alone.boards[board] = position.boards[board];
        rules.moves(position, &mut moves);
        if moves.iter().all(|played| played.board != board) {
            return Ok(false);
        }
        let after = |&played: &MoveKey| (played.board == board).then(|| rules.play(&alone, played));
        let after = Vec::from_iter(moves.iter().map(after));
        let value = |next: &Option<PositionKey>| next.as_ref().map(|it| self.value(it)).transpose();
        let values = after.iter().map(value).collect::<Result<Vec<_>>>()?;
        keep_the_best(&alone, self.value(&alone)?, values.into_iter(), weights);
        Ok(true)
    }
}

/// Zeroes the weight of every choice that is not perfect play from a position of this `own` value.
fn keep_the_best(
    position: &PositionKey,
    own: Value,
    after: impl Iterator<Item = Option<Value>>,
    weights: &mut [f64],
) {
    for (weight, next) in weights.iter_mut().zip(after) {
        let keeps = |(next, mover)| own.is_kept_by(next, mover, position.lead);
        *weight = if next.zip(position.player).is_some_and(keeps) { *weight } else { 0.0 };
    }
}
