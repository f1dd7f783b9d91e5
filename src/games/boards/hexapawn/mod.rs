//! Hexapawn: two rows of chess pawns. Breakthrough shares most of its rules.

mod cuts;

use super::diagrams::{Style, WHITE_AND_BLACK};
use super::grid::{self, Cells, Grid, Symmetries, Transform};
use super::view::View;
use super::word::Mirror;
use crate::game::{
    Board, BoardResult, Cuts, Diagram, Layout, MoveCode, Observable, Player, Rules, Size, spelling,
};
use crate::games::arguments::Arguments;
use crate::games::catalogue::Entry;
use crate::support::error::Result;

pub(crate) const HEXAPAWN: Entry = Entry {
    name: "hexapawn",
    forms: &["hexapawn", "hexapawn(r,c)"],
    rules: "Each side starts with a row of pawns, White (Player 1) at the bottom. A pawn steps one \
            square forward or captures diagonally. Reach the far rank or make the last move to win.",
    examples: &["hexapawn", "hexapawn(4,2)", "hexapawn(3,4)"],
    heap: None,
    files: &[],
    build: &build,
};

fn build(arguments: &Arguments<'_>) -> Result<Board> {
    let grid = match arguments.count(&[0, 2])? {
        0 => Grid::new(3, 3)?,
        _ => Grid::from_arguments(arguments, 2)?,
    };
    Ok(Board::new("hexapawn", Pawns::new(grid, Variant::Hexapawn)))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Variant {
    Hexapawn,
    Breakthrough,
}

pub(super) struct Pawns {
    grid: Grid,
    variant: Variant,
    mirror: Mirror,
    goals: [Cells; 2],
    edges: [Cells; 2],
    symmetries: Symmetries,
}

fn from_and_to(code: MoveCode) -> (usize, usize) {
    (code as usize >> 8, code as usize & 0xff)
}

impl Pawns {
    pub(super) fn new(grid: Grid, variant: Variant) -> Self {
        Self {
            grid,
            variant,
            mirror: Mirror::new(grid),
            goals: [grid.row(0), grid.row(grid.rows - 1)],
            edges: [grid.column(0), grid.column(grid.columns - 1)],
            symmetries: Symmetries::new(grid, &[Transform::LeftRight]),
        }
    }

    fn ahead(&self, cells: Cells, player: Player) -> Cells {
        match player {
            Player::One => cells >> self.grid.columns,
            Player::Two => cells << self.grid.columns,
        }
    }

    /// The squares reached by going to the left, straight on, and to the right.
    fn targets(&self, pawns: &[Cells; 2], player: Player) -> [Cells; 3] {
        let ahead = self.ahead(pawns[player.index()], player);
        let aside = match self.variant {
            Variant::Hexapawn => pawns[player.opponent().index()],
            Variant::Breakthrough => !pawns[player.index()],
        };
        let step = ahead & !(pawns[0] | pawns[1]);
        [(ahead & !self.edges[0]) >> 1 & aside, step, (ahead & !self.edges[1]) << 1 & aside]
    }
}

impl Rules for Pawns {
    type State = [Cells; 2];

    fn start(&self) -> Self::State {
        Player::BOTH.map(|player| {
            let home = self.goals[player.opponent().index()];
            if self.variant == Variant::Hexapawn { home } else { home | self.ahead(home, player) }
        })
    }

    fn moves(&self, pawns: &Self::State, player: Player, moves: &mut Vec<MoveCode>) {
        for (lane, targets) in self.targets(pawns, player).into_iter().enumerate() {
            moves.extend(grid::each(targets).map(|to| {
                let from = match player {
                    Player::One => to + 1 + self.grid.columns - lane,
                    Player::Two => to + 1 - self.grid.columns - lane,
                };
                (from << 8 | to) as MoveCode
            }));
        }
    }

    fn play(&self, pawns: &Self::State, player: Player, code: MoveCode) -> Self::State {
        let (from, to) = from_and_to(code);
        let mut next = pawns.map(|side| side & !(1 << from | 1 << to));
        next[player.index()] |= 1 << to;
        next
    }

    fn result(&self, pawns: &Self::State, mover: Player) -> Option<BoardResult> {
        (pawns[mover.index()] & self.goals[mover.index()] != 0).then_some(BoardResult::Won(mover))
    }

    fn can_move(&self, pawns: &Self::State, player: Player, _: &mut Vec<MoveCode>) -> bool {
        self.targets(pawns, player) != [0; 3]
    }

    fn canonical(&self, pawns: &Self::State) -> Self::State {
        self.symmetries.least(*pawns)
    }

    fn spell(&self, pawns: &Self::State) -> String {
        self.grid.spell(grid::symbols(*pawns, ['W', 'B']))
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        spelling::one_winner(self, self.grid.parse(text, ['W', 'B'])?)
    }

    fn draw(&self, pawns: &Self::State) -> Vec<String> {
        self.grid.draw_labelled(grid::symbols(*pawns, ['W', 'B']), |row| self.grid.rows - row)
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let diagram = Style::Chequered.diagram(self.grid, grid::symbols(*state, ['W', 'B']));
        Some(diagram.with_named_moves((self, state, player)).with_notes([WHITE_AND_BLACK]))
    }

    /// Squares are named as in chess, with White on rank 1.
    fn move_name(&self, pawns: &Self::State, _: Player, code: MoveCode) -> String {
        let (grid, (from, to)) = (self.grid, from_and_to(code));
        let link = if (pawns[0] | pawns[1]) >> to & 1 == 0 { '-' } else { 'x' };
        format!("{}{link}{}", grid.square_name(from), grid.square_name(to))
    }

    fn family(&self) -> Option<String> {
        Some(format!("{:?} {:?}", self.grid, self.variant))
    }

    /// Fitted to the counts of the boards up to 5x4.
    fn size_estimate(&self, pawns: &Self::State) -> Size {
        let pawns = f64::from((pawns[0] | pawns[1]).count_ones());
        let states = (self.grid.rows as f64).powf(0.975 * pawns);
        Size::new(states.min(3_f64.powi(self.grid.area() as i32)), 0.75 * pawns)
    }

    fn as_cuts(&self) -> Option<&dyn Cuts<State = Self::State>> {
        (self.variant == Variant::Hexapawn).then_some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

/// Each square has three actions: to the left, straight on, and to the right.
impl Observable for Pawns {
    fn layout(&self, _: &Self::State) -> Layout {
        View::layout_of_pieces(self.grid)
    }

    fn observe(&self, pawns: &Self::State, player: Player, layout: Layout, cells: &mut [u8]) {
        View::new(self.grid, layout).flipped_for(player).pieces(pawns, player, cells);
    }

    fn action_count(&self, _: &Self::State) -> u64 {
        3 * self.grid.area() as u64
    }

    fn actions(
        &self,
        _: &Self::State,
        player: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        let (view, columns) = (View::new(self.grid, layout).flipped_for(player), self.grid.columns);
        let action = |(from, to)| 3 * view.cell(from) + 1 + to % columns - from % columns;
        actions.extend(moves.iter().map(|&code| action(from_and_to(code))));
    }

    fn symmetries(&self, layout: Layout) -> Vec<Vec<usize>> {
        View::new(self.grid, layout).symmetries(&self.symmetries)
    }
}
