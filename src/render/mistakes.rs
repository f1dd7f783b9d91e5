//! The plot of one policy's blunders by depth.

use super::chart::{Chart, PlotAxis};
use super::figure::Figure;
use super::legend::Swatch;
use super::palette;
use super::panels::Panels;
use super::size::FigureFormat;
use crate::support::error::Result;
use crate::support::text;
use crate::verify::{DepthBlunders, TestScore};

/// The two kinds of blunder in a combination.
pub(crate) fn kinds() -> [(Swatch, String); 2] {
    let kinds =
        [(palette::VERMILION, "on a wrong board"), (palette::SKY, "a wrong move on a right board")];
    kinds.map(|(colour, name)| (Swatch::Fill(colour), name.to_owned()))
}

/// `None` if no depth is known.
pub(crate) fn of_one_policy(game: &str, score: &TestScore) -> Result<Option<Figure>> {
    let (Some(first), Some(last)) = (score.by_depth.first(), score.by_depth.last()) else {
        return Ok(None);
    };
    let mut legend = match score.blunders.wrong_board_rate {
        Some(_) => kinds().to_vec(),
        None => vec![(Swatch::Fill(palette::SKY), "the policy".to_owned())],
    };
    legend.push((Swatch::Line(palette::INK), "95% interval".to_owned()));
    legend.push((Swatch::Cross(palette::MUTED), "random play".to_owned()));
    let positions = text::count(score.blunders.test_positions.unwrap_or(0) as f64);
    let omitted = score.test_omitted.as_ref().map_or(String::new(), |cause| format!("; {cause}"));
    let depths =
        PlotAxis::linear("moves played", first.depth[0] as f64 - 0.5, last.depth[1] as f64 + 0.5);
    let rates = PlotAxis::linear("blunder rate", 0.0, 1.0);
    let panels = Panels {
        title: &format!("Blunders by depth: {game}"),
        note: &format!(
            "The chance of a move that loses the outcome, in {positions} decisive positions{omitted}."
        ),
        legend: &legend,
        headings: &[String::new()],
        across: 1,
        size: (640, 260),
        has_rows: false,
    };
    let figure = panels.figure(FigureFormat::default(), |_, area| {
        let chart = Chart::draw(area, &depths, &rates)?;
        score.by_depth.iter().try_for_each(|&DepthBlunders { depth: [first, last], blunders }| {
            let (left, right) = (first as f64 - 0.4, last as f64 + 0.4);
            let [rate, board, random] =
                [blunders.blunder_rate, blunders.wrong_board_rate, blunders.random_blunder_rate]
                    .map(Option::unwrap_or_default);
            chart.bar((left, 0.0), (right, board), palette::VERMILION)?;
            chart.bar((left, board), (right, rate), palette::SKY)?;
            let (middle, ends) =
                (left.midpoint(right), blunders.blunder_interval.unwrap_or_default());
            chart.line(&ends.map(|end| (middle, end)), palette::INK, 1)?;
            chart.cross((middle, random), palette::MUTED)
        })
    });
    figure.map(Some)
}
