//! Colours that stay apart under every common colour blindness (Okabe and Ito, 2008).

use plotters::style::RGBColor;

use crate::combined::Outcome;

pub(crate) const BLUE: RGBColor = RGBColor(0, 114, 178);
pub(crate) const ORANGE: RGBColor = RGBColor(230, 159, 0);
pub(crate) const GREEN: RGBColor = RGBColor(0, 158, 115);
pub(crate) const VERMILION: RGBColor = RGBColor(213, 94, 0);
pub(crate) const PURPLE: RGBColor = RGBColor(204, 121, 167);
pub(crate) const SKY: RGBColor = RGBColor(86, 180, 233);
pub(crate) const YELLOW: RGBColor = RGBColor(240, 228, 66);

pub(crate) const INK: RGBColor = RGBColor(26, 26, 26);
pub(crate) const MUTED: RGBColor = RGBColor(95, 95, 95);
pub(crate) const GREY: RGBColor = RGBColor(187, 187, 187);
pub(crate) const FAINT: RGBColor = RGBColor(232, 232, 232);
pub(crate) const PAPER: RGBColor = RGBColor(255, 255, 255);

/// For things with no order, such as learners.
pub(crate) const SERIES: [RGBColor; 8] = [GREEN, VERMILION, INK, SKY, PURPLE, BLUE, ORANGE, YELLOW];

/// Blue for Player 1, orange for Player 2, grey for a draw.
pub(crate) fn outcome(outcome: Outcome) -> RGBColor {
    match outcome {
        Outcome::N => BLUE,
        Outcome::D => GREY,
        Outcome::P => ORANGE,
    }
}

/// `colour` at `strength` from 0 to 1, on white.
pub(crate) fn tint(colour: RGBColor, strength: f64) -> RGBColor {
    let mix = |part: u8| (255.0 - f64::from(255 - part) * strength.clamp(0.0, 1.0)).round() as u8;
    RGBColor(mix(colour.0), mix(colour.1), mix(colour.2))
}

/// Black or white, whichever is easier to read on `fill`.
pub(crate) fn ink_on(fill: RGBColor) -> RGBColor {
    let light = 0.299 * f64::from(fill.0) + 0.587 * f64::from(fill.1) + 0.114 * f64::from(fill.2);
    if light < 125.0 { PAPER } else { INK }
}
