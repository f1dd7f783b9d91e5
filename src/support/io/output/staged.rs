//! A file that is written under a temporary name, and leaves no trace unless it is put in place.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::support::digest::hexadecimal;
use crate::support::error::{Error, Result};

pub(super) struct Staged {
    /// Where it is meant to go.
    destination: PathBuf,
    writer: BufWriter<Hashing>,
}

struct Hashing {
    file: NamedTempFile,
    hasher: Sha256,
    /// The first write that failed. Writers wrap an error in their own, which hides a full disk.
    failure: Option<io::Error>,
}

impl Staged {
    /// `folder` must be on the file system of `destination`.
    pub(super) fn new(folder: &Path, destination: &Path) -> Result<Self> {
        // An ordinary file, so that it gets the user's usual permissions.
        let file = tempfile::Builder::new()
            .prefix(".partial-")
            .make_in(folder, |path| File::create_new(path))
            .map_err(|error| Error::io("write", destination, &error))?;
        let writer = BufWriter::new(Hashing { file, hasher: Sha256::new(), failure: None });
        Ok(Self { destination: destination.to_owned(), writer })
    }

    pub(super) fn path(&self) -> &Path {
        self.writer.get_ref().file.path()
    }

    /// The error for a failed write to this file.
    pub(super) fn failure(&self, error: &io::Error) -> Error {
        Error::io(
            "write",
            &self.destination,
            self.writer.get_ref().failure.as_ref().unwrap_or(error),
        )
    }

    /// Calls a writer that does not know the file's name: its failed writes get it here.
    pub(super) fn fill(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        write(self).map_err(|error| match &self.writer.get_ref().failure {
            Some(failure) => self.failure(failure),
            None => error,
        })
    }

    /// Ends the writing, and gives the SHA-256. With `sync`, the bytes outlast a power cut.
    pub(super) fn close(&mut self, sync: bool) -> Result<String> {
        self.writer.flush().map_err(|error| self.failure(&error))?;
        let Hashing { file, hasher, .. } = self.writer.get_ref();
        if sync {
            file.as_file().sync_data().map_err(|error| self.failure(&error))?;
        }
        Ok(hexadecimal(&hasher.clone().finalize()))
    }

    /// Gives the closed file its name, in place of any file that has it.
    pub(super) fn persist(self, path: &Path) -> Result<()> {
        let placed = self.writer.into_parts().0.file.persist(path);
        placed.map(drop).map_err(|failure| Error::io("write", path, &failure.error))
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Write for Hashing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.file.as_file().write(bytes) {
            Ok(count) => {
                self.hasher.update(&bytes[..count]);
                Ok(count)
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Err(error),
            Err(error) => Err(self.failure.get_or_insert(error).kind().into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
