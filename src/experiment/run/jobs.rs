//! The units of work, and the shard that each belongs to.

use crate::experiment::config::design::{Design, RunId};
use crate::experiment::config::shard::Shard;

pub(crate) const FOLDER: &str = "jobs/";
/// Has a line for each finished job.
pub(crate) const LOG: &str = "jobs/results.jsonl";
/// Begins the names of the files of a run that was stopped on the way.
pub(crate) const UNFINISHED: &str = "jobs/unfinished-";

pub(crate) fn is_working_file(name: &str) -> bool {
    name == LOG || name.starts_with(UNFINISHED)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Job {
    Run(RunId),
    /// Every agent against every agent, after the same run of each.
    CrossPlay {
        game: usize,
        run: usize,
    },
    Claim(usize),
    /// Every checkpoint of every agent against all the others, from the same run of each.
    Ratings {
        game: usize,
        run: usize,
    },
}

impl Job {
    /// In the order of the CSV files.
    pub(crate) fn all(design: &Design) -> impl Iterator<Item = Self> {
        let rounds = |runs| {
            (0..design.games.len()).flat_map(move |game| (0..runs).map(move |run| (game, run)))
        };
        design
            .all_runs()
            .map(Self::Run)
            .chain(rounds(design.cross_play).map(|(game, run)| Self::CrossPlay { game, run }))
            .chain((0..design.claims.len()).map(Self::Claim))
            .chain(rounds(design.rated_runs()).map(|(game, run)| Self::Ratings { game, run }))
    }

    /// Which of `count` shards does this job, from 1. Jobs are dealt out like cards, except that
    /// runs that will play each other stay together.
    pub(crate) fn shard(self, design: &Design, count: usize) -> usize {
        let crossed = design.cross_play.max(design.rated_runs());
        let alone = design.runs - crossed;
        let groups = design.games.len() * crossed;
        let card = match self {
            Self::CrossPlay { game, run } | Self::Ratings { game, run } => game * crossed + run,
            Self::Run(RunId { game, run, .. }) if run < crossed => game * crossed + run,
            Self::Run(RunId { game, agent, run }) => {
                groups + (game * design.agents.len() + agent) * alone + run - crossed
            }
            Self::Claim(index) => groups + design.games.len() * design.agents.len() * alone + index,
        };
        card % count + 1
    }

    pub(crate) fn is_in(self, design: &Design, shard: Option<Shard>) -> bool {
        shard.is_none_or(|shard| self.shard(design, shard.count) == shard.number)
    }

    pub(crate) fn of_shard(design: &Design, shard: Option<Shard>) -> impl Iterator<Item = Self> {
        Self::all(design).filter(move |job| job.is_in(design, shard))
    }

    /// Its place in [`Self::all`].
    pub(crate) fn number(self, design: &Design) -> usize {
        match self {
            Self::Run(RunId { game, agent, run }) => {
                (game * design.agents.len() + agent) * design.runs + run
            }
            Self::CrossPlay { game, run } => design.run_count() + game * design.cross_play + run,
            Self::Claim(index) => {
                design.run_count() + design.games.len() * design.cross_play + index
            }
            Self::Ratings { game, run } => {
                Self::Claim(design.claims.len()).number(design) + game * design.runs + run
            }
        }
    }

    pub(crate) fn describe(self, design: &Design) -> String {
        match self {
            Self::Run(RunId { game, agent, run }) => {
                let (game, agent) = (&design.games[game].game, &design.agents[agent].name);
                format!("run {} of {agent} on {game}", run + 1)
            }
            Self::CrossPlay { game, run } => {
                format!("the cross-play of run {} on {}", run + 1, design.games[game].game)
            }
            Self::Ratings { game, run } => {
                format!("the ratings of run {} on {}", run + 1, design.games[game].game)
            }
            Self::Claim(index) => format!("the claim `{}`", design.claims[index]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::config::design::{AgentEntry, GameEntry};

    #[test]
    fn shards_are_even_and_keep_cross_play_together() {
        let agent = AgentEntry {
            name: "q".into(),
            kind: "q".into(),
            settings: Default::default(),
            episodes: None,
            steps: None,
        };
        let design = Design {
            runs: 10,
            cross_play: 2,
            games: vec![GameEntry::fixed("tic".into()); 4],
            agents: vec![agent; 3],
            ..Design::named("test")
        };
        let mut runs = [0; 4];
        for id in design.all_runs() {
            let shard = Job::Run(id).shard(&design, 4);
            runs[shard - 1] += 1;
            if id.run < 2 {
                assert_eq!(Job::CrossPlay { game: id.game, run: id.run }.shard(&design, 4), shard);
            }
        }
        assert_eq!(runs, [30; 4]);
    }
}
