//! The first pass: takes out unknown fields and misplaced nulls, and decodes metadata.

use kindsmith::diagnostic::{Code, Diagnostic, Focus, did_you_mean};
use kindsmith::model::STANDARD_FIELDS;

use serde_json::Value;

use super::collector::Collector;
use super::trail::Trail;
use super::{embedded, metadata};
use crate::schema::{OtherKeys, Schema};

/// What becomes of a field that the schema does not declare.
#[derive(Clone, Copy, PartialEq)]
enum Unknown {
    Prune,
    /// `x-kubernetes-preserve-unknown-fields`. A list passes it on to its items.
    Preserve,
}

pub(super) fn prune(schema: &Schema, value: &mut Value, collector: &mut Collector) {
    walk(Some(schema), Unknown::Prune, value, &Trail::Root, collector);
}

fn walk(
    schema: Option<&Schema>,
    inherited: Unknown,
    value: &mut Value,
    trail: &Trail<'_>,
    collector: &mut Collector,
) {
    let unknown = match schema {
        Some(schema) if schema.preserves_unknown_fields => Unknown::Preserve,
        None if inherited == Unknown::Preserve => return,
        _ => inherited,
    };
    match (value, schema) {
        (Value::Array(items), _) => {
            let schema = schema.and_then(Schema::item);
            for (index, item) in items.iter_mut().enumerate() {
                walk(schema, unknown, item, &trail.item(index), collector);
            }
        }
        (Value::Object(entries), Some(schema)) => {
            // `retain` changes and removes entries in one pass, without allocating.
            entries.retain(|key, value| prune_entry(schema, unknown, key, value, trail, collector));
        }
        (Value::Object(entries), None) => {
            for (key, _) in std::mem::take(entries) {
                collector.error(|| unknown_field(&trail.field(&key)));
            }
        }
        _ => {}
    }
}

/// Prunes inside one entry of an `object`, and tells whether the entry itself stays.
fn prune_entry(
    object: &Schema,
    unknown: Unknown,
    key: &str,
    value: &mut Value,
    parent: &Trail<'_>,
    collector: &mut Collector,
) -> bool {
    let property = object.property(key);
    let schema = property.or(object.values());
    let is_unknown = property.is_none() && matches!(object.other_keys, OtherKeys::Unknown);
    let trail = if property.is_some() || is_unknown {
        parent.field(key)
    } else {
        Trail::Entry(parent, key)
    };

    // A null that is not allowed is dropped, unless a default will replace it.
    if value.is_null() && schema.is_some_and(|schema| !schema.nullable && schema.default.is_none())
    {
        return false;
    }
    if object.is_resource() && key == "metadata" {
        return metadata::decode(value, &trail, collector);
    }
    if object.is_resource() && STANDARD_FIELDS.contains(&key) {
        return object.is_root || embedded::decode_type(value, &trail, collector);
    }
    if is_unknown {
        if unknown == Unknown::Prune {
            collector.error_with_hint(|| unknown_field(&trail), || unknown_field_hint(object, key));
        }
        return unknown == Unknown::Preserve;
    }

    if let Some(reason) = schema.and_then(|schema| schema.deprecation.as_deref()) {
        collector.warning(|| deprecated_field(&trail, reason));
    }
    walk(schema, Unknown::Prune, value, &trail, collector);
    true
}

fn unknown_field(trail: &Trail<'_>) -> Diagnostic {
    trail.unknown_field(trail.path().to_string())
}

fn deprecated_field(trail: &Trail<'_>, reason: &str) -> Diagnostic {
    Diagnostic::new(Code::DeprecatedField, "the field is deprecated")
        .at(trail.path())
        .focus(Focus::Key)
        .hint((!reason.is_empty()).then(|| reason.to_owned()))
}

/// Names the field that `key` misspells, or else the field one level down that it belongs in.
fn unknown_field_hint(object: &Schema, key: &str) -> Option<String> {
    let mut names: Vec<_> = object.properties().map(|(name, _)| name).collect();
    if object.is_resource() {
        names.extend(STANDARD_FIELDS);
    }
    if let Some(hint) = did_you_mean(key, names) {
        return Some(hint);
    }

    let (parent, _) = object
        .properties()
        .find(|(_, schema)| schema.property(key).is_some())?;
    Some(format!("`{key}` belongs under `{parent}`"))
}
