//! The search's tree for a large board in company. It is compiled for each game.
//!
//! A move that finishes the large board is never searched, since the company's value is known. Once the
//! company is over, the board is played alone, and all of its cuts hold.

use super::Company;
use crate::game::cuts::expand_alone;
use crate::game::{Cuts, MoveCode, Player, PointRule, Rules, Scoring};
use crate::search::{Key, Options, Root, Tree};

/// In place of a node of the company: the board is played alone, and targets are its own scores.
const ALONE: u32 = u32::MAX;
/// The ranks of moves that come before or after all those on the large board.
const EARLY: i32 = i32::MAX / 2;
const LATE: i32 = -EARLY;

/// The large board, and the company's node.
type Position<G> = (<G as Rules>::State, u32);

pub(in crate::game) struct CompanyTree<'a, G: Cuts + ?Sized> {
    game: &'a G,
    state: G::State,
    company: Company,
    player: Player,
    codes: Vec<MoveCode>,
    lone_options: Options<G::State>,
}

impl<G: Cuts + ?Sized> Clone for CompanyTree<'_, G> {
    fn clone(&self) -> Self {
        Self::new(self.game, self.company.clone(), self.state.clone(), self.player)
    }
}

impl<'a, G: Cuts + ?Sized> CompanyTree<'a, G> {
    fn new(game: &'a G, company: Company, state: G::State, player: Player) -> Self {
        Self { game, state, company, player, codes: Vec::new(), lone_options: Options::new() }
    }

