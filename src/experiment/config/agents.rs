//! The `[[agents]]` of a configuration, with each list of values made into a grid.

use std::collections::HashSet;

use serde_json::Number;

use super::design::{AgentEntry, Design};
use super::inputs::InputFiles;
use crate::agents::{Agent, Setting};
use crate::support::error::Result;
use crate::support::io::source::Place;
use crate::support::io::toml_reader::{Item, Section, Value};
use crate::support::text;

const MOST_AGENTS: usize = 1000;
const LONGEST_NAME: usize = 200;
const BUDGETS: [&str; 2] = ["episodes", "steps"];

/// An agent that may yet need a longer name to tell it from another.
struct Candidate<'a> {
    agent: Agent,
    /// Its own episodes and steps.
    budget: [Option<u64>; 2],
    /// As it is written.
    opponent: Option<String>,
    /// With the settings that vary in its grid, and with all that were written.
    names: [String; 2],
    place: &'a Place,
}

pub(crate) fn read(
    items: &[Item],
    inputs: &mut InputFiles<'_>,
) -> Result<Vec<(AgentEntry, Agent)>> {
    let mut candidates = Vec::new();
    for item in items {
        add_grid(item, &mut candidates)?;
    }
    let mut taken = HashSet::new();
    let entry = |candidate: &Candidate<'_>| {
        let namesakes = candidates.iter().filter(|other| other.names[0] == candidate.names[0]);
        let name = candidate.names[usize::from(namesakes.count() > 1)].clone();
        if !taken.insert(name.clone()) {
            let error = candidate.place.error(format!("two agents are called `{name}`"));
            return Err(error.with_help("remove one, or give it a `name` of its own"));
        }
        let [episodes, steps] = candidate.budget;
        let mut entry = AgentEntry { episodes, steps, ..entry(name, &candidate.agent) };
        if let Some(file) =
            candidate.opponent.as_ref().filter(|_| candidate.agent.opponent_file().is_some())
        {
            let name = inputs.add(candidate.place.source.folder(), file)?;
            entry.settings.insert("opponent".to_owned(), name.into());
        }
        Ok((entry, candidate.agent.clone()))
    };
    candidates.iter().map(entry).collect()
}

pub(crate) fn entry(name: String, agent: &Agent) -> AgentEntry {
    let (kind, settings) = (agent.kind().to_owned(), agent.settings().clone());
    AgentEntry { name, kind, settings, episodes: None, steps: None }
}

fn add_grid<'a>(item: &'a Item, candidates: &mut Vec<Candidate<'a>>) -> Result<()> {
    let (kind, name, keys) = match &item.value {
        Value::Text(_) => (item, None, Vec::new()),
        _ => {
            let section = item.section()?;
            for (index, key) in section.items.iter().enumerate().take(MOST_AGENTS) {
                if section.items[..index].iter().any(|earlier| earlier.is(&key.key)) {
                    return Err(key
                        .key_place
                        .error(format!("the key `{}` is given twice", key.key)));
                }
                refuse_near_miss(key)?;
            }
            refuse_two_budgets(section)?;
            let keys = section.items.iter().filter(|key| !key.is("kind") && !key.is("name"));
            (
                section.require("kind")?,
                section.get("name").map(name_of).transpose()?,
                keys.collect(),
            )
        }
    };
    let mut size = 1_usize;
    for key in &keys {
        size = size.saturating_mul(key.list().len());
        if size == 0 {
            return Err(key.place.error("the list is empty"));
        }
    }
    if size.saturating_add(candidates.len()) > MOST_AGENTS {
        let most = text::count(MOST_AGENTS as f64);
        return Err(kind.place.error(format!("the grid is over the limit of {most} agents")));
    }
    for index in 0..size {
        let (mut stride, mut budget, mut settings) = (size, [None; 2], Vec::new());
        let mut shown = [Vec::new(), Vec::new()];
        for key in &keys {
            stride /= key.list().len();
            let chosen = &key.list()[index / stride % key.list().len()];
            let setting = setting(chosen)?;
            let written = format!("{}={}", setting.key.to_lowercase(), setting.value);
            shown[0].extend((key.list().len() > 1).then(|| written.clone()));
            shown[1].push(written);
            if let Some(unit) = BUDGETS.iter().position(|unit| key.is(unit)) {
                budget[unit] = Some(chosen.integer(0..=Design::MOST_EPISODES)?);
            } else {
                settings.push(setting);
            }
        }
        let agent = Agent::read(kind.text()?, &kind.place, &settings)?;
        let base = name.unwrap_or(agent.kind());
        let names = shown.map(|shown| match shown.is_empty() {
            true => base.to_owned(),
            false => format!("{base}({})", shown.join(" ")),
        });
        let opponent = settings.iter().find(|setting| text::fold(&setting.key) == "opponent");
        let opponent = opponent.map(|setting| setting.value.clone());
        candidates.push(Candidate { agent, budget, opponent, names, place: &kind.place });
    }
    Ok(())
}

