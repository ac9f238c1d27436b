//! One node of a schema before and after a change.

use kindsmith::model::Node;
use kindsmith_cel_syntax::escape;

/// The fields that a whole object has, whether or not its schema says so.
pub(super) const IMPLICIT_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// A node before and after.
#[derive(Clone, Copy)]
pub(super) struct NodePair<'a> {
    pub(super) old: &'a Node,
    pub(super) new: &'a Node,
    /// Whether something further out looks at this value, so that even a widening may trip it.
    pub(super) is_read_outside: bool,
    /// Whether a keyword further out, such as `oneOf`, depends on which fields are set in it.
    pub(super) is_checked_outside: bool,
    /// Whether this is a whole object, with its `apiVersion`, `kind` and `metadata`.
    pub(super) is_resource: bool,
}

impl<'a> NodePair<'a> {
    pub(super) fn of_root(old: &'a Node, new: &'a Node) -> Self {
        Self {
            old,
            new,
            is_read_outside: false,
            is_checked_outside: false,
            is_resource: true,
        }
    }

    /// Whether a rule here or further out may read the value.
    pub(super) fn is_read_by_rules(self) -> bool {
        self.is_read_outside || !self.new.rules.is_empty()
    }

    /// The pair for the field `name` of this object, or without a name for its items or values.
    pub(super) fn inner(self, old: &'a Node, new: &'a Node, name: Option<&str>) -> Self {
        let is_checked_outside = self.is_checked_outside || is_checked_whole(self.new);
        let is_read_outside = self.is_read_outside
            || is_checked_outside
            || self.new.max_properties.is_some()
            || self.new.rules.iter().any(|rule| may_read(&rule.rule, name));
        Self {
            old,
            new,
            is_read_outside,
            is_checked_outside,
            is_resource: old.embedded_resource && new.embedded_resource,
        }
    }
}

/// Whether `rule` may read the field `name`. When in doubt, it may.
fn may_read(rule: &str, name: Option<&str>) -> bool {
    let Some(name) = name else { return true };
    escape(name).is_none_or(|escaped| rule.contains(name) || rule.contains(&*escaped))
}

/// Whether a keyword of `node` depends on which fields are set inside it.
pub(super) fn is_checked_whole(node: &Node) -> bool {
    node.has_combinator()
        || node.max_properties.is_some() && node.is_struct()
        || !node.allowed.is_empty()
}
