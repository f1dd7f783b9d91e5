//! The methods of solving a game.

pub(crate) mod alpha_beta;
pub(crate) mod classes;
pub(crate) mod listed_boards;
pub(crate) mod periodic;
pub(crate) mod plain;
pub(crate) mod quickest;
pub(crate) mod retrograde;
pub(crate) mod table;
pub(crate) mod table_engine;
pub(crate) mod tablebase;
pub(crate) mod value_iteration;
pub(crate) mod values;
