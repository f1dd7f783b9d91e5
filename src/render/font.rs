//! Text in plots: one bundled font, measured before it is placed.

use std::sync::LazyLock;

use indexmap::IndexSet;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontDesc, FontFamily, FontStyle, FontTransform, RGBColor, TextStyle};
use resvg::usvg::{self, FontData, FontKey, FontResolver};
use rustc_hash::FxHashSet;
use skrifa::charmap::Charmap;
use skrifa::metrics::GlyphMetrics;
use skrifa::prelude::{FontRef, GlyphId, LocationRef, MetadataProvider, Size};
use skrifa::raw::TableProvider;
use skrifa::raw::tables::kern::{Subtable0, SubtableKind};

use super::palette;

/// Viewers without DejaVu fall back on fonts that are no wider.
pub(super) const FAMILIES: &str = "DejaVu Sans,Helvetica,Arial,sans-serif";

const FILES: [fn() -> &'static [u8]; 2] = [dejavu::sans::regular, dejavu::sans::bold];

static FACES: LazyLock<[Face; 2]> =
    LazyLock::new(|| FILES.map(|file| Face::read(file()).expect("the bundled font is valid")));

/// Stands in a PNG for a letter that the font lacks. It is as wide as a Chinese character.
const REPLACEMENT: char = '\u{fffd}';
const MOST_LETTERS_NAMED: usize = 12;

/// plotters writes an SVG font size of its own size divided by this.
const SIZE_PER_EM: f64 = 1.24;

/// The tables of a font file that measure text, in font units.
struct Face {
    units_per_em: f32,
    charmap: Charmap<'static>,
    metrics: GlyphMetrics<'static>,
    kerning: Subtable0<'static>,
}

impl Face {
    fn read(file: &'static [u8]) -> Option<Self> {
        let font = FontRef::new(file).ok()?;
        let SubtableKind::Format0(kerning) =
            font.kern().ok()?.subtables().next()?.ok()?.kind().ok()?
        else {
            return None;
        };
        Some(Self {
            units_per_em: font.head().ok()?.units_per_em().into(),
            charmap: font.charmap(),
            metrics: font.glyph_metrics(Size::unscaled(), LocationRef::default()),
            kerning,
        })
    }

    fn glyph(&self, letter: char) -> GlyphId {
        self.charmap.map(letter).unwrap_or(GlyphId::NOTDEF)
    }
}

/// A size in pixels, a weight and a colour.
#[derive(Clone, Copy)]
pub(crate) struct Font {
    pixels: i32,
    bold: bool,
    colour: RGBColor,
}

pub(crate) const TITLE: Font = Font::new(16).bold();
pub(crate) const HEADING: Font = Font::new(13).bold();
pub(crate) const BODY: Font = Font::new(12);
pub(crate) const NOTE: Font = Font::new(12).coloured(palette::MUTED);
pub(crate) const SMALL: Font = Font::new(11);

/// Whether the bundled font lacks the letter.
pub(super) fn is_missing(letter: char) -> bool {
    !letter.is_ascii() && FACES.iter().any(|face| face.glyph(letter) == GlyphId::NOTDEF)
}

pub(super) fn drawn_as(letter: char) -> char {
    if is_missing(letter) { REPLACEMENT } else { letter }
}

/// What to tell the user, if a PNG cannot show all of these texts.
pub(crate) fn warning<'a>(texts: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let letters = texts.into_iter().flat_map(str::chars);
    let missing: IndexSet<char> = letters.filter(|&letter| is_missing(letter)).collect();
    let named = String::from_iter(missing.iter().take(MOST_LETTERS_NAMED));
    let others = if missing.len() > MOST_LETTERS_NAMED { " and others" } else { "" };
    (!missing.is_empty()).then(|| {
        format!(
            "the font of the PNG plots lacks the letters `{named}`{others}, so they show as \
             {REPLACEMENT}; the SVG plots have them"
        )
    })
}

impl Font {
    pub(crate) const fn new(pixels: i32) -> Self {
        Self { pixels, bold: false, colour: palette::INK }
    }

    pub(crate) const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub(crate) const fn coloured(self, colour: RGBColor) -> Self {
        Self { colour, ..self }
    }

    /// From one line to the next.
    pub(crate) const fn line_height(self) -> i32 {
        self.pixels * 3 / 2
    }

    pub(crate) fn width(self, text: &str) -> i32 {
        let face = &FACES[usize::from(self.bold)];
        let scale = self.pixels as f32 / face.units_per_em;
        let (mut width, mut previous) = (0.0, None);
        for glyph in text.chars().map(|letter| face.glyph(drawn_as(letter))) {
            let kerning =
                previous.replace(glyph).and_then(|left| face.kerning.kerning(left, glyph));
            width += scale * kerning.unwrap_or(0) as f32;
            width += scale * face.metrics.advance_width(glyph).unwrap_or(0.0);
        }
        width.ceil() as i32
    }

    /// The width of the widest of `texts`.
    pub(crate) fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> i32 {
        texts.into_iter().map(|text| self.width(text.as_ref())).max().unwrap_or(0)
    }

