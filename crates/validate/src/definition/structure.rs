//! Whether a schema is structural: it gives every value a type, outside of `allOf`, `anyOf`,
//! `oneOf` and `not`.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::{Node, Type};

use super::crd_path::{CrdPath, ITEMS, children};
use super::junctors::{self, is_only_type};
use super::pattern::pattern_fault;
use crate::Release;
use crate::cause::{forbidden, invalid, required};

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Root,
    Field,
    Item,
}

pub(super) fn check(root: &Node, at: &CrdPath<'_>, release: Release) -> Vec<Diagnostic> {
    let mut out = Vec::new();
    check_node(root, Level::Root, at, release, &mut out);
    check_root(root, at, &mut out);
    junctors::check_complete(root, at, &mut out);
    out
}

/// The fault of a `type` that is not the one that `detail` demands.
pub(super) fn type_fault(node: &Node, detail: &str, at: &CrdPath<'_>) -> Diagnostic {
    at.key("type").locate(match &node.ty {
        Some(ty) => invalid(ty.as_str(), detail),
        None => required(detail),
    })
}

fn check_node(
    node: &Node,
    level: Level,
    at: &CrdPath<'_>,
    release: Release,
    out: &mut Vec<Diagnostic>,
) {
    out.extend(missing_type(node, level, at));
    if node.is(Type::Array) && node.item().is_none() {
        out.push(at.key("items").locate(required("must be specified")));
    }
    let excluded = [
        (
            "x-kubernetes-preserve-unknown-fields",
            node.preserves_unknown_fields(),
        ),
        ("x-kubernetes-embedded-resource", node.embedded_resource),
    ];
    for (keyword, is_set) in excluded {
        if is_set && node.int_or_string {
            let fault = invalid(true, "must be false if x-kubernetes-int-or-string is true");
            out.push(at.key(keyword).locate(fault));
        }
    }

    out.extend(pattern_fault(node, at, release));
    junctors::check(node, at, release, out);
    if node.embedded_resource {
        check_embedded(node, at, out);
    }
    if node.embedded_resource || level == Level::Root {
        check_resource_fields(node, at, out);
    }
    for (hop, child) in children(node) {
        let level = if hop == ITEMS {
            Level::Item
        } else {
            Level::Field
        };
        check_node(child, level, &at.then(hop), release, out);
    }
}

fn missing_type(node: &Node, level: Level, at: &CrdPath<'_>) -> Option<Diagnostic> {
    if node.embedded_resource && !node.is(Type::Object) {
        return Some(type_fault(
            node,
            "must be object if x-kubernetes-embedded-resource is true",
            at,
        ));
    }
    if node.ty.is_some() || node.int_or_string || node.preserves_unknown_fields() {
        return None;
    }

    let detail = match level {
        Level::Root => "must not be empty at the root",
        Level::Field => "must not be empty for specified object fields",
        Level::Item => "must not be empty for specified array items",
    };
    let hint = "add a `type` or, to allow any value, `x-kubernetes-preserve-unknown-fields: true`";
    Some(type_fault(node, detail, at).hint(hint.to_owned()))
}

fn check_embedded(node: &Node, at: &CrdPath<'_>, out: &mut Vec<Diagnostic>) {
    if node.additional_properties.is_some() {
        let detail = "must not be used if x-kubernetes-embedded-resource is set";
        out.push(at.key("additionalProperties").locate(forbidden(detail)));
    }
    if node.properties.is_empty() && !node.preserves_unknown_fields() {
        let detail = "must not be empty if x-kubernetes-embedded-resource is true \
            without x-kubernetes-preserve-unknown-fields";
        out.push(at.key("properties").locate(required(detail)));
    }
}

fn check_resource_fields(node: &Node, at: &CrdPath<'_>, out: &mut Vec<Diagnostic>) {
    for (name, ty) in [
        ("apiVersion", Type::String),
        ("kind", Type::String),
        ("metadata", Type::Object),
    ] {
        if let Some(field) = node.properties.get(name)
            && field.ty.as_ref() != Some(&ty)
        {
            let found = field.ty.as_ref().map_or("", Type::as_str);
            out.push(
                at.property(name)
                    .key("type")
                    .locate(invalid(found, format!("must be {ty}"))),
            );
        }
    }
}

fn check_root(root: &Node, at: &CrdPath<'_>, out: &mut Vec<Diagnostic>) {
    if root.ty.is_some() && !root.is(Type::Object) {
        out.push(type_fault(root, "must be object at the root", at));
    }
    if root.additional_properties.is_some() {
        out.push(
            at.key("additionalProperties")
                .locate(forbidden("must not be used at the root")),
        );
    }
    if root
        .properties
        .get("metadata")
        .is_some_and(says_more_than_names)
    {
        let detail = "must not specify anything other than name and \
            generateName, but metadata is implicitly specified";
        let hint = "leave only `type: object` here, without even a description";
        out.push(
            at.property("metadata")
                .locate(forbidden(detail).hint(hint.to_owned())),
        );
    }
}

/// Whether the schema of `metadata` constrains anything but `name` and `generateName`.
fn says_more_than_names(metadata: &Node) -> bool {
    let mut rest = metadata.clone();
    rest.properties
        .retain(|name, _| name != "name" && name != "generateName");
    rest.default = None;
    !is_only_type(&rest)
}
