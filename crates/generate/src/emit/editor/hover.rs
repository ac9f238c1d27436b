//! What an editor shows on hover and beside a completion.

use kindsmith::model::Node;
use kindsmith_contract::words::{
    code, constraints, deprecation, literal, rule_message, value_meaning, written_rules,
};

use super::node::Keywords;

pub(super) fn add(schema: &mut Keywords, node: &Node) {
    let default = node
        .default
        .iter()
        .map(|default| format!("Default: {}", code(&literal(default))));
    let facts = default
        .chain(constraints(node))
        .chain(written_rules(node).map(rule_message));
    let facts: Vec<_> = facts.map(|fact| format!("- {fact}")).collect();
    let link = node
        .external_docs
        .as_ref()
        .and_then(|docs| docs.url.as_ref())
        .map(|url| format!("See <{url}>."));
    let paragraphs = [node.notes.doc.clone(), Some(facts.join("\n")), link];
    let text = paragraphs
        .into_iter()
        .flatten()
        .filter(|it| !it.is_empty())
        .reduce(|a, b| format!("{a}\n\n{b}"));
    // Editors built on yaml-language-server render the second; the others show the first.
    schema.set("description", text.clone());
    schema.set("markdownDescription", text);
    schema.set(
        "deprecationMessage",
        node.notes.deprecated.as_deref().map(deprecation),
    );

    let meanings: Vec<_> = node
        .allowed
        .iter()
        .map(|value| value_meaning(node, value))
        .collect();
    if meanings.iter().any(|meaning| !meaning.is_empty()) {
        schema.list("enumDescriptions", meanings);
    }
}
