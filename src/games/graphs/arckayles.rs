//! Arc Kayles: a move takes an edge of a graph, with both of its ends.

use super::diagrams;
use super::edges::{self, EdgeList};
use crate::game::diagram::{Ink, Shape};
use crate::game::{Board, Diagram, Layout, MoveCode, Observable, Player, Rules, Size, Splitting};
use crate::games::arguments::Arguments;
use crate::games::boards::grid::{self, Cells, MOST_CELLS};
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};

pub(crate) const ARCKAYLES: Entry = Entry {
    name: "arckayles",
    forms: &["arckayles(\"file.csv\")"],
    rules: "Take an edge of an undirected graph, with its two ends and all of their edges. The last \
            move wins. The file has the columns from,to and may have player (1, 2 or both).",
    examples: &["arckayles(\"data/graphs/house.csv\")"],
    heap: None,
    files: &[0],
    build: &build,
};

fn build(arguments: &Arguments<'_>) -> Result<Board> {
    arguments.count(&[1])?;
    Ok(Board::clone(&*EdgeList::read(arguments, board)?))
}

fn board(list: EdgeList) -> Result<Board> {
    if let Some((_, node)) = list.nodes.get_index(MOST_CELLS) {
        let cause = format!("{} nodes are over the limit of {MOST_CELLS}", list.nodes.len());
        return Err(list.place(&node.row).error(cause));
    }
    if let Some((_, row)) = list.nodes.values().find_map(|node| node.result.as_ref()) {
        return Err(list.place(row).error("Arc Kayles has no results: the last move wins"));
    }
    let mut neighbours = vec![[0; 2]; list.nodes.len()];
    for edge in &list.edges {
        if edge.from == edge.to {
            let cause = format!("the edge joins `{}` to itself", list.name(edge.from));
            return Err(list.place(&edge.row).error(cause));
        }
        for side in (0..2).filter(|&side| edge.movers[side]) {
            neighbours[edge.from][side] |= 1 << edge.to;
            neighbours[edge.to][side] |= 1 << edge.from;
        }
    }
    let edges = list.edges.iter().map(|edge| 1 << edge.from | 1 << edge.to).collect();
    Ok(Board::new("arckayles", ArcKayles { neighbours, edges, names: list.into_names() }))
}

/// The state is the set of nodes that still have an edge.
struct ArcKayles {
    names: Vec<String>,
    /// By node and player.
    neighbours: Vec<[Cells; 2]>,
    /// The two ends of each.
    edges: Vec<Cells>,
}

fn ends(code: MoveCode) -> [usize; 2] {
    [code as usize >> 8, code as usize & 0xff]
}

impl ArcKayles {
    /// The nodes that an edge of either player joins to one of `nodes`.
    fn around(&self, nodes: Cells) -> Cells {
        grid::each(nodes).flat_map(|node| self.neighbours[node]).fold(0, |all, some| all | some)
    }

    /// A node's name, in quotes unless it is one plain word, so that names never run together.
    fn label(&self, node: usize) -> String {
        let name = &self.names[node];
        let plain = name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if plain { name.clone() } else { format!("'{}'", name.replace('\'', "''")) }
    }
}

impl Rules for ArcKayles {
    type State = Cells;

    fn start(&self) -> Cells {
        Cells::MAX >> (MOST_CELLS - self.names.len())
    }

    fn moves(&self, nodes: &Cells, player: Player, moves: &mut Vec<MoveCode>) {
        for from in grid::each(*nodes) {
            let later = self.neighbours[from][player.index()] & nodes & Cells::MAX << from;
            moves.extend(grid::each(later).map(|to| (from << 8 | to) as MoveCode));
        }
    }

    fn play(&self, nodes: &Cells, _: Player, code: MoveCode) -> Cells {
        let [from, to] = ends(code);
        let left = nodes & !(1 << from | 1 << to);
        left & self.around(left)
    }

    fn can_move(&self, nodes: &Cells, player: Player, _: &mut Vec<MoveCode>) -> bool {
        grid::each(*nodes).any(|node| self.neighbours[node][player.index()] & nodes != 0)
    }

