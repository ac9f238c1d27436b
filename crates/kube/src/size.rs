//! The size of an object, measured on its text before a tree of it is built.

use serde::de::Error as _;
use serde_json::value::RawValue;

/// Fails if `json` has more than `limit` scalars, lists and maps.
pub(crate) fn check_values(json: &RawValue, limit: usize) -> serde_json::Result<()> {
    if json.get().len() <= limit || count_values(json) <= limit {
        return Ok(());
    }
    Err(serde_json::Error::custom(format_args!(
        "it has more than the limit of {limit} values"
    )))
}

/// An empty list or map counts twice.
fn count_values(json: &RawValue) -> usize {
    let mut count = 1;
    let mut is_in_string = false;
    let mut bytes = json.get().bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            b'[' | b'{' | b',' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}
