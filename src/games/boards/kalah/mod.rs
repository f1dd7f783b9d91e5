//! Kalah, the commonest mancala game. A whole chain of extra turns is one move.

mod cuts;
mod look_ahead;
mod sowing;

use std::convert::Infallible;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::{grid, points};
use crate::game::diagram::{Ink, Shape};
use crate::game::{
    Board, BoardResult, Cuts, Diagram, Layout, MoveCode, Observable, Player, Rules, Scoring, Size,
    spelling,
};
use crate::games::arguments::{Argument, Arguments};
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};
use crate::support::text;
use sowing::Sowing;

const MOST_PITS: usize = 8;
/// All the seeds fit in one byte.
const MOST_SEEDS: u64 = 15;
/// Enough for six pits of four seeds, which takes a second or so.
const MOST_ROWS: f64 = 3e7;

pub(crate) const KALAH: Entry = Entry {
    name: "kalah",
    forms: &["kalah(pits, seeds)", "kalah(pits, seeds, emptycapture)"],
    rules: "Sow the seeds of one of your pits anticlockwise, passing over the opponent's store. \
            Ending in your store earns another sowing, as part of the same move. Ending in an empty \
            pit of yours stores that seed with those opposite, if there are any (with `emptycapture`, \
            even if not). Once either row is empty, each player stores their own row, and most seeds \
            wins.",
    examples: &["kalah(2,2)", "kalah(3,1)", "kalah(2,3,emptycapture)"],
    heap: None,
    files: &[],
    build: &build,
};

fn build(arguments: &Arguments<'_>) -> Result<Board> {
    arguments.count(&[2, 3])?;
    let pits = arguments.number(0, "the number of pits", 1..=MOST_PITS as u64)? as usize;
    let seeds = arguments.number(1, "the number of seeds", 1..=MOST_SEEDS)? as u8;
    let empty_capture = match arguments.get(2) {
        None => false,
        Some(Argument::Word(word)) if text::fold(word) == "emptycapture" => true,
        Some(_) => return Err(arguments.expected(2, "the word `emptycapture`")),
    };
    Ok(Board::new("kalah", Kalah { pits, seeds, sowing: Sowing::new(pits, empty_capture) }))
}

struct Kalah {
    pits: usize,
    seeds: u8,
    sowing: Sowing,
}

/// For each player, their pits in the order of sowing and then their store.
type Seeds = [[u8; MOST_PITS + 1]; 2];

/// The pits that one move sows from.
type SowingChain = SmallVec<[u8; 16]>;

impl Kalah {
    fn is_over(&self, seeds: &Seeds) -> bool {
        seeds.iter().any(|row| row[..self.pits].iter().all(|&count| count == 0))
    }

    /// Sows from one pit, and says whether that earns another sowing.
    fn sow(&self, seeds: &mut Seeds, player: Player, pit: usize) -> bool {
        let mut rows = self.sowing.rows(seeds, player);
        let again = self.sowing.sow(&mut rows, pit);
        *seeds = self.sowing.seeds(rows, player);
        again
    }

    /// Once a row is empty, each player stores their own. Says whether one is.
    fn store_if_over(&self, seeds: &mut Seeds) -> bool {
        let over = self.is_over(seeds);
        for row in seeds.iter_mut().filter(|_| over) {
            row[self.pits] += row[..self.pits].iter_mut().map(std::mem::take).sum::<u8>();
        }
        over
    }

    /// Visits each whole move that goes on from `chain`, with the board that it leaves. Moves are
    /// numbered in this order.
    fn each_move<T>(
        &self,
        seeds: &Seeds,
        player: Player,
        chain: &mut SowingChain,
        visit: &mut impl FnMut(&SowingChain, Seeds) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        for pit in (0..self.pits).filter(|&pit| seeds[player.index()][pit] > 0) {
            let mut next = *seeds;
            chain.push(pit as u8);
            if self.sow(&mut next, player, pit) {
                self.each_move(&next, player, chain, visit)?;
            } else {
                visit(chain, next)?;
            }
            chain.pop();
        }
        ControlFlow::Continue(())
    }

    fn for_all_moves(&self, seeds: &Seeds, player: Player, mut visit: impl FnMut(MoveCode, Seeds)) {
        let mut code = 0;
        let ControlFlow::<Infallible>::Continue(()) =
            self.each_move(seeds, player, &mut SowingChain::new(), &mut |_, next| {
                visit(code, next);
                code += 1;
                ControlFlow::Continue(())
            });
    }

