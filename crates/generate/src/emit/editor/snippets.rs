//! Snippets that an editor offers: a struct with its required fields, and a whole object.

use kindsmith::model::{Node, Type};
use kindsmith_contract::words::{literal, summary};
use kindsmith_validate::sample;
use serde_json::{Value, json};

use super::node::must_be_written;
use crate::checked::KindVersion;

/// An editor completes a single field well enough by itself.
pub(super) fn of_struct(node: &Node) -> Option<Value> {
    let names: Vec<_> = must_be_written(node).collect();
    (names.len() > 1).then(
        || json!({ "label": names.join(", "), "bodyText": text(|stops| fields(node, stops)) }),
    )
}

pub(super) fn whole_object(it: &KindVersion) -> Value {
    let body = text(|stops| {
        let head = [
            format!("apiVersion: {}", it.api_version()),
            format!("kind: {}", it.kind()),
            "metadata:".to_owned(),
        ];
        let name = format!("  name: {}", stops.next("name"));
        head.into_iter()
            .chain([name])
            .chain(fields(it.root, stops))
            .collect()
    });
    json!({ "label": format!("{} {}", it.kind(), it.version.name), "description": summary(it.definition), "bodyText": body })
}

fn text(lines: impl FnOnce(&mut TabStops) -> Vec<String>) -> String {
    lines(&mut TabStops(0)).join("\n")
}

fn fields(object: &Node, stops: &mut TabStops) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, field) in
        must_be_written(object).filter_map(|name| object.properties.get_key_value(name))
    {
        let key = escaped(&literal(&name.as_str().into()));
        if !field.is(Type::Object) && !field.is(Type::Array) {
            lines.push(format!("{key}: {}", stops.next(&literal(&sample(field)))));
            continue;
        }
        let (shape, first) = field.item().map_or((field, "  "), |item| (item, "- "));
        let inner = Some(fields(shape, stops)).filter(|inner| !inner.is_empty());
        let inner = inner.unwrap_or_else(|| vec![stops.next("")]);
        lines.push(format!("{key}:"));
        lines.extend(
            [first]
                .into_iter()
                .chain(std::iter::repeat("  "))
                .zip(inner)
                .map(|(lead, line)| format!("{lead}{line}")),
        );
    }
    lines
}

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
