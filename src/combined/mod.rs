//! Several boards played at once: turns, skips and points.
//!
//! A turn is one move on any open board. A player skips only when no board offers a move. A
//! finished board gives its winner a point, and all boards are played out.
//!
//! ```
//! use combined_games::combined::{Game, Outcome};
//!
//! let game: Game = "tictactoe & poison(4)".parse()?;
//! let position = game.start().after("A:b2, B:take 1")?;
//! assert_eq!(position.to_string(), "[.../.X./...] [3] P1 lead 0");
//! assert_eq!(game.parse_position("[.../.X./...] [3] P1 lead 0")?, position);
//!
//! // If both always make their first legal move, the board is drawn and Player 1 takes the poison.
//! let mut position = position;
//! while let Some(first) = position.legal_moves()?.first() {
//!     position = position.play(first)?;
//! }
//! assert_eq!(position.result(), Some(Outcome::P));
//! # Ok::<(), combined_games::Error>(())
//! ```

pub(crate) mod board_state_cache;
pub(crate) mod environment;
pub(crate) mod game;
pub(crate) mod graph;
pub(crate) mod key;
pub(crate) mod outcome;
pub(crate) mod position;
pub(crate) mod rules;
#[cfg(test)]
mod tests;
pub(crate) mod winner;
pub(crate) mod writing;

pub use crate::game::Ending;
pub use environment::encoding::Encoding;
pub use environment::vector_env::{Observations, VectorEnv};
pub use game::Game;
pub use outcome::Outcome;
pub use position::{Move, Position};

pub(crate) use board_state_cache::BoardStateCache;
pub(crate) use environment::encoding::Scratch;
pub(crate) use game::MOST_BOARDS;
pub(crate) use key::{MoveKey, PositionKey};
pub(crate) use rules::{CombinedRules, LONGEST_GAME};
pub(crate) use writing::board_label;
