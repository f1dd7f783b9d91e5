//! The flags that several commands take.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::combined::{Ending, Game};
use crate::commands::{FigureSize, PLOTS};
use crate::support::budget::Budget;
use crate::support::counts;
use crate::support::error::{Error, Result};
use crate::support::io::cache::Cache;
use crate::support::sync::locked;
use crate::support::units::{read_memory, read_time};
use crate::verify::Test;

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub(super) struct SharedOptions {
    /// Print one JSON object
    #[arg(long, global = true)]
    pub(super) json: bool,
    /// When a last-move-wins board ends: the opponent has no move on it, or nobody has [default: blocked]
    #[arg(long, global = true, ignore_case = true, value_parser = choice(&Ending::NAMES))]
    pub(super) ending: Option<Ending>,
    /// The source of all randomness [default: 1, or the file's]
    #[arg(long, global = true, value_name = "N", value_parser = count(0..=u64::MAX))]
    pub(super) seed: Option<u64>,
    /// Threads to use; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = count(1..=1024_u16))]
    threads: Option<u16>,
    /// Memory to stay within, such as 500M or 16G [default: 8G, or 3/4 of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = read_memory)]
    pub(super) memory: Option<u64>,
    /// Time to stop after, such as 30, 90s, 5m or 2h
    #[arg(long, global = true, value_name = "TIME", value_parser = read_time)]
    pub(super) timeout: Option<Duration>,
    /// Keep the solver's costly answers in this folder, for later commands
    #[arg(long = "cache", global = true, value_name = "DIR")]
    cache_folder: Option<PathBuf>,
    #[arg(skip)]
    pub(super) cache: OnceLock<Cache>,
    #[arg(skip)]
    pub(super) begun: Mutex<Option<Budget>>,
}

/// How a table or a sequence is printed.
#[derive(Clone, Copy)]
pub(super) enum Format {
    Text,
    Latex,
    BFile,
}

impl Format {
    pub(super) const TABLES: [(&str, Self); 2] = [("text", Self::Text), ("latex", Self::Latex)];
    pub(super) const SEQUENCES: [(&str, Self); 3] =
        [Self::TABLES[0], Self::TABLES[1], ("bfile", Self::BFile)];
}

impl SharedOptions {
    pub(super) fn open_cache(&self) -> Result<()> {
        let cache = self.cache_folder.as_deref().map(Cache::open).transpose()?;
        cache.into_iter().for_each(|cache| _ = self.cache.set(cache));
        Ok(())
    }

    pub(super) fn start_threads(&self, stack_bytes: usize) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        let started = pool.stack_size(stack_bytes).build_global();
        started.map_err(|error| Error::limit(format!("cannot start the threads: {error}")))
    }
}

#[derive(Args)]
pub(super) struct GameOptions {
    /// The game, in the notation that `cgames games` shows
    #[arg(allow_hyphen_values = true)]
    game: String,
    #[command(flatten)]
    start: StartOptions,
}

#[derive(Args)]
pub(super) struct StartOptions {
    /// Start at this position, such as "[X../.O./...] [4] P1 lead 0"
    #[arg(long, value_name = "POSITION")]
    from: Option<String>,
    /// Start after these moves, such as "A:b2, B:take 1", "1. e4 e5" or 4453 (columns count from 1)
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
}

impl GameOptions {
    pub(super) fn read(&self, shared: &SharedOptions) -> Result<Game> {
        self.start.read(&self.game, shared)
    }
}

impl StartOptions {
    pub(super) fn is_given(&self) -> bool {
        self.from.is_some() || self.after.is_some()
    }

    pub(super) fn read(&self, game: &str, shared: &SharedOptions) -> Result<Game> {
        let game = shared.game(game)?.with_ending(shared.ending.unwrap_or_default());
        shared.call(|budget| {
            // The command gets what is left of the budget.
            *locked(&shared.begun) = Some(budget.clone());
            game.starting(self.from.as_deref(), self.after.as_deref())
        })
    }
}

#[derive(Args)]
pub(super) struct TestOptions {
    /// Count blunders in N decisive positions from all depths, in `all`, in those of a CSV file, or in
    /// `none` [default: 1000, from the depths that are quick to solve]
    #[arg(long, value_name = "N|all|FILE", allow_negative_numbers = true)]
    test: Option<String>,
    /// The source of the test set's positions
    #[arg(long, value_name = "N", default_value_t = Test::SEED, value_parser = count(0..=u64::MAX))]
    test_seed: u64,
}

impl TestOptions {
    pub(super) fn read(&self) -> Result<Test> {
        Ok(self.test.as_deref().map_or(Ok(Test::default()), str::parse)?.with_seed(self.test_seed))
    }
}

#[derive(Args, Clone)]
pub(super) struct OutOptions {
    /// Write the files to this folder
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Replace earlier results in that folder
    #[arg(long, requires = "out")]
    pub(super) force: bool,
}

#[derive(Args)]
pub(super) struct PlotOptions {
    /// The most games that get plots of their own; those with the gravest verdicts come first
    #[arg(long, value_name = "N", default_value_t = PLOTS, value_parser = count(0..=usize::MAX))]
    pub(super) plots: usize,
    /// The size of every figure, such as 6.5x4in, or a width alone, such as 8.5cm
    #[arg(long, value_name = "SIZE")]
    pub(super) figure_size: Option<FigureSize>,
    /// Draw every figure without its title and note, for a paper that has its own captions
    #[arg(long)]
    pub(super) bare: bool,
}

/// A flag's parser from a table of names, which `--help` and the completions then list.
pub(super) fn choice<T: Copy + Send + Sync>(
    names: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names.iter().map(|&(name, _)| name)).try_map(|typed| {
        let found = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(&typed));
        found.map(|&(_, value)| value).ok_or("unknown name")
    })
}

/// A flag's parser for a whole number in `range`.
pub(super) fn count<T: Copy + Display + PartialOrd + TryFrom<i128> + Send + Sync + 'static>(
    range: RangeInclusive<T>,
) -> impl Fn(&str) -> Result<T, String> + Clone + Send + Sync {
    move |text| {
        let number = counts::read(text).and_then(|number| T::try_from(number).ok());
        let (least, most) = (range.start(), range.end());
        let usage = format!("write a whole number from {least} to {most}, such as 1000 or 1e3");
        number.filter(|number| range.contains(number)).ok_or(usage)
    }
}
