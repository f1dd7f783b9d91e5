//! The configuration and the command that give a folder's results again.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::commands::{Commands, memory_flag, quoted};
use crate::experiment::config::design::{AgentEntry, Design, GameEntry};
use crate::experiment::config::game_name::game_and_start;
use crate::experiment::config::games::mentions;
use crate::experiment::store::manifest::Manifest;
use crate::experiment::store::results;
use crate::support::error::Result;
use crate::support::io::file_names::safe_name;

#[derive(Serialize)]
pub(super) struct RepeatInstructions {
    command: String,
    /// The file's name and its text. A folder of `train` has none.
    configuration: Option<[String; 2]>,
    /// Whether the folder is too old to say which files its claims came from.
    lacks_claims: bool,
    /// Whether `train` went on from a saved learner.
    was_loaded: bool,
}

pub(super) fn instructions(
    folder: &Path,
    manifest: &Manifest,
    commands: &Commands<'_>,
) -> Result<RepeatInstructions> {
    let design = &manifest.configuration;
    if let Some(row) = results::of_train(folder, design)? {
        return Ok(RepeatInstructions {
            command: commands.train(0, 0, row.seed, row.episodes),
            configuration: None,
            lacks_claims: false,
            was_loaded: design.steps.is_none() && row.episodes > design.episodes,
        });
    }
    let mut stem = safe_name(&design.name);
    // A conjecture file is often named as its experiment is.
    while design.inputs.keys().any(|file| file.to_lowercase() == format!("{stem}.toml")) {
        stem += "-experiment";
    }
    // Only the flag gives the claims a seed in place of their own.
    let seed = design.claim_overrides.0.map_or(String::new(), |seed| format!(" --seed {seed}"));
    let (file, out) = (format!("{stem}.toml"), format!("{stem}-repeated"));
    let conjectures = manifest.conjectures.as_deref().unwrap_or_default();
    Ok(RepeatInstructions {
        command: format!(
            "cgames run {}{seed}{} --out {}",
            quoted(&file),
            memory_flag(manifest),
            quoted(&out)
        ),
        configuration: Some([file, configuration(design, conjectures)]),
        lacks_claims: conjectures.is_empty() && !design.claims.is_empty(),
        was_loaded: false,
    })
}

/// The TOML file, with the defaults written out.
fn configuration(design: &Design, conjectures: &[String]) -> String {
    // An ending is written only if one was given, as it then replaces the claims' own.
    let (_, ending) = design.claim_overrides;
    let mut text = keys(&json!({
        "name": design.name,
        "description": (!design.description.is_empty()).then_some(&design.description),
        "seed": design.seed,
        "runs": design.runs,
        "episodes": design.steps.is_none().then_some(design.episodes),
        "steps": design.steps,
        "checkpoints": design.checkpoints,
        "ending": ending,
        "policies": design.policies,
        "learners": design.learners,
        "cross_play": design.cross_play,
        "test": design.test,
        "test_seed": design.test_seed,
        "keep_checkpoints": design.keep_checkpoints.then_some(true),
        "ratings": design.ratings.then_some(true),
        "conjectures": (!conjectures.is_empty()).then_some(conjectures),
    }));
    for games in design.games.chunk_by(differ_in_the_last_variable) {
        text += &format!("\n[[games]]\n{}", keys(&games_table(games)));
    }
    for AgentEntry { name, kind, settings, episodes, steps } in &design.agents {
        let own =
            keys(&json!({ "kind": kind, "name": name, "episodes": episodes, "steps": steps }));
        // A bare list would be read as a grid.
        let as_one = |value: &Value| if value.is_array() { json!([value]) } else { value.clone() };
        let settings = settings.iter().map(|(key, value)| (key.clone(), as_one(value)));
        text += &format!("\n[[agents]]\n{own}{}", keys(&settings.collect()));
    }
    text
}

/// A line for each key that has a value.
fn keys(table: &Value) -> String {
    let given = table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    given.map(|(key, value)| format!("{key} = {}\n", toml_value(value))).collect()
}

fn toml_value(value: &Value) -> String {
    if let Value::Array(items) = value {
        return format!("[{}]", Vec::from_iter(items.iter().map(toml_value)).join(", "));
    }
    let Value::Object(table) = value else {
        // A seed can be too large for that crate's integers, but not for the configuration.
        return toml::Value::try_from(value).map_or(value.to_string(), |value| value.to_string());
    };
    // The order of variables matters, and a `toml::Table` would sort them.
    let pair = |(key, value): (&String, &Value)| {
        let is_bare = key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let key = if is_bare { key.clone() } else { toml_value(&json!(key)) };
        format!("{key} = {}", toml_value(value))
    };
    format!(
        "{{ {} }}",
        Vec::from_iter(table.iter().filter(|(_, value)| !value.is_null()).map(pair)).join(", ")
    )
}

/// Whether the family, with each variable's one value, is read as this game. A variable that only
/// bounded another's range would be refused, and a game such as `1` taken for a number.
fn keeps_its_family(entry: &GameEntry) -> bool {
    let is_clear = |value: &Value| value.as_str().is_none_or(|game| game.parse::<i64>().is_err());
    !entry.parameters.is_empty()
        && entry
            .parameters
            .iter()
            .all(|(name, value)| mentions(&entry.family, name) && is_clear(value))
}

fn differ_in_the_last_variable(a: &GameEntry, b: &GameEntry) -> bool {
    [a, b].into_iter().all(keeps_its_family)
        && (&a.family, a.episodes, a.steps, &a.test, &a.transfer)
            == (&b.family, b.episodes, b.steps, &b.test, &b.transfer)
        && a.parameters.keys().eq(b.parameters.keys())
        && a.parameters.values().rev().skip(1).eq(b.parameters.values().rev().skip(1))
}

fn games_table(games: &[GameEntry]) -> Value {
    let first = &games[0];
    let transfer = first.transfer.chunk_by(differ_in_the_last_variable).map(games_table);
    let transfer = (!first.transfer.is_empty()).then(|| Vec::from_iter(transfer));
    let (episodes, steps) = (first.episodes, first.steps);
    if !keeps_its_family(first) {
        let (game, from) = game_and_start(&first.game);
        return json!({ "game": game, "from": from, "episodes": episodes, "steps": steps, "test": first.test, "transfer": transfer });
    }
    let mut variables = first.parameters.clone();
    if let Some((name, last)) = variables.iter_mut().next_back().filter(|_| games.len() > 1) {
        *last = games.iter().map(|entry| entry.parameters[name].clone()).collect();
    }
    json!({ "game": first.family, "for": variables, "episodes": episodes, "steps": steps, "test": first.test, "transfer": transfer })
}
