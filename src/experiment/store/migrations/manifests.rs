//! The manifests of earlier releases.

use serde_json::Value;

/// That of a folder from before it was recorded.
pub(crate) fn first_results_version() -> u32 {
    1
}

/// The version that went into a manifest's fingerprint: without a results version, the program's.
pub(crate) fn fingerprinted_version(manifest: &Value) -> &Value {
    manifest.get("results_version").unwrap_or(&manifest["version"])
}
