//! Fills a tile of rows, with the widest instructions that the processor has.
//!
//! A move on an outer board is a maximum over whole rows. Rows of one depth do not depend on each
//! other, so after transposing a tile of them a move on an inner board is such a maximum too. The
//! loops are plain Rust over fixed arrays, compiled once for each instruction set.

use super::axis::{Product, Steps};
use super::cell::{Cell, Fields};
use crate::support::pages::prefetch;

pub(super) const LANES: usize = 64;
/// With fewer rows than this, transposing does not pay.
const FEWEST_TILED_ROWS: usize = 3;

/// A way to run the kernel on this processor. Only [`Self::available`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Instructions(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Scalar,
    /// What every processor of the target has: SSE2 on x86-64, NEON on 64-bit Arm.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Instructions {
    /// With their names, slowest first.
    pub(crate) fn available() -> Vec<(&'static str, Self)> {
        let kinds = [
            ("scalar", Kind::Scalar, true),
            ("portable", Kind::Portable, true),
            #[cfg(target_arch = "x86_64")]
            ("avx2", Kind::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (
                "avx512",
                Kind::Avx512,
                is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi"),
            ),
        ];
        kinds
            .into_iter()
            .filter(|&(.., present)| present)
            .map(|(name, kind, _)| (name, Self(kind)))
            .collect()
    }

    /// The fastest, unless the environment variable `CGAMES_SIMD` names another.
    pub(crate) fn chosen() -> crate::Result<Self> {
        let available = Self::available();
        match std::env::var("CGAMES_SIMD") {
            Ok(name) if !name.is_empty() => {
                crate::support::text::choose(&name, "instruction set in CGAMES_SIMD", &available)
            }
            _ => Ok(available[available.len() - 1].1),
        }
    }
}

/// What filling one layer reads.
pub(super) struct Below<'a, C> {
    pub(super) outer: &'a Product,
    pub(super) inner: &'a Steps,
    pub(super) row_length: usize,
    /// Each row's place in its layer.
    pub(super) slots: &'a [u32],
    /// Where each finished layer begins among the table's cells.
    pub(super) offsets: &'a [usize],
    /// The cells on either side of the layer that is being filled.
    pub(super) before: &'a [C],
    pub(super) after: &'a [C],
    pub(super) after_offset: usize,
    /// For a layer of one row that extends the row before: the best of that one's outer moves.
    pub(super) extended: Option<&'a [C]>,
}

impl<'a, C> Below<'a, C> {
    /// The cells from the start of a row that lies `drop` layers down.
    #[inline]
    fn row(&self, row: usize, drop: usize) -> &'a [C] {
        let start =
            self.offsets[self.offsets.len() - drop] + self.slots[row] as usize * self.row_length;
        match start.checked_sub(self.after_offset) {
            Some(start) => &self.after[start..],
            None => &self.before[start..],
        }
    }
}

/// A thread's working space.
pub(super) struct Scratch<'a, C> {
    tile: Vec<C>,
    sources: Sources<'a, C>,
    /// The best of the outer moves from the last row that was filled on its own.
    pub(super) outer_best: Vec<C>,
}

/// The rows that a tile's moves on the outer boards lead to, each with what the move gains.
struct Sources<'a, C> {
    rows: Vec<(&'a [C], C)>,
    /// Where each side's sources for each of the tile's rows begin, and where the last end.
    starts: Vec<usize>,
}

impl<C> Scratch<'_, C> {
    pub(super) fn new() -> Self {
        let sources = Sources { rows: Vec::new(), starts: Vec::new() };
        Self { tile: Vec::new(), sources, outer_best: Vec::new() }
    }
}

/// Fills `cells` with the rows numbered `rows`, at most [`LANES`] of them.
pub(super) fn fill<'a, C: Cell, const SIDES: usize>(
    instructions: Instructions,
    below: &Below<'a, C>,
    rows: &[u32],
    cells: &mut [C],
    scratch: &mut Scratch<'a, C>,
) {
    match instructions.0 {
        Kind::Scalar => fill_rows::<C, SIDES, 1>(below, rows, cells, scratch),
        Kind::Portable => fill_rows::<C, SIDES, LANES>(below, rows, cells, scratch),
        // SAFETY: this kind exists only where `available` detected the function's features.
        #[cfg(target_arch = "x86_64")]
        Kind::Avx2 => unsafe { fill_avx2::<C, SIDES>(below, rows, cells, scratch) },
        // SAFETY: likewise.
        #[cfg(target_arch = "x86_64")]
        Kind::Avx512 => unsafe { fill_avx512::<C, SIDES>(below, rows, cells, scratch) },
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn fill_avx2<'a, C: Cell, const SIDES: usize>(
    below: &Below<'a, C>,
    rows: &[u32],
    cells: &mut [C],
    scratch: &mut Scratch<'a, C>,
) {
    fill_rows::<C, SIDES, LANES>(below, rows, cells, scratch);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn fill_avx512<'a, C: Cell, const SIDES: usize>(
    below: &Below<'a, C>,
    rows: &[u32],
    cells: &mut [C],
    scratch: &mut Scratch<'a, C>,
) {
    fill_rows::<C, SIDES, LANES>(below, rows, cells, scratch);
}

#[inline(always)]
fn fill_rows<'a, C: Cell, const SIDES: usize, const N: usize>(
    below: &Below<'a, C>,
    rows: &[u32],
    cells: &mut [C],
    scratch: &mut Scratch<'a, C>,
) {
    if N > 1 && rows.len() >= FEWEST_TILED_ROWS {
        return fill_tile::<C, SIDES, N, N>(below, rows, cells, scratch);
    }
    for (row, cells) in rows.chunks(1).zip(cells.chunks_mut(below.row_length)) {
        fill_tile::<C, SIDES, N, 1>(below, row, cells, scratch);
    }
}

