//! Kubernetes lists, such as `kind: List` and `kind: PodList`, whose items are the real documents.

use serde_json::Value;

/// What reading does with a Kubernetes list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lists {
    /// Each item is a document, as for kubectl. This suits manifests.
    Unwrap,
    /// The list is one document like any other. This suits config files and plain data.
    Keep,
}

/// Takes the items out of `document`, if it is a list.
pub(crate) fn take_items(document: &mut Value) -> Option<Vec<Value>> {
    let item_kind = document["kind"].as_str()?.strip_suffix("List")?.to_owned();
    let api_version = document["apiVersion"].clone();
    let is_typed = !item_kind.is_empty();
    // The items of a typed list get its `apiVersion`, so without one it is not a list.
    if is_typed && api_version.is_null() {
        return None;
    }
    let mut items = match document.get_mut("items")? {
        Value::Array(items) => std::mem::take(items),
        Value::Null => Vec::new(),
        _ => return None,
    };

    for item in items.iter_mut().filter_map(Value::as_object_mut) {
        if is_typed && !item.contains_key("kind") && !item.contains_key("apiVersion") {
            item.insert("apiVersion".into(), api_version.clone());
            item.insert("kind".into(), item_kind.as_str().into());
        }
    }
    Some(items)
}
