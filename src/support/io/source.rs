//! Text that the user wrote, and places in it for errors to point at.

use std::any::Any;
use std::collections::HashMap;
use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use indexmap::IndexSet;

use crate::support::error::{Error, Result};
use crate::support::sync::locked;
use crate::support::text;

/// A file, a command-line argument, or a string inside either. Cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Source(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    name: String,
    text: String,
    folder: PathBuf,
    parent: Option<Place>,
    notes: Mutex<Notes>,
}

/// What reading a text has found so far.
#[derive(Debug, Default)]
struct Notes {
    warnings: IndexSet<String>,
    files: HashMap<PathBuf, Arc<dyn Any + Send + Sync>>,
}

/// A span of bytes in a [`Source`].
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(crate) source: Source,
    pub(crate) span: Range<usize>,
}

impl Source {
    /// Text that came from no file; paths in it are relative to the working directory.
    pub(crate) fn inline(name: &str, text: &str) -> Self {
        Self::in_folder(name, text.to_owned(), Path::new(""))
    }

    /// Text whose paths are relative to `folder`.
    pub(crate) fn in_folder(name: &str, text: String, folder: &Path) -> Self {
        let (name, folder) = (name.to_owned(), folder.to_owned());
        Self(Arc::new(Contents { name, text, folder, parent: None, notes: Mutex::default() }))
    }

    /// Reads a text file of at most `most_bytes`, in UTF-8, UTF-16 or Windows-1252, with any line ends.
    pub(crate) fn read(path: &Path, most_bytes: u64) -> Result<Self> {
        let failed = |error| Error::io("read", path, &error);
        let too_large = || {
            let limit = text::bytes(most_bytes as f64);
            Error::input(format!("{} is larger than the limit of {limit}", path.display()))
        };
        let file = std::fs::File::open(path).map_err(failed)?;
        if file.metadata().map_err(failed)?.len() > most_bytes {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        file.take(most_bytes + 1).read_to_end(&mut bytes).map_err(failed)?;
        if bytes.len() as u64 > most_bytes {
            return Err(too_large());
        }
        let text = decode(&bytes).ok_or_else(|| not_text(path))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        Ok(Self::in_folder(&path.display().to_string(), text, folder))
    }

    /// A string that stands at `place`, such as a game in a TOML file. Errors in it point into that file.
    pub(crate) fn embedded(place: &Place, text: &str) -> Self {
        Self(Arc::new(Contents {
            name: place.source.name().to_owned(),
            text: text.to_owned(),
            folder: place.source.folder().to_owned(),
            parent: Some(place.clone()),
            notes: Mutex::default(),
        }))
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        locked(&self.0.notes)
    }

    /// Notes something in this text, or in a file that it names, that may not be as its author meant.
    pub(crate) fn warn(&self, warning: String) {
        self.0.parent.iter().for_each(|parent| parent.source.warn(warning.clone()));
        self.notes().warnings.insert(warning);
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        Self::warnings_of(std::slice::from_ref(self))
    }

    pub(crate) fn warnings_of(sources: &[Self]) -> Vec<String> {
        let all = sources.iter().flat_map(|source| source.notes().warnings.clone());
        IndexSet::<_>::from_iter(all).into_iter().collect()
    }

    /// What `read` makes of a file that this text names. It is read once, however many games use it.
    pub(crate) fn read_once<T: Any + Send + Sync>(
        &self,
        path: &Path,
        read: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        if let Some(parent) = &self.0.parent {
            return parent.source.read_once(path, read);
        }
        let known = self.notes().files.get(path).cloned();
        if let Some(known) = known.and_then(|known| known.downcast().ok()) {
            return Ok(known);
        }
        let contents = Arc::new(read()?);
        self.notes().files.insert(path.to_owned(), contents.clone());
        Ok(contents)
    }

    /// The files that have been read for this text.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.notes().files.keys().cloned().collect()
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.0.text
    }

    /// The folder that paths in this text are relative to.
    pub(crate) fn folder(&self) -> &Path {
        &self.0.folder
    }

    pub(crate) fn place(&self, span: Range<usize>) -> Place {
        Place { source: self.clone(), span }
    }

    pub(crate) fn whole(&self) -> Place {
        self.place(0..self.text().len())
    }
}

