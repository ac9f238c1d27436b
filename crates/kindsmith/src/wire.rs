//! Between what serde makes of a type and what the server holds, guided by the type's schema.

use serde::de::DeserializeOwned;
use serde::ser::{Serialize, Serializer};
use serde_json::Value;

use crate::model::{Node, Type};

/// Readies `value` for serde as the server would for storage: nulls go, and defaults come.
pub(crate) fn prepare(value: &mut Value, node: &Node) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, value| {
                !value.is_null()
                    || node
                        .entry(name)
                        .is_none_or(|field| field.nullable || field.default.is_some())
            });
            for (name, field) in &node.properties {
                if let Some(default) = &field.default {
                    fields.entry(name).or_insert_with(|| default.clone());
                }
            }
            for (name, value) in fields {
                node.entry(name)
                    .into_iter()
                    .for_each(|field| prepare(value, field));
            }
        }
        Value::Array(items) => {
            node.item()
                .into_iter()
                .for_each(|item| items.iter_mut().for_each(|value| prepare(value, item)));
        }
        Value::Null if !node.nullable => *value = node.default.clone().unwrap_or_default(),
        // To the server `1.0` is an integer.
        Value::Number(number)
            if number.is_f64() && (node.is(Type::Integer) || node.int_or_string) =>
        {
            if let Some(whole) = number
                .as_f64()
                .filter(|float| float.fract() == 0.0 && float.abs() < i64::MAX as f64)
            {
                *value = (whole as i64).into();
            }
        }
        _ => {}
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

/// Serializes `value` without its `None`s: fields in the order of their declaration, map keys sorted.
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
            Value::Number(number)
                if node.is_some_and(|node| node.format.as_deref() == Some("float")) =>
            {
                match number
                    .as_f64()
                    .filter(|&float| f64::from(float as f32) == float)
                {
                    Some(float) => serializer.serialize_f64(widen(float as f32)),
                    None => number.serialize(serializer),
                }
            }
            scalar => scalar.serialize(serializer),
        }
    }
}

/// The fields of `object` that are written, in their order.
pub(crate) fn fields<'a>(
    object: &'a Value,
    node: Option<&'a Node>,
) -> Vec<(&'a String, Written<'a>)> {
    let all = object.as_object().into_iter().flatten();
    let mut fields: Vec<_> = all
        .filter(|(name, value)| !is_none(name, value, node))
        .map(|(name, value)| {
            (
                name,
                Written {
                    value,
                    node: node.and_then(|node| node.entry(name)),
                },
            )
        })
        .collect();
    let position = |name| {
        node.and_then(|node| node.properties.get_index_of(name))
            .unwrap_or(usize::MAX)
    };
    fields.sort_by_key(|&(name, _)| (position(name), name));
    fields
}

/// Whether a field is a `None` to leave out. It stays where its absence would mean something else.
fn is_none(name: &str, value: &Value, object: Option<&Node>) -> bool {
    let null_is_data = |object: &Node, field: &Node| {
        field.nullable && (object.requires(name) || field.default.is_some())
    };
    value.is_null()
        && object.is_some_and(|object| {
            object
                .properties
                .get(name)
                .is_some_and(|it| !null_is_data(object, it))
        })
}

/// The `f64` that prints as `float` does: 0.1, not 0.10000000149.
pub(crate) fn widen(float: f32) -> f64 {
    float.to_string().parse().unwrap_or(float.into())
}
