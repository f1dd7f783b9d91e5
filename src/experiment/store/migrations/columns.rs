//! What stands in for the columns that the CSV files of earlier releases lack.

use crate::experiment::store::rows::{StatsRow, VerdictRow};

/// The games from which a run stayed sound. Without the column, that is known only if it never relapsed.
pub(crate) fn sound_from(row: &VerdictRow) -> Option<u64> {
    row.sound_from.or(row.first_sound.filter(|_| row.stayed_sound == Some(true)))
}

/// Where the plan put a checkpoint. Before there were budgets in steps, that was its number of games.
pub(crate) fn planned_checkpoint(row: &StatsRow) -> u64 {
    row.checkpoint.unwrap_or(row.episodes)
}