    fn spell(&self, nodes: &Cells) -> String {
        let names: Vec<String> = grid::each(*nodes).map(|node| self.label(node)).collect();
        if names.is_empty() { "no edges".to_owned() } else { format!("nodes {}", names.join(" ")) }
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        let text = text.to_lowercase();
        let listed = text.strip_prefix("nodes").or(text.strip_prefix("no edges"));
        let listed = listed.ok_or_else(|| Error::input("expected `nodes` and their names"))?;
        let (mut nodes, mut quoted) = (0, false);
        let is_gap = |c| {
            quoted ^= c == '\'';
            c == ' ' && !quoted
        };
        for label in listed.split(is_gap).filter(|label| !label.is_empty()) {
            let inner = label.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
            nodes |=
                1 << edges::find_node(&self.names, &inner.unwrap_or(label).replace("''", "'"))?;
        }
        Ok(nodes & self.around(nodes))
    }

    /// Each node with its later neighbours; an edge of one player's has that player after it.
    fn draw(&self, nodes: &Cells) -> Vec<String> {
        let line = |from: usize| {
            let sides = self.neighbours[from].map(|side| side & nodes & Cells::MAX << from);
            let edge = |to: usize| match sides.map(|side| side >> to & 1) {
                [1, 0] => format!(" {}(P1)", self.label(to)),
                [0, 1] => format!(" {}(P2)", self.label(to)),
                _ => format!(" {}", self.label(to)),
            };
            let edges: String = grid::each(sides[0] | sides[1]).map(edge).collect();
            (!edges.is_empty()).then(|| format!("{} -{edges}", self.label(from)))
        };
        if *nodes == 0 {
            vec![self.spell(nodes)]
        } else {
            grid::each(*nodes).filter_map(line).collect()
        }
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        if self.names.len() > diagrams::MOST_NODES {
            return None;
        }
        let (mut diagram, points) = diagrams::circle(self.names.len());
        for from in grid::each(*state) {
            let sides = self.neighbours[from].map(|side| side & state & Cells::MAX << from);
            for to in grid::each(sides[0] | sides[1]) {
                let ink = match sides.map(|side| side >> to & 1 == 1) {
                    [true, true] => Ink::Muted,
                    [_, is_seconds] => Ink::Of(Player::BOTH[usize::from(is_seconds)]),
                };
                diagram.fill(points[from], Shape::Line(points[to], 0.07), ink);
            }
        }
        for (node, &at) in points.iter().enumerate() {
            let fill = if state >> node & 1 == 1 { Ink::DarkWood } else { Ink::White };
            diagrams::draw_node(&mut diagram, at, &self.names[node], fill);
            diagram.place(&self.names[node], at, [1.0; 2]);
        }
        Some(diagram.with_moves((self, state, player), |_, code, _| ends(code)))
    }

    fn move_name(&self, _: &Cells, _: Player, code: MoveCode) -> String {
        format!("take {}", ends(code).map(|node| self.label(node)).join("-"))
    }

    /// From the length of one game, fitted to paths. A denser graph with games as long has more.
    fn size_estimate(&self, &nodes: &Self::State) -> Size {
        let edges = || self.edges.iter().filter(|&ends| ends & !nodes == 0);
        let matched = edges()
            .fold(0, |taken: Cells, ends| if taken & ends == 0 { taken | ends } else { taken });
        Size::new(1.55_f64.powi(matched.count_ones() as i32), edges().count() as f64 / 4.0)
    }

    fn as_splitting(&self) -> Option<&dyn Splitting<State = Self::State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

impl Splitting for ArcKayles {
    fn split(&self, &nodes: &Cells, parts: &mut Vec<Cells>) {
        parts.extend(grid::components(nodes, |nodes| self.around(nodes)));
    }
}

/// The cells are the nodes and the actions the edges, both in the order of the file.
impl Observable for ArcKayles {
    fn layout(&self, _: &Self::State) -> Layout {
        Layout::new(1, self.names.len(), 1)
    }

    fn observe(&self, nodes: &Self::State, _: Player, _: Layout, cells: &mut [u8]) {
        grid::each(*nodes).for_each(|node| cells[node] = 1);
    }

    fn action_count(&self, _: &Self::State) -> u64 {
        self.edges.len() as u64
    }

    fn actions(
        &self,
        _: &Self::State,
        _: Player,
        _: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        let joined = |&code| ends(code).into_iter().fold(0, |both: Cells, end| both | 1 << end);
        let edge = |both| self.edges.iter().position(|&edge| edge == both);
        actions.extend(moves.iter().map(joined).filter_map(edge));
    }
}
