//! Single boards: the [`Rules`] trait, its optional capabilities, and the catalogue of named games.
//!
//! Implement [`Rules`] and wrap it in a [`Board`], or [`register`] it under a name. A game is then
//! solved, learned and verified like any other. [`Cuts`], [`Playouts`], [`HeapGame`], [`Splitting`],
//! [`Formula`] and [`Endgames`] make that faster, for games that have such structure, and [`Observable`]
//! shows a game to models, as [`Translatable`] does to those of other libraries.

pub(crate) mod arguments;
pub(crate) mod boards;
pub(crate) mod catalogue;
pub(crate) mod external;
pub(crate) mod graphs;
pub(crate) mod heaps;
pub(crate) mod operators;

pub use crate::game::{
    Board, BoardResult, Cuts, Endgames, Formula, HeapGame, HeapRule, KnownValue, Layout, Library,
    MoveCode, Observable, Player, Playouts, Rules, Scoring, Size, Spaces, Splitting, Translatable,
    Unmoves,
};
pub use crate::search::{Key, Options};
pub use arguments::Arguments;
pub use catalogue::{Entry, register};

pub(crate) use heaps::breaking::Hexadecimal;
pub(crate) use heaps::octal::unequal_splits;
pub(crate) use heaps::subtraction::LARGEST_PILE;

/// The game whose size is a number of forced moves.
pub(crate) const CHAIN: &str = heaps::subtraction::TAKEAWAY.name;
