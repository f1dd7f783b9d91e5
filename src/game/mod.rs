//! What a game is: its [`Rules`], its optional capabilities, and a [`Board`] to play it on.

pub(crate) mod arena;
mod board;
mod capabilities;
pub(crate) mod company;
mod cuts;
pub(crate) mod diagram;
mod endgames;
mod ending;
pub(crate) mod heap_rule;
pub(crate) mod instance;
mod observation;
mod rules;
pub(crate) mod spelling;
mod translation;

pub use board::Board;
pub use capabilities::{Formula, HeapGame, KnownValue, Playouts, Size, Splitting};
pub use cuts::Cuts;
pub use endgames::{Endgames, Unmoves};
pub use ending::Ending;
pub use heap_rule::HeapRule;
pub use observation::{Layout, Observable};
pub use rules::{BoardResult, MoveCode, Player, Rules, Scoring};
pub use translation::{Library, Spaces, Translatable};

pub(crate) use board::Status;
pub(crate) use diagram::Diagram;
pub(crate) use ending::PointRule;
