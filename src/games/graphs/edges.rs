//! Reading an edge list: `from,to[,player][,result]`.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::Entry;
use unicode_normalization::UnicodeNormalization;

use super::layouts::EdgeTable;
use super::spellings;
use crate::game::BoardResult;
use crate::games::arguments::Arguments;
use crate::support::error::{Error, Result};
use crate::support::io::csv_reader::Record;
use crate::support::io::source::{Place, Source};
use crate::support::text;

const LARGEST_FILE: u64 = 32 << 20;
const LONGEST_NAME: usize = 200;

pub(super) struct EdgeList {
    source: Source,
    /// By [`key`], in the order of first mention.
    pub(super) nodes: IndexMap<String, Node>,
    pub(super) edges: Vec<Edge>,
    /// The first row whose `type` says that its edge has no direction.
    pub(super) undirected: Option<Range<usize>>,
}

pub(super) struct Node {
    pub(super) name: String,
    /// The row that first names it.
    pub(super) row: Range<usize>,
    /// How the game ends on arriving here, and the row that says so.
    pub(super) result: Option<(BoardResult, Range<usize>)>,
}

pub(super) struct Edge {
    pub(super) from: usize,
    pub(super) to: usize,
    /// Whether Player 1 and Player 2 may use it.
    pub(super) movers: [bool; 2],
    pub(super) row: Range<usize>,
}

impl EdgeList {
    /// What `build` makes of the file that a game's first argument names.
    pub(super) fn read<T: Send + Sync + 'static>(
        arguments: &Arguments<'_>,
        build: impl FnOnce(Self) -> Result<T>,
    ) -> Result<Arc<T>> {
        let (path, named_at) = (arguments.path(0)?, arguments.values[0].1);
        let parse = |source| Self::parse(source, &named_at.source);
        let read = || Source::read(&path, LARGEST_FILE).and_then(parse).and_then(build);
        named_at.source.read_once(&path, read).map_err(|error| error.at(named_at))
    }

    fn parse(source: Source, named_in: &Source) -> Result<Self> {
        let EdgeTable { sheet, ends, has_weights } = EdgeTable::of(&source)?;
        if has_weights {
            let file = Path::new(source.name()).file_name().unwrap_or_default().display();
            named_in.warn(format!("{file}: the `weight` of an edge plays no part in the game"));
        }
        let (mut uses_w, mut uses_r) = (false, false);
        if sheet.has("result") {
            sheet.each_row(|row| {
                uses_w |= row.text("result").eq_ignore_ascii_case("w");
                uses_r |= row.text("result").eq_ignore_ascii_case("r");
                Ok(())
            })?;
        }
        let mut list = Self {
            source: source.clone(),
            nodes: IndexMap::new(),
            edges: Vec::new(),
            undirected: None,
        };
        sheet.each_row(|row| list.add(row, ends, spellings::meaning_of_l(uses_w, uses_r)))?;
        if list.edges.is_empty() {
            return Err(Error::input(format!("{} lists no edges", source.name())));
        }
        Ok(list)
    }

    fn add(
        &mut self,
        row: &Record<'_>,
        [from, to]: [&str; 2],
        meaning_of_l: Option<BoardResult>,
    ) -> Result<()> {
        let result = read_result(row, meaning_of_l)?;
        let from = self.node(row, from)?;
        // A row such as `leaf,,win` gives a result without an edge.
        if let Some(result) = result.filter(|_| row.text(to).is_empty()) {
            return self.decide(from, result, row);
        }
        let to = self.node(row, to)?;
        if row.text("type").eq_ignore_ascii_case("undirected") {
            self.undirected.get_or_insert(row.place().span);
        }
        let movers = spellings::movers(&spellings::tidy(row.text("player"))).ok_or_else(|| {
            let error =
                row.place_of("player").error(format!("unknown player `{}`", row.text("player")));
            error.with_help(spellings::PLAYERS_HELP)
        })?;
        self.edges.push(Edge { from, to, movers, row: row.place().span });
        result.map_or(Ok(()), |result| self.decide(to, result, row))
    }

    fn node(&mut self, row: &Record<'_>, column: &str) -> Result<usize> {
        let name = row.text(column);
        if name.is_empty() {
            return Err(row.error(format!("the row has no `{column}`")));
        }
        if name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
            let cause =
                format!("a node's name must be at most {LONGEST_NAME} printable characters");
            return Err(row.place_of(column).error(cause));
        }
        match self.nodes.entry(key(name)) {
            Entry::Occupied(known)
                if known.get().name == name || known.get().name.nfkc().eq(name.nfkc()) =>
            {
                Ok(known.index())
            }
            Entry::Occupied(known) => {
                let cause =
                    format!("`{name}` and `{}` differ only in letter case", known.get().name);
                let help =
                    "spell one node the same way throughout, and give two nodes different names";
                Err(row.place_of(column).error(cause).with_help(help))
            }
            Entry::Vacant(new) => {
                let node = Node { name: name.to_owned(), row: row.place().span, result: None };
                Ok(new.insert_entry(node).index())
            }
        }
    }

    fn decide(&mut self, node: usize, result: BoardResult, row: &Record<'_>) -> Result<()> {
        let (known, given_at) =
            self.nodes[node].result.get_or_insert((result, row.place().span)).clone();
        if known == result {
            return Ok(());
        }
        let (name, line) = (self.name(node), self.place(&given_at).line_and_column().0);
        let error =
            row.place_of("result").error(format!("`{name}` has another result on line {line}"));
        Err(error.with_help("a result belongs to the node in `to`; use one node for each result"))
    }

    pub(super) fn name(&self, node: usize) -> &str {
        &self.nodes[node].name
    }

    pub(super) fn place(&self, row: &Range<usize>) -> Place {
        self.source.place(row.clone())
    }

    pub(super) fn into_names(self) -> Vec<String> {
        self.nodes.into_values().map(|node| node.name).collect()
    }
}

/// The index of the node with this name, in any letter case.
pub(super) fn find_node(names: &[String], name: &str) -> Result<usize> {
    let (exact, wanted) = (names.iter().position(|known| known == name), key(name));
    exact.or_else(|| names.iter().position(|known| key(known) == wanted)).ok_or_else(|| {
        let help = text::suggest(name, names.iter().take(50).map(String::as_str));
        Error::input(format!("the graph has no node `{name}`")).with_help(help)
    })
}

/// A name in lower case, with one spelling for each accent and width of letter.
fn key(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    name.nfkc().flat_map(char::to_lowercase).collect()
}

fn read_result(row: &Record<'_>, meaning_of_l: Option<BoardResult>) -> Result<Option<BoardResult>> {
    let written = row.text("result");
    let (result, cause) = match spellings::tidy(written).as_str() {
        "" => return Ok(None),
        "l" => (meaning_of_l, "could mean a loss or a win for Left"),
        tidy => (spellings::result(tidy), "is unknown"),
    };
    result.map(Some).ok_or_else(|| {
        let error = row.place_of("result").error(format!("the result `{written}` {cause}"));
        error.with_help(spellings::RESULTS_HELP)
    })
}
