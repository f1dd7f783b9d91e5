//! Subtraction games: one pile, and a set of amounts that may be taken from it.

use super::diagrams;
use super::observation;
use crate::game::heap_rule::Amounts;
use crate::game::heap_rule::HeapMoves;
use crate::game::{
    Board, Diagram, HeapGame, HeapRule, Layout, MoveCode, Observable, Player, Rules, Size, spelling,
};
use crate::games::arguments::{Argument, Arguments};
use crate::games::catalogue::Entry;
use crate::games::operators::part::Part;
use crate::games::operators::sum::Sum;
use crate::support::error::Result;
use crate::support::text;

pub(crate) const LARGEST_PILE: u64 = 1_000_000_000_000_000_000;
/// Beyond this, the primes are counted by Rosser and Schoenfeld's upper bound.
const MOST_PRIMES_SIFTED: u64 = 1_000_000;
const MOST_PILES: usize = 1000;

pub(crate) const POISON: Entry = Entry {
    name: "poison",
    forms: &["poison(n)"],
    rules: "Take one or two tokens from a pile of n. Whoever takes the last one loses.",
    examples: &["poison(10)", "poison(1)"],
    heap: Some((1, 0)),
    files: &[],
    build: &|arguments| Ok(pile(arguments, Amounts::Listed(vec![1, 2]))?.misere()),
};

pub(crate) const CUPCAKE: Entry = Entry {
    name: "cupcake",
    forms: &["cupcake(n)"],
    rules: "Take one or two tokens from a pile of n. Whoever takes the last one wins.",
    examples: &["cupcake(10)"],
    heap: Some((1, 0)),
    files: &[],
    build: &|arguments| pile(arguments, Amounts::Listed(vec![1, 2])),
};

pub(crate) const BRICKS: Entry = Entry {
    name: "bricks",
    forms: &["bricks(n)"],
    rules: "Pick Up Bricks: another name for Cupcake.",
    examples: &["bricks(7)"],
    ..CUPCAKE
};

pub(crate) const TAKEAWAY: Entry = Entry {
    name: "takeaway",
    forms: &["takeaway(n)"],
    rules: "Take exactly one token from a pile of n. Whoever takes the last one wins.",
    examples: &["takeaway(5)"],
    heap: Some((1, 0)),
    files: &[],
    build: &|arguments| pile(arguments, Amounts::Listed(vec![1])),
};

pub(crate) const NIM: Entry = Entry {
    name: "nim",
    forms: &["nim(n)", "nim(3,5,7)"],
    rules: "Take any number of tokens from a pile of n. Whoever takes the last one wins. Several piles are their sum.",
    examples: &["nim(5)", "nim(1,2,3)"],
    heap: Some((1, 0)),
    files: &[],
    build: &|arguments| {
        let heap = |pile| Subtraction { pile, amounts: Amounts::Any }.board();
        let term = |index| {
            let pile = arguments.number(index, "a pile", 0..=LARGEST_PILE)?;
            Ok(Part::new(heap(pile).renamed(&format!("nim({pile})"))))
        };
        match arguments.values.len() {
            0 | 1 => pile(arguments, Amounts::Any),
            2..=MOST_PILES => {
                Ok(Sum::board((0..arguments.values.len()).map(term).collect::<Result<_>>()?))
            }
            _ => Err(arguments.error(MOST_PILES, format!("the limit is {MOST_PILES} piles"))),
        }
    },
};

pub(crate) const SUBTRACTION: Entry = Entry {
    name: "subtraction",
    forms: &["subtraction(n, [1,3,4])", "subtraction(n, squares)", "subtraction(n, primes)"],
    rules: "Take one of the listed amounts, a square or a prime from a pile of n. The last move wins.",
    examples: &["subtraction(12, [1,3,4])", "subtraction(20, squares)", "subtraction(14, primes)"],
    heap: Some((1, 0)),
    files: &[],
    build: &|arguments| {
        arguments.count(&[2])?;
        let amounts = match arguments.get(1) {
            Some(Argument::Word(word)) => match text::fold(word).as_str() {
                "squares" => Amounts::Squares,
                "primes" => Amounts::Primes,
                _ => {
                    let error = arguments.error(1, format!("unknown set of amounts `{word}`"));
                    return Err(error.with_help(text::suggest(word, ["squares", "primes"])));
                }
            },
            _ => Amounts::Listed(arguments.amounts(1)?),
        };
        Ok(Subtraction { pile: pile_size(arguments)?, amounts }.board())
    },
};

