//! The `[[games]]` of a configuration, with their variables filled in.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::agents;
use super::design::GameEntry;
use crate::combined::{Ending, Game};
use crate::notation::scope::{Binding, Scope};
use crate::notation::tree::GameExpr;
use crate::notation::{self, range};
use crate::support::error::{Error, Result};
use crate::support::io::source::{Place, Source};
use crate::support::io::toml_reader::{self, Item};
use crate::support::text;

const MOST_GAMES: usize = 10_000;
const MOST_VARIABLES: usize = 16;
const MOST_STEPS: usize = MOST_GAMES * MOST_VARIABLES;

/// A game to train on, and those on which its policies are judged too.
pub(crate) struct TrainingGame {
    pub(crate) entry: GameEntry,
    pub(crate) game: Game,
    pub(crate) transfer: Vec<Game>,
    /// Its own test set, as it is written.
    pub(crate) test: Option<Item>,
}

/// What some variables stand for, and their values as they are recorded.
type BoundVariables<'a> = (&'a Scope, &'a Map<String, Value>);

/// By name, so that a game that comes up twice is run once.
pub(crate) type Games = IndexMap<String, TrainingGame>;

/// The policies of every game are judged on the games of `transfer`.
pub(crate) fn read(items: &[Item], transfer: &[Item], ending: Ending) -> Result<Games> {
    let (mut games, mut steps, mut pairs) = (Games::new(), 0, 0);
    let shared = targets(transfer, (&Scope::default(), &Map::new()), ending, &mut steps)?;
    for item in items {
        let family = GameTemplate::read(item, &["episodes", "steps", "transfer", "test"], ending)?;
        for (scope, entry, game) in family.members((&Scope::default(), &Map::new()), &mut steps)? {
            let own = targets(family.transfer, (&scope, &entry.parameters), ending, &mut steps)?;
            let kept = games.entry(entry.game.clone());
            let kept =
                kept.or_insert(TrainingGame { entry, game, transfer: Vec::new(), test: None });
            if let Some(test) = family.test
                && let Some(earlier) = kept.test.replace(test.clone())
                && earlier.place.text() != test.place.text()
            {
                return Err(test
                    .place
                    .error(format!("{} is listed twice, with different tests", kept.entry.game)));
            }
            if [kept.entry.episodes, kept.entry.steps] != family.budget {
                let cause = format!(
                    "{} is listed twice, with different episodes or steps",
                    kept.entry.game
                );
                return Err(family.written.place.error(cause).with_help(
                    "to compare budgets, give an agent a list: episodes = [1000, 10000]",
                ));
            }
            let mut known =
                FxHashSet::from_iter(kept.entry.transfer.iter().map(|it| it.game.clone()));
            for (entry, game) in own.iter().chain(&shared) {
                if known.insert(entry.game.clone()) {
                    kept.entry.transfer.push(entry.clone());
                    kept.transfer.push(game.clone());
                    pairs += 1;
                }
            }
            if games.len().max(pairs) > MOST_GAMES {
                return Err(too_many(&family.game.place));
            }
        }
    }
    Ok(games)
}

/// The games of a `transfer`, which may use the `outer` variables.
fn targets(
    items: &[Item],
    outer: BoundVariables<'_>,
    ending: Ending,
    steps: &mut usize,
) -> Result<Vec<(GameEntry, Game)>> {
    let mut all = Vec::new();
    for item in items {
        let members = GameTemplate::read(item, &[], ending)?.members(outer, steps)?;
        all.extend(members.into_iter().map(|(_, entry, game)| (entry, game)));
        *steps += 1;
        if all.len() > MOST_GAMES || *steps > MOST_STEPS {
            return Err(too_many(&item.place));
        }
    }
    Ok(all)
}

/// A game as it is written, with its variables.
struct GameTemplate<'a> {
    written: &'a Item,
    game: GameExpr,
    text: String,
    variables: &'a [Item],
    /// Its own episodes and steps.
    budget: [Option<u64>; 2],
    transfer: &'a [Item],
    test: Option<&'a Item>,
    ending: Ending,
    from: Option<Source>,
    after: Option<Source>,
}

