//! Whatever a schema accepts, its Rust type should read. The derives see to that where they know
//! how a type is read; any other type is tried on values from the edges of its schema.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::Node;
use kindsmith_validate::edge_values;

use crate::finding::Findings;

/// How many values are tried on a type that is no scalar.
const DRAWS: usize = 64;

/// How much of a value a warning shows.
const LONGEST_ECHO: usize = 120;

const HINT: &str = "one such object fails a controller's whole list: narrow the schema with \
    `pattern`, `format`, `range` or a `#[rule]`, or use a type that reads more";

/// Warns of each field at or below `node` whose type refuses a valid value. `node` is at `path`.
pub(super) fn check(node: &Node, path: &str, findings: &mut Findings) {
    if node.notes.allow.contains(&Code::UnreadableValue) {
        return;
    }
    if let Some(warning) = unreadable_value(node) {
        let site = node.notes.origins.site().cloned();
        return findings.add(warning.field(path).located(site));
    }
    for (name, field) in &node.properties {
        check(field, &format!("{path}.{name}"), findings);
    }
    if let Some(item) = node.item() {
        check(item, &format!("{path}[]"), findings);
    }
    if let Some(values) = node.map_values() {
        check(values, &format!("{path}.*"), findings);
    }
}

/// A warning with the first value that the type of `node` refuses, if there is one.
fn unreadable_value(node: &Node) -> Option<Diagnostic> {
    let reader = node.notes.reader?;
    let mut values = edge_values(node, 0, DRAWS);
    if node.element().is_some() || node.is_struct() {
        values.sort_by_cached_key(|value| value.to_string().len());
    }
    // The `Option` around a type reads `null`.
    values.retain(|value| !value.is_null());

    values.into_iter().find_map(|value| {
        let error = reader.read(value.clone()).err()?;
        let value = value.to_string();
        let message =
            format!("the server accepts {value:.LONGEST_ECHO$}, which Rust cannot read: {error}");
        Some(Diagnostic::new(Code::UnreadableValue, message).hint(HINT.to_owned()))
    })
}
