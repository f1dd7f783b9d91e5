//! A pair of axes with measured labels, and the marks that go between them.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use plotters::element::{Circle, Cross, PathElement, Polygon, Rectangle};
use plotters::style::{Color, RGBColor, ShapeStyle};

use super::figure::{Area, Drawn};
use super::font::{BODY, SMALL};
use super::palette;

const WIDEST_LABEL: i32 = 220;
/// Room for half of the topmost label.
const TOP: i32 = 8;

#[derive(Clone)]
pub(crate) struct PlotAxis {
    name: String,
    /// The values at the left and right, or at the bottom and top.
    ends: (f64, f64),
    logarithmic: bool,
    ticks: Vec<(f64, String)>,
}

impl PlotAxis {
    pub(crate) fn linear(name: &str, least: f64, most: f64) -> Self {
        let most = if most > least { most } else { least + 1.0 };
        let ticks = RangedCoordf64::from(least..most).key_points(6);
        let ticks = ticks.into_iter().map(|value| (value, short_number(value))).collect();
        let spare = (most - least) / 25.0;
        Self {
            name: name.to_owned(),
            ends: (least - spare, most + spare),
            logarithmic: false,
            ticks,
        }
    }

    /// The same with its values falling to the right.
    pub(crate) fn reversed(mut self) -> Self {
        self.ticks.reverse();
        Self { ends: (self.ends.1, self.ends.0), ..self }
    }

    /// For counts. Anything below `least`, which is at least 1, is drawn at `least`.
    pub(crate) fn logarithmic(name: &str, least: f64, most: f64) -> Self {
        let (least, most) = (least.max(1.0), most.max(1.0));
        let ends = if most > least { (least, most) } else { (least / 2.0, most * 2.0) };
        let steps: &[f64] = if ends.1 / ends.0 < 100.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let values =
            (0..20).flat_map(|power| steps.iter().map(move |step| step * 10_f64.powi(power)));
        let mut values: Vec<f64> =
            values.filter(|value| (ends.0..=ends.1).contains(value)).collect();
        if values.len() < 2 {
            values = vec![least, most];
        }
        let ticks = values.into_iter().map(|value| (value, rough_number(value))).collect();
        Self { name: name.to_owned(), ends, logarithmic: true, ticks }
    }

    /// For shares on a log scale. If there is a 0, it has a place of its own at the bottom.
    pub(crate) fn shares(name: &str, shares: impl Iterator<Item = f64> + Clone) -> Self {
        let above_zero = shares.clone().filter(|&share| share > 0.0);
        let (least, most) =
            above_zero.fold((1.0, 0.0), |(least, most), it| (it.min(least), it.max(most)));
        let steps: &[f64] = if most / least < 30.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let marks =
            (-5..=0).flat_map(|power| steps.iter().map(move |step| step * 10_f64.powi(power)));
        let marks = Vec::from_iter(marks.filter(|&mark| mark <= 1.0));
        let last = marks.partition_point(|&mark| mark < most.max(least)).clamp(1, marks.len() - 1);
        let first = marks.partition_point(|&mark| mark <= least).clamp(1, last) - 1;
        let label = |&mark: &f64| (mark, format!("{}%", short_number(100.0 * mark)));
        let mut ticks = Vec::from_iter(marks[first..=last].iter().map(label));
        let mut ends = (marks[first], marks[last]);
        if shares.into_iter().any(|share| share == 0.0) {
            ends.0 /= (ends.1 / ends.0).powf(0.2);
            ticks.insert(0, (0.0, "0".to_owned()));
        }
        Self { name: name.to_owned(), ends, logarithmic: true, ticks }
    }

    /// A vertical axis with `labels[i]` at the value `i`, from the top down.
    pub(crate) fn listing(labels: impl IntoIterator<Item = String>) -> Self {
        let fitted = SMALL.fit_apart(&Vec::from_iter(labels), WIDEST_LABEL);
        let ticks: Vec<_> = (0..).map(f64::from).zip(fitted).collect();
        let ends = (ticks.len().max(1) as f64 - 0.5, -0.5);
        Self { name: String::new(), ends, logarithmic: false, ticks }
    }

    fn pixel(&self, value: f64, (from, to): (i32, i32)) -> i32 {
        let scaled = |value: f64| if self.logarithmic { value.max(1e-9).ln() } else { value };
        let (first, last) = (scaled(self.ends.0), scaled(self.ends.1));
        let share = ((scaled(value) - first) / (last - first)).clamp(0.0, 1.0);
        from + (share * f64::from(to - from)).round() as i32
    }

    fn label_width(&self) -> i32 {
        SMALL.widest(self.ticks.iter().map(|(_, label)| label))
    }
}

/// `0.25`, `40`, `2k`, `1.5M`.
pub(crate) fn short_number(value: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (scale, unit) =
        units.into_iter().find(|&(scale, _)| value.abs() >= scale).unwrap_or((1.0, ""));
    format!("{}{unit}", (value / scale * 1000.0).round() / 1000.0 + 0.0)
}

/// The same to three digits.
pub(crate) fn rough_number(value: f64) -> String {
    let unit = 10_f64.powf((value.abs().max(1.0).log10().floor() - 2.0).max(0.0));
    short_number((value / unit).round() * unit)
}

