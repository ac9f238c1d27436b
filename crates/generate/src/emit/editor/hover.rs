//! What an editor shows on hover and beside a completion.

use kindsmith::model::Node;
use kindsmith_contract::words::{
    code, constraints, deprecation, literal, rule_message, value_meaning, written_rules,
};

use super::keywords::Keywords;
use crate::emit::core_types;

pub(super) fn add(schema: &mut Keywords, node: &Node) {
    let text = text(node);
    if !text.is_empty() {
        // Editors built on yaml-language-server render the second; the others show the first.
        schema.set("description", Some(text.clone()));
        schema.set("markdownDescription", Some(text));
    }
    let deprecated = node.notes.deprecated.as_deref();
    schema.set("deprecationMessage", deprecated.map(deprecation));

    let meanings: Vec<_> = (node.allowed.iter())
        .map(|value| value_meaning(node, value))
        .collect();
    if meanings.iter().any(|meaning| !meaning.is_empty()) {
        schema.list("enumDescriptions", meanings);
    }
}

fn text(node: &Node) -> String {
    let mut facts = Vec::new();
    if let Some(link) = core_types::link(node) {
        facts.push(format!("Type: {link}"));
    }
    if let Some(default) = &node.default {
        facts.push(format!("Default: {}", code(&literal(default))));
    }
    facts.extend(constraints(node));
    facts.extend(written_rules(node).map(rule_message));
    let facts: Vec<_> = facts.iter().map(|fact| format!("- {fact}")).collect();

    let mut paragraphs = vec![node.notes.doc.clone().unwrap_or_default(), facts.join("\n")];
    if let Some(docs) = &node.external_docs
        && let Some(url) = &docs.url
    {
        paragraphs.push(format!("See <{url}>."));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n")
}
