//! `play`.

use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::train::AgentChoice;
use crate::agents::{Amount, SavedLearner};
use crate::combined::{CombinedRules, Game, Move, Outcome, Position};
use crate::experiment::run::training::Plan;
use crate::game::Player;
use crate::results::Subject;
use crate::solver::{Detail, Solver};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::random::Random;
use crate::support::text;
use crate::verify::{Policy, Verifier};

/// Whom a person plays against.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Opponent {
    /// Another person.
    Person,
    /// It solves each position as it comes, so it also plays games that only a search can solve.
    Perfect,
    /// Any policy.
    Policy(Policy),
    /// A CSV file of `position,move,weight`.
    File(PathBuf),
    /// An agent, after it has trained for this many games.
    Agent(AgentChoice, u64),
    /// A saved learner, as it stands.
    Learner(PathBuf),
}

impl Opponent {
    /// An agent by its name, or `human`.
    pub(crate) fn named(kind: &str, settings: Vec<String>, episodes: u64) -> Self {
        match text::fold(kind).as_str() {
            "human" if settings.is_empty() => Self::Person,
            "perfect" if settings.is_empty() => Self::Perfect,
            _ => {
                Self::Agent(AgentChoice::Named { kind: Some(kind.to_owned()), settings }, episodes)
            }
        }
    }
}

/// What [`play`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayRequest {
    /// The game, from any position.
    pub game: Game,
    /// Who has the other side.
    pub opponent: Opponent,
    /// The side that the person has.
    pub side: Player,
    /// The source of the opponent's randomness.
    pub seed: u64,
    /// The simulations that the opponent runs for each move, on top of its policy. By default it
    /// has none, or those of its own setting.
    pub search: Option<u64>,
    /// A solver to reuse. If it is for the same boards, its tables are read and added to.
    pub solver: Option<Solver>,
}

impl PlayRequest {
    /// The request with its defaults.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            opponent: Opponent::Perfect,
            side: Player::One,
            seed: 1,
            search: None,
            solver: None,
        }
    }
}

/// A game in progress. It serialises to its moves so far and, once it is over, its result.
#[derive(Clone)]
pub struct Match {
    /// The start, and the position after each move.
    positions: Vec<Position>,
    moves: Vec<Move>,
    /// `None` if people play both sides.
    side: Option<Player>,
    /// `None` for perfect play.
    policy: Option<(Policy, Verifier)>,
    solver: Solver,
    random: Random,
    warnings: Vec<String>,
}

/// The true value of a move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hint {
    /// The move.
    pub played: Move,
    /// The margin after it, under best play.
    pub margin: i32,
    /// Whether no move has a better margin.
    pub best: bool,
    /// Whether it is a best move that forces the win soonest. No move is, if the win is far off.
    /// In a game that can loop: whether it gains the points that are still to be won soonest.
    pub quickest: bool,
}

/// Sets up a game against perfect play, a learner, a policy or another person.
///
/// # Errors
///
/// If the opponent cannot be read, or trained within the budget.
pub fn play(request: &PlayRequest, budget: &Budget) -> Result<Match> {
    let PlayRequest { game, opponent, side, seed, search, solver } = request;
    let solver = Solver::continuing(solver.as_ref(), game);
    let with = |policy: &dyn Fn(&Verifier) -> Result<Policy>| {
        let unsolved = Verifier::of(solver.clone())?;
        let verifier = match opponent {
            Opponent::Policy(policy) if !policy.needs_truth() => unsolved,
            Opponent::Learner(_) => unsolved,
            _ => unsolved.valuing_positions(budget)?,
        };
        let policy = policy(&verifier)?;
        let searched = search.map(|simulations| policy.with_search(simulations)).transpose()?;
        Ok::<_, Error>(Some((searched.unwrap_or(policy), verifier)))
    };
    let policy = match opponent {
        Opponent::Person | Opponent::Perfect
            if search.is_some_and(|simulations| simulations > 0) =>
        {
            return Err(Error::input("only a learner, a policy or `random` takes a search"));
        }
        Opponent::Person | Opponent::Perfect => None,
        // In a large game, perfect play solves each position as it comes.
        Opponent::Policy(policy) => with(&|_| Ok(policy.clone()))?
            .filter(|(policy, verifier)| !policy.is_perfect() || verifier.solver().is_ok()),
        Opponent::File(path) => with(&|verifier| verifier.read_policy(path, budget))?,
        Opponent::Learner(path) => with(&|verifier| {
            verifier.saved_policy(&SavedLearner::read(path, budget)?, &[], budget)
        })?,
        Opponent::Agent(choice, episodes) => {
            let (agent, plan) =
                (choice.agent(None)?, Plan::new(*episodes, *seed).with_checkpoints([]));
            // Nobody sees its verdict, so the least is spent on that.
            let judge = |it: &Verifier| it.solved_for(&agent, Amount::Games(0), budget);
            with(&|verifier| Ok(judge(verifier)?.train_within(&agent, &plan, budget)?.policy))?
        }
    };
    let of_file = policy.iter().flat_map(|(policy, _)| policy.warnings(side.opponent()));
    Ok(Match {
        warnings: game.warnings().iter().cloned().chain(of_file).collect(),
        positions: vec![game.start()],
        moves: Vec::new(),
        side: Some(*side).filter(|_| !matches!(opponent, Opponent::Person)),
        policy,
        solver,
        random: Random::for_purpose(*seed, "play"),
    })
}

impl Match {
    /// The position now.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// What in the game or the opponent's file may not be as its author meant.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Whether a person is to move.
    pub fn awaits_person(&self) -> bool {
        self.is_persons(self.position())
    }

