//! The changes to the keywords that check a value: enums, patterns, formats and combinators.

use std::collections::HashSet;

use kindsmith::model::{Node, Type};
use kindsmith_go::formats::Format;
use serde_json::{Value, json};

use super::bounds;
use super::change::{abridged, affects, exact, transition};
use super::log::{ChangeLog, Effect, breaking, review, safe, widened};
use super::pair::NodePair;
use crate::sample::{sample, texts_of_length};

pub(super) fn compare(log: &mut ChangeLog, pair: NodePair) {
    bounds::compare(log, pair);
    enum_values(log, pair);
    pattern(log, pair);
    format(log, pair);
    for keyword in ["allOf", "anyOf", "oneOf", "not"] {
        combinator(log, pair, keyword);
    }
}

fn enum_values(log: &mut ChangeLog, pair @ NodePair { old, new, .. }: NodePair) {
    let removed = difference(&old.allowed, &new.allowed);
    let added = difference(&new.allowed, &old.allowed);
    if old.allowed.is_empty() && !added.is_empty() {
        let message = format!("only {} is now allowed", listed(&added));
        let effect = breaking(affects::WRITERS, message).shown_by(pair.witness(log, "enum", None));
        log.add("enum", transition("enum", Value::Null, added), effect);
        return;
    }
    if new.allowed.is_empty() && !removed.is_empty() {
        let effect = widened("any value is now allowed");
        log.add("enum", transition("enum", removed, Value::Null), effect);
        return;
    }

    if !removed.is_empty() {
        let signature = format!("enum: -{}", exact(&removed));
        let message = format!("no longer allowed: {}", listed(&removed));
        let effect =
            breaking(affects::WRITERS, message).shown_by(pair.witness(log, "enum", removed));
        log.add("enum", signature, effect);
    }
    if !added.is_empty() {
        let effect = widened(format!("now also allowed: {}", listed(&added)));
        log.add("enum", format!("enum: +{}", exact(&added)), effect);
    }
}

/// The `values` that are not among `others`, in their order.
fn difference(values: &[Value], others: &[Value]) -> Vec<Value> {
    let others: HashSet<_> = others.iter().collect();
    values
        .iter()
        .filter(|value| !others.contains(value))
        .cloned()
        .collect()
}

/// `values` for a message, such as `"a", "b"`.
fn listed(values: &[Value]) -> String {
    let json = abridged(&json!(values));
    json.trim_matches(['[', ']']).replace("\",\"", "\", \"")
}

fn pattern(log: &mut ChangeLog, pair @ NodePair { old, new, .. }: NodePair) {
    if old.pattern == new.pattern {
        return;
    }

    let narrowed = |effect| pair.narrowed(log, "pattern", effect, misspellings(old));
    let effect = match (&old.pattern, &new.pattern) {
        (_, None) => widened("the pattern is removed"),
        (None, Some(after)) => {
            let message = format!("the pattern `{after}` is new");
            narrowed(breaking(affects::WRITERS, message))
        }
        (Some(before), Some(after)) => {
            let message = format!("the pattern is now `{after}`, and was `{before}`");
            narrowed(review(affects::WRITERS, message))
        }
    };
    let signature = transition("pattern", &old.pattern, &new.pattern);
    log.add("pattern", signature, effect);
}

/// Variants of a valid string: with each printable character added, and at other lengths.
fn misspellings(node: &Node) -> Vec<Value> {
    let valid = sample(node);
    let valid = valid.as_str().unwrap_or_default();
    let (head, tail) = valid.split_at(valid.chars().next().map_or(0, char::len_utf8));

    let mut texts = Vec::new();
    for c in ' '..='~' {
        texts.push(c.to_string().into());
        texts.push(format!("{c}{valid}").into());
        texts.push(format!("{head}{c}{tail}").into());
        texts.push(format!("{valid}{c}").into());
    }
    for length in [0, 64, 254] {
        texts.extend(texts_of_length(valid, length));
    }
    texts
}

fn format(log: &mut ChangeLog, pair @ NodePair { old, new, .. }: NodePair) {
    if old.format == new.format {
        return;
    }

    let is_checked = |node: &Node| node.format.as_deref().and_then(Format::named).is_some();
    let is_numeric = old.is(Type::Integer) || old.is(Type::Number);
    let message = bounds::describe("format", old.format.as_ref(), new.format.as_ref());
    let effect = if is_numeric && matches!(new.format.as_deref(), Some("int32" | "float")) {
        let message = format!("{message}; generated clients use fewer bits");
        review(affects::CLIENTS, message)
    } else if is_checked(new) {
        let witness = pair.witness(log, "format", misspellings(old));
        breaking(affects::WRITERS, message).shown_by(witness)
    } else if !is_checked(old) {
        safe(format!("{message}; the server does not check it"))
    } else if pair.is_read_by_rules() {
        let message = format!("{message}; rules may see another type");
        review(affects::WRITERS, message)
    } else {
        widened(message)
    };
    let signature = transition("format", &old.format, &new.format);
    log.add("format", signature, effect);
}

/// Compares `allOf`, `anyOf`, `oneOf` or `not`.
fn combinator(log: &mut ChangeLog, pair: NodePair, keyword: &str) {
    let before = branches(pair.old, keyword);
    let after = branches(pair.new, keyword);
    if before == after {
        return;
    }

    let effect = harmless_branch_change(keyword, &before, &after).unwrap_or_else(|| {
        let effect = if before.is_empty() {
            breaking(affects::WRITERS, format!("`{keyword}` is new"))
        } else {
            let message = format!("the branches of `{keyword}` changed");
            review(affects::WRITERS, message)
        };
        effect.shown_by(pair.witness(log, keyword, None))
    });
    log.add(keyword, transition(keyword, before, after), effect);
}

fn branches<'a>(node: &'a Node, keyword: &str) -> Vec<&'a Node> {
    // An int-or-string may repeat its two types as branches, which adds nothing.
    let has_type = |branch: &Node| branch.ty.is_some();
    let constrains = |branch: &&Node| {
        let states_type = has_type(branch) || branch.any_of.iter().any(has_type);
        !(node.int_or_string && states_type)
    };
    match keyword {
        "allOf" => node.all_of.iter().filter(constrains).collect(),
        "anyOf" => node.any_of.iter().filter(constrains).collect(),
        "oneOf" => node.one_of.iter().collect(),
        _ => node.not.as_deref().into_iter().collect(),
    }
}

/// The effect of a change to the branches of `keyword`, if it cannot refuse more than before.
fn harmless_branch_change(keyword: &str, before: &[&Node], after: &[&Node]) -> Option<Effect> {
    if after.is_empty() {
        return Some(widened(format!("`{keyword}` is removed")));
    }

    let none_lost = before.iter().all(|branch| after.contains(branch));
    let none_gained = after.iter().all(|branch| before.contains(branch));
    if none_lost && none_gained && before.len() == after.len() {
        let message = format!("the branches of `{keyword}` are in another order");
        return Some(safe(message));
    }
    match keyword {
        "allOf" if none_gained => Some(widened("`allOf` lost a branch")),
        "anyOf" if none_lost && !before.is_empty() => Some(widened("`anyOf` gained a branch")),
        _ => None,
    }
}
