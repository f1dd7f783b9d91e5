//! A policy's score on a test set, in words.

use super::columns::table;
use super::evidence::with_interval;
use crate::support::text::{self, decimal, percent};
use crate::verify::{Blunders, DepthBlunders, TestScore};

fn rate(blunders: &Blunders) -> Option<String> {
    let (rate, [low, high]) = blunders.blunder_rate.zip(blunders.blunder_interval)?;
    Some(if low == high { percent(rate) } else { with_interval(rate, [low, high]) })
}

fn positions(blunders: &Blunders) -> Option<String> {
    blunders.test_positions.map(|count| text::count(count as f64))
}

pub(super) fn lines(score: &TestScore) -> [(&'static str, Option<String>); 4] {
    let all = &score.blunders;
    let blunders = rate(all).zip(all.random_blunder_rate).map(|(own, random)| {
        format!("{own} of its moves in the test set; random play has {}", percent(random))
    });
    let boards = all.blunder_rate.zip(all.wrong_board_rate).filter(|(rate, _)| *rate > 0.0);
    let boards = boards.map(|(rate, board)| {
        format!(
            "{} on a wrong board, {} a wrong move on a right one",
            percent(board),
            percent(rate - board)
        )
    });
    let set = positions(all).map(|count| match score.test_method.as_deref() {
        Some("all") => format!("all {count} decisive positions"),
        Some("uniform") => format!("{count} decisive positions, drawn uniformly"),
        Some("random play") => {
            format!("{count} decisive positions, drawn by random play at each depth")
        }
        _ => format!("{count} decisive positions of those given"),
    });
    let set = Vec::from_iter(set.into_iter().chain(score.test_omitted.clone()));
    [
        ("blunders", blunders),
        ("of which", boards),
        (
            "value error",
            all.value_error.map(|error| format!("{}, on a scale from 0 to 2", decimal(error))),
        ),
        ("test set", (!set.is_empty()).then(|| set.join("; "))),
    ]
}

pub(super) fn by_depth(score: &TestScore) -> Option<String> {
    type Column = (&'static str, fn(&Blunders) -> Option<String>);
    let columns: [Column; 5] = [
        ("positions", positions),
        ("blunders", rate),
        ("on a wrong board", |it| it.wrong_board_rate.map(percent)),
        ("random play", |it| it.random_blunder_rate.map(percent)),
        ("value error", |it| it.value_error.map(decimal)),
    ];
    let columns = columns.iter().filter(|(_, cell)| cell(&score.blunders).is_some());
    let header = ["moves played"].into_iter().chain(columns.clone().map(|(heading, _)| *heading));
    let row = |DepthBlunders { depth: [first, last], blunders }: &DepthBlunders| {
        let depth = if first == last { first.to_string() } else { format!("{first} to {last}") };
        let cells = columns.clone().map(|(_, cell)| cell(blunders).unwrap_or_default());
        [depth].into_iter().chain(cells).collect()
    };
    let rows =
        [header.map(str::to_owned).collect()].into_iter().chain(score.by_depth.iter().map(row));
    (score.by_depth.len() > 1).then(|| table(&Vec::from_iter(rows)))
}
