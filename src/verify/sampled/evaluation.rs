//! Judging a policy in a game that is too large to list.

use super::defeats::{Defeats, PlayedGame};
use super::evidence::{Evidence, MatchRecord};
use super::games::sample;
use super::late_mistakes::LateMistakes;
use super::{adversary, bounds, search_opponent};
use crate::agents::Baseline;
use crate::combined::MoveKey;
use crate::game::Player;
use crate::solver::LONGEST_LINE;
use crate::support::budget::Budget;
use crate::support::error::{Error, Remedy, Result};
use crate::support::random::Random;
use crate::verify::assessment::Assessment;
use crate::verify::exact::evaluation::Results;
use crate::verify::exact::reachable_graph::{Defeat, probe};
use crate::verify::policy::Strategy;
use crate::verify::query::PolicyQuery;
use crate::verify::verdict::CONCLUSION_GAMES;
use crate::verify::verifier::for_search;
use crate::verify::{Diagnosis, Verifier};

// These amounts are for an effort of 1, and for each seat.
const BASELINE_GAMES: u32 = 100;
/// The adversary backtracks through this many games, and this many positions from each.
const GAMES_TO_BACKTRACK: f64 = 20.0;
const POSITIONS_FROM_A_GAME: u64 = 2000;
/// It may search this many for a proof of soundness: at a checkpoint, and at the end.
const POSITIONS_FOR_A_PROOF: [u64; 2] = [50_000, 5_000_000];

const TOO_MANY_CUT_OFF: &str =
    "so many sampled games were cut off that they could decide the conclusion, so none is drawn";

/// One policy, while it is played and searched.
struct Trial<'a> {
    verifier: &'a Verifier,
    query: PolicyQuery<'a>,
    judged: Option<Player>,
    seed: u64,
    defeats: Defeats,
    /// Its games in the judged seats against other players, if they are short enough to study.
    games: Vec<PlayedGame>,
    has_long_games: bool,
    searched: u64,
    /// How many times longer it takes to ask than a policy that does not search.
    cost: u64,
}

impl Verifier {
    /// Multiplies the searches of the evidence.
    fn evidence_effort(&self) -> f64 {
        f64::from(self.effort) * self.allowance.evidence()
    }

