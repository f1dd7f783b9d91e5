//! A large board in *company*: beside boards, or among terms of a sum, that together are one small graph.

mod tree;

use std::sync::Arc;

use super::{Player, PointRule};
use crate::search::Key;

pub(super) use tree::CompanyTree;

/// A position of the company. Not part of the library's interface.
#[derive(Clone)]
pub struct Company {
    pub(crate) graph: Arc<CompanyGraph>,
    pub(crate) node: u32,
    /// What ends the large board. In a sum, where no board is a point, there is none.
    pub(crate) rule: Option<PointRule>,
}

/// Every position of a company, each after those that it leads to.
#[derive(Default)]
pub(crate) struct CompanyGraph {
    nodes: Vec<CompanyNode>,
    /// Where each move leads, and what it gains.
    moves: Vec<(u32, i8)>,
}

/// What one player has in a position of the company, and can count on from it.
#[derive(Clone, Copy)]
struct Prospects {
    /// Keeps the large board's keys apart, when it is this player's turn.
    salt: Key,
    /// The player's moves, as a range.
    moves: (u32, u32),
    /// By moving first, once the large board is finished. In a sum: 1 for a win, and -1 for a loss.
    value: i32,
    /// Moving second and first, whatever happens on the large board, and without its point.
    least: [i32; 2],
    /// Moving second, with its point: by whether the player [follows](super::Cuts::follow_up) there with
    /// a pass, and by what that secures.
    following: [[i32; 2]; 2],
}

/// By player.
type CompanyNode = [Prospects; 2];

impl CompanyGraph {
    /// Adds the next position. Its `key` must be the same in every graph. The arrays are by player, and
    /// `least` holds what each secures moving second and first, if the opponent may pass at any time.
    pub(crate) fn add(
        &mut self,
        key: u128,
        moves: [impl Iterator<Item = (usize, i8)>; 2],
        least: [[i32; 2]; 2],
        is_sum: bool,
    ) {
        let ranges = moves.map(|moves| {
            let first = self.moves.len() as u32;
            self.moves.extend(moves.map(|(to, gain)| (to as u32, gain)));
            (first, self.moves.len() as u32)
        });
        let node = self.nodes.len() as u32;
        self.nodes.push([0, 1].map(|side| Prospects {
            salt: Key::hashed(&(key, side)),
            moves: ranges[side],
            value: 0,
            least: least[side],
            following: [[0; 2]; 2],
        }));
        let best = Player::BOTH.map(|player| {
            let after = |to| self.prospects(to, player.opponent()).value;
            self.moves(node, player)
                .map(|(to, gain)| if is_sum { 0 } else { gain } - after(to))
                .max()
        });
        for (own, other) in [(0, 1), (1, 0)] {
            let without_a_move = if is_sum { -1 } else { -best[other].unwrap_or(0) };
            self.nodes[node as usize][own].value = best[own].unwrap_or(without_a_move);
        }
        for player in Player::BOTH {
            self.nodes[node as usize][player.index()].following = [false, true].map(|with_pass| {
                [0, 1].map(|point| self.following(node, player, with_pass, point))
            });
        }
    }

    /// What `player` secures in all, with a strategy of following on the large board that gets `point`.
    ///
    /// The opponent is to move, and has three ways to go on. One is to play the large board out, after which
    /// the opponent begins in the company. One is to move in the company, where the follower must answer,
    /// or else spend the pass. And one is to make the follower pass, by moving in the company. A follower
    /// who can do none of this gives up the large board, and still has the company's least.
    fn following(&self, node: u32, player: Player, with_pass: bool, point: usize) -> i32 {
        let following =
            |node, with_pass| self.prospects(node, player).following[usize::from(with_pass)][point];
        let by_moving = |node, with_pass| {
            let each = self.moves(node, player).map(|(to, gain)| gain + following(to, with_pass));
            each.fold(self.prospects(node, player).least[1] - 1, i32::max)
        };
        let reply = |node| match with_pass {
            true => by_moving(node, true).max(following(node, false)),
            false => by_moving(node, false),
        };
        let played_out = point as i32 - self.prospects(node, player.opponent()).value;
        let replies = self.moves(node, player.opponent()).map(|(to, gain)| reply(to) - gain);
        replies.chain(with_pass.then(|| by_moving(node, false))).fold(played_out, i32::min)
    }

    #[inline(always)]
    fn prospects(&self, node: u32, player: Player) -> &Prospects {
        &self.nodes[node as usize][player.index()]
    }

    #[inline(always)]
    fn moves(&self, node: u32, player: Player) -> impl Iterator<Item = (u32, i32)> {
        let (first, end) = self.prospects(node, player).moves;
        self.moves[first as usize..end as usize].iter().map(|&(to, gain)| (to, gain.into()))
    }

    /// Whether nobody can move in it.
    #[inline(always)]
    fn is_over(&self, node: u32) -> bool {
        let [first, second] = &self.nodes[node as usize];
        first.moves.0 == second.moves.1
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.moves[..])
    }
}
