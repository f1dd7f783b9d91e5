//! The rows of a run folder's files. docs/manual/formats.md explains each column.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::combined::Outcome;
use crate::experiment::config::design::Design;
use crate::experiment::config::game_name;
use crate::experiment::config::shard::Shard;
use crate::support::io::csv_reader;
use crate::verify::{Refutation, Verdict};

/// The `game` of a row that is about all games together.
pub(crate) const ALL_GAMES: &str = "(all)";
pub(crate) const REFUTATIONS: &str = "refutations.jsonl";

pub(crate) trait CsvRow: Serialize + DeserializeOwned {
    const FILE: &str;
    const COLUMNS: &[&str];
    /// How many of them every release has written. The others may be lacking.
    const REQUIRED: usize;
}

/// Text that a spreadsheet will not take for a formula.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Text(pub(crate) String);

impl<T: AsRef<str>> From<T> for Text {
    fn from(text: T) -> Self {
        Self(text.as_ref().to_owned())
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&csv_reader::guard(&self.0))
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|cell| csv_reader::unguard(&cell).into())
    }
}

/// A cell that names a game.
mod game_cell {
    use super::{Deserialize, Deserializer, Serialize, Serializer, Text};
    use crate::experiment::config::game_name;

    pub(crate) fn serialize<S: Serializer>(name: &Text, serializer: S) -> Result<S::Ok, S::Error> {
        Text(game_name::bracketed(&name.0)).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(cell: D) -> Result<Text, D::Error> {
        Text::deserialize(cell).map(|name| Text(game_name::bare(&name.0)))
    }
}

/// The tables that every complete folder of this design has.
pub(crate) fn files(design: &Design, shard: Option<Shard>) -> impl Iterator<Item = &'static str> {
    let is_written = move |file: &&str| match *file {
        ClaimRow::FILE => !design.claims.is_empty(),
        SummaryRow::FILE | ComparisonRow::FILE => shard.is_none(),
        TransferRow::FILE | EvidenceRow::FILE | LatePositionsRow::FILE => false,
        BlunderRow::FILE | MetricRow::FILE => false,
        RatingRow::FILE => design.ratings,
        _ => true,
    };
    FILES.iter().copied().filter(is_written).chain([REFUTATIONS])
}

/// To nine decimals, which hides the noise of floating point.
pub(crate) fn rounded(number: f64) -> f64 {
    if number.abs() < 1e6 { (number * 1e9).round() / 1e9 + 0.0 } else { number }
}

