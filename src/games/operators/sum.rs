//! Disjunctive sums: move in any one term, and the last move of all wins.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::part::{Part, PartState};
use crate::game::diagram::{Ink, Shape};
use crate::game::{Board, Diagram, MoveCode, Player, Rules, Size, spelling};
use crate::support::error::{Error, Result};
use crate::support::text;

pub(crate) struct Sum {
    terms: Vec<Part>,
}

impl Sum {
    pub(crate) fn board(terms: Vec<Part>) -> Board {
        let names: Vec<&str> = terms.iter().map(|term| term.board.name()).collect();
        Board::new(&names.join(" + "), Self { terms })
    }

    /// The name of a move in the term at `index`, from the name that the term gives it.
    pub(crate) fn name_in_term(index: usize, name: &str) -> String {
        format!("term {} {name}", index + 1)
    }

    /// A move's term, and its code there. Moves are numbered in the order they are listed.
    fn locate(&self, states: &[PartState], player: Player, code: MoveCode) -> (usize, MoveCode) {
        let (mut codes, mut index) = (Vec::new(), 0);
        loop {
            self.terms[index].moves(states[index], player, &mut codes);
            if let Some(&inner) = codes.get(code as usize) {
                return (index, inner);
            }
            index += 1;
        }
    }

    pub(super) fn each<'a>(
        &'a self,
        states: &'a [PartState],
    ) -> impl Iterator<Item = (&'a Part, PartState)> {
        self.terms.iter().zip(states.iter().copied())
    }
}

impl Rules for Sum {
    type State = SmallVec<[PartState; 4]>;

    fn start(&self) -> Self::State {
        self.terms.iter().map(Part::start).collect()
    }

    fn moves(&self, states: &Self::State, player: Player, moves: &mut Vec<MoveCode>) {
        let first = moves.len();
        self.each(states).for_each(|(term, state)| term.moves(state, player, moves));
        (0..).zip(&mut moves[first..]).for_each(|(number, code)| *code = number);
    }

    fn play(&self, states: &Self::State, player: Player, code: MoveCode) -> Self::State {
        let (index, inner) = self.locate(states, player, code);
        let mut next = states.clone();
        next[index] = self.terms[index].play(states[index], player, inner);
        next
    }

    fn can_move(&self, states: &Self::State, player: Player, _: &mut Vec<MoveCode>) -> bool {
        self.each(states).any(|(term, state)| term.can_move(state, player))
    }

    fn canonical(&self, states: &Self::State) -> Self::State {
        self.each(states).map(|(term, state)| term.canonical(state)).collect()
    }

    fn spell(&self, states: &Self::State) -> String {
        let terms = self.each(states).map(|(term, state)| format!("({})", term.spell(state)));
        terms.collect::<Vec<_>>().join(" + ")
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        let terms = spelling::bracketed(text, '+')?;
        if terms.len() != self.terms.len() {
            let (written, due) = (terms.len(), self.terms.len());
            return Err(Error::input(format!(
                "{written} terms are written, but the sum has {due}"
            )));
        }
        self.terms.iter().zip(terms).map(|(term, text)| term.parse_state(text)).collect()
    }

    fn draw(&self, states: &Self::State) -> Vec<String> {
        let pictures: Vec<_> = self.each(states).map(|(term, state)| term.draw(state)).collect();
        text::side_by_side(&pictures, " + ")
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        /// Terms that reach further than this go on in the next row.
        const WIDEST: f32 = 14.0;
        let (mut diagram, mut corner) = (Diagram::default(), [0.0; 2]);
        for (index, (term, state)) in self.each(state).enumerate() {
            let own = term.at(state).instance.diagram(player);
            if index > 0 {
                diagram.fill(
                    [corner[0] + 0.3, corner[1] + 0.5],
                    Shape::Symbol("+".into(), 0.5),
                    Ink::Black,
                );
                diagram.size[0] = diagram.size[0].max(corner[0] + 0.6);
                let fits = corner[0] + own.size[0] <= WIDEST;
                corner =
                    if fits { [corner[0] + 0.6, corner[1]] } else { [0.0, diagram.size[1] + 0.3] };
            }
            let width = own.size[0];
            diagram.insert(own, corner, |name| Self::name_in_term(index, name));
            corner[0] += width;
        }
        Some(diagram)
    }

    fn moves_called(
        &self,
        states: &Self::State,
        player: Player,
        name: &str,
        moves: &mut Vec<MoveCode>,
    ) {
        let (mut codes, mut first) = (Vec::new(), 0);
        for (index, (term, state)) in self.each(states).enumerate() {
            codes.clear();
            term.moves(state, player, &mut codes);
            if let Some(name) = name.strip_prefix(&Self::name_in_term(index, "").replace(' ', "")) {
                let called = FxHashSet::from_iter(term.moves_called(state, player, name));
                let numbered = (first..).zip(&codes);
                moves.extend(numbered.filter(|(_, code)| called.contains(code)).map(|it| it.0));
            }
            first += codes.len() as MoveCode;
        }
    }

    fn move_name(&self, states: &Self::State, player: Player, code: MoveCode) -> String {
        let (index, inner) = self.locate(states, player, code);
        Self::name_in_term(index, &self.terms[index].move_name(states[index], player, inner))
    }

    fn size_estimate(&self, states: &Self::State) -> Size {
        let sizes = self.each(states).map(|(term, state)| term.at(state).size());
        sizes.fold(Size::new(1.0, 0.0), |all, size| {
            Size::new(all.states * size.states.max(1.0), all.moves + size.moves)
        })
    }
}