    fn is_persons(&self, position: &Position) -> bool {
        position.player().is_some_and(|player| self.side.is_none_or(|side| side == player))
    }

    /// Whether play can loop and the opponent has just made 500 moves running, so that the person
    /// may never move again.
    pub fn is_stalled(&self) -> bool {
        let running = self.positions.iter().rev().take_while(|position| !self.is_persons(position));
        let cap =
            self.position().as_game().move_cap(None).filter(|_| self.position().player().is_some());
        cap.is_some_and(|cap| running.count() as u64 > cap)
    }

    /// The player who has just had to skip, if any.
    pub fn skipped(&self) -> Option<Player> {
        let before = self.moves.len().checked_sub(1).map(|last| &self.positions[last]);
        let first = self.positions[0].as_game().first_turn();
        let due = before.map_or(Some(first), |before| before.player().map(Player::opponent));
        due.filter(|&due| self.position().player() == Some(due.opponent()))
    }

    /// Makes a move for whoever is to move.
    ///
    /// # Errors
    ///
    /// If the move belongs to another position.
    pub fn play(&mut self, played: &Move) -> Result<()> {
        self.positions.push(self.position().play(played)?);
        self.moves.push(played.clone());
        Ok(())
    }

    /// Takes back a person's last move, and the replies to it. Gives whether there was one.
    pub fn undo(&mut self) -> bool {
        let earlier = &self.positions[..self.moves.len()];
        let last = earlier.iter().rposition(|position| self.is_persons(position));
        if let Some(last) = last {
            self.positions.truncate(last + 1);
            self.moves.truncate(last);
        }
        last.is_some()
    }

    /// Starts again against the same opponent, with the person on this side and another seed.
    pub fn restart(&mut self, side: Player, seed: u64) {
        self.positions.truncate(1);
        self.moves.clear();
        self.side = self.side.map(|_| side);
        self.random = Random::for_purpose(seed, "play");
    }

    /// Makes the next reply depend on these and on the number of moves alone.
    pub(super) fn reseed(&mut self, seed: u64, round: u64) {
        self.random = Random::for_purpose(seed, &format!("play {round} {}", self.moves.len()));
    }

    /// The opponent's policy and its verifier, unless that is perfect play or a person.
    pub(super) fn policy(&self) -> Option<&(Policy, Verifier)> {
        self.policy.as_ref()
    }

    /// The move that the opponent would make now. It is not played.
    ///
    /// # Errors
    ///
    /// If the game is over, or perfect play is out of reach within the budget.
    pub fn reply(&mut self, budget: &Budget) -> Result<Move> {
        self.position().player().ok_or_else(game_over)?;
        let mut moves = match &self.policy {
            Some((policy, verifier)) => {
                let history: Vec<_> = self.moves.iter().map(|played| played.key).collect();
                let key = verifier.pick(policy, &history, &mut self.random, budget)?;
                return Ok(self.position().move_of(key));
            }
            None if self.position().is_wide() => {
                let position = std::slice::from_ref(self.position());
                let solved =
                    self.solver.solutions(position, Detail::BestMoves, budget)?.swap_remove(0)?;
                let drawn = solved.best_moves.get(self.random.below(solved.best_moves.len()));
                return self.position().parse_move(drawn.ok_or_else(game_over)?);
            }
            None => self.hints(budget)?,
        };
        let hurries = moves.iter().any(|hint| hint.quickest);
        moves.retain(|hint| if hurries { hint.quickest } else { hint.best });
        let drawn = moves.get(self.random.below(moves.len())).ok_or_else(game_over)?;
        Ok(drawn.played.clone())
    }

    /// The true value of every legal move.
    ///
    /// # Errors
    ///
    /// If the position has over 100,000 moves, or is too large to solve within the budget.
    pub fn hints(&self, budget: &Budget) -> Result<Vec<Hint>> {
        if self.position().is_wide() {
            let moves = text::count(self.position().as_game().width());
            return Err(Error::limit(format!("an estimated {moves} moves are too many to list"))
                .with_help("the command `solve` gives the best of them"));
        }
        let (position, moves) = (self.position(), self.position().legal_moves()?);
        let Some(player) = position.player() else { return Ok(Vec::new()) };
        // Where the position is out of reach, this spares a trial for each of its moves.
        self.solver.margins(std::slice::from_ref(position), budget)?;
        let margins =
            self.solver.move_margins(std::slice::from_ref(position), budget)?.swap_remove(0);
        let best = margins.iter().copied().max_by_key(|margin| player.sign() * margin);
        let rules = &mut CombinedRules::new(position.as_game())?;
        let start = rules.start();
        let play = |played: &Move| budget.check().map(|()| rules.play(&start, played.key));
        let after = moves.iter().map(play).collect::<Result<Vec<_>>>()?;
        let quickest = self.solver.are_quickest(rules, &start, (&after, &margins), budget)?;
        let hint = |((played, margin), quickest)| Hint {
            played,
            margin,
            best: Some(margin) == best,
            quickest,
        };
        Ok(moves.into_iter().zip(margins).zip(quickest).map(hint).collect())
    }
}

fn game_over() -> Error {
    Error::input("the game is over")
}

impl Serialize for Match {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct MatchJson {
            #[serde(flatten)]
            subject: Subject,
            moves: Vec<String>,
            outcome: Option<Outcome>,
            margin: Option<i32>,
        }
        let subject =
            Subject { warnings: self.warnings.clone(), ..self.positions[0].as_game().into() };
        let outcome = self.position().result();
        let moves = self.moves.iter().map(Move::to_string).collect();
        let margin = outcome.map(|_| self.position().lead());
        MatchJson { subject, moves, outcome, margin }.serialize(serializer)
    }
}
