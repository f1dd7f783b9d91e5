//! A heat map for each grid of settings.

use indexmap::{IndexMap, IndexSet};
use ndarray::Array2;

use super::shading::{ColourScale, NumberMap};
use crate::experiment::config::design::AgentEntry;
use crate::experiment::config::grid;
use crate::experiment::statistics::findings::Findings;
use crate::experiment::statistics::standings::Standings;
use crate::render::heat_map::HeatMap;
use crate::support::text::fold;

/// The agents that one entry of the configuration made from its lists.
pub(super) struct SettingsGrid<'a> {
    pub(super) name: &'a str,
    /// The last goes across, and the others down.
    keys: Vec<&'a str>,
    agents: Vec<usize>,
}

/// Only the names record which agents came from one entry, as in `q(alpha=0.5 epsilon=0.1)`.
pub(super) fn grids(agents: &[AgentEntry]) -> Vec<SettingsGrid<'_>> {
    let (varied, mut groups) = (grid::settings(agents), IndexMap::<_, Vec<usize>>::new());
    for (index, AgentEntry { name, kind, .. }) in agents.iter().enumerate() {
        let Some((base, rest)) = name.split_once('(') else { continue };
        let written = rest.split(' ').filter_map(|pair| Some(fold(pair.split_once('=')?.0)));
        let keys = written.filter_map(|key| varied.iter().copied().find(|it| fold(it) == key));
        groups.entry((base, kind, Vec::from_iter(keys))).or_default().push(index);
    }
    let grids = groups.into_iter().filter_map(|((name, _, mut keys), members)| {
        let varied = grid::settings(members.iter().map(|&index| &agents[index]));
        keys.retain(|key| varied.contains(key));
        (!keys.is_empty()).then_some(SettingsGrid { name, keys, agents: members })
    });
    grids.collect()
}

impl SettingsGrid<'_> {
    /// One for each figure that its runs have, with the end of its file's name.
    pub(super) fn heat_maps(
        &self,
        findings: &Findings<'_>,
        standings: &Standings,
    ) -> Vec<(&'static str, HeatMap)> {
        let games =
            |game: Option<usize>| game.map_or(0..findings.truths.len(), |game| game..game + 1);
        let exploitability =
            self.numbers(findings, |game, agent| findings.mean_exploitability(games(game), agent));
        let until_sound = self.numbers(findings, |game, agent| {
            standings.until_sound[[game.unwrap_or(findings.truths.len()), agent]]
        });
        let against_search =
            self.numbers(findings, |game, agent| findings.search_wins(games(game), agent));
        let title = |what: &str| format!("{} by {}: {what}", self.name, self.keys.join(" and "));
        let cost = format!("{} until first sound", findings.unit.name());
        let maps = [
            ("exploitability", exploitability.shaded(ColourScale::Exploitability, title("exploitability"), "The mean over the runs, at the end of training. Lower is better.")),
            ("until-sound", until_sound.shaded(ColourScale::Cost, title(&cost), "The median over the runs, to the next checkpoint. Lower is better.")),
            ("against-search", against_search.shaded(ColourScale::Share, title("wins against search"), "The mean over the runs, in the games that are too large to list. Higher is better.")),
        ];
        maps.into_iter().filter_map(|(name, map)| Some((name, map?))).collect()
    }

    /// `figure` is given a game, or `None` for all, and an agent.
    fn numbers(
        &self,
        findings: &Findings<'_>,
        figure: impl Fn(Option<usize>, usize) -> Option<f64>,
    ) -> NumberMap {
        let games = &findings.design.games;
        let all = (games.len() > 1).then(|| (None, "all games".to_owned()));
        let each = games.iter().enumerate().map(|(game, entry)| (Some(game), entry.game.clone()));
        let (games, names): (Vec<_>, Vec<_>) = all.into_iter().chain(each).unzip();
        let (down, across) = self.keys.split_at(self.keys.len() - 1);
        let (columns, column_of) = self.axis(findings, across);
        let (rows, row_of) = self.axis(findings, down);
        let cells_of = |games: &[Option<usize>]| {
            let mut cells = Array2::default((games.len() * rows.1.len(), columns.1.len()));
            for (first_row, &game) in games.iter().enumerate() {
                for (at, &agent) in self.agents.iter().enumerate() {
                    cells[[first_row + row_of[at], column_of[at]]] = figure(game, agent);
                }
            }
            cells
        };
        // With one setting, the games take the place of the second.
        if down.is_empty() {
            let cells = cells_of(&games[..games.len().min(HeatMap::MOST_CELLS_A_SIDE)]);
            return NumberMap {
                columns,
                rows: (String::new(), names),
                panels: vec![(String::new(), cells)],
            };
        }
        let panel = |(index, name)| match index < HeatMap::MOST_PANELS {
            true => (name, cells_of(&games[index..=index])),
            false => (name, Array2::default((0, 0))),
        };
        let panels = names.into_iter().enumerate().map(panel).collect();
        NumberMap { columns, rows, panels }
    }

    /// The name and the labels of an axis over some keys, and each agent's place on it.
    fn axis(&self, findings: &Findings<'_>, keys: &[&str]) -> ((String, Vec<String>), Vec<usize>) {
        let mut labels = IndexSet::new();
        let places = self.agents.iter().map(|&agent| {
            let values = keys.iter().map(|key| findings.design.agents[agent].value(key));
            labels.insert_full(Vec::from_iter(values).join(", ")).0
        });
        let places = places.collect();
        ((keys.join(", "), labels.into_iter().collect()), places)
    }
}
