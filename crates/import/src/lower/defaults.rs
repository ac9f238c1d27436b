//! Defaults and examples. The derive tidies such a value, so it gets only those that are tidy.

use kindsmith::model::Node;
use serde_json::Value;

/// `json!` recurses a few times for each value, and the compiler stops it at 128.
const MOST_STEPS: usize = 30;

pub(super) fn take_default(node: &mut Node) -> Option<Value> {
    let default = node.default.as_ref()?;
    (is_plain(default) && is_complete(default, node)).then(|| node.default.take())?
}

pub(super) fn take_example(node: &mut Node) -> Option<Value> {
    node.example.take_if(|example| is_plain(example))
}

fn is_plain(value: &Value) -> bool {
    steps(value).is_some_and(|steps| steps <= MOST_STEPS)
}

/// The longest way through `value`, past every earlier sibling. `None` if it holds a `null`.
fn steps(value: &Value) -> Option<usize> {
    let parts: Vec<_> = match value {
        Value::Null => return None,
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => return Some(0),
    };
    let deepest = parts
        .iter()
        .try_fold(0, |most, part| Some(steps(part)?.max(most)))?;
    Some(parts.len() + deepest)
}

/// Whether `value` has every field that has a default of its own.
fn is_complete(value: &Value, node: &Node) -> bool {
    match value {
        Value::Object(fields) => {
            node.properties
                .iter()
                .all(|(name, field)| field.default.is_none() || fields.contains_key(name))
                && fields.iter().all(|(name, value)| {
                    node.entry(name)
                        .is_none_or(|field| is_complete(value, field))
                })
        }
        Value::Array(items) => node
            .item()
            .is_none_or(|item| items.iter().all(|value| is_complete(value, item))),
        _ => true,
    }
}
