//! A game's graph as an indented outline.

use super::Text;
use crate::solver::game_tree::Tree;

/// Lines deeper than this are indented no further.
const MOST_INDENTS: usize = 40;

impl Text for Tree {
    fn text(&self) -> String {
        outline(self)
    }
}

/// Each move under the one before it. A position's moves are listed the first time it is met.
fn outline(tree: &Tree) -> String {
    let mut text = format!(
        "{}: {}\n* a best strategy for {}; + other best moves; - mistakes\n\n",
        tree.title(),
        tree.nodes[0].label().join(", "),
        tree.strategist()
    );
    let mut listed = vec![false; tree.nodes.len()];
    let mut stack = vec![tree.leaving(0)];
    while let Some(untold) = stack.last_mut() {
        let Some(edge) = untold.next().map(|number| &tree.edges[number]) else {
            stack.pop();
            continue;
        };
        let mark = match (edge.strategy, edge.best) {
            (true, _) => '*',
            (_, true) => '+',
            _ => '-',
        };
        let (below, repeated) =
            (tree.leaving(edge.to), std::mem::replace(&mut listed[edge.to], true));
        let (indent, label) = (
            "  ".repeat((stack.len() - 1).min(MOST_INDENTS)),
            tree.nodes[edge.to].label().join(", "),
        );
        let remark = if repeated && !below.is_empty() { " (as above)" } else { "" };
        text += &format!("{indent}{mark} {}: {label}{remark}\n", edge.name);
        if !repeated {
            stack.push(below);
        }
    }
    text
}