/// Axes that have been drawn. Points are given as `(x, y)` values.
pub(crate) struct Chart<'a, 'svg> {
    area: &'a Area<'svg>,
    x: (&'a PlotAxis, (i32, i32)),
    y: (&'a PlotAxis, (i32, i32)),
}

impl<'a, 'svg> Chart<'a, 'svg> {
    /// The height that a chart needs besides that of its plotting area.
    pub(crate) const TRIMMINGS: i32 = TOP + 2 * BODY.line_height() + 8;

    /// Fills `area` with a grid, and as many labels as stay apart.
    pub(crate) fn draw(area: &'a Area<'svg>, x: &'a PlotAxis, y: &'a PlotAxis) -> Drawn<Self> {
        let (width, height) = area.dim_in_pixel();
        let name_width = if y.name.is_empty() { 0 } else { BODY.line_height() + 2 };
        let (left, right) =
            (name_width + y.label_width() + 8, width as i32 - x.label_width() / 2 - 6);
        let top = TOP;
        let bottom = top + height as i32 - Self::TRIMMINGS;

        let mut free_from = i32::MIN;
        for (value, label) in &x.ticks {
            let (at, half) = (x.pixel(*value, (left, right)), SMALL.width(label) / 2 + 3);
            area.draw(&PathElement::new([(at, top), (at, bottom)], palette::FAINT))?;
            if at - half >= free_from {
                area.draw_text(label, &SMALL.centred(), (at, bottom + 11))?;
                free_from = at + half;
            }
        }
        let mut previous = i32::MAX / 2;
        for (value, label) in &y.ticks {
            let at = y.pixel(*value, (bottom, top));
            area.draw(&PathElement::new([(left, at), (right, at)], palette::FAINT))?;
            if (at - previous).abs() >= SMALL.line_height() - 3 {
                area.draw_text(label, &SMALL.right(), (left - 6, at))?;
                previous = at;
            }
        }
        area.draw(&PathElement::new(
            [(left, top), (left, bottom), (right, bottom)],
            palette::MUTED,
        ))?;
        let name = BODY.fit(&x.name, right - left + 12);
        area.draw_text(&name, &BODY.centred(), ((left + right) / 2, bottom + 28))?;
        let name = BODY.fit(&y.name, bottom - top + 12);
        area.draw_text(&name, &BODY.upwards(), (BODY.line_height() / 2, (top + bottom) / 2))?;
        Ok(Self { area, x: (x, (left, right)), y: (y, (bottom, top)) })
    }

    fn at(&self, (x, y): (f64, f64)) -> (i32, i32) {
        (self.x.0.pixel(x, self.x.1), self.y.0.pixel(y, self.y.1))
    }

    /// A line through the points, or a dot if there is only one.
    pub(crate) fn line(&self, points: &[(f64, f64)], colour: RGBColor, width: u32) -> Drawn {
        if let &[point] = points {
            return self.dot(point, width as i32 + 1, colour.filled());
        }
        let mut pixels: Vec<_> = points.iter().map(|&point| self.at(point)).collect();
        pixels.dedup();
        if pixels.len() < 2 {
            return Ok(());
        }
        self.area.draw(&PathElement::new(pixels, colour.stroke_width(width)))
    }

    /// A dashed line, which is level or upright.
    pub(crate) fn dashes(&self, from: (f64, f64), to: (f64, f64), colour: RGBColor) -> Drawn {
        let (from, to) = (self.at(from), self.at(to));
        let (across, down) = ((to.0 - from.0).signum(), (to.1 - from.1).signum());
        let length = (to.0 - from.0).abs().max((to.1 - from.1).abs());
        (0..length).step_by(14).try_for_each(|start| {
            let ends = [start, length.min(start + 7)];
            let ends = ends.map(|step| (from.0 + across * step, from.1 + down * step));
            self.area.draw(&PathElement::new(ends, colour.stroke_width(1)))
        })
    }

    /// A see-through band, from `(x, low, high)` values.
    pub(crate) fn band(&self, spans: &[(f64, f64, f64)], colour: RGBColor) -> Drawn {
        if spans.iter().all(|&(_, low, high)| low == high) {
            return Ok(());
        }
        let lows = spans.iter().map(|&(x, low, _)| self.at((x, low)));
        let highs = spans.iter().rev().map(|&(x, _, high)| self.at((x, high)));
        self.area.draw(&Polygon::new(lows.chain(highs).collect::<Vec<_>>(), colour.mix(0.2)))
    }

    pub(crate) fn dot(&self, point: (f64, f64), radius: i32, style: ShapeStyle) -> Drawn {
        self.area.draw(&Circle::new(self.at(point), radius, style))
    }

    pub(crate) fn cross(&self, point: (f64, f64), colour: RGBColor) -> Drawn {
        self.area.draw(&Cross::new(self.at(point), 4, colour.stroke_width(2)))
    }

    /// A few words in the top left corner.
    pub(crate) fn caption(&self, text: &str) -> Drawn {
        let ((left, right), (_, top)) = (self.x.1, self.y.1);
        let text = SMALL.fit(text, (right - left) * 5 / 6);
        self.area.draw_text(&text, &SMALL.left(), (left + 5, top + 7))
    }

    /// A filled rectangle between two opposite corners.
    pub(crate) fn bar(&self, from: (f64, f64), to: (f64, f64), colour: RGBColor) -> Drawn {
        let (from, to) = (self.at(from), self.at(to));
        let corners = [(from.0.min(to.0), from.1.min(to.1)), (from.0.max(to.0), from.1.max(to.1))];
        self.area.draw(&Rectangle::new(corners, colour.filled()))
    }
}