    /// Samples the rates, and looks for a defeat. With `explain`, also gathers the [`Evidence`].
    pub(crate) fn assess_by_sampling(
        &self,
        strategy: Strategy<'_>,
        seat: Option<Player>,
        reason: &Error,
        seed: u64,
        explain: bool,
        budget: &Budget,
    ) -> Result<Assessment> {
        let mut trial = Trial {
            verifier: self,
            query: self.query(strategy, budget)?,
            judged: seat,
            seed,
            defeats: Defeats::new(self.true_outcome(), seat),
            games: Vec::new(),
            has_long_games: false,
            searched: 0,
            cost: strategy.cost(),
        };
        trial.query.usage.seat = seat;
        let results = trial.play_samples(budget)?;
        let sampled_defeat = trial.defeats.shortest.clone();
        // With the value of every position, a search can stop at the first mistake.
        let probed = self
            .solver()
            .and_then(|_| probe(&mut trial.query, seat, &budget.with_time_in_reserve()));
        let probed = budget.excusing_limits(probed)?;
        let needs_adversary = probed.is_err();
        let mut evidence =
            explain.then(|| trial.gather(&results, needs_adversary, budget)).transpose()?;
        let mut proof = Ok(());
        if self.true_outcome().is_some() && needs_adversary {
            proof = budget.excusing_limits(trial.prove(explain, &budget.with_time_in_reserve()))?;
        }
        // The game's size is not to blame for a step that only ran out of time.
        let limits =
            [Some(reason), self.why_unsolved(), probed.as_ref().err(), proof.as_ref().err()];
        let late =
            limits.into_iter().flatten().find(|it| it.remedies().contains(&Remedy::MoreTime));
        let late = late.cloned();
        let (guaranteed, beatable, defeat, reason) = match probed {
            Ok((worst, defeat)) => (Some(worst), Some(defeat.is_some()), defeat, reason.clone()),
            Err(reason) => {
                let defeat = sampled_defeat.or_else(|| trial.defeats.shortest.clone());
                (trial.defeats.guaranteed(), trial.defeats.beatable(), defeat, reason)
            }
        };
        if let Some(evidence) = &mut evidence {
            evidence.unsound = beatable == Some(true);
            evidence.positions_searched = trial.searched;
            let drawn = budget.excusing_limits(trial.defeats.lost_games(self.game(), budget))?;
            evidence.lost_games = drawn.unwrap_or_default();
        }

        let (mut assessment, query) =
            (self.conclude(strategy, seat, &results, beatable), &mut trial.query);
        let verification = &mut assessment.verification;
        verification.guaranteed = guaranteed;
        verification.evidence = evidence;
        if let Strategy::File(file) = strategy {
            verification.coverage = Some(file.coverage(&query.usage));
        }
        let cut = query.rules().move_cap.map_or(String::new(), |cap| {
            format!("; sampled games are cut off after {cap} moves, and scored by the lead")
        });
        let spared = match self.true_outcome().is_none()
            && self.allowance.is_short()
            && late.is_none()
            && !self.game().can_loop()
        {
            true => {
                "; after so short a training the solver had little time, and the command `verify` gives it more"
            }
            false => "",
        };
        verification.is_out_of_time = late.is_some();
        verification.reason = Some(format!("{}{spared}{cut}", late.unwrap_or(reason).message()));
        if verification.conclusion.is_none() && results.rests_on_cut_off_games(seat) {
            verification.note.get_or_insert_with(|| TOO_MANY_CUT_OFF.to_owned());
        }
        if let (Some(outcome), Some(false)) = (self.true_outcome(), beatable) {
            // Nobody can beat the true outcome, and the best opponent can always get it.
            let earned = Player::BOTH.map(|seat| outcome.value_for(seat).into());
            verification.best_response = seat.is_none().then_some(earned);
        }
        let found = trial
            .defeats
            .games()
            .into_iter()
            .chain(defeat.iter().map(|it| (it.seat, &it.line.moves[..])));
        let least = guaranteed.map_or(trial.defeats.secured(), |worst| {
            Player::BOTH.map(|seat| worst[seat.index()].value_for(seat))
        });
        let bounds = bounds::exploitability(query, found, least, self.true_outcome(), seat)?;
        verification.set_exploitability(bounds, beatable == Some(true));
        // Without a table, each move of the defeat takes a search.
        let wanted =
            |defeat: &Defeat| self.solver().is_ok() || defeat.line.moves.len() <= LONGEST_LINE;
        if let Some(Defeat { seat, line }) = defeat.filter(|defeat| explain && wanted(defeat))
            && let Ok((refutation, mistake)) =
                budget.excusing_limits(self.refute(seat, &line, budget))?
        {
            assessment.diagnosis =
                strategy.learner().map(|learner| Diagnosis::of_one(learner, query, &mistake));
            verification.refutation = Some(refutation);
        }
        Ok(assessment)
    }
}

