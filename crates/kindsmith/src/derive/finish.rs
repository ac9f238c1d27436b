//! The last pass over a derived schema, for what needs to know a node's place in the whole.

use serde_json::Value;

use super::annotated::apply_raw;
use super::claim::select;
use super::reserved::escape_reserved_words;
use super::rules::{check_typed, check_visible, lowered};
use crate::Context;
use crate::model::{Node, Rule, ValueNote};

/// Whether a CRD gets the doc comments, or `trim_descriptions` has left them out.
#[derive(Clone, Copy, PartialEq)]
enum Descriptions {
    Kept,
    Trimmed,
}

pub(crate) fn finish(mut root: Node, cx: &Context) -> Node {
    visit(cx, &mut root, "the value", Descriptions::Kept);
    root
}

/// Stops describing the enum values that `node` no longer allows.
pub(crate) fn refresh_description(node: &mut Node) {
    let descriptions = if node.description == description(node, Descriptions::Kept) {
        Descriptions::Kept
    } else {
        Descriptions::Trimmed
    };
    node.notes
        .values
        .retain(|note| node.allowed.iter().any(|value| *value == note.value));
    node.description = description(node, descriptions);
}

fn visit(cx: &Context, node: &mut Node, name: &str, mut descriptions: Descriptions) {
    node.notes.doc = node.notes.doc.take().or(node.description.take());
    node.description = description(node, descriptions);
    escape_reserved_words(node);
    if cx.gates.any_closed() {
        node.default = node.default.take().map(|value| declared_part(value, node));
        node.example = node.example.take().map(|value| declared_part(value, node));
    }
    if node.notes.immutable && check_typed(cx, name, node) {
        node.rules
            .push(immutability(node, name, "self == oldSelf".to_owned()));
    }
    keep_immutable_fields_present(cx, node);

    if node.notes.rust.trim_descriptions {
        descriptions = Descriptions::Trimmed;
    }
    for (name, field) in &mut node.properties {
        visit(cx, field, name, descriptions);
    }
    if let Some(element) = node.element_mut() {
        visit(cx, element, &format!("an entry of {name}"), descriptions);
    }
    apply_raw(cx, node);
}

/// `value` without the fields that `node` lacks. Rust writes a default with its gated fields too.
fn declared_part(value: Value, node: &Node) -> Value {
    match (value, node.item()) {
        (Value::Array(items), Some(item)) => {
            let items = items.into_iter();
            items.map(|value| declared_part(value, item)).collect()
        }
        (Value::Object(entries), _) if !node.preserves_unknown_fields() => {
            let known = entries.into_iter().filter_map(|(key, value)| {
                let value = declared_part(value, node.entry(&key)?);
                Some((key, value))
            });
            known.collect()
        }
        (other, _) => other,
    }
}

/// `self == oldSelf` runs only where both exist, so it alone lets a field be removed and set anew.
fn keep_immutable_fields_present(cx: &Context, object: &mut Node) {
    let mut rules = Vec::new();
    for (name, field) in &object.properties {
        let is_always_set = !field.nullable && (object.requires(name) || field.default.is_some());
        if field.notes.immutable && !is_always_set && check_visible(cx, name, field) {
            let (new, old) = (select("self", [name]), select("oldSelf", [name]));
            let rule = format!("has({new}) == has({old})");
            rules.push(immutability(field, name, rule));
        }
    }
    object.rules.extend(rules);
}

fn immutability(node: &Node, name: &str, rule: String) -> Rule {
    let mut rule = lowered(
        rule,
        format!("{name} is immutable"),
        node.notes.origins.of("immutable").cloned(),
    );
    rule.notes.from_immutable = true;
    rule
}

/// The text for `kubectl explain`. A deprecation is never trimmed: it earns a warning on use.
fn description(node: &Node, descriptions: Descriptions) -> Option<String> {
    let notes = &node.notes;
    let mut paragraphs = Vec::new();
    if descriptions == Descriptions::Kept {
        let values: Vec<_> = notes.values.iter().filter_map(value_line).collect();
        paragraphs.extend(notes.doc.clone());
        paragraphs.push(values.join("\n"));
    }
    if let Some(note) = &notes.deprecated {
        paragraphs.push(format!("Deprecated: {}", deprecation(note)));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"))
}

/// The list item that describes one value of an enum, unless there is nothing to say.
fn value_line(note: &ValueNote) -> Option<String> {
    let mut text = note.doc.clone().unwrap_or_default();
    match &note.deprecated {
        Some(reason) => text += &format!(" (deprecated: {})", deprecation(reason)),
        None if note.doc.is_none() => return None,
        None => {}
    }
    let words: Vec<_> = text.split_whitespace().collect();
    Some(format!("- `{}`: {}", note.value, words.join(" ")))
}

fn deprecation(note: &str) -> &str {
    if note.is_empty() { "do not use." } else { note }
}
