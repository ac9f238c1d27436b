//! The changes to the keywords that check a value: enums, patterns, formats and combinators.

use std::collections::HashSet;
use std::iter;

use kindsmith::model::{Node, Type};
use kindsmith_core_schemas::Feature;
use kindsmith_go::regex::TextSearch;
use serde_json::{Value, json};

use super::bounds;
use super::change::{abridged, affects, exact, transition};
use super::implied::refused_text;
use super::log::{ChangeLog, Check, Effect, review, safe, tightened, widened};
use super::pair::NodePair;
use crate::sample::{multiples_near, number, sample, texts_of_length};
use crate::schema::string_format;

/// How many of the fields that a combinator names are tried in a witness.
const MAX_BRANCH_FIELDS: usize = 8;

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
        let found = refused_text(pair, "enum").found().map(Value::from);
        let likely = [sample(old)].into_iter().chain(found);
        let effect = pair.narrowed(log, "enum", tightened(log, message), likely);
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
        let effect = tightened(log, message).shown_by(pair.witness(log, "enum", removed));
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

    let effect = match (&old.pattern, &new.pattern) {
        (_, None) => widened("the pattern is removed"),
        (None, Some(after)) => other_pattern(log, pair, format!("the pattern `{after}` is new")),
        (Some(before), Some(after)) => {
            let message = format!("the pattern is now `{after}`, and was `{before}`");
            other_pattern(log, pair, message)
        }
    };
    let signature = transition("pattern", &old.pattern, &new.pattern);
    log.add("pattern", signature, effect);
}

/// The effect of a new or changed pattern, which is breaking only with a witness.
fn other_pattern(log: &ChangeLog, pair: NodePair, message: String) -> Effect {
    let shortest = match refused_text(pair, "pattern") {
        TextSearch::Impossible => {
            return widened(format!("{message}; it accepts all that was valid"));
        }
        search => search.found().map(Value::from),
    };
    // The shortest text may fail another check, such as a format.
    let others = iter::once_with(|| misspellings(pair.old)).flatten();
    let effect =
        review(affects::WRITERS, message).advising(log.advice_without_ratcheting(Check::Keyword));
    pair.narrowed(log, "pattern", effect, shortest.into_iter().chain(others))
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

    // The newest release checks every format that an older one does.
    let release = log.kubernetes.newest();
    let is_checked = |node: &Node| {
        let name = node.format.as_deref();
        name.is_some_and(|name| string_format(name, release).is_some())
    };
    let is_numeric = old.is(Type::Integer) || old.is(Type::Number);
    let message = bounds::describe("format", old.format.as_ref(), new.format.as_ref());
    let effect = if is_numeric && matches!(new.format.as_deref(), Some("int32" | "float")) {
        fewer_bits(log, pair, &message)
    } else if is_checked(new) {
        stricter_format(log, pair, message)
    } else if is_numeric && release.has(Feature::NumberRanges) {
        widened(message)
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

fn fewer_bits(log: &ChangeLog, pair: NodePair, message: &str) -> Effect {
    let past_int32 = -f64::from(i32::MIN) + 1.0;
    let step = pair.old.multiple_of.unwrap_or(1.0);
    let limits = [past_int32, -past_int32].map(|limit| multiples_near(limit, step));
    let whole = limits.into_iter().flatten().chain(pair.old.minimum);
    let likely = whole.map(number).chain([json!(1e39), json!(-1e39)]);

    let since = Feature::NumberRanges.since();
    match pair.witness(log, "format", likely) {
        Some(witness) => {
            let message = format!("{message}; Kubernetes enforces its range from {since} on");
            tightened(log, message).shown_by(Some(witness))
        }
        None => review(
            affects::CLIENTS,
            format!("{message}; generated clients use fewer bits"),
        ),
    }
}

fn stricter_format(
    log: &ChangeLog,
    pair @ NodePair { old, .. }: NodePair,
    message: String,
) -> Effect {
    // The old pattern or rules may accept only what the format does.
    let effect = if old.pattern.is_some() || !old.rules.is_empty() {
        review(affects::WRITERS, message)
    } else {
        tightened(log, message)
    };
    if pair.is_read_by_rules() {
        // They may see another type now, so even a value that passes is not safe.
        return effect.shown_by(pair.witness(log, "format", misspellings(old)));
    }
    pair.narrowed(log, "format", effect, misspellings(old))
}

/// Compares `allOf`, `anyOf`, `oneOf` or `not`.
fn combinator(log: &mut ChangeLog, pair: NodePair, keyword: &str) {
    let before = branches(pair.old, keyword);
    let after = branches(pair.new, keyword);
    if before == after {
        return;
    }

    let effect = harmless_branch_change(keyword, &before, &after).unwrap_or_else(|| {
        let message = if before.is_empty() {
            format!("`{keyword}` is new")
        } else {
            format!("the branches of `{keyword}` changed")
        };
        let effect = review(affects::WRITERS, message);
        effect.shown_by(pair.witness(log, keyword, with_fields_of(pair.old, &after)))
    });
    log.add(keyword, transition(keyword, before, after), effect);
}

/// Values of `node` that set all the fields which the `branches` name, and misspelt texts.
fn with_fields_of(node: &Node, branches: &[&Node]) -> Vec<Value> {
    let mut object = sample(node);
    if !object.is_object() {
        return misspellings(node);
    }
    let mut values = Vec::new();
    let names = branches.iter().flat_map(|branch| &branch.required);
    for name in names.take(MAX_BRANCH_FIELDS) {
        if let Some(field) = node.properties.get(name) {
            object[name] = sample(field);
            values.push(object.clone());
        }
    }
    [vec![sample(node)], values].concat()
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
