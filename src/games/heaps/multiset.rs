//! The state of a game in which heaps break up: their sizes, largest first.

use smallvec::SmallVec;

use crate::game::{Layout, spelling};
use crate::support::error::{Error, Result};

/// The heaps that still offer a move.
pub(crate) type Heaps = SmallVec<[u64; 4]>;

/// Each size once.
pub(crate) fn different(heaps: &[u64]) -> impl Iterator<Item = u64> {
    heaps.chunk_by(u64::eq).map(|same| same[0])
}

/// The heaps after one of them has become `parts`.
#[inline]
pub(crate) fn replaced(heaps: &[u64], heap: u64, parts: impl Iterator<Item = u64>) -> Heaps {
    let mut next = Heaps::from_slice(heaps);
    next.remove(heaps.partition_point(|&other| other > heap));
    parts.for_each(|part| next.insert(next.partition_point(|&other| other > part), part));
    next
}

pub(crate) fn spell(heaps: &[u64]) -> String {
    let sizes: Vec<String> = heaps.iter().map(u64::to_string).collect();
    if sizes.is_empty() { "none".to_owned() } else { sizes.join(" ") }
}

/// There may be `most` tokens in all.
pub(crate) fn parse(text: &str, most: u64, is_live: impl Fn(&u64) -> bool) -> Result<Heaps> {
    let heap = |text| spelling::number(text, "a heap", 0..=most);
    let mut heaps: Heaps = spelling::items(text, "none").map(heap).collect::<Result<_>>()?;
    if heaps.iter().map(|&heap| u128::from(heap)).sum::<u128>() > most.into() {
        return Err(Error::input(format!("the heaps hold over {most} tokens in all")));
    }
    heaps.retain(|heap| is_live(heap));
    heaps.sort_unstable_by(|a, b| b.cmp(a));
    Ok(heaps)
}

pub(crate) fn draw(heaps: &[u64]) -> Vec<String> {
    let mut lines = vec![format!("heaps: {}", spell(heaps))];
    if (1..=30).contains(&heaps.iter().sum::<u64>()) {
        let rows: Vec<String> = heaps.iter().map(|&heap| "o".repeat(heap as usize)).collect();
        lines.push(rows.join(" "));
    }
    lines
}

/// `parts` are those that the move leaves, largest first; 0 is none.
pub(crate) fn move_name(heap: u64, parts: &[u64]) -> String {
    let left = Vec::from_iter(parts.iter().filter(|&&part| part > 0).map(u64::to_string));
    match (heap - parts.iter().sum::<u64>(), left.len()) {
        (take, 0 | 1) => format!("take {take} from {heap}"),
        (0, _) => format!("split {heap} into {}", left.join(" and ")),
        (take, _) => format!("take {take} from {heap} leaving {}", left.join(" and ")),
    }
}

/// Each size of heap has a column, which counts such heaps in binary.
pub(crate) fn layout(heaps: &[u64]) -> Layout {
    let tokens = heaps.iter().sum::<u64>().max(1);
    Layout::new(tokens.ilog2() as usize + 1, heaps.first().map_or(1, |&heap| heap as usize), 1)
}

pub(crate) fn observe(heaps: &[u64], layout: Layout, cells: &mut [u8]) {
    for same in heaps.chunk_by(u64::eq) {
        let column = cells[same[0] as usize - 1..].iter_mut().step_by(layout.columns);
        (0..).zip(column).for_each(|(place, digit)| *digit = (same.len() >> place & 1) as u8);
    }
}
