//! A board with one more rule: it may be conceded, or it is drawn after so many moves.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::game::instance::{AnyInstance, Instance};
use crate::game::{
    Board, BoardResult, Diagram, Layout, MoveCode, Observable, Player, Rules, Scoring, Size,
    spelling,
};
use crate::support::error::{Error, Result};

pub(crate) const LONGEST_LIMIT: u64 = 1_000_000_000;
const CONCEDE: MoveCode = (1 << 48) - 1;

#[derive(Clone, Copy)]
pub(crate) enum Amendment {
    Forfeit,
    /// The most moves.
    Limit(u64),
}

struct Amended {
    of: Board,
    amendment: Amendment,
}

#[derive(Clone)]
struct State {
    inner: Arc<dyn AnyInstance>,
    /// Under a limit, the moves that are left. Otherwise the number of the player who has conceded,
    /// or 0.
    count: u64,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.count == other.count && self.inner.same_state(other.inner.as_ref())
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.count.hash(hasher);
        self.inner.hash_state(hasher);
    }
}

impl Board {
    /// The board that `forfeit` or `limit` was applied to.
    pub(crate) fn unamended(&self) -> Option<&Self> {
        Instance::<Amended>::of(self.instance.as_ref()).map(|amended| &amended.rules().of)
    }
}

impl Amendment {
    pub(crate) fn applied_to(self, of: &Board) -> Board {
        let name = match self {
            Self::Forfeit => format!("forfeit({of})"),
            Self::Limit(moves) => format!("limit({of}, {moves})"),
        };
        let board = Board::new(&name, Amended { of: of.clone(), amendment: self });
        if of.is_misere() { board.misere().renamed(&name) } else { board }.started_by(of.starter)
    }

    /// The greatest count.
    fn most(self) -> u64 {
        if let Self::Limit(moves) = self { moves } else { 2 }
    }
}

impl Amended {
    fn is_limit(&self) -> bool {
        matches!(self.amendment, Amendment::Limit(_))
    }

    fn conceder(&self, state: &State) -> Option<Player> {
        (!self.is_limit() && state.count > 0).then(|| Player::BOTH[state.count as usize - 1])
    }

    /// A state's text, as that of the board itself and the count.
    fn split<'a>(&self, text: &'a str) -> Result<(&'a str, u64)> {
        // Lower case keeps the place of every ASCII letter.
        let lower = text.to_ascii_lowercase();
        let (inner, count) = if self.is_limit() {
            let parts = lower.strip_suffix("left").and_then(|rest| rest.rsplit_once(" with "));
            let expected =
                "expected the state and the moves that are left, as in `... with 3 left`";
            let (inner, count) = parts.ok_or_else(|| Error::input(expected))?;
            (inner, spelling::number(count, "the moves left", 0..=self.amendment.most())?)
        } else {
            let by = |count| Some((lower.strip_suffix(&format!(" conceded by p{count}"))?, count));
            by(1).or_else(|| by(2)).unwrap_or((text, 0))
        };
        Ok((text[..inner.len()].trim(), count))
    }

    /// The layout of the board itself, which is `whole` without the rows of the count.
    fn inner_layout(&self, whole: Layout) -> Layout {
        Layout { rows: whole.rows - self.rows_of_count(whole), ..whole }
    }

    fn rows_of_count(&self, layout: Layout) -> usize {
        (self.amendment.most().max(1).ilog2() as usize + 1).div_ceil(layout.columns)
    }
}

impl Rules for Amended {
    type State = State;

    fn start(&self) -> State {
        let count = if self.is_limit() { self.amendment.most() } else { 0 };
        State { inner: Arc::clone(&self.of.instance), count }
    }

    fn moves(&self, state: &State, player: Player, moves: &mut Vec<MoveCode>) {
        let own = state.inner.moves(player);
        let may_concede = !self.is_limit() && own.last().is_some_and(|&last| last != CONCEDE);
        moves.extend(own.into_iter().chain(may_concede.then_some(CONCEDE)));
    }

    fn play(&self, state: &State, player: Player, code: MoveCode) -> State {
        if code == CONCEDE && !self.is_limit() {
            return State { count: 1 + player.index() as u64, ..state.clone() };
        }
        State { inner: state.inner.play(player, code), count: state.count.saturating_sub(1) }
    }

    fn scoring(&self) -> Scoring {
        if self.of.scoring() == Scoring::Declared { Scoring::Declared } else { Scoring::Mixed }
    }

    fn result(&self, state: &State, mover: Player) -> Option<BoardResult> {
        // A misère board's result is swapped later, and to concede must still be to lose.
        let winner = |loser: Player| if self.of.is_misere() { loser } else { loser.opponent() };
        let conceded = self.conceder(state).map(winner).map(BoardResult::Won);
        let is_drawn = self.is_limit() && state.count == 0;
        conceded.or_else(|| state.inner.result(mover)).or(is_drawn.then_some(BoardResult::Drawn))
    }

