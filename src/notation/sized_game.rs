//! A game written with a variable for its size, such as `kayles(n)`.

use super::scope::{Binding, Scope};
use super::tree::{ArgumentExpr, ExprKind, GameExpr, GameKind};
use crate::game::Board;
use crate::support::error::Result;

/// The usual name of the variable.
pub(crate) const SIZE: &str = "n";

pub(crate) fn lone_board(game: &GameExpr, scope: &Scope) -> Result<Board> {
    game.game(scope)?.require_lone().cloned().map_err(|error| error.at(&game.place))
}

/// The variable that stands for the size: `k` in `subtraction(k, squares)`.
pub(crate) fn size_variable(game: &GameExpr) -> String {
    // Other bare names are words such as `squares`, and only the size makes a game when it is set.
    let mut names = game.argument_names();
    names.sort_by_cached_key(|name| (*name != SIZE, sized(game, name, 1).is_err()));
    names.first().map_or(SIZE, |name| name).to_owned()
}

/// The board of size 0, if the variable is the first argument of a named game and the other
/// arguments are fixed, as in `subtraction(n, [1,3,4])`.
pub(crate) fn one_heap(game: &GameExpr, variable: &str) -> Option<Board> {
    let mut fixed = game.clone();
    let GameKind::Named { arguments, .. } = &mut fixed.kind else { return None };
    let ArgumentExpr::Value(size) = arguments.first_mut()? else { return None };
    matches!(&size.kind, ExprKind::Name(name) if name == variable).then_some(())?;
    // A game that has no size 0 is not simply a heap of n.
    size.kind = ExprKind::Number(0);
    lone_board(&fixed, &Scope::default()).ok()
}

/// The board of this size; `None` for size 0 of a game that starts at size 1.
pub(crate) fn sized(game: &GameExpr, variable: &str, size: u64) -> Result<Option<Board>> {
    let mut scope = Scope::default();
    scope.set(variable, Binding::Number(size as i64));
    match lone_board(game, &scope) {
        Err(_) if size == 0 => sized(game, variable, 1).map(|_| None),
        board => board.map(Some),
    }
}
