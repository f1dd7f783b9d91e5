//! A game that beats a policy, drawn move by move.

use serde::{Deserialize, Serialize};

use super::Verifier;
use crate::combined::graph::Line;
use crate::combined::{CombinedRules, MoveKey, Outcome, PositionKey, winner};
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};

/// A game that the policy might play, and that it ends below the true outcome.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Refutation {
    /// The policy's seat: 1 or 2.
    pub seat: u8,
    /// How the game ends.
    #[serde(flatten, with = "winner")]
    pub outcome: Outcome,
    /// Whether no shorter game beats it. Only a game too large to list, or a cycle, leaves this open.
    pub shortest: bool,
    /// The boards at the start, as lines of text.
    pub start: Vec<String>,
    /// The moves, first to last.
    pub steps: Vec<RefutationStep>,
    /// The index in `steps` of the first losing move.
    pub mistake: usize,
    /// The moves that would have kept the outcome there.
    pub right_moves: Vec<String>,
    /// The boards after the first of those, as lines of text. Older files leave it empty.
    #[serde(default)]
    pub right_boards: Vec<String>,
    /// The index in `steps` from which the moves repeat for ever, if they do. `outcome` is then that
    /// of the lead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycle: Option<usize>,
    /// Whether every move keeps the outcome, and the cycle alone costs it. `mistake` is then a move
    /// that makes no progress, and `right_moves` are those that would.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_progress: bool,
}

/// One move of a [`Refutation`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RefutationStep {
    /// Who moves: 1 or 2.
    pub player: u8,
    /// The move's name.
    #[serde(rename = "move")]
    pub name: String,
    /// The boards after it, as lines of text.
    pub boards: Vec<String>,
    /// The true outcome after it.
    #[serde(flatten, with = "winner")]
    pub outcome: Outcome,
}

impl Refutation {
    fn policy(&self) -> Player {
        if self.seat == 1 { Player::One } else { Player::Two }
    }

    /// What its first mistake does, and what a right move would have done.
    pub(crate) fn mistake_in_words(&self, truth: Option<Outcome>) -> [&'static str; 2] {
        let before =
            self.mistake.checked_sub(1).map_or(truth, |at| Some(self.steps.get(at)?.outcome));
        let after = self.steps.get(self.mistake).map(|step| step.outcome);
        match [before, after].map(|outcome| outcome.map(|it| it.value_for(self.policy()))) {
            _ if self.no_progress => ["makes no progress", "makes progress"],
            [Some(1), Some(0)] => ["gives up the win, for a draw", "keeps the win"],
            [Some(1), _] => ["turns a win into a loss", "keeps the win"],
            [Some(0), _] => ["turns a draw into a loss", "keeps the draw"],
            _ => ["does not keep the outcome", "keeps the outcome"],
        }
    }

    /// What each move does to the true outcome, which starts as `truth`; `None` if it keeps it.
    pub(crate) fn remarks(&self, truth: Option<Outcome>) -> Vec<Option<&'static str>> {
        let value = |outcome: Outcome| outcome.value_for(self.policy());
        let before = std::iter::once(truth).chain(self.steps.iter().map(|step| Some(step.outcome)));
        let remark = |(index, (step, before)): (usize, (&RefutationStep, Option<Outcome>))| {
            if index == self.mistake {
                return Some(if self.no_progress { "no progress" } else { "first losing move" });
            }
            match (value(before?), value(step.outcome)) {
                (before, after) if after == before => None,
                (before, after) if after < before => Some("mistake"),
                (-1, _) => Some("opponent gives up its win"),
                _ => Some("opponent hands over a win"),
            }
        };
        self.steps.iter().zip(before).enumerate().map(remark).collect()
    }

    /// Sentences on where the game falls short of the opponent's best play. `guaranteed` is the
    /// policy's worst outcome in each seat, where that is known.
    pub(crate) fn caveats(
        &self,
        truth: Option<Outcome>,
        guaranteed: [Option<Outcome>; 2],
    ) -> Vec<String> {
        let seat = self.policy();
        let gifts = self.steps.iter().zip(self.remarks(truth)).zip(1..);
        let gifts =
            gifts.filter(|((step, remark), _)| step.player != self.seat && remark.is_some());
        let gifts: Vec<_> = gifts.map(|(_, number): (_, usize)| number.to_string()).collect();
        let mut sentences = Vec::from_iter(self.cycle.map(|first| match self.steps.len() {
            last if last == first + 1 => {
                format!("Move {last} repeats for ever, so the lead decides.")
            }
            last => format!("Moves {} to {last} repeat for ever, so the lead decides.", first + 1),
        }));
        if !gifts.is_empty() {
            let moves = if gifts.len() == 1 { "move" } else { "moves" };
            let why = if self.shortest { ", because the game is shorter that way" } else { "" };
            sentences.push(format!(
                "The opponent does not play its best at {moves} {}{why}.",
                gifts.join(", ")
            ));
        }
        let mut met = self.steps.iter().map(|step| step.outcome).chain(guaranteed[seat.index()]);
        if self.outcome == Outcome::D && met.any(|outcome| outcome.value_for(seat) < 0) {
            sentences.push("In another game the policy can be beaten outright.".to_owned());
        }
        sentences
    }
}

/// Where a [`Refutation`] goes wrong, for a diagnosis.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub(crate) seat: Player,
    /// The moves before it.
    pub(crate) history: Vec<MoveKey>,
    /// For each legal move, whether it would have held the game's true outcome; `None` if the mistake
    /// was only to make no progress.
    pub(crate) holds: Option<Vec<bool>>,
}

