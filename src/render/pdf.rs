//! A figure's shapes as a PDF page. Plots have only paths in plain colours, and letters become paths.
//!
//! svg2pdf would do this too, but writes a page's resources in hash order, so equal plots would differ.

use std::collections::BTreeSet;
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref};
use resvg::tiny_skia::{PathSegment, Point, Transform};
use resvg::usvg::{FillRule, Group, LineCap, LineJoin, Node, Paint, Path, Tree};

/// 72 points and 96 pixels to an inch.
const POINTS_A_PIXEL: f32 = 0.75;

pub(super) fn write(tree: &Tree) -> io::Result<Vec<u8>> {
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| side * POINTS_A_PIXEL);
    let mut drawing = PdfPage { content: Content::new(), opacities: BTreeSet::new() };
    drawing.content.transform([POINTS_A_PIXEL, 0.0, 0.0, -POINTS_A_PIXEL, 0.0, height]);
    drawing.group(tree.root(), 1.0);
    let mut compressed = ZlibEncoder::new(Vec::new(), Compression::fast());
    compressed.write_all(&drawing.content.finish())?;

    let (mut pdf, [catalog, pages, page_id, content]) = (Pdf::new(), [1, 2, 3, 4].map(Ref::new));
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page_id]).count(1);
    let mut page = pdf.page(page_id);
    page.parent(pages).media_box(Rect::new(0.0, 0.0, width, height)).contents(content);
    let mut resources = page.resources();
    let mut states = resources.ext_g_states();
    for &opacity in &drawing.opacities {
        let alpha = f32::from(opacity) / 255.0;
        let mut state = states.insert(Name(state_name(opacity).as_bytes())).dict();
        state.pair(Name(b"CA"), alpha).pair(Name(b"ca"), alpha);
    }
    states.finish();
    resources.finish();
    page.finish();
    pdf.stream(content, &compressed.finish()?).filter(Filter::FlateDecode);
    Ok(pdf.finish())
}

struct PdfPage {
    content: Content,
    /// In 255ths. Each needs a named graphics state.
    opacities: BTreeSet<u8>,
}

impl PdfPage {
    fn group(&mut self, group: &Group, opacity: f32) {
        let (Transform { sx, ky, kx, sy, tx, ty }, opacity) =
            (group.transform(), opacity * group.opacity().get());
        self.content.save_state().transform([sx, ky, kx, sy, tx, ty]);
        for node in group.children() {
            match node {
                Node::Group(inner) => self.group(inner, opacity),
                Node::Text(text) => self.group(text.flattened(), opacity),
                Node::Path(path) if path.is_visible() => self.path(path, opacity),
                Node::Path(_) | Node::Image(_) => {}
            }
        }
        self.content.restore_state();
    }

    fn path(&mut self, path: &Path, opacity: f32) {
        if let Some(fill) = path.fill() {
            let [red, green, blue] = self.paint(fill.paint(), opacity * fill.opacity().get());
            self.content.set_fill_rgb(red, green, blue);
            self.outline(path);
            match fill.rule() {
                FillRule::NonZero => self.content.fill_nonzero(),
                FillRule::EvenOdd => self.content.fill_even_odd(),
            };
        }
        if let Some(stroke) = path.stroke() {
            let [red, green, blue] = self.paint(stroke.paint(), opacity * stroke.opacity().get());
            self.content.set_stroke_rgb(red, green, blue).set_line_width(stroke.width().get());
            self.content.set_miter_limit(stroke.miterlimit().get());
            let dashes = stroke.dasharray().unwrap_or_default().iter().copied();
            self.content.set_dash_pattern(dashes, stroke.dashoffset());
            self.content.set_line_cap(match stroke.linecap() {
                LineCap::Butt => LineCapStyle::ButtCap,
                LineCap::Round => LineCapStyle::RoundCap,
                LineCap::Square => LineCapStyle::ProjectingSquareCap,
            });
            self.content.set_line_join(match stroke.linejoin() {
                LineJoin::Miter | LineJoin::MiterClip => LineJoinStyle::MiterJoin,
                LineJoin::Round => LineJoinStyle::RoundJoin,
                LineJoin::Bevel => LineJoinStyle::BevelJoin,
            });
            self.outline(path);
            self.content.stroke();
        }
    }

    /// Sets the opacity, and gives the colour.
    fn paint(&mut self, paint: &Paint, opacity: f32) -> [f32; 3] {
        let opacity = (opacity * 255.0).round() as u8;
        self.opacities.insert(opacity);
        self.content.set_parameters(Name(state_name(opacity).as_bytes()));
        let Paint::Color(colour) = paint else { return [0.0; 3] };
        [colour.red, colour.green, colour.blue].map(|part| f32::from(part) / 255.0)
    }

    fn outline(&mut self, path: &Path) {
        // More digits would only make the file larger.
        let short =
            |point: Point| [point.x, point.y].map(|number| (number * 100.0).round() / 100.0);
        let mut last = Point::zero();
        for segment in path.data().segments() {
            let [first, second, end] = match segment {
                PathSegment::Close => {
                    self.content.close_path();
                    continue;
                }
                PathSegment::MoveTo(to) | PathSegment::LineTo(to) => [to; 3],
                // PDF has no quadratic curves, and this is the same curve as a cubic one.
                PathSegment::QuadTo(control, to) => {
                    let third = |end: Point| {
                        Point::from_xy(
                            (end.x + 2.0 * control.x) / 3.0,
                            (end.y + 2.0 * control.y) / 3.0,
                        )
                    };
                    [third(last), third(to), to]
                }
                PathSegment::CubicTo(first, second, to) => [first, second, to],
            };
            let [[x1, y1], [x2, y2], [x, y]] = [first, second, end].map(short);
            match segment {
                PathSegment::MoveTo(_) => self.content.move_to(x, y),
                PathSegment::LineTo(_) => self.content.line_to(x, y),
                _ => self.content.cubic_to(x1, y1, x2, y2, x, y),
            };
            last = end;
        }
    }
}

fn state_name(opacity: u8) -> String {
    format!("a{opacity}")
}
