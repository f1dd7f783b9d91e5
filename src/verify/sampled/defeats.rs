//! What the games that were found prove. One defeat can show that a policy is not sound; no number
//! of wins shows that it is.

use super::evidence::{LostGame, PlayedMove};
use crate::combined::graph::Line;
use crate::combined::{CombinedRules, Game, MoveKey, Outcome};
use crate::game::Player;
use crate::solver::LONGEST_LINE;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::verify::exact::reachable_graph::Defeat;

/// A finished game, with the policy in one seat.
pub(super) struct PlayedGame {
    pub(super) seat: Player,
    pub(super) line: Vec<MoveKey>,
}

/// Results are the policy's: 1 for a win, 0 for a draw and -1 for a loss.
pub(super) struct Defeats {
    truth: Option<Outcome>,
    /// The only seat in which a defeat counts.
    judged: Option<Player>,
    /// By seat: the worst result that it is known to be open to.
    worst: [i32; 2],
    /// By seat: the shortest game with that result, if the truth does not imply it.
    lines: [Option<Vec<MoveKey>>; 2],
    /// By seat: whether every game that it can play has been seen.
    exhausted: [bool; 2],
    /// Of the games that end below the true outcome.
    pub(super) shortest: Option<Defeat>,
}

impl Defeats {
    pub(super) fn new(truth: Option<Outcome>, judged: Option<Player>) -> Self {
        let worst = Player::BOTH.map(|seat| truth.map_or(1, |truth| truth.value_for(seat)));
        Self { truth, judged, worst, lines: [None, None], exhausted: [false; 2], shortest: None }
    }

    /// A game that was cut off has no margin, and proves nothing.
    pub(super) fn note(&mut self, seat: Player, line: &[MoveKey], margin: Option<i32>) {
        let Some(margin) = margin else { return };
        let result = Outcome::of_margin(margin).value_for(seat);
        let (worst, kept) = (&mut self.worst[seat.index()], &mut self.lines[seat.index()]);
        if (result, line.len()) < (*worst, kept.as_ref().map_or(0, Vec::len)) {
            (*worst, *kept) = (result, Some(line.to_vec()));
        }
        if self.truth.is_some_and(|truth| result < truth.value_for(seat))
            && self.judged.is_none_or(|judged| judged == seat)
            && self.shortest.as_ref().is_none_or(|known| line.len() < known.line.moves.len())
        {
            self.shortest = Some(Defeat { seat, line: Line { moves: line.to_vec(), cycle: None } });
        }
    }

    pub(super) fn worst(&self, seat: Player) -> i32 {
        self.worst[seat.index()]
    }

    /// Records that no game in this seat ends worse than [`Self::worst`].
    pub(super) fn exhaust(&mut self, seat: Player) {
        self.exhausted[seat.index()] = true;
    }

    /// Whether a search for a worse game in this seat would be in vain.
    pub(super) fn is_settled(&self, seat: Player) -> bool {
        self.worst(seat) == -1 || self.exhausted[seat.index()]
    }

    /// The seats that are judged, and in which a worse game may yet be found.
    pub(super) fn open_seats(&self) -> Vec<Player> {
        Player::or_both(self.judged).filter(|&seat| !self.is_settled(seat)).collect()
    }

    /// The worst game that was found in each seat.
    pub(super) fn games(&self) -> Vec<(Player, &[MoveKey])> {
        let game = |seat: Player| Some((seat, self.lines[seat.index()].as_deref()?));
        Player::BOTH.into_iter().filter_map(game).collect()
    }

    /// By seat: a result that it is known to secure.
    pub(super) fn secured(&self) -> [i32; 2] {
        Player::BOTH.map(|seat| if self.is_settled(seat) { self.worst(seat) } else { -1 })
    }

    pub(super) fn guaranteed(&self) -> Option<[Outcome; 2]> {
        let outcome = |seat: Player| Outcome::of_margin(self.worst(seat) * seat.sign());
        Player::BOTH.iter().all(|&seat| self.is_settled(seat)).then(|| Player::BOTH.map(outcome))
    }

    /// Whether it can be held below the true outcome, if that is known. The true results of the two
    /// seats sum to 0, so two games that sum to less show it without the truth.
    pub(super) fn beatable(&self) -> Option<bool> {
        let in_both = self.judged.is_none() && self.worst[0] + self.worst[1] < 0;
        let is_proved = self.truth.is_some() && self.open_seats().is_empty();
        (in_both || self.shortest.is_some()).then_some(true).or(is_proved.then_some(false))
    }

    /// The worst game in each judged seat, unless it is too long to draw.
    pub(super) fn lost_games(&self, game: &Game, budget: &Budget) -> Result<Vec<LostGame>> {
        let (mut rules, mut games) = (CombinedRules::new(game)?, Vec::new());
        for seat in Player::or_both(self.judged) {
            let line = self.lines[seat.index()].as_ref();
            let Some(line) = line.filter(|line| line.len() <= LONGEST_LINE) else { continue };
            let (mut position, mut steps) = (game.start(), Vec::new());
            for &played in line {
                budget.check()?;
                let before = rules.key(&position);
                position = position.after_key(played);
                steps.push(PlayedMove {
                    player: before.player.map_or(0, |player| player.index() as u8 + 1),
                    name: rules.move_name(&before, played),
                    boards: position.draw(),
                });
            }
            let (seat, outcome) = (seat.index() as u8 + 1, Outcome::of_margin(position.lead()));
            games.push(LostGame { seat, outcome, start: game.start().draw(), steps });
        }
        Ok(games)
    }
}
