//! Games read from the user's edge lists.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{cgames, fails, json};

/// A folder with one file, and the game `kind` of that file.
pub(super) fn saved(kind: &str, contents: impl AsRef<[u8]>) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.csv");
    std::fs::write(&path, contents).unwrap();
    (folder, format!("{kind}(\"{}\")", path.display()))
}

fn answer(command: &str, kind: &str, contents: impl AsRef<[u8]>) -> Value {
    let (_folder, game) = saved(kind, contents);
    json(&[command, &game])
}

/// Player 1 can go to `a`, where Player 2 picks a win, or to `b`, where Player 2 picks a draw.
fn tree([one, two]: [&str; 2], [win, loss, draw]: [&str; 3]) -> String {
    format!(
        "from,to,player,result\nroot,a,{one},\nroot,b,{one},\na,a1,{two},{win}\na,a2,{two},{loss}\n\
         b,b1,{two},{win}\nb,b2,{two},{draw}\n"
    )
}

#[test]
fn every_spelling_of_a_tree_reads_alike() {
    let clean = tree(["1", "2"], ["N", "P", "D"]);
    let wide: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        tree(["L", "R"], ["win", "loss", "draw"]),
        tree(["left", "Right"], ["1", "−1", "0"]),
        tree(["1.0", "2.00E+00"], ["W", "L", "D"]),
        tree(["Player 1", "P2"], ["L", "R", "tie"]),
        tree(["", "both"], ["+-", "-+", "00"]),
        tree(["1", "2"], ["1", "2", "0"]),
        format!(
            "My tree\r\n\r\n{}",
            clean.replace(',', " ; ").replace('\n', "\r\n").replace("from", "From")
        ),
        "to,from,result\na,root\nb,root\na1,a\na2,a\nb1,b\n,a1,N\n,a2,P\n,b1,D\n".to_owned(),
        clean,
    ];
    for contents in texts.map(String::into_bytes).into_iter().chain([wide]) {
        let solved = answer("solve", "graph", &contents);
        let text = String::from_utf8_lossy(&contents);
        assert_eq!(
            (&solved["outcome"], &solved["best_moves"]),
            (&json!("D"), &json!(["to b"])),
            "{text}"
        );
    }
}

#[test]
fn without_results_the_last_move_wins() {
    assert_eq!(answer("value", "graph", "from,to\n2,1\n2,0\n1,0\n")["value"], "*2");
    assert_eq!(
        answer("value", "graph", "from,to,player\nup,0,1\nup,star,2\nstar,0,\n")["value"],
        "^"
    );
}

#[test]
fn two_encodings_of_an_accent_name_one_node() {
    // A path of two edges is *; two separate edges would be 0.
    assert_eq!(answer("value", "arckayles", "from,to\na,\u{e9}\ne\u{301},b\n")["value"], "*");
}

#[test]
fn the_start_can_be_named() {
    let (_folder, game) = saved("graph", "from,to\na,b\nb,c\nx,c\n");
    fails(&["value", &game], 2, &["`a` or to `x`", "line 4"]);
    assert_eq!(json(&["value", &game.replace(')', ", \"a\")")])["value"], "0");
    assert_eq!(json(&["value", &game.replace(')', ", \"x\")")])["value"], "*");
    fails(&["value", &game.replace(')', ", \"y\")")], 2, &["no node `y`"]);
}

#[test]
fn malformed_files_are_refused_with_the_cause_and_the_line() {
    let star: String = (0..128).map(|leaf| format!("hub,{leaf}\n")).collect();
    for (kind, contents, cause, line) in [
        ("graph", "from,to\ns,a\na,b\nb,c\nc,a\n", "cycle: a -> b -> c -> a", 5),
        ("graph", "from,to\na,a\n", "cycle: a -> a", 2),
        ("graph", "from,to\na,b\nb\n", "no `to`", 3),
        ("graph", "here,there\na,b\nb,c\n", "no column is named `from`", 1),
        ("graph", "a,b,1\nb,c,2\n", "no header to say what follows", 1),
        ("graph", "0,7,8\n1,8,9\n", "no header to say what follows", 1),
        ("graph", "a b c\nb c\nc\n", "no header to say what follows", 1),
        ("graph", "a b {'player': 1}\nb c {}\n", "attribute `player`", 1),
        ("graph", "a b {}\nb c {'mover': 2}\n", "attribute `mover`", 2),
        ("graph", "a b 1\nb c 2\n", "no header to say what follows", 1),
        ("graph", "a b c\nb d c\n", "no header to say what follows", 1),
        ("graph", "from,to,mover,result\ns,w,2,N\ns,l,1,P\n", "column `mover`", 1),
        ("graph", "from,to,winner\na,b,Alice\na,c,Bob\n", "column `winner`", 1),
        ("graph", "from,to,Probability\na,b,0.5\na,c,0.5\n", "column `probability`", 1),
        ("graph", "from,to,label\na,b,L\na,c,R\n", "column `label`", 1),
        ("graph", "from,to,type\na,b,blue\na,c,red\n", "column `type`", 1),
        ("graph", "from,to,\na,b,2\n", "column 3", 1),
        ("graph", "0,1\n1,2\n", "pandas", 1),
        ("loopy", "from,to\na,b\nb,a\nb,c\n", "name the start", 2),
        ("loopy", "from,to\nx,c\na,b\nb,a\nb,c\n", "no path leads from `x` to `a`", 3),
        ("graph", "(0, 0) (0, 1) {}\n", "holds the separator", 1),
        ("graph", "Source,Target,Type\na,b,Undirected\n", "undirected", 2),
        ("graph", "from,to\na,b\nB,c\n", "letter case", 3),
        ("graph", "from,to,player\na,b,3\n", "unknown player `3`", 2),
        ("graph", "from,to,result\na,b,0.5\n", "`0.5` is unknown", 2),
        ("graph", "from,to,result\na,b,L\n", "a loss or a win for Left", 2),
        ("graph", "from,to,result\na,b,N\na,c,\n", "`c`, which has no result", 3),
        ("graph", "from,to,result\na,b,N\nb,c,P\n", "a move leaves it on line 3", 2),
        ("graph", "from,to,result\na,b,N\na,b,P\n", "another result on line 2", 3),
        ("arckayles", "from,to\na,b\nb,b\n", "to itself", 3),
        ("arckayles", "from,to,result\na,b,N\n", "no results", 2),
        ("arckayles", &format!("from,to\n{star}"), "limit of 128", 129),
    ] {
        let (_folder, game) = saved(kind, contents);
        fails(&["solve", &game], 2, &[cause, &format!("game.csv, line {line},")]);
    }
    fails(&["solve", "graph(\"no-such-file.csv\")"], 2, &["cannot read no-such-file.csv"]);
    let (_folder, game) = saved("graph", "from,to\n");
    fails(&["solve", &game], 2, &["lists no edges"]);
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let chain: String = (0..200_001).map(|node| format!("{node},{}\n", node + 1)).collect();
    let (_folder, game) = saved("graph", format!("from,to\n{chain}"));
    assert_eq!(json(&["solve", &game])["outcome"], "N");
    assert_eq!(json(&["value", &game])["value"], "*");
    let (_folder, game) = saved("graph", format!("from,to\n{chain}200001,0\n"));
    fails(&["solve", &game], 2, &["cycle: 0 -> 1", "...", "200001 -> 0"]);
}