    /// `text`, with its middle left out if it is wider than `room`.
    pub(crate) fn fit(self, text: &str, room: i32) -> String {
        let letters: Vec<char> = text.chars().collect();
        let most = letters.len().min(room.max(0) as usize / 2);
        if most == letters.len() && self.width(text) <= room {
            return text.to_owned();
        }
        let shortened = |kept: usize| -> String {
            let (head, tail) = (&letters[..kept - kept / 2], &letters[letters.len() - kept / 2..]);
            head.iter().chain(&['…']).chain(tail).collect()
        };
        (0..most).rev().map(shortened).find(|short| self.width(short) <= room).unwrap_or_default()
    }

    /// Each of `texts` fitted to `room`, so that those that differ can still be told apart.
    pub(crate) fn fit_apart(self, texts: &[impl AsRef<str>], room: i32) -> Vec<String> {
        let texts: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
        let wanted = FxHashSet::from_iter(&texts).len();
        let apart = |fitted: &[String]| FxHashSet::from_iter(fitted).len() >= wanted;
        let fitted: Vec<_> = texts.iter().map(|text| self.fit(text, room)).collect();
        if apart(&fitted) {
            return fitted;
        }
        let shorten = |(text, own): (&&str, &String)| {
            let alike = texts.iter().zip(&fitted).filter(|&(_, other)| other == own);
            self.fit(&unshared_words(text, alike.map(|(other, _)| *other)), room)
        };
        let shortened: Vec<_> = texts.iter().zip(&fitted).map(shorten).collect();
        if apart(&shortened) {
            return shortened;
        }
        (1..)
            .zip(texts)
            .map(|(number, text)| self.fit(&format!("{number}. {text}"), room))
            .collect()
    }

    /// `text` in lines no wider than `room`. A word that is wider is broken.
    pub(crate) fn wrap(self, text: &str, room: i32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            if let Some(line) = lines.last_mut()
                && self.width(&format!("{line} {word}")) <= room
            {
                line.extend([" ", word]);
                continue;
            }
            let mut line = String::new();
            for letter in word.chars() {
                if self.width(&format!("{line}{letter}")) > room {
                    lines.push(std::mem::take(&mut line));
                }
                line.push(letter);
            }
            lines.push(line);
        }
        lines
    }

    /// The style for text that starts at a point. Like the others, it centres the line vertically.
    pub(crate) fn left(self) -> TextStyle<'static> {
        self.anchored(HPos::Left)
    }

    pub(crate) fn centred(self) -> TextStyle<'static> {
        self.anchored(HPos::Center)
    }

    pub(crate) fn right(self) -> TextStyle<'static> {
        self.anchored(HPos::Right)
    }

    /// Centred, and reading upwards.
    pub(crate) fn upwards(self) -> TextStyle<'static> {
        self.centred().transform(FontTransform::Rotate270)
    }

    fn anchored(self, side: HPos) -> TextStyle<'static> {
        self.description().color(&self.colour).pos(Pos::new(side, VPos::Center))
    }

    fn description(self) -> FontDesc<'static> {
        let style = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        FontDesc::new(FontFamily::SansSerif, f64::from(self.pixels) * SIZE_PER_EM, style)
    }
}

/// `text` with `…` for each run of words that all of `others` have in the same place.
fn unshared_words<'a>(text: &'a str, others: impl Iterator<Item = &'a str>) -> String {
    let split = |text: &'a str| text.split_inclusive([' ', '(', ',']).collect::<Vec<_>>();
    let others: Vec<_> = others.filter(|other| *other != text).map(split).collect();
    let mut words = split(text);
    for (at, word) in words.iter_mut().enumerate() {
        if !others.is_empty() && others.iter().all(|other| other.get(at) == Some(word)) {
            *word = "…";
        }
    }
    words.dedup_by(|a, b| *a == "…" && a == b);
    words.concat()
}

/// Gives resvg the bundled font and no other, so that a PNG is the same on every machine.
pub(super) struct BundledFont;

impl FontResolver for BundledFont {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(FontKey((font.weight() > 400).into()))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        FILES.get(key.0 as usize).map(|file| FontData::new(file(), 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_shortened_or_wrapped_to_its_room() {
        let text = "hexapawn & tictactoe & poison(10)";
        assert_eq!(BODY.fit(text, 400), text);
        let short = BODY.fit(text, 100);
        assert!(short.starts_with("hexa") && short.ends_with("(10)") && BODY.width(&short) <= 100);
        let lines = BODY.wrap(text, 100);
        assert!(lines.len() > 1 && BODY.widest(&lines) <= 100);
        assert_eq!(lines.join(" "), text);
        assert_eq!(BODY.wrap(&"x".repeat(40), 100).concat(), "x".repeat(40));
    }

    #[test]
    fn names_that_differ_in_the_middle_stay_apart() {
        let names = ["0.1", "0.3"]
            .map(|value| format!("q(exploration=epsilon alpha={value} schedule=constant floor=0)"));
        assert_eq!(BODY.fit_apart(&names, 120), ["…alpha=0.1 …", "…alpha=0.3 …"]);
        let names = ["a", "b"].map(|letter| format!("{0}{letter}{0}", "x".repeat(40)));
        let fitted = BODY.fit_apart(&names, 120);
        assert!(fitted[0].starts_with("1. ") && fitted[1].starts_with("2. "), "{fitted:?}");
    }
}
