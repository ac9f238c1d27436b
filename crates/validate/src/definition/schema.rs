//! The stages in which one version's schema is checked. A fault in one may hide the later ones.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::{Node, Type};
use serde_json::Value;

use super::cost::{self, Cost};
use super::keywords;
use super::place::{Place, branches, children};
use super::{advice, defaults, structure};
use crate::cause::{forbidden, invalid};

const ALLOWED_WITH_STATUS: &str = "only [Description Type Format Title Maximum ExclusiveMaximum Minimum ExclusiveMinimum MaxLength MinLength Pattern MaxItems MinItems UniqueItems MultipleOf Required Items Properties ExternalDocs Example XPreserveUnknownFields XValidations] fields are allowed at the root of the schema if the status subresource is enabled";

/// Adds the faults of the schema `root` to `all`, and returns the costs of its rules.
pub(super) fn check(
    root: &Node,
    has_status: bool,
    at: &Place<'_>,
    all: &mut Vec<Diagnostic>,
) -> Vec<Cost> {
    let mut out = Vec::new();
    out.extend(has_status.then(|| status_fault(root, at)).flatten());
    if root.nullable {
        out.push(
            at.key("nullable")
                .blame(forbidden("nullable cannot be true at the root")),
        );
    }
    let can_compile = !has_unsupported(root)
        && passes(structure::check(root, at), &mut out)
        && passes(defaults::check(root, at), &mut out);
    let expenses = keywords::check(root, can_compile, at, &mut out);
    if !out.iter().any(Diagnostic::is_error) {
        out.extend(dialect_fault(root, at).map(|fault| fault.field(at.field())));
    }
    cost::check_total(&expenses, at, &mut out);
    advice::check(root, at, &mut out);
    all.append(&mut out);
    expenses.into_iter().map(|expense| expense.cost).collect()
}

/// Whether `test` holds for `node` or for any schema inside it.
pub(super) fn any_node(node: &Node, test: &impl Fn(&Node) -> bool) -> bool {
    test(node)
        || children(node)
            .chain(branches(node))
            .any(|(_, child)| any_node(child, test))
}

/// Whether the server cannot even take the schema for a structural one.
pub(super) fn has_unsupported(node: &Node) -> bool {
    any_node(node, &keywords::defeats_structure)
}

fn passes(found: Vec<Diagnostic>, out: &mut Vec<Diagnostic>) -> bool {
    let passes = !found.iter().any(Diagnostic::is_error);
    out.extend(found);
    passes
}

fn dialect_fault(node: &Node, at: &Place<'_>) -> Option<Diagnostic> {
    match node.dialect {
        Some(_) => Some(
            at.key("$schema")
                .blame(invalid("", "OpenAPIV3Schema 'schema' is not supported")),
        ),
        None => children(node)
            .chain(branches(node))
            .find_map(|(hop, child)| dialect_fault(child, &at.then(hop))),
    }
}

/// The server checks a status against the `status` property alone, so the root cannot tie it to the rest.
fn status_fault(root: &Node, at: &Place<'_>) -> Option<Diagnostic> {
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
        Some(at.renamed(&[keyword], "").blame(fault.hint(hint)))
    };
    let wrong_type = || {
        let ty = root.ty.as_ref().filter(|&ty| *ty != Type::Object)?;
        let detail = r#"only "object" is allowed as the type at the root of the schema if the status subresource is enabled"#;
        Some(at.key("type").blame(invalid(ty.as_str(), detail)))
    };
    first_of(&before_type)
        .or_else(wrong_type)
        .or_else(|| first_of(&after_type))
}
