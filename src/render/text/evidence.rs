//! The evidence on a policy in a large game, in words.

use super::Text;
use super::columns::{labelled, table};
use crate::results::VerifiedPositions;
use crate::support::text::{self, percent};
use crate::verify::{Accuracy, Evidence, LostGame, MatchRecord, Verdict, Verification};

fn count(number: u64) -> String {
    text::count(number as f64)
}

pub(super) fn with_interval(share: f64, [low, high]: [f64; 2]) -> String {
    format!("{} ({} to {})", percent(share), percent(low), percent(high))
}

fn optimal(accuracy: &Accuracy) -> String {
    let known = accuracy.optimal_share.zip(accuracy.optimal_interval);
    known.map_or("unknown".to_owned(), |(share, interval)| with_interval(share, interval))
}

pub(super) fn evidence(found: &Verification) -> Option<String> {
    let evidence = found.evidence.as_ref()?;
    let parts = [
        Some(format!("Evidence, with 95% intervals:\n\n{}", matches(evidence))),
        evidence.omitted.as_ref().map(|reason| format!("Some evidence is left out: {reason}.")),
        // A refutation says more than these games can.
        found.refutation.is_none().then(|| adversary(found, evidence)).flatten(),
    ];
    Some(Vec::from_iter(parts.into_iter().flatten()).join("\n\n"))
}

fn matches(evidence: &Evidence) -> String {
    let row = |opponent: String, record: &MatchRecord| {
        let wins = with_interval(record.rates.wins, record.wins_interval);
        let losses = with_interval(record.rates.losses, record.losses_interval);
        vec![opponent, count(record.games), wins, percent(record.rates.draws), losses]
    };
    let search = format!("search, {} simulations", evidence.opponent_simulations);
    let mut rows = vec![
        ["against", "games", "wins", "draws", "losses"].map(str::to_owned).to_vec(),
        row("random play".to_owned(), &evidence.against_random),
    ];
    rows.extend(evidence.against_search.iter().map(|record| row(search.clone(), record)));
    table(&rows)
}

fn adversary(found: &Verification, evidence: &Evidence) -> Option<String> {
    let summary = evidence.conclusion(found.verdict == Verdict::Sound, found.true_outcome)?;
    let games = evidence.lost_games.iter().map(lost_game);
    Some(Vec::from_iter([summary].into_iter().chain(games)).join("\n\n"))
}

fn lost_game(game: &LostGame) -> String {
    let how = if game.outcome == crate::combined::Outcome::D { "draws" } else { "loses" };
    let moves = format!("As Player {} it {how} after {}", game.seat, game.moves());
    let end = game.steps.last().map_or(&game.start, |step| &step.boards);
    format!("{}\n{}", textwrap::fill(&moves, 100), end.join("\n"))
}

fn positions(verified: &VerifiedPositions) -> String {
    let VerifiedPositions { accuracy, labels, .. } = verified;
    let mistakes = accuracy.optimal_share.zip(accuracy.optimal_interval);
    let mistakes =
        mistakes.map(|(share, [low, high])| with_interval(1.0 - share, [1.0 - high, 1.0 - low]));
    let lines = [
        ("positions", Some(count(accuracy.positions))),
        (
            "unsolved",
            (accuracy.unsolved > 0)
                .then(|| format!("{} more, which are not counted", count(accuracy.unsolved))),
        ),
        ("search", Some(search(verified.search))),
        ("labels", Some(if labels.is_empty() { "none".to_owned() } else { labels.join(", ") })),
        ("optimal moves", Some(format!("{}, with its 95% interval", optimal(accuracy)))),
        ("mistakes", mistakes.map(|share| format!("{share} lose the outcome"))),
        ("random play", accuracy.random_share.map(|share| format!("{} optimal", percent(share)))),
    ];
    labelled(lines.into_iter().filter_map(|(label, value)| Some((label, value?))))
}

pub(super) fn search(simulations: u64) -> String {
    match simulations {
        0 => "none: the policy is judged without search at play time".to_owned(),
        1 => "1 simulation for each move".to_owned(),
        _ => format!("{} simulations for each move", text::count(simulations as f64)),
    }
}

impl Text for VerifiedPositions {
    fn text(&self) -> String {
        positions(self)
    }
}
