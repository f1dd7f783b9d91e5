//! Last-move-wins games of two colours of stones on a grid with holes. Each says only how it moves
//! and where it falls apart.

mod amazons;
mod clobber;
mod nogo;

pub(crate) use amazons::AMAZONS;
pub(crate) use clobber::CLOBBER;
pub(crate) use nogo::NOGO;

use super::diagrams::{BLUE_AND_ORANGE, Style};
use super::grid::{self, Cells, Grid, Neighbours, Symmetries, Transform};
use super::view::View;
use crate::game::{
    Board, Cuts, Diagram, Layout, MoveCode, Observable, Player, Rules, Size, Splitting,
};
use crate::games::arguments::Arguments;
use crate::support::error::Result;

/// Player 1's stones, Player 2's, and the empty cells. Any other cell is a hole.
type Stones = [Cells; 3];

trait StoneRules: Send + Sync + Sized + 'static {
    /// The start on a grid of a given size; `None` if the game must be written out.
    fn start(grid: Grid) -> Option<Stones>;

    /// Refuses what the rules have no meaning for.
    fn check(_: &Neighbours, _: &Stones) -> Result<()> {
        Ok(())
    }

    fn moves(area: &Neighbours, stones: &Stones, player: Player, moves: &mut Vec<MoveCode>);

    fn play(stones: &Stones, player: Player, code: MoveCode) -> Stones;

    fn move_name(grid: Grid, code: MoveCode) -> String;

    /// The cells that can matter to play on some of `cells`, one step further out.
    fn linked(area: &Neighbours, stones: &Stones, cells: Cells) -> Cells;

    fn size(stones: &Stones) -> Size;

    fn action_count(grid: Grid, stones: &Stones) -> usize;

    /// `seen` gives where a cell is in the layout.
    fn action(own: Cells, code: MoveCode, layout: Layout, seen: impl Fn(usize) -> usize) -> usize;

    fn cuts(_: &StoneGame<Self>) -> Option<&dyn Cuts<State = Stones>> {
        None
    }

    fn build(arguments: &Arguments<'_>) -> Result<Board> {
        let (grid, start) = if arguments.count(&[1, 2])? == 1 {
            let shape = arguments.text(0, "a board")?;
            let read = Grid::of_shape(shape)
                .and_then(|grid| Ok((grid, read::<Self>(&Neighbours::new(grid), shape)?)));
            read.map_err(|error| arguments.error(0, error.message()))?
        } else {
            let grid = Grid::from_arguments(arguments, 1)?;
            (grid, Self::start(grid).ok_or_else(|| arguments.expected(0, "a board in quotes"))?)
        };
        let (area, symmetries) = (Neighbours::new(grid), Symmetries::new(grid, &[Transform::All]));
        Ok(Board::new("", StoneGame::<Self> { area, start, symmetries, rules: Default::default() }))
    }
}

struct StoneGame<R> {
    area: Neighbours,
    start: Stones,
    symmetries: Symmetries,
    rules: std::marker::PhantomData<R>,
}

fn read<R: StoneRules>(area: &Neighbours, text: &str) -> Result<Stones> {
    let [first, second, holes] = area.grid.parse(text, ['X', 'O', '#'])?;
    let stones = [first, second, area.grid.all() & !(first | second | holes)];
    R::check(area, &stones).map(|()| stones)
}

fn all(stones: &Stones) -> Cells {
    stones[0] | stones[1] | stones[2]
}

fn symbol(stones: &Stones) -> impl Fn(usize) -> char {
    grid::symbols([stones[0], stones[1], !all(stones)], ['X', 'O', '#'])
}

impl<R> StoneGame<R> {
    /// The least of a part's images, moved to the top left corner.
    fn representative(&self, part: Stones) -> Stones {
        let columns = self.area.grid.columns;
        let cornered = |image: Stones| {
            let top = all(&image).trailing_zeros() as usize / columns;
            let left = grid::each(all(&image)).map(|cell| cell % columns).min().unwrap_or(0);
            image.map(|cells| grid::backward(cells, top * columns + left))
        };
        self.symmetries.images(part).map(cornered).fold(cornered(part), Ord::min)
    }
}

