//! Training on each board alone, before the combination.

use crate::agents::Table;
use crate::agents::tabular::lookup::Lookup;
use crate::combined::{Game, MoveKey, Position};
use crate::game::Player;

/// A position with every board but one finished, and no lead.
fn alone(game: &Game, board: usize, player: Player) -> Position {
    let each = game.boards().iter().enumerate();
    let boards = each.map(|(at, own)| if at == board { own.clone() } else { own.finished() });
    game.position(boards.collect(), player.opponent(), 0)
}

/// The games to train on, and how often to play each, for so many `games` on each board. In a
/// combination either player may be the first to move on a board, so each starts half of them.
pub(crate) fn boards_alone(game: &Game, games: u64) -> Vec<(Game, u64)> {
    let shares = [(Player::One, games.div_ceil(2)), (Player::Two, games / 2)];
    let of_board = |(board, _)| {
        shares.map(|(first, games)| (alone(game, board, first).as_game().clone(), games))
    };
    game.open_boards().flat_map(of_board).filter(|&(_, games)| games > 0).collect()
}

/// What a learner with a table has learned on the boards alone.
pub(crate) struct BoardTables<E> {
    /// In the order of [`boards_alone`].
    pub(crate) tables: Vec<(Table<E>, Lookup)>,
    /// Makes an entry from a board alone into a first guess for the combination.
    pub(crate) carry: Box<dyn Fn(&E) -> E + Send + Sync>,
    /// The entry of a move that no table has.
    pub(crate) fresh: E,
}

impl<E: Copy> BoardTables<E> {
    /// A first entry for each of some `moves` of a position: what the move is known to be worth on
    /// its own board.
    pub(crate) fn entries(&self, position: &Position, moves: &[MoveKey]) -> Vec<E> {
        let Some(player) = position.player() else { return Vec::new() };
        let mut entries = Vec::with_capacity(moves.len());
        for moves in moves.chunk_by(|a, b| a.board == b.board) {
            let lone = alone(position.as_game(), moves[0].board, player);
            let find = |(table, lookup): &(Table<E>, Lookup)| {
                let found = lookup.find(&table.graph, &lone)?;
                let entries = table.entries(found.row);
                let each = found.moves.into_iter().zip(found.choices);
                Some(Vec::from_iter(each.map(|(played, choice)| (played, entries[choice]))))
            };
            let known = self.tables.iter().find_map(find).unwrap_or_default();
            // `moves` are among the known ones, and in the same order.
            let mut known = known.into_iter();
            for played in moves {
                let entry = known.find(|(known, _)| known == played).map(|(_, entry)| entry);
                entries.push((self.carry)(&entry.unwrap_or(self.fresh)));
            }
        }
        entries
    }
}
