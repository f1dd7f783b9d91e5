//! A module uses only those above it in `lib.rs`, so no learner can reach the solver. And
//! only `games` names a game.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use syn::visit::{self, Visit};

use crate::games::catalogue;

/// Names of games that are general terms too, as in a Nim heap, an octal code or the position graph.
/// `tic` is in the name of a property, the Tic-Tac-Toe Effect.
const GENERAL_TERMS: [&str; 7] =
    ["nim", "subtraction", "octal", "divisors", "graph", "loopy", "tic"];

/// The files of the product in a folder, without its tests.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.file_stem().is_some_and(|name| name != "tests"));
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|file| file.extension().is_some_and(|end| end == "rs")).collect()
}

/// What the code of a file refers to, outside its tests.
#[derive(Default)]
struct Mentions {
    paths: Vec<Vec<String>>,
    /// The paths of `pub use`, which are not among the others.
    exports: Vec<Vec<String>>,
    identifiers: Vec<String>,
    strings: Vec<String>,
    prefix: Vec<String>,
}

impl Mentions {
    fn of(code: &str) -> Self {
        let mut mentions = Self::default();
        mentions.visit_file(&syn::parse_file(code).unwrap());
        mentions
    }

    fn add(&mut self, last: &syn::Ident) {
        self.paths.push([&self.prefix[..], &[last.to_string()]].concat());
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        let first = self.paths.len();
        visit::visit_item_use(self, item);
        if matches!(item.vis, syn::Visibility::Public(_)) {
            self.exports.extend(self.paths.drain(first..));
        }
    }

    fn visit_ident(&mut self, identifier: &syn::Ident) {
        self.identifiers.push(identifier.to_string());
    }

    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_use_path(&mut self, path: &syn::UsePath) {
        self.prefix.push(path.ident.to_string());
        self.visit_use_tree(&path.tree);
        self.prefix.pop();
    }

    fn visit_use_name(&mut self, name: &syn::UseName) {
        self.add(&name.ident);
    }

    fn visit_use_rename(&mut self, name: &syn::UseRename) {
        self.add(&name.ident);
    }

    fn visit_use_glob(&mut self, _: &syn::UseGlob) {
        self.paths.push(self.prefix.clone());
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_lit_str(&mut self, text: &syn::LitStr) {
        self.strings.push(text.value());
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let list = syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
        call.parse_body_with(list).iter().flatten().for_each(|argument| self.visit_expr(argument));
    }
}

/// The module of a file, and the paths from the crate's root that its code refers to.
fn imports(file: &Path, code: &str) -> (Vec<String>, Vec<Vec<String>>) {
    let file = file.with_extension("");
    let parts = file.iter().skip(1).map(|part| part.to_string_lossy().into_owned());
    let own: Vec<_> = parts.filter(|part| part != "mod").collect();
    let from_root =
        |path: Vec<String>| match path.iter().take_while(|&part| part == "super").count() {
            0 => (path[0] == "crate").then(|| path[1..].to_vec()),
            up => Some([&own[..own.len() - up], &path[up..]].concat()),
        };
    let Mentions { mut paths, exports, .. } = Mentions::of(code);
    // A public module may re-export from any other, to keep a path that users know.
    if !include_str!("../lib.rs").contains(&format!("pub mod {};", own.join("::"))) {
        paths.extend(exports);
    }
    let paths = paths.into_iter().filter_map(from_root).collect();
    (own, paths)
}

fn modules() -> Vec<&'static str> {
    let declared = include_str!("../lib.rs").lines().map(|line| line.trim_start_matches("pub "));
    declared.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect()
}

/// The module that a path from the crate's root leads to, through any re-export.
fn home(path: &[String]) -> Option<String> {
    static EXPORTS: LazyLock<BTreeMap<Vec<String>, String>> = LazyLock::new(|| {
        let of_module = |module: &'static str| {
            let code = fs::read_to_string(format!("src/{module}/mod.rs")).unwrap_or_default();
            let exports = Mentions::of(&code).exports.into_iter().filter(|path| path[0] == "crate");
            exports.map(|path| {
                (vec![module.to_owned(), path[path.len() - 1].clone()], path[1].clone())
            })
        };
        modules().into_iter().flat_map(of_module).collect()
    });
    path.get(..2).and_then(|export| EXPORTS.get(export)).or(path.first()).cloned()
}

/// The modules below its own that a file uses.
fn used_below(file: &Path, code: &str) -> Vec<String> {
    // `crate::solve` is the solver under the name that the crate exports.
    let rank = |name: &str| {
        modules()
            .iter()
            .position(|&module| module == name.replace("solve", "solver") || module == name)
    };
    let (own, paths) = imports(file, code);
    let used = paths.iter().filter_map(|path| home(path));
    used.filter(|module| rank(module) > rank(&own[0])).collect()
}

#[test]
fn no_module_uses_one_below_it() {
    for file in modules().iter().flat_map(|module| sources(&Path::new("src").join(module))) {
        let below = used_below(&file, &fs::read_to_string(&file).unwrap());
        assert!(below.is_empty(), "{} uses {below:?}", file.display());
    }
}

#[test]
fn no_learner_reaches_the_exact_search() {
    for file in sources(Path::new("src/agents")) {
        let code = fs::read_to_string(&file).unwrap();
        let (_, paths) = imports(&file, &code);
        assert!(
            paths.iter().all(|path| path.first().is_none_or(|module| module != "search")),
            "{}",
            file.display()
        );
    }
}

