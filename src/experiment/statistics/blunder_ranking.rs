//! The agents compared by their blunders.

use super::blunders::BlunderSummary;
use super::findings::Findings;

impl Findings<'_> {
    /// An agent's means over all games.
    pub(crate) fn blunders(&self, agent: usize) -> Option<BlunderSummary> {
        BlunderSummary::of(self.pairings.column(agent).into_iter().map(|pairing| &pairing.blunders))
    }

    /// The size of a game's test set.
    pub(crate) fn test_positions(&self, game: usize) -> u64 {
        self.pairings.row(game).iter().map(|it| it.blunders.test_positions).max().unwrap_or(0)
    }

    /// The learners that have a blunder rate, the lowest first.
    pub(crate) fn learners_by_blunders(&self) -> Vec<(usize, BlunderSummary)> {
        let learners = self.design.agents.iter().enumerate().filter(|(_, it)| !it.is_baseline());
        let mut scored =
            Vec::from_iter(learners.filter_map(|(at, _)| Some((at, self.blunders(at)?))));
        scored.sort_by(|a, b| a.1.rate.total_cmp(&b.1.rate));
        scored
    }

    /// Whether the blunder rate tells the learners apart, and soundness does not: in most games none of them
    /// is ever sound, or they fail equally often. Where none fails, their steps until sound tell.
    pub(crate) fn blunders_lead(&self) -> bool {
        let learners = self.learners_by_blunders();
        let [(first, least), .., (_, most)] = learners[..] else { return false };
        let sound = |agent: usize| self.records[agent].counts.sound;
        let is_unmastered = |&game: &usize| {
            learners.iter().all(|&(at, _)| self.pairings[[game, at]].counts.sound == 0)
        };
        least.rate < most.rate
            && (learners.iter().all(|&(agent, _)| sound(agent) == sound(first))
                && sound(first) < self.records[first].counts.total()
                || 2 * (0..self.truths.len()).filter(is_unmastered).count() > self.truths.len())
    }
}
