//! What all the plots of one report share.

use crate::experiment::config::design::{AgentEntry, Design};
use crate::render::font;
use crate::render::size::FigureFormat;

pub(super) struct PlotStyle {
    /// By agent: its name in plots.
    pub(super) labels: Vec<String>,
    pub(super) format: FigureFormat,
}

impl PlotStyle {
    pub(super) fn new(design: &Design, format: FigureFormat) -> Self {
        Self { labels: design.agents.iter().zip(1..).map(label).collect(), format }
    }
}

/// A name that a PNG cannot show is given the agent's number and kind, which it can.
fn label((agent, number): (&AgentEntry, usize)) -> String {
    match agent.name.chars().any(font::is_missing) {
        true => format!("{} (agent {number}, {})", agent.name, agent.kind),
        false => agent.name.clone(),
    }
}
