//! Toppling Dominoes.

use smallvec::SmallVec;

use super::diagrams::BLUE_AND_ORANGE;
use super::grid::{self, Grid};
use crate::game::diagram::{Ink, Shape};
use crate::game::{Board, Diagram, Layout, MoveCode, Observable, Player, Rules, Size};
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};

/// Player 1's dominoes, Player 2's, and those of both.
const SYMBOLS: [char; 3] = ['X', 'O', '#'];

pub(crate) const TOPPLING: Entry = Entry {
    name: "toppling",
    forms: &["toppling(\"XO#O\")"],
    rules: "Topple one of your dominoes, or a `#`, to the left or the right. It goes, with all on that \
            side. X is Player 1. The last move wins.",
    examples: &["toppling(\"XO#O\")", "toppling(\"XOXOX\")"],
    heap: None,
    files: &[],
    build: &|arguments| {
        arguments.count(&[1])?;
        let row = read(arguments.text(0, "a row of dominoes")?);
        Ok(Board::new(
            "toppling",
            Toppling(row.map_err(|error| arguments.error(0, error.message()))?),
        ))
    },
};

/// Each domino's place in [`SYMBOLS`].
type Dominoes = SmallVec<[u8; 16]>;

/// A move is twice the domino's place, and one more if it falls to the right.
struct Toppling(Dominoes);

fn read(text: &str) -> Result<Dominoes> {
    let text = text.trim().to_uppercase();
    let domino = |(place, c): (usize, char)| match SYMBOLS.iter().position(|&symbol| symbol == c) {
        Some(kind) => Ok(kind as u8),
        None => Err(Error::input(format!("domino {place} is `{c}`; use `X`, `O` and `#`"))),
    };
    Grid::new(1, text.chars().count())?;
    (1..).zip(if text == "NONE" { "" } else { &text }.chars()).map(domino).collect()
}

impl Rules for Toppling {
    type State = Dominoes;

    fn start(&self) -> Dominoes {
        self.0.clone()
    }

    fn moves(&self, row: &Dominoes, player: Player, moves: &mut Vec<MoveCode>) {
        let own =
            (0..).zip(row).filter(|&(_, &kind)| usize::from(kind) != player.opponent().index());
        moves.extend(own.flat_map(|(place, _)| [2 * place, 2 * place + 1]));
    }

    fn play(&self, row: &Dominoes, _: Player, code: MoveCode) -> Dominoes {
        let place = code as usize / 2;
        Dominoes::from_slice(if code % 2 == 1 { &row[..place] } else { &row[place + 1..] })
    }

    fn canonical(&self, row: &Dominoes) -> Dominoes {
        Dominoes::from_iter(row.iter().rev().copied()).min(row.clone())
    }

    fn spell(&self, row: &Dominoes) -> String {
        let symbols = row.iter().map(|&kind| SYMBOLS[usize::from(kind)]);
        if row.is_empty() { "none".to_owned() } else { symbols.collect() }
    }

    fn parse_state(&self, text: &str) -> Result<Dominoes> {
        read(text)
    }

    fn draw(&self, row: &Dominoes) -> Vec<String> {
        match row.len() {
            0 => vec!["no dominoes".to_owned()],
            columns => Grid { rows: 1, columns }.draw(|place| SYMBOLS[usize::from(row[place])]),
        }
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let mut diagram = Diagram::new([1.4 * state.len() as f32, 2.0]);
        for (index, &owner) in state.iter().enumerate() {
            let (x, name) = (1.4 * index as f32 + 0.7, grid::letters(index));
            let ink = Player::BOTH.get(usize::from(owner)).map_or(Ink::Grey, |&it| Ink::Of(it));
            diagram.outlined([x, 1.2], Shape::Rectangle([0.3, 1.5]), ink, Ink::Black);
            diagram.place(format!("{name} left"), [x - 0.35, 1.2], [0.7, 1.5]);
            diagram.place(format!("{name} right"), [x + 0.35, 1.2], [0.7, 1.5]);
            diagram.label([x, 0.2], name);
        }
        let diagram = diagram.with_moves((self, state, player), |_, code, _| [code as usize]);
        (!state.is_empty()).then(|| diagram.with_notes([BLUE_AND_ORANGE, "grey is for both"]))
    }

    fn move_name(&self, _: &Dominoes, _: Player, code: MoveCode) -> String {
        format!("{} {}", grid::letters(code as usize / 2), ["left", "right"][code as usize % 2])
    }

    fn family(&self) -> Option<String> {
        Some(String::new())
    }

    fn size_estimate(&self, row: &Dominoes) -> Size {
        let length = row.len() as f64;
        Size::new(1.0 + length * (length + 1.0) / 2.0, length / 2.0)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Dominoes>> {
        Some(self)
    }
}

/// The symbols are the player's dominoes, the opponent's, and those of both, from the left.
impl Observable for Toppling {
    fn layout(&self, row: &Dominoes) -> Layout {
        Layout::new(1, row.len().max(1), 3)
    }

    fn observe(&self, row: &Dominoes, player: Player, _: Layout, cells: &mut [u8]) {
        for (cell, &kind) in cells.iter_mut().zip(row) {
            *cell = 1 + if kind < 2 { kind ^ player.index() as u8 } else { kind };
        }
    }

    fn action_count(&self, row: &Dominoes) -> u64 {
        2 * row.len() as u64
    }

    fn actions(
        &self,
        _: &Dominoes,
        _: Player,
        _: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        actions.extend(moves.iter().map(|&code| code as usize));
    }
}
