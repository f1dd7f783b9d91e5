//! A token on a graph, which may be a win-lose-draw tree, or may have cycles.

use std::sync::Arc;

use indexmap::IndexSet;

use super::cycles;
use super::diagrams;
use super::edges::{self, Edge, EdgeList};
use crate::game::diagram::Ink;
use crate::game::{Board, BoardResult, Diagram, MoveCode, Player, Rules, Scoring, Size};
use crate::games::arguments::{Argument, Arguments};
use crate::games::catalogue::Entry;
use crate::support::error::Result;

pub(crate) const GRAPH: Entry = Entry {
    name: "graph",
    forms: &["graph(\"file.csv\")", "graph(\"file.csv\", \"start\")"],
    rules: "Move a token along an edge of an acyclic graph. The file has the columns from,to and may \
            have player (1, 2 or both) and result (N, P or D, on arriving at `to`). Without results \
            the last move wins. The token starts on the one node that no edge leads to, or on the \
            node named.",
    examples: &["graph(\"data/graphs/diamond.csv\")", "graph(\"data/graphs/tree.csv\")"],
    heap: None,
    files: &[0],
    build: &|arguments| build(arguments, false),
};

pub(crate) const LOOPY: Entry = Entry {
    name: "loopy",
    forms: &["loopy(\"file.csv\")", "loopy(\"file.csv\", \"start\")"],
    rules: "As `graph`, but there may be cycles, and endless play is a draw. The start must be named, \
            unless one node has no edge into it and leads to all the others.",
    examples: &["loopy(\"data/graphs/roundabout.csv\")"],
    heap: None,
    files: &[0],
    build: &|arguments| build(arguments, true),
};

fn build(arguments: &Arguments<'_>, allows_cycles: bool) -> Result<Board> {
    arguments.count(&[1, 2])?;
    let graph = EdgeList::read(arguments, graph)?;
    if !allows_cycles {
        graph.acyclic.clone()?;
    }
    let start = match arguments.get(1) {
        None => graph.only_source.clone()?,
        Some(_) => named_start(&graph.names, arguments)?,
    };
    Ok(Board::new("graph", Token { start, graph }))
}

fn graph(mut list: EdgeList) -> Result<Graph> {
    if let Some(row) = &list.undirected {
        let error =
            list.place(row).error("the edge is undirected, so a token could move to and fro");
        return Err(error.with_help("give each edge a direction, or play `arckayles` on the file"));
    }
    list.edges.sort_unstable_by_key(|edge| (edge.from, edge.to, edge.row.start));
    let mut exits: Vec<&[Edge]> = vec![&[]; list.nodes.len()];
    for edges in list.edges.chunk_by(|a, b| a.from == b.from) {
        exits[edges[0].from] = edges;
    }
    let (acyclic, scoring) = (refuse_cycles(&list, &exits), check_results(&list, &exits)?);
    let only_source = only_source(&list, &exits);
    let (mut targets, mut bounds) = (Vec::new(), vec![0]);
    for edges in exits {
        for player in Player::BOTH {
            let parallel = edges.chunk_by(|a, b| a.to == b.to);
            let open =
                parallel.filter(|edges| edges.iter().any(|edge| edge.movers[player.index()]));
            targets.extend(open.map(|edges| edges[0].to as u32));
            bounds.push(targets.len());
        }
    }
    let results =
        list.nodes.values().map(|node| node.result.as_ref().map(|found| found.0)).collect();
    let states = list.nodes.len() as f64;
    let size = Size::new(states, list.edges.len() as f64 / states);
    Ok(Graph {
        acyclic,
        only_source,
        targets,
        bounds,
        results,
        scoring,
        size,
        names: list.into_names(),
    })
}

fn refuse_cycles(list: &EdgeList, exits: &[&[Edge]]) -> Result<()> {
    let Some(cycle) = cycles::find(exits.len(), |node| exits[node].iter().map(|edge| edge.to))
    else {
        return Ok(());
    };
    let (from, to) = (cycle[cycle.len() - 1], cycle[0]);
    let closing = &exits[from][exits[from].partition_point(|edge| edge.to < to)];
    let cause = format!("the graph has a cycle: {}", cycles::show(&cycle, |node| list.name(node)));
    let error = list.place(&closing.row).error(cause);
    Err(error.with_help("remove one of these edges, or play `loopy` on the file"))
}

/// A file with results needs one exactly where the token can go no further.
fn check_results(list: &EdgeList, exits: &[&[Edge]]) -> Result<Scoring> {
    if list.nodes.values().all(|node| node.result.is_none()) {
        return Ok(Scoring::LastMove);
    }
    for (node, exits) in list.nodes.values().zip(exits) {
        match (&node.result, exits.first()) {
            (Some((_, row)), Some(edge)) => {
                let line = list.place(&edge.row).line_and_column().0;
                let cause =
                    format!("`{}` has a result, but a move leaves it on line {line}", node.name);
                return Err(list
                    .place(row)
                    .error(cause)
                    .with_help("a result ends the game at the node in `to`"));
            }
            (None, None) => {
                let cause = format!("the game ends at `{}`, which has no result", node.name);
                let help = "give every end a result, or none if the last move wins";
                return Err(list.place(&node.row).error(cause).with_help(help));
            }
            _ => {}
        }
    }
    Ok(Scoring::Declared)
}

