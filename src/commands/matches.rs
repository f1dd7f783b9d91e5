//! `match`.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::verify::PolicySource;
use crate::agents::planning::puct::MOST_SIMULATIONS;
use crate::combined::Game;
use crate::experiment::run::tournament::{self, MOST_PLAYERS};
use crate::game::Player;
use crate::results::{MatchResult, Subject};
use crate::solver::Solver;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::{counts, text};
use crate::verify::matches::Openings;
use crate::verify::{Policy, Verifier};

pub(crate) const OPENINGS: usize = 100;
const MOST_GAMES: f64 = 1e7;
const SEARCH: &str = ":search=";

/// One side of a [`MatchRequest`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchPlayer {
    /// What the results call it.
    pub name: String,
    source: PolicySource,
    /// Its simulations for each move, in place of the request's.
    pub search: Option<u64>,
}

impl MatchPlayer {
    /// A policy under a name.
    pub fn new(name: &str, policy: Policy) -> Self {
        Self { name: name.to_owned(), source: PolicySource::Policy(policy), search: None }
    }

    /// Reads `random`, `perfect`, `follow`, a saved learner's `.json` file or a policy file. Any of them
    /// may end in `:search=N`.
    ///
    /// # Errors
    ///
    /// If it is none of these.
    pub fn named(name: &str) -> Result<Self> {
        let (base, search) = match name.rsplit_once(SEARCH) {
            None => (name, None),
            Some((base, count)) => {
                let simulations = counts::read(count).and_then(|count| u64::try_from(count).ok());
                let usage =
                    format!("in `{name}`, the search is a whole number up to {MOST_SIMULATIONS}");
                (base, Some(simulations.ok_or_else(|| Error::input(usage))?))
            }
        };
        let baseline =
            Policy::BASELINES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(base));
        let path = Path::new(base);
        let source = match (baseline, path.extension()) {
            (Some((_, policy)), _) => PolicySource::Policy(policy()),
            (_, Some(kind)) if kind.eq_ignore_ascii_case("json") => {
                PolicySource::Learner(path.into())
            }
            (_, None) if !path.exists() => {
                return Err(Error::input(format!(
                    "`{base}` is neither a file nor a built-in policy"
                ))
                .with_help(format!(
                    "{}; a learner plays from the file that `train` saves",
                    text::suggest(base, Policy::BASELINES.map(|(name, _)| name))
                )));
            }
            _ => PolicySource::File(path.into()),
        };
        Ok(Self { name: name.to_owned(), source, search })
    }
}

/// What [`play_match`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchRequest {
    /// The game, from any position.
    pub game: Game,
    /// Two or more.
    pub players: Vec<MatchPlayer>,
    /// The random openings, which each pair plays from both seats.
    pub openings: usize,
    /// The moves of each; by default a quarter of a long game, from 1 to 6.
    pub opening_moves: Option<usize>,
    /// The simulations that each player runs for a move, unless it has its own or plays by the solver.
    pub search: Option<u64>,
    /// The source of the openings, and of the players' chance.
    pub seed: u64,
    /// A solver to reuse. If it is for the same boards, its tables are read and added to.
    pub solver: Option<Solver>,
}

impl MatchRequest {
    /// The request with its defaults.
    pub fn new(game: Game, players: Vec<MatchPlayer>) -> Self {
        Self {
            game,
            players,
            openings: OPENINGS,
            opening_moves: None,
            search: None,
            seed: 1,
            solver: None,
        }
    }

    fn check(&self) -> Result<()> {
        let players = self.players.len();
        let games = (players * players.saturating_sub(1)) as f64 * self.openings as f64;
        let fault = match () {
            () if !(2..=MOST_PLAYERS).contains(&players) => {
                format!("a match has from 2 to {MOST_PLAYERS} players, not {players}")
            }
            () if !(1.0..=MOST_GAMES).contains(&games) => {
                let [games, most] = [games, MOST_GAMES].map(text::count);
                format!("these openings make {games} games; a match has from 1 to {most}")
            }
            () if self.game.start().player().is_none() => "the game is over".to_owned(),
            () => return Ok(()),
        };
        Err(Error::input(fault))
    }

    /// A name that is taken gets its player's number.
    fn names(&self) -> Vec<String> {
        let mut taken = FxHashSet::default();
        let name = |(player, number): (&MatchPlayer, usize)| {
            let mut name = player.name.clone();
            while !taken.insert(name.clone()) {
                name += &format!(" ({number})");
            }
            name
        };
        self.players.iter().zip(1..).map(name).collect()
    }
}

/// Plays policies against each other from shared random openings, in both seats, and rates them.
///
/// # Errors
///
/// If a player cannot be read or does not fit the game, or at a limit.
pub fn play_match(request: &MatchRequest, budget: &Budget) -> Result<MatchResult> {
    request.check()?;
    let (game, seed, names) = (&request.game, request.seed, request.names());
    let mut verifier = Verifier::of(Solver::continuing(request.solver.as_ref(), game))?;
    let (mut subject, mut players) = (Subject::from(game), Vec::new());
    for (player, name) in request.players.iter().zip(&names) {
        let policy = player.source.read(&verifier, budget)?;
        let search = player.search.or(request.search.filter(|_| !policy.needs_truth()));
        let policy = search.map_or(Ok(policy.clone()), |count| policy.with_search(count));
        let policy = verifier
            .fitted(&policy.map_err(|error| error.with_suffix(&format!(" ({name})")))?, budget)?;
        if policy.needs_truth() {
            verifier = verifier.valuing_positions(budget)?;
        }
        subject.warnings.extend(match policy.seat() {
            Some(seat) => {
                vec![format!("{name} is for {seat} alone, and moves at random in the other seat")]
            }
            None => Player::BOTH.into_iter().flat_map(|seat| policy.warnings(seat)).collect(),
        });
        players.push(policy);
    }
    subject.warnings.dedup();
    let openings = &Openings::random(game, request.openings, request.opening_moves, seed, budget)?;
    let (pairs, ratings) =
        tournament::play(&verifier, (&names, &players), openings, None, seed, budget)?;
    Ok(MatchResult {
        subject,
        seed,
        openings: openings.lines.len(),
        different_openings: FxHashSet::from_iter(&openings.lines).len(),
        opening_moves: openings.lines.iter().map(Vec::len).max().unwrap_or(0),
        pairs,
        ratings,
    })
}
