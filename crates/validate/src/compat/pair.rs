//! One node of a schema before and after a change.

use kindsmith::model::Node;
use kindsmith_cel_syntax::escape;

/// A node before and after.
#[derive(Clone, Copy)]
pub(super) struct NodePair<'a> {
    pub(super) old: &'a Node,
    pub(super) new: &'a Node,
    /// Whether a rule or keyword of an enclosing node looks at this value. Then even a wider schema
    /// here may make that check fail.
    pub(super) is_read_outside: bool,
    /// Whether an enclosing node's keyword, such as `oneOf`, depends on which fields are set here.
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

    /// Whether a rule of this or an enclosing node may read the value.
    pub(super) fn is_read_by_rules(self) -> bool {
        self.is_read_outside || !self.new.rules.is_empty()
    }

    /// The pair for the field `name` of this object, or without a name for its items or values.
    pub(super) fn child(self, old: &'a Node, new: &'a Node, name: Option<&str>) -> Self {
        let is_checked_outside = self.is_checked_outside || depends_on_set_fields(self.new);
        let is_counted = self.new.max_properties.is_some();
        let is_read_by_a_rule = self.new.rules.iter().any(|rule| may_read(&rule.rule, name));
        let is_read_outside =
            self.is_read_outside || is_checked_outside || is_counted || is_read_by_a_rule;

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
pub(super) fn depends_on_set_fields(node: &Node) -> bool {
    let counts_its_fields = node.is_struct() && node.max_properties.is_some();
    let has_enum = !node.allowed.is_empty();
    node.has_combinator() || counts_its_fields || has_enum
}
