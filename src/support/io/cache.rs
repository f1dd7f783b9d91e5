//! Answers that are kept between processes.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs, io};

use redb::{
    ConcurrencyMode, Database, DatabaseError, ReadableDatabase, ReadableTable, StorageError,
    TableDefinition, TableHandle,
};

use crate::support::error::{Error, Result};

const FILE: &str = "cgames-cache.redb";
/// The number is raised when an answer, or the way that it is written, changes within a version.
const VERSION: &str = concat!("answers 1 of ", env!("CARGO_PKG_VERSION"));
const ANSWERS: TableDefinition<&CacheKey, &[u8]> = TableDefinition::new(VERSION);
/// For the store's own pages in memory.
const BUFFER_BYTES: usize = 8 << 20;

/// The SHA-256 of a question.
pub(crate) type CacheKey = [u8; 32];

/// A folder in which the [`Solver`](crate::solver::Solver) keeps costly answers. Several processes may
/// use one at once. Cheap to clone.
#[derive(Clone)]
pub struct Cache(Arc<Database>);

impl Cache {
    /// Opens the cache in a folder, which is made if need be. One that is damaged, or that another
    /// version wrote, starts again empty.
    ///
    /// # Errors
    ///
    /// If the folder cannot be written.
    pub fn open(folder: &Path) -> Result<Self> {
        let failed = |error| Error::io("keep a cache in", folder, &error);
        fs::create_dir_all(folder).map_err(failed)?;
        let path = folder.join(FILE);
        let open = || {
            Database::builder()
                .set_concurrency_mode(ConcurrencyMode::MultiWriter)
                .set_check_integrity_on_open(true)
                .set_cache_size(BUFFER_BYTES)
                .create(&path)
        };
        let database = match open() {
            Err(error) if is_damage(&error) => {
                fs::remove_file(&path).map_err(failed)?;
                open()
            }
            opened => opened,
        };
        let cache = Self(Arc::new(database.map_err(|error| failed(io::Error::other(error)))?));
        cache.drop_other_versions().map_err(|error| failed(io::Error::other(error)))?;
        Ok(cache)
    }

    fn drop_other_versions(&self) -> Result<(), redb::Error> {
        let reading = self.0.begin_read()?;
        for table in reading.list_tables()?.filter(|table| table.name() != VERSION) {
            let writing = self.0.begin_write()?;
            writing.delete_table(table)?;
            writing.commit()?;
        }
        Ok(())
    }

    /// Shows `found` the index and the value of each key that has one. What cannot be read is missing.
    pub(crate) fn read(&self, keys: &[CacheKey], mut found: impl FnMut(usize, &[u8])) {
        let mut read = || {
            let table = self.0.begin_read()?.open_table(ANSWERS)?;
            // In the order of the keys, each page is read once.
            let mut order = Vec::from_iter(0..keys.len());
            order.sort_unstable_by_key(|&index| &keys[index]);
            for index in order {
                table.get(&keys[index])?.inspect(|value| found(index, value.value()));
            }
            Ok::<_, redb::Error>(())
        };
        let _ = read();
    }

    /// What cannot be written, as on a full disk, is only worked out again.
    pub(crate) fn write(&self, mut entries: Vec<(CacheKey, Vec<u8>)>) {
        entries.sort_unstable();
        let write = || {
            let writing = self.0.begin_write()?;
            let mut table = writing.open_table(ANSWERS)?;
            for (key, value) in &entries {
                table.insert(key, &value[..])?;
            }
            drop(table);
            Ok::<_, redb::Error>(writing.commit()?)
        };
        let _ = write();
    }
}

fn is_damage(error: &DatabaseError) -> bool {
    match error {
        DatabaseError::Storage(StorageError::Io(error)) => {
            matches!(error.kind(), io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof)
        }
        DatabaseError::Storage(StorageError::Corrupted(_)) | DatabaseError::UpgradeRequired(_) => {
            true
        }
        _ => false,
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answers_of_another_version_are_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let other: TableDefinition<&CacheKey, &[u8]> = TableDefinition::new("answers 1 of 0.0.1");
        let database = Database::create(folder.path().join(FILE)).unwrap();
        let writing = database.begin_write().unwrap();
        writing.open_table(other).unwrap().insert(&[1; 32], &b"stale"[..]).unwrap();
        writing.commit().unwrap();
        drop(database);

        let (cache, mut found) = (Cache::open(folder.path()).unwrap(), Vec::new());
        cache.write(vec![([2; 32], b"fresh".to_vec())]);
        cache.read(&[[1; 32], [2; 32]], |index, value| found.push((index, value.to_vec())));
        assert_eq!(found, [(1, b"fresh".to_vec())]);
        assert_eq!(cache.0.begin_read().unwrap().list_tables().unwrap().count(), 1);
    }
}
