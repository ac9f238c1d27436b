//! Kubernetes' API conventions, as far as a schema shows them.

pub(super) mod names;
pub(super) mod shapes;
pub(super) mod status;
pub(super) mod types;

use std::iter;

use kindsmith::diagnostic::{Code, Diagnostic, Focus};

use super::{NodeSite, finding};
use crate::definition::crd_path::is_resource_field;

/// Whether the author can change the node: it is no standard field of an object, and not inside
/// one of Kubernetes' own types or a condition.
pub(super) fn is_authors_own(site: &NodeSite<'_>) -> bool {
    let mut outwards = iter::successors(Some(site), |site| site.parent);
    site.parent.is_some() && !outwards.any(is_given_by_parent)
}

fn is_given_by_parent(site: &NodeSite<'_>) -> bool {
    let Some(parent) = site.parent else {
        return false;
    };
    let is_resource = parent.parent.is_none() || parent.node.embedded_resource;
    (is_resource && site.field_name.is_some_and(is_resource_field))
        || parent.node.notes.core_type.is_some()
        || status::is_conditions(parent)
}

impl NodeSite<'_> {
    /// A finding at the name of this node, or at the keyword that holds it.
    fn departure(&self, code: Code, message: impl Into<String>, hint: &str) -> Diagnostic {
        self.at
            .locate(finding(code, message, hint))
            .focus(Focus::Key)
    }

    fn is_required(&self) -> bool {
        let field = self.parent.zip(self.field_name);
        field.is_some_and(|(parent, name)| parent.node.requires(name))
    }

    /// Whether this is the field `name` of the whole object.
    fn is_top_level(&self, name: &str) -> bool {
        self.field_name == Some(name) && self.parent.is_some_and(|root| root.parent.is_none())
    }
}
