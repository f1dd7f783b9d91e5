//! SHA-256 digests, as text.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::error::{Error, Result};

const BLOCK: usize = 1 << 16;

/// A file's size and SHA-256. `go_on` is asked before each block.
pub(crate) fn of_file(path: &Path, go_on: impl Fn() -> Result<()>) -> Result<(u64, String)> {
    let failed = |error| Error::io("read", path, &error);
    let mut file = BufReader::with_capacity(BLOCK, File::open(path).map_err(failed)?);
    let (mut bytes, mut hasher) = (0, Sha256::new());
    while let block @ [_, ..] = file.fill_buf().map_err(failed)? {
        go_on()?;
        hasher.update(block);
        let length = block.len();
        file.consume(length);
        bytes += length as u64;
    }
    Ok((bytes, hexadecimal(&hasher.finalize())))
}

pub(crate) fn of(bytes: &[u8]) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
