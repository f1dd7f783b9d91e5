//! A subtraction game in which the amount just taken may not be taken again.

use super::diagrams;
use super::observation;
use super::subtraction::{LARGEST_PILE, draw_pile, pile_size};
use crate::game::heap_rule::HeapMoves;
use crate::game::{
    Board, Diagram, HeapGame, HeapRule, Layout, MoveCode, Observable, Player, Rules, Size, spelling,
};
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};

pub(crate) const NOREPEAT: Entry = Entry {
    name: "norepeat",
    forms: &["norepeat(n, [1,2,3])"],
    rules: "Take one of the listed amounts from a pile of n, but never the amount that was last \
            taken from this pile, by either player. The last move wins.",
    examples: &["norepeat(10, [1,2,3])", "norepeat(7, [2,5])"],
    heap: Some((1, 0)),
    files: &[],
    build: &|arguments| {
        arguments.count(&[2])?;
        let pile = PileState { tokens: pile_size(arguments)?, barred: 0 };
        Ok(Board::new("norepeat", NoRepeat { pile, amounts: arguments.amounts(1)? }))
    },
};

pub(crate) struct NoRepeat {
    pub(crate) pile: PileState,
    /// Sorted, positive and not empty.
    pub(crate) amounts: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PileState {
    pub(crate) tokens: u64,
    /// The amount just taken; 0 at the start.
    pub(crate) barred: u64,
}

impl Rules for NoRepeat {
    type State = PileState;

    fn start(&self) -> PileState {
        self.pile
    }

    fn moves(&self, pile: &PileState, _: Player, moves: &mut Vec<MoveCode>) {
        let fitting = self.amounts.iter().take_while(|&&amount| amount <= pile.tokens);
        moves.extend(fitting.filter(|&&amount| amount != pile.barred));
    }

    fn play(&self, pile: &PileState, _: Player, amount: MoveCode) -> PileState {
        PileState { tokens: pile.tokens - amount, barred: amount }
    }

    fn spell(&self, pile: &PileState) -> String {
        match pile.barred {
            0 => pile.tokens.to_string(),
            barred => format!("{} after {barred}", pile.tokens),
        }
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        let text = text.to_lowercase();
        let (tokens, barred) = text.split_once("after").unwrap_or((&text, "0"));
        let barred = spelling::number(barred, "an amount", 0..=LARGEST_PILE)?;
        if barred > 0 && !self.amounts.contains(&barred) {
            return Err(Error::input(format!("{barred} is not one of the amounts")));
        }
        Ok(PileState { tokens: spelling::number(tokens, "a pile", 0..=LARGEST_PILE)?, barred })
    }

    fn draw(&self, pile: &PileState) -> Vec<String> {
        let mut lines = draw_pile(pile.tokens);
        lines.extend((pile.barred > 0).then(|| format!("may not take {}", pile.barred)));
        lines
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let barred = self.draw(state).pop().filter(|_| state.barred > 0);
        Some(diagrams::of_pile((self, state, player), state.tokens).with_notes(barred))
    }

    fn move_name(&self, _: &PileState, _: Player, amount: MoveCode) -> String {
        format!("take {amount}")
    }

    fn family(&self) -> Option<String> {
        Some(format!("{:?}", self.amounts))
    }

    fn size_estimate(&self, pile: &Self::State) -> Size {
        let moves = self.amounts.len() as f64;
        Size::new((pile.tokens / self.amounts[0] + 1) as f64 * moves, moves)
    }

    fn as_heap_game(&self) -> Option<&dyn HeapGame<State = Self::State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

impl HeapGame for NoRepeat {
    fn heap_rule(&self) -> HeapRule {
        HeapRule(HeapMoves::TakeAnother(self.amounts.clone()))
    }

    fn heaps(&self, pile: &PileState) -> Vec<u64> {
        vec![pile.tokens]
    }

    fn last_take(&self, pile: &PileState) -> u64 {
        pile.barred
    }
}

/// The actions are the amounts, the least first. A third row marks the one that is barred.
impl Observable for NoRepeat {
    fn layout(&self, pile: &Self::State) -> Layout {
        let Layout { rows, columns, symbols, .. } = observation::layout(1, pile.tokens);
        Layout::new(rows + 1, columns.max(self.amounts.len()), symbols)
    }

    fn observe(&self, pile: &Self::State, _: Player, layout: Layout, cells: &mut [u8]) {
        observation::observe(0, pile.tokens, layout, cells);
        if let Ok(barred) = self.amounts.binary_search(&pile.barred) {
            cells[2 * layout.columns + barred] = 1;
        }
    }

    fn action_count(&self, _: &Self::State) -> u64 {
        self.amounts.len() as u64
    }

    fn actions(
        &self,
        _: &Self::State,
        _: Player,
        _: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        actions.extend(moves.iter().filter_map(|amount| self.amounts.binary_search(amount).ok()));
    }
}