#[test]
fn arc_kayles_on_a_path_is_the_octal_game_007() {
    let dawson = json(&["grundy", "0.07", "--up-to", "60"]);
    for nodes in [2, 5, 16, 33, 60] {
        let edges: String = (1..nodes).map(|node| format!("{},{node}\n", node - 1)).collect();
        let value = answer("value", "arckayles", format!("from,to\n{edges}"));
        assert_eq!(value["grundy"], dawson["values"][nodes], "{nodes} nodes");
    }
}

#[test]
fn arc_kayles_on_a_square_with_owned_edges_is_domineering() {
    assert_eq!(
        answer("value", "arckayles", "from,to,player\na,b,1\nb,c,2\nc,d,1\nd,a,2\n")["value"],
        "{1|-1}"
    );
}

#[test]
fn other_programs_edge_lists_are_read_and_what_is_ignored_is_named() {
    // Every way from 1 to 5 takes three moves, so the value is *.
    let edges = [(1, 2), (1, 3), (2, 4), (3, 4), (4, 5)];
    for (header, row, ignored) in [
        ("Source,Target,Type,Id,Label,Weight\n", "A,B,Directed,0,,1", "`weight`"),
        ("from,to,Note on chance,source file\n", "A,B,0.A,mine", ""),
        (",source,target\n", "0,A,B", ""),
        (",0,1\n", "0,A,B", ""),
        ("", "A,B", ""),
        ("", "nA;nB", ""),
        ("", "A B {}", ""),
        ("", "  A   B", ""),
        ("", "A B {'weight': A, 'label': 'red'}", "`weight`"),
        ("", "A,B,0.25", "`weight`"),
        ("# Directed graph: a, b\n# FromNodeId\tToNodeId\n", "A\tB", ""),
        ("% asym unweighted\n", "A B 1", "`weight`"),
    ] {
        let line = |(a, b): (i32, i32)| {
            row.replace('A', &a.to_string()).replace('B', &b.to_string()) + "\r\n"
        };
        let found = answer("value", "graph", header.to_owned() + &edges.map(line).concat());
        let warnings = found["warnings"].as_array().unwrap();
        assert_eq!(
            (&found["value"], warnings.len()),
            (&json!("*"), ignored.len().min(1)),
            "{header}{row}"
        );
        assert!(warnings.iter().all(|warning| warning.as_str().unwrap().contains(ignored)));
    }
}

#[test]
fn other_graph_formats_are_named() {
    for (contents, format) in [
        ("// mine\ndigraph G {\n a -> b;\n}\n", "Graphviz DOT"),
        ("<?xml version='1.0'?><graphml><graph/></graphml>\n", "GraphML"),
        ("graph [\n node [ id 0 ]\n]\n", "GML"),
    ] {
        let (_folder, game) = saved("graph", contents);
        fails(&["solve", &game], 2, &[format, "from,to"]);
    }
}

#[test]
fn a_swept_conjecture_finds_its_files_from_another_folder() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("g.csv"), "from,to\ns,t\nt,end\n").unwrap();
    let run = |arguments: &[&str]| cgames(arguments).current_dir(&folder).assert().success();
    let game = "loopy('g.csv', 's') & cupcake(n)";
    run(&["sweep", game, "--for", "n=1..8", "--out", "margins"]);
    run(&["sweep", "--show", &format!("margin({game})"), "--for", "n=1..8", "--out", "shown"]);
    for out in ["margins", "shown"] {
        let file = folder.path().join(out).join("conjecture.toml");
        assert_eq!(json(&["check", file.to_str().unwrap()])["verdict"], "proved");
    }
}
