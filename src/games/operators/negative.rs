//! The negative of a game: the players swap sides.

use super::part::{Part, PartState};
use super::sum::Sum;
use crate::game::instance::Instance;
use crate::game::{Board, BoardResult, Diagram, MoveCode, Player, Rules, Scoring, Size, spelling};
use crate::support::error::{Error, Result};

pub(crate) struct Negative {
    pub(super) of: Part,
}

impl Negative {
    pub(crate) fn board(of: Board) -> Board {
        let bare = Instance::<Sum>::of(of.instance.as_ref()).is_none()
            && of.name().starts_with(|c: char| c.is_alphabetic() || c == '{');
        let name = if bare { format!("-{of}") } else { format!("-({of})") };
        let misere = of.is_misere();
        let starter = if of.instance.fixes_turn() { of.starter.opponent() } else { Player::One };
        let board = Board::new(&name, Self { of: Part::new(of) }).started_by(starter);
        if misere { board.misere().renamed(&name) } else { board }
    }
}

impl Rules for Negative {
    type State = PartState;

    fn start(&self) -> PartState {
        self.of.start()
    }

    fn moves(&self, state: &PartState, player: Player, moves: &mut Vec<MoveCode>) {
        self.of.moves(*state, player.opponent(), moves);
    }

    fn play(&self, state: &PartState, player: Player, code: MoveCode) -> PartState {
        self.of.play(*state, player.opponent(), code)
    }

    fn scoring(&self) -> Scoring {
        self.of.board.scoring()
    }

    fn result(&self, state: &PartState, mover: Player) -> Option<BoardResult> {
        match self.scoring() {
            _ if !state.ended => None,
            Scoring::LastMove => Some(BoardResult::Won(mover)),
            Scoring::Declared | Scoring::Mixed => {
                self.of.result(*state, mover.opponent()).map(BoardResult::swapped)
            }
        }
    }

    fn can_loop(&self) -> bool {
        self.of.board.can_loop()
    }

    fn fixes_turn(&self) -> bool {
        self.of.board.instance.fixes_turn()
    }

    fn can_move(&self, state: &PartState, player: Player, _: &mut Vec<MoveCode>) -> bool {
        self.of.can_move(*state, player.opponent())
    }

    fn canonical(&self, state: &PartState) -> PartState {
        self.of.canonical(*state)
    }

    fn spell(&self, state: &PartState) -> String {
        format!("-({})", self.of.spell(*state))
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        match spelling::bracketed(text, '-')?[..] {
            [inner] => self.of.parse_state(inner),
            _ => Err(Error::input("expected one state, as in `-(...)`")),
        }
    }

    fn draw(&self, state: &PartState) -> Vec<String> {
        let mut lines = self.of.draw(*state);
        lines.push("sides swapped".to_owned());
        lines
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let inner = self.of.at(*state).instance.diagram(player.opponent());
        Some(inner.with_notes(["but the sides are swapped"]))
    }

    fn parse_player(&self, text: &str) -> Option<Player> {
        let inner = spelling::bracketed(text, '-').ok()?.pop()?;
        self.of.board.instance.parse_player(inner).map(Player::opponent)
    }

    fn check_turn(&self, state: &PartState, player: Player) -> Result<()> {
        self.of.at(*state).instance.check_turn(player.opponent())
    }

    fn moves_called(
        &self,
        state: &PartState,
        player: Player,
        name: &str,
        moves: &mut Vec<MoveCode>,
    ) {
        moves.extend(self.of.moves_called(*state, player.opponent(), name));
    }

    fn move_name(&self, state: &PartState, player: Player, code: MoveCode) -> String {
        self.of.move_name(*state, player.opponent(), code)
    }

    fn size_estimate(&self, state: &Self::State) -> Size {
        self.of.at(*state).size()
    }
}
