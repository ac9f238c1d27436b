//! Makes, measures, prints and converts the values of templates.

use std::sync::{Arc, LazyLock};

use gotmpl::Value;
use kindsmith_go::fmt;
use serde_json::Value as Json;

use super::Outcome;
use crate::template::limits::{NODE_SIZE, check_depth};

/// Go's nil slice, which is an empty list to all but the encoders: they write `null`.
static NIL_LIST: LazyLock<Arc<[Value]>> = LazyLock::new(|| Vec::new().into());

pub(in crate::template) fn text(text: impl Into<Arc<str>>) -> Value {
    Value::String(text.into())
}

pub(super) fn list(items: impl IntoIterator<Item = Value>) -> Value {
    Value::List(items.into_iter().collect())
}

pub(super) fn nil_list() -> Value {
    Value::List(NIL_LIST.clone())
}

pub(super) fn is_nil_list(items: &Arc<[Value]>) -> bool {
    Arc::ptr_eq(items, &NIL_LIST)
}

pub(super) fn dict(entries: impl IntoIterator<Item = (Arc<str>, Value)>) -> Value {
    Value::Map(Arc::new(entries.into_iter().collect()))
}

/// About how many bytes it would take to write `value` out.
pub(in crate::template) fn size(value: &Value) -> Outcome<usize> {
    size_at_depth(value, 0)
}

fn size_at_depth(value: &Value, depth: usize) -> Outcome<usize> {
    check_depth(depth)?;
    let mut size = NODE_SIZE;
    match value {
        Value::String(text) => size = size.max(text.len()),
        Value::List(items) => {
            for item in items.iter() {
                size += size_at_depth(item, depth + 1)?;
            }
        }
        Value::Map(map) => {
            for (key, entry) in map.iter() {
                size += key.len() + size_at_depth(entry, depth + 1)?;
            }
        }
        _ => {}
    }
    Ok(size)
}

/// Prints as Go's `%v` does. gotmpl differs for floats: Go writes a million as `1e+06`.
pub(in crate::template) fn show(value: &Value) -> String {
    match value {
        Value::Float(number) => fmt::float(*number),
        Value::List(items) => format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(" ")),
        Value::Map(map) => {
            let entries = map
                .iter()
                .map(|(key, value)| format!("{key}:{}", show(value)));
            format!("map[{}]", entries.collect::<Vec<_>>().join(" "))
        }
        other => other.to_string(),
    }
}

/// The `%v` of each value that is not nil.
pub(super) fn show_non_nil(values: &[Value]) -> impl Iterator<Item = String> {
    values
        .iter()
        .filter(|value| !matches!(value, Value::Nil))
        .map(show)
}

/// What the numbers of decoded data become.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::template) enum Numbers {
    AsWritten,
    /// As in Go's `encoding/json`.
    Floats,
}

pub(in crate::template) fn from_json(json: &Json, numbers: Numbers) -> Value {
    let inner = |json| from_json(json, numbers);
    match json {
        Json::Null => Value::Nil,
        Json::Bool(truth) => Value::Bool(*truth),
        Json::Number(number) => match number.as_i64() {
            Some(whole) if numbers == Numbers::AsWritten => Value::Int(whole),
            _ => number.as_f64().map_or(Value::Nil, Value::Float),
        },
        Json::String(string) => text(string.as_str()),
        Json::Array(items) => list(items.iter().map(inner)),
        Json::Object(map) => dict(
            map.iter()
                .map(|(key, value)| (key.as_str().into(), inner(value))),
        ),
    }
}

pub(super) fn to_json(value: &Value) -> Json {
    match value {
        Value::Bool(truth) => (*truth).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        Value::String(text) => (**text).into(),
        Value::List(items) if !is_nil_list(items) => items.iter().map(to_json).collect(),
        Value::Map(map) => map
            .iter()
            .map(|(key, value)| (&**key, to_json(value)))
            .collect(),
        _ => Json::Null,
    }
}
