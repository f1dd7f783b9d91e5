//! The options `win`, `draw` and `loss`, each of which ends a board with that result for the mover.

use crate::game::instance::Instance;
use crate::game::{Board, BoardResult, MoveCode, Player, Rules, Scoring, Size};

/// As a board, it is over before it begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NamedResult {
    Win,
    Draw,
    Loss,
}

impl NamedResult {
    pub(crate) fn find(name: &str) -> Option<Self> {
        [Self::Win, Self::Draw, Self::Loss].into_iter().find(|result| result.name() == name)
    }

    /// That of a mover who gains so many points.
    pub(crate) fn of_gain(gain: i32) -> Self {
        [Self::Loss, Self::Draw, Self::Win][(gain.signum() + 1) as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        ["win", "draw", "loss"][self as usize]
    }

    pub(super) fn of(self, mover: Player) -> BoardResult {
        match self {
            Self::Win => BoardResult::Won(mover),
            Self::Draw => BoardResult::Drawn,
            Self::Loss => BoardResult::Won(mover.opponent()),
        }
    }

    /// Whether the board is `draw`, which stands for no board at all.
    pub(crate) fn is_draw(board: &Board) -> bool {
        Instance::<Self>::of(board.instance.as_ref()).is_some_and(|it| *it.rules() == Self::Draw)
    }
}

impl Rules for NamedResult {
    type State = ();

    fn start(&self) {}

    fn moves(&self, (): &(), _: Player, _: &mut Vec<MoveCode>) {}

    fn play(&self, (): &(), _: Player, _: MoveCode) {}

    fn scoring(&self) -> Scoring {
        Scoring::Declared
    }

    fn result(&self, (): &(), mover: Player) -> Option<BoardResult> {
        Some(self.of(mover))
    }

    fn spell(&self, (): &()) -> String {
        self.name().to_owned()
    }

    fn move_name(&self, (): &(), _: Player, _: MoveCode) -> String {
        unreachable!("it has no move")
    }

    fn size_estimate(&self, (): &()) -> Size {
        Size::new(1.0, 0.0)
    }
}
