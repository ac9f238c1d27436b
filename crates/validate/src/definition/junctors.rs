//! What `allOf`, `anyOf`, `oneOf` and `not` may hold: constraints on values, and nothing else.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::{Additional, Node, Type};

use super::place::{Hop, MAP_VALUES, Place, branches, children};
use super::structure::{is_only_type, pattern_fault};
use crate::cause::{forbidden, required};

pub(super) fn check(node: &Node, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    for (hop, branch) in branches_but(node, spells_int_or_string(node)) {
        let is_exempt = hop == Hop::Nth("allOf", 0) && spells_int_or_string(branch);
        check_branch(branch, is_exempt, &at.then(hop), out);
    }
}

/// The one place where a junctor may hold types.
fn spells_int_or_string(node: &Node) -> bool {
    matches!(&node.any_of[..], [first, second]
        if first.is(Type::Integer) && second.is(Type::String) && is_only_type(first) && is_only_type(second))
}

fn branches_but(node: &Node, skips_any_of: bool) -> impl Iterator<Item = (Hop<'_>, &Node)> {
    branches(node).filter(move |(hop, _)| !(skips_any_of && matches!(hop, Hop::Nth("anyOf", _))))
}

fn constrained_children(node: &Node) -> impl Iterator<Item = (Hop<'_>, &Node)> {
    children(node).filter(|(hop, _)| *hop != MAP_VALUES)
}

fn check_branch(node: &Node, skips_any_of: bool, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    let describes_map = !matches!(
        node.additional_properties,
        None | Some(Additional::Allowed(false))
    );
    let keywords = [
        ("type", node.ty.is_some(), "empty"),
        ("additionalProperties", describes_map, "undefined"),
        ("default", node.default.is_some(), "undefined"),
        ("title", node.title.is_some(), "empty"),
        ("description", node.description.is_some(), "empty"),
        ("nullable", node.nullable, "false"),
        (
            "x-kubernetes-preserve-unknown-fields",
            node.preserves_unknown_fields(),
            "false",
        ),
        (
            "x-kubernetes-embedded-resource",
            node.embedded_resource,
            "false",
        ),
        ("x-kubernetes-int-or-string", node.int_or_string, "false"),
        (
            "x-kubernetes-list-map-keys",
            !node.list_map_keys.is_empty(),
            "empty",
        ),
        (
            "x-kubernetes-list-type",
            node.list_type.is_some(),
            "undefined",
        ),
        (
            "x-kubernetes-map-type",
            node.map_type.is_some(),
            "undefined",
        ),
        ("x-kubernetes-validations", !node.rules.is_empty(), "empty"),
    ];
    for (keyword, _, unset) in keywords.into_iter().filter(|&(_, is_set, _)| is_set) {
        let hint = format!("state `{keyword}` outside of allOf, anyOf, oneOf and not");
        out.push(
            at.key(keyword)
                .blame(forbidden(format!("must be {unset} to be structural")).hint(hint)),
        );
    }
    if node.properties.contains_key("metadata") {
        out.push(
            at.property("metadata")
                .blame(forbidden("must not be specified in a nested context")),
        );
    }
    out.extend(pattern_fault(node, at));
    for (hop, child) in branches_but(node, skips_any_of).chain(constrained_children(node)) {
        check_branch(child, false, &at.then(hop), out);
    }
}

/// The root's junctors may name only what is declared outside them. The server asks this of no others.
pub(super) fn check_complete(root: &Node, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    for (hop, branch) in branches(root) {
        check_declared(branch, &at.then(hop), root, at, out);
    }
}

fn check_declared(
    branch: &Node,
    at: &Place<'_>,
    outer: &Node,
    outer_at: &Place<'_>,
    out: &mut Vec<Diagnostic>,
) {
    for (hop, inner) in branches(branch) {
        check_declared(inner, &at.then(hop), outer, outer_at, out);
    }
    for (hop, child) in constrained_children(branch) {
        let (at, outer_at) = (at.then(hop), outer_at.then(hop));
        let declared = match hop {
            Hop::Entry(_, name) => outer.properties.get(name),
            _ => outer.item(),
        };
        match declared {
            Some(declared) => check_declared(child, &at, declared, &outer_at, out),
            None => {
                let fault = required(format!("because it is defined in {}", at.field()));
                out.push(at.blame(fault).field(outer_at.field()));
            }
        }
    }
}
