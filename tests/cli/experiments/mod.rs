//! `run`, `train`, `report` and `merge`.

mod cache;
mod configuration;
mod curves;
mod damage;
mod destinations;
#[cfg(unix)]
mod faults;
mod page;
mod paths;
#[cfg(unix)]
mod repeat;
mod report;
mod run;
mod shards;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod stops;
mod stored;
mod studies;
mod train;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::common::{cgames, fails, json};

/// Two learners on three small games: 18 runs.
const SMALL: &str = r#"
name = "small"
runs = 3
episodes = 300
checkpoints = 4
cross_play = 2

[[games]]
game = "hexapawn & poison(n)"
for = { n = "1..3" }

[[agents]]
kind = "q"

[[agents]]
kind = "menace"
"#;

/// A temporary folder with `experiment.toml` in it.
struct Workspace(tempfile::TempDir);

impl Workspace {
    fn with(configuration: &str) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        workspace.write("experiment.toml", configuration);
        workspace
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The same path, as an argument.
    fn at(&self, name: &str) -> String {
        self.path(name).to_str().unwrap().to_owned()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn manifest(&self, out: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{out}/manifest.json"))).unwrap()
    }

    /// Runs the experiment into `out`, with no plots of single games.
    fn run(&self, out: &str, flags: &[&str]) -> Value {
        let start = ["run", &self.at("experiment.toml"), "--out", &self.at(out), "--plots", "0"];
        json(&[&start, flags].concat())
    }

    #[track_caller]
    fn refuses(&self, out: &str, flags: &[&str], parts: &[&str]) {
        let start = ["run", &self.at("experiment.toml"), "--out", &self.at(out)];
        fails(&[&start, flags].concat(), 2, parts);
    }

    /// Fails unless `file` has all that `other` has, and perhaps more columns.
    #[track_caller]
    fn assert_extends(&self, file: &str, other: &str) {
        let (rows, others) = (self.read(file), self.read(other));
        assert_eq!(rows.lines().count(), others.lines().count());
        rows.lines()
            .zip(others.lines())
            .for_each(|(row, other)| assert!(row.starts_with(other), "{row}"));
    }

    /// Copies a folder to `name`, in place of what is there.
    fn copy(&self, folder: &Path, name: &str) {
        let _ = fs::remove_dir_all(self.path(name));
        for file in files(folder) {
            let copy = self.path(name).join(file.strip_prefix(folder).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(&file, copy).unwrap();
        }
    }

    /// Merges two shards into `merged`.
    fn merge(&self, shards: [&str; 2]) -> assert_cmd::assert::Assert {
        let flags = ["merge", "--out", "merged", "--force", "--plots", "0"];
        cgames(&flags).args(shards).current_dir(self.path("")).assert()
    }

    /// The binary, with the folder as its working directory.
    fn cgames(&self, arguments: &[&str]) -> assert_cmd::assert::Assert {
        cgames(arguments).current_dir(self.path("")).assert()
    }

    /// Every file of a run but those with timings, and the hidden list of files.
    fn results(&self, out: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.path(out);
        let named = files(&root)
            .into_iter()
            .map(|path| (path.strip_prefix(&root).unwrap().to_owned(), path));
        let timed = [".cgames", "manifest.json", "timings.jsonl"];
        let kept = named.filter(|(name, _)| !timed.iter().any(|it| name.starts_with(it)));
        kept.map(|(name, path)| (name, fs::read(path).unwrap())).collect()
    }

    #[track_caller]
    fn assert_same(&self, first: &str, second: &str) {
        let (first, second) = (self.results(first), self.results(second));
        assert!(first.contains_key(Path::new("stats.csv")));
        assert_eq!(first.keys().collect::<Vec<_>>(), second.keys().collect::<Vec<_>>());
        for (name, bytes) in &first {
            assert!(*bytes == second[name], "{} differs", name.display());
        }
    }
}

/// Asserts that a command refused its input, and said `part`.
#[track_caller]
fn assert_refused(command: assert_cmd::assert::Assert, part: &str) {
    let message = String::from_utf8_lossy(&command.get_output().stderr).replace('\\', "/");
    assert!(message.contains(part), "it did not say {part:?}:\n{message}");
    command.code(2);
}

/// The files at any depth; none if there is no such folder.
fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}
