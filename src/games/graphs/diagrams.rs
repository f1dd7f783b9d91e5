//! Diagrams of graphs, with their nodes round a circle.

use crate::game::Diagram;
use crate::game::diagram::{Ink, Point, Shape, on_a_circle};

pub(super) const MOST_NODES: usize = 24;
pub(super) const NODE: f32 = 0.3;
/// A longer name is cut short.
const MOST_LETTERS: usize = 10;

/// An empty diagram, and where each of so many nodes lies in it.
pub(super) fn circle(count: usize) -> (Diagram, Vec<Point>) {
    let radius = (0.32 * count as f32).max(1.3);
    let middle = [radius + 1.0, radius + 0.9];
    let points = (0..count).map(|node| on_a_circle(middle, radius, node, count)).collect();
    (Diagram::new(middle.map(|half| 2.0 * half)), points)
}

pub(super) fn draw_node(diagram: &mut Diagram, at @ [x, y]: Point, name: &str, fill: Ink) {
    diagram.outlined(at, Shape::Disc(NODE), fill, Ink::Black);
    let cut = name.chars().nth(MOST_LETTERS).map(|_| '…');
    // Edges run inside the circle, so the name goes outside.
    let outside = if y < diagram.size[1] / 2.0 { y - 0.7 } else { y + 0.6 };
    diagram.label([x, outside], String::from_iter(name.chars().take(MOST_LETTERS).chain(cut)));
}

/// From one node to the rim of another.
pub(super) fn draw_arrow(diagram: &mut Diagram, from: Point, to: Point, ink: Ink) {
    let [across, down] = [to[0] - from[0], to[1] - from[1]];
    let length = across.hypot(down).max(f32::EPSILON);
    let before = |back: f32, aside: f32| {
        [
            to[0] - (back * across + aside * down) / length,
            to[1] - (back * down - aside * across) / length,
        ]
    };
    for start in [from, before(NODE + 0.25, 0.11), before(NODE + 0.25, -0.11)] {
        diagram.fill(start, Shape::Line(before(NODE, 0.0), 0.04), ink);
    }
}
