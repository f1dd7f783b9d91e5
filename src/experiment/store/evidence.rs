//! The files of the runs whose games are too large to list.

use serde::{Deserialize, Serialize};

use super::rows::{EvidenceRow, LatePositionsRow, VerdictRow, rounded};
use crate::experiment::config::game_name;
use crate::verify::{DepthAccuracy, Evidence, MatchRecord};

pub(crate) const FILE: &str = "evidence.jsonl";

/// A line of [`FILE`]. The two tables hold its figures again, for a spreadsheet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct EvidenceLine {
    #[serde(with = "game_name")]
    pub(crate) game: String,
    pub(crate) agent: String,
    pub(crate) run: usize,
    pub(crate) evidence: Evidence,
}

pub(crate) fn row(run: &VerdictRow, evidence: &Evidence) -> EvidenceRow {
    let figures = |record: &MatchRecord| {
        let ([wins_low, wins_high], [low, high]) = (record.wins_interval, record.losses_interval);
        let rates = record.rates;
        [rates.wins, wins_low, wins_high, rates.draws, rates.losses, low, high].map(rounded)
    };
    let random = figures(&evidence.against_random);
    let search = evidence.against_search.map_or([None; 7], |record| figures(&record).map(Some));
    EvidenceRow {
        game: run.game.clone(),
        agent: run.agent.clone(),
        run: run.run,
        steps: run.steps,
        episodes: run.episodes,
        unsound: evidence.unsound,
        random_games: evidence.against_random.games,
        random_wins: random[0],
        random_wins_low: random[1],
        random_wins_high: random[2],
        random_draws: random[3],
        random_losses: random[4],
        random_losses_low: random[5],
        random_losses_high: random[6],
        opponent_simulations: evidence.opponent_simulations,
        search_games: evidence.against_search.map_or(0, |record| record.games),
        search_wins: search[0],
        search_wins_low: search[1],
        search_wins_high: search[2],
        search_draws: search[3],
        search_losses: search[4],
        search_losses_low: search[5],
        search_losses_high: search[6],
        positions_searched: evidence.positions_searched,
        omitted: evidence.omitted.as_deref().unwrap_or_default().into(),
    }
}

pub(crate) fn late_rows(run: &VerdictRow, evidence: &Evidence) -> Vec<LatePositionsRow> {
    let row = |DepthAccuracy { depth, accuracy }: &DepthAccuracy| LatePositionsRow {
        game: run.game.clone(),
        agent: run.agent.clone(),
        run: run.run,
        steps: run.steps,
        episodes: run.episodes,
        depth_from: depth[0],
        depth_to: depth[1],
        positions: accuracy.positions,
        unsolved: accuracy.unsolved,
        optimal_share: accuracy.optimal_share.map(rounded),
        optimal_low: accuracy.optimal_interval.map(|[low, _]| rounded(low)),
        optimal_high: accuracy.optimal_interval.map(|[_, high]| rounded(high)),
        random_share: accuracy.random_share.map(rounded),
    };
    evidence.late_positions.iter().map(row).collect()
}
