//! What an experiment varies, as columns of its tables.

use indexmap::{IndexMap, IndexSet};

use super::design::{AgentEntry, Design, plain_text};
use crate::experiment::store::rows;
use crate::support::io::csv_reader;

const MOST_COLUMNS: usize = 100;
/// An agent records these only if they are not 0.
const OPTIONAL_COUNTS: [&str; 2] = ["search", "pretrain"];

impl AgentEntry {
    /// Its settings and its own budget, by name.
    fn values(&self) -> IndexMap<&str, String> {
        let budgets = [("episodes", self.episodes), ("steps", self.steps)].into_iter();
        let budgets = budgets.filter_map(|(key, count)| Some((key, count?.to_string())));
        let settings = self.settings.iter().map(|(key, value)| (key.as_str(), plain_text(value)));
        let mut values: IndexMap<_, _> = settings.chain(budgets).collect();
        for key in OPTIONAL_COUNTS {
            values.entry(key).or_insert_with(|| "0".to_owned());
        }
        values
    }

    /// Empty if it has no such setting.
    pub(crate) fn value(&self, key: &str) -> String {
        self.values().swap_remove(key).unwrap_or_default()
    }
}

/// The settings in which two agents of one kind differ.
pub(crate) fn settings<'a>(agents: impl IntoIterator<Item = &'a AgentEntry>) -> IndexSet<&'a str> {
    let (mut firsts, mut varied) = (IndexMap::new(), IndexSet::new());
    for agent in agents {
        let own = agent.values();
        let first = firsts.entry(&agent.kind).or_insert_with(|| own.clone());
        let keys = first.keys().chain(own.keys());
        varied.extend(keys.filter(|&key| first.get(key) != own.get(key)));
    }
    varied
}

/// The columns that follow a table's own: the agents' varied settings, then the games' variables.
pub(crate) struct HyperparameterGrid {
    pub(crate) headings: Vec<String>,
    by_agent: Vec<Vec<String>>,
    by_game: Vec<Vec<String>>,
}

impl HyperparameterGrid {
    pub(crate) fn of(design: &Design) -> Self {
        let keys = Vec::from_iter(settings(&design.agents).into_iter().take(MOST_COLUMNS));
        let variables = design.games.iter().flat_map(|entry| entry.parameters.keys());
        let mut variables: IndexSet<_> = variables.collect();
        variables.truncate(MOST_COLUMNS);

        let mut headings = IndexSet::new();
        let kind = (!keys.is_empty()).then_some(("", "kind"));
        let named = keys.iter().map(|&key| ("setting_", key));
        let named = named.chain(variables.iter().map(|name| ("variable_", name.as_str())));
        for (prefix, name) in kind.into_iter().chain(named) {
            let mut heading = name.to_owned();
            while rows::is_column(&heading) || !headings.insert(cell(heading.clone())) {
                heading.insert_str(0, prefix);
            }
        }
        let of_agent = |agent: &AgentEntry| {
            let values = keys.iter().map(|key| agent.value(key));
            kind.map(|_| agent.kind.clone()).into_iter().chain(values).map(cell).collect()
        };
        let by_game = design.games.iter().map(|entry| {
            let value = |name: &&String| entry.parameters.get(*name).map(plain_text);
            variables.iter().map(|name| cell(value(name).unwrap_or_default())).collect()
        });
        Self {
            headings: headings.into_iter().collect(),
            by_agent: design.agents.iter().map(of_agent).collect(),
            by_game: by_game.collect(),
        }
    }

    /// For a row about one game, or about all.
    pub(crate) fn cells(&self, game: Option<usize>, agent: usize) -> Vec<&str> {
        let own = self.by_agent[agent].iter().chain(game.iter().flat_map(|&at| &self.by_game[at]));
        own.map(String::as_str).chain(std::iter::repeat("")).take(self.headings.len()).collect()
    }
}

/// A negative number stays a number.
fn cell(text: String) -> String {
    if text.parse::<f64>().is_ok_and(f64::is_finite) {
        text
    } else {
        csv_reader::guard(&text).into()
    }
}
