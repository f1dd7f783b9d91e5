//! Hex: join your two sides with a chain of stones.

mod connections;
mod cuts;
mod inferior;
mod sgf;
mod translation;

use super::diagrams::{BLUE_AND_ORANGE, Style};
use super::grid::{self, Cells, Grid, MOST_CELLS, Symmetries, Transform};
use super::view::View;
use crate::game::{
    Board, BoardResult, Cuts, Diagram, Layout, MoveCode, Observable, Player, Playouts, Rules, Size,
    Translatable,
};
use crate::games::arguments::{Argument, Arguments};
use crate::games::catalogue::Entry;
use crate::support::error::Result;
use crate::support::random::Random;
use crate::support::text;
use inferior::Ring;

/// Any other move is its cell.
const SWAP: MoveCode = MOST_CELLS as MoveCode;

pub(crate) const HEX: Entry = Entry {
    name: "hex",
    forms: &["hex(n)", "hex(r,c)", "hex(n, swap)"],
    rules: "Place a stone on a rhombus of hexagons whose acute corner is a1. Player 1 (X) wins by \
            joining top to bottom, Player 2 (O) by joining left to right. With `swap`, Player 2 may \
            answer the first stone by taking it over, mirrored in the long diagonal.",
    examples: &["hex(3)", "hex(2)", "hex(2,3)", "hex(3, swap)"],
    heap: None,
    files: &[],
    build: &build,
};

fn build(arguments: &Arguments<'_>) -> Result<Board> {
    let has_swap = matches!(arguments.get(1), Some(Argument::Word(it)) if text::fold(it) == "swap");
    let grid = if arguments.count(&[1, 2])? == 1 || has_swap {
        let side = arguments.number(0, "the side", 1..=MOST_CELLS.isqrt() as u64)? as usize;
        Grid::new(side, side)?
    } else {
        Grid::from_arguments(arguments, 1)?
    };
    let Grid { rows, columns } = grid;
    let rules = Hex {
        grid,
        has_swap,
        all: grid.all(),
        ring: Ring::new(grid),
        sides: [[grid.row(0), grid.row(rows - 1)], [grid.column(0), grid.column(columns - 1)]],
        symmetries: Symmetries::new(grid, &[Transform::Half]),
    };
    Ok(Board::new("hex", rules))
}

struct Hex {
    grid: Grid,
    has_swap: bool,
    all: Cells,
    ring: Ring,
    sides: [[Cells; 2]; 2],
    symmetries: Symmetries,
}

impl Hex {
    fn empty(&self, stones: &[Cells; 2]) -> Cells {
        self.all & !(stones[0] | stones[1])
    }

    fn may_swap(&self, stones: &[Cells; 2], player: Player) -> bool {
        self.has_swap && player == Player::Two && stones[0].is_power_of_two() && stones[1] == 0
    }

    /// The cells and their neighbours.
    #[inline]
    fn around(&self, cells: Cells) -> Cells {
        let [left, right] = self.sides[1];
        let (westward, eastward) = (cells | (cells & !left) >> 1, cells | (cells & !right) << 1);
        let columns = self.grid.columns;
        (westward | eastward | grid::forward(westward, columns) | grid::backward(eastward, columns))
            & self.all
    }

    /// The part of `stones` that is joined to `seeds`.
    #[inline]
    fn spread(&self, seeds: Cells, stones: Cells) -> Cells {
        let mut joined = seeds & stones;
        loop {
            let grown = self.around(joined) & stones;
            if grown == joined {
                return joined;
            }
            joined = grown;
        }
    }

    fn joins(&self, stones: Cells, player: Player) -> bool {
        let [near, far] = self.sides[player.index()];
        stones & far != 0 && self.spread(near, stones) & far != 0
    }
}

impl Rules for Hex {
    type State = [Cells; 2];

    fn start(&self) -> Self::State {
        [0, 0]
    }

    fn moves(&self, stones: &Self::State, player: Player, moves: &mut Vec<MoveCode>) {
        grid::push_cells(self.empty(stones), moves);
        moves.extend(self.may_swap(stones, player).then_some(SWAP));
    }

