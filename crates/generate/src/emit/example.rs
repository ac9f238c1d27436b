//! `examples/`: a manifest to copy for each kind and version, with a comment on every field.

use kindsmith::model::Node;
use kindsmith_contract::words::{constraints, first_paragraph, literal, summary, wrap};
use kindsmith_validate::sample;
use serde_json::{Map, Value, json};

use super::{MARK, sorted};
use crate::File;
use crate::checked::{CheckedApi, KindVersion};

const COMMENT_WIDTH: usize = 86;

type Lines = serde_json::Result<Vec<String>>;

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    api.served()
        .map(|version| {
            Ok(File::new(
                version.example_path(),
                manifest(version)?.join("\n") + "\n",
            ))
        })
        .collect()
}

fn manifest(it: &KindVersion) -> Lines {
    let mut lines = vec![
        format!("# yaml-language-server: $schema=../{}", it.schema_path()),
        format!("# {MARK}. Copy it, and edit the copy."),
        "#".to_owned(),
    ];
    lines.extend(comment(&format!(
        "{}: {}",
        it.kind(),
        summary(it.definition)
    )));
    for key in ["apiVersion", "kind", "metadata"] {
        lines.extend(plain(key, &it.starter[key])?);
    }
    for (name, node) in
        it.root.properties.iter().filter(|(name, _)| {
            !["apiVersion", "kind", "metadata", "status"].contains(&name.as_str())
        })
    {
        lines.extend(
            it.starter
                .get(name)
                .map(|value| entry(name, value, node, Detail::Commented))
                .transpose()?
                .into_iter()
                .flatten(),
        );
    }
    Ok(lines)
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// Each field has its comment, and those that are not set are shown commented out.
    Commented,
    /// Only what is set.
    Bare,
}

fn entry(key: &str, value: &Value, node: &Node, detail: Detail) -> Lines {
    let heading = |suffix| format!("{}:{suffix}", literal(&key.into()));
    let body = match (value, node.element()) {
        (Value::Object(set), None) if !node.properties.is_empty() => {
            indented(fields(set, node, detail)?)
        }
        (Value::Object(entries), Some(values)) if is_struct(values) => {
            indented(map_entries(entries, values, detail)?)
        }
        (Value::Array(items), Some(item)) if is_struct(item) => list_items(items, item, detail)?,
        _ => return plain(key, value),
    };
    let emptiness = match value {
        Value::Object(set) if set.is_empty() => " {}",
        Value::Array(items) if items.is_empty() => " []",
        _ => "",
    };
    Ok([heading(emptiness)].into_iter().chain(body).collect())
}

fn is_struct(node: &Node) -> bool {
    !node.properties.is_empty()
}

fn fields(set: &Map<String, Value>, object: &Node, detail: Detail) -> Lines {
    let mut lines = Vec::new();
    for (name, node) in &object.properties {
        let shown = match set.get(name) {
            Some(value) => entry(name, value, node, detail)?,
            None if detail == Detail::Bare || node.notes.deprecated.is_some() => continue,
            None => entry(name, &sample(node), node, Detail::Bare)?
                .iter()
                .map(|line| format!("# {line}"))
                .collect(),
        };
        if detail == Detail::Commented {
            lines.extend((!lines.is_empty()).then(String::new));
            lines.extend(comment(&about(node, object.requires(name))));
        }
        lines.extend(shown);
    }
    let mut extras: Vec<_> = set
        .iter()
        .filter(|(name, _)| !object.properties.contains_key(*name))
        .collect();
    extras.sort_by_key(|&(name, _)| name);
    for (name, value) in extras {
        lines.extend(plain(name, value)?);
    }
    Ok(lines)
}

/// Only the first of several alike gets comments.
fn details(first: Detail) -> impl Iterator<Item = Detail> {
    [first].into_iter().chain(std::iter::repeat(Detail::Bare))
}

fn map_entries(entries: &Map<String, Value>, values: &Node, detail: Detail) -> Lines {
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|&(key, _)| key);
    let each = entries
        .into_iter()
        .zip(details(detail))
        .map(|((key, value), detail)| entry(key, value, values, detail));
    Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
}

fn list_items(items: &[Value], item: &Node, detail: Detail) -> Lines {
    let mut lines = Vec::new();
    for (value, detail) in items.iter().zip(details(detail)) {
        let mut own = indented(
            value
                .as_object()
                .map(|set| fields(set, item, detail))
                .transpose()?
                .unwrap_or_default(),
        );
        match own
            .iter()
            .position(|line| !line.is_empty() && !line.trim_start().starts_with('#'))
        {
            Some(first_field) => {
                own[first_field].replace_range(..1, "-");
                own[..first_field]
                    .iter_mut()
                    .for_each(|comment| *comment = comment.trim_start().to_owned());
            }
            None => own.insert(0, format!("- {value}")),
        }
        lines.extend(own);
    }
    Ok(lines)
}

fn plain(key: &str, value: &Value) -> Lines {
    Ok(kindsmith_yaml::to_string(&sorted(json!({ key: value })))?
        .lines()
        .map(str::to_owned)
        .collect())
}

fn indented(lines: Vec<String>) -> Vec<String> {
    lines
        .into_iter()
        .map(|line| {
            if line.is_empty() {
                line
            } else {
                format!("  {line}")
            }
        })
        .collect()
}

/// A field's first paragraph, and in brackets what it must be.
fn about(node: &Node, is_required: bool) -> String {
    let values: Vec<_> = node
        .item()
        .unwrap_or(node)
        .allowed
        .iter()
        .map(literal)
        .collect();
    let facts: Vec<_> = [
        is_required.then(|| "required".to_owned()),
        (!values.is_empty()).then(|| format!("one of {}", values.join(", "))),
        node.default
            .as_ref()
            .map(|default| format!("default {}", literal(default))),
    ]
    .into_iter()
    .flatten()
    .chain(
        constraints(node)
            .into_iter()
            .filter(|phrase| !phrase.starts_with("matches ")),
    )
    .collect();
    let doc = first_paragraph(node.notes.doc.as_deref().unwrap_or_default());
    if facts.is_empty() {
        doc
    } else {
        format!("{doc} ({})", facts.join("; ").replace('`', ""))
    }
}

fn comment(text: &str) -> Vec<String> {
    wrap(text, COMMENT_WIDTH)
        .iter()
        .map(|line| format!("# {line}"))
        .collect()
}
