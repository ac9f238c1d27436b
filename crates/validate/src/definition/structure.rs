//! Whether a schema is structural: it gives every value a type, outside of any junctor.

use kindsmith::diagnostic::{Diagnostic, Focus};
use kindsmith::model::{Node, Type};

use super::junctors;
use super::place::{ITEMS, Place, children};
use crate::cause::{forbidden, invalid, required};

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Root,
    Field,
    Item,
}

pub(super) fn check(root: &Node, at: &Place<'_>) -> Vec<Diagnostic> {
    let mut out = Vec::new();
    check_node(root, Level::Root, at, &mut out);
    check_root(root, at, &mut out);
    junctors::check_complete(root, at, &mut out);
    out
}

/// The fault of a `type` that is not the one that `detail` demands.
pub(super) fn type_fault(node: &Node, detail: &str, at: &Place<'_>) -> Diagnostic {
    at.key("type").blame(match &node.ty {
        Some(ty) => invalid(ty.as_str(), detail),
        None => required(detail),
    })
}

pub(super) fn pattern_fault(node: &Node, at: &Place<'_>) -> Option<Diagnostic> {
    let pattern = node.pattern.as_ref()?;
    let error = kindsmith_go::regex::check(pattern).err()?.to_string();
    // Go's message ends with the offending part, in backticks.
    let part = error
        .split_once(": `")
        .and_then(|(_, part)| part.strip_suffix('`'))
        .unwrap_or_default();
    let start = pattern.find(part).filter(|_| !part.is_empty());
    let focus = start.map_or(Focus::Value, |start| Focus::Text(start..start + part.len()));
    let looks_around = ["(?=", "(?!", "(?<=", "(?<!"]
        .iter()
        .any(|opener| part.starts_with(opener));
    let hint = match looks_around {
        true => "Go has no look-ahead or look-behind: use a rule, such as `!self.matches('…')`",
        false => "patterns are in Go's RE2 syntax",
    };
    let fault = invalid(
        pattern,
        format!("must be a valid regular expression, but isn't: {error}"),
    );
    Some(
        at.key("pattern")
            .blame(fault.focus(focus).hint(hint.to_owned())),
    )
}

fn check_node(node: &Node, level: Level, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    out.extend(missing_type(node, level, at));
    if node.is(Type::Array) && node.item().is_none() {
        out.push(at.key("items").blame(required("must be specified")));
    }
    let excluded = [
        (
            "x-kubernetes-preserve-unknown-fields",
            node.preserves_unknown_fields(),
        ),
        ("x-kubernetes-embedded-resource", node.embedded_resource),
    ];
    for (keyword, _) in excluded
        .iter()
        .filter(|&&(_, is_set)| is_set && node.int_or_string)
    {
        out.push(at.key(keyword).blame(invalid(
            true,
            "must be false if x-kubernetes-int-or-string is true",
        )));
    }
    out.extend(pattern_fault(node, at));
    junctors::check(node, at, out);
    if node.embedded_resource {
        check_embedded(node, at, out);
    }
    if node.embedded_resource || level == Level::Root {
        check_resource_fields(node, at, out);
    }
    for (hop, child) in children(node) {
        check_node(
            child,
            if hop == ITEMS {
                Level::Item
            } else {
                Level::Field
            },
            &at.then(hop),
            out,
        );
    }
}

fn missing_type(node: &Node, level: Level, at: &Place<'_>) -> Option<Diagnostic> {
    if node.embedded_resource && !node.is(Type::Object) {
        return Some(type_fault(
            node,
            "must be object if x-kubernetes-embedded-resource is true",
            at,
        ));
    }
    let detail = match level {
        _ if node.ty.is_some() || node.int_or_string || node.preserves_unknown_fields() => {
            return None;
        }
        Level::Root => "must not be empty at the root",
        Level::Field => "must not be empty for specified object fields",
        Level::Item => "must not be empty for specified array items",
    };
    let hint = "add a `type` or, to allow any value, `x-kubernetes-preserve-unknown-fields: true`";
    Some(type_fault(node, detail, at).hint(hint.to_owned()))
}

fn check_embedded(node: &Node, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    if node.additional_properties.is_some() {
        let detail = "must not be used if x-kubernetes-embedded-resource is set";
        out.push(at.key("additionalProperties").blame(forbidden(detail)));
    }
    if node.properties.is_empty() && !node.preserves_unknown_fields() {
        let detail = "must not be empty if x-kubernetes-embedded-resource is true without x-kubernetes-preserve-unknown-fields";
        out.push(at.key("properties").blame(required(detail)));
    }
}

fn check_resource_fields(node: &Node, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    for (name, ty) in [
        ("apiVersion", Type::String),
        ("kind", Type::String),
        ("metadata", Type::Object),
    ] {
        if let Some(field) = node
            .properties
            .get(name)
            .filter(|field| field.ty.as_ref() != Some(&ty))
        {
            let found = field.ty.as_ref().map_or("", Type::as_str);
            out.push(
                at.property(name)
                    .key("type")
                    .blame(invalid(found, format!("must be {ty}"))),
            );
        }
    }
}

fn check_root(root: &Node, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    if root.ty.is_some() && !root.is(Type::Object) {
        out.push(type_fault(root, "must be object at the root", at));
    }
    if root.additional_properties.is_some() {
        out.push(
            at.key("additionalProperties")
                .blame(forbidden("must not be used at the root")),
        );
    }
    if root
        .properties
        .get("metadata")
        .is_some_and(says_more_than_names)
    {
        let detail = "must not specify anything other than name and generateName, but metadata is implicitly specified";
        let hint = "leave only `type: object` here, without even a description";
        out.push(
            at.property("metadata")
                .blame(forbidden(detail).hint(hint.to_owned())),
        );
    }
}

fn says_more_than_names(metadata: &Node) -> bool {
    let mut rest = metadata.clone();
    rest.properties
        .retain(|name, _| name != "name" && name != "generateName");
    rest.default = None;
    !is_only_type(&rest)
}

/// Whether `node` says nothing but its type, as far as structure goes.
pub(super) fn is_only_type(node: &Node) -> bool {
    let mut bare = Node::default();
    bare.ty.clone_from(&node.ty);
    bare.example.clone_from(&node.example);
    bare.external_docs.clone_from(&node.external_docs);
    bare == *node
}
