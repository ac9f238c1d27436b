//! CEL rules.

use kindsmith::model::{Node, Rule};
use kindsmith_cel_syntax::{Expr, Kind, escape, parse, unescape};

use crate::attribute::{Meta, PushKey};

pub(super) fn take_rules(node: &mut Node) -> Vec<Meta> {
    node.rules.drain(..).map(|rule| attribute(&rule)).collect()
}

fn attribute(rule: &Rule) -> Meta {
    let mut keys = vec![Meta::text(&rule.rule)];
    keys.push_text("message", rule.message.as_deref());
    if let Some(expression) = &rule.message_expression {
        keys.push_nonempty("message_expression", expression);
    }
    if let Some(reason) = &rule.reason {
        let reason = reason.as_str().trim_start_matches("FieldValue");
        keys.push(Meta::code(reason).under("reason"));
    }
    keys.push_text("field_path", rule.field_path.as_deref());
    match rule.optional_old_self {
        Some(true) => keys.push_flag("optional_old_self"),
        Some(false) => keys.push(Meta::code(false).under("optional_old_self")),
        None => {}
    }

    let mut sources = rule.message_expression.iter().chain([&rule.rule]);
    if sources.any(|source| parse(source).is_ok_and(|expr| selects_reserved_word(&expr))) {
        keys.push_flag("verbatim");
    }
    Meta::Call("rule", keys)
}

/// Whether `expr` selects a field by a name that the derive would escape, as in `self.namespace`.
fn selects_reserved_word(expr: &Expr) -> bool {
    if let Kind::Select { field, .. } | Kind::Has { field, .. } = &expr.kind
        && needs_escaping(&field.text)
    {
        return true;
    }
    expr.children().any(selects_reserved_word)
}

fn needs_escaping(name: &str) -> bool {
    let is_escaped_already = unescape(name).is_some_and(|unescaped| unescaped != name);
    !is_escaped_already && escape(name).is_some_and(|escaped| escaped != name)
}