    pub(in crate::game) fn root(
        game: &'a G,
        company: Company,
        state: G::State,
        player: Player,
        target: i32,
    ) -> Root<'a> {
        let mut tree = Self::new(game, company, state, player);
        let score = tree.target_alone(&tree.state, tree.company.node, player, target);
        if score.is_some() {
            tree.company.node = ALONE;
        }
        Root::new(tree, score.unwrap_or(target))
    }

    #[inline(always)]
    fn can_move(&self, state: &G::State, player: Player) -> bool {
        self.game.can_move(state, player, &mut Vec::new())
    }

    /// The board's own score that `player` needs for so many points, if it is now played alone.
    #[inline(always)]
    fn target_alone(
        &self,
        state: &G::State,
        node: u32,
        player: Player,
        points: i32,
    ) -> Option<i32> {
        let is_alone = self.company.graph.is_over(node)
            && (0..=1).contains(&points)
            && self.company.rule.is_none_or(PointRule::is_usual)
            && self.can_move(state, player);
        is_alone.then(|| match self.game.scoring() {
            Scoring::LastMove => 1,
            _ => points - self.game.lead(state, player),
        })
    }

    #[inline(always)]
    fn key_of(&self, state: &G::State, node: u32, player: Player) -> Key {
        let key = self.game.key(state, player);
        if node == ALONE {
            return key;
        }
        let lead = self.game.lead(state, player);
        let key = if lead == 0 { key } else { Key::hashed(&(key, lead)) };
        key.salted(self.company.graph.prospects(node, player).salt)
    }

    /// Under `&`. The board's `codes` have been listed.
    #[inline(always)]
    fn list_for_points(
        &self,
        rule: PointRule,
        target: i32,
        options: &mut Options<Position<G>>,
    ) -> Option<bool> {
        let (Self { game, state, company: Company { graph, node, .. }, .. }, player) =
            (self, self.player);
        let can_win = [player, player.opponent()].map(|it| i32::from(game.can_win(state, it)));
        let theirs = |node| graph.prospects(node, player.opponent()).value;
        for &code in &self.codes {
            let next = game.play(state, player, code);
            let is_enough = match rule
                .result(game.result(&next, player), player, |it| self.can_move(&next, it))
            {
                Some(result) => player.sign() * result.points() - theirs(*node) >= target,
                None => self.settles(&next, *node, target, can_win).unwrap_or_else(
                    #[inline(always)]
                    || {
                        let rank = game.rank(&next, player, code);
                        self.push((next, *node), target, 0, rank, options)
                    },
                ),
            };
            if is_enough {
                return Some(true);
            }
        }
        let mut moves = graph.moves(*node, player).peekable();
        let skip = (self.codes.is_empty() && moves.peek().is_none()).then_some((*node, 0));
        for (to, gain) in moves.chain(skip) {
            // A move in the company is urgent if it is better than none there, and leaves the large
            // board to be only drawn.
            let worth = gain - theirs(to);
            let is_urgent = gain > 0 || worth >= target && worth > -theirs(*node);
            let rank = worth + if is_urgent { EARLY } else { LATE };
            if (self.settles(state, to, target - gain, can_win))
                .unwrap_or_else(|| self.push((state.clone(), to), target, gain, rank, options))
            {
                return Some(true);
            }
        }
        None
    }

    /// Whether the player who has moved to this position gains `target` more, if that is plain to see.
    /// `can_win` bounds the large board's point, for that player and for the opponent.
    #[inline(always)]
    fn settles(&self, state: &G::State, node: u32, target: i32, can_win: [i32; 2]) -> Option<bool> {
        let (game, player, graph) = (self.game, self.player, &self.company.graph);
        let [own, other] = [player, player.opponent()].map(|it| graph.prospects(node, it));
        if own.least[0] - can_win[1] >= target {
            return Some(true);
        }
        if can_win[0] - other.least[1] < target {
            return Some(false);
        }
        if game.wins_at_once(state, player.opponent()) {
            // If the opponent takes the board, the player begins in the company.
            return (own.value - 1 < target).then_some(false);
        }
        for (with_pass, by_point) in [false, true].into_iter().zip(own.following) {
            if by_point[1] >= target
                && let Ok(point) = usize::try_from(game.follow_up(state, player, with_pass))
                && by_point[point] >= target
            {
                return Some(true);
            }
        }
        None
    }

    /// Lists a move, and gives `false`, since it settles nothing yet.
    #[inline(always)]
    fn push(
        &self,
        (state, node): Position<G>,
        target: i32,
        gain: i32,
        rank: i32,
        options: &mut Options<Position<G>>,
    ) -> bool {
        match self.target_alone(&state, node, self.player.opponent(), gain - target + 1) {
            // The gain is what makes the search ask for that score next.
            Some(score) => options.push_scoring((state, ALONE), score + target - 1, rank),
            None => options.push_scoring((state, node), gain, rank),
        }
        false
    }

    /// Under `+`, where every gain and every target is 1.
    #[inline(always)]
    fn list_in_a_sum(&self, options: &mut Options<Position<G>>) -> Option<bool> {
        let (Self { game, state, company: Company { graph, node, .. }, .. }, player) =
            (self, self.player);
        let wins_first = |node, player| graph.prospects(node, player).value > 0;
        let mut settles = |state: G::State, node, rank: i32| {
            // Whoever wins both parts moving second wins their sum so.
            if !wins_first(node, player.opponent()) {
                if !self.can_move(&state, player.opponent()) {
                    return true;
                }
                options.push_scoring((state.clone(), ALONE), 1, rank.max(0) + EARLY);
            }
            // Where nobody wins moving first, the company is worth 0.
            if Player::BOTH.into_iter().any(|player| wins_first(node, player)) {
                options.push_scoring((state, node), 1, rank);
            }
            false
        };
        for &code in &self.codes {
            let next = game.play(state, player, code);
            let rank = game.rank(&next, player, code);
            if match game.result(&next, player) {
                Some(_) => !wins_first(*node, player.opponent()),
                None => settles(next, *node, rank),
            } {
                return Some(true);
            }
        }
        graph.moves(*node, player).any(|(to, _)| settles(state.clone(), to, LATE)).then_some(true)
    }
}

impl<G: Cuts + ?Sized> Tree for CompanyTree<'_, G> {
    type Move = Position<G>;

    #[inline(always)]
    fn expand(&mut self, target: i32, options: &mut Options<Position<G>>) -> Option<bool> {
        if self.company.node == ALONE {
            let listed = &mut self.lone_options;
            let answer = expand_alone(self.game, &self.state, self.player, target, listed);
            listed.drain_into(options, |state| (state, ALONE));
            return answer;
        }
        self.codes.clear();
        self.game.moves(&self.state, self.player, &mut self.codes);
        match self.company.rule {
            Some(rule) => self.list_for_points(rule, target, options),
            None => self.list_in_a_sum(options),
        }
    }

    fn key(&self) -> Key {
        self.key_of(&self.state, self.company.node, self.player)
    }

    #[inline(always)]
    fn key_after(&self, (state, node): &Position<G>) -> Key {
        self.key_of(state, *node, self.player.opponent())
    }

    #[inline(always)]
    fn play(&mut self, (state, node): &mut Position<G>) {
        std::mem::swap(&mut self.state, state);
        std::mem::swap(&mut self.company.node, node);
        self.player = self.player.opponent();
    }

    #[inline(always)]
    fn undo(&mut self, before: &mut Position<G>) {
        self.play(before);
    }
}