impl<R: StoneRules> Rules for StoneGame<R> {
    type State = Stones;

    fn start(&self) -> Stones {
        self.start
    }

    fn moves(&self, stones: &Stones, player: Player, moves: &mut Vec<MoveCode>) {
        R::moves(&self.area, stones, player, moves);
    }

    fn play(&self, stones: &Stones, player: Player, code: MoveCode) -> Stones {
        R::play(stones, player, code)
    }

    fn canonical(&self, stones: &Stones) -> Stones {
        self.symmetries.least(*stones)
    }

    fn spell(&self, stones: &Stones) -> String {
        self.area.grid.spell(symbol(stones))
    }

    fn parse_state(&self, text: &str) -> Result<Stones> {
        read::<R>(&self.area, text)
    }

    fn draw(&self, stones: &Stones) -> Vec<String> {
        self.area.grid.draw(symbol(stones))
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let diagram = Style::Squares.diagram(self.area.grid, symbol(state));
        Some(diagram.with_named_moves((self, state, player)).with_notes([BLUE_AND_ORANGE]))
    }

    fn move_name(&self, _: &Stones, _: Player, code: MoveCode) -> String {
        R::move_name(self.area.grid, code)
    }

    fn family(&self) -> Option<String> {
        Some(format!("{:?}", self.area.grid))
    }

    fn size_estimate(&self, stones: &Stones) -> Size {
        R::size(stones)
    }

    fn as_cuts(&self) -> Option<&dyn Cuts<State = Stones>> {
        R::cuts(self)
    }

    fn as_splitting(&self) -> Option<&dyn Splitting<State = Stones>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Stones>> {
        Some(self)
    }
}

impl<R: StoneRules> Splitting for StoneGame<R> {
    fn split(&self, stones: &Stones, parts: &mut Vec<Stones>) {
        // A lone cell offers no move in any of these games.
        let regions = grid::components(all(stones), |cells| R::linked(&self.area, stones, cells));
        parts.extend(regions.map(|region| self.representative(stones.map(|set| set & region))));
    }

    fn negative(&self, &[first, second, empty]: &Stones) -> Option<Stones> {
        Some(self.representative([second, first, empty]))
    }

    fn splits_early(&self) -> bool {
        true
    }
}

/// The symbols are the player's stones, the opponent's, and empty cells.
impl<R: StoneRules> Observable for StoneGame<R> {
    fn layout(&self, _: &Stones) -> Layout {
        View::layout_of_pieces(self.area.grid)
    }

    fn observe(&self, stones: &Stones, player: Player, layout: Layout, cells: &mut [u8]) {
        let sets = [stones[player.index()], stones[player.opponent().index()], stones[2]];
        let view = View::new(self.area.grid, layout);
        (1..).zip(sets).for_each(|(symbol, set)| view.fill(set, symbol, cells));
    }

    fn action_count(&self, stones: &Stones) -> u64 {
        R::action_count(self.area.grid, stones) as u64
    }

    fn actions(
        &self,
        stones: &Stones,
        player: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        let (view, own) = (View::new(self.area.grid, layout), stones[player.index()]);
        actions
            .extend(moves.iter().map(|&code| R::action(own, code, layout, |cell| view.cell(cell))));
    }

    fn symmetries(&self, layout: Layout) -> Vec<Vec<usize>> {
        View::new(self.area.grid, layout).symmetries(&self.symmetries)
    }
}

/// A move's code holds its cells, a byte each.
fn code<const N: usize>(cells: [usize; N]) -> MoveCode {
    cells.into_iter().rev().fold(0, |code, cell| code << 8 | cell as MoveCode)
}

fn cells<const N: usize>(code: MoveCode) -> [usize; N] {
    std::array::from_fn(|at| (code >> (8 * at) & 0xff) as usize)
}
