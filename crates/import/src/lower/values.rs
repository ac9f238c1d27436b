//! Defaults and examples.

use kindsmith::model::Node;
use serde_json::Value;

/// `json!` recurses a few times for each value, and the compiler stops it at 128.
const MOST_STEPS: usize = 30;

/// Takes the default, unless only `raw` can say it.
pub(super) fn take_default(node: &mut Node) -> Option<Value> {
    node.default.take_if(|default| can_be_written(default))
}

/// Takes the example, unless only `raw` can say it.
pub(super) fn take_example(node: &mut Node) -> Option<Value> {
    node.example.take_if(|example| can_be_written(example))
}

/// Whether the default leaves out a field that has a default of its own, as `{}` often does.
pub(super) fn has_partial_default(node: &Node) -> bool {
    let default = node.default.as_ref();
    default.is_some_and(|default| !is_complete(default, node))
}

fn can_be_written(value: &Value) -> bool {
    steps(value).is_some_and(|steps| steps <= MOST_STEPS)
}

/// The longest way through `value`, past every earlier sibling. `None` if it holds a `null`, which
/// the derive would drop.
fn steps(value: &Value) -> Option<usize> {
    let parts: Vec<_> = match value {
        Value::Null => return None,
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => return Some(0),
    };
    let mut deepest = 0;
    for part in &parts {
        deepest = deepest.max(steps(part)?);
    }
    Some(parts.len() + deepest)
}

fn is_complete(value: &Value, node: &Node) -> bool {
    match (value, node.item()) {
        (Value::Array(items), Some(item)) => items.iter().all(|value| is_complete(value, item)),
        (Value::Object(entries), _) => {
            let mut fields = node.properties.iter();
            if fields.any(|(name, field)| field.default.is_some() && !entries.contains_key(name)) {
                return false;
            }
            entries.iter().all(|(name, value)| {
                let schema = node.entry(name);
                schema.is_none_or(|schema| is_complete(value, schema))
            })
        }
        _ => true,
    }
}
