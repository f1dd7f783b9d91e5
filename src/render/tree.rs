//! A game's graph as DOT and as SVG.

use minijinja::HtmlEscape;
use plotters::style::RGBColor;

use super::palette;
use super::tree_layout::{LayoutBox, TreeLayout};
use crate::combined::Outcome;
use crate::solver::game_tree::{Tree, TreeEdge, TreeNode};
use crate::support::error::Result;

/// The cell of a 12-pixel monospaced font.
const CHARACTER_WIDTH: f64 = 7.3;
const LINE_HEIGHT: f64 = 15.0;
const PADDING: f64 = 6.0;
const MARGIN: f64 = 16.0;
/// A longer title loses its end.
const LONGEST_TITLE: usize = 150;

fn css_colour(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn fill(outcome: Outcome) -> String {
    css_colour(palette::tint(palette::outcome(outcome), 0.25))
}

/// An edge's colour and width.
fn pen(edge: &TreeEdge) -> (String, f64) {
    match (edge.strategy, edge.best) {
        (true, _) => (css_colour(palette::GREEN), 3.5),
        (_, true) => (css_colour(palette::INK), 1.0),
        _ => (css_colour(palette::GREY), 1.0),
    }
}

fn lines(node: &TreeNode) -> Vec<String> {
    node.picture.iter().cloned().chain(node.label()).collect()
}

fn caption(tree: &Tree) -> Vec<String> {
    let mut title: String = tree.title().chars().take(LONGEST_TITLE).collect();
    title.push_str(if title.len() < tree.title().len() { "..." } else { "" });
    vec![
        format!("{title}: {}, shown to depth {}", tree.outcome.in_words(), tree.depth),
        "Boxes say who wins with best play, and Player 1's points minus Player 2's.".to_owned(),
        format!(
            "Thick green: a best strategy for {}. Black: other best moves. Grey: mistakes.",
            tree.strategist()
        ),
    ]
}

/// Without the characters that XML cannot hold.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// The inside of a quoted DOT label. Graphviz reads entities there too.
fn dot_text(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

pub(crate) fn dot(tree: &Tree) -> String {
    let flush_left =
        |lines: Vec<String>| lines.iter().map(|line| dot_text(line) + "\\l").collect::<String>();
    let nodes = tree.nodes.iter().enumerate().map(|(number, node)| {
        format!(
            "  n{number} [label=\"{}\", fillcolor=\"{}\"];\n",
            flush_left(lines(node)),
            fill(node.outcome)
        )
    });
    let edges = tree.edges.iter().map(|edge| {
        let ((colour, width), name) = (pen(edge), dot_text(&edge.name));
        format!(
            "  n{} -> n{} [label=\"{name}\", color=\"{colour}\", penwidth={width}];\n",
            edge.from, edge.to
        )
    });
    format!(
        "digraph game {{\n  graph [rankdir=LR, labelloc=t, labeljust=l, fontname=monospace, label=\"{}\"];\n  \
         node [shape=box, style=filled, fontname=monospace];\n  edge [fontname=monospace];\n{}}}\n",
        flush_left(caption(tree)),
        nodes.chain(edges).collect::<String>()
    )
}

fn text_size(lines: &[String]) -> [f64; 2] {
    let longest = lines.iter().map(|line| textwrap::core::display_width(line)).max().unwrap_or(0);
    [longest as f64 * CHARACTER_WIDTH, lines.len() as f64 * LINE_HEIGHT]
}

/// Lines of text, from the top left corner of the first.
fn svg_text(lines: &[String], x: f64, top: f64) -> String {
    let line = |(number, line): (usize, &String)| {
        let y = top + (number as f64 + 0.75) * LINE_HEIGHT;
        format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" xml:space=\"preserve\">{}</text>",
            HtmlEscape(&printable(line))
        )
    };
    lines.iter().enumerate().map(line).collect()
}

/// Level through each slot, and curved between the columns.
fn svg_path(from: &LayoutBox, route: &[LayoutBox], to: &LayoutBox) -> String {
    let mut path = format!("M{:.1} {:.1}", from.x + from.width, from.y);
    let mut last = from;
    for slot in route.iter().chain([to]) {
        let (start, middle) = (last.column_end, last.column_end.midpoint(slot.x));
        path += &format!(
            "H{start:.1}C{middle:.1} {:.1} {middle:.1} {y:.1} {:.1} {y:.1}",
            last.y,
            slot.x,
            y = slot.y
        );
        last = slot;
    }
    path
}

pub(crate) fn svg(tree: &Tree) -> Result<String> {
    let tree = &tree.unfolded();
    let texts: Vec<Vec<String>> = tree.nodes.iter().map(lines).collect();
    let boxes: Vec<_> =
        texts.iter().map(|lines| text_size(lines).map(|side| side + 2.0 * PADDING)).collect();
    let labels: Vec<_> =
        tree.edges.iter().map(|edge| text_size(std::slice::from_ref(&edge.name))).collect();
    // A label sits on its line, so it needs as much room below the line as above.
    let labels: Vec<_> =
        labels.iter().map(|&[width, height]| [width, 2.0 * height - PADDING]).collect();
    let TreeLayout { slots, routes, width, height } = TreeLayout::new(tree, &boxes, &labels)?;

    let edges = tree.edges.iter().zip(routes).map(|(edge, route)| {
        let ((colour, width), label) = (pen(edge), slots[route.start]);
        let path = svg_path(&slots[edge.from], &slots[route], &slots[edge.to]);
        let name = svg_text(std::slice::from_ref(&edge.name), label.x, label.y - LINE_HEIGHT - 1.0);
        format!("<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"/>{name}\n")
    });
    let nodes = tree.nodes.iter().zip(&texts).zip(&slots).map(|((node, lines), slot)| {
        let (LayoutBox { x, width, height, .. }, top) = (slot, slot.y - slot.height / 2.0);
        format!(
            "<rect x=\"{x:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"4\" fill=\"{}\" stroke=\"{}\"/>{}\n",
            fill(node.outcome),
            css_colour(palette::outcome(node.outcome)),
            svg_text(lines, x + PADDING, top + PADDING)
        )
    });
    let caption = caption(tree);
    let [caption_width, caption_height] = text_size(&caption);
    let top = caption_height + 2.0 * MARGIN;
    let (width, height) = (width.max(caption_width) + 2.0 * MARGIN, top + height + MARGIN);
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\" \
         font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" font-size=\"12\" fill=\"{}\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}\n<g transform=\"translate({MARGIN} {top})\">\n{}</g>\n</svg>\n",
        css_colour(palette::INK),
        svg_text(&caption, MARGIN, MARGIN),
        edges.chain(nodes).collect::<String>()
    ))
}