impl Trial<'_> {
    fn play_samples(&mut self, budget: &Budget) -> Result<Results> {
        let Self { verifier, query, defeats, judged, .. } = self;
        let random = &mut Random::for_purpose(self.seed, "evaluation");
        let both = |line: &[MoveKey], margin| {
            Player::BOTH.into_iter().for_each(|seat| defeats.note(seat, line, margin));
        };
        let self_play = sample(&mut [query], Player::One, CONCLUSION_GAMES, random, budget, both)?;
        let mut results =
            Results { self_play: self_play.all, cut_off: self_play.cut_off, ..Results::default() };
        let baselines = [Baseline::Random, Baseline::Perfect].into_iter();
        for baseline in baselines.take(1 + usize::from(verifier.solver().is_ok())) {
            let other = &mut verifier.query(Strategy::Baseline(baseline), budget)?;
            for seat in Player::BOTH {
                let seen = |line: &[MoveKey], margin| {
                    defeats.note(seat, line, margin);
                    if line.len() > LONGEST_LINE {
                        self.has_long_games = true;
                    } else if baseline == Baseline::Random && judged.is_none_or(|it| it == seat) {
                        self.games.push(PlayedGame { seat, line: line.to_vec() });
                    }
                };
                let games = BASELINE_GAMES * verifier.effort;
                let played = sample(&mut [query, other], seat, games, random, budget, seen)?;
                if baseline == Baseline::Random {
                    results.against_random[seat.index()] = played.all;
                } else {
                    results.against_perfect[seat.index()] = played.all;
                    results.cut_off_against_perfect[seat.index()] = played.cut_off;
                }
            }
        }
        Ok(results)
    }

    /// A limit leaves out the rest of the evidence, and says so.
    fn gather(&mut self, results: &Results, attack: bool, budget: &Budget) -> Result<Evidence> {
        let seats = Player::or_both(self.judged).map(|seat| results.against_random[seat.index()]);
        let mut evidence = Evidence {
            against_random: MatchRecord::of(seats),
            against_search: None,
            opponent_simulations: search_opponent::SIMULATIONS,
            late_positions: Vec::new(),
            unsound: false,
            lost_games: Vec::new(),
            positions_searched: 0,
            omitted: None,
        };
        if self.has_long_games {
            evidence.omitted =
                Some("games of over 1,000 moves are not searched or shown".to_owned());
        } else if let Err(limit) = budget.excusing_limits(self.search(
            &mut evidence,
            attack,
            &budget.with_time_in_reserve(),
        ))? {
            evidence.omitted = Some(limit.message().to_owned());
        }
        Ok(evidence)
    }

    fn search(&mut self, evidence: &mut Evidence, attack: bool, budget: &Budget) -> Result<()> {
        let Self { verifier, query, defeats, games, .. } = self;
        let random = &mut Random::for_purpose(self.seed, "evidence");
        let effort = verifier.evidence_effort();
        match search_opponent::affordable_games(verifier.game(), games, effort) {
            0 => {
                evidence.omitted = Some("its games are too long for the search opponent".to_owned())
            }
            count => {
                let mut tallies = Vec::new();
                for seat in Player::or_both(self.judged) {
                    let seen = |line: &[MoveKey], margin| {
                        defeats.note(seat, line, margin);
                        games.push(PlayedGame { seat, line: line.to_vec() });
                    };
                    tallies.push(search_opponent::play(query, seat, count, random, budget, seen)?);
                }
                evidence.against_search = Some(MatchRecord::of(tallies.into_iter()));
            }
        }

        if !defeats.open_seats().is_empty() {
            let memory = &budget.with_memory(for_search(budget).memory() / 2);
            verifier.any_solver().bounded(verifier.solver().is_ok(), memory, |solver| {
                LateMistakes { query, solver, defeats, effort, budget }.find(games, random)
            })?;
        }
        for seat in defeats.open_seats().into_iter().filter(|_| attack) {
            // The last games are those against the search opponent, which come closest.
            let own = games.iter().rev().filter(|game| game.seat == seat);
            for PlayedGame { line, .. } in own.take((GAMES_TO_BACKTRACK * effort).ceil() as usize) {
                query.forget_all_but(std::iter::empty(), budget)?;
                let most = (POSITIONS_FROM_A_GAME / self.cost).max(POSITIONS_FROM_A_GAME / 50);
                self.searched += adversary::search(query, seat, line, most, defeats, budget)?;
            }
        }
        Ok(())
    }

    /// Tries to search every game that the policy can play. Once it is beaten, only its exact
    /// guarantees are at stake, which are worth less of a wait.
    fn prove(&mut self, is_last: bool, budget: &Budget) -> Result<()> {
        for seat in self.defeats.open_seats() {
            let is_open = self.defeats.beatable().is_none();
            if is_open || is_last {
                let most = POSITIONS_FOR_A_PROOF[usize::from(is_open && is_last)];
                let most = (most as f64 * self.verifier.evidence_effort()) as u64 / self.cost;
                let Self { query, defeats, .. } = self;
                query.forget_all_but(std::iter::empty(), budget)?;
                self.searched += adversary::search(query, seat, &[], most, defeats, budget)?;
            }
        }
        Ok(())
    }
}
