//! What `allOf`, `anyOf`, `oneOf` and `not` may hold: constraints on values, and nothing else.
//!
//! Kubernetes calls these keywords logical junctors.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::{Additional, Node, Type};
use kindsmith_core_schemas::{Feature, Release};

use super::crd_path::{CrdPath, Hop, MAP_VALUES, branches, children};
use super::pattern::pattern_fault;
use crate::cause::{forbidden, required};

/// What to do with the `anyOf` of a node.
#[derive(Clone, Copy, PartialEq)]
enum AnyOf {
    Check,
    /// It is `[{type: integer}, {type: string}]`, the one case in which a junctor may hold types.
    Skip,
}

pub(super) fn check(node: &Node, at: &CrdPath<'_>, release: Release, out: &mut Vec<Diagnostic>) {
    for (hop, branch) in checked_branches(node, skip_if_int_or_string(node)) {
        // The exception also holds one level down, in the first branch of `allOf`.
        let any_of = if hop == Hop::Nth("allOf", 0) {
            skip_if_int_or_string(branch)
        } else {
            AnyOf::Check
        };
        check_branch(branch, any_of, &at.then(hop), release, out);
    }
}

fn skip_if_int_or_string(node: &Node) -> AnyOf {
    let is_just = |branch: &Node, ty| branch.is(ty) && is_only_type(branch);
    match &node.any_of[..] {
        [first, second] if is_just(first, Type::Integer) && is_just(second, Type::String) => {
            AnyOf::Skip
        }
        _ => AnyOf::Check,
    }
}

/// Whether `node` says nothing but its type, as far as structure goes.
pub(super) fn is_only_type(node: &Node) -> bool {
    let mut bare = Node::default();
    bare.ty.clone_from(&node.ty);
    bare.example.clone_from(&node.example);
    bare.external_docs.clone_from(&node.external_docs);
    bare == *node
}

fn checked_branches(node: &Node, any_of: AnyOf) -> impl Iterator<Item = (Hop<'_>, &Node)> {
    let is_skipped = move |hop| any_of == AnyOf::Skip && matches!(hop, Hop::Nth("anyOf", _));
    branches(node).filter(move |&(hop, _)| !is_skipped(hop))
}

/// The properties and items of a branch. It may not describe a map's values.
fn constrained_children(node: &Node) -> impl Iterator<Item = (Hop<'_>, &Node)> {
    children(node).filter(|(hop, _)| *hop != MAP_VALUES)
}

fn check_branch(
    node: &Node,
    any_of: AnyOf,
    at: &CrdPath<'_>,
    release: Release,
    out: &mut Vec<Diagnostic>,
) {
    let describes_map = match node.additional_properties {
        None => false,
        Some(Additional::Allowed(false)) => !release.has(Feature::ClosedJunctors),
        Some(_) => true,
    };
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
    for (keyword, is_set, demanded) in keywords {
        if is_set {
            let hint = format!("state `{keyword}` outside of allOf, anyOf, oneOf and not");
            let fault = forbidden(format!("must be {demanded} to be structural")).hint(hint);
            out.push(at.key(keyword).locate(fault));
        }
    }

    if node.properties.contains_key("metadata") {
        out.push(
            at.property("metadata")
                .locate(forbidden("must not be specified in a nested context")),
        );
    }
    out.extend(pattern_fault(node, at, release));
    for (hop, child) in checked_branches(node, any_of).chain(constrained_children(node)) {
        check_branch(child, AnyOf::Check, &at.then(hop), release, out);
    }
}

/// The root's junctors may name only what is declared outside them. The server asks this of no
/// others.
pub(super) fn check_complete(root: &Node, at: &CrdPath<'_>, out: &mut Vec<Diagnostic>) {
    for (hop, branch) in branches(root) {
        check_declared(branch, &at.then(hop), root, at, out);
    }
}

/// Checks that each field and item that `branch` names is declared in `outer`.
fn check_declared(
    branch: &Node,
    at: &CrdPath<'_>,
    outer: &Node,
    outer_at: &CrdPath<'_>,
    out: &mut Vec<Diagnostic>,
) {
    for (hop, inner) in branches(branch) {
        check_declared(inner, &at.then(hop), outer, outer_at, out);
    }
    for (hop, child) in constrained_children(branch) {
        let at = at.then(hop);
        let outer_at = outer_at.then(hop);
        let declared = match hop {
            Hop::Entry(_, name) => outer.properties.get(name),
            _ => outer.item(),
        };
        match declared {
            Some(declared) => check_declared(child, &at, declared, &outer_at, out),
            None => {
                let fault = required(format!("because it is defined in {}", at.field()));
                out.push(at.locate(fault).field(outer_at.field()));
            }
        }
    }
}
