//! The last pass over a derived schema, for what needs to know a node's place in the whole.

use super::annotated::apply_raw;
use super::claim::select;
use super::reserved::escape_reserved_words;
use super::rules::{check_typed, check_visible, lowered};
use crate::Context;
use crate::model::{Node, Rule};

pub(crate) fn finish(mut root: Node, cx: &Context) -> Node {
    visit(cx, &mut root, "the value", false);
    root
}

/// Stops describing the enum values that `node` no longer allows.
pub(crate) fn refresh_description(node: &mut Node) {
    let was_trimmed = node.description != description(node, false);
    node.notes
        .values
        .retain(|note| node.allowed.iter().any(|value| *value == note.value));
    node.description = description(node, was_trimmed);
}

fn visit(cx: &Context, node: &mut Node, name: &str, trimmed: bool) {
    node.notes.doc = node.notes.doc.take().or(node.description.take());
    node.description = description(node, trimmed);
    escape_reserved_words(node);
    if node.notes.immutable && check_typed(cx, name, node) {
        node.rules
            .push(immutability(node, name, "self == oldSelf".to_owned()));
    }
    keep_immutable_fields_present(cx, node);

    let trimmed = trimmed || node.notes.rust.trim_descriptions;
    for (name, field) in &mut node.properties {
        visit(cx, field, name, trimmed);
    }
    if let Some(element) = node.element_mut() {
        visit(cx, element, &format!("an entry of {name}"), trimmed);
    }
    apply_raw(cx, node);
}

/// `self == oldSelf` runs only where both exist, so it alone lets a field be removed and set anew.
fn keep_immutable_fields_present(cx: &Context, object: &mut Node) {
    let may_be_absent =
        |name, field: &Node| field.nullable || !(object.requires(name) || field.default.is_some());
    let rules: Vec<_> = object
        .properties
        .iter()
        .filter(|(name, field)| {
            field.notes.immutable && may_be_absent(name, field) && check_visible(cx, name, field)
        })
        .map(|(name, field)| {
            let rule = format!(
                "has({}) == has({})",
                select("self", [name]),
                select("oldSelf", [name])
            );
            immutability(field, name, rule)
        })
        .collect();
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
fn description(node: &Node, trimmed: bool) -> Option<String> {
    let notes = &node.notes;
    let deprecation = |note: &String| {
        if note.is_empty() {
            "do not use.".to_owned()
        } else {
            note.clone()
        }
    };
    let values: Vec<_> = notes
        .values
        .iter()
        .filter(|value| value.doc.is_some() || value.deprecated.is_some())
        .map(|value| {
            let deprecated = value
                .deprecated
                .as_ref()
                .map(|note| format!("(deprecated: {})", deprecation(note)));
            let words = value
                .doc
                .iter()
                .chain(&deprecated)
                .flat_map(|text| text.split_whitespace());
            format!(
                "- `{}`: {}",
                value.value,
                words.collect::<Vec<_>>().join(" ")
            )
        })
        .collect();
    let paragraphs = [
        notes.doc.clone().filter(|doc| !trimmed && !doc.is_empty()),
        Some(values.join("\n")).filter(|list| !trimmed && !list.is_empty()),
        notes
            .deprecated
            .as_ref()
            .map(|note| format!("Deprecated: {}", deprecation(note))),
    ];
    paragraphs
        .into_iter()
        .flatten()
        .reduce(|text, paragraph| format!("{text}\n\n{paragraph}"))
}
