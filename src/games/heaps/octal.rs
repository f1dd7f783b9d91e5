//! Octal games: take tokens from a heap, and leave as many heaps as the code allows.

use std::f64::consts::PI;

use super::breaking::GRUNDYS_GAME;
use super::diagrams;
use super::multiset::{self, Heaps};
use super::subtraction::{LARGEST_PILE, pile_size};
use crate::game::heap_rule::HeapMoves;
use crate::game::heap_rule::{Code, Splits};
use crate::game::{
    Board, Diagram, HeapGame, HeapRule, Layout, MoveCode, Observable, Player, Rules, Size, spelling,
};
use crate::games::Hexadecimal;
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};

pub(crate) const OCTAL: Entry = Entry {
    name: "octal",
    forms: &["octal(n, \"0.137\")"],
    rules: "Start with a heap of n. Digit k after the point says what taking k tokens from a heap \
            may leave of it: add 1 for nothing, 2 for one heap and 4 for two heaps. A 4 before the \
            point allows splitting a heap without taking. Add 8 for three heaps, as in 0.3F. Digits in \
            brackets at the end repeat for ever, as in 0.3(7). The last move wins.",
    examples: &[
        "octal(9, \"0.137\")",
        "octal(7, \"0.07\")",
        "octal(5, \"4.3\")",
        "octal(8, \"0.3F\")",
        "octal(6, \"0.1(7)\")",
    ],
    heap: Some((1, 0)),
    files: &[],
    build: &|arguments| {
        arguments.count(&[2])?;
        if let Some(error) = unequal_splits(arguments.text(1, "an octal code")?) {
            return Err(error.at(arguments.values[1].1));
        }
        if Hexadecimal::is_meant(arguments.text(1, "an octal code")?) {
            return Hexadecimal::build(arguments);
        }
        Ok(Octal { heap: pile_size(arguments)?, code: Code::read(arguments.values[1].1)? }.board())
    },
};

pub(crate) const KAYLES: Entry = Entry {
    name: "kayles",
    forms: &["kayles(n)"],
    rules: "Knock down one pin, or two neighbours, from a row of n. The last move wins. It is the \
            octal game 0.77.",
    examples: &["kayles(7)"],
    heap: Some((1, 0)),
    files: &[],
    build: &|arguments| {
        arguments.count(&[1])?;
        Ok(Octal { heap: pile_size(arguments)?, code: Code(vec![0, 7, 7]) }.board())
    },
};

/// The refusal of a code such as CGSuite's `4!.0`.
pub(crate) fn unequal_splits(code: &str) -> Option<Error> {
    let is_code =
        code.contains('.') && code.chars().all(|c| c.is_ascii_hexdigit() || ".!".contains(c));
    (is_code && code.contains('!')).then(|| {
        Error::input("a `!` in a code asks for heaps of unequal size, which no code here can say")
            .with_help(format!(
                "4!.0 is {}; write any other such game in Python",
                GRUNDYS_GAME.forms[0]
            ))
    })
}

pub(crate) struct Octal {
    pub(crate) heap: u64,
    pub(crate) code: Code,
}

impl Octal {
    pub(crate) fn board(self) -> Board {
        Board::new(&format!("octal({}, \"{}\")", self.heap, self.code), self)
    }

    fn size_of_heap(&self, heap: u64) -> Size {
        let (heap, splitting) = (heap as f64, self.code.splitting_takes().count() as f64);
        let states = match self.code.splitting_takes().next() {
            None => heap + 1.0,
            // Heaps, each with the tokens taken to part it from the next, partition a number up
            // to the first heap. Hardy and Ramanujan count the partitions; each size that is too
            // small to be a part thins them out.
            Some(take) => {
                let share = PI / (6.0 * (heap + 2.0)).sqrt();
                let least_live = (1..).find(|heap| self.is_live(heap)).unwrap_or(1) as usize;
                let thinning: f64 =
                    (1..least_live + take).map(|size| (size as f64 * share).min(1.0)).product();
                let partitions = (PI * (2.0 * heap / 3.0).sqrt()).exp() / (7.0 * (heap + 1.0));
                (partitions * thinning / share).max(heap + 1.0)
            }
        };
        Size::new(states, splitting * heap / 2.0 + self.code.largest_take() as f64)
    }

    /// Each different heap with each group of its moves. Moves are numbered in this order.
    fn choices(&self, heaps: &[u64]) -> impl Iterator<Item = (u64, Splits)> {
        multiset::different(heaps)
            .flat_map(|heap| self.code.splits(heap).map(move |splits| (heap, splits)))
    }

