//! Kubernetes' own types, which the reference and the editor's schemas name and link to.

use kindsmith::model::Node;
use kindsmith_core_schemas::{reference_url, short_name};

/// The name of `node`'s type, if it is one of Kubernetes' structs or its quantity. The other core
/// types are plain strings and numbers to a reader.
pub(super) fn name(node: &Node) -> Option<&str> {
    let name = node.notes.core_type.as_deref()?;
    (!node.properties.is_empty() || node.is_quantity()).then_some(name)
}

/// A Markdown link to the documentation of `node`'s type.
pub(super) fn link(node: &Node) -> Option<String> {
    let name = name(node)?;
    Some(format!("[{}]({})", short_name(name), reference_url(name)?))
}
