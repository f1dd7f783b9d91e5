//! Nodes in the notation.

use rustc_hash::FxHashMap;

use crate::game::Player;
use crate::games::CHAIN;
use crate::games::operators::dag::{Dag, Target};
use crate::games::operators::result::NamedResult;
use crate::theory::dag::{GameDag, GameEdge, GameNode};

/// A board is written with braces up to these, and otherwise as a list of its positions.
const LONGEST: usize = 1000;
const DEEPEST: usize = 30;

/// A position, from the names of Left's options, and Right's unless they are the same. Nim heaps
/// and Take-Away go by their names, which stand for these very trees.
pub(crate) fn braces(left: &[&str], right: Option<&[&str]>) -> String {
    if let Some(right) = right {
        return format!("{{{}|{}}}", left.join(", "), right.join(", "));
    }
    let nimber = |size: usize| match size {
        0 => "0".to_owned(),
        1 => "*".to_owned(),
        _ => format!("*{size}"),
    };
    let chain =
        |name: &str| name.strip_prefix(CHAIN)?.strip_prefix('(')?.strip_suffix(')')?.parse().ok();
    let length: Option<usize> = match left {
        ["*"] => Some(1),
        [only] => chain(only),
        _ => None,
    };
    match length {
        Some(length) => format!("{CHAIN}({})", length + 1),
        None if left.iter().enumerate().all(|(size, name)| *name == nimber(size)) => {
            nimber(left.len())
        }
        None => format!("{{{}}}", left.join(", ")),
    }
}

/// One board, which plays the same under both endings.
pub(crate) fn board(dag: &GameDag, root: GameNode) -> String {
    let nodes = dag.reachable(&[root]).split_off(1);
    if nodes.is_empty() {
        return NamedResult::Draw.name().to_owned();
    }
    in_braces(dag, &nodes).unwrap_or_else(|| as_list(dag, &nodes).name())
}

/// The rules of some open nodes, which are sorted and include their options.
pub(crate) fn as_list(dag: &GameDag, nodes: &[GameNode]) -> Dag {
    let target = |edge: &GameEdge| {
        nodes.binary_search(&edge.to).map_or(Target::Result(result(edge)), Target::Position)
    };
    let position = |&node: &GameNode| {
        Player::BOTH.map(|player| dag.options(node, player).iter().map(target).collect())
    };
    Dag::new(nodes.iter().map(position).collect())
}

fn result(end: &GameEdge) -> NamedResult {
    NamedResult::of_gain(end.gain.into())
}

/// The last of the nodes; `None` if that would be too long.
fn in_braces(dag: &GameDag, nodes: &[GameNode]) -> Option<String> {
    let edges = || {
        let sides = nodes.iter().flat_map(|&node| Player::BOTH.map(|player| (node, player)));
        sides
            .flat_map(|(node, player)| dag.options(node, player).iter().map(move |it| (it, player)))
    };
    // The ending `blocked` would finish such a board early, unless it names a result.
    let can_block = edges().any(|(edge, player)| {
        edge.to != GameNode::FINISHED && dag.options(edge.to, player.opponent()).is_empty()
    });
    let is_misere =
        !can_block && edges().all(|(edge, _)| edge.to != GameNode::FINISHED || edge.gain < 0);
    let mut names = FxHashMap::<_, (String, usize)>::default();
    for &node in nodes {
        let name = |edge: &GameEdge| match names.get(&edge.to) {
            Some((name, depth)) => (name.as_str(), *depth),
            None if is_misere || edge.gain > 0 && !can_block => ("0", 0),
            None => (result(edge).name(), 0),
        };
        let depth = dag.lists(node).flatten().map(|edge| name(edge).1).max().unwrap_or(0);
        let sides = Vec::from_iter(dag.lists(node).map(|edges| {
            let mut side = Vec::from_iter(edges.iter().map(|edge| name(edge).0));
            // So the text does not depend on the order in which the nodes were made.
            side.sort_unstable_by_key(|&name| {
                (name.starts_with('{'), name != "0", name.len(), name)
            });
            side
        }));
        let written = braces(&sides[0], sides.get(1).map(Vec::as_slice));
        if written.len() > LONGEST || depth == DEEPEST {
            return None;
        }
        let depth = if written.starts_with('{') { depth + 1 } else { 0 };
        names.insert(node, (written, depth));
    }
    let (name, _) = names.remove(nodes.last()?)?;
    Some(if is_misere { format!("misere({name})") } else { name })
}

/// Boards side by side. With none, that is a game which is drawn before it begins.
pub(crate) fn boards(dag: &GameDag, nodes: &[GameNode]) -> String {
    combination(nodes.iter().map(|&node| board(dag, node)))
}

/// The same for boards that have names.
pub(crate) fn combination(names: impl IntoIterator<Item = String>) -> String {
    let mut counts = indexmap::IndexMap::<_, usize>::new();
    names.into_iter().for_each(|name| *counts.entry(name).or_default() += 1);
    let parts = Vec::from_iter(counts.into_iter().map(|(name, count)| match count {
        1 => name,
        _ => format!("copies({name}, {count})"),
    }));
    if parts.is_empty() { NamedResult::Draw.name().to_owned() } else { parts.join(" & ") }
}
