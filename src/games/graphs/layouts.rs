//! Finding the two ends of each edge, in the layouts that other programs write.

use super::extras::{Extras, check_other_columns};
use crate::support::error::{Error, Result};
use crate::support::io::csv_reader::CsvReader;
use crate::support::io::source::Source;

pub(super) const OPTIONAL: [&str; 2] = ["player", "result"];
/// Ours, then those of Gephi, networkx and pandas, and of SNAP.
const HEADINGS: [[&str; 2]; 7] = [
    ["from", "to"],
    ["source", "target"],
    ["fromnodeid", "tonodeid"],
    ["source", "destination"],
    ["src", "dst"],
    ["parent", "child"],
    ["node1", "node2"],
];
/// How each format begins, or a mark that it has near its start.
const OTHER_FORMATS: [(&str, &str); 9] = [
    ("<graphml", "GraphML"),
    ("<gexf", "GEXF"),
    ("digraph", "Graphviz DOT"),
    ("strict graph", "Graphviz DOT"),
    ("graph [", "GML"),
    ("graph ", "Graphviz DOT"),
    ("graph{", "Graphviz DOT"),
    ("*vertices", "Pajek"),
    ("{", "JSON"),
];
const USAGE: &str = "write a CSV file with the header `from,to` and an edge in each row";

/// A file's table, and the names of its two columns of nodes.
pub(super) struct EdgeTable<'a> {
    pub(super) sheet: CsvReader<'a>,
    pub(super) ends: [&'static str; 2],
    /// Whether its edges have weights, which no game uses.
    pub(super) has_weights: bool,
}

impl<'a> EdgeTable<'a> {
    pub(super) fn of(source: &'a Source) -> Result<Self> {
        // pandas numbers the columns that have no names, after that of its index.
        let numbered = source.text().starts_with(",0,1\n").then_some(["0", "1"]);
        let with_header = |ends: [&'static str; 2]| {
            CsvReader::open(source, &ends, &OPTIONAL).map(|sheet| (sheet, ends))
        };
        let has_both = |ends: &[&'static str; 2]| CsvReader::open(source, ends, &[]).is_ok();
        match HEADINGS.into_iter().chain(numbered).find(has_both).map(with_header) {
            Some(found) => found.and_then(Self::named),
            None => {
                refuse_other_formats(source)?;
                let no_header = || with_header(HEADINGS[0]).and_then(Self::named);
                Self::bare(source)?.map_or_else(no_header, Ok)
            }
        }
    }

    fn named((mut sheet, ends): (CsvReader<'a>, [&'static str; 2])) -> Result<Self> {
        let has_weights = check_other_columns(&sheet)?;
        sheet.add_column("type");
        Ok(Self { sheet, ends, has_weights })
    }

    /// A list without a header. `None` if its first line looks like one.
    fn bare(source: &'a Source) -> Result<Option<Self>> {
        let lines = || source.text().split_inclusive('\n');
        let is_comment = |line: &&str| line.trim().is_empty() || line.starts_with(['#', '%']);
        let start: usize = lines().take_while(is_comment).map(str::len).sum();
        let Some(first) = lines().find(|line| !is_comment(line)) else { return Ok(None) };
        let names = first.split('{').next().unwrap_or(first);
        let separator = b"\t,;| ".iter().find(|&&byte| names.trim().contains(char::from(byte)));
        let Some(&separator) = separator else { return Ok(None) };
        let sheet = CsvReader::without_header(source, start, separator, &HEADINGS[0]);
        let (mut opening, mut recurs, mut extras) =
            (None::<[String; 2]>, [false; 2], Extras::default());
        sheet.each_row(|row| {
            let ends = HEADINGS[0].map(|end| row.text(end));
            if ends.iter().any(|name| name.matches('(').count() != name.matches(')').count()) {
                return Err(row.error("a node's name holds the separator").with_help(USAGE));
            }
            match &opening {
                Some(opening) => {
                    recurs = [0, 1].map(|end| recurs[end] || ends.contains(&&*opening[end]))
                }
                None => opening = Some(ends.map(str::to_owned)),
            }
            extras.add(row);
            Ok(())
        })?;
        let is_numbered = opening.iter().flatten().all(|name| name.parse::<u64>().is_ok());
        if recurs == [false; 2] && !is_numbered {
            return Ok(None);
        }
        let has_weights = extras.check(separator)?;
        if source.text().starts_with("0,1\n") && !recurs[0] {
            let error = source
                .place(0..3)
                .error("`0,1` could be an edge, or number the columns as pandas does");
            return Err(error.with_help(
                "write `from,to` above it if it is an edge, and otherwise in its place",
            ));
        }
        Ok(Some(Self { sheet, ends: HEADINGS[0], has_weights }))
    }
}

fn refuse_other_formats(source: &Source) -> Result<()> {
    let lines = source.text().lines().take(20).map(|line| line.trim().to_lowercase());
    let lines: Vec<_> = lines.map(|line| line.replace("strict digraph", "digraph")).collect();
    let is_marked = |mark: &str| {
        lines
            .iter()
            .any(|line| line.starts_with(mark) || mark.starts_with('<') && line.contains(mark))
    };
    let format = OTHER_FORMATS.iter().find(|(mark, _)| is_marked(mark)).map(|&(_, name)| name);
    match format.or(is_marked("%%matrixmarket").then_some("Matrix Market")) {
        Some(format) => {
            Err(Error::input(format!("{} is a {format} file, not an edge list", source.name()))
                .with_help(format!("{USAGE}; networkx and Gephi can export one")))
        }
        None => Ok(()),
    }
}
