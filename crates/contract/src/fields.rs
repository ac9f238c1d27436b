//! Describes the fields and rules of one schema.

use std::collections::BTreeSet;

use kindsmith::model::{self, Node, STANDARD_FIELDS};

use crate::words::{bounds, code, doc, type_name, value_meaning, written_rules};
use crate::{Field, Meaning, Rule, Version};

impl Version {
    /// The fields and rules of `root`, and nothing else.
    #[doc(hidden)]
    pub fn of_schema(root: &Node) -> Self {
        let mut fields = Vec::new();
        add_fields(root, "", &mut fields);
        if root.properties.contains_key("apiVersion") {
            fields.retain(|field| !STANDARD_FIELDS.contains(&field.path.as_str()));
        }

        let mut rules = Vec::new();
        for (path, node) in root.places() {
            rules.extend(written_rules(node).map(|rule| describe_rule(&path, rule)));
        }
        Self {
            fields,
            rules,
            ..Self::default()
        }
    }
}

fn describe_rule(path: &str, rule: &model::Rule) -> Rule {
    let expression = rule.message_expression.as_deref().map(code);
    Rule {
        on: path.to_owned(),
        message: rule.message.clone().or(expression).unwrap_or_default(),
        cel: rule.rule.clone(),
    }
}

/// Adds every field below `parent`, each before those inside it.
fn add_fields(parent: &Node, prefix: &str, fields: &mut Vec<Field>) {
    let required = BTreeSet::from_iter(&parent.required);
    for (name, node) in &parent.properties {
        let path = format!("{prefix}.{name}");
        let mut field = describe_field(path.strip_prefix('.').unwrap_or(&path), node);
        // The server fills in a default before it checks what is required.
        field.required = required.contains(name) && node.default.is_none();
        fields.push(field);
        add_fields(node, &path, fields);
    }
    if let Some(item) = parent.item() {
        add_fields(item, &format!("{prefix}[]"), fields);
    }
    if let Some(values) = parent.map_values() {
        add_fields(values, &format!("{prefix}.*"), fields);
    }
}

fn describe_field(path: &str, node: &Node) -> Field {
    // A list or a map is described together with its elements, at any depth.
    let mut phrases = bounds(node);
    let mut innermost = node;
    let mut prefix = String::new();
    while let Some(element) = innermost.element() {
        prefix += "each: ";
        phrases.extend(
            bounds(element)
                .iter()
                .map(|phrase| format!("{prefix}{phrase}")),
        );
        innermost = element;
    }

    let values = innermost.allowed.iter().map(|value| Meaning {
        value: value.clone(),
        meaning: value_meaning(innermost, value),
    });
    Field {
        path: path.to_owned(),
        ty: type_name(node),
        required: false,
        immutable: node.rules.iter().any(forbids_change),
        default: node.default.clone(),
        bounds: phrases,
        values: values.collect(),
        title: node.title.clone(),
        description: doc(node).to_owned(),
        deprecated: node.notes.deprecated.clone(),
        example: node.example.clone(),
        link: node
            .external_docs
            .as_ref()
            .and_then(|docs| docs.url.clone()),
    }
}

fn forbids_change(rule: &model::Rule) -> bool {
    let rule = rule.rule.replace(' ', "");
    rule == "self==oldSelf" || rule == "oldSelf==self"
}
