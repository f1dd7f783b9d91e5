//! The games and policies that the explorer offers.

use std::path::Path;

use super::ExploreRequest;
use crate::combined::Ending;
use crate::commands::{AgentChoice, Opponent};
use crate::experiment::config::bundled;
use crate::experiment::config::configuration::Experiment;
use crate::experiment::config::design::RunId;
use crate::experiment::store::manifest::Manifest;
use crate::experiment::store::results::{self, NameIndex};
use crate::experiment::store::rows::VerdictRow;
use crate::games::catalogue;
use crate::notation::files::files_in;
use crate::results::explore::{CatalogueGame, Menu, OfferedPolicy};
use crate::support::error::{Error, Result};

/// Of a run's learners, the first so many are offered.
const MOST_OFFERS: usize = 5000;

pub(super) struct Offer {
    pub(super) game: String,
    pub(super) ending: Ending,
    pub(super) opponent: Opponent,
    name: String,
}

/// The request's own policy comes first.
pub(super) fn of(request: &ExploreRequest) -> Result<Vec<Offer>> {
    let file = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let name = match &request.opponent {
        None | Some(Opponent::Perfect | Opponent::Person) => None,
        Some(Opponent::File(path) | Opponent::Learner(path)) => Some(file(path)),
        Some(Opponent::Agent(AgentChoice::Named { kind: Some(kind), .. }, _)) => Some(kind.clone()),
        Some(_) => Some("the policy".to_owned()),
    };
    let mut offers = Vec::new();
    if let Some((name, opponent)) = name.zip(request.opponent.clone()) {
        let game = request
            .game
            .as_ref()
            .ok_or_else(|| Error::input("a policy needs its game: name that too"))?;
        offers.push(Offer { game: game.full_name(), ending: game.ending(), opponent, name });
    }
    match &request.folder {
        Some(folder) if request.game.is_none() => of_folder(folder),
        Some(_) => Err(Error::input("give a game or a run's folder, not both")),
        None => Ok(offers),
    }
}

/// A saved learner has its values too, so it comes before a policy file.
fn of_folder(folder: &Path) -> Result<Vec<Offer>> {
    let design = Manifest::read_complete(folder)?.configuration;
    let (index, mut offers) = (NameIndex::new(&design), Vec::new());
    for row in results::rows::<VerdictRow>(folder)?.take(MOST_OFFERS) {
        let VerdictRow { game, agent, run, verdict, .. } = row?;
        let id = RunId {
            game: index.game(&game)?,
            agent: index.agent(&agent)?,
            run: run.saturating_sub(1),
        };
        let kept = |name: String| Some(folder.join(name)).filter(|path| path.is_file());
        let opponent = kept(design.learner_file(id)).map(Opponent::Learner);
        offers.extend(opponent.or_else(|| kept(design.policy_file(id)).map(Opponent::File)).map(
            |opponent| {
                let name = format!("{}, run {run}: {verdict}", agent.0);
                Offer { game: game.0, ending: design.ending, opponent, name }
            },
        ));
    }
    if offers.is_empty() {
        return Err(Error::input(format!("{} holds no policy and no learner", folder.display()))
            .with_help("run the experiment with `policies = true`"));
    }
    Ok(offers)
}

pub(super) fn menu(game: Option<String>, offers: &[Offer]) -> Result<Menu> {
    let catalogue = catalogue::entries().filter_map(|entry| {
        let example = entry.examples.iter().find(|example| files_in(example).is_empty())?;
        Some(CatalogueGame { example, rules: entry.rules })
    });
    let paper = Experiment::parse(bundled::paper(), Path::new(""), None, None)?;
    let offered = |it: &Offer| OfferedPolicy { game: it.game.clone(), name: it.name.clone() };
    Ok(Menu {
        game,
        catalogue: catalogue.collect(),
        paper: paper.design.games.into_iter().map(|entry| entry.game).collect(),
        policies: offers.iter().map(offered).collect(),
    })
}
