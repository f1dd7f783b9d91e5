//! `sweep` of a run's folder: the rule that its learners suggest, checked against the truth.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;

use crate::conjecture::Settings;
use crate::conjecture::sweep::{MOST_PARAMETERS, Point, Suggestion, Sweep};
use crate::experiment::store::integrity;
use crate::experiment::store::manifest::Manifest;
use crate::experiment::store::results::{Learned, learned};
use crate::notation::parse_game;
use crate::render;
use crate::results::{LabelledRow, LearnedSweep, LearnedSweeps};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::io::file_names::safe_name;
use crate::support::io::output::{Claim, OutFolder};
use crate::support::io::source::Source;

pub(super) const CONJECTURE: &str = "conjecture.toml";

pub(super) fn title(agent: &str) -> String {
    format!("Conclusions of {agent}")
}

/// The rule that a sweep suggests, or the limit that came first. A part of a table suggests none.
pub(super) fn suggest(
    sweep: &Sweep,
    name: &str,
    settings: &Settings<'_>,
) -> Result<(Option<Suggestion>, Option<Error>)> {
    match sweep.stopped.clone().map_or_else(|| sweep.suggest(name, settings), Err) {
        Err(error) if error.kind() == ErrorKind::Limit => Ok((None, Some(error))),
        suggested => Ok((suggested?, None)),
    }
}

pub(super) fn sweep(
    run: &Path,
    mut claim: Option<Claim>,
    settings: &Settings<'_>,
) -> Result<LearnedSweeps> {
    let manifest = Manifest::read_complete(run)?;
    integrity::check(run, &manifest, settings.budget)?;
    let runs = learned(run, &manifest.configuration, settings.budget)?;
    let mut groups: IndexMap<_, Vec<&Learned>> = IndexMap::new();
    for run in runs.iter().filter(|run| (1..=MOST_PARAMETERS).contains(&run.parameters.len())) {
        groups.entry((&run.family, &run.agent)).or_default().push(run);
    }
    let (mut sweeps, mut rows, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let (mut out, mut stopped) = (None, None);
    for ((game, agent), runs) in groups {
        if stopped.is_some() {
            break;
        }
        let Some(sweep) = conclusions(&runs)? else {
            warnings
                .push(format!("{agent} came to too few conclusions on {game} to suggest a rule"));
            continue;
        };
        let conjecture;
        (conjecture, stopped) =
            suggest(&sweep, &format!("what {agent} suggests for {game}"), settings)?;
        out = claim.take().map(Claim::begin).transpose()?.or(out);
        if let Some(out) = &out {
            let prefix = format!("{}-{}/", sweeps.len() + 1, safe_name(&format!("{agent} {game}")));
            render::sweep::save(&sweep, &title(agent), out, &prefix)?;
            warnings.extend(render::font::warning([agent.as_str(), game]));
            if let Some(conjecture) = &conjecture {
                out.write(
                    &format!("{prefix}{CONJECTURE}"),
                    conjecture.file_in(&out.path().join(&prefix)).as_bytes(),
                )?;
            }
        }
        rows.extend(sweep.rows().map(|row| LabelledRow {
            row,
            game: game.clone(),
            agent: agent.clone(),
        }));
        sweeps.push(LearnedSweep {
            game: game.clone(),
            agent: agent.clone(),
            conjecture,
            rows: sweep,
        });
    }
    if sweeps.is_empty() {
        let error =
            Error::input(format!("{} has no conclusions to infer a rule from", run.display()));
        return Err(error.with_help("it needs a game with one to three whole-number parameters"));
    }
    warnings.extend(out.iter().flat_map(OutFolder::warnings));
    Ok(LearnedSweeps { sweeps, rows, stopped, warnings })
}

/// The majority's conclusion at each point, from one learner's runs on one family.
fn conclusions(runs: &[&Learned]) -> Result<Option<Sweep>> {
    let names: Vec<&str> = runs[0].parameters.iter().map(|(name, _)| name.as_str()).collect();
    let game = parse_game(&Source::inline("the run's game", &runs[0].family))?;
    let mut votes = BTreeMap::<Point, Vec<_>>::new();
    for run in runs {
        let value = |name: &&str| run.parameters.iter().find(|(known, _)| known == name);
        let point =
            std::array::from_fn(|at| names.get(at).and_then(value).map_or(0, |found| found.1));
        votes.entry(point).or_default().push(run.conclusion);
    }
    Ok(Sweep::by_majority(game, runs[0].ending, &names, &votes))
}
