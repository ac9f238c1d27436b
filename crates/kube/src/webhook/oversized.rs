//! Shows an object in an old version, though it is too large or too deep to convert whole.
//!
//! Its annotation then says that it is incomplete, which refuses any write through that version.

use std::collections::BTreeMap;

use kindsmith::convert::{INCOMPLETE, annotation_key};
use kindsmith::model::{Definition, Node};
use kindsmith_validate::internal::{MAX_ANNOTATION_BYTES, annotation_bytes};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

/// An old version of a kind.
pub(super) struct Spoke<'a> {
    group: &'a str,
    hub: &'a str,
    hub_schema: &'a Node,
}

impl<'a> Spoke<'a> {
    /// `None` unless `version` of `kind` is a spoke.
    pub(super) fn of(kind: &'a Definition, version: &str) -> Option<Self> {
        let hub = kind.version(kind.version(version)?.notes.hub()?)?;
        Some(Self {
            group: &kind.spec.group,
            hub: &hub.name,
            hub_schema: hub.schema.as_ref()?,
        })
    }

    pub(super) fn is_hub(&self, api_version: &str) -> bool {
        api_version.split_once('/') == Some((self.group, self.hub))
    }

    /// Reads an object of the hub without its free-form parts, which no schema bounds.
    pub(super) fn read_outline(&self, object: &RawValue) -> serde_json::Result<Value> {
        let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(object.get())?;
        let metadata = fields.remove("metadata").map_or("{}", RawValue::get);
        let mut metadata: BTreeMap<String, &RawValue> = serde_json::from_str(metadata)?;
        // They are as deep as the object, and the server puts its own back.
        metadata.remove("managedFields");

        let type_meta = ["apiVersion", "kind"].map(|key| (key, fields.remove(key)));
        let mut outline = outline_fields(fields, self.hub_schema)?;
        for (key, value) in type_meta {
            outline[key] = serde_json::from_str(value.map_or("null", RawValue::get))?;
        }
        outline["metadata"] = serde_json::from_str(&serde_json::to_string(&metadata)?)?;
        Ok(outline)
    }

    pub(super) fn mark_incomplete(&self, object: &mut Value) {
        let Some(Value::Object(metadata)) = object.get_mut("metadata") else {
            return;
        };
        let key = annotation_key(self.group, self.hub);
        let own = metadata.remove("annotations").filter(Value::is_object);
        let mut annotations = own.unwrap_or_default();
        annotations[&key] = INCOMPLETE.into();
        // Its own may leave no room even for that.
        if annotation_bytes(&annotations) > MAX_ANNOTATION_BYTES {
            annotations = json!({ key: INCOMPLETE });
        }
        metadata.insert("annotations".to_owned(), annotations);
    }
}

pub(super) fn has_excess_annotations(object: &Value) -> bool {
    annotation_bytes(&object["metadata"]["annotations"]) > MAX_ANNOTATION_BYTES
}

fn outline(value: &RawValue, node: &Node) -> serde_json::Result<Value> {
    let json = value.get();
    match (json.bytes().next(), node.item()) {
        (Some(b'{'), _) => outline_fields(serde_json::from_str(json)?, node),
        (Some(b'['), Some(item)) => {
            let items: Vec<&RawValue> = serde_json::from_str(json)?;
            items.into_iter().map(|it| outline(it, item)).collect()
        }
        (Some(b'['), None) => Ok(json!([])),
        _ => serde_json::from_str(json),
    }
}

/// Those of `fields` that `node` describes.
fn outline_fields(fields: BTreeMap<String, &RawValue>, node: &Node) -> serde_json::Result<Value> {
    let mut known = Map::new();
    for (name, value) in fields {
        if let Some(field) = node.entry(&name) {
            known.insert(name, outline(value, field)?);
        }
    }
    Ok(known.into())
}
