//! Lays values over each other, and finds the file that a value came from.

use kindsmith::diagnostic::{Path, Step};
use kindsmith::model::Node;
use kindsmith_yaml::Document;
use serde_json::{Value, json};

/// `layers` merged in order, and then over the defaults of `schema`.
pub(crate) fn over_defaults<'a>(layers: impl Iterator<Item = &'a Value>, schema: &Node) -> Value {
    let mut merged = json!({});
    for layer in layers {
        overlay(&mut merged, layer);
    }
    fill_in(&mut merged, schema, schema.default.as_ref());
    merged
}

fn overlay(base: &mut Value, layer: &Value) {
    let (Value::Object(entries), Value::Object(changes)) = (&mut *base, layer) else {
        return base.clone_from(layer);
    };
    for (key, change) in changes {
        overlay(entries.entry(key).or_insert(Value::Null), change);
    }
}

/// Gives a struct that is set only in part the rest of its `default`.
///
/// The validator fills in a default only where the whole value is missing, and removes a `null`
/// that the schema does not take.
fn fill_in(value: &mut Value, node: &Node, default: Option<&Value>) {
    match value {
        Value::Object(entries) => {
            // The fields of the default's variant do not belong to another.
            let is_plain_struct = node.is_struct() && !has_variants(node);
            let default = default.filter(|_| is_plain_struct);
            for (key, value) in default.and_then(Value::as_object).into_iter().flatten() {
                let entry = entries.entry(key).or_insert(Value::Null);
                if entry.is_null() && !node.entry(key).is_some_and(|field| field.nullable) {
                    entry.clone_from(value);
                }
            }
            for (key, entry) in entries {
                if let Some(field) = node.entry(key) {
                    let inherited = default.and_then(|default| default.get(key));
                    fill_in(entry, field, inherited.or(field.default.as_ref()));
                }
            }
        }
        Value::Array(items) => {
            let Some(item) = node.item() else { return };
            for value in items {
                fill_in(value, item, item.default.as_ref());
            }
        }
        _ => {}
    }
}

/// Whether a rule decides which of the fields of `node` may be set together, as for an enum.
fn has_variants(node: &Node) -> bool {
    node.rules.iter().any(|rule| rule.notes.chooses_fields)
}

/// The last of `documents` among those that go furthest along `path`.
pub(crate) fn last_to_set<'a>(documents: &'a [Document], path: &Path) -> Option<&'a Document> {
    let mut best = None;
    let mut best_depth = 0;
    for document in documents {
        let (depth, value) = follow(&document.value, path);
        // What is no map replaced all that the earlier files had below it.
        if depth >= best_depth || !value.is_object() || passes_a_list(path, depth) {
            (best, best_depth) = (Some(document), depth);
        }
    }
    best
}

/// How many steps of `path` lead to a value in `root`, and the last such value.
fn follow<'a>(root: &'a Value, path: &Path) -> (usize, &'a Value) {
    let mut value = root;
    for (depth, step) in path.steps().iter().enumerate() {
        let inner = match step {
            Step::Key(key) => value.get(key),
            Step::Index(index) => value.get(index),
        };
        match inner {
            Some(inner) => value = inner,
            None => return (depth, value),
        }
    }
    (path.steps().len(), value)
}

fn passes_a_list(path: &Path, depth: usize) -> bool {
    let taken = &path.steps()[..depth];
    taken.iter().any(|step| matches!(step, Step::Index(_)))
}
