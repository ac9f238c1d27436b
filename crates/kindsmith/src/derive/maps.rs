//! Maps. A CRD has no schema for keys, so what their type demands becomes rules on the map.

use kindsmith_cel_syntax::quote;
use serde_json::Value;

use super::rules::{failed, lowered, parenthesized};
use super::{element, listed};
use crate::Context;
use crate::model::{Additional, Node, Rule, Type};

pub(crate) fn map_of(cx: &Context, keys: Node, values: Node) -> Node {
    let mut map = Node::of(Type::Object);
    map.additional_properties = Some(Additional::Schema(Box::new(element(values))));
    if !keys.is(Type::String) || keys.notes.rust.optional {
        let message = format!(
            "the keys of a map are strings, but each of these is {}",
            keys.type_in_words()
        );
        cx.error(
            message,
            "use a keyed list: a `Vec` of structs with `#[schema(list_map_keys = [...])]`",
        );
    } else if keys.format.is_some() || keys.has_combinator() {
        cx.error(
            "a format or a combinator cannot be checked on the keys of a map",
            "use one `pattern`, or a `#[rule]`",
        );
    } else if keys != Node::of(Type::String) {
        map.rules = key_rules(cx, &keys);
        map.notes.keys = Some(Box::new(keys));
    }
    map
}

fn key_rules(cx: &Context, keys: &Node) -> Vec<Rule> {
    let allowed: Vec<_> = keys.allowed.iter().filter_map(Value::as_str).collect();
    let quoted: Vec<_> = allowed.iter().map(|value| quote(value)).collect();
    let checks = [
        keys.min_length.map(|least| {
            (
                "minLength",
                format!("k.size() >= {least}"),
                format!("have at least {least} characters"),
            )
        }),
        keys.max_length.map(|most| {
            (
                "maxLength",
                format!("k.size() <= {most}"),
                format!("have at most {most} characters"),
            )
        }),
        keys.pattern.as_ref().map(|it| {
            (
                "pattern",
                format!("k.matches({})", quote(it)),
                format!("match {it}"),
            )
        }),
        (!allowed.is_empty()).then(|| {
            (
                "enum",
                format!("k in [{}]", quoted.join(", ")),
                format!("be {}", listed(&allowed, "or")),
            )
        }),
    ];
    let from_keywords = checks.into_iter().flatten().map(|(keyword, test, demand)| {
        let site = keys
            .notes
            .origins
            .of(keyword)
            .cloned()
            .or_else(|| cx.site());
        lowered(
            format!("self.all(k, {test})"),
            format!("keys must {demand}"),
            site,
        )
    });
    // The loop's variable is called `self` too, so the key's rule reads as it was written.
    let from_rules = keys.rules.iter().map(|rule| Rule {
        rule: format!("self.all(self, {})", parenthesized(&rule.rule)),
        message: rule.message.clone().or_else(|| Some(failed(&rule.rule))),
        message_expression: None,
        ..rule.clone()
    });
    from_keywords.chain(from_rules).collect()
}