impl<'a> GameTemplate<'a> {
    /// `more` are the keys that it may have, beside those that name its games.
    fn read(item: &'a Item, more: &[&'static str], ending: Ending) -> Result<Self> {
        let section = match &item.value {
            toml_reader::Value::Text(_) => None,
            _ => Some(item.section()?),
        };
        let keys = [&["game", "for"], more, &["from", "after"]].concat();
        section.map_or(Ok(()), |section| section.allow(&keys))?;
        let get = |key| section.and_then(|section| section.get(key));
        let variables = get("for").map(Item::section).transpose()?;
        let variables = variables.map_or(&[][..], |variables| &variables.items);
        if let Some(extra) = variables.get(MOST_VARIABLES) {
            return Err(extra
                .key_place
                .error(format!("a game has at most {MOST_VARIABLES} variables")));
        }
        let written = section.map_or(Ok(item), |section| section.require("game"))?;
        let source = written.source()?;
        Ok(Self {
            written,
            game: notation::parse_game(&source)?,
            text: source.text().to_owned(),
            variables,
            budget: section.map_or(Ok([None; 2]), agents::budget)?,
            transfer: get("transfer").map_or(&[], Item::list),
            test: get("test"),
            ending,
            from: get("from").map(Item::source).transpose()?,
            after: get("after").map(Item::source).transpose()?,
        })
    }

    /// A game for each combination of the variables' values.
    fn members(
        &self,
        (scope, outer): BoundVariables<'_>,
        steps: &mut usize,
    ) -> Result<Vec<(Scope, GameEntry, Game)>> {
        let (variables, mut cases) = (self.variables, Vec::new());
        let mut used = outer.clone();
        used.retain(|name, _| mentions(&self.text, name));
        expand(variables, scope, &used, &mut cases, steps)?;
        if let Some(last) = variables.last().filter(|_| cases.is_empty()) {
            return Err(last.place.error("the range is empty"));
        }
        if let Some(unused) = variables.iter().find(|variable| !is_used(variable, self)) {
            return Err(unused.key_place.error(format!("the game does not use `{}`", unused.key)));
        }
        let member = |(scope, parameters)| {
            let made = self.member(&scope, parameters);
            let (entry, game) = made.map_err(|error| error.at(&self.written.place))?;
            Ok((scope, entry, game))
        };
        cases.into_iter().map(member).collect()
    }

    fn member(&self, scope: &Scope, parameters: Map<String, Value>) -> Result<(GameEntry, Game)> {
        let game = self.game.game(scope)?.with_ending(self.ending);
        let game = game.read_start(self.from.as_ref(), self.after.as_ref())?;
        let [episodes, steps] = self.budget;
        let mut entry = GameEntry { episodes, steps, ..GameEntry::fixed(game.full_name()) };
        // A rule that was inferred for the family would be checked from another start.
        if !parameters.is_empty() && !game.resumed {
            (entry.family, entry.parameters) = (self.text.clone(), parameters);
        }
        Ok((entry, game))
    }
}

/// Whether the game or another variable's values mention this variable.
fn is_used(variable: &Item, family: &GameTemplate<'_>) -> bool {
    let others = family.variables.iter().map(|other| other.place.text());
    others.chain([family.text.as_str()]).any(|text| mentions(text, &variable.key))
}

pub(crate) fn mentions(text: &str, variable: &str) -> bool {
    names_in(text).any(|word| word == variable)
}

pub(crate) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn too_many(place: &Place) -> Error {
    let most = text::count(MOST_GAMES as f64);
    place.error(format!("the grid is over the limit of {most} games in one experiment"))
}

/// Adds every combination of the variables' values to `cases`, the last variable changing fastest.
fn expand(
    variables: &[Item],
    scope: &Scope,
    parameters: &Map<String, Value>,
    cases: &mut Vec<(Scope, Map<String, Value>)>,
    steps: &mut usize,
) -> Result<()> {
    let Some((variable, rest)) = variables.split_first() else {
        cases.push((scope.clone(), parameters.clone()));
        return Ok(());
    };
    for item in variable.list() {
        for (binding, value) in values(item, scope)? {
            // Steps that lead only to empty ranges count too, or they could go on for ever.
            *steps += 1;
            if cases.len() >= MOST_GAMES || *steps > MOST_STEPS {
                return Err(too_many(&item.place));
            }
            let (mut scope, mut parameters) = (scope.clone(), parameters.clone());
            scope.set(&variable.key, binding);
            parameters.insert(variable.key.clone(), value);
            expand(rest, &scope, &parameters, cases, steps)?;
        }
    }
    Ok(())
}

/// The numbers of a range, or else one game.
fn values(item: &Item, scope: &Scope) -> Result<Box<dyn Iterator<Item = (Binding, Value)>>> {
    let source = item.source().map_err(|_| {
        item.expected("a range such as \"1..12\", a whole number, a game, or a list")
    })?;
    let numbers = range::parse_range(&source).and_then(|range| {
        let Some(last) = &range.last else {
            return Err(range
                .place
                .error("an experiment needs a range with an end, such as 1..12"));
        };
        Ok(range.first.integer(scope)?..=last.integer(scope)?)
    });
    let text = source.text();
    match numbers {
        Ok(numbers) => Ok(Box::new(numbers.map(|number| (Binding::Number(number), number.into())))),
        Err(error) if text.contains("..") && !text.contains(['"', '\'']) => Err(error),
        Err(_) => {
            let game = notation::parse_game(&source)?.game(scope)?;
            let value = game.to_string().into();
            Ok(Box::new(std::iter::once((Binding::Game(game.boards().to_vec()), value))))
        }
    }
}
