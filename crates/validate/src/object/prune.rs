//! The first pass: takes out unknown fields and misplaced nulls, and decodes metadata.

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Reason, did_you_mean};
use serde_json::{Map, Value};

use super::findings::Findings;
use super::place::Place;
use super::{embedded, metadata};
use crate::cause::abridged;
use crate::schema::{OtherKeys, Schema};

/// The fields that every resource has, whatever its schema says.
const RESOURCE_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

pub(super) fn prune(schema: &Schema, value: &mut Value, findings: &mut Findings) {
    walk(Some(schema), false, value, &Place::Root, findings);
}

/// `preserving` is inherited from a list by its items.
fn walk(
    schema: Option<&Schema>,
    preserving: bool,
    value: &mut Value,
    place: &Place<'_>,
    findings: &mut Findings,
) {
    let preserving = preserving || schema.is_some_and(|schema| schema.preserves_unknown_fields);
    match (value, schema) {
        (_, None) if preserving => {}
        (Value::Array(items), _) => {
            let schema = schema.and_then(Schema::item);
            for (index, item) in items.iter_mut().enumerate() {
                walk(schema, preserving, item, &place.item(index), findings);
            }
        }
        (Value::Object(entries), Some(schema)) => {
            object(schema, preserving, entries, place, findings)
        }
        (Value::Object(entries), None) => {
            for (key, _) in std::mem::take(entries) {
                findings.error(|| unknown_field(&place.field(&key)));
            }
        }
        _ => {}
    }
}

fn object(
    schema: &Schema,
    preserving: bool,
    entries: &mut Map<String, Value>,
    place: &Place<'_>,
    findings: &mut Findings,
) {
    let is_resource = schema.is_root || schema.embedded_resource;
    entries.retain(|key, value| {
        let (inner, place) = match (schema.property(key), &schema.other_keys) {
            (Some(property), _) => (Some(property), place.field(key)),
            (None, OtherKeys::Unknown) => (None, place.field(key)),
            (None, _) => (schema.values(), Place::Entry(place, key)),
        };
        if value.is_null() && inner.is_some_and(|inner| !inner.nullable && inner.default.is_none())
        {
            return false;
        }
        if is_resource && RESOURCE_FIELDS.contains(&key.as_str()) {
            return match key.as_str() {
                "metadata" => metadata::decode(value, &place, findings),
                _ => schema.is_root || embedded::decode_type(value, &place, findings),
            };
        }
        if inner.is_none() && matches!(schema.other_keys, OtherKeys::Unknown) {
            if !preserving {
                findings.advised_error(|| unknown_field(&place), || advice(schema, key));
            }
            return preserving;
        }
        if let Some(reason) = inner.and_then(|inner| inner.deprecation.as_deref()) {
            findings.warning(|| deprecated_field(&place, reason));
        }
        walk(inner, false, value, &place, findings);
        true
    });
}

fn unknown_field(place: &Place<'_>) -> Diagnostic {
    unknown_field_spelled(place, place.path().to_string())
}

pub(super) fn unknown_field_spelled(place: &Place<'_>, field: String) -> Diagnostic {
    let message = format!("unknown field \"{}\"", abridged(&field));
    Diagnostic::error(Reason::UnknownField, message)
        .at(place.path())
        .field(field)
        .focus(Focus::Key)
}

fn deprecated_field(place: &Place<'_>, reason: &str) -> Diagnostic {
    Diagnostic::new(Code::DeprecatedField, "the field is deprecated")
        .at(place.path())
        .focus(Focus::Key)
        .hint((!reason.is_empty()).then(|| reason.to_owned()))
}

/// The field that `key` misspells, or else the field one level down that it belongs in.
fn advice(schema: &Schema, key: &str) -> Option<String> {
    let implied = RESOURCE_FIELDS
        .into_iter()
        .filter(|_| schema.is_root || schema.embedded_resource);
    let names = schema.properties().map(|(name, _)| name).chain(implied);
    let misplaced = || {
        let mut homes = schema
            .properties()
            .filter(|(_, inner)| inner.property(key).is_some());
        homes
            .next()
            .map(|(home, _)| format!("`{key}` belongs under `{home}`"))
    };
    did_you_mean(key, names).or_else(misplaced)
}