impl Place {
    pub(crate) fn text(&self) -> &str {
        self.source.text().get(self.span.clone()).unwrap_or("")
    }

    /// Bad input at this place.
    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at(self)
    }

    /// The same place in the outermost text. A string with escapes is pointed at as a whole.
    pub(crate) fn outermost(&self) -> Place {
        let Some(parent) = &self.source.0.parent else {
            return self.clone();
        };
        match parent.text().find(self.source.text()) {
            Some(offset) => {
                let start = parent.span.start + offset;
                parent.source.place(start + self.span.start..start + self.span.end).outermost()
            }
            None => parent.outermost(),
        }
    }

    /// Line and column, from 1.
    pub(crate) fn line_and_column(&self) -> (usize, usize) {
        let before = self.source.text().get(..self.span.start).unwrap_or("");
        let line = before.rsplit('\n').next().unwrap_or("");
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.outermost();
        let (line, column) = place.line_and_column();
        write!(f, "{}, line {line}, column {column}", place.source.name())
    }
}

/// Names a binary file by its extension.
fn not_text(path: &Path) -> Error {
    const SAVE: &str = "save it as plain text or CSV, in UTF-8";
    const LOAD: &str = "load it in Python: the manual's page on other libraries shows how";
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (what, help) = match &*extension {
        "npy" | "npz" => ("a NumPy array", LOAD),
        "pkl" | "pickle" => ("a Python pickle", LOAD),
        "pt" | "pth" | "ckpt" => ("a PyTorch checkpoint", LOAD),
        "onnx" => ("an ONNX model", LOAD),
        "safetensors" | "h5" | "keras" => ("a network's weights", LOAD),
        "xls" | "xlsx" | "ods" => ("a spreadsheet", SAVE),
        "parquet" => ("a Parquet table", SAVE),
        "wtb" => ("a WTHOR database", SAVE),
        "zip" | "gz" | "bz2" | "xz" | "zst" | "z" | "7z" => ("compressed", "unpack it first"),
        _ => return Error::input(format!("{} is not a text file", path.display())).with_help(SAVE),
    };
    Error::input(format!("{} is not a text file: it is {what}", path.display())).with_help(help)
}

/// encoding_rs reads the byte-order mark and decodes. Without a mark the encoding follows from fixed
/// rules, as a statistical detector misreads short files: chardetng takes `[…/…/…]` in Windows-1252
/// for Cyrillic, and knows no UTF-16.
fn decode(bytes: &[u8]) -> Option<String> {
    let unless_marked = match bytes {
        [0, 1..=255, ..] => UTF_16BE,
        [1..=255, 0, ..] => UTF_16LE,
        _ => str::from_utf8(bytes).map_or(WINDOWS_1252, |_| UTF_8),
    };
    let (text, _, malformed) = unless_marked.decode(bytes);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    (!malformed && !text.contains('\0')).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_and_line_ends_read_alike() {
        let wide = |bytes: fn(u16) -> [u8; 2], text: &str| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for bytes in [
            "\u{feff}é,1\r\nb\r".as_bytes().to_vec(),
            b"\xe9,1\nb\n".to_vec(),
            wide(u16::to_le_bytes, "\u{feff}é,1\r\nb\r\n"),
            wide(u16::to_be_bytes, "é,1\nb\n"),
            wide(u16::to_le_bytes, "é,1\nb\n"),
        ] {
            assert_eq!(decode(&bytes).as_deref(), Some("é,1\nb\n"));
        }
        assert_eq!(decode(b"[\x85/\x85/\x85] p1").as_deref(), Some("[…/…/…] p1"));
        assert_eq!(decode(b"PK\x03\x04\0\0"), None);
        assert_eq!(decode(b"\xef\xbb\xbf\xe9,1"), None);
    }

    #[test]
    fn a_place_in_a_string_points_into_its_file() {
        let file = Source::inline("a.toml", "seed = 1\ngame = \"nim(2) & oops\"\n");
        let game = Source::embedded(&file.place(16..31), "nim(2) & oops");
        assert_eq!(game.place(9..13).to_string(), "a.toml, line 2, column 18");
        assert_eq!(game.place(9..13).outermost().text(), "oops");
    }
}