/// The one node that no edge leads to, if it leads to all the others.
fn only_source(list: &EdgeList, exits: &[&[Edge]]) -> Result<usize> {
    let mut entered = vec![false; exits.len()];
    list.edges.iter().for_each(|edge| entered[edge.to] = true);
    let mut sources = (0..exits.len()).filter(|&node| !entered[node] || exits.len() == 1);
    let unclear = |cause: String, shown: usize, named: usize| {
        let error =
            list.place(&list.nodes[shown].row).error(format!("{cause}, so the start is not clear"));
        let example = format!("(\"file.csv\", \"{}\")", list.name(named));
        Err(error.with_help(format!(
            "name the start after the file, as in {example}, or mend a mistyped node"
        )))
    };
    let Some(first) = sources.next() else {
        return unclear("an edge leads to every node".to_owned(), 0, 0);
    };
    let one = list.name(first);
    if let Some(second) = sources.next() {
        return unclear(
            format!("no edge leads to `{one}` or to `{}`", list.name(second)),
            second,
            first,
        );
    }
    let (mut reached, mut pending) = (vec![false; exits.len()], vec![first]);
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            pending.extend(exits[node].iter().map(|edge| edge.to));
        }
    }
    match reached.iter().position(|reached| !reached) {
        Some(node) => {
            unclear(format!("no path leads from `{one}` to `{}`", list.name(node)), node, node)
        }
        None => Ok(first),
    }
}

fn named_start(names: &[String], arguments: &Arguments<'_>) -> Result<usize> {
    let name = match arguments.get(1) {
        Some(Argument::Number(number)) => number.to_string(),
        _ => arguments.text(1, "the name of a node")?.trim().to_owned(),
    };
    edges::find_node(names, &name).map_err(|error| error.at(arguments.values[1].1))
}

/// A state is the node that the token is on, and a move the node that it goes to.
struct Token {
    start: usize,
    graph: Arc<Graph>,
}

struct Graph {
    acyclic: Result<()>,
    only_source: Result<usize>,
    names: Vec<String>,
    targets: Vec<u32>,
    /// Player `p`'s targets from node `n` lie between entries `2n + p` and `2n + p + 1`.
    bounds: Vec<usize>,
    results: Vec<Option<BoardResult>>,
    scoring: Scoring,
    size: Size,
}

impl Graph {
    fn targets(&self, node: usize, player: Player) -> &[u32] {
        let at = 2 * node + player.index();
        &self.targets[self.bounds[at]..self.bounds[at + 1]]
    }
}

impl Rules for Token {
    type State = usize;

    fn start(&self) -> usize {
        self.start
    }

    fn moves(&self, &node: &usize, player: Player, moves: &mut Vec<MoveCode>) {
        moves.extend(self.graph.targets(node, player).iter().copied().map(MoveCode::from));
    }

    fn play(&self, _: &usize, _: Player, target: MoveCode) -> usize {
        target as usize
    }

    fn scoring(&self) -> Scoring {
        self.graph.scoring
    }

    fn result(&self, &node: &usize, _: Player) -> Option<BoardResult> {
        self.graph.results[node]
    }

    fn can_loop(&self) -> bool {
        self.graph.acyclic.is_err()
    }

    fn can_move(&self, &node: &usize, player: Player, _: &mut Vec<MoveCode>) -> bool {
        !self.graph.targets(node, player).is_empty()
    }

    fn spell(&self, &node: &usize) -> String {
        self.graph.names[node].clone()
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        edges::find_node(&self.graph.names, text)
    }

    fn draw(&self, &node: &usize) -> Vec<String> {
        vec![format!("at {}", self.graph.names[node])]
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let graph = &self.graph;
        let targets = |node, player| graph.targets(node, player).iter().map(|&to| to as usize);
        // Of a large graph, only the moves from here are shown.
        let nodes = match graph.names.len() <= diagrams::MOST_NODES {
            true => IndexSet::<usize>::from_iter(0..graph.names.len()),
            false => [*state].into_iter().chain(targets(*state, player)).collect(),
        };
        if nodes.len() > diagrams::MOST_NODES {
            return None;
        }
        let (mut diagram, points) = diagrams::circle(nodes.len());
        for ((&node, &from), (&next, &to)) in nodes
            .iter()
            .zip(&points)
            .flat_map(|from| nodes.iter().zip(&points).map(move |to| (from, to)))
        {
            let ink = match Player::BOTH.map(|player| targets(node, player).any(|it| it == next)) {
                [false, false] => continue,
                [true, true] => Ink::Muted,
                [_, is_seconds] => Ink::Of(Player::BOTH[usize::from(is_seconds)]),
            };
            diagrams::draw_arrow(&mut diagram, from, to, ink);
        }
        for (&node, &at) in nodes.iter().zip(&points) {
            let fill = if node == *state { Ink::Black } else { Ink::White };
            diagrams::draw_node(&mut diagram, at, &graph.names[node], fill);
            diagram.place(&graph.names[node], at, [1.0; 2]);
        }
        let place = |_: &Diagram, to, _: &str| nodes.get_index_of(&(to as usize));
        Some(diagram.with_moves((self, state, player), place).with_notes(self.draw(state)))
    }

    fn move_name(&self, _: &usize, _: Player, target: MoveCode) -> String {
        format!("to {}", self.graph.names[target as usize])
    }

    fn size_estimate(&self, _: &Self::State) -> Size {
        self.graph.size
    }
}
