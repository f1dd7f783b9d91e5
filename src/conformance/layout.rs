//! A module uses only those above it in `lib.rs`, so no learner can reach the solver.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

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
    let paths = Mentions::of(code).paths.into_iter().filter_map(from_root).collect();
    (own, paths)
}

fn modules() -> Vec<&'static str> {
    let declared = include_str!("../lib.rs").lines().map(|line| line.trim_start_matches("pub "));
    declared.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect()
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
    let used = paths.into_iter().filter_map(|path| path.into_iter().next());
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
        ("use crate::{\n games::Board,\n verify::{Plan as P},\n};", "verify"),
        ("use super::super::solver::*;", "solver"),
        ("fn f() { assert!(crate::solve(1)); }", "solve"),
    ] {
        assert_eq!(used_below(Path::new("src/agents/q.rs"), code), [used]);
    }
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
