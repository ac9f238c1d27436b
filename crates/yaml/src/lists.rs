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
    let is_typed = !document["kind"].as_str()?.strip_suffix("List")?.is_empty();
    // The items of a typed list get its `apiVersion`, so without one it is not a list.
    if is_typed && document["apiVersion"].is_null() {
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
    let kind = list["kind"]
        .as_str()
        .and_then(|kind| kind.strip_suffix("List"));
    if let Some(kind) = kind.filter(|kind| !kind.is_empty())
        && let Some(item) = item.as_object_mut()
        && !item.contains_key("kind")
        && !item.contains_key("apiVersion")
    {
        item.insert("apiVersion".into(), list["apiVersion"].clone());
        item.insert("kind".into(), kind.into());
    }
}
