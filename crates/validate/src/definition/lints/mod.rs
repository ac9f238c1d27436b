//! Lints: mistakes in a definition that the server accepts.
//!
//! A lint is a function and its row in a list below. Its findings name a [`Code`], whose row in the
//! table of codes gives them a level, a group and their entry in the manual.

mod bounds;
mod conventions;
mod json_path;
mod keywords;
mod version;

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{Node, Type, Version};

use super::crd_path::{CrdPath, Hop, children};
use crate::Release;

/// These run on every node of every schema.
const NODE_LINTS: &[NodeLint] = &[
    keywords::wrong_type_for_keyword,
    bounds::impossible_sizes,
    bounds::impossible_range,
    bounds::exclusive_without_bound,
    bounds::bounds_out_of_range,
    bounds::inexact_bounds,
    bounds::inexact_multiple,
    keywords::unchecked_format,
    keywords::set_of_objects,
    keywords::enum_type_mismatch,
    keywords::undeclared_required_fields,
];

/// These run on every version that has a schema.
const VERSION_LINTS: &[fn(&VersionSite<'_>, &mut Vec<Diagnostic>)] = &[
    version::column_paths,
    version::columns_of_many,
    version::scale_paths,
    version::required_status,
];

/// These run on request, on every node that is the author's own.
const CONVENTIONS: &[NodeLint] = &[
    conventions::names::field_name_case,
    conventions::names::reference_name,
    conventions::names::timestamp_name,
    conventions::names::phase_field,
    conventions::names::enum_value_case,
    conventions::names::no_description,
    conventions::types::boolean_field,
    conventions::types::float_field,
    conventions::types::integer_format,
    conventions::types::duration_field,
    conventions::types::map_field,
    conventions::types::nullable_field,
    conventions::shapes::no_maximum_length,
    conventions::shapes::no_minimum_length,
    conventions::shapes::no_list_type,
    conventions::shapes::all_optional_items,
    conventions::shapes::required_with_default,
    conventions::status::conditions_shape,
    conventions::status::required_status_field,
];

type NodeLint = fn(&NodeSite<'_>, &mut Vec<Diagnostic>);

/// A node that the walk has reached.
pub(crate) struct NodeSite<'a> {
    node: &'a Node,
    /// `None` at the root.
    parent: Option<&'a NodeSite<'a>>,
    /// `None` at the root, and for an item or a value of a map.
    field_name: Option<&'a str>,
    at: &'a CrdPath<'a>,
    release: Release,
}

/// A version, with the root of its schema.
pub(crate) struct VersionSite<'a> {
    version: &'a Version,
    root: &'a Node,
    at: &'a CrdPath<'a>,
}

pub(super) fn check_schema(
    root: &Node,
    at: &CrdPath<'_>,
    release: Release,
    out: &mut Vec<Diagnostic>,
) {
    walk(&NodeSite::root(root, at, release), &mut |site| {
        for lint in NODE_LINTS {
            lint(site, out);
        }
    });
}

/// Checks `version`, which is `at`, against Kubernetes' API conventions.
pub(super) fn check_conventions(version: &Version, at: &CrdPath<'_>, out: &mut Vec<Diagnostic>) {
    let Some(root) = &version.schema else { return };
    conventions::status::no_status_subresource(&VersionSite { version, root, at }, out);

    let schema = at.key("schema");
    let at = schema.key("openAPIV3Schema");
    walk(&NodeSite::root(root, &at, Release::DEFAULT), &mut |site| {
        if conventions::is_authors_own(site) {
            for lint in CONVENTIONS {
                lint(site, out);
            }
        }
    });
}

pub(super) fn check_version(
    version: &Version,
    root: &Node,
    at: &CrdPath<'_>,
    out: &mut Vec<Diagnostic>,
) {
    for lint in VERSION_LINTS {
        lint(&VersionSite { version, root, at }, out);
    }
}

fn walk(site: &NodeSite<'_>, visit: &mut dyn FnMut(&NodeSite<'_>)) {
    visit(site);
    for (hop, node) in children(site.node) {
        let child = NodeSite {
            node,
            parent: Some(site),
            field_name: match hop {
                Hop::Entry(_, name) => Some(name),
                _ => None,
            },
            at: &site.at.then(hop),
            release: site.release,
        };
        walk(&child, visit);
    }
}

impl<'a> NodeSite<'a> {
    fn root(node: &'a Node, at: &'a CrdPath<'a>, release: Release) -> Self {
        Self {
            node,
            parent: None,
            field_name: None,
            at,
            release,
        }
    }

    /// A finding at `keyword` of this node.
    fn finding(
        &self,
        code: Code,
        keyword: &str,
        message: impl Into<String>,
        hint: &str,
    ) -> Diagnostic {
        self.at.key(keyword).locate(finding(code, message, hint))
    }
}

/// A finding that has no place yet. Every lint says what to do about it.
fn finding(code: Code, message: impl Into<String>, hint: &str) -> Diagnostic {
    Diagnostic::new(code, message).hint(hint.to_owned())
}

/// Whether a value of type `ty` can stand at `node`.
fn accepts_type(node: &Node, ty: &Type) -> bool {
    if node.int_or_string {
        return matches!(ty, Type::Integer | Type::String);
    }
    match &node.ty {
        None | Some(Type::Other(_)) => true,
        Some(Type::Number) => matches!(ty, Type::Number | Type::Integer),
        Some(own) => own == ty,
    }
}
