//! Paths in what is stored. People send results to others, so those never say where a file lay.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The relative path from the folder `base` to a file.
pub(crate) fn relative(path: &Path, base: &Path) -> PathBuf {
    let (path, base) = (real(path), real(base));
    pathdiff::diff_paths(&path, base).unwrap_or_else(|| file_name(&path))
}

/// The relative path, or only the file's name if that path would go up to near the root. There it
/// could reveal a user's name, as in `../../home/NAME/graph.csv`.
pub(crate) fn nearby(path: &Path, base: &Path) -> PathBuf {
    let (whole, base) = (real(path), real(base));
    let shared = whole.components().zip(base.components()).take_while(|(a, b)| a == b);
    let depth = shared.filter(|(part, _)| matches!(part, Component::Normal(_))).count();
    let is_near = depth >= 2 || depth == 1 && whole.starts_with(&base);
    if is_near { relative(path, &base) } else { file_name(path) }
}

pub(crate) fn file_name(path: &Path) -> PathBuf {
    path.file_name().unwrap_or_default().into()
}

/// With `/` between its parts, on every system.
pub(crate) fn text(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Links are followed, since `..` leads out of the folder that one points to.
fn real(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    path.canonicalize().or_else(|_| std::path::absolute(&path)).unwrap_or(path)
}

/// A relative path for each absolute one that some input names, the longest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Aliases(Vec<(String, String)>);

impl Aliases {
    /// A file within `base` gets its path from there. Any other gets the shortest suffix that is
    /// unique, such as `a/p.csv` beside `b/p.csv`, which does not depend on `base`.
    pub(crate) fn new<'a>(paths: impl IntoIterator<Item = &'a Path>, base: &Path) -> Self {
        let (absolute, others): (BTreeSet<_>, BTreeSet<_>) =
            paths.into_iter().partition(|it| it.is_absolute());
        let within = |path: &Path| {
            let way = nearby(path, base);
            (!way.starts_with("..") && real(&base.join(&way)) == real(path)).then_some(way)
        };
        let taken = BTreeSet::from_iter(absolute.iter().filter_map(|path| within(path)));
        let ending = |path: &Path| {
            let parts =
                Vec::from_iter(path.components().filter(|it| matches!(it, Component::Normal(_))));
            let mut endings =
                (0..parts.len()).rev().map(|first| PathBuf::from_iter(&parts[first..]));
            let is_shared = |ending: &Path| {
                others.contains(ending)
                    || taken.contains(ending)
                    || absolute.iter().any(|other| *other != path && other.ends_with(ending))
            };
            endings.find(|ending| !is_shared(ending)).unwrap_or_else(|| PathBuf::from_iter(&parts))
        };
        let alias = |path: &&Path| {
            (path.display().to_string(), text(&within(path).unwrap_or_else(|| ending(path))))
        };
        let mut all = Vec::from_iter(absolute.iter().map(alias));
        all.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
        Self(all)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn apply(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (path, alias)| text.replace(path, alias))
    }

    /// The same for every text and key within a value.
    pub(crate) fn apply_within<T: Serialize + DeserializeOwned>(&self, value: T) -> T {
        if self.is_empty() {
            return value;
        }
        serde_json::from_value(self.apply_to_json(serde_json::json!(value))).unwrap_or(value)
    }

    fn apply_to_json(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.apply(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.apply_to_json(item)).collect(),
            Value::Object(fields) => fields
                .into_iter()
                .map(|(key, item)| (self.apply(&key), self.apply_to_json(item)))
                .collect(),
            other => other,
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_alias_is_the_way_from_the_base_or_else_the_shortest_ending_of_its_own() {
        let paths = [
            "/lab/x/in/a.csv",
            "/lab/y/b.csv",
            "/lab/y/c.csv",
            "/lab/z/c.csv",
            "/lab/y/d.csv",
            "d.csv",
        ];
        let aliases = Aliases::new(paths.map(Path::new), Path::new("/lab/x"));
        assert_eq!(aliases.apply(&paths.join(" ")), "in/a.csv b.csv y/c.csv z/c.csv y/d.csv d.csv");
    }

    #[test]
    fn a_way_from_near_the_root_is_not_spelled_out() {
        let way = |base| text(&nearby(Path::new("/lab/me/y/b.csv"), Path::new(base)));
        let bases = ["/lab/me/x", "/lab", "/lab/you", "/"];
        assert_eq!(bases.map(way), ["../y/b.csv", "me/y/b.csv", "b.csv", "b.csv"]);
    }
}
