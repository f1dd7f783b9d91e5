//! `init`.

use std::path::PathBuf;

use crate::results::InitResult;
use crate::support::error::Result;
use crate::support::io::output::OutFile;

const STARTERS: [(&str, &str); 2] = [
    ("experiment.toml", include_str!("../../experiments/starter/experiment.toml")),
    ("conjecture.toml", include_str!("../../experiments/starter/conjecture.toml")),
];

/// What [`init`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InitRequest {
    /// The folder for the two files.
    pub folder: PathBuf,
    /// Whether files of their names make way. One that has been edited is kept under another name.
    pub force: bool,
}

impl InitRequest {
    /// The request with its defaults.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), force: false }
    }
}

/// Writes a commented experiment and conjecture to start from.
///
/// # Errors
///
/// If either is there already, or cannot be written.
pub fn init(request: &InitRequest) -> Result<InitResult> {
    let [experiment, conjecture] =
        STARTERS.map(|(name, _)| OutFile::claim(&request.folder.join(name), request.force, None));
    let (mut paths, mut warnings) = ([String::new(), String::new()], Vec::new());
    for ((file, (_, text)), path) in
        [experiment?, conjecture?].into_iter().zip(STARTERS).zip(&mut paths)
    {
        let (written, warning) = file.write_bytes(text.as_bytes())?;
        *path = written.display().to_string();
        warnings.extend(warning);
    }
    let [experiment, conjecture] = paths;
    Ok(InitResult { experiment, conjecture, warnings })
}
