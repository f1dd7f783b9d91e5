//! The plots and the report of a run folder, drawn from its files alone.

mod blunders;
pub(super) mod commands;
mod curves;
mod embedding;
mod evidence;
mod faults;
mod gallery;
mod games;
mod grid;
mod numbers;
mod openings;
mod packing;
mod page;
mod ranking;
mod ratings;
mod repeat;
mod settings;
mod shading;
mod standings;
mod stepper;
mod style;
mod transfer;

use crate::experiment::config::design::Design;
use crate::experiment::statistics::findings::Findings;
use crate::experiment::statistics::standings::Standings;
use crate::experiment::store::destination::REPORT;
use crate::experiment::store::manifest::Manifest;
use crate::render::size::FigureFormat;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::io::output::OutFolder;
use page::Page;
use style::PlotStyle;

/// Writes `plots/` and `report.html`. At most `most_games` games get plots of their own.
pub(crate) fn draw(
    folder: &OutFolder,
    manifest: &Manifest,
    findings: &Findings<'_>,
    standings: &Standings,
    most_games: usize,
    format: FigureFormat,
    budget: &Budget,
) -> Result<()> {
    let style = &PlotStyle::new(findings.design, format);
    let gallery = &gallery::draw(folder, findings, standings, style, most_games, budget)?;
    let page = Page { folder, manifest, findings, standings, gallery }.render()?;
    folder.write(REPORT, page.as_bytes())
}

/// What the plots of this design cannot show.
pub(crate) fn warnings(design: &Design) -> Vec<String> {
    let opponents =
        design.agents.iter().filter_map(|agent| agent.settings.get("opponent")?.as_str());
    let agents = design.agents.iter().map(|agent| agent.name.as_str()).chain(opponents);
    let games = design.games.iter().flat_map(|entry| [&*entry.game, &entry.family]);
    super::font::warning(agents.chain(games)).into_iter().collect()
}