    fn has_ended(&self, state: &State) -> bool {
        self.is_limit() == (state.count == 0) || state.inner.has_ended()
    }

    fn can_loop(&self) -> bool {
        !self.is_limit() && self.of.can_loop()
    }

    fn fixes_turn(&self) -> bool {
        self.of.instance.fixes_turn()
    }

    fn can_move(&self, state: &State, player: Player, _: &mut Vec<MoveCode>) -> bool {
        state.inner.can_move(player)
    }

    fn canonical(&self, state: &State) -> State {
        State { inner: state.inner.canonical(), ..*state }
    }

    fn spell(&self, state: &State) -> String {
        match (state.inner.spell(), self.conceder(state)) {
            (inner, _) if self.is_limit() => format!("{inner} with {} left", state.count),
            (inner, Some(_)) => format!("{inner} conceded by P{}", state.count),
            (inner, None) => inner,
        }
    }

    fn parse_state(&self, text: &str) -> Result<State> {
        let (inner, count) = self.split(text)?;
        Ok(State { inner: self.of.instance.parse_state(inner)?, count })
    }

    fn parse_player(&self, text: &str) -> Option<Player> {
        self.of.instance.parse_player(self.split(text).ok()?.0)
    }

    fn parse_move(
        &self,
        state: &State,
        player: Player,
        text: &str,
    ) -> Result<Option<(String, usize)>> {
        state.inner.parse_move(player, text)
    }

    fn check_turn(&self, state: &State, player: Player) -> Result<()> {
        state.inner.check_turn(player)
    }

    fn draw(&self, state: &State) -> Vec<String> {
        let mut lines = state.inner.draw();
        lines.extend(self.is_limit().then(|| format!("moves left: {}", state.count)));
        lines.extend(self.conceder(state).map(|player| format!("conceded by {player}")));
        lines
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let own = self.draw(state).split_off(state.inner.draw().len());
        Some(state.inner.diagram(player).with_notes(own))
    }

    fn moves_called(&self, state: &State, player: Player, name: &str, moves: &mut Vec<MoveCode>) {
        match name {
            "concede" if !self.is_limit() => {
                moves.extend(state.inner.can_move(player).then_some(CONCEDE))
            }
            _ => moves.extend(state.inner.moves_called(player, name)),
        }
    }

    fn move_name(&self, state: &State, player: Player, code: MoveCode) -> String {
        if code == CONCEDE { "concede".to_owned() } else { state.inner.move_name(player, code) }
    }

    fn size_estimate(&self, state: &State) -> Size {
        let Size { states, moves } = state.inner.size();
        if !self.is_limit() {
            return Size::new(states, moves + 1.0);
        }
        // Most states of a board that cannot loop come up after few different numbers of moves.
        let left = state.count as f64 + 1.0;
        let depths = if self.of.can_loop() { left } else { left.min(states.sqrt()) };
        Size::new((states * depths).min((2.0 * moves + 1.0).powf(left - 1.0)), moves)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = State>> {
        self.of.instance.layout().map(|_| self as _)
    }
}

/// The count stands in binary below the board. Where conceding is allowed, it is action 0.
impl Observable for Amended {
    fn layout(&self, state: &State) -> Layout {
        let both = [&self.of.instance, &state.inner].into_iter().filter_map(|it| it.layout());
        let inner = both.fold(Layout::new(0, 1, 1), |a, b| {
            Layout::new(a.rows.max(b.rows), a.columns.max(b.columns), a.symbols.max(b.symbols))
        });
        Layout { rows: inner.rows + self.rows_of_count(inner), is_shared: false, ..inner }
    }

    fn observe(&self, state: &State, player: Player, layout: Layout, cells: &mut [u8]) {
        let inner = self.inner_layout(layout);
        let (board, count) = cells.split_at_mut(inner.cells());
        state.inner.observe(player, inner, board);
        (0..u64::BITS).zip(count).for_each(|(place, bit)| *bit = (state.count >> place & 1) as u8);
    }

    fn action_count(&self, state: &State) -> u64 {
        let own = state.inner.action_count().max(self.of.instance.action_count());
        own.saturating_add(u64::from(!self.is_limit()))
    }

    fn actions(
        &self,
        state: &State,
        player: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        let (own, first) = (state.inner.moves(player), actions.len());
        state.inner.actions(player, self.inner_layout(layout), &own, actions);
        let shift = usize::from(!self.is_limit());
        actions[first..].iter_mut().for_each(|action| *action = action.saturating_add(shift));
        actions.resize(first + moves.len(), 0);
    }

    fn symmetries(&self, layout: Layout) -> Vec<Vec<usize>> {
        let mut all = self.of.instance.symmetries(self.inner_layout(layout));
        all.iter_mut().for_each(|to| to.extend(to.len()..layout.cells()));
        all
    }
}
