//! Makes, measures, prints and converts the values of templates.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use gotmpl::Value;
use kindsmith_go::fmt;
use serde_json::Value as Json;

use super::Outcome;

pub(in crate::template) type Map = Arc<BTreeMap<Arc<str>, Value>>;

/// The least that a value counts for in [`size`].
pub(in crate::template) const NODE_SIZE: usize = 16;

pub(in crate::template) const MAX_DEPTH: usize = 500;
pub(in crate::template) const TOO_DEEP: &str = "a value nests too deeply, or holds itself";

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

pub(super) fn dict(entries: impl IntoIterator<Item = (Arc<str>, Value)>) -> Value {
    Value::Map(Arc::new(entries.into_iter().collect()))
}

/// About how many bytes it would take to write `value` out.
pub(in crate::template) fn size(value: &Value) -> Outcome<usize> {
    fn at_depth(value: &Value, depth: usize) -> Outcome<usize> {
        let inner = |value| at_depth(value, depth + 1);
        let content: Outcome<usize> = match value {
            _ if depth > MAX_DEPTH => Err(TOO_DEEP.to_owned()),
            Value::String(text) => return Ok(text.len().max(NODE_SIZE)),
            Value::List(items) => items.iter().map(inner).sum(),
            Value::Map(map) => map.iter().map(|(key, it)| Ok(key.len() + inner(it)?)).sum(),
            _ => Ok(0),
        };
        Ok(NODE_SIZE + content?)
    }
    at_depth(value, 0)
}

/// `%v`. gotmpl's own differs for floats: Go writes a million as `1e+06`.
pub(in crate::template) fn show(value: &Value) -> String {
    match value {
        Value::Float(number) => fmt::float(*number),
        Value::List(items) => format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(" ")),
        Value::Map(map) => {
            let entries = map.iter().map(|(key, it)| format!("{key}:{}", show(it)));
            format!("map[{}]", entries.collect::<Vec<_>>().join(" "))
        }
        other => other.to_string(),
    }
}

/// The `%v` of each value that is not nil.
pub(super) fn shown(values: &[Value]) -> impl Iterator<Item = String> {
    values
        .iter()
        .filter(|it| !matches!(it, Value::Nil))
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
        Json::Object(map) => dict(map.iter().map(|(key, it)| (key.as_str().into(), inner(it)))),
    }
}

pub(super) fn to_json(value: &Value) -> Json {
    match value {
        Value::Bool(truth) => (*truth).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        Value::String(text) => (**text).into(),
        Value::List(items) if !Arc::ptr_eq(items, &NIL_LIST) => items.iter().map(to_json).collect(),
        Value::Map(map) => map.iter().map(|(key, it)| (&**key, to_json(it))).collect(),
        _ => Json::Null,
    }
}