/// The tile is a run of blocks, each holding the next `N` cells of `ROWS` rows. `ROWS` is `N` or 1.
#[inline(always)]
fn fill_tile<'a, C: Cell, const SIDES: usize, const N: usize, const ROWS: usize>(
    below: &Below<'a, C>,
    rows: &[u32],
    cells: &mut [C],
    Scratch { tile, sources, outer_best }: &mut Scratch<'a, C>,
) {
    let blocks = below.row_length.div_ceil(N);
    if tile.len() < (blocks + 1) * N * ROWS + LANES {
        tile.resize((blocks + 1) * N * ROWS + LANES, C::default());
    }
    // A vector that straddles two cache lines costs double.
    let aligned = tile.as_ptr().addr().wrapping_neg() % 64 / size_of::<C>();
    let (spare, tile) = tile[aligned..][..(blocks + 1) * N * ROWS].split_at_mut(N * ROWS);

    sources.list::<SIDES>(below, rows);
    for lane in 0..rows.len() {
        let next = sources.of((lane + 1) * SIDES..(lane + 2) * SIDES);
        for block in 0..blocks {
            if ROWS > 1 {
                next.iter().for_each(|(source, _)| prefetch(&source[block * N]));
            }
            let mut both = [C::default(); N];
            for side in 0..SIDES {
                let mut best = [C::default(); N];
                for &(source, bonus) in sources.of(lane * SIDES + side..lane * SIDES + side + 1) {
                    raise(&mut best, &source[block * N..][..N], Fields::<SIDES>::mask(side), bonus);
                }
                (0..N).for_each(|at| both[at] = both[at] | best[at]);
            }
            tile[(block * ROWS + lane) * N..][..N].copy_from_slice(&both);
        }
    }

    if ROWS == 1 && below.outer.lone_steps().is_some() {
        tile.clone_into(outer_best);
    }

    transpose_blocks::<C, ROWS>(tile, spare);
    let columns = tile.as_chunks_mut::<ROWS>().0;
    let mut inner_best = [[C::default(); ROWS]; SIDES];
    for column in 0..below.row_length {
        if !below.inner.extends(column) {
            inner_best = [[C::default(); ROWS]; SIDES];
        }
        let mut best = inner_best;
        for (side, best) in best.iter_mut().enumerate() {
            let mask = Fields::<SIDES>::mask(side);
            for &(to, gain) in below.inner.from(column, side) {
                raise(best, &columns[to as usize], mask, Fields::<SIDES>::bonus(side, gain));
            }
            inner_best[side] = *best;
            raise(best, &columns[column], mask, C::default());
        }
        for (at, cell) in columns[column].iter_mut().enumerate() {
            *cell = Fields::<SIDES>::settle(std::array::from_fn(|side| best[side][at]));
        }
    }
    transpose_blocks::<C, ROWS>(tile, spare);

    for (lane, row) in cells.chunks_exact_mut(below.row_length).enumerate() {
        let (whole, rest) = row.as_chunks_mut::<N>();
        for (block, cells) in whole.iter_mut().enumerate() {
            cells.copy_from_slice(&tile[(block * ROWS + lane) * N..][..N]);
        }
        rest.copy_from_slice(&tile[((blocks - 1) * ROWS + lane) * N..][..rest.len()]);
    }
}

impl<'a, C: Cell> Sources<'a, C> {
    fn list<const SIDES: usize>(&mut self, below: &Below<'a, C>, rows: &[u32]) {
        self.rows.clear();
        self.starts.clear();
        for &row in rows {
            let states = below.outer.states(row as usize);
            for side in 0..SIDES {
                self.starts.push(self.rows.len());
                self.rows.extend(below.extended.map(|best| (best, C::default())));
                below.outer.each_step(
                    row as usize,
                    &states,
                    (side, below.extended.is_some()),
                    |to, drop, gain| {
                        self.rows.push((below.row(to, drop), Fields::<SIDES>::bonus(side, gain)));
                    },
                );
            }
        }
        // One more row, with no sources, for the last one to prefetch.
        self.starts.extend([self.rows.len(); 3]);
    }

    #[inline(always)]
    fn of(&self, lists: std::ops::Range<usize>) -> &[(&'a [C], C)] {
        &self.rows[self.starts[lists.start]..self.starts[lists.end]]
    }
}

#[inline(always)]
fn raise<C: Cell, const N: usize>(best: &mut [C; N], cells: &[C], mask: C, bonus: C) {
    let cells = &cells[..N];
    for at in 0..N {
        best[at] = best[at].max((cells[at] & mask).plus(bonus));
    }
}

/// A perfect shuffle rotates the bits of each index by one, so log N of them swap row and column.
#[inline(always)]
fn transpose_blocks<C: Cell, const N: usize>(tile: &mut [C], spare: &mut [C]) {
    const { assert!(N.is_power_of_two() && N.ilog2().is_multiple_of(2)) };
    for block in tile.chunks_exact_mut(N * N) {
        for _ in 0..N.ilog2() / 2 {
            shuffle(block, &mut spare[..N * N]);
            shuffle(&spare[..N * N], block);
        }
    }
}

/// Written as widening, which compilers vectorise, rather than as interleaved stores, which they do not.
#[inline(always)]
fn shuffle<C: Cell>(from: &[C], to: &mut [C]) {
    let (first, second) = from.split_at(from.len() / 2);
    let pairs: &mut [C::Pair] = bytemuck::cast_slice_mut(to);
    for (pair, (&a, &b)) in pairs.iter_mut().zip(first.iter().zip(second)) {
        *pair = a.followed_by(b);
    }
}
