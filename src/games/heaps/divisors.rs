//! One pile, from which a player takes a proper divisor of its size.

use super::diagrams;
use super::observation;
use super::subtraction::draw_pile;
use crate::game::{
    Board, Diagram, Formula, KnownValue, Layout, MoveCode, Observable, Player, Rules, Size,
    spelling,
};
use crate::games::catalogue::Entry;
use crate::support::error::Result;

/// Divisors are found by trial up to the square root.
const LARGEST_PILE: u64 = 1_000_000_000_000;

pub(crate) const DIVISORS: Entry = Entry {
    name: "divisors",
    forms: &["divisors(n)"],
    rules: "From a pile of n, take an amount that divides the pile and is less than it. The last \
            move wins.",
    examples: &["divisors(12)", "divisors(7)"],
    heap: None,
    files: &[],
    build: &|arguments| {
        arguments.count(&[1])?;
        let pile = arguments.number(0, "the pile", 0..=LARGEST_PILE)?;
        Ok(Board::new("divisors", Divisors { pile }))
    },
};

struct Divisors {
    pile: u64,
}

impl Rules for Divisors {
    type State = u64;

    fn start(&self) -> u64 {
        self.pile
    }

    fn moves(&self, &pile: &u64, _: Player, moves: &mut Vec<MoveCode>) {
        let first = moves.len();
        moves.extend((1..=pile.isqrt()).filter(|&small| small < pile && pile % small == 0));
        for index in (first..moves.len()).rev() {
            let large = pile / moves[index];
            if moves[index] < large && large < pile {
                moves.push(large);
            }
        }
    }

    fn play(&self, pile: &u64, _: Player, amount: MoveCode) -> u64 {
        pile - amount
    }

    fn can_move(&self, pile: &u64, _: Player, _: &mut Vec<MoveCode>) -> bool {
        *pile > 1
    }

    fn spell(&self, pile: &u64) -> String {
        pile.to_string()
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        spelling::number(text, "a pile", 0..=LARGEST_PILE)
    }

    fn draw(&self, pile: &u64) -> Vec<String> {
        draw_pile(*pile)
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        Some(diagrams::of_pile((self, state, player), *state))
    }

    fn move_name(&self, _: &u64, _: Player, amount: MoveCode) -> String {
        format!("take {amount}")
    }

    fn family(&self) -> Option<String> {
        Some(String::new())
    }

    fn size_estimate(&self, &pile: &Self::State) -> Size {
        Size::new(pile as f64, (pile as f64 + 2.0).ln())
    }

    fn as_formula(&self) -> Option<&dyn Formula<State = Self::State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

impl Formula for Divisors {
    /// A pile's value is the number of times that 2 divides it.
    fn value(&self, &pile: &u64) -> KnownValue {
        KnownValue::Nimber(pile.max(1).trailing_zeros().into())
    }
}

/// The actions are the amounts from 1.
impl Observable for Divisors {
    fn layout(&self, pile: &Self::State) -> Layout {
        observation::layout(1, *pile)
    }

    fn observe(&self, pile: &Self::State, _: Player, layout: Layout, cells: &mut [u8]) {
        observation::observe(0, *pile, layout, cells);
    }

    fn action_count(&self, pile: &Self::State) -> u64 {
        pile / 2
    }

    fn actions(
        &self,
        _: &Self::State,
        _: Player,
        _: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        actions.extend(moves.iter().map(|&amount| amount as usize - 1));
    }
}