    /// The heap that a move is made in, and the two parts that it leaves.
    fn locate(&self, heaps: &[u64], mut code: MoveCode) -> (u64, [u64; 2]) {
        for (heap, splits) in self.choices(heaps) {
            if code < splits.count() {
                let smaller = splits.smaller.start + code;
                return (heap, [splits.rest - smaller, smaller]);
            }
            code -= splits.count();
        }
        unreachable!("the move is not one of this state's")
    }

    fn is_live(&self, heap: &u64) -> bool {
        self.code.splits(*heap).next().is_some()
    }
}

impl Rules for Octal {
    type State = Heaps;

    fn start(&self) -> Heaps {
        [self.heap].into_iter().filter(|heap| self.is_live(heap)).collect()
    }

    fn moves(&self, heaps: &Heaps, _: Player, moves: &mut Vec<MoveCode>) {
        moves.extend(0..self.choices(heaps).map(|(_, splits)| splits.count()).sum());
    }

    fn play(&self, heaps: &Heaps, _: Player, code: MoveCode) -> Heaps {
        let (heap, parts) = self.locate(heaps, code);
        multiset::replaced(heaps, heap, parts.into_iter().filter(|part| self.is_live(part)))
    }

    fn can_move(&self, heaps: &Heaps, _: Player, _: &mut Vec<MoveCode>) -> bool {
        !heaps.is_empty()
    }

    fn spell(&self, heaps: &Heaps) -> String {
        multiset::spell(heaps)
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        multiset::parse(text, LARGEST_PILE, |heap| self.is_live(heap))
    }

    fn draw(&self, heaps: &Heaps) -> Vec<String> {
        multiset::draw(heaps)
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        diagrams::of_heaps((self, state, player))
    }

    fn moves_called(&self, heaps: &Heaps, _: Player, name: &str, moves: &mut Vec<MoveCode>) {
        // A name ends with the smaller of two parts, if there are two.
        let (last, mut first) = (spelling::numbers_in(name).last().filter(|&it| it > 0), 0);
        for (_, splits) in self.choices(heaps) {
            let smaller = [0].into_iter().chain(last).filter(|it| splits.smaller.contains(it));
            moves.extend(smaller.map(|smaller| first + smaller - splits.smaller.start));
            first += splits.count();
        }
    }

    fn move_name(&self, heaps: &Heaps, _: Player, code: MoveCode) -> String {
        let (heap, parts) = self.locate(heaps, code);
        multiset::move_name(heap, &parts)
    }

    fn family(&self) -> Option<String> {
        Some(self.code.to_string())
    }

    fn size_estimate(&self, heaps: &Self::State) -> Size {
        Size::of_parts(heaps, |&heap| self.size_of_heap(heap))
    }

    fn as_heap_game(&self) -> Option<&dyn HeapGame<State = Self::State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

impl HeapGame for Octal {
    fn heap_rule(&self) -> HeapRule {
        HeapRule(HeapMoves::TakeAndBreak(self.code.clone()))
    }

    fn heaps(&self, heaps: &Heaps) -> Vec<u64> {
        heaps.to_vec()
    }

    fn heap_move(&self, heaps: &Heaps, index: usize, take: u64, smaller: u64) -> Option<MoveCode> {
        let (wanted, mut code) = (heaps[index], 0);
        for (heap, splits) in self.choices(heaps).filter(|_| !heaps[..index].contains(&wanted)) {
            if (heap, splits.rest) == (wanted, wanted - take) {
                return Some(code + smaller - splits.smaller.start);
            }
            code += splits.count();
        }
        None
    }
}

/// Each size of heap has its own run of actions.
impl Observable for Octal {
    fn layout(&self, heaps: &Self::State) -> Layout {
        multiset::layout(heaps)
    }

    fn observe(&self, heaps: &Self::State, _: Player, layout: Layout, cells: &mut [u8]) {
        multiset::observe(heaps, layout, cells);
    }

    fn action_count(&self, heaps: &Self::State) -> u64 {
        heaps.first().map_or(0, |heap| self.code.moves_in_heaps_below(heap + 1))
    }

    fn actions(
        &self,
        heaps: &Self::State,
        _: Player,
        _: Layout,
        _: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        for heap in multiset::different(heaps) {
            let [first, end] = [heap, heap + 1].map(|heap| self.code.moves_in_heaps_below(heap));
            actions.extend(first as usize..end as usize);
        }
    }
}
