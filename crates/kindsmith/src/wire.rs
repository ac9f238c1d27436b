//! Between what serde makes of a type and what the server holds, guided by the type's schema.

use serde::de::DeserializeOwned;
use serde::ser::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::model::{Node, Type};

/// Readies `value` for serde as the server would for storage: it drops nulls and fills in defaults.
pub(crate) fn prepare(value: &mut Value, node: &Node) {
    match value {
        Value::Object(fields) => prepare_fields(fields, node),
        Value::Array(items) => {
            let Some(item) = node.item() else { return };
            for value in items {
                prepare(value, item);
            }
        }
        Value::Null if !node.nullable => *value = node.default.clone().unwrap_or_default(),
        // To the server `1.0` is an integer.
        Value::Number(number) if node.is(Type::Integer) || node.int_or_string => {
            if let Some(float) = number.as_f64().filter(|_| number.is_f64())
                && float.fract() == 0.0
                && float.abs() < i64::MAX as f64
            {
                *value = (float as i64).into();
            }
        }
        _ => {}
    }
}

fn prepare_fields(fields: &mut Map<String, Value>, object: &Node) {
    let drops_null = |field: &Node| !field.nullable && field.default.is_none();
    fields.retain(|name, value| !(value.is_null() && object.entry(name).is_some_and(drops_null)));

    for (name, field) in &object.properties {
        if let Some(default) = &field.default {
            fields.entry(name).or_insert_with(|| default.clone());
        }
    }
    for (name, value) in fields {
        if let Some(field) = object.entry(name) {
            prepare(value, field);
        }
    }
}

/// Reads the part of an object called `name`. An error names the field at fault.
pub(crate) fn read<T: DeserializeOwned>(name: &str, value: Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| match error.path().iter().len() {
        0 => format!("{name}: {}", error.inner()),
        _ => format!("{name}.{error}"),
    })
}

/// What [`Written`] writes, as a value with sorted keys, whichever map `serde_json` is built with.
pub(crate) fn written(value: &Value, node: &Node) -> serde_json::Result<Value> {
    let mut written = serde_json::to_value(Written {
        value,
        node: Some(node),
    })?;
    written.sort_all_objects();
    Ok(written)
}

/// Serializes `value` without its `None`s: fields in the order of their declaration, map keys
/// sorted.
pub(crate) struct Written<'a> {
    pub(crate) value: &'a Value,
    /// `None` inside a free-form value, where a `null` is data.
    pub(crate) node: Option<&'a Node>,
}

impl Serialize for Written<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { value, node } = *self;
        match value {
            Value::Object(_) => serializer.collect_map(fields(value, node)),
            Value::Array(items) => {
                let mut items: Vec<_> = items.iter().collect();
                if node.is_some_and(|list| list.notes.rust.unordered) {
                    items.sort_by_cached_key(ToString::to_string);
                }
                serializer.collect_seq(items.into_iter().map(|value| Written {
                    value,
                    node: node.and_then(Node::item),
                }))
            }
            // `serde_json` has widened an `f32`, which then prints with digits that it never had.
            Value::Number(number) if node.is_some_and(is_f32) => match number.as_f64() {
                Some(float) if f64::from(float as f32) == float => {
                    serializer.serialize_f64(widen(float as f32))
                }
                _ => number.serialize(serializer),
            },
            scalar => scalar.serialize(serializer),
        }
    }
}

/// The fields of `object` that are written, in their order.
pub(crate) fn fields<'a>(
    object: &'a Value,
    node: Option<&'a Node>,
) -> Vec<(&'a String, Written<'a>)> {
    let mut fields = Vec::new();
    for (name, value) in object.as_object().into_iter().flatten() {
        if !(value.is_null() && node.is_some_and(|node| null_means_absent(node, name))) {
            let node = node.and_then(|node| node.entry(name));
            fields.push((name, Written { value, node }));
        }
    }

    let position = |name| {
        node.and_then(|node| node.properties.get_index_of(name))
            .unwrap_or(usize::MAX)
    };
    fields.sort_by_cached_key(|&(name, _)| (position(name), name));
    fields
}

/// Whether a `null` in the field `name` can be left out without changing what it means.
fn null_means_absent(object: &Node, name: &str) -> bool {
    let Some(field) = object.properties.get(name) else {
        return false;
    };
    let absence_differs = object.requires(name) || field.default.is_some();
    !(field.nullable && absence_differs)
}

fn is_f32(node: &Node) -> bool {
    node.format.as_deref() == Some("float")
}

/// The `f64` that prints as `float` does: 0.1, not 0.10000000149.
pub(crate) fn widen(float: f32) -> f64 {
    float.to_string().parse().unwrap_or(float.into())
}
