//! The size that figures are asked to have.

use std::str::FromStr;

use crate::support::error::{Error, Result};

/// Pixels in each unit, at the 96 to an inch of SVG.
const UNITS: [(&str, f64); 5] =
    [("in", 96.0), ("cm", 96.0 / 2.54), ("mm", 96.0 / 25.4), ("pt", 96.0 / 72.0), ("px", 1.0)];
const PIXELS: std::ops::RangeInclusive<f64> = 96.0..=3840.0;
/// A figure that does not fit is laid out this much larger, again and again, and then scaled down.
const GROWTH: f64 = 1.08;
const MOST_GROWTHS: i32 = 80;

/// The size of every figure of a report, read from text such as `6.5x4in`, `8.5cm` or `800x600px`.
/// Without a height, each figure is as tall as it needs to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FigureSize {
    pub(super) width: i32,
    pub(super) height: Option<i32>,
}

/// How the figures of a report are to look.
#[derive(Clone, Copy, Default)]
pub(crate) struct FigureFormat {
    pub(crate) size: Option<FigureSize>,
    /// Whether they have no title and no note.
    pub(crate) bare: bool,
}

impl FigureFormat {
    /// A title or a note as it is drawn.
    pub(super) fn shown(self, text: &str) -> &str {
        if self.bare { "" } else { text }
    }
}

/// The room that a figure is laid out in.
#[derive(Clone, Copy)]
pub(super) struct Canvas {
    pub(super) width: i32,
    pub(super) height: Option<i32>,
    pub(super) has_note: bool,
}

impl FigureSize {
    /// The first layout that fits. The note is given up before any text is made smaller.
    pub(super) fn fit<T>(self, lay_out: impl Fn(Canvas) -> Option<T>) -> Result<T> {
        let Self { width, height } = self;
        let grown = (0..MOST_GROWTHS).map(|times| {
            let grow = |side: i32| (f64::from(side) * GROWTH.powi(times)).round() as i32;
            Canvas { width: grow(width), height: height.map(grow), has_note: height.is_none() }
        });
        let mut canvases = [Canvas { width, height, has_note: true }].into_iter().chain(grown);
        canvases
            .find_map(lay_out)
            .ok_or_else(|| Error::input("a plot does not fit the figure size"))
    }
}

impl FromStr for FigureSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refuse = |cause: &str| Error::input(format!("`{text}` is not a figure size: {cause}"));
        let folded = text.trim().to_lowercase();
        let unit = UNITS.iter().find(|(unit, _)| folded.ends_with(unit));
        let (unit, scale) = unit.ok_or_else(|| {
            refuse("it must end in a unit (in, cm, mm, pt or px), as in 6.5x4in or 8.5cm")
        })?;
        let side = |number: &str| match number.trim().parse::<f64>().map(|number| number * scale) {
            Ok(pixels) if PIXELS.contains(&pixels.round()) => Ok(pixels.round() as i32),
            Ok(_) => Err(refuse("each side is from 1 to 40 inches, or 96 to 3,840 pixels")),
            Err(_) => Err(refuse("give a width, or a width and a height, as in 6.5x4in")),
        };
        let numbers = folded.replace(unit, "");
        match numbers.split_once(['x', '×']) {
            Some((width, height)) => Ok(Self { width: side(width)?, height: Some(side(height)?) }),
            None => Ok(Self { width: side(&numbers)?, height: None }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_read_in_any_unit_and_refused_without_one() {
        for text in ["5x2.5in", "12.7 cm × 6.35 cm", "127x63.5MM", "360x180pt", "480pxx240px"] {
            let size = text.parse::<FigureSize>().unwrap();
            assert_eq!(size, FigureSize { width: 480, height: Some(240) }, "{text}");
        }
        assert_eq!("5in".parse::<FigureSize>().unwrap().height, None);
        for text in ["5x4", "5inx4cm", "0x4in", "5x41in", "nanin", "x4in", "1x2x3in", "6,5in"] {
            assert!(text.parse::<FigureSize>().is_err(), "{text}");
        }
    }
}
