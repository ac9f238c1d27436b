//! `jsonschema/`: draft-07 schemas made for editors. They never refuse what the server accepts.

mod hover;
mod metadata;
mod node;
mod rules;
mod snippets;

use std::collections::BTreeMap;

use kindsmith::model::{Definition, Node, Version};
use serde_json::{Map, Value, json};

use super::json_file;
use crate::File;
use crate::checked::{CheckedApi, KindVersion};

const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    let schemas: Vec<_> = api.served().map(|it| (it, of_version(it))).collect();
    let all = standalone("all.json".into(), any_kind(&schemas));
    let kinds = schemas
        .into_iter()
        .map(|(version, schema)| json_file(version.schema_path(), with_draft(schema)));
    let settings = api
        .settings
        .iter()
        .map(|(name, node)| standalone(format!("{name}.json"), of_settings(node)));
    Ok(kinds.chain(settings).chain([all]).collect())
}

/// The schema of a file to which later releases may add keys.
pub(super) fn open_schema(path: &str, mut root: Node) -> File {
    fn open(node: &mut Node) {
        node.preserve_unknown_fields = node.is_struct().then_some(true);
        node.properties.values_mut().for_each(open);
        node.element_mut().into_iter().for_each(open);
    }
    open(&mut root);
    json_file(path.to_owned(), with_draft(node::translate(&root).into()))
}

fn standalone(name: String, schema: Value) -> File {
    json_file(format!("jsonschema/{name}"), with_draft(schema))
}

fn with_draft(mut schema: Value) -> Value {
    schema["$schema"] = DRAFT.into();
    schema
}

fn of_version(it: &KindVersion) -> Value {
    let mut schema = Value::from(node::translate(&it.installed_root));
    schema["title"] = format!("{} {}", it.kind(), it.version.name).into();
    schema["required"] = ["apiVersion", "kind", "metadata"]
        .into_iter()
        .chain(node::must_be_written(it.root))
        .collect();
    schema["properties"]["apiVersion"]["const"] = it.api_version().into();
    schema["properties"]["kind"]["const"] = it.kind().into();
    schema["properties"]["metadata"] =
        metadata::of_root(it.installed_root.properties.get("metadata"));
    if let Some(warning) = deprecation(it.definition, it.version) {
        schema["properties"]["apiVersion"]["deprecationMessage"] = warning.into();
    }
    schema["defaultSnippets"] = json!([snippets::whole_object(it)]);
    schema
}

fn deprecation(definition: &Definition, version: &Version) -> Option<String> {
    let standard = || {
        format!(
            "{}/{} {} is deprecated",
            definition.spec.group, version.name, definition.spec.names.kind
        )
    };
    version
        .deprecated
        .then(|| version.deprecation_warning.clone().unwrap_or_else(standard))
}

/// A settings file is merged over its defaults, so whatever those give may be left out.
fn of_settings(root: &Node) -> Value {
    fn inherit_defaults(node: &mut Node) {
        for (name, field) in &mut node.properties {
            field.default = node
                .default
                .as_ref()
                .and_then(|default| default.get(name))
                .cloned()
                .or(field.default.take());
            inherit_defaults(field);
        }
    }
    let mut root = root.clone();
    inherit_defaults(&mut root);
    node::translate(&root).into()
}

/// Picks by `apiVersion` and `kind` with `if`, so that a foreign document gets no errors at all.
fn any_kind(schemas: &[(&KindVersion, Value)]) -> Value {
    let when = |fixed: Value, then: Value| {
        let keys: Vec<_> = ["apiVersion", "kind"]
            .into_iter()
            .filter(|key| fixed.get(key).is_some())
            .collect();
        json!({ "if": { "type": "object", "required": keys, "properties": fixed }, "then": then })
    };
    let mut kinds_by_version = BTreeMap::<_, Vec<_>>::new();
    let (mut choices, mut definitions, mut snippets) = (Vec::new(), Map::new(), Vec::new());
    for (it, schema) in schemas {
        let (api_version, name) = (it.api_version(), it.file_stem());
        let identity =
            json!({ "apiVersion": { "const": api_version }, "kind": { "const": it.kind() } });
        choices.push(when(
            identity,
            json!({ "$ref": format!("#/definitions/{name}") }),
        ));
        definitions.insert(name, schema.clone());
        snippets.push(snippets::whole_object(it));
        kinds_by_version
            .entry(api_version)
            .or_default()
            .push(it.kind());
    }
    choices.extend(kinds_by_version.iter().map(|(api_version, kinds)| {
        when(
            json!({ "apiVersion": { "const": api_version } }),
            json!({ "properties": { "kind": { "enum": kinds } } }),
        )
    }));
    let mut schema = json!({
        "title": "Any kind of this API",
        "properties": { "apiVersion": { "examples": kinds_by_version.keys().collect::<Vec<_>>() }, "kind": {} },
        "defaultSnippets": snippets,
        "definitions": definitions,
    });
    if !choices.is_empty() {
        schema["allOf"] = choices.into();
    }
    schema
}