fn pile(arguments: &Arguments<'_>, amounts: Amounts) -> Result<Board> {
    arguments.count(&[1])?;
    Ok(Subtraction { pile: pile_size(arguments)?, amounts }.board())
}

/// A game's first argument, as the size of a pile.
pub(crate) fn pile_size(arguments: &Arguments<'_>) -> Result<u64> {
    arguments.number(0, "the pile", 0..=LARGEST_PILE)
}

#[derive(Clone, Debug)]
pub(crate) struct Subtraction {
    pub(crate) pile: u64,
    pub(crate) amounts: Amounts,
}

impl Subtraction {
    pub(crate) fn board(self) -> Board {
        Board::new("subtraction", self)
    }
}

/// A pile's size, with its tokens while they fit on a line.
pub(crate) fn draw_pile(pile: u64) -> Vec<String> {
    let tokens = (1..=pile.min(40)).map(|token| if token % 10 == 0 { "o\n" } else { "o" });
    let tokens = if pile <= 40 { tokens.collect() } else { String::new() };
    std::iter::once(format!("{pile} left")).chain(tokens.lines().map(str::to_owned)).collect()
}

impl Rules for Subtraction {
    type State = u64;

    fn start(&self) -> u64 {
        self.pile
    }

    fn moves(&self, pile: &u64, _: Player, moves: &mut Vec<MoveCode>) {
        self.amounts.up_to(*pile, moves);
    }

    fn play(&self, pile: &u64, _: Player, amount: MoveCode) -> u64 {
        pile - amount
    }

    fn can_move(&self, pile: &u64, _: Player, _: &mut Vec<MoveCode>) -> bool {
        *pile >= self.amounts.least()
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

    fn moves_called(&self, pile: &u64, _: Player, name: &str, moves: &mut Vec<MoveCode>) {
        let amount = spelling::numbers_in(name).next();
        moves.extend(amount.filter(|&amount| amount <= *pile && self.amounts.has(amount)));
    }

    fn move_name(&self, _: &u64, _: Player, amount: MoveCode) -> String {
        format!("take {amount}")
    }

    fn family(&self) -> Option<String> {
        Some(format!("{:?}", self.amounts))
    }

    fn size_estimate(&self, &tokens: &Self::State) -> Size {
        let pile = tokens as f64;
        let moves = match &self.amounts {
            Amounts::Listed(list) => list.len() as f64,
            Amounts::Any => pile,
            Amounts::Squares => pile.sqrt(),
            Amounts::Primes => pile / (pile + 3.0).ln(),
        };
        Size::new((tokens / self.amounts.least()) as f64 + 1.0, moves)
    }

    fn as_heap_game(&self) -> Option<&dyn HeapGame<State = Self::State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

impl HeapGame for Subtraction {
    fn heap_rule(&self) -> HeapRule {
        HeapRule(HeapMoves::Take(self.amounts.clone()))
    }

    fn heaps(&self, &pile: &u64) -> Vec<u64> {
        vec![pile]
    }
}

/// The actions are the amounts, the least first.
impl Observable for Subtraction {
    fn layout(&self, pile: &Self::State) -> Layout {
        observation::layout(1, *pile)
    }

    fn observe(&self, pile: &Self::State, _: Player, layout: Layout, cells: &mut [u8]) {
        observation::observe(0, *pile, layout, cells);
    }

    fn action_count(&self, pile: &Self::State) -> u64 {
        match &self.amounts {
            Amounts::Any => *pile,
            Amounts::Squares => pile.isqrt(),
            Amounts::Primes if *pile > MOST_PRIMES_SIFTED => {
                (*pile as f64 / (*pile as f64).ln() * 1.26) as u64
            }
            amounts => {
                let mut all = Vec::new();
                amounts.up_to(*pile, &mut all);
                all.len() as u64
            }
        }
    }

    fn actions(
        &self,
        _: &Self::State,
        _: Player,
        _: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        actions.extend(0..moves.len());
    }
}
