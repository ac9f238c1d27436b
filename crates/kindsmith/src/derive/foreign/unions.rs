//! The unions of a foreign schema. Schemars writes one for each enum with data or doc comments.

use serde_json::{Map, Value};

use crate::Context;
use crate::derive::tagged::{Variant, externally_tagged, internally_tagged};
use crate::derive::untagged::untagged;
use crate::model::{Node, ValueNote};

/// Removes and returns the branches of a combinator that stands in place of a type, not beside one.
pub(super) fn take_branches(keywords: &mut Map<String, Value>) -> Option<Vec<Value>> {
    if keywords.contains_key("x-kubernetes-int-or-string") {
        return None;
    }
    let keyword = ["oneOf", "anyOf", "allOf"]
        .into_iter()
        .find(|keyword| is_union(keyword, keywords))?;
    serde_json::from_value(keywords.remove(keyword)?).ok()
}

/// The one node for the `branches` of a union, as if they were the variants of a derived enum.
pub(super) fn merge(cx: &Context, branches: Vec<Node>) -> Node {
    if let Some(tag) = shared_tag(&branches) {
        let variants = branches.into_iter().map(|node| without_tag(node, &tag));
        return internally_tagged(cx, &tag, variants.collect());
    }

    let is_one_field = |node: &Node| node.properties.len() == 1 && node.required.len() == 1;
    if branches.len() > 1 && branches.iter().all(is_one_field) {
        let fields = branches.into_iter().flat_map(|node| node.properties);
        let variants = fields.map(|(name, node)| variant(name, node));
        return externally_tagged(cx, variants.collect());
    }

    let variants = branches.into_iter().enumerate();
    let variants = variants.map(|(position, node)| unnamed_variant(position, node));
    untagged(cx, variants.collect())
}

fn is_union(keyword: &str, keywords: &Map<String, Value>) -> bool {
    let Some(Value::Array(branches)) = keywords.get(keyword) else {
        return false;
    };
    match &branches[..] {
        [only] => states_type(only) || has_extension(only),
        several => keyword != "allOf" && several.iter().any(states_type),
    }
}

fn states_type(schema: &Value) -> bool {
    ["type", "$ref", "oneOf", "anyOf"]
        .iter()
        .any(|keyword| schema.get(keyword).is_some())
}

fn has_extension(schema: &Value) -> bool {
    let mut keywords = schema.as_object().into_iter().flat_map(Map::keys);
    keywords.any(|keyword| keyword.starts_with("x-"))
}

/// The field that every one of several objects requires, each with one fixed string.
fn shared_tag(objects: &[Node]) -> Option<String> {
    let is_fixed = |object: &Node, name: &str| {
        let field = object.properties.get(name);
        object.requires(name)
            && field.is_some_and(|field| matches!(field.allowed[..], [Value::String(_)]))
    };
    let [first, _, ..] = objects else { return None };
    first
        .properties
        .keys()
        .find(|name| objects.iter().all(|object| is_fixed(object, name)))
        .cloned()
}

fn without_tag(mut object: Node, tag: &str) -> Variant {
    let tag_field = object.properties.shift_remove(tag).unwrap_or_default();
    object.required.retain(|name| name != tag);
    let name = tag_field.allowed.first().and_then(Value::as_str);
    variant(name.unwrap_or_default().to_owned(), object)
}

fn unnamed_variant(position: usize, mut node: Node) -> Variant {
    if let [Value::String(value)] = &node.allowed[..] {
        node.notes.values = vec![ValueNote {
            value: value.clone(),
            doc: node.notes.doc.clone(),
            deprecated: None,
            gate: None,
        }];
    }
    variant(format!("choice {}", position + 1), node)
}

fn variant(name: String, node: Node) -> Variant {
    Variant {
        name,
        has_data: true,
        node,
    }
}
