//! The tables of a schema's fields and of its rules.

use std::collections::HashMap;

use kindsmith::model::{ListType, Node};
use kindsmith_contract::words::{code, deprecation, literal, one_line};
use kindsmith_contract::{Field, Meaning, Rule, Version};

use super::markdown::Page;
use crate::emit::core_types;

const FIELD_HEADINGS: [&str; 6] = [
    "Field",
    "Type",
    "Required",
    "Default",
    "Bounds",
    "Description",
];

/// Adds the tables for the schema `root`, under headings of `level`.
pub(super) fn add(page: &mut Page, level: usize, mut root: Node) {
    let linked_types = linked_types(&root);
    remove_what_links_cover(&mut root);
    let Version {
        mut fields, rules, ..
    } = Version::of_schema(&root);

    fields.retain(|field| field.path != "spec");
    for field in &mut fields {
        if let Some(linked) = linked_types.get(&field.path) {
            field.ty.clone_from(linked);
        }
    }
    if !fields.is_empty() {
        page.heading(level, "Fields");
        page.table(FIELD_HEADINGS, fields.iter().map(field_row));
    }
    if !rules.is_empty() {
        page.heading(level, "Rules");
        page.table(["On", "Rule", "CEL"], rules.iter().map(rule_row));
    }
}

/// By path, the type of each field that holds a core type, such as `list of [Toleration](...)`.
fn linked_types(root: &Node) -> HashMap<String, String> {
    let places = root.places().into_iter();
    places
        .filter_map(|(path, node)| Some((path, linked_type(node)?)))
        .collect()
}

fn linked_type(node: &Node) -> Option<String> {
    let Some(element) = node.element() else {
        return core_types::link(node);
    };
    let container = match (node.item(), &node.list_type) {
        (None, _) => "map",
        (Some(_), Some(ListType::Set)) => "set",
        (Some(_), _) => "list",
    };
    Some(format!("{container} of {}", linked_type(element)?))
}

/// Leaves of each core type only what attributes have changed, since its link tells the rest.
fn remove_what_links_cover(node: &mut Node) {
    if core_types::link(node).is_some() {
        node.properties.retain(|_, field| field.is_customized());
        node.pattern = None;
    }
    for field in node.properties.values_mut() {
        remove_what_links_cover(field);
    }
    if let Some(element) = node.element_mut() {
        remove_what_links_cover(element);
    }
}

fn field_row(field: &Field) -> [String; 6] {
    let required = if field.required { "yes" } else { "" };
    let default = field.default.as_ref().map(|value| code(&literal(value)));
    let mut bounds = field.bounds.clone();
    if field.immutable {
        bounds.push("immutable".to_owned());
    }
    [
        code(&field.path),
        field.ty.clone(),
        required.to_owned(),
        default.unwrap_or_default(),
        bounds.join("\n"),
        description(field),
    ]
}

fn description(field: &Field) -> String {
    let mut lines = Vec::new();
    if let Some(note) = &field.deprecated {
        lines.push(format!("**{}**", one_line(&deprecation(note))));
    }
    if let Some(title) = &field.title {
        lines.push(format!("*{title}*"));
    }
    let paragraphs = field.description.split("\n\n").map(one_line);
    lines.extend(paragraphs.filter(|paragraph| !paragraph.is_empty()));
    lines.extend(field.values.iter().map(value_with_meaning));
    if let Some(example) = &field.example {
        lines.push(format!("Example: {}", code(&literal(example))));
    }
    if let Some(url) = &field.link {
        lines.push(format!("[More]({url})"));
    }
    lines.join("\n")
}

/// Such as "`small`: Enough for most."
fn value_with_meaning(Meaning { value, meaning, .. }: &Meaning) -> String {
    let separator = if meaning.is_empty() { "" } else { ": " };
    format!("{}{separator}{meaning}", code(&literal(value)))
}

fn rule_row(rule: &Rule) -> [String; 3] {
    let subject = match rule.on.as_str() {
        "" => "the whole object".to_owned(),
        path => code(path),
    };
    [subject, rule.message.clone(), code(&rule.cel)]
}
