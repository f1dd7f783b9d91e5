//! The jobs in which the agents of one run play each other: cross-play and ratings.

use std::time::Instant;

use super::jobs::Job;
use super::tournament;
use super::work::Work;
use crate::agents::{Method, SavedLearner};
use crate::experiment::config::design::RunId;
use crate::experiment::store::outcomes::RunRows;
use crate::experiment::store::rows::{CrossPlayRow, RatingRow, StatsRow, Text, rounded};
use crate::support::error::Result;
use crate::support::random::derive_seed;
use crate::verify::matches::Openings;
use crate::verify::sampled::games::Sample;
use crate::verify::{Policy, Rates, Verifier};

const CROSS_PLAY_GAMES: u32 = 400;
/// Each checkpoint plays about this many games for its rating, on no fewer and no more openings than these.
const RATED_GAMES: usize = 1000;
const RATED_OPENINGS: [usize; 2] = [20, 200];

impl Work<'_, '_> {
    fn rows_of(&self, id: RunId) -> Result<RunRows> {
        Ok(self.run_store.log.load(Job::Run(id), self.budget)?.result)
    }

    /// The final policies play from the start, each in both seats and against itself too.
    pub(super) fn cross_play(&self, game: usize, run: usize) -> Result<()> {
        let (started, design) = (Instant::now(), &self.experiment.design);
        let (mut entries, mut players) = (Vec::new(), Vec::new());
        for (agent, entry) in design.agents.iter().enumerate() {
            let id = RunId { game, agent, run };
            let verdict = self.rows_of(id)?.verdict;
            if !verdict.policy.0.is_empty() {
                let path = self.folder.path().join(design.policy_file(id));
                players.push(Policy::read_within(&path, self.budget)?);
                entries.push((&entry.name, verdict.steps));
            }
        }
        let (name, count) = (&design.games[game].game, players.len());
        let seatings = Vec::from_iter((0..count * count).map(|at| {
            let [first, second] = [at / count, at % count];
            let purpose = format!("{name}\n{}\n{}\n{run}", entries[first].0, entries[second].0);
            ([first, second], derive_seed(design.seed, &purpose))
        }));
        let (verifier, start) =
            (Verifier::unsolved(&self.experiment.games[game])?, Openings::none(CROSS_PLAY_GAMES));
        let played = verifier.play_matches(&players, &seatings, &start, self.budget)?;
        let row = |((seats, _), played): (([usize; 2], _), Vec<Sample>)| {
            let [(first, steps_1), (second, steps_2)] = seats.map(|at| entries[at]);
            let Rates { wins, draws, losses } = Rates::of(played[0].all);
            let [wins, draws, losses] = [wins, draws, losses].map(rounded);
            let ([game, player_1, player_2], games) =
                ([name, first, second].map(Text::from), Some(played[0].different));
            CrossPlayRow {
                game,
                run: run + 1,
                player_1,
                player_2,
                wins,
                draws,
                losses,
                steps_1,
                steps_2,
                games,
            }
        };
        let rows = Vec::from_iter(seatings.into_iter().zip(played).map(row));
        self.run_store.store(Job::CrossPlay { game, run }, started, false, rows)
    }

    /// Every checkpoint and every baseline play a round robin, in which random play is rated 0.
    pub(super) fn rate(&self, game: usize, run: usize) -> Result<()> {
        let (started, experiment, budget) = (Instant::now(), self.experiment, self.budget);
        let (design, mut verifier) =
            (&experiment.design, Verifier::unsolved(&experiment.games[game])?);
        let (mut players, mut checkpoints) = (vec![Policy::random()], Vec::<StatsRow>::new());
        for (agent, given) in experiment.agents.iter().enumerate() {
            let id = RunId { game, agent, run };
            let mut stats = self.rows_of(id)?.stats;
            if let Method::Baseline(baseline) = given.method {
                stats.drain(..stats.len() - 1);
                let policy = Policy::baseline(baseline).with_search(given.search())?;
                verifier = if policy.needs_truth() {
                    verifier.valuing_positions(budget)?
                } else {
                    verifier
                };
                players.push(policy);
            }
            for row in stats.iter().filter(|_| matches!(given.method, Method::Learning(..))) {
                let name = design.checkpoint_file(id, row.checkpoint.unwrap_or(0));
                let saved = SavedLearner::read(&self.folder.path().join(name), budget)?;
                players.push(verifier.saved_policy(&saved, &experiment.transfer[game], budget)?);
            }
            checkpoints.extend(stats);
        }
        let seed =
            derive_seed(design.seed, &format!("ratings\n{}\n{run}", design.games[game].game));
        let count =
            (RATED_GAMES / (2 * checkpoints.len())).clamp(RATED_OPENINGS[0], RATED_OPENINGS[1]);
        let openings = &Openings::random(verifier.game(), count, None, seed, budget)?;
        let names = &vec![String::new(); players.len()];
        let (_, ratings) =
            tournament::play(&verifier, (names, &players), openings, Some(0), seed, budget)?;
        let games = 2 * count * checkpoints.len();
        let rows = checkpoints.into_iter().zip(&ratings[1..]).map(|(row, rating)| RatingRow {
            game: row.game,
            agent: row.agent,
            run: row.run,
            checkpoint: row.checkpoint,
            steps: row.steps,
            episodes: row.episodes,
            games,
            elo: rating.elo,
            low: rating.low,
            high: rating.high,
            blunder_rate: row.blunder_rate,
        });
        self.run_store.store(Job::Ratings { game, run }, started, false, Vec::from_iter(rows))
    }
}
