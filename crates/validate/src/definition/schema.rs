//! The stages in which one version's schema is checked. A fault in one may hide the later ones.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::{Node, Type};
use serde_json::Value;

use super::cost::{self, Cost};
use super::crd_path::{CrdPath, branches, children};
use super::keywords;
use super::rules::RuleScope;
use super::search::has_unsupported;
use super::{defaults, lints, structure};
use crate::Release;
use crate::cause::{forbidden, invalid};

const ALLOWED_WITH_STATUS: &str = "only [Description Type Format Title Maximum ExclusiveMaximum \
    Minimum ExclusiveMinimum MaxLength MinLength Pattern MaxItems MinItems UniqueItems \
    MultipleOf Required Items Properties ExternalDocs Example XPreserveUnknownFields \
    XValidations] fields are allowed at the root of the schema if the status subresource is \
    enabled";

/// Whether a schema is that of a version with the status subresource.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StatusSubresource {
    Enabled,
    Disabled,
}

/// Adds the faults of the schema `root` to `all`, and returns the costs of its rules.
pub(super) fn check(
    root: &Node,
    status: StatusSubresource,
    at: &CrdPath<'_>,
    release: Release,
    all: &mut Vec<Diagnostic>,
) -> Vec<Cost> {
    let mut out = Vec::new();
    if status == StatusSubresource::Enabled {
        out.extend(status_fault(root, at));
    }
    if root.nullable {
        let fault = forbidden("nullable cannot be true at the root");
        out.push(at.key("nullable").locate(fault));
    }

    let can_compile = !has_unsupported(root)
        && passes(structure::check(root, at, release), &mut out)
        && passes(defaults::check(root, at, release), &mut out);
    let costed = keywords::check(
        root,
        can_compile.then(RuleScope::root),
        at,
        release,
        &mut out,
    );
    if !out.iter().any(Diagnostic::is_error)
        && let Some(fault) = dialect_fault(root, at)
    {
        out.push(fault.field(at.field()));
    }
    cost::check_total(&costed, at, &mut out);
    lints::check_schema(root, at, release, &mut out);

    all.append(&mut out);
    costed
        .into_iter()
        .map(|expression| expression.cost)
        .collect()
}

/// Adds what a stage `found` to `out`, and returns whether none of it is an error.
fn passes(found: Vec<Diagnostic>, out: &mut Vec<Diagnostic>) -> bool {
    let passes = !found.iter().any(Diagnostic::is_error);
    out.extend(found);
    passes
}

/// The error for the first `$schema` at or below `node`.
fn dialect_fault(node: &Node, at: &CrdPath<'_>) -> Option<Diagnostic> {
    if node.dialect.is_some() {
        let fault = invalid("", "OpenAPIV3Schema 'schema' is not supported");
        return Some(at.key("$schema").locate(fault));
    }
    let mut inner = children(node).chain(branches(node));
    inner.find_map(|(hop, child)| dialect_fault(child, &at.then(hop)))
}

/// The first keyword at the root that the status subresource forbids, in the server's order.
///
/// The server checks a status against the `status` property alone, so the root cannot tie it to
/// other fields.
fn status_fault(root: &Node, at: &CrdPath<'_>) -> Option<Diagnostic> {
    let before_type = [
        ("id", root.id.is_some()),
        ("$schema", root.dialect.is_some()),
        ("$ref", root.reference.is_some()),
    ];
    let after_type = [
        ("nullable", root.nullable),
        ("default", root.default.is_some()),
        ("enum", !root.allowed.is_empty()),
        ("maxProperties", root.max_properties.is_some()),
        ("minProperties", root.min_properties.is_some()),
        ("allOf", !root.all_of.is_empty()),
        ("oneOf", !root.one_of.is_empty()),
        ("anyOf", !root.any_of.is_empty()),
        ("not", root.not.is_some()),
        ("additionalProperties", root.additional_properties.is_some()),
        ("patternProperties", root.pattern_properties.is_some()),
        ("dependencies", root.dependencies.is_some()),
        ("additionalItems", root.additional_items.is_some()),
        ("definitions", root.definitions.is_some()),
        ("x-kubernetes-embedded-resource", root.embedded_resource),
        ("x-kubernetes-int-or-string", root.int_or_string),
        ("x-kubernetes-list-map-keys", !root.list_map_keys.is_empty()),
        ("x-kubernetes-list-type", root.list_type.is_some()),
        ("x-kubernetes-map-type", root.map_type.is_some()),
    ];
    let first_of = |keywords: &[(&str, bool)]| {
        let &(keyword, _) = keywords.iter().find(|(_, is_set)| *is_set)?;
        let fault = invalid(Value::from_iter([keyword]), ALLOWED_WITH_STATUS);
        let hint = format!("move `{keyword}` down to `spec`, or say the same in a rule");
        Some(at.renamed(&[keyword], "").locate(fault.hint(hint)))
    };
    let wrong_type = || {
        let ty = root.ty.as_ref().filter(|&ty| *ty != Type::Object)?;
        let detail = "only \"object\" is allowed as the type at the root of the \
            schema if the status subresource is enabled";
        Some(at.key("type").locate(invalid(ty.as_str(), detail)))
    };
    first_of(&before_type)
        .or_else(wrong_type)
        .or_else(|| first_of(&after_type))
}
