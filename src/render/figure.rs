//! One drawing, as SVG, PNG and PDF.

use std::sync::OnceLock;

use plotters::coord::Shift;
use plotters::drawing::DrawingAreaErrorKind;
use plotters::prelude::{DrawingArea, IntoDrawingArea, PathElement, SVGBackend, ShapeStyle};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::size::{Canvas, FigureFormat, FigureSize};
use super::{font, palette, pdf};
use crate::support::error::{Error, Result};
use crate::support::io::output::OutFolder;

/// A PNG has this many pixels to each of the SVG's, along each side.
const SHARPNESS: u32 = 2;
/// The same for a figure that was given a size, and so is likely to be printed.
const SHARPNESS_IN_PRINT: u32 = 4;
const MOST_PIXELS: u64 = 100_000_000;

/// What plotters writes on every element to no purpose; a third of a file otherwise.
const DEFAULT_ATTRIBUTES: [&str; 5] = [
    r#" opacity="1""#,
    r#" stroke="none""#,
    r#" stroke-width="1""#,
    r#" text-anchor="start""#,
    r#" font-family="sans-serif""#,
];

/// What a figure is drawn on, with anything from plotters.
pub(crate) type Area<'svg> = DrawingArea<SVGBackend<'svg>, Shift>;

/// The result of a drawing step.
pub(crate) type Drawn<T = ()> = std::result::Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// A finished drawing.
pub(crate) struct Figure {
    size: (u32, u32),
    svg: String,
    /// The SVG once it is parsed, which the PNG and the PDF share.
    tree: OnceLock<Tree>,
    sharpness: u32,
    /// The note that there was no room for.
    pub(crate) caption: Option<String>,
}