    /// The most chains that begin at one pit, whatever row a player makes of so many seeds;
    /// `u64::MAX` if there are too many rows to try.
    fn most_chains(&self, seeds: u8) -> u64 {
        let rows = (1..=self.pits).map(|pit| (f64::from(seeds) + pit as f64) / pit as f64);
        if rows.product::<f64>() > MOST_ROWS {
            return u64::MAX;
        }
        // The opponent's row bears on a chain only by being empty, which cuts it short.
        let mut board = [[0; MOST_PITS + 1]; 2];
        board[1][0] = 1;
        let lap = 2 * self.pits + 1;
        let most_from = |first: usize| {
            let counts = (self.pits - first..=seeds.into()).step_by(lap);
            let most = counts.map(|count| {
                let mut board = board;
                board[0][first] = count as u8;
                self.most_chains_over_rows(board, first, 0, seeds - count as u8)
            });
            most.max()
        };
        (0..self.pits).filter_map(most_from).max().unwrap_or(1)
    }

    /// The same from `first`, for every way to lay up to `spare` seeds in the pits from `pit` on.
    fn most_chains_over_rows(&self, mut board: Seeds, first: usize, pit: usize, spare: u8) -> u64 {
        if pit == self.pits {
            return self.chains(board, first);
        }
        let with = |count| {
            board[0][pit] += count;
            let most = self.most_chains_over_rows(board, first, pit + 1, spare - count);
            board[0][pit] -= count;
            most
        };
        (0..=if pit == first { 0 } else { spare }).map(with).max().unwrap_or(1)
    }

    /// Player 1's chains that begin at a pit.
    fn chains(&self, mut board: Seeds, pit: usize) -> u64 {
        let ends_in_store = usize::from(board[0][pit]) % (2 * self.pits + 1) == self.pits - pit;
        if !ends_in_store || !self.sow(&mut board, Player::One, pit) {
            return 1;
        }
        (0..self.pits).filter(|&pit| board[0][pit] > 0).map(|pit| self.chains(board, pit)).sum()
    }

    fn find(&self, seeds: &Seeds, player: Player, code: MoveCode) -> (SowingChain, Seeds) {
        let mut earlier = 0..code;
        let found =
            self.each_move(
                seeds,
                player,
                &mut SowingChain::new(),
                &mut |chain, next| match earlier.next() {
                    Some(_) => ControlFlow::Continue(()),
                    None => ControlFlow::Break((chain.clone(), next)),
                },
            );
        found.break_value().expect("the move is one of this state's")
    }
}

/// `a` is the pit furthest from its owner's store.
fn pit_name(pit: impl Into<usize>) -> String {
    grid::letters(pit.into())
}

impl Rules for Kalah {
    type State = Seeds;

    fn start(&self) -> Seeds {
        [std::array::from_fn(|pit| if pit < self.pits { self.seeds } else { 0 }); 2]
    }

    fn moves(&self, seeds: &Seeds, player: Player, moves: &mut Vec<MoveCode>) {
        self.for_all_moves(seeds, player, |code, _| moves.push(code));
    }

    fn play(&self, seeds: &Seeds, player: Player, code: MoveCode) -> Seeds {
        self.find(seeds, player, code).1
    }

    fn scoring(&self) -> Scoring {
        Scoring::Declared
    }

    fn result(&self, seeds: &Seeds, _: Player) -> Option<BoardResult> {
        self.is_over(seeds).then(|| points::most_wins(seeds.map(|row| row[self.pits].into())))
    }

    fn can_move(&self, seeds: &Seeds, _: Player, _: &mut Vec<MoveCode>) -> bool {
        !self.is_over(seeds)
    }

    fn spell(&self, seeds: &Seeds) -> String {
        let row = |row: &[u8; MOST_PITS + 1]| {
            let pits: String = row[..self.pits].iter().map(|count| format!("{count} ")).collect();
            format!("{pits}({})", row[self.pits])
        };
        seeds.each_ref().map(row).join("/")
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        let count = |count: &str| spelling::number(count, "a count of seeds", 0..=u8::MAX.into());
        let row = |row: &str| {
            let words = row.split([' ', '(', ')']).filter(|word| !word.is_empty());
            words.map(count).collect::<Result<Vec<_>>>()
        };
        let rows = text.split('/').map(row).collect::<Result<Vec<_>>>()?;
        if rows.len() != 2 || rows.iter().any(|row| row.len() != self.pits + 1) {
            return Err(Error::input(format!(
                "each of two rows has {} pits and a store",
                self.pits
            )));
        }
        if rows.iter().flatten().sum::<u64>() > u8::MAX.into() {
            return Err(Error::input(format!("the board holds at most {} seeds", u8::MAX)));
        }
        let pit = |side: usize, pit| rows[side].get(pit).map_or(0, |&count: &u64| count as u8);
        let mut seeds = [0, 1].map(|side| std::array::from_fn(|at| pit(side, at)));
        self.store_if_over(&mut seeds);
        Ok(seeds)
    }

