//! A policy file, asked about real positions.

use super::read::PolicyFile;
use crate::agents::PositionPolicy;
use crate::combined::graph::MoveGenerator;
use crate::combined::{Position, PositionKey};
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;

impl PolicyFile {
    /// The weight of each legal move of a real position. `generator` has the file's symmetry.
    pub(crate) fn weigh_moves(
        &self,
        generator: &mut MoveGenerator,
        position: &PositionKey,
    ) -> Result<Vec<f64>> {
        let (image, mut copies) = (generator.image(position), Vec::new());
        generator.list(&image, &mut copies);
        let mut weights: Vec<f64> = copies.iter().map(|&copies| copies.into()).collect();
        self.weigh(generator, &image, &mut weights)?;
        let choices = generator.spread(position, &mut Vec::new());
        Ok(choices.into_iter().map(|at| weights[at] / f64::from(copies[at])).collect())
    }
}

impl PositionPolicy for PolicyFile {
    fn weights(&self, positions: &[Position], _: &Budget) -> Result<Vec<Vec<f64>>> {
        let Some(first) = positions.first() else { return Ok(Vec::new()) };
        let generator = &mut MoveGenerator::new(first.as_game(), self.symmetry)?;
        let weigh = |position| {
            let key = generator.rules.key(position);
            self.weigh_moves(generator, &key)
        };
        positions.iter().map(weigh).collect()
    }

    fn seat(&self) -> Option<Player> {
        self.seat
    }
}
