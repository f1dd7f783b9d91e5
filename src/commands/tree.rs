//! `tree`.

use std::path::PathBuf;

use crate::combined::Game;
use crate::render;
use crate::solver::Solver;
use crate::solver::game_tree::Tree;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::io::output::Claim;

const DOT: &str = "tree.dot";
const SVG: &str = "tree.svg";

/// What [`tree`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TreeRequest {
    /// The game, from any position.
    pub game: Game,
    /// How many moves from the start to show; by default, as deep as 60 moves allow.
    pub depth: Option<usize>,
    /// Whether turned and mirrored positions stand once.
    pub symmetry: bool,
    /// A folder for `tree.dot` and `tree.svg`.
    pub out: Option<PathBuf>,
    /// Whether earlier results there may be replaced.
    pub force: bool,
    /// A solver to reuse. If it is for the same boards, its tables are read and added to.
    pub solver: Option<Solver>,
}

impl TreeRequest {
    /// The request with its defaults.
    pub fn new(game: Game) -> Self {
        Self { game, depth: None, symmetry: false, out: None, force: false, solver: None }
    }
}

/// A game's first moves as a graph, with each position's outcome and a best strategy.
///
/// # Errors
///
/// If the game or the tree is too large, or the folder cannot be written.
pub fn tree(request: &TreeRequest, budget: &Budget) -> Result<Tree> {
    let claim = Claim::if_asked(request.out.as_deref(), &[DOT, SVG], request.force, budget)?;
    let solver = &Solver::continuing(request.solver.as_ref(), &request.game);
    let mut tree = Tree::grow(solver, request.depth, request.symmetry, budget)?;
    if let Some(folder) = claim.map(Claim::begin).transpose()? {
        folder.write(DOT, tree.dot().as_bytes())?;
        folder.write(SVG, tree.svg()?.as_bytes())?;
        tree.warnings.extend(folder.warnings());
    }
    Ok(tree)
}

impl Tree {
    /// The tree in Graphviz's language.
    pub fn dot(&self) -> String {
        render::tree::dot(self)
    }

    /// The tree as a picture.
    ///
    /// # Errors
    ///
    /// If it is too large to lay out.
    pub fn svg(&self) -> Result<String> {
        render::tree::svg(self)
    }
}
