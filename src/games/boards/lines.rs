//! Runs of k cells in a row, column or diagonal.

use super::grid::{self, Cells, Grid};
use super::word::Word;

/// Looking at so many lines one by one is as quick as shifting the whole grid.
const FEW_LINES: usize = 16;

pub(crate) struct Lines {
    pub(crate) length: usize,
    fits_a_word: bool,
    all: Vec<Cells>,
    through: Vec<Vec<Cells>>,
    /// For each direction, the cells at which a line begins, and the distance to its next cell.
    directions: [(Cells, usize); 4],
}

impl Lines {
    pub(crate) fn new(grid: Grid, length: usize) -> Self {
        let line = |cell: usize, (down, across): (usize, isize)| {
            (0..length).try_fold(0, |line: Cells, step| {
                let row = cell / grid.columns + down * step;
                let column = (cell % grid.columns).checked_add_signed(across * step as isize)?;
                (row < grid.rows && column < grid.columns)
                    .then(|| line | 1 << (row * grid.columns + column))
            })
        };
        let directions = [(0, 1), (1, 0), (1, 1), (1, -1)];
        let all: Vec<Cells> = (0..grid.area())
            .flat_map(|cell| directions.into_iter().filter_map(move |way| line(cell, way)))
            .collect();
        let through = |cell| all.iter().copied().filter(|line| line >> cell & 1 == 1).collect();
        let directions = directions.map(|way @ (down, across)| {
            let firsts = (0..grid.area()).filter(|&cell| line(cell, way).is_some());
            let distance = (down * grid.columns).saturating_add_signed(across);
            (firsts.fold(0, |cells, cell| cells | 1 << cell), distance)
        });
        let (through, fits_a_word) = ((0..grid.area()).map(through).collect(), grid.fits_a_word());
        Self { through, all, directions, length, fits_a_word }
    }

    #[inline]
    pub(crate) fn completed(&self, own: Cells) -> bool {
        if self.all.len() <= FEW_LINES {
            return self.all.iter().any(|line| line & !own == 0);
        }
        match u64::try_from(own) {
            Ok(own) if self.fits_a_word => self.shifts::<u64, 0>().has_line(own),
            _ => self.shifts::<Cells, 0>().has_line(own),
        }
    }

    /// `LENGTH` is the length of a line, to unroll the loops, or 0 for any.
    #[inline(always)]
    pub(crate) fn shifts<W: Word, const LENGTH: usize>(&self) -> Shifts<W, LENGTH> {
        Shifts {
            length: self.length,
            firsts: self.directions.map(|(firsts, _)| W::of(firsts)),
            distances: self.directions.map(|(_, distance)| distance),
        }
    }

    #[inline]
    pub(crate) fn completed_through(&self, cell: usize, own: Cells) -> bool {
        self.through[cell].iter().fold(false, |done, line| done | (line & !own == 0))
    }

    /// Whether `blocker` can stop every line of `builder`, by the Erdős–Selfridge bound: weigh each
    /// open line by a half for every cell it lacks, and a total under one can be kept there by
    /// whoever blocks first. A builder who moves first doubles the lines through one cell.
    pub(crate) fn can_be_blocked(
        &self,
        builder: Cells,
        blocker: Cells,
        builder_moves: bool,
    ) -> bool {
        let weight = |lines: &[Cells]| -> f64 {
            let open = lines.iter().filter(|&line| line & blocker == 0);
            open.map(|line| 0.5_f64.powi((line & !builder).count_ones().min(40) as i32)).sum()
        };
        let total = weight(&self.all);
        let mut empty = grid::each(self.shifts::<Cells, 0>().open_cells(blocker) & !builder);
        total < 1.0
            && (!builder_moves || empty.all(|cell| total + weight(&self.through[cell]) < 1.0))
    }

    /// How much a mark on `cell` builds or blocks, for ordering a search.
    pub(crate) fn promise(&self, cell: usize, own: Cells, other: Cells) -> i32 {
        let weight = |line: Cells, builder: Cells, blocker: Cells| {
            i32::from(line & blocker == 0) << (2 * grid::each(line & builder).count().min(8))
        };
        let both = |&line: &Cells| weight(line, own, other) + weight(line, other, own);
        self.through[cell].iter().map(both).sum()
    }
}