    fn play(&self, stones: &Self::State, player: Player, cell: MoveCode) -> Self::State {
        match cell {
            SWAP => [0, 1 << self.grid.transposed(stones[0].trailing_zeros() as usize)],
            _ => grid::placed(stones, player, cell),
        }
    }

    fn result(&self, stones: &Self::State, mover: Player) -> Option<BoardResult> {
        self.joins(stones[mover.index()], mover).then_some(BoardResult::Won(mover))
    }

    fn can_move(&self, stones: &Self::State, _: Player, _: &mut Vec<MoveCode>) -> bool {
        self.empty(stones) != 0
    }

    fn canonical(&self, stones: &Self::State) -> Self::State {
        self.symmetries.least(*stones)
    }

    fn spell(&self, stones: &Self::State) -> String {
        self.grid.spell(grid::marks(stones))
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        match text.starts_with('(') {
            true => self.read_sgf(text).map(|(stones, _)| stones),
            false => self.grid.parse(text, ['X', 'O']),
        }
    }

    fn parse_player(&self, text: &str) -> Option<Player> {
        self.read_sgf(text).ok().map(|(_, player)| player)
    }

    fn draw(&self, stones: &Self::State) -> Vec<String> {
        let lines = self.grid.draw(grid::marks(stones)).into_iter().enumerate();
        lines.map(|(line, text)| " ".repeat(line.saturating_sub(1)) + &text).collect()
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let diagram = Style::Hexagons.diagram(self.grid, grid::marks(state));
        Some(diagram.with_named_moves((self, state, player)).with_notes([BLUE_AND_ORANGE]))
    }

    fn move_name(&self, _: &Self::State, _: Player, cell: MoveCode) -> String {
        if cell == SWAP { "swap".to_owned() } else { self.grid.cell_name(cell as usize) }
    }

    /// Cells may be run together, as in `a1c2b3`.
    fn parse_move(
        &self,
        _: &Self::State,
        _: Player,
        text: &str,
    ) -> Result<Option<(String, usize)>> {
        Ok(grid::leading_cell(text))
    }

    fn family(&self) -> Option<String> {
        Some(format!("{:?} {}", self.grid, self.has_swap))
    }

    fn size_estimate(&self, stones: &Self::State) -> Size {
        grid::size_of_placing(self.empty(stones))
    }

    fn as_cuts(&self) -> Option<&dyn Cuts<State = Self::State>> {
        Some(self)
    }

    fn as_playouts(&self) -> Option<&dyn Playouts<State = Self::State>> {
        (!self.has_swap).then_some(self)
    }

    fn as_translatable(&self) -> Option<&dyn Translatable<State = Self::State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

impl Playouts for Hex {
    /// Playing on past a win never changes the winner, so the board is filled and judged once.
    fn playout(&self, stones: &[Cells; 2], player: Player, random: &mut Random) -> BoardResult {
        let empty = self.empty(stones);
        let drawn = grid::shuffled(empty, random).take(empty.count_ones().div_ceil(2) as usize);
        let own = drawn.fold(stones[player.index()], |own, cell| own | 1 << cell);
        BoardResult::Won(if self.joins(own, player) { player } else { player.opponent() })
    }

    fn counted_playout(
        &self,
        stones: &[Cells; 2],
        player: Player,
        random: &mut Random,
    ) -> (BoardResult, u64) {
        (self.playout(stones, player, random), self.empty(stones).count_ones().into())
    }
}

impl Observable for Hex {
    fn layout(&self, _: &Self::State) -> Layout {
        View::layout_of_pieces(self.grid)
    }

    fn observe(&self, stones: &Self::State, player: Player, layout: Layout, cells: &mut [u8]) {
        View::new(self.grid, layout).transposed_for(player).pieces(stones, player, cells);
    }

    fn action_count(&self, _: &Self::State) -> u64 {
        self.grid.area() as u64 + u64::from(self.has_swap)
    }

    fn actions(
        &self,
        _: &Self::State,
        player: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        let cells = moves.strip_suffix(&[SWAP]).unwrap_or(moves);
        View::new(self.grid, layout).transposed_for(player).actions(cells, actions);
        actions.extend((cells.len() < moves.len()).then_some(layout.cells()));
    }

    fn symmetries(&self, layout: Layout) -> Vec<Vec<usize>> {
        View::new(self.grid, layout).symmetries(&self.symmetries)
    }
}