macro_rules! rows {
    ($($name:ident in $file:literal { $($(#[$how:meta])* $column:ident: $kind:ty,)* }
        $(+ { $($later:ident: $later_kind:ty,)* })?)*) => {
        $(
            #[derive(Clone, Debug, Serialize, Deserialize)]
            pub(crate) struct $name {
                $($(#[$how])* pub(crate) $column: $kind,)*
                $($(#[serde(default)] pub(crate) $later: Option<$later_kind>,)*)?
            }

            impl CsvRow for $name {
                const FILE: &str = $file;
                const COLUMNS: &[&str] = &[$(stringify!($column),)* $($(stringify!($later),)*)?];
                const REQUIRED: usize = [$(stringify!($column)),*].len();
            }
        )*

        /// The name of every CSV file.
        pub(crate) const FILES: &[&str] = &[$($file),*];

        /// Whether some file has a column of this name.
        pub(crate) fn is_column(name: &str) -> bool {
            [$($name::COLUMNS),*].iter().any(|columns| columns.contains(&name))
        }
    };
}

// The columns after a `+` are optional, as older folders lack them.
rows! {
    VerdictRow in "verdicts.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        agent: Text,
        run: usize,
        conclusion: Option<Outcome>,
        true_outcome: Option<Outcome>,
        verdict: Verdict,
        true_margin: Option<i32>,
        episodes: u64,
        guaranteed_1: Option<Outcome>,
        guaranteed_2: Option<Outcome>,
        best_response_1: Option<f64>,
        best_response_2: Option<f64>,
        exploitability: Option<f64>,
        optimal_share: Option<f64>,
        table_size: u64,
        first_sound: Option<u64>,
        stayed_sound: Option<bool>,
        cause: Text,
        refutation: Text,
        #[serde(with = "game_cell")]
        family: Text,
        parameters: Text,
        seed: u64,
        policy: Text,
    } + {
        steps: u64,
        first_sound_steps: u64,
        sound_from: u64,
        sound_from_steps: u64,
        exploitability_area: f64,
        exploitability_at_least: f64,
        exploitability_at_most: f64,
        test_positions: u64,
        blunder_rate: f64,
        blunder_low: f64,
        blunder_high: f64,
        random_blunder_rate: f64,
        wrong_board_rate: f64,
        value_error: f64,
        test_omitted: Text,
    }

    StatsRow in "stats.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        agent: Text,
        run: usize,
        episodes: u64,
        training_wins: Option<f64>,
        training_draws: Option<f64>,
        training_losses: Option<f64>,
        self_play_wins: f64,
        self_play_draws: f64,
        self_play_losses: f64,
        random_wins: f64,
        random_draws: f64,
        random_losses: f64,
        perfect_wins: Option<f64>,
        perfect_draws: Option<f64>,
        perfect_losses: Option<f64>,
        table_size: u64,
        conclusion: Option<Outcome>,
        true_outcome: Option<Outcome>,
        verdict: Verdict,
        guaranteed_1: Option<Outcome>,
        guaranteed_2: Option<Outcome>,
        best_response_1: Option<f64>,
        best_response_2: Option<f64>,
        exploitability: Option<f64>,
        optimal_share: Option<f64>,
    } + {
        steps: u64,
        checkpoint: u64,
        exploitability_at_least: f64,
        exploitability_at_most: f64,
        test_positions: u64,
        blunder_rate: f64,
        blunder_low: f64,
        blunder_high: f64,
        random_blunder_rate: f64,
        wrong_board_rate: f64,
        value_error: f64,
    }

    BlunderRow in "blunders.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        agent: Text,
        run: usize,
        checkpoint: u64,
        steps: Option<u64>,
        episodes: u64,
        depth_from: u64,
        depth_to: u64,
        test_positions: Option<u64>,
        blunder_rate: Option<f64>,
        blunder_low: Option<f64>,
        blunder_high: Option<f64>,
        random_blunder_rate: Option<f64>,
        wrong_board_rate: Option<f64>,
        value_error: Option<f64>,
    }

    MetricRow in "metrics.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        agent: Text,
        run: usize,
        checkpoint: u64,
        steps: Option<u64>,
        episodes: u64,
        metric: Text,
        value: Option<f64>,
    }

    RatingRow in "ratings.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        agent: Text,
        run: usize,
        checkpoint: Option<u64>,
        steps: Option<u64>,
        episodes: u64,
        games: usize,
        elo: f64,
        low: f64,
        high: f64,
        blunder_rate: Option<f64>,
    }

    DiagnosisRow in "diagnosis.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        agent: Text,
        run: usize,
        cause: Text,
        positions: u64,
        example: Text,
        advice: Text,
    } + {
        steps: u64,
    }

    OpeningRow in "openings.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        agent: Text,
        run: usize,
        episodes: u64,
        opening: Text,
        learned_value: Option<f64>,
        true_value: Option<f64>,
        beads: Option<f64>,
    } + {
        steps: u64,
    }

    SummaryRow in "summary.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        agent: Text,
        runs: usize,
        sound: usize,
        lucky: usize,
        wrong: usize,
        undecided: usize,
        unverified: usize,
        sound_share: Option<f64>,
        sound_share_low: Option<f64>,
        sound_share_high: Option<f64>,
        exploitability_iqm: Option<f64>,
        exploitability_low: Option<f64>,
        exploitability_high: Option<f64>,
        ever_sound: usize,
        stayed_sound: usize,
        never_sound: usize,
        until_sound_median: Option<f64>,
        until_sound_low: Option<f64>,
        until_sound_high: Option<f64>,
    } + {
        steps: f64,
        episodes: f64,
        until_sound_steps_median: f64,
        until_sound_steps_low: f64,
        until_sound_steps_high: f64,
        sound_from_steps_median: f64,
        sound_from_steps_low: f64,
        sound_from_steps_high: f64,
        sound_from_median: f64,
        sound_from_low: f64,
        sound_from_high: f64,
        area_iqm: f64,
        area_low: f64,
        area_high: f64,
        blunder_iqm: f64,
        blunder_low: f64,
        blunder_high: f64,
    }

    ComparisonRow in "comparison.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        agent: Text,
        other: Text,
        measure: Measure,
        probability: f64,
        low: Option<f64>,
        high: Option<f64>,
    } + {
        steps: f64,
        other_steps: f64,
    }

    CrossPlayRow in "cross_play.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        run: usize,
        player_1: Text,
        player_2: Text,
        wins: f64,
        draws: f64,
        losses: f64,
    } + {
        steps_1: u64,
        steps_2: u64,
        games: u32,
    }

    TransferRow in "transfer.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        agent: Text,
        run: usize,
        #[serde(with = "game_cell")]
        judged_on: Text,
        judged_parameters: Text,
        steps: Option<u64>,
        episodes: u64,
        conclusion: Option<Outcome>,
        true_outcome: Option<Outcome>,
        verdict: Verdict,
        exploitability: Option<f64>,
        optimal_share: Option<f64>,
        random_wins: f64,
        random_draws: f64,
        random_losses: f64,
    } + {
        blunder_rate: f64,
        random_blunder_rate: f64,
    }

    EvidenceRow in "evidence.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        agent: Text,
        run: usize,
        steps: Option<u64>,
        episodes: u64,
        unsound: bool,
        random_games: u64,
        random_wins: f64,
        random_wins_low: f64,
        random_wins_high: f64,
        random_draws: f64,
        random_losses: f64,
        random_losses_low: f64,
        random_losses_high: f64,
        opponent_simulations: u32,
        search_games: u64,
        search_wins: Option<f64>,
        search_wins_low: Option<f64>,
        search_wins_high: Option<f64>,
        search_draws: Option<f64>,
        search_losses: Option<f64>,
        search_losses_low: Option<f64>,
        search_losses_high: Option<f64>,
        positions_searched: u64,
        omitted: Text,
    }

    LatePositionsRow in "late_positions.csv" {
        #[serde(with = "game_cell")]
        game: Text,
        agent: Text,
        run: usize,
        steps: Option<u64>,
        episodes: u64,
        depth_from: u64,
        depth_to: u64,
        positions: u64,
        unsolved: u64,
        optimal_share: Option<f64>,
        optimal_low: Option<f64>,
        optimal_high: Option<f64>,
        random_share: Option<f64>,
    }

    ClaimRow in "claims.csv" {
        name: Text,
        verdict: Text,
        expected: Text,
        fault: bool,
        statement: Text,
        evidence: Text,
        counterexample: Text,
        note: Text,
    }
}

/// What two agents are compared on. Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Measure {
    Exploitability,
    /// In games.
    UntilSound,
    UntilSoundSteps,
    SoundFromSteps,
    Area,
    BlunderRate,
}

/// A line of [`REFUTATIONS`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RefutationLine {
    #[serde(with = "game_name")]
    pub(crate) game: String,
    pub(crate) agent: String,
    pub(crate) run: usize,
    pub(crate) refutation: Refutation,
}
