//! Says where two values differ.

use std::collections::BTreeSet;

use kindsmith::diagnostic::Path;
use serde_json::Value;

/// How many characters of a value a line shows.
const LONGEST_ECHO: usize = 120;

/// A line such as `spec.size: expected 1, actual 2` for each innermost difference.
pub(crate) fn differences(expected: &Value, actual: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    walk(&Path::default(), Some(expected), Some(actual), &mut lines);
    lines
}

fn walk(path: &Path, expected: Option<&Value>, actual: Option<&Value>, lines: &mut Vec<String>) {
    match (expected, actual) {
        (Some(Value::Object(expected)), Some(Value::Object(actual))) => {
            for key in BTreeSet::from_iter(expected.keys().chain(actual.keys())) {
                walk(
                    &path.join(key.as_str()),
                    expected.get(key),
                    actual.get(key),
                    lines,
                );
            }
        }
        (Some(Value::Array(expected)), Some(Value::Array(actual))) => {
            for index in 0..expected.len().max(actual.len()) {
                walk(
                    &path.join(index),
                    expected.get(index),
                    actual.get(index),
                    lines,
                );
            }
        }
        _ if expected == actual => {}
        _ => {
            let (expected, actual) = (shown(expected), shown(actual));
            lines.push(format!("{path}: expected {expected}, actual {actual}"));
        }
    }
}

fn shown(value: Option<&Value>) -> String {
    let text = value.map_or("nothing".to_owned(), Value::to_string);
    format!("{text:.LONGEST_ECHO$}")
}
