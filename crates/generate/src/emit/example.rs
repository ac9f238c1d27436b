//! `examples/`: a manifest to copy for each kind and version, with a comment on every field.

use kindsmith::model::{Node, STANDARD_FIELDS};
use kindsmith_contract::words::{constraints, first_paragraph, literal, summary, wrap};
use kindsmith_validate::sample_field;
use serde_json::{Map, Value, json};

use super::sorted;
use crate::File;
use crate::checked::{CheckedApi, KindVersion};
use crate::emitter::MARK;

const COMMENT_WIDTH: usize = 86;

type Lines = serde_json::Result<Vec<String>>;

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// Each field has its comment, and those that are not set are shown commented out.
    Commented,
    /// Only what is set.
    Bare,
}

impl Detail {
    /// Only the first of several items or entries gets comments.
    fn at(self, position: usize) -> Self {
        if position == 0 { self } else { Self::Bare }
    }
}

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    let mut files = Vec::new();
    for checked in api.served() {
        let text = manifest(checked)?.join("\n") + "\n";
        files.push(File::new(checked.example_path(), text));
    }
    Ok(files)
}

fn manifest(checked: &KindVersion) -> Lines {
    let schema = checked.schema_path();
    let mut lines = vec![
        format!("# yaml-language-server: $schema=../{schema}"),
        format!("# {MARK}. Copy it, and edit the copy."),
        "#".to_owned(),
    ];
    let summary = summary(checked.definition);
    lines.extend(comment(&format!("{}: {summary}", checked.kind())));

    for key in STANDARD_FIELDS {
        lines.extend(uncommented(key, &checked.starter[key])?);
    }
    for (name, node) in &checked.root.properties {
        let is_written_by_users = !STANDARD_FIELDS.contains(&name.as_str()) && name != "status";
        if is_written_by_users && let Some(value) = checked.starter.get(name) {
            lines.extend(entry(name, value, node, Detail::Commented)?);
        }
    }
    Ok(lines)
}

/// The YAML of `key: value`, where `node` is the schema of the value.
fn entry(key: &str, value: &Value, node: &Node, detail: Detail) -> Lines {
    let has_fields = |node: &Node| !node.properties.is_empty();
    let body = match (value, node.element()) {
        (Value::Object(set), None) if has_fields(node) => indented(fields(set, node, detail)?),
        (Value::Object(entries), Some(values)) if has_fields(values) => {
            indented(map_entries(entries, values, detail)?)
        }
        (Value::Array(items), Some(item)) if has_fields(item) => list_items(items, item, detail)?,
        _ => return uncommented(key, value),
    };
    let if_empty = match value {
        Value::Object(set) if set.is_empty() => " {}",
        Value::Array(items) if items.is_empty() => " []",
        _ => "",
    };

    let mut lines = vec![format!("{}:{if_empty}", literal(&key.into()))];
    lines.extend(body);
    Ok(lines)
}

fn fields(set: &Map<String, Value>, object: &Node, detail: Detail) -> Lines {
    let mut lines = Vec::new();
    for (name, node) in &object.properties {
        let shown = match set.get(name) {
            Some(value) => entry(name, value, node, detail)?,
            None if detail == Detail::Bare || node.notes.deprecated.is_some() => continue,
            None => commented_out(entry(name, &sample_field(name, node), node, Detail::Bare)?),
        };
        if detail == Detail::Commented {
            if !lines.is_empty() {
                lines.push(String::new());
            }
            lines.extend(comment(&about(name, node, object)));
        }
        lines.extend(shown);
    }

    for (name, value) in by_key(set) {
        if !object.properties.contains_key(name) {
            lines.extend(uncommented(name, value)?);
        }
    }
    Ok(lines)
}

fn map_entries(entries: &Map<String, Value>, values: &Node, detail: Detail) -> Lines {
    let mut lines = Vec::new();
    for (position, (key, value)) in by_key(entries).into_iter().enumerate() {
        lines.extend(entry(key, value, values, detail.at(position))?);
    }
    Ok(lines)
}

fn list_items(items: &[Value], item: &Node, detail: Detail) -> Lines {
    let mut lines = Vec::new();
    for (position, value) in items.iter().enumerate() {
        let mut item_lines = match value {
            Value::Object(set) => indented(fields(set, item, detail.at(position))?),
            _ => Vec::new(),
        };

        // The dash goes before the first field that is set, and the comments above it move left.
        let is_field = |line: &String| !line.is_empty() && !line.trim_start().starts_with('#');
        match item_lines.iter().position(is_field) {
            Some(first_field) => {
                item_lines[first_field].replace_range(..1, "-");
                for comment in &mut item_lines[..first_field] {
                    *comment = comment.trim_start().to_owned();
                }
            }
            None => item_lines.insert(0, format!("- {value}")),
        }
        lines.extend(item_lines);
    }
    Ok(lines)
}

fn uncommented(key: &str, value: &Value) -> Lines {
    let yaml = kindsmith_yaml::to_string(&sorted(json!({ key: value })))?;
    Ok(yaml.lines().map(str::to_owned).collect())
}

fn by_key(entries: &Map<String, Value>) -> Vec<(&String, &Value)> {
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|&(key, _)| key);
    entries
}

fn indented(mut lines: Vec<String>) -> Vec<String> {
    for line in lines.iter_mut().filter(|line| !line.is_empty()) {
        line.insert_str(0, "  ");
    }
    lines
}

/// The first paragraph about the field `name` of `object`, and in brackets what it must be.
fn about(name: &str, field: &Node, object: &Node) -> String {
    let mut facts = Vec::new();
    if object.requires(name) {
        facts.push("required".to_owned());
    }
    let values = &field.item().unwrap_or(field).allowed;
    if !values.is_empty() {
        let values: Vec<_> = values.iter().map(literal).collect();
        facts.push(format!("one of {}", values.join(", ")));
    }
    if let Some(default) = &field.default {
        facts.push(format!("default {}", literal(default)));
    }
    // A pattern is too long for a comment, and the editor checks it.
    let mut without_pattern = field.clone();
    without_pattern.pattern = None;
    without_pattern
        .all_of
        .retain(|branch| branch.pattern.is_none());
    facts.extend(constraints(&without_pattern));

    let doc = first_paragraph(field.notes.doc.as_deref().unwrap_or_default());
    if facts.is_empty() {
        return doc;
    }
    format!("{doc} ({})", facts.join("; ").replace('`', ""))
}

fn comment(text: &str) -> Vec<String> {
    commented_out(wrap(text, COMMENT_WIDTH))
}

fn commented_out(lines: Vec<String>) -> Vec<String> {
    lines.iter().map(|line| format!("# {line}")).collect()
}
