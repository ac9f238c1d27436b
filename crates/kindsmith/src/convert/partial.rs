//! Converts values that lack required fields, though the Rust types cannot hold them.
//!
//! The gaps are filled twice, in two different ways. Where the two results differ, they came from
//! the filling, and are left out.

use serde_json::{Map, Value};

use super::Error;
use crate::model::{Node, Type};

/// One of the two ways to fill gaps.
#[derive(Clone, Copy)]
pub(super) struct Filling(usize);

/// Runs `convert` on `value`, or on two whole forms of it, each with the filling that made it.
pub(super) fn convert(
    value: &Value,
    node: &Node,
    convert: impl Fn(Value, Option<Filling>) -> Result<Value, Error>,
) -> Result<Value, Error> {
    if is_whole(value, node) {
        return convert(value.clone(), None);
    }
    let [first, second] = [Filling(0), Filling(1)]
        .map(|filling| convert(filling.completed(value, node), Some(filling)));
    Ok(common(first?, &second?).unwrap_or_else(|| Map::new().into()))
}

fn is_whole(value: &Value, node: &Node) -> bool {
    match value {
        Value::Object(fields) => {
            node.required.iter().all(|name| fields.contains_key(name))
                && fields.iter().all(|(name, value)| {
                    node.entry(name).is_none_or(|field| is_whole(value, field))
                })
        }
        Value::Array(items) => node
            .item()
            .is_none_or(|item| items.iter().all(|value| is_whole(value, item))),
        // Server-side apply leaves a null where it has removed all of a struct's fields.
        Value::Null => node.nullable || !node.is_struct(),
        _ => true,
    }
}

impl Filling {
    /// `value` with each required field. Defaults count as gaps too: in a partial object they would
    /// look like fields that someone has set.
    pub(super) fn completed(self, value: &Value, node: &Node) -> Value {
        match value {
            Value::Object(fields) => self.completed_fields(fields, node).into(),
            Value::Array(items) => match node.item() {
                Some(item) => items
                    .iter()
                    .map(|value| self.completed(value, item))
                    .collect(),
                None => value.clone(),
            },
            other => other.clone(),
        }
    }

    fn completed_fields(self, fields: &Map<String, Value>, object: &Node) -> Map<String, Value> {
        let mut completed = Map::new();
        for (name, value) in fields {
            let value = match object.entry(name) {
                Some(field) if value.is_null() && !field.nullable => continue,
                Some(field) => self.completed(value, field),
                None => value.clone(),
            };
            completed.insert(name.clone(), value);
        }
        for (name, field) in &object.properties {
            if object.requires(name) || field.default.is_some() {
                completed
                    .entry(name)
                    .or_insert_with(|| self.stand_in(field));
            }
        }
        completed
    }

    /// A value that the Rust type of `node` can read.
    fn stand_in(self, node: &Node) -> Value {
        let Self(way) = self;
        if let Some(listed) = node.allowed.get(way).or(node.allowed.first()) {
            return listed.clone();
        }
        let text = match node.format.as_deref() {
            Some("date-time") => ["1970-01-01T00:00:00Z", "1971-01-01T00:00:00Z"],
            Some("byte") => ["YQ==", "Yg=="],
            Some("duration") => ["1s", "2s"],
            Some("ipv4") => ["192.0.2.1", "192.0.2.2"],
            Some("ipv6") => ["::1", "::2"],
            _ => ["1", "2"],
        };
        match &node.ty {
            Some(Type::String) => text[way].into(),
            Some(Type::Boolean) => (way == 0).into(),
            Some(Type::Array) => Value::Array(Vec::new()),
            Some(Type::Object) => self.completed(&Map::new().into(), node),
            _ => (way + 1).into(),
        }
    }
}

/// What both values agree on, if anything.
fn common(first: Value, second: &Value) -> Option<Value> {
    if first == *second {
        return Some(first);
    }
    match (first, second) {
        (Value::Object(first), Value::Object(second)) => {
            let mut shared = Map::new();
            for (key, value) in first {
                if let Some(value) = second.get(&key).and_then(|other| common(value, other)) {
                    shared.insert(key, value);
                }
            }
            (!shared.is_empty()).then_some(shared.into())
        }
        (Value::Array(first), Value::Array(second)) if first.len() == second.len() => first
            .into_iter()
            .zip(second)
            .map(|(first, second)| common(first, second))
            .collect(),
        _ => None,
    }
}
