//! The paper's properties of a game. docs/manual/conjectures.md gives the reading chosen for each.

mod node;
mod paths;
mod skipping;
mod whole;

use serde::Serialize;

use super::dag::{DagCompiler, GameNode};
use crate::combined::{Game, Outcome};
use crate::support::budget::Budget;
use crate::support::error::Result;

pub(crate) use node::Properties;
pub(crate) use paths::Paths;
pub use skipping::{Skip, Skipping};
pub(crate) use whole::as_one_board;

/// Every property of one game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The game, in the notation.
    pub game: String,
    /// Where it starts, if not where its name says.
    pub from: Option<String>,
    /// What in the input may not be as its author meant.
    pub warnings: Vec<String>,
    /// Who wins.
    pub outcome: Outcome,
    /// Whether both players always have the same moves.
    pub impartial: bool,
    /// Whether it is a draw in which best play always gives the first mover the last move.
    pub tic_tac_toe_effect: bool,
    /// At the start. `None` for a combination: the principle is about one board.
    pub skip_and_lose: Option<bool>,
    /// Everywhere that the principle holds; `None` for a combination.
    pub skip_and_lose_positions: Option<Skipping>,
    /// Whether some path through N-positions ends the game.
    pub maximum_path: bool,
    /// The lengths of those paths.
    pub maximum_path_lengths: Vec<u64>,
    /// The lengths of the paths through N-positions to any P-position.
    pub maximal_path_lengths: Vec<u64>,
    /// Whether every game lasts one move.
    pub trivial: bool,
    /// Whether all games are equally long.
    pub fixed_length: bool,
    /// Whether all games have the same result.
    pub fixed_result: bool,
    /// The moves in the shortest game.
    pub shortest: u32,
    /// The moves in the longest.
    pub longest: u32,
    /// For a combination, each different board on its own.
    pub boards: Vec<Self>,
}

pub(crate) fn analyze(game: &Game, budget: &Budget) -> Result<Analysis> {
    game.open_boards().try_for_each(|(_, board)| board.require_an_end("analysed"))?;
    let mut compiler = DagCompiler::new(game.ending_in_play());
    let roots = game.boards().iter().map(|board| compiler.compile(board, budget));
    let roots = roots.collect::<Result<Vec<_>>>()?;
    let whole = as_one_board(&mut compiler.dag, &roots, game.lead, budget)?;
    let mut properties = Properties::default();
    properties.cover(&compiler.dag, budget)?;
    // A lone game can be lost before it begins, which the graph does not record.
    let node = if game.player.is_some() { whole } else { GameNode::FINISHED };
    let (first, facts) = properties.at_start(&compiler.dag, node, game.first_turn());
    let margin = game.player.map_or(game.lead, |_| first.sign() * i32::from(facts.value));
    let outcome = Outcome::of_margin(margin);
    let lengths = Paths::default().lengths(&compiler.dag, &properties, node, first, budget)?;
    let (mut skipping, mut boards) = (None, Vec::<Analysis>::new());
    if game.lone().is_some() {
        skipping = Some(Skipping::list(game, &compiler, &properties, budget)?);
    } else {
        for (_, board) in game.open_boards() {
            let alone = &game.alone(board);
            let name = (alone.to_string(), alone.resumed_from());
            if boards.iter().all(|known| (&known.game, &known.from) != (&name.0, &name.1)) {
                boards.push(analyze(alone, budget)?);
            }
        }
    }
    Ok(Analysis {
        game: game.to_string(),
        from: game.resumed_from(),
        warnings: game.warnings().to_vec(),
        outcome,
        impartial: properties.is_impartial(whole),
        tic_tac_toe_effect: facts.has_tic_tac_toe_effect(),
        skip_and_lose: game.lone().map(|_| properties.skip_and_lose(&compiler.dag, node, first)),
        skip_and_lose_positions: skipping,
        maximum_path: facts.maximum_path,
        maximum_path_lengths: lengths.maximum(),
        maximal_path_lengths: lengths.maximal(),
        trivial: facts.is_trivial(),
        fixed_length: facts.has_fixed_length(),
        fixed_result: facts.has_fixed_result(),
        shortest: facts.shortest,
        longest: facts.longest,
        boards,
    })
}
