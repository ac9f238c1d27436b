//! Shows an object in an old version, though it is too large or too deep to convert whole.
//!
//! Its annotation then says that it is incomplete, which refuses any write through that version.

use std::collections::BTreeMap;

use kindsmith::convert::INCOMPLETE;
use kindsmith::model::{Definition, Node};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

/// The server refuses a converted object whose annotations have more, keys included.
const MAX_ANNOTATION_BYTES: usize = 256 << 10;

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
        let key = format!("{}/{}-spec", self.group, self.hub);
        let mut annotations = match metadata.remove("annotations") {
            Some(Value::Object(annotations)) => annotations,
            _ => Map::new(),
        };
        annotations.insert(key.clone(), INCOMPLETE.into());
        // Its own may leave no room even for that.
        if size(&annotations) > MAX_ANNOTATION_BYTES {
            annotations.retain(|other, _| *other == key);
        }
        metadata.insert("annotations".to_owned(), annotations.into());
    }
}

pub(super) fn has_excess_annotations(object: &Value) -> bool {
    let annotations = object["metadata"]["annotations"].as_object();
    annotations.is_some_and(|annotations| size(annotations) > MAX_ANNOTATION_BYTES)
}

fn size(annotations: &Map<String, Value>) -> usize {
    let bytes = |(key, value): (&String, &Value)| key.len() + value.as_str().map_or(0, str::len);
    annotations.iter().map(bytes).sum()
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