#[test]
fn a_use_is_seen_however_it_is_written() {
    for (code, used) in [
        ("use crate::{games, solver};", "solver"),
        ("use crate::{\n games::Board,\n verify::{Policy as P},\n};", "verify"),
        ("use super::super::solver::*;", "solver"),
        ("fn f() { assert!(crate::solve(1)); }", "solve"),
    ] {
        assert_eq!(used_below(Path::new("src/agents/q.rs"), code), [used]);
    }
}

#[test]
fn only_a_public_modules_re_export_may_point_below() {
    let export = "pub use crate::experiment::Plan;";
    assert!(used_below(Path::new("src/verify/mod.rs"), export).is_empty());
    for (file, code) in [
        ("src/verify/mod.rs", "pub(crate) use crate::experiment::Plan;"),
        ("src/verify/policy.rs", export),
        ("src/theory/mod.rs", export),
        ("src/verify/policy.rs", "use super::Plan;"),
    ] {
        assert_eq!(used_below(Path::new(file), code), ["experiment"], "{file}: {code}");
    }
}

/// The games whose names are a word of an identifier, or begin a string that has no spaces. So an
/// example in a sentence does not count.
fn games_named(code: &str) -> Vec<&'static str> {
    let Mentions { paths, exports, identifiers, strings, .. } = Mentions::of(code);
    let identifiers = [paths.concat(), exports.concat(), identifiers].concat();
    // The standard library has a `PoisonError`.
    let words = identifiers.iter().filter(|&name| name != "PoisonError").flat_map(|name| {
        let spaced =
            name.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c]));
        [name.to_lowercase(), String::from_iter(spaced).to_lowercase()]
            .map(|name| format!("_{name}_"))
    });
    let words = String::from_iter(words);
    let heads =
        strings.iter().filter(|text| !text.contains(' ')).filter_map(|text| text.split('(').next());
    let names = catalogue::BUILT_IN
        .iter()
        .map(|entry| entry.name)
        .filter(|name| !GENERAL_TERMS.contains(name));
    names
        .filter(|name| {
            words.contains(&format!("_{name}_")) || heads.clone().any(|head| head == *name)
        })
        .collect()
}

#[test]
fn only_games_names_a_game() {
    let general = modules().into_iter().filter(|module| !["games", "conformance"].contains(module));
    let folders = general.map(|module| Path::new("src").join(module)).chain(["python/src".into()]);
    let named = folders
        .flat_map(|folder| sources(&folder))
        .map(|file| (games_named(&fs::read_to_string(&file).unwrap()), file));
    let named = Vec::from_iter(named.filter(|(games, _)| !games.is_empty()));
    assert!(named.is_empty(), "{named:?}");
}

#[test]
fn a_game_is_seen_in_code_but_not_in_an_example() {
    for (code, named) in [
        ("use crate::games::boards::kalah::Seeds;", &["kalah"][..]),
        ("struct ChessEngine;", &["chess"]),
        ("const LARGEST_HEX_BOARD: usize = 7;", &["hex"]),
        ("fn f(name: &str) -> bool { name.starts_with(\"connect(\") }", &["connect"]),
        ("fn connected() -> &'static str { \"write it as in kayles(n)\" }", &[]),
    ] {
        assert_eq!(games_named(code), named, "{code}");
    }
}

#[test]
fn only_one_module_is_called_search() {
    let is_search = |file: &PathBuf| file.ends_with("search.rs") || file.ends_with("search/mod.rs");
    let found = Vec::from_iter(sources(Path::new("src")).into_iter().filter(is_search));
    assert_eq!(found, [Path::new("src/search/mod.rs")]);
}

#[test]
fn the_files_above_the_verifier_import_each_other_in_no_circle() {
    let above = modules().into_iter().skip_while(|&module| module != "conjecture");
    let files = above.flat_map(|module| sources(&Path::new("src").join(module)));
    let files: BTreeMap<_, _> =
        files.map(|file| imports(&file, &fs::read_to_string(&file).unwrap())).collect();
    // A folder's `mod.rs` and its files are one module, and may use each other.
    let targets = |(own, paths): (&Vec<String>, &Vec<Vec<String>>)| {
        let file = |path: &Vec<String>| files.keys().filter(|file| path.starts_with(file)).max();
        let others = paths.iter().filter_map(file).filter(|other| !own.starts_with(other));
        (own.clone(), others.cloned().collect::<BTreeSet<_>>())
    };
    let mut left: BTreeMap<_, _> = files.iter().map(targets).collect();
    while let Some(free) = left.keys().find(|&file| {
        left[file].iter().all(|used| !left.contains_key(used))
            || left.values().all(|used| !used.contains(file))
    }) {
        left.remove(&free.clone());
    }
    assert!(left.is_empty(), "{:?}", Vec::from_iter(left.keys().map(|file| file.join("::"))));
}

#[test]
fn only_the_command_line_speaks_of_flags() {
    // A report and the starter files tell their readers which commands to type.
    let library =
        modules().into_iter().filter(|module| !["cli", "render", "conformance"].contains(module));
    for file in library.flat_map(|module| sources(&Path::new("src").join(module))) {
        for text in Mentions::of(&fs::read_to_string(&file).unwrap()).strings {
            let is_flag = |rest: &str| rest.starts_with(char::is_alphabetic);
            assert!(!text.split("--").skip(1).any(is_flag), "{}: {text}", file.display());
        }
    }
}
