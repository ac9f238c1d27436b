//! CEL rules.

use kindsmith::model::{Node, Rule};
use kindsmith_cel_syntax::{Expr, Kind, escape, parse, unescape};

use crate::attribute::Meta;

pub(super) fn take_rules(node: &mut Node) -> Vec<Meta> {
    node.rules.drain(..).map(|it| rule(&it)).collect()
}

fn rule(rule: &Rule) -> Meta {
    let reason = rule
        .reason
        .as_ref()
        .map(|reason| reason.as_str().trim_start_matches("FieldValue"));
    let optional_old_self = |is_optional| match is_optional {
        true => Meta::code("optional_old_self"),
        false => Meta::code(false).under("optional_old_self"),
    };
    let mut sources = rule.message_expression.iter().chain([&rule.rule]);
    let parts = [
        Some(Meta::text(&rule.rule)),
        Meta::stated("message", rule.message.as_deref()),
        Meta::stated(
            "message_expression",
            rule.message_expression
                .as_deref()
                .filter(|it| !it.is_empty()),
        ),
        reason.map(|reason| Meta::code(reason).under("reason")),
        Meta::stated("field_path", rule.field_path.as_deref()),
        rule.optional_old_self.map(optional_old_self),
        Meta::flag(
            "verbatim",
            sources.any(|source| parse(source).is_ok_and(|expr| may_be_escaped(&expr))),
        ),
    ];
    Meta::Call("rule", parts.into_iter().flatten().collect())
}

/// Whether `expr` selects a field by a name that the derive would rewrite, such as `self.namespace`.
fn may_be_escaped(expr: &Expr) -> bool {
    let is_bare = |name: &str| {
        escape(name).is_some_and(|it| it != name) && unescape(name).is_none_or(|it| it == name)
    };
    matches!(&expr.kind, Kind::Select { field, .. } | Kind::Has { field, .. } if is_bare(&field.text))
        || expr.children().any(may_be_escaped)
}
