//! Searches a schema, above all for the keywords that the server does not support.

use kindsmith::model::{Items, Node};
use serde_json::Value;

use super::crd_path::{Hop, branches, children};

pub(super) const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";

/// Whether `test` holds for `node` or for any schema inside it.
pub(super) fn any_node(node: &Node, test: &impl Fn(&Node) -> bool) -> bool {
    let mut inner = children(node).chain(branches(node));
    test(node) || inner.any(|(_, child)| any_node(child, test))
}

/// Whether the server cannot even convert the schema to a structural one.
pub(super) fn has_unsupported(node: &Node) -> bool {
    any_node(node, &defeats_structure)
}

/// The keywords of JSON Schema, or values of them, that `node` uses and the server refuses.
pub(super) fn unsupported(node: &Node) -> impl Iterator<Item = &'static str> {
    let keywords = [
        ("id", node.id.is_some()),
        ("additionalItems", node.additional_items.is_some()),
        ("patternProperties", has_entries(&node.pattern_properties)),
        ("definitions", has_entries(&node.definitions)),
        ("dependencies", node.dependencies.is_some()),
        ("$ref", node.reference.is_some()),
        ("items", tuple(node).next().is_some()),
        (PRESERVE, node.preserve_unknown_fields == Some(false)),
    ];
    keywords
        .into_iter()
        .filter_map(|(keyword, is_set)| is_set.then_some(keyword))
}

/// Whether `node` has no structural form. An empty `$ref` or `dependencies` is refused, but has
/// one.
fn defeats_structure(node: &Node) -> bool {
    node.dialect.is_some()
        || unsupported(node).any(|keyword| match keyword {
            "$ref" => node.reference.as_deref() != Some(""),
            "dependencies" => has_entries(&node.dependencies),
            _ => true,
        })
}

fn has_entries(value: &Option<Value>) -> bool {
    value
        .as_ref()
        .is_some_and(|value| value.as_object().is_none_or(|map| !map.is_empty()))
}

/// The schemas of `items`, if that is a list.
pub(super) fn tuple(node: &Node) -> impl Iterator<Item = (Hop<'_>, &Node)> {
    let items = match &node.items {
        Some(Items::Tuple(items)) => &items[..],
        _ => &[],
    };
    items
        .iter()
        .enumerate()
        .map(|(index, item)| (Hop::Nth("items", index), item))
}
