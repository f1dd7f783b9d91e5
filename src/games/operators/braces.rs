//! A position given by its options: `{a, b | c}`, or `{a, b}` when both players have the same.

use super::part::{Part, PartState};
use crate::game::{Board, MoveCode, Player, Rules, Size, spelling};
use crate::support::error::{Error, Result};

pub(crate) struct Braces {
    /// Each different option once.
    pub(super) parts: Vec<Part>,
    /// Left's and Right's options, as indices into `parts`.
    options: [Vec<usize>; 2],
    name: String,
}

impl Braces {
    /// Without `right`, both players have the `left` options.
    pub(crate) fn board(left: Vec<Part>, right: Option<Vec<Part>>) -> Board {
        let list = |parts: &[Part]| {
            parts.iter().map(|part| part.board.name()).collect::<Vec<_>>().join(", ")
        };
        let name = match &right {
            Some(right) => format!("{{{}|{}}}", list(&left), list(right)),
            None => format!("{{{}}}", list(&left)),
        };
        let mut parts = indexmap::IndexMap::new();
        let mut number = |side: Vec<Part>| {
            let mut indices = indexmap::IndexSet::new();
            for part in side {
                indices.insert(parts.insert_full(part.board.name().to_owned(), part).0);
            }
            indices.into_iter().collect::<Vec<usize>>()
        };
        let left = number(left);
        let options = [left.clone(), right.map_or(left, number)];
        let parts = parts.into_values().collect();
        Board::new(&name, Self { parts, options, name: name.clone() })
    }
}

impl Rules for Braces {
    /// The option that play has entered, and its state; `None` at the start.
    type State = Option<(usize, PartState)>;

    fn start(&self) -> Self::State {
        None
    }

    fn moves(&self, state: &Self::State, player: Player, moves: &mut Vec<MoveCode>) {
        match *state {
            None => moves.extend(self.options[player.index()].iter().map(|&part| part as MoveCode)),
            Some((part, state)) => self.parts[part].moves(state, player, moves),
        }
    }

    fn play(&self, state: &Self::State, player: Player, code: MoveCode) -> Self::State {
        Some(match *state {
            None => (code as usize, self.parts[code as usize].start()),
            Some((part, state)) => (part, self.parts[part].play(state, player, code)),
        })
    }

    fn can_move(&self, state: &Self::State, player: Player, _: &mut Vec<MoveCode>) -> bool {
        match *state {
            None => !self.options[player.index()].is_empty(),
            Some((part, state)) => self.parts[part].can_move(state, player),
        }
    }

    fn canonical(&self, state: &Self::State) -> Self::State {
        state.map(|(part, state)| (part, self.parts[part].canonical(state)))
    }

    fn spell(&self, state: &Self::State) -> String {
        match *state {
            None => self.name.clone(),
            Some((part, state)) => {
                format!("option {}: {}", part + 1, self.parts[part].spell(state))
            }
        }
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        let Some((number, inner)) =
            text.strip_prefix("option").and_then(|rest| rest.split_once(':'))
        else {
            let unmoved = text.replace(' ', "").eq_ignore_ascii_case(&self.name.replace(' ', ""));
            let cause = || Error::input(format!("expected `{}` or `option 1: ...`", self.name));
            return unmoved.then_some(None).ok_or_else(cause);
        };
        let part = spelling::number(number, "an option", 1..=self.parts.len() as u64)? as usize - 1;
        Ok(Some((part, self.parts[part].parse_state(inner)?)))
    }

    fn draw(&self, state: &Self::State) -> Vec<String> {
        match *state {
            None => vec![self.name.clone()],
            Some((part, state)) => self.parts[part].draw(state),
        }
    }

    fn moves_called(
        &self,
        state: &Self::State,
        player: Player,
        name: &str,
        moves: &mut Vec<MoveCode>,
    ) {
        match *state {
            None => self.moves(state, player, moves),
            Some((part, state)) => moves.extend(self.parts[part].moves_called(state, player, name)),
        }
    }

    fn move_name(&self, state: &Self::State, player: Player, code: MoveCode) -> String {
        match *state {
            None => format!("to {}", self.parts[code as usize].board),
            Some((part, state)) => self.parts[part].move_name(state, player, code),
        }
    }

    fn size_estimate(&self, state: &Self::State) -> Size {
        if let Some((part, state)) = *state {
            return self.parts[part].at(state).size();
        }
        self.parts.iter().map(|part| part.board.size()).fold(Size::new(1.0, 1.0), |all, size| {
            Size::new(all.states + size.states, all.moves.max(size.moves))
        })
    }
}
