//! Checkers endings, numbered by their material: how many men and kings each player has.
//!
//! Each of the four groups in turn is a subset of the cells that the earlier ones have left, numbered by the
//! combinatorial number system.

use std::sync::LazyLock;

use super::{Checkers, MOST_CELLS, State, by_symbol, has, ways};
use crate::game::{Endgames, MoveCode, Player, Rules, Unmoves};
use crate::games::boards::grid::{self, Cells};
use crate::support::hash;

/// By the size of the subset, and then of the set. Those that a table can hold are exact.
static BINOMIALS: LazyLock<Vec<[u32; MOST_CELLS + 1]>> = LazyLock::new(|| {
    let next = |row: &[u32; MOST_CELLS + 1]| {
        let mut sums = [0_u32; MOST_CELLS + 1];
        (1..sums.len()).for_each(|at| sums[at] = sums[at - 1].saturating_add(row[at - 1]));
        Some(sums)
    };
    std::iter::successors(Some([1; MOST_CELLS + 1]), next).take(MOST_CELLS + 1).collect()
});

fn count(cells: Cells) -> usize {
    cells.count_ones() as usize
}

impl Checkers {
    /// The cells of the colours that the pieces stand on, which no piece can leave.
    fn cells(&self, state: &State) -> Cells {
        let colours = [self.dark, self.grid.all() ^ self.dark].into_iter();
        colours.filter(|colour| colour & (state[0] | state[1]) != 0).sum()
    }

    fn number(&self, state: &State, mut free: Cells) -> u32 {
        let (binomials, mut number, mut stride) = (&*BINOMIALS, 0_u32, 1_u32);
        for group in by_symbol(*state) {
            for (cell, row) in grid::each(group).zip(&binomials[1..]) {
                number =
                    number.wrapping_add(stride.wrapping_mul(row[count(free & ((1 << cell) - 1))]));
            }
            stride = stride.wrapping_mul(binomials[count(group)][count(free)]);
            free ^= group;
        }
        number
    }

    /// A player who could have jumped has not made a plain move.
    fn take_back(&self, like: &State, number: u32, player: Player, sources: &mut Vec<u32>) {
        let Some(state) = self.numbered(like, number) else { return };
        let (own, cells) = (player.index(), self.cells(like));
        for to in grid::each(state[own]) {
            // A piece has come along a diagonal on which the opponent's would go.
            let froms = ways(&state, 1 - own, to).filter_map(|way| self.steps[to][way]);
            for from in froms.filter(|&from| !has(state[0] | state[1], from)) {
                let before =
                    state.map(|set| set ^ if has(set, to) { 1 << to | 1 << from } else { 0 });
                if !self.can_jump(&before, own) {
                    sources.push(self.number(&before, cells));
                }
            }
        }
    }

    fn can_jump(&self, state: &State, player: usize) -> bool {
        let others = [state[1 - player], state[0] | state[1]];
        grid::each(state[player])
            .any(|cell| ways(state, player, cell).any(|way| self.jump(cell, way, others).is_some()))
    }
}

impl Endgames for Checkers {
    fn locate(&self, state: &State) -> (u128, u32) {
        let cells = self.cells(state);
        (hash::wide(&(by_symbol(*state).map(count), cells)), self.number(state, cells))
    }

    fn numbers(&self, like: &State) -> f64 {
        let (mut free, mut numbers) = (count(self.cells(like)), 1.0);
        for size in by_symbol(*like).map(count) {
            numbers *= f64::from(BINOMIALS[size][free]);
            free -= size;
        }
        numbers
    }

    fn numbers_in_all(&self, like: &State) -> f64 {
        self.size_estimate(like).states
    }

    fn numbered(&self, like: &State, mut number: u32) -> Option<State> {
        let (binomials, mut free) = (&*BINOMIALS, self.cells(like));
        let [first, second, kings, queens] = by_symbol(*like).map(count).map(|size| {
            let subsets = binomials[size][count(free)];
            let (mut rank, mut group) = (number % subsets, 0);
            for row in binomials[1..=size].iter().rev() {
                let place = row.partition_point(|&subsets| subsets <= rank) - 1;
                rank -= row[place];
                group |= grid::each(free).nth(place).map_or(0, |cell| 1 << cell);
            }
            (number, free) = (number / subsets, free ^ group);
            group
        });
        let state = [first | kings, second | queens, kings | queens];
        let are_men = first & self.crowning[0] | second & self.crowning[1] == 0;
        (are_men && self.cells(&state) == self.cells(like)).then_some(state)
    }

    fn conversions(&self, state: &State, player: Player, moves: &mut Vec<MoveCode>) {
        let first = moves.len();
        self.moves(state, player, moves);
        if !self.can_jump(state, player.index()) {
            let is_quiet =
                |code: &mut MoveCode| count(self.play(state, player, *code)[2]) == count(state[2]);
            moves.extract_if(first.., is_quiet).for_each(drop);
        }
    }

    fn unmoves(&self, &like: &State) -> Box<Unmoves> {
        let game = self.clone();
        Box::new(move |number, player, sources| game.take_back(&like, number, player, sources))
    }
}
