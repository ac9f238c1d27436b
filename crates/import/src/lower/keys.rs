//! The keys of `#[schema]` that neither check a value nor depend on its Rust type.

use std::mem::take;

use kindsmith::model::{ListType, MapType, Node, Type};
use serde_json::{Map, Value};

use super::checks::field_names;
use crate::attribute::{Meta, PushKey};

/// Takes how server-side apply merges a list or an object.
pub(super) fn take_merge_strategy(node: &mut Node) -> Option<Meta> {
    if node.int_or_string {
        return None;
    }
    if node.is(Type::Object) {
        let is_known = |map_type: &mut MapType| !matches!(map_type, MapType::Other(_));
        let map_type = node.map_type.take_if(is_known)?;
        return Some(Meta::code(map_type).under("map_type"));
    }

    let item = node.item().filter(|_| node.is(Type::Array))?;
    let holds_scalars = !item.is(Type::Object) && !item.is(Type::Array);
    let key = match node.list_type.as_ref()? {
        ListType::Map if item.is_struct() => {
            field_names(&take(&mut node.list_map_keys)).under("list_map_keys")
        }
        ListType::Set if holds_scalars => Meta::code("set").under("list_type"),
        ListType::Atomic => Meta::code("atomic").under("list_type"),
        _ => return None,
    };
    node.list_type = None;
    Some(key)
}

/// Takes the title and the link to further documentation.
pub(super) fn take_documentation(node: &mut Node) -> Vec<Meta> {
    let mut keys = Vec::new();
    keys.push_text("title", node.title.take().as_deref());
    if let Some(link) = node.external_docs.take_if(|link| link.url.is_some()) {
        let mut parts = Vec::from_iter(link.url.as_deref().map(Meta::text));
        parts.push_text("description", link.description.as_deref());
        keys.push(Meta::Call("external_docs", parts));
    }
    keys
}

/// The key for all that is left of `node`, which also removes the keywords `unwanted`.
pub(super) fn raw(node: &Node, unwanted: &[&str]) -> Option<Meta> {
    let mut keywords = Map::new();
    for &keyword in unwanted {
        keywords.insert(keyword.to_owned(), Value::Null);
    }
    keywords.extend(keywords_of(node));
    if keywords.is_empty() {
        return None;
    }

    let mut keywords = Value::Object(keywords);
    keywords.sort_all_objects();
    Some(Meta::text(&keywords.to_string()).under("raw"))
}

/// `node` as a CRD spells it.
pub(super) fn keywords_of(node: &Node) -> Map<String, Value> {
    match serde_json::to_value(node) {
        Ok(Value::Object(keywords)) => keywords,
        _ => Map::new(),
    }
}