impl Verifier {
    /// Annotates a game that the policy in `seat` ends below the true outcome.
    pub(crate) fn refute(
        &self,
        seat: Player,
        Line { moves: line, cycle }: &Line,
        budget: &Budget,
    ) -> Result<(Refutation, Mistake)> {
        let rules = &mut CombinedRules::new(self.game())?;
        let mut position = self.game().start();
        let (start, mut pictures) = (position.draw(), Vec::new());
        let mut positions = vec![rules.start()];
        for &played in line {
            budget.check()?;
            position = position.after_key(played);
            positions.push(rules.key(&position));
            pictures.push(position.draw());
        }
        let outcomes_of = |rules: &CombinedRules, positions: &[PositionKey]| {
            let values = self.values(rules, positions, budget)?.into_iter();
            Ok::<_, Error>(Vec::from_iter(values.map(|value| Outcome::of_margin(value.margin))))
        };
        // The start is the hardest to solve, so it is not solved again.
        let mut outcomes = Vec::from_iter(self.true_outcome());
        outcomes.extend(outcomes_of(rules, &positions[outcomes.len()..])?);
        let holds = |outcome: &Outcome| outcome.value_for(seat) >= outcomes[0].value_for(seat);
        let losing = outcomes[1..].iter().position(|outcome| !holds(outcome));
        let stalling = cycle.filter(|_| losing.is_none()).zip(self.solver().ok());
        let mut idle = None;
        if let Some((first, solver)) = stalling {
            for at in (first..line.len()).rev().filter(|&at| positions[at].player == Some(seat)) {
                let is_best =
                    solver.are_best(rules, &positions[at], &positions[at + 1..][..1], budget)?[0];
                idle = if is_best { idle } else { Some(at) };
            }
        }
        let mistake = losing.or(idle).unwrap_or(0);

        let (before, mut moves) = (&positions[mistake], Vec::new());
        rules.moves(before, &mut moves);
        let options: Vec<_> = moves.iter().map(|&played| rules.play(before, played)).collect();
        let progress =
            stalling.map(|(_, it)| it.are_best(rules, before, &options, budget)).transpose()?;
        let options = outcomes_of(rules, &options)?;
        let is_right = progress
            .unwrap_or_else(|| options.iter().map(|&after| after == outcomes[mistake]).collect());
        let right = moves.iter().zip(is_right).filter(|&(_, is_right)| is_right);
        let right: Vec<MoveKey> = right.map(|(&played, _)| played).collect();
        let right_boards = right.first().map_or_else(Vec::new, |right| {
            let moves = line[..mistake].iter().chain([right]);
            moves.fold(self.game().start(), |at, &played| at.after_key(played)).draw()
        });
        let step = |(index, boards): (usize, Vec<String>)| RefutationStep {
            player: positions[index].player.map_or(0, number),
            name: rules.move_name(&positions[index], line[index]),
            boards,
            outcome: outcomes[index + 1],
        };
        let refutation = Refutation {
            seat: number(seat),
            outcome: Outcome::of_margin(position.lead()),
            shortest: false,
            start,
            steps: pictures.into_iter().enumerate().map(step).collect(),
            mistake,
            right_moves: right.iter().map(|&played| rules.move_name(before, played)).collect(),
            right_boards,
            cycle: *cycle,
            no_progress: idle.is_some(),
        };
        let holds = idle.is_none().then(|| options.iter().map(holds).collect());
        Ok((refutation, Mistake { seat, history: line[..mistake].to_vec(), holds }))
    }
}

fn number(player: Player) -> u8 {
    player.index() as u8 + 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use Outcome::{D, N, P};

    /// The players take turns, and the policy is Player 1.
    fn line(outcomes: &[Outcome]) -> Refutation {
        let steps = outcomes.iter().zip([1, 2].into_iter().cycle()).map(|(outcome, player)| {
            serde_json::json!({ "player": player, "move": "", "boards": [], "outcome": outcome })
        });
        let stored = serde_json::json!({
            "seat": 1, "outcome": outcomes.last(), "shortest": true, "start": [],
            "steps": steps.collect::<Vec<_>>(), "mistake": 0, "right_moves": [],
        });
        serde_json::from_value(stored).unwrap()
    }

    #[test]
    fn a_line_stored_without_winners_gains_the_right_ones() {
        let written = serde_json::json!(line(&[D, N, P]));
        let winners = [0, 1, 2].map(|step| written["steps"][step]["winner"].as_u64());
        assert_eq!((winners, written["winner"].as_u64()), ([None, Some(1), Some(2)], Some(2)));
    }

    #[test]
    fn a_win_handed_back_and_a_draw_that_could_be_a_defeat_are_pointed_out() {
        let handed_back = line(&[P, N, D, D]);
        assert_eq!(
            handed_back.remarks(Some(N)),
            [Some("first losing move"), Some("opponent gives up its win"), Some("mistake"), None]
        );
        let said = handed_back.caveats(Some(N), [None; 2]).join(" ");
        assert!(said.contains("its best at move 2,") && said.contains("outright"), "{said}");
        assert!(line(&[D, D]).caveats(Some(N), [Some(D), Some(N)]).is_empty());
        assert_eq!(line(&[D, D]).caveats(Some(N), [Some(P), Some(N)]).len(), 1);
    }
}
