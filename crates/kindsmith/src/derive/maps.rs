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
    let mut rules = Vec::new();
    let mut add = |keyword, test: String, demand: String| {
        let site = keys.notes.origins.of(keyword).cloned();
        let (rule, message) = (
            format!("self.all(k, {test})"),
            format!("keys must {demand}"),
        );
        rules.push(lowered(rule, message, site.or_else(|| cx.site())));
    };
    if let Some(least) = keys.min_length {
        let demand = format!("have at least {least} characters");
        add("minLength", format!("k.size() >= {least}"), demand);
    }
    if let Some(most) = keys.max_length {
        let demand = format!("have at most {most} characters");
        add("maxLength", format!("k.size() <= {most}"), demand);
    }
    if let Some(pattern) = &keys.pattern {
        let test = format!("k.matches({})", quote(pattern));
        add("pattern", test, format!("match {pattern}"));
    }
    let allowed: Vec<_> = keys.allowed.iter().filter_map(Value::as_str).collect();
    if !allowed.is_empty() {
        let quoted: Vec<_> = allowed.iter().map(|value| quote(value)).collect();
        let test = format!("k in [{}]", quoted.join(", "));
        add("enum", test, format!("be {}", listed(&allowed, "or")));
    }

    // The loop's variable is called `self` too, so the key's rule reads as it was written.
    for rule in &keys.rules {
        rules.push(Rule {
            rule: format!("self.all(self, {})", parenthesized(&rule.rule)),
            message: rule.message.clone().or_else(|| Some(failed(&rule.rule))),
            message_expression: None,
            ..rule.clone()
        });
    }
    rules
}
