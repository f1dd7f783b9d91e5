//! Checkers, by the English rules.

mod endgames;
mod pdn;

use super::diagrams::{BLUE_AND_ORANGE, Style};
use super::grid::{self, Cells, Grid, Symmetries, Transform};
use super::view::View;
use crate::game::{Board, Diagram, Endgames, Layout, MoveCode, Observable, Player, Rules, Size};
use crate::games::arguments::Arguments;
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};

/// A chain of jumps then has at most 20, which fit in a move's code.
const MOST_CELLS: usize = 100;
/// Play reaches few of an ending's numbers, so up to this size listing it is quicker.
const MOST_LISTED_STATES: f64 = 1e7;
/// The men of Player 1 and Player 2, and then their kings.
const SYMBOLS: [char; 4] = ['X', 'O', 'K', 'Q'];
/// Player 1's men take the first two, and Player 2's the others.
const DIAGONALS: [(isize, isize); 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
/// The actions for chains that begin with the same jump as an earlier one.
const FURTHER_CHAINS: usize = 128;

pub(crate) const CHECKERS: Entry = Entry {
    name: "checkers",
    forms: &[
        "checkers",
        "checkers(r,c)",
        "checkers(\".O.O|....|....|X.K.\")",
        "checkers(\"W:WK14,23:B5\")",
    ],
    rules: "English draughts. Player 1 has the men X, which move up, and the kings K; Player 2 has O \
            and Q. A player who moves on this board must jump if they can, and a whole chain of jumps is \
            one move. The last move wins.",
    examples: &["checkers(4,4)", "checkers(\".O.|...|.K.|X..\")", "checkers"],
    heap: None,
    files: &[],
    build: &build,
};

fn build(arguments: &Arguments<'_>) -> Result<Board> {
    let shape =
        (arguments.count(&[0, 1, 2])? == 1).then(|| arguments.text(0, "a board")).transpose()?;
    let at_shape = |error: Error| arguments.error(0, error.message());
    let grid = match shape {
        Some(shape) if !pdn::is_fen(shape) => Grid::of_shape(shape).map_err(at_shape)?,
        _ if arguments.get(1).is_none() => Grid::new(8, 8)?,
        _ => Grid::from_arguments(arguments, 3)?,
    };
    if grid.area() > MOST_CELLS {
        return Err(Error::oversized(format!("the board is over the limit of {MOST_CELLS} cells")));
    }
    let (rows, filled) = (grid.rows, (grid.rows - 1) / 2);
    let dark = grid.select(|row, column| (rows - row + column) % 2 == 1);
    let men = [grid.select(|row, _| row >= rows - filled), grid.select(|row, _| row < filled)];
    let mut rules = Checkers {
        grid,
        dark,
        is_large: false,
        start: [men[0] & dark, men[1] & dark, 0],
        steps: (0..grid.area()).map(|cell| DIAGONALS.map(|way| grid.step(cell, way))).collect(),
        crowning: [grid.row(0), grid.row(rows - 1)],
        symmetries: [Transform::LeftRight, Transform::All].map(|it| Symmetries::new(grid, &[it])),
    };
    if let Some(shape) = shape {
        rules.start = rules.parse_state(shape).map_err(at_shape)?;
    }
    rules.is_large = rules.size_estimate(&rules.start).states > MOST_LISTED_STATES;
    let starter = shape.and_then(|shape| rules.parse_player(shape)).unwrap_or(Player::One);
    Ok(Board::new("checkers", rules).started_by(starter))
}

/// Each player's pieces, and the kings among them.
type State = [Cells; 3];

/// A move's code is its first cell in seven bits, and above them a 1 and each diagonal in two bits.
#[derive(Clone)]
struct Checkers {
    grid: Grid,
    dark: Cells,
    is_large: bool,
    start: State,
    /// The next cell along each diagonal.
    steps: Vec<[Option<usize>; 4]>,
    crowning: [Cells; 2],
    /// With men on the board, and with kings alone.
    symmetries: [Symmetries; 2],
}

fn has(cells: Cells, cell: usize) -> bool {
    cells >> cell & 1 == 1
}

/// The diagonals that a player's piece on a cell may take.
fn ways(state: &State, player: usize, cell: usize) -> std::ops::Range<usize> {
    if has(state[2], cell) { 0..4 } else { 2 * player..2 * player + 2 }
}

/// A move's diagonals, in order.
fn diagonals(code: MoveCode) -> impl Iterator<Item = usize> {
    (0..(code >> 7).ilog2() / 2).rev().map(move |at| (code >> (7 + 2 * at) & 3) as usize)
}

fn by_symbol([first, second, kings]: State) -> [Cells; 4] {
    [first & !kings, second & !kings, first & kings, second & kings]
}

impl Checkers {
    /// The cell that a piece can jump over along a diagonal, and where it lands.
    #[inline]
    fn jump(
        &self,
        cell: usize,
        way: usize,
        [enemy, occupied]: [Cells; 2],
    ) -> Option<(usize, usize)> {
        let over = self.steps[cell][way].filter(|&over| has(enemy, over))?;
        Some((over, self.steps[over][way].filter(|&to| !has(occupied, to))?))
    }

    /// Shows `found` each whole chain that goes on from `cell`, after the diagonals of `path`.
    fn chains(
        &self,
        (cell, path): (usize, MoveCode),
        [enemy, occupied]: [Cells; 2],
        ways: &std::ops::Range<usize>,
        found: &mut impl FnMut(MoveCode),
    ) {
        let mut is_whole = path > 1;
        for way in ways.clone() {
            if let Some((over, to)) = self.jump(cell, way, [enemy, occupied]) {
                is_whole = false;
                let left = [enemy & !(1 << over), occupied];
                self.chains((to, path << 2 | way as MoveCode), left, ways, found);
            }
        }
        if is_whole {
            found(path);
        }
    }

    /// Each cell that a move lands on, and the piece that it jumps to get there.
    fn landings(&self, enemy: Cells, code: MoveCode) -> impl Iterator<Item = (usize, Cells)> {
        diagonals(code).scan(code as usize & 127, move |cell, way| {
            let next = self.steps[*cell][way]?;
            *cell = if has(enemy, next) { self.steps[next][way]? } else { next };
            Some((*cell, enemy & 1 << next))
        })
    }
}

impl Rules for Checkers {
    type State = State;

    fn start(&self) -> State {
        self.start
    }

    fn moves(&self, state: &State, player: Player, moves: &mut Vec<MoveCode>) {
        let (own, occupied, first) = (player.index(), state[0] | state[1], moves.len());
        let ways = |cell| ways(state, own, cell);
        for cell in grid::each(state[own]) {
            let others = [state[1 - own], occupied & !(1 << cell)];
            let found = &mut |path| moves.push(path << 7 | cell as MoveCode);
            self.chains((cell, 1), others, &ways(cell), found);
        }
        for cell in grid::each(if moves.len() == first { state[own] } else { 0 }) {
            let is_free = |&way: &usize| self.steps[cell][way].is_some_and(|to| !has(occupied, to));
            moves.extend(ways(cell).filter(is_free).map(|way| ((4 + way) << 7 | cell) as MoveCode));
        }
    }

    fn play(&self, state: &State, player: Player, code: MoveCode) -> State {
        let (own, from) = (player.index(), code as usize & 127);
        let landings = self.landings(state[1 - own], code);
        let (to, gone) =
            landings.fold((from, 1 << from), |(_, gone), (to, taken)| (to, gone | taken));
        let mut next = state.map(|cells| cells & !gone);
        next[own] |= 1 << to;
        next[2] |= Cells::from(has(state[2], from) || has(self.crowning[own], to)) << to;
        next
    }

    fn can_loop(&self) -> bool {
        true
    }

    fn canonical(&self, state: &State) -> State {
        self.symmetries[usize::from(state[0] | state[1] == state[2])].least(*state)
    }

    fn spell(&self, state: &State) -> String {
        self.grid.spell(grid::symbols(by_symbol(*state), SYMBOLS))
    }

    fn parse_state(&self, text: &str) -> Result<State> {
        // Elsewhere a capital often marks a king.
        let is_fen = pdn::is_fen(text);
        if !is_fen && text.contains(char::is_lowercase) && text.contains(char::is_uppercase) {
            return Err(Error::input("letter case means nothing here: the kings are K and Q"));
        }
        let [first, second, kings, queens] =
            if is_fen { self.read_fen(text)?.0 } else { self.grid.parse(text, SYMBOLS)? };
        match grid::each(first & self.crowning[0] | second & self.crowning[1]).next() {
            Some(cell) => Err(Error::input(format!(
                "row {} holds a man that would be a king: X moves up, and O down",
                cell / self.grid.columns + 1
            ))),
            None => Ok([first | kings, second | queens, kings | queens]),
        }
    }

    fn parse_player(&self, text: &str) -> Option<Player> {
        self.read_fen(text).ok().map(|(_, player)| player)
    }

    fn parse_move(
        &self,
        state: &State,
        player: Player,
        text: &str,
    ) -> Result<Option<(String, usize)>> {
        self.read_numbered_move(state, player, text)
    }

    fn draw(&self, state: &State) -> Vec<String> {
        self.grid
            .draw_labelled(grid::symbols(by_symbol(*state), SYMBOLS), |row| self.grid.rows - row)
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let diagram =
            Style::Chequered.diagram(self.grid, grid::symbols(by_symbol(*state), SYMBOLS));
        Some(diagram.with_named_moves((self, state, player)).with_notes([BLUE_AND_ORANGE]))
    }

    fn move_name(&self, state: &State, player: Player, code: MoveCode) -> String {
        let landings = self.landings(state[player.opponent().index()], code);
        landings.fold(self.grid.square_name(code as usize & 127), |name, (to, taken)| {
            format!("{name}{}{}", if taken == 0 { '-' } else { 'x' }, self.grid.square_name(to))
        })
    }

    fn family(&self) -> Option<String> {
        Some(format!("{:?}", self.grid))
    }

    fn size_estimate(&self, state: &State) -> Size {
        let places = self.grid.area().div_ceil(2) as f64;
        let groups =
            by_symbol(*state).into_iter().zip([2.0, 2.0, 1.0, 1.0]).map(|(pieces, kinds)| {
                let alike = vec![(); pieces.count_ones() as usize];
                Size::of_parts(&alike, |()| Size::new(kinds * places + 1.0, 0.0)).states
            });
        let pieces = f64::from((state[0] | state[1]).count_ones());
        Size::new(groups.product::<f64>().min(5_f64.powf(places)), (1.5 * pieces).min(8.0))
    }

    fn as_endgames(&self) -> Option<&dyn Endgames<State = State>> {
        self.is_large.then_some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = State>> {
        Some(self)
    }
}

/// The symbols are the player's men, the opponent's, empty cells, and each one's kings. An action is
/// a cell and a first diagonal.
impl Observable for Checkers {
    fn layout(&self, _: &State) -> Layout {
        Layout::new(self.grid.rows, self.grid.columns, 5)
    }

    fn observe(&self, state: &State, player: Player, layout: Layout, cells: &mut [u8]) {
        let view = View::new(self.grid, layout).flipped_for(player);
        view.pieces(&[state[0], state[1]], player, cells);
        view.fill(state[player.index()] & state[2], 4, cells);
        view.fill(state[player.opponent().index()] & state[2], 5, cells);
    }

    fn action_count(&self, _: &State) -> u64 {
        (4 * self.grid.area() + FURTHER_CHAINS) as u64
    }

    fn actions(
        &self,
        _: &State,
        player: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        let view = View::new(self.grid, layout).flipped_for(player);
        let (mut last, mut further) = (None, 4 * layout.cells()..);
        for &code in moves {
            let way = diagonals(code).next().unwrap_or(0) ^ (2 * player.index());
            let action = 4 * view.cell(code as usize & 127) + way;
            actions.extend(if last.replace(action) == Some(action) {
                further.next()
            } else {
                Some(action)
            });
        }
    }

    fn symmetries(&self, layout: Layout) -> Vec<Vec<usize>> {
        View::new(self.grid, layout).symmetries(&self.symmetries[0])
    }
}
