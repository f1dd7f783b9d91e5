//! The training opponents that need more than the rules.

use rustc_hash::FxHashMap;

use crate::agents::{Opponent, Row, draw};
use crate::combined::graph::{MoveGenerator, PositionGraph};
use crate::combined::{CombinedRules, Game, MoveKey, Position, PositionKey};
use crate::solver::Solver;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::random::Random;
use crate::verify::file::read::PolicyFile;

/// Plays any move that keeps the margin, and makes progress where it must. The learner sees only its moves.
pub(crate) struct Perfect<'a> {
    solver: &'a Solver,
    budget: Budget,
    /// For each edge of the learner's graph; all of a row's are false until it is asked about.
    best: Vec<bool>,
}

impl<'a> Perfect<'a> {
    pub(crate) fn new(solver: &'a Solver, budget: &Budget) -> Self {
        // The rest is the learner's, and a game that is under way is played to its end.
        let budget = budget.with_memory(budget.memory() / 2).with_grace();
        Self { solver, budget, best: Vec::new() }
    }
}

impl Opponent for Perfect<'_> {
    fn choose(
        &mut self,
        graph: &mut PositionGraph,
        row: Row,
        random: &mut Random,
    ) -> Result<usize> {
        self.best.resize(graph.adjacency.edge_count(), false);
        let best = &mut self.best[graph.adjacency.edges(row)];
        if !best.contains(&true) {
            let after = Vec::from_iter((0..best.len()).map(|choice| graph.peek(row, choice)));
            let found = self.solver.are_best(
                &graph.generator.rules,
                graph.position(row),
                &after,
                &self.budget,
            )?;
            best.iter_mut().zip(found).for_each(|(best, found)| *best = found);
        }
        Ok(graph.adjacency.random_choice(row, random, |choice| best[choice]))
    }

    fn reply(&self, position: &Position, moves: &[MoveKey], random: &mut Random) -> Result<usize> {
        let rules = &mut CombinedRules::new(position.as_game())?;
        let here = rules.start();
        let after: Vec<_> = moves.iter().map(|&played| rules.play(&here, played)).collect();
        let best = self.solver.are_best(rules, &here, &after, &self.budget)?;
        Ok(draw(best.into_iter().map(f64::from), random).unwrap_or(0))
    }
}

/// Plays a policy file. The file may treat images differently, so it keeps the real position.
pub(crate) struct Saved<'a> {
    file: &'a PolicyFile,
    /// These two have the file's symmetry and the learner's, and each has its copy of the position.
    generators: [MoveGenerator; 2],
    positions: [PositionKey; 2],
    known: FxHashMap<PositionKey, Vec<RealMove>>,
    /// The most positions to keep in `known`.
    room: usize,
    /// The move behind its own last choice.
    picked: Option<MoveKey>,
}

struct RealMove {
    played: MoveKey,
    /// In the learner's terms.
    choice: usize,
    weight: f64,
}

impl<'a> Saved<'a> {
    pub(crate) fn new(
        file: &'a PolicyFile,
        game: &Game,
        symmetry: bool,
        memory: u64,
    ) -> Result<Self> {
        let generator = |symmetry| MoveGenerator::new(game, symmetry);
        let mut generators = [generator(file.symmetry)?, generator(symmetry)?];
        let positions = generators.each_mut().map(|generator| generator.rules.start());
        let (known, room) = (FxHashMap::default(), (memory / 16_384) as usize);
        Ok(Self { file, generators, positions, known, room, picked: None })
    }

    /// The moves of the present position. The first row always means a new game.
    fn moves(&mut self, graph: &PositionGraph, row: Row) -> Result<&[RealMove]> {
        if row == Row::START {
            if self.known.len() > self.room {
                let picked = self.picked;
                let (game, symmetry) = (graph.generator.game(), graph.generator.symmetry());
                *self =
                    Self { room: self.room, picked, ..Self::new(self.file, game, symmetry, 0)? };
            }
            self.positions = self.generators.each_mut().map(|generator| generator.rules.start());
        }
        let ([filed, learner], [in_file, in_learner]) = (&mut self.generators, &self.positions);
        if !self.known.contains_key(in_file) {
            let (weights, mut moves) = (self.file.weigh_moves(filed, in_file)?, Vec::new());
            let choices = learner.spread(in_learner, &mut moves);
            let real = moves.into_iter().zip(choices).zip(weights);
            let real = real.map(|((played, choice), weight)| RealMove { played, choice, weight });
            self.known.insert(in_file.clone(), real.collect());
        }
        Ok(&self.known[in_file])
    }
}

impl Opponent for Saved<'_> {
    fn choose(
        &mut self,
        graph: &mut PositionGraph,
        row: Row,
        random: &mut Random,
    ) -> Result<usize> {
        let moves = self.moves(graph, row)?;
        let drawn = &moves[draw(moves.iter().map(|real| real.weight), random).unwrap_or(0)];
        let choice = drawn.choice;
        self.picked = Some(drawn.played);
        Ok(choice)
    }

    fn observe(
        &mut self,
        graph: &mut PositionGraph,
        row: Row,
        choice: usize,
        random: &mut Random,
    ) -> Result<()> {
        let played = match self.picked.take() {
            Some(played) => played,
            None => {
                let moves = self.moves(graph, row)?;
                moves[draw(moves.iter().map(|real| f64::from(real.choice == choice)), random)
                    .unwrap_or(0)]
                .played
            }
        };
        for (generator, position) in self.generators.iter_mut().zip(&mut self.positions) {
            *position = generator.rules.play(position, played);
        }
        Ok(())
    }

    fn reply(&self, position: &Position, _: &[MoveKey], random: &mut Random) -> Result<usize> {
        let generator = &mut MoveGenerator::new(position.as_game(), self.file.symmetry)?;
        let here = generator.rules.start();
        Ok(draw(self.file.weigh_moves(generator, &here)?.into_iter(), random).unwrap_or(0))
    }
}
