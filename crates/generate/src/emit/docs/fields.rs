//! The tables of a schema's fields and of its rules.

use kindsmith::model::{Node, Rule};

use super::markdown::Page;
use crate::words::{code, constraints, deprecation, literal, one_line, type_name, value_meaning};

pub(super) fn add(page: &mut Page, level: usize, root: &Node) {
    let mut places = Vec::new();
    walk(
        Place {
            path: String::new(),
            node: root,
            required: None,
        },
        &mut places,
    );

    let fields: Vec<_> = places.iter().filter_map(field_row).collect();
    page.heading(level, "Fields");
    page.table(
        [
            "Field",
            "Type",
            "Required",
            "Default",
            "Bounds",
            "Description",
        ],
        &fields,
    );

    let rules: Vec<_> = places
        .iter()
        .flat_map(|place| place.node.rules.iter().map(|rule| rule_row(place, rule)))
        .collect();
    if !rules.is_empty() {
        page.heading(level, "Rules");
        page.table(["On", "Rule", "CEL"], &rules);
    }
}

struct Place<'a> {
    /// Such as `spec.env[].name`, with `*` for any key of a map.
    path: String,
    node: &'a Node,
    /// `None` for what is no field, and so has no row: the root, and items of lists and maps.
    required: Option<bool>,
}

fn walk<'a>(place: Place<'a>, places: &mut Vec<Place<'a>>) {
    let (path, node) = (place.path.clone(), place.node);
    places.push(place);
    let is_object = path.is_empty() && node.properties.contains_key("apiVersion");
    for (name, field) in &node.properties {
        let goes_without_saying =
            is_object && ["apiVersion", "kind", "metadata", "spec"].contains(&name.as_str());
        let path = if path.is_empty() {
            name.clone()
        } else {
            format!("{path}.{name}")
        };
        walk(
            Place {
                path,
                node: field,
                required: (!goes_without_saying).then(|| node.requires(name)),
            },
            places,
        );
    }
    if let Some(element) = node.element() {
        let path = format!("{path}{}", if node.item().is_some() { "[]" } else { ".*" });
        walk(
            Place {
                path,
                node: element,
                required: None,
            },
            places,
        );
    }
}

fn field_row(
    &Place {
        ref path,
        node,
        required,
    }: &Place,
) -> Option<[String; 6]> {
    let required = if required? { "yes" } else { "" };
    let default = node.default.as_ref().map(|default| code(&literal(default)));
    Some([
        code(path),
        type_name(node),
        required.into(),
        default.unwrap_or_default(),
        bounds(node).join("\n"),
        description(node),
    ])
}

/// A list's or map's own bounds, then those of what it holds.
fn bounds(node: &Node) -> Vec<String> {
    let inner = node.element().map(bounds).unwrap_or_default();
    constraints(node)
        .into_iter()
        .chain(inner.iter().map(|phrase| format!("each: {phrase}")))
        .collect()
}

fn description(node: &Node) -> String {
    let deprecated = node
        .notes
        .deprecated
        .as_deref()
        .map(|note| format!("**{}**", one_line(&deprecation(note))));
    let paragraphs = node
        .notes
        .doc
        .iter()
        .flat_map(|doc| doc.split("\n\n"))
        .map(one_line);
    let scalar = std::iter::successors(Some(node), |node| node.element())
        .last()
        .unwrap_or(node);
    let values = scalar
        .allowed
        .iter()
        .map(|value| match value_meaning(scalar, value) {
            meaning if meaning.is_empty() => code(&literal(value)),
            meaning => format!("{}: {meaning}", code(&literal(value))),
        });
    let example = node
        .example
        .as_ref()
        .map(|example| format!("Example: {}", code(&literal(example))));
    let link = node.external_docs.as_ref().and_then(|docs| {
        Some(format!(
            "[{}]({})",
            docs.description.as_deref().unwrap_or("More"),
            docs.url.as_ref()?
        ))
    });
    let title = node.title.as_ref().map(|title| format!("*{title}*"));
    deprecated
        .into_iter()
        .chain(title)
        .chain(paragraphs)
        .chain(values)
        .chain(example)
        .chain(link)
        .collect::<Vec<_>>()
        .join("\n")
}

fn rule_row(place: &Place, rule: &Rule) -> [String; 3] {
    let on = if place.path.is_empty() {
        "the whole object".to_owned()
    } else {
        code(&place.path)
    };
    let words = rule
        .message
        .clone()
        .or_else(|| rule.message_expression.as_deref().map(code));
    [on, words.unwrap_or_default(), code(&rule.rule)]
}
