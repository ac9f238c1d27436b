//! What Crossplane last applied to a resource. Applying that again changes nothing.

use serde_json::{Map, Value, json};

/// How the name of Crossplane's field manager for composed resources begins.
const MANAGER: &str = "apiextensions.crossplane.io/composed";

/// The fields of `observed` that Crossplane manages. Without managed fields, which `kubectl get`
/// leaves out, that is taken to be all but the status and the server's own metadata.
pub(crate) fn applied(observed: &Value) -> Value {
    let mut object = match managed_fields(observed) {
        Some(fields) => select(observed, fields),
        None => observed.clone(),
    };
    let metadata = object["metadata"].as_object().into_iter().flatten();
    let mut metadata: Map<_, _> = metadata
        .filter(|(key, _)| ["labels", "annotations"].contains(&key.as_str()))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect();
    for key in ["name", "namespace"] {
        if let Some(value) = observed["metadata"].get(key) {
            metadata.insert(key.to_owned(), value.clone());
        }
    }

    if let Some(fields) = object.as_object_mut() {
        fields.remove("status");
        fields.insert("apiVersion".to_owned(), observed["apiVersion"].clone());
        fields.insert("kind".to_owned(), observed["kind"].clone());
        fields.insert("metadata".to_owned(), metadata.into());
    }
    object
}

fn managed_fields(observed: &Value) -> Option<&Value> {
    let entries = observed["metadata"]["managedFields"].as_array()?;
    let is_ours = |entry: &&Value| {
        let manager = entry["manager"].as_str().unwrap_or_default();
        manager.starts_with(MANAGER) && entry["operation"] == "Apply"
    };
    entries.iter().find(is_ours)?.get("fieldsV1")
}

/// The part of `value` that `fields`, in the server's format `FieldsV1`, describes.
fn select(value: &Value, fields: &Value) -> Value {
    let Some(fields) = fields.as_object().filter(|fields| !fields.is_empty()) else {
        return value.clone();
    };
    match value {
        Value::Object(entries) => entries
            .iter()
            .filter_map(|(key, entry)| {
                let below = fields.get(&format!("f:{key}"))?;
                Some((key.clone(), select(entry, below)))
            })
            .collect(),
        Value::Array(items) => items
            .iter()
            .filter_map(|item| {
                let (_, below) = fields.iter().find(|(step, _)| names_item(step, item))?;
                Some(select(item, below))
            })
            .collect(),
        scalar => scalar.clone(),
    }
}

/// Whether `step` names `item`: a set's by its value, or a list-map's by its keys.
fn names_item(step: &str, item: &Value) -> bool {
    let Some((sort, text)) = step.split_once(':') else {
        return false;
    };
    match (sort, serde_json::from_str(text).unwrap_or(json!(null))) {
        ("v", value) => value == *item,
        ("k", Value::Object(keys)) => keys.iter().all(|(key, value)| item[key] == *value),
        _ => false,
    }
}
