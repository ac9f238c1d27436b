//! `metadata`, which follows Kubernetes' rules whatever the schema says.

mod annotations;
mod check;
mod decode;
mod owners;

use indexmap::IndexSet;
use serde_json::{Map, Value};

pub use self::annotations::{MAX_ANNOTATION_BYTES, annotation_bytes};
pub use self::check::NameRules;
pub(super) use self::check::{
    check_annotations, check_create, check_embedded, check_labels, check_shared, check_update,
    require_name,
};
pub(super) use self::decode::decode;

/// The server appends five random characters to `generateName`; these stand for them.
const GENERATED_SUFFIX: &str = "xxxxx";
const MAX_GENERATED_PREFIX: usize = 58;
const DELETION_FIELDS: [&str; 2] = ["deletionTimestamp", "deletionGracePeriodSeconds"];

/// Makes the changes that the server makes to decoded metadata before it validates.
pub fn prepare(metadata: &mut Map<String, Value>) {
    if !metadata.contains_key("name")
        && let Some(Value::String(prefix)) = metadata.get("generateName")
    {
        let prefix = &prefix[..prefix.floor_char_boundary(MAX_GENERATED_PREFIX)];
        metadata.insert("name".into(), format!("{prefix}{GENERATED_SUFFIX}").into());
    }
    if let Some(Value::Array(references)) = metadata.get_mut("ownerReferences") {
        *references = without_duplicates(references);
    }
}

fn without_duplicates(values: &[Value]) -> Vec<Value> {
    let distinct: IndexSet<&Value> = values.iter().collect();
    distinct.into_iter().cloned().collect()
}

/// A new object is never being deleted, whatever its manifest says.
pub(super) fn clear_deletion_fields(object: &mut Value) {
    if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
        metadata.retain(|name, _| !DELETION_FIELDS.contains(&name.as_str()));
    }
}

fn text<'a>(object: &'a Value, name: &str) -> &'a str {
    object[name].as_str().unwrap_or_default()
}

fn items<'a>(object: &'a Value, name: &str) -> &'a [Value] {
    object[name].as_array().map_or(&[], Vec::as_slice)
}
