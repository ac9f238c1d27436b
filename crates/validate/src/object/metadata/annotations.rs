//! The room that an object has for annotations.

use serde_json::Value;

/// The server refuses an object whose annotations have more.
pub const MAX_ANNOTATION_BYTES: usize = 256 << 10;

/// What a map of `annotations` counts towards that: its keys and its values.
pub fn annotation_bytes(annotations: &Value) -> usize {
    let entries = annotations.as_object().into_iter().flatten();
    entries
        .map(|(key, value)| key.len() + value.as_str().map_or(0, str::len))
        .sum()
}