impl Figure {
    /// Runs `draw` on a white area of `width` by `height` pixels.
    pub(crate) fn draw(
        (width, height): (i32, i32),
        draw: impl FnOnce(&Area) -> Drawn,
    ) -> Result<Self> {
        let size = (width.max(1) as u32, height.max(1) as u32);
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        area.fill(&palette::PAPER).and_then(|()| draw(&area)).map_err(failed)?;
        drop(area);
        // Text cannot hold these patterns, as its quotes and angle brackets are escaped.
        let svg = DEFAULT_ATTRIBUTES.iter().fold(svg, |svg, attribute| svg.replace(attribute, ""));
        let parts = svg.split_inclusive("</text>\n").map(|part| match part.rsplit_once("<text") {
            Some((before, text)) if text.ends_with(">\n\n</text>\n") => before,
            _ => part,
        });
        // XML has no way to write these.
        let unwritable =
            |c: char| c.is_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}');
        let svg = String::from_iter(parts).replace(unwritable, " ");
        let svg = svg.replacen("<svg", &format!("<svg font-family=\"{}\"", font::FAMILIES), 1);
        Ok(Self::of_svg(size, svg))
    }

    pub(super) fn of_svg(size: (u32, u32), svg: String) -> Self {
        Self { size, svg, tree: OnceLock::new(), sharpness: SHARPNESS, caption: None }
    }

    pub(crate) fn into_svg(self) -> String {
        self.svg
    }

    /// Scales a figure that was drawn on `canvas` to the size that was asked for.
    pub(super) fn sized(self, wanted: FigureSize, canvas: Canvas, note: &str) -> Self {
        let in_proportion =
            i64::from(self.size.1) * i64::from(wanted.width) / i64::from(self.size.0);
        let size = (wanted.width as u32, wanted.height.map_or(in_proportion, i64::from) as u32);
        let [from, to] = [self.size, size]
            .map(|(width, height)| format!(r#" width="{width}" height="{height}""#));
        let caption = (!canvas.has_note).then(|| note.to_owned());
        let svg = self.svg.replacen(&from, &to, 1);
        Self { size, svg, tree: OnceLock::new(), sharpness: SHARPNESS_IN_PRINT, caption }
    }

    /// Keeps the note of a figure that was drawn without it.
    pub(super) fn captioned(self, format: FigureFormat, note: &str) -> Self {
        if format.bare { Self { caption: Some(note.to_owned()), ..self } } else { self }
    }

    pub(crate) fn svg(&self) -> Result<String> {
        Ok(self.svg.clone())
    }

    /// The drawing with its text laid out in the bundled font.
    fn tree(&self) -> Result<&Tree> {
        if let Some(tree) = self.tree.get() {
            return Ok(tree);
        }
        let fonts = Resolvers { font: &font::BundledFont, ..Resolvers::default() };
        // The picture is the same, but bands need no layers and cells no antialiasing.
        let svg = self.svg.replace("<polygon opacity", "<polygon fill-opacity");
        let svg = svg.replace("<rect", r#"<rect shape-rendering="crispEdges""#);
        let svg = String::from_iter(svg.chars().map(font::drawn_as));
        let tree = Tree::from_str(&svg, &Options::default(), &fonts).map_err(failed)?;
        Ok(self.tree.get_or_init(|| tree))
    }

    /// Its letters are outlines, so it needs no font and has the same bytes on every machine.
    pub(crate) fn pdf(&self) -> Result<Vec<u8>> {
        pdf::write(self.tree()?).map_err(failed)
    }

    pub(super) fn pixels(&self) -> Result<Pixmap> {
        let fits = |scale: &u32| {
            u64::from(self.size.0) * u64::from(self.size.1) <= MOST_PIXELS / u64::from(scale.pow(2))
        };
        let scale = [self.sharpness, SHARPNESS, 1].into_iter().find(fits);
        let too_large = || Error::limit("the plot is too large for a PNG file");
        let scale = scale.ok_or_else(too_large)?;
        let (width, height) = (self.size.0 * scale, self.size.1 * scale);
        let tree = self.tree()?;
        let mut pixels = Pixmap::new(width, height).ok_or_else(too_large)?;
        resvg::render(
            tree,
            Transform::from_scale(scale as f32, scale as f32),
            &mut pixels.as_mut(),
        );
        Ok(pixels)
    }

    pub(crate) fn png(&self) -> Result<Vec<u8>> {
        let (pixels, mut file) = (self.pixels()?, Vec::new());
        let mut encoder = png::Encoder::new(&mut file, pixels.width(), pixels.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header().map_err(failed)?;
        writer.write_image_data(pixels.data()).and_then(|()| writer.finish()).map_err(failed)?;
        Ok(file)
    }

    /// Writes `STEM.svg` and `STEM.png`.
    pub(crate) fn save(&self, folder: &OutFolder, stem: &str) -> Result<()> {
        folder.write(&format!("{stem}.svg"), self.svg()?.as_bytes())?;
        folder.write(&format!("{stem}.png"), &self.png()?)
    }
}

/// The outline of a rectangle. plotters' own loses the width of its pen in an SVG.
pub(super) fn frame(
    [(left, top), (right, bottom)]: [(i32, i32); 2],
    pen: ShapeStyle,
) -> PathElement<(i32, i32)> {
    // It starts and ends in mid-side, so that every corner is joined.
    let middle = ((left + right) / 2, top);
    PathElement::new(
        [middle, (right, top), (right, bottom), (left, bottom), (left, top), middle],
        pen,
    )
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::limit(format!("cannot draw a plot: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::font::BODY;
    use plotters::style::Color;

    #[test]
    fn both_formats_hold_the_drawing_and_text_stays_text() {
        let figure = Figure::draw((200, 40), |area| {
            let square = [(0, 0), (10, 10)];
            area.draw(&plotters::element::Rectangle::new(square, palette::BLUE.filled()))?;
            area.draw_text("", &BODY.left(), (20, 20))?;
            area.draw_text("<script>&\u{1}", &BODY.left(), (20, 20))
        })
        .unwrap();
        let svg = figure.svg().unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let text = document.descendants().find(|node| node.has_tag_name("text")).unwrap();
        assert_eq!(text.text().unwrap().trim(), "<script>&");

        let png = png::Decoder::new(std::io::Cursor::new(figure.png().unwrap()));
        let mut png = png.read_info().unwrap();
        let mut pixels = vec![0; 400 * 80 * 4];
        png.next_frame(&mut pixels).unwrap();
        assert_eq!(pixels[..3], [0, 114, 178]);
        assert!(pixels[400 * 30 * 4..].iter().any(|&part| part < 60), "the text is missing");
    }
}
