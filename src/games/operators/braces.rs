//! A position given by its options: `{a, b | c}`, or `{a, b}` when both players have the same.

use super::part::{Part, PartState};
use super::result::NamedResult;
use crate::game::instance::Instance;
use crate::game::{Board, BoardResult, Diagram, MoveCode, Player, Rules, Scoring, Size, spelling};
use crate::support::error::{Error, Result};

pub(crate) struct Braces {
    /// Each different option once.
    pub(super) parts: Vec<Part>,
    /// Left's and Right's options, as indices into `parts`.
    options: [Vec<usize>; 2],
    name: String,
    /// [`Scoring::Declared`] if it names a result at any depth. It then ends only when nobody can move.
    scoring: Scoring,
}

impl Braces {
    /// Refuses a board that cannot be an option.
    pub(crate) fn option(board: Board) -> Result<Part> {
        let any = board.instance.as_ref();
        let is_tree =
            Instance::<Self>::of(any).is_some() || Instance::<NamedResult>::of(any).is_some();
        if is_tree && !board.is_misere() {
            Ok(Part::new(board))
        } else {
            Part::normal(board, "an option")
        }
    }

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
        let parts: Vec<Part> = parts.into_values().collect();
        let is_normal = parts.iter().all(|part| part.board.is_normal());
        let scoring = if is_normal { Scoring::LastMove } else { Scoring::Declared };
        Board::new(&name, Self { parts, options, name: name.clone(), scoring })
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

    fn scoring(&self) -> Scoring {
        self.scoring
    }

    fn result(&self, state: &Self::State, mover: Player) -> Option<BoardResult> {
        let (part, state) = state.filter(|_| self.scoring == Scoring::Declared)?;
        let part = &self.parts[part];
        if !part.board.is_normal() {
            return part.result(state, mover);
        }
        Player::BOTH
            .iter()
            .all(|&player| !part.can_move(state, player))
            .then_some(BoardResult::Won(mover))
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

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        state.map(|(part, state)| self.parts[part].at(state).instance.diagram(player))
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