/// Looks at all lines at once, by shifting the whole grid in each direction.
#[derive(Clone, Copy)]
pub(crate) struct Shifts<W, const LENGTH: usize> {
    length: usize,
    firsts: [W; 4],
    distances: [usize; 4],
}

impl<W: Word, const LENGTH: usize> Shifts<W, LENGTH> {
    #[inline(always)]
    fn length(self) -> usize {
        if LENGTH == 0 { self.length } else { LENGTH }
    }

    /// Combines each set with a shifted copy of itself, doubling the length covered until it is a
    /// line's.
    #[inline(always)]
    fn doubled(self, mut sets: [W; 4], join: impl Fn(W, usize) -> W) -> [W; 4] {
        let mut length = 1;
        while length < self.length() {
            let more = length.min(self.length() - length);
            sets = std::array::from_fn(|way| join(sets[way], more * self.distances[way]));
            length += more;
        }
        sets
    }

    /// In each direction, the first cells of the lines that lie within `cells`.
    #[inline(always)]
    pub(crate) fn within(self, cells: W) -> [W; 4] {
        let runs = self.doubled([cells; 4], |run, by| run & run.backward(by));
        std::array::from_fn(|way| runs[way] & self.firsts[way])
    }

    /// The cells of the lines that begin at `firsts`.
    #[inline(always)]
    fn cells(self, firsts: [W; 4]) -> W {
        union(self.doubled(firsts, |run, by| run | run.forward(by)))
    }

    #[inline(always)]
    pub(crate) fn has_line(self, cells: W) -> bool {
        !union(self.within(cells)).is_zero()
    }

    /// The cells on a line that `blockers` leave open.
    #[inline(always)]
    pub(crate) fn open_cells(self, blockers: W) -> W {
        self.cells(self.within(!blockers))
    }

    /// The empty cells that would complete a line of `own`.
    #[inline(always)]
    pub(crate) fn threats(self, own: W, other: W) -> W {
        let (mut whole, mut nearly) = (self.firsts, [W::zero(); 4]);
        for step in 0..self.length() {
            for way in 0..4 {
                let taken = own.backward(step * self.distances[way]);
                nearly[way] = nearly[way] & taken | whole[way];
                whole[way] &= taken;
            }
        }
        self.cells(nearly) & !(own | other)
    }

    /// In each direction, the first cells of the open lines with two or more of `own`.
    #[inline(always)]
    pub(crate) fn pairs(self, own: W, other: W) -> [W; 4] {
        let open = self.within(!other);
        std::array::from_fn(|way| {
            let (mut one, mut two) = (W::zero(), W::zero());
            for step in 0..self.length() {
                let taken = own.backward(step * self.distances[way]);
                two |= one & taken;
                one |= taken;
            }
            two & open[way]
        })
    }

    /// Each side's marks, where one that is on no open line counts for both: it only blocks, so
    /// its owner no longer matters.
    #[inline(always)]
    pub(crate) fn without_idle_owners(self, [own, other]: [W; 2]) -> [W; 2] {
        [own | other & !self.open_cells(own), other | own & !self.open_cells(other)]
    }
}

#[inline(always)]
pub(crate) fn union<W: Word>([a, b, c, d]: [W; 4]) -> W {
    a | b | c | d
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Random;

    #[test]
    fn shifting_finds_the_lines_that_the_list_has() {
        let mut random = Random::for_purpose(1, "lines");
        for (rows, columns, length) in
            [(6, 7, 4), (11, 11, 5), (1, 40, 3), (40, 1, 7), (5, 5, 1), (2, 64, 6)]
        {
            let lines = Lines::new(Grid { rows, columns }, length);
            for density in (0..400).map(|round| round % 20) {
                let taken = (0..rows * columns).filter(|_| random.below(20) < density);
                let own = taken.fold(0, |own: Cells, cell| own | 1 << cell);
                assert_eq!(lines.completed(own), lines.all.iter().any(|line| line & !own == 0));
                let gaps = lines.all.iter().map(|line| line & !own);
                let threats =
                    gaps.filter(|gap| gap.is_power_of_two()).fold(0, |all, gap| all | gap);
                assert_eq!(lines.shifts::<Cells, 0>().threats(own, 0), threats);
                let open = lines.all.iter().filter(|&line| line & own == 0);
                assert_eq!(
                    lines.shifts::<Cells, 0>().open_cells(own),
                    open.fold(0, |all, line| all | line)
                );
            }
        }
    }
}
