//! Plots inside the page, within a size that opens at once.

use std::path::Path;

use serde::Serialize;

use super::gallery::Plot;
use super::packing::pack;
use crate::experiment::store::destination::PLOTS;
use crate::support::error::{Error, Result};

/// Plots are written out up to this size, so that a reader without scripts sees the main ones.
const MOST_PLAIN_BYTES: usize = 512 << 10;
/// The others are compressed, and past this size they stay in their files.
const MOST_PACKED_BYTES: usize = 2 << 20;

/// At most one of `svg` and `packed` is there.
#[derive(Serialize)]
pub(super) struct EmbeddedPlot {
    title: String,
    stem: String,
    caption: Option<String>,
    svg: Option<String>,
    packed: Option<String>,
}

/// The bytes that are still free.
pub(super) struct EmbeddingBudget<'a> {
    folder: &'a Path,
    plain: usize,
    packed: usize,
}

impl<'a> EmbeddingBudget<'a> {
    pub(super) fn new(folder: &'a Path) -> Self {
        Self { folder, plain: MOST_PLAIN_BYTES, packed: MOST_PACKED_BYTES }
    }

    pub(super) fn embed(&mut self, Plot { stem, title, caption }: &Plot) -> Result<EmbeddedPlot> {
        let path = self.folder.join(format!("{PLOTS}{stem}.svg"));
        let svg =
            std::fs::read_to_string(&path).map_err(|error| Error::io("read", &path, &error))?;
        let (svg, packed) = match take(&mut self.plain, &svg) {
            true => (Some(svg), None),
            false => (None, Some(pack(&svg)).filter(|packed| take(&mut self.packed, packed))),
        };
        Ok(EmbeddedPlot {
            title: title.clone(),
            stem: stem.clone(),
            caption: caption.clone(),
            svg,
            packed,
        })
    }
}

fn take(room: &mut usize, text: &str) -> bool {
    room.checked_sub(text.len()).map(|left| *room = left).is_some()
}
