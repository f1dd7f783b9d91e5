//! The positions of a board at which the Skip-and-Lose Principle holds.

use serde::Serialize;

use super::Properties;
use crate::combined::graph::{MoveGenerator, PositionGraph};
use crate::combined::{CombinedRules, Game, PositionKey};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::DagCompiler;

/// More positions than this are counted but not listed.
const MOST_LISTED: usize = 10_000;

/// The positions at which the Skip-and-Lose Principle holds.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Skipping {
    /// The unfinished positions that ordinary play reaches.
    pub reachable: usize,
    /// Those in which the player to move wins by force with two moves running.
    pub count: usize,
    /// Those of them in which that player cannot force a win otherwise.
    pub decisive: usize,
    /// Nearest to the start first.
    pub positions: Vec<Skip>,
}

/// A position that two moves running would win.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Skip {
    /// The position.
    pub position: String,
    /// Two moves running that win.
    pub moves: [String; 2],
    /// Whether the mover has no forced win there otherwise.
    pub decisive: bool,
}

impl Skipping {
    /// For a lone game whose board `compiler` has compiled.
    pub(super) fn list(
        game: &Game,
        compiler: &DagCompiler,
        properties: &Properties,
        budget: &Budget,
    ) -> Result<Self> {
        let by_state = compiler.nodes_by_state(&game.boards()[0], budget)?;
        let node = |rules: &CombinedRules, position: &PositionKey| {
            by_state[&rules.arena(0).fingerprint(position.boards[0])]
        };
        let mut skipping = Self::default();
        let mut graph = PositionGraph::new(MoveGenerator::new(game, false)?);
        graph.complete(|graph| {
            budget.fit(graph.bytes(0, 0), || "listing the positions".to_owned())
        })?;
        let (mut moves, mut second_moves) = (Vec::new(), Vec::new());
        for row in graph.adjacency.rows() {
            budget.check()?;
            let (position, rules) = (graph.position(row).clone(), &mut graph.generator.rules);
            let Some(player) = position.player else { continue };
            skipping.reachable += 1;
            rules.moves(&position, &mut moves);
            let mut opening = None;
            for &played in &moves {
                let next = rules.play(&position, played);
                if opening.is_none()
                    && next.player.is_some()
                    && properties.wins_by_moving(&compiler.dag, node(rules, &next), player)
                {
                    opening = Some((played, PositionKey { player: Some(player), ..next.clone() }));
                }
            }
            let Some((first, again)) = opening else { continue };
            let decisive = properties.facts(node(rules, &position), player).value <= 0;
            skipping.count += 1;
            skipping.decisive += usize::from(decisive);
            if skipping.positions.len() == MOST_LISTED {
                continue;
            }
            rules.moves(&again, &mut second_moves);
            let wins = |&second: &_| {
                let end = rules.play(&again, second);
                let value = end.player.map_or(end.lead, |next| {
                    next.sign() * i32::from(properties.facts(node(rules, &end), next).value)
                });
                value == player.sign()
            };
            if let Some(second) = second_moves.iter().copied().find(wins) {
                skipping.positions.push(Skip {
                    position: rules.spell(&position),
                    moves: [rules.move_name(&position, first), rules.move_name(&again, second)],
                    decisive,
                });
            }
        }
        Ok(skipping)
    }
}
