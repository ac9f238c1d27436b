//! A CEL rule with its syntax tree.

use std::collections::BTreeSet;

use kindsmith::model::Rule;
use kindsmith_cel_syntax::{Expr, Kind, parse, unescape};

use super::normal::normalized;

/// A rule that does not parse has no tree. It is compared as text, and proves nothing.
pub(super) struct ParsedRule<'a> {
    pub(super) rule: &'a Rule,
    pub(super) tree: Option<Expr>,
    /// The tree in the few forms that a proof knows.
    pub(super) normal: Option<Expr>,
    /// The names of the fields that it reads, at any depth.
    pub(super) fields: BTreeSet<String>,
    /// Whether it reads `oldSelf`.
    pub(super) is_transition: bool,
}

impl<'a> ParsedRule<'a> {
    pub(super) fn new(rule: &'a Rule) -> Self {
        let tree = parse(&rule.rule).ok();
        let parts = || tree.iter().flat_map(parts);
        let is_old_self =
            |expr: &Expr| matches!(&expr.kind, Kind::Ident(name) if name == "oldSelf");
        Self {
            rule,
            normal: tree.as_ref().map(normalized),
            fields: parts().filter_map(field_name).collect(),
            is_transition: parts().any(is_old_self),
            tree,
        }
    }

    pub(super) fn runs_on_create_too(&self) -> bool {
        self.rule.optional_old_self == Some(true)
    }

    /// Whether the two differ at most in layout and in how they report a failure.
    pub(super) fn is_same_check(&self, other: &Self) -> bool {
        let is_same_text = self.rule.rule == other.rule.rule;
        let is_same_tree = self.tree.is_some() && self.tree == other.tree;
        (is_same_text || is_same_tree) && self.runs_on_create_too() == other.runs_on_create_too()
    }

    /// The expression on one line.
    pub(super) fn text(&self) -> String {
        let words: Vec<_> = self.rule.rule.split_whitespace().collect();
        words.join(" ")
    }
}

/// `expr` and every expression inside it.
pub(super) fn parts(expr: &Expr) -> Vec<&Expr> {
    let mut parts = vec![expr];
    let mut next = 0;
    while let Some(&part) = parts.get(next) {
        parts.extend(part.children());
        next += 1;
    }
    parts
}

/// The field that `expr` selects or tests, as a schema spells it.
pub(super) fn field_name(expr: &Expr) -> Option<String> {
    let (Kind::Select { field, .. } | Kind::Has { field, .. }) = &expr.kind else {
        return None;
    };
    Some(unescape(&field.text).map_or_else(|| field.text.clone(), |name| name.into()))
}
