//! A heap as two rows of cells: its size in binary, and a cell for each of its first tokens.

use crate::game::Layout;

/// Enough for any size in binary.
const MOST_COLUMNS: u64 = 64;

/// The layout of so many heaps, one under another, of at most `tokens` each.
pub(crate) fn layout(heaps: usize, tokens: u64) -> Layout {
    Layout::new(2 * heaps, tokens.clamp(1, MOST_COLUMNS) as usize, 1)
}

#[inline]
pub(crate) fn observe(heap: usize, tokens: u64, layout: Layout, cells: &mut [u8]) {
    let (digits, unary) = cells[2 * heap * layout.columns..].split_at_mut(layout.columns);
    for (place, digit) in digits.iter_mut().take(MOST_COLUMNS as usize).enumerate() {
        *digit = (tokens >> place & 1) as u8;
    }
    unary[..tokens.min(layout.columns as u64) as usize].fill(1);
}
