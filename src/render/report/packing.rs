//! Markup that the page holds compressed.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

/// Markup as gzip in Base64, which `page.js` unpacks when it is shown.
pub(super) fn pack(markup: &str) -> String {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    // Writing to memory cannot fail.
    let packed = encoder.write_all(markup.as_bytes()).and_then(|()| encoder.finish());
    BASE64_STANDARD.encode(packed.unwrap_or_default())
}
