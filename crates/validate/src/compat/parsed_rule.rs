//! A CEL rule with its syntax tree.

use kindsmith::model::Rule;
use kindsmith_cel_syntax::{Expr, Kind, parse};

/// A rule that does not parse has no tree. It is compared as text, and proves nothing.
pub(super) struct ParsedRule<'a> {
    pub(super) rule: &'a Rule,
    pub(super) tree: Option<Expr>,
}

impl<'a> ParsedRule<'a> {
    pub(super) fn new(rule: &'a Rule) -> Self {
        Self {
            rule,
            tree: parse(&rule.rule).ok(),
        }
    }

    /// Whether it reads `oldSelf`.
    pub(super) fn is_transition(&self) -> bool {
        self.tree.as_ref().is_some_and(reads_old_self)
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

fn reads_old_self(expr: &Expr) -> bool {
    matches!(&expr.kind, Kind::Ident(name) if name == "oldSelf")
        || expr.children().any(reads_old_self)
}
