//! Snippets that an editor offers: a struct with its required fields, and a whole object.

use kindsmith::model::{Node, Type};
use kindsmith_contract::words::{literal, summary};
use kindsmith_validate::sample_field;
use serde_json::{Value, json};

use crate::checked::KindVersion;

/// The required fields that have no default.
pub(super) fn must_be_written(object: &Node) -> impl Iterator<Item = &str> {
    let has_default = |name: &str| {
        let field = object.properties.get(name);
        field.is_some_and(|field| field.default.is_some())
    };
    let required = object.required.iter().map(String::as_str);
    required.filter(move |name| !has_default(name))
}

/// `None` for fewer than two fields, which an editor completes well enough by itself.
pub(super) fn of_struct(object: &Node) -> Option<Value> {
    let names: Vec<_> = must_be_written(object).collect();
    if names.len() < 2 {
        return None;
    }
    let lines = field_lines(object, &mut TabStops::default());
    Some(json!({ "label": names.join(", "), "bodyText": lines.join("\n") }))
}

pub(super) fn whole_object(checked: &KindVersion) -> Value {
    let mut stops = TabStops::default();
    let mut lines = vec![
        format!("apiVersion: {}", checked.api_version()),
        format!("kind: {}", checked.kind()),
        "metadata:".to_owned(),
        format!("  name: {}", stops.next("name")),
    ];
    lines.extend(field_lines(checked.root, &mut stops));
    json!({
        "label": format!("{} {}", checked.kind(), checked.version.name),
        "description": summary(checked.definition),
        "bodyText": lines.join("\n"),
    })
}

/// The YAML of the fields that must be written, with a tab stop for each value.
fn field_lines(object: &Node, stops: &mut TabStops) -> Vec<String> {
    let mut lines = Vec::new();
    for name in must_be_written(object) {
        let Some(field) = object.properties.get(name) else {
            continue;
        };
        let key = escaped(&literal(&name.into()));
        if !field.is(Type::Object) && !field.is(Type::Array) {
            let value = stops.next(&literal(&sample_field(name, field)));
            lines.push(format!("{key}: {value}"));
            continue;
        }

        let mut inner = field_lines(field.item().unwrap_or(field), stops);
        if inner.is_empty() {
            inner.push(stops.next(""));
        }
        lines.push(format!("{key}:"));
        for (position, line) in inner.iter().enumerate() {
            let starts_item = position == 0 && field.item().is_some();
            let lead = if starts_item { "- " } else { "  " };
            lines.push(format!("{lead}{line}"));
        }
    }
    lines
}

/// Numbers the places that the Tab key visits.
#[derive(Default)]
struct TabStops(usize);

impl TabStops {
    fn next(&mut self, placeholder: &str) -> String {
        self.0 += 1;
        format!("${{{}:{}}}", self.0, escaped(placeholder))
    }
}

fn escaped(text: &str) -> String {
    text.replace('\\', r"\\")
        .replace('$', r"\$")
        .replace('}', r"\}")
}
