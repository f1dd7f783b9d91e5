//! Fibonacci Nim.

use super::diagrams;
use super::observation;
use super::subtraction::draw_pile;
use crate::game::{Board, Diagram, Layout, MoveCode, Observable, Player, Rules, Size, spelling};
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};

const LARGEST_HEAP: u64 = 1_000_000_000_000;

pub(crate) const FIBONACCI: Entry = Entry {
    name: "fibonacci",
    forms: &["fibonacci(n)"],
    rules: "Take tokens from a pile of n: at first any number but all, and then at most twice as many as \
            were last taken from this pile. The last move wins.",
    examples: &["fibonacci(8)", "fibonacci(10)"],
    heap: None,
    files: &[],
    build: &|arguments| {
        arguments.count(&[1])?;
        Ok(Board::new("fibonacci", Fibonacci(arguments.number(0, "the pile", 0..=LARGEST_HEAP)?)))
    },
};

struct Fibonacci(u64);

impl Rules for Fibonacci {
    /// The tokens, and the most of them that may be taken.
    type State = [u64; 2];

    fn start(&self) -> Self::State {
        [self.0, self.0.saturating_sub(1)]
    }

    fn moves(&self, &[_, most]: &Self::State, _: Player, moves: &mut Vec<MoveCode>) {
        moves.extend(1..=most);
    }

    fn play(&self, &[tokens, _]: &Self::State, _: Player, taken: MoveCode) -> Self::State {
        [tokens - taken, (tokens - taken).min(2 * taken)]
    }

    fn can_move(&self, &[_, most]: &Self::State, _: Player, _: &mut Vec<MoveCode>) -> bool {
        most > 0
    }

    fn spell(&self, [tokens, most]: &Self::State) -> String {
        format!("{tokens} up to {most}")
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        let text = text.to_lowercase();
        let expected =
            || Error::input("expected the pile and the most to take, as in `10 up to 4`");
        let (tokens, most) = text.split_once("up to").ok_or_else(expected)?;
        let tokens = spelling::number(tokens, "a pile", 0..=LARGEST_HEAP)?;
        Ok([tokens, spelling::number(most, "the most to take", 0..=tokens)?])
    }

    fn draw(&self, &[tokens, most]: &Self::State) -> Vec<String> {
        [draw_pile(tokens), vec![format!("take up to {most}")]].concat()
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        Some(diagrams::of_pile((self, state, player), state[0]).with_notes(self.draw(state).last()))
    }

    fn moves_called(
        &self,
        &[_, most]: &Self::State,
        _: Player,
        name: &str,
        moves: &mut Vec<MoveCode>,
    ) {
        moves.extend(spelling::numbers_in(name).next().filter(|taken| (1..=most).contains(taken)));
    }

    fn move_name(&self, _: &Self::State, _: Player, taken: MoveCode) -> String {
        format!("take {taken}")
    }

    fn family(&self) -> Option<String> {
        Some(String::new())
    }

    fn size_estimate(&self, &[tokens, _]: &Self::State) -> Size {
        Size::new((tokens as f64 + 2.0).powi(2) / 4.0, tokens as f64)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

/// The most that may be taken is shown as a second heap.
impl Observable for Fibonacci {
    fn layout(&self, &[tokens, _]: &Self::State) -> Layout {
        observation::layout(2, tokens)
    }

    fn observe(&self, state: &Self::State, _: Player, layout: Layout, cells: &mut [u8]) {
        (0..)
            .zip(state)
            .for_each(|(index, &count)| observation::observe(index, count, layout, cells));
    }

    fn action_count(&self, &[tokens, _]: &Self::State) -> u64 {
        tokens
    }

    fn actions(
        &self,
        _: &Self::State,
        _: Player,
        _: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        actions.extend(moves.iter().map(|&taken| taken as usize - 1));
    }
}