    /// Player 1 sits at the bottom, with the store on the right.
    fn draw(&self, seeds: &Seeds) -> Vec<String> {
        let line = |side: usize, cell: &dyn Fn(usize) -> String| -> String {
            let pit = |column| if side == 0 { column } else { self.pits - 1 - column };
            (0..self.pits).map(|column| format!("{:>3}", cell(pit(column)))).collect()
        };
        let row = |side: usize| line(side, &|pit| seeds[side][pit].to_string());
        let store = |side: usize| format!("({})", seeds[side][self.pits]);
        vec![
            format!("{:4}{}", "", line(1, &pit_name)),
            format!("{:>4}{}", store(1), row(1)),
            format!("{:4}{}  {}", "", row(0), store(0)),
            format!("{:4}{}", "", line(0, &pit_name)),
        ]
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let width = self.pits as f32 + 2.4;
        let mut diagram = Diagram { is_steady: true, ..Diagram::new([width, 3.1]) };
        diagram.fill([width / 2.0, 1.55], Shape::Rectangle([width, 2.3]), Ink::DarkWood);
        for owner in Player::BOTH {
            // Player 2's side is Player 1's, turned half round.
            let turned =
                |[x, y]: [f32; 2]| if owner == Player::One { [x, y] } else { [width - x, 3.1 - y] };
            for (pit, seeds) in state[owner.index()][..=self.pits].iter().enumerate() {
                let is_store = pit == self.pits;
                let at =
                    turned(if is_store { [width - 0.6, 1.55] } else { [pit as f32 + 1.7, 2.1] });
                let shape =
                    if is_store { Shape::Rectangle([0.85, 1.9]) } else { Shape::Disc(0.44) };
                diagram.outlined(at, shape, Ink::LightWood, Ink::Of(owner));
                diagram.fill(at, Shape::Symbol(seeds.to_string(), 0.42), Ink::Black);
                if !is_store {
                    diagram.label(turned([pit as f32 + 1.7, 2.92]), pit_name(pit));
                }
                if !is_store && owner == player {
                    diagram.place(pit_name(pit), at, [1.0; 2]);
                }
            }
        }
        let pits = |_: &Diagram, code, _: &str| {
            self.find(state, player, code).0.into_iter().map(usize::from)
        };
        Some(
            diagram
                .with_moves((self, state, player), pits)
                .with_notes(["Player 1 has the lower row"]),
        )
    }

    fn move_name(&self, seeds: &Seeds, player: Player, code: MoveCode) -> String {
        let pits: Vec<String> =
            self.find(seeds, player, code).0.into_iter().map(pit_name).collect();
        format!("sow {}", pits.join("-"))
    }

    fn family(&self) -> Option<String> {
        Some(format!("{} {}", self.pits, self.sowing.empty_capture))
    }

    /// Play reaches about a sixth of the ways to lay the seeds in the pits and stores.
    fn size_estimate(&self, seeds: &Self::State) -> Size {
        let in_play = f64::from(seeds.iter().flat_map(|row| &row[..self.pits]).sum::<u8>());
        let layouts = (1..=2 * self.pits + 1).map(|bar| (in_play + bar as f64) / bar as f64);
        Size::new(layouts.product::<f64>() / 6.0, self.pits as f64)
    }

    fn as_cuts(&self) -> Option<&dyn Cuts<State = Self::State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

/// A cell's symbol is its number of seeds. The first actions are each pit's first chain of sowings,
/// which is often its only one; then come the second chains, and so on.
impl Observable for Kalah {
    fn layout(&self, seeds: &Self::State) -> Layout {
        Layout::new(2, self.pits + 1, usize::from(seeds.iter().flatten().sum::<u8>()).max(1))
    }

    fn observe(&self, seeds: &Self::State, player: Player, layout: Layout, cells: &mut [u8]) {
        for (side, row) in
            [player, player.opponent()].into_iter().zip(cells.chunks_mut(layout.columns))
        {
            row[layout.columns - 1 - self.pits..]
                .copy_from_slice(&seeds[side.index()][..=self.pits]);
        }
    }

    fn action_count(&self, seeds: &Self::State) -> u64 {
        let in_play = seeds.iter().flat_map(|row| &row[..self.pits]).sum();
        self.most_chains(in_play).saturating_mul(self.pits as u64)
    }

    fn actions(
        &self,
        seeds: &Self::State,
        player: Player,
        layout: Layout,
        _: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        let (pits, mut chains) = (layout.columns - 1, [0; MOST_PITS]);
        let ControlFlow::<Infallible>::Continue(()) =
            self.each_move(seeds, player, &mut SowingChain::new(), &mut |chain, _| {
                let first = usize::from(chain[0]);
                actions.push(chains[first] * pits + pits - self.pits + first);
                chains[first] += 1;
                ControlFlow::Continue(())
            });
    }
}
