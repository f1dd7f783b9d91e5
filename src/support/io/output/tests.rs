use std::time::{Duration, SystemTime};

use super::*;
use crate::support::budget::Budget;

const OUTPUTS: [&str; 4] = ["a.csv", "b.csv", "plots/", "plots/c.svg"];

fn begin(path: &Path, force: bool) -> Result<OutFolder> {
    Claim::new(path, &OUTPUTS, force, &Budget::default())?.begin()
}

/// Each file but the record, as `name=contents`.
fn contents(folder: &Path) -> Vec<String> {
    let paths = ["", "plots"].iter().flat_map(|inner| fs::read_dir(folder.join(inner))).flatten();
    let files = paths.map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    let mut all = Vec::from_iter(files.map(|path| {
        format!("{}={}", path.file_name().unwrap().display(), fs::read_to_string(&path).unwrap())
    }));
    all.sort();
    all
}

fn filled() -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    let folder = begin(root.path(), false).unwrap();
    ["a.csv", "b.csv", "plots/c.svg"].iter().for_each(|name| folder.write(name, b"ours").unwrap());
    assert!(begin(root.path(), true).is_err(), "two writers");
    root
}

#[test]
fn force_removes_only_what_was_written_and_has_not_changed() {
    let root = filled();
    fs::write(root.path().join("plots/mine.svg"), "mine").unwrap();
    fs::write(root.path().join("b.csv"), "note").unwrap();
    assert!(begin(root.path(), false).is_err());
    // Nothing goes until there is something to write.
    drop(Claim::new(root.path(), &OUTPUTS, true, &Budget::default()).unwrap());
    assert_eq!(contents(root.path()).len(), 4);
    assert_eq!(begin(root.path(), true).unwrap().warnings().len(), 1);
    assert_eq!(contents(root.path()), ["b.kept.csv=note", "mine.svg=mine"]);
}

#[test]
fn a_changed_file_is_kept_each_time_unless_it_was_only_cut() {
    let root = filled();
    let folder = OutFolder::reopen(root.path(), &Budget::default()).unwrap();
    for edit in ["one", "two", "our"] {
        fs::write(root.path().join("a.csv"), edit).unwrap();
        folder.write("a.csv", b"ours").unwrap();
    }
    folder.write("b.csv", b"new").unwrap();
    let expected = ["a.csv=ours", "a.kept-2.csv=two", "a.kept.csv=one", "b.csv=new", "c.svg=ours"];
    assert_eq!(contents(root.path()), expected);
}

#[test]
fn a_strangers_file_and_another_commands_results_are_refused_even_with_force() {
    let root = filled();
    let refused = Claim::new(root.path(), &["other.csv"], true, &Budget::default()).err().unwrap();
    assert!(refused.message().contains("another command"));
    for name in ["a.csv", "plots/c.svg", "plots"] {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
        fs::write(root.path().join(name), "mine").unwrap();
        assert!(begin(root.path(), true).err().unwrap().message().contains("did not write it"));
    }
}

#[test]
fn a_record_of_names_alone_goes_by_when_each_file_was_modified() {
    let root = filled();
    fs::write(root.path().join(record::FILE), "\na.csv\n\nb.csv\n\nplots/c.svg\n").unwrap();
    let edited = File::options().write(true).open(root.path().join("b.csv")).unwrap();
    edited.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
    drop(edited);
    begin(root.path(), true).unwrap();
    assert_eq!(contents(root.path()), ["b.kept.csv=ours"]);
}

#[test]
fn a_removal_that_is_stopped_keeps_the_rest_recorded() {
    let (root, budget) = (filled(), Budget::default());
    let folder = OutFolder::reopen(root.path(), &budget).unwrap();
    let stop_at_b = |name: &str| {
        if name == "b.csv" {
            budget.cancel();
        }
        true
    };
    assert!(folder.remove(stop_at_b, &budget).is_err());
    assert_eq!(contents(root.path()), ["b.csv=ours", "c.svg=ours"]);
    folder.remove(|_| true, &Budget::default()).unwrap();
    assert_eq!(contents(root.path()), [""; 0]);
}

#[test]
fn an_unfinished_file_never_appears_and_no_name_leaves_the_folder() {
    let root = tempfile::tempdir().unwrap();
    let folder = begin(&root.path().join("new/out"), false).unwrap();
    io::Write::write_all(&mut folder.create("a.csv").unwrap(), b"half").unwrap();
    assert!(folder.write("../escaped", b"").is_err());
    drop(folder);
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
}

#[test]
fn a_lone_file_replaces_only_an_unchanged_one_of_its_own_kind() {
    let written = |before: Option<&str>, meanwhile: Option<&str>| {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("q.json");
        before.iter().for_each(|text| fs::write(&path, text).unwrap());
        assert_eq!(OutFile::claim(&path, false, None).is_err(), before.is_some());
        let file = OutFile::claim(&path, true, Some("own")).unwrap();
        meanwhile.iter().for_each(|text| fs::write(&path, text).unwrap());
        file.write_bytes(b"own 2").unwrap();
        contents(root.path())
    };
    assert_eq!(written(Some("own 1"), None), ["q.json=own 2"]);
    assert_eq!(written(Some("notes"), None), ["q.json=own 2", "q.kept.json=notes"]);
    assert_eq!(written(None, Some("own 3")), ["q.json=own 3", "q.new.json=own 2"]);
    assert_eq!(written(Some("own 1"), Some("own 10")), ["q.json=own 10", "q.new.json=own 2"]);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let root = tempfile::tempdir().unwrap();
    let path = root.path().join("q.json");
    fs::write(&path, "old").unwrap();
    let failed = OutFile::claim(&path, true, None).unwrap().write(|out| {
        out.write_all(b"half").unwrap();
        Err(Error::input("no more"))
    });
    assert!(failed.is_err());
    assert_eq!(contents(root.path()), ["q.json=old"]);
}
