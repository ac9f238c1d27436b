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

/// The items of a typed list get its `apiVersion`, so without one it is not a list.
pub(crate) fn has_list_type(document: &Value) -> bool {
    item_kind(document).is_some_and(|kind| kind.is_empty() || !document["apiVersion"].is_null())
}

/// The kind of a list's items, which is empty for `kind: List`.
pub(crate) fn item_kind(list: &Value) -> Option<&str> {
    list["kind"].as_str()?.strip_suffix("List")
}

/// Takes the items out of `document`, if it is a list.
pub(crate) fn take_items(document: &mut Value) -> Option<Vec<Value>> {
    if !has_list_type(document) {
        return None;
    }
    let mut items = match document.get_mut("items")? {
        Value::Array(items) => std::mem::take(items),
        Value::Null => Vec::new(),
        _ => return None,
    };

    for item in &mut items {
        inherit_type(item, document);
    }
    Some(items)
}

/// Gives an `item` of a typed `list` its `apiVersion` and `kind`, unless it states either.
pub(crate) fn inherit_type(item: &mut Value, list: &Value) {
    if let Some(kind) = item_kind(list).filter(|kind| !kind.is_empty())
        && let Some(item) = item.as_object_mut()
        && !item.contains_key("kind")
        && !item.contains_key("apiVersion")
    {
        item.insert("apiVersion".into(), list["apiVersion"].clone());
        item.insert("kind".into(), kind.into());
    }
}
