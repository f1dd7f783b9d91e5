//! Listing what can be reached, once for every user: traversal, numbering, symmetry and order.

mod adjacency;
mod components;
mod induction;
mod line;
mod move_generator;
mod position_graph;
mod position_set;

pub use adjacency::Row;

pub(crate) use adjacency::Adjacency;
pub(crate) use components::Components;
pub(crate) use induction::Induction;
pub(crate) use line::{Line, shortest_way};
pub(crate) use move_generator::MoveGenerator;
pub(crate) use position_graph::PositionGraph;
pub(crate) use position_set::PositionSet;
