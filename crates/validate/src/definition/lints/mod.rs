//! Lints: mistakes in a definition that the server accepts.
//!
//! A lint is a function and its row in a list below. Its findings name a [`Code`], whose row in the
//! table of codes gives them a level, a group and their entry in the manual.

mod bounds;
mod json_path;
mod keywords;
mod version;

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{Node, Type, Version};

use super::crd_path::{CrdPath, children};
use crate::Release;

/// These run on every node of every schema.
const NODE_LINTS: &[fn(&NodeSite<'_>, &mut Vec<Diagnostic>)] = &[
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

/// A node that the walk has reached.
struct NodeSite<'a> {
    node: &'a Node,
    /// `None` at the root.
    parent: Option<&'a NodeSite<'a>>,
    at: &'a CrdPath<'a>,
    release: Release,
}

/// A version, with the root of its schema.
struct VersionSite<'a> {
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
    let site = NodeSite {
        node: root,
        parent: None,
        at,
        release,
    };
    walk(&site, out);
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

fn walk(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    for lint in NODE_LINTS {
        lint(site, out);
    }
    for (hop, node) in children(site.node) {
        let child = NodeSite {
            node,
            parent: Some(site),
            at: &site.at.then(hop),
            release: site.release,
        };
        walk(&child, out);
    }
}

impl NodeSite<'_> {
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