/// The `episodes` and the `steps` of an experiment or a game, of which one at most is given.
pub(crate) fn budget(section: &Section) -> Result<[Option<u64>; 2]> {
    refuse_two_budgets(section)?;
    let [episodes, steps] =
        BUDGETS.map(|key| section.get(key).map(|item| item.integer(0..=Design::MOST_EPISODES)));
    Ok([episodes.transpose()?, steps.transpose()?])
}

fn refuse_two_budgets(section: &Section) -> Result<()> {
    match BUDGETS.map(|key| section.get(key)) {
        [Some(_), Some(steps)] => {
            Err(steps.key_place.error("a budget is in `episodes` or in `steps`, not in both"))
        }
        _ => Ok(()),
    }
}

/// The learner would suggest only its own settings for a slip in one of these keys.
fn refuse_near_miss(key: &Item) -> Result<()> {
    let typed = text::fold(&key.key);
    let near = |known: &&str| (1..=known.len() / 4).contains(&strsim::osa_distance(&typed, known));
    ["kind", "name", "episodes", "steps"].into_iter().find(near).map_or(Ok(()), |known| {
        let error = key.key_place.error(format!("unknown key `{}`", key.key));
        Err(error.with_help(text::suggest(&typed, [known])))
    })
}

/// The `name` of an agent or an experiment.
pub(crate) fn name_of(item: &Item) -> Result<&str> {
    let name = item.text()?;
    if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
        return Err(item.expected(&format!("one line of 1 to {LONGEST_NAME} characters")));
    }
    Ok(name)
}

fn setting(item: &Item) -> Result<Setting> {
    let value = match &item.value {
        Value::Text(text) => text.trim().to_owned(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Truth(truth) => truth.to_string(),
        Value::List(_) | Value::Section(_) => nested(item)?.to_string(),
    };
    let (key_place, value_place) = (item.key_place.clone(), item.place.clone());
    Ok(Setting { key: item.key.trim().to_owned(), key_place, value, value_place })
}

/// A list or a table that is one setting's value, or a part of one.
fn nested(item: &Item) -> Result<serde_json::Value> {
    let number = |number: Option<Number>| {
        number.ok_or_else(|| item.expected("a finite number of at most 64 bits"))
    };
    Ok(match &item.value {
        Value::Text(text) => text.as_str().into(),
        Value::Integer(whole) => number(Number::from_i128(*whole))?.into(),
        Value::Float(float) => number(Number::from_f64(*float))?.into(),
        Value::Truth(truth) => (*truth).into(),
        Value::List(items) => items.iter().map(nested).collect::<Result<_>>()?,
        Value::Section(section) => section
            .items
            .iter()
            .map(|item| Ok((item.key.clone(), nested(item)?)))
            .collect::<Result<_>>()?,
    })
}
