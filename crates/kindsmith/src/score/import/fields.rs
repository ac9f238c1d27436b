//! Fills an object's fields from a Score file, each by its mapping.

use serde_json::{Value, json};

use super::{NO_IMAGE, Reader};
use crate::diagnostic::{Diagnostic, Path, Reason};
use crate::model::Node;
use crate::score::targets::is_list_for_map;
use crate::score::{Inverse, Mapped, Mapping, mapped_fields};

pub(super) fn read(reader: &mut Reader<'_>, root: &Node, object: &mut Value) {
    reader.file.take(["apiVersion"].into());
    for container in reader.file.names(&["containers"].into()) {
        let path = super::image_path(&container);
        if reader
            .file
            .get(&path)
            .is_some_and(|image| image == NO_IMAGE)
        {
            let message = "the file leaves this image open";
            let error = Diagnostic::error(Reason::FieldValueRequired, message).at(path);
            reader.findings.push(error);
        }
    }

    // Resources come first, since the others' placeholders stand for their outputs.
    let mut fields = mapped_fields(root);
    let is_resource = |target: &&str| target.starts_with("resources");
    fields.sort_by_key(|field| !field.targets().iter().any(is_resource));
    for field in &fields {
        if let Some(value) = read_field(reader, field) {
            put(object, &field.path, value);
        }
    }
    add_required_structs(object, root);
    object["metadata"] = metadata(reader);
}

/// Sets the field at `keys`, and makes an object of whatever is in the way.
pub(super) fn put(object: &mut Value, keys: &[&str], value: Value) {
    let mut slot = object;
    for &key in keys {
        if !slot.is_object() {
            *slot = json!({});
        }
        slot = &mut slot[key];
    }
    *slot = value;
}

fn read_field(reader: &mut Reader<'_>, field: &Mapped<'_>) -> Option<Value> {
    let path: Path = field.path.iter().copied().collect();
    reader.begin(path.clone(), field.targets());
    let value = match field.node.notes.score.as_ref()? {
        Mapping::Copied { .. } => copied(reader, field),
        Mapping::Computed { inverse, .. } => computed(reader, inverse.as_ref()?),
        Mapping::NotExpressible { .. } => return None,
    };

    // Where the field took nothing, its errors point at where it would be.
    let first = field.targets().first()?.split('.');
    let keys: Vec<_> = first.take_while(|&key| key != "*").collect();
    reader.origins.add(path, reader.file.path(&keys));
    value.filter(|value| !value.is_null())
}

/// The value at the field's targets, which must all have the same.
fn copied(reader: &mut Reader<'_>, field: &Mapped<'_>) -> Option<Value> {
    let mut first: Option<(Path, Value)> = None;
    for target in field.targets() {
        let keys: Vec<_> = target.split('.').collect();
        let value = if is_list_for_map(field.node, &keys) {
            entries(reader, &keys)
        } else {
            reader.take(&keys)
        };
        match (&first, value) {
            (None, Some(value)) => first = Some((reader.file.path(&keys), value)),
            (Some((place, expected)), Some(value)) if value != *expected => {
                let (subject, name) = (&reader.subject, field.path.join("."));
                let message = format!("must equal {place}, since {subject} has one {name}");
                reader.refuse(&keys, message);
            }
            _ => {}
        }
    }
    first.map(|(_, value)| value)
}

/// The map at `keys` as a list of names and values.
fn entries(reader: &mut Reader<'_>, keys: &[&str]) -> Option<Value> {
    if reader.peek(keys).is_some_and(|map| !map.is_object()) {
        reader.refuse(keys, "must be a map");
    }
    let mut items = Vec::new();
    for name in reader.names(keys) {
        let keys = [keys, &[&name]].concat();
        reader.item(items.len(), &keys);
        let value = reader.take(&keys).unwrap_or_else(|| json!(""));
        items.push(json!({ "name": name, "value": value }));
    }
    (!items.is_empty()).then(|| items.into())
}

fn computed(reader: &mut Reader<'_>, inverse: &Inverse) -> Option<Value> {
    (inverse.call)(reader).unwrap_or_else(|error| {
        let message = format!("what `{inverse}` returns cannot be written: {error}");
        reader.report(Diagnostic::error(Reason::Declaration, message));
        None
    })
}

/// Adds each required struct that no field was put in, so that its defaults and errors show.
fn add_required_structs(value: &mut Value, node: &Node) {
    for (name, field) in &node.properties {
        if !field.is_struct() || field.notes.score.is_some() {
            continue;
        }
        if value[name].is_null() && node.required.contains(name) {
            value[name] = json!({});
        }
        if let Some(inner @ Value::Object(_)) = value.get_mut(name) {
            add_required_structs(inner, field);
        }
    }
}

/// The name, and the annotations that no field has taken.
fn metadata(reader: &mut Reader<'_>) -> Value {
    let mut metadata = json!({});
    reader.begin(["metadata", "name"].into(), &["metadata"]);
    if let Some(name) = reader.take(&["metadata", "name"]) {
        metadata["name"] = name;
    } else {
        reader.refuse(&["metadata", "name"], "a Score file needs a name");
    }

    let annotations = Path::from(["metadata", "annotations"]);
    reader.origins.add(annotations.clone(), annotations.clone());
    if !reader.file.is_taken(&annotations) {
        for key in reader.file.names(&annotations) {
            let path = annotations.join(key.as_str());
            metadata["annotations"][key] = reader.file.get(&path).cloned().unwrap_or_default();
            reader.file.take(path);
        }
    }

    let reason = format!("the metadata of {} has no such field", reader.subject);
    for key in reader.names(&["metadata"]) {
        if key != "annotations" {
            reader.ignore(&["metadata", &key], reason.as_str());
        }
    }
    metadata
}
