//! Bounds on exploitability that are certain, from the games that were found.
//!
//! Exploitability is half of what a policy expects to fall short of the true outcome against the best
//! opponent, summed over its seats. In a seat it expects no more than the true outcome, and no less than
//! the worst that it can suffer. An opponent who steers for a known game gets it with the chance of the
//! policy's moves in it, and at worst loses all the others.

use crate::combined::{MoveKey, Outcome};
use crate::game::Player;
use crate::support::error::Result;
use crate::verify::query::PolicyQuery;
use crate::verify::verdict::tidy;

/// From some `games`, each with the policy's seat, and the result that it `secures` in each seat.
pub(super) fn exploitability<'g>(
    query: &mut PolicyQuery<'_>,
    games: impl Iterator<Item = (Player, &'g [MoveKey])>,
    secures: [i32; 2],
    truth: Option<Outcome>,
    judged: Option<Player>,
) -> Result<[f64; 2]> {
    let mut most = [1.0_f64; 2];
    for (seat, line) in games {
        most[seat.index()] = most[seat.index()].min(most_expected(query, seat, line)?);
    }
    let shortfall = |truth: Outcome, expected: [f64; 2]| {
        let in_seat =
            |seat: Player| (f64::from(truth.value_for(seat)) - expected[seat.index()]).max(0.0);
        tidy(Player::or_both(judged).map(in_seat).sum::<f64>() / 2.0)
    };
    let truths = [Outcome::N, Outcome::D, Outcome::P].into_iter();
    let truths = truths.filter(|&outcome| truth.is_none_or(|truth| truth == outcome));
    let low = truths.clone().map(|truth| shortfall(truth, most)).fold(1.0, f64::min);
    Ok([low, truths.map(|truth| shortfall(truth, secures.map(f64::from))).fold(0.0, f64::max)])
}

/// The most that the policy can expect against an opponent who steers for this game.
fn most_expected(query: &mut PolicyQuery<'_>, seat: Player, line: &[MoveKey]) -> Result<f64> {
    let (mut position, mut turns) = (query.rules().start(), Vec::new());
    for &played in line {
        let next = query.rules().play(&position, played);
        turns.extend((position.player == Some(seat)).then_some((position, played)));
        position = next;
    }
    // A game that ends in a cycle is left out.
    if position.player.is_some() {
        return Ok(1.0);
    }
    let mut chance = 1.0;
    for turns in turns.chunks(query.batch_size()) {
        let answers =
            query.weigh_real(&Vec::from_iter(turns.iter().map(|(position, _)| position)))?;
        for ((moves, weights), (_, played)) in answers.into_iter().zip(turns) {
            let own = moves.iter().zip(&weights).find(|(legal, _)| *legal == played);
            chance *= own.map_or(0.0, |(_, weight)| *weight) / weights.iter().sum::<f64>();
        }
        if tidy(chance) == 0.0 {
            return Ok(1.0);
        }
    }
    Ok(1.0 - chance * f64::from(1 - position.lead.signum() * seat.sign()))
}
