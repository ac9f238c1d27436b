//! `jsonschema/`: draft-07 schemas made for editors. They never refuse what the server accepts.

mod checks;
mod hover;
mod keywords;
mod metadata;
mod node;
mod rules;
mod snippets;

use std::collections::BTreeMap;

use kindsmith::model::{Node, STANDARD_FIELDS};
use serde_json::{Map, Value, json};

use self::node::Translator;
use super::json_file;
use crate::File;
use crate::checked::{CheckedApi, KindVersion};

const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    let mut files = Vec::new();
    let mut shared = Translator::default();
    let mut schemas = Vec::new();
    for checked in api.served() {
        let mut translator = Translator::default();
        let schema = of_version(checked, &mut translator);
        if shared.adopt_definitions(&translator) {
            schemas.push((checked, schema.clone()));
        } else {
            schemas.push((checked, of_version(checked, &mut shared)));
        }
        files.push(schema_file(&checked.schema_path(), schema, translator));
    }
    files.push(schema_file(
        "jsonschema/all.json",
        any_kind(schemas),
        shared,
    ));

    for settings in &api.settings {
        // A settings file is merged over its defaults, so whatever those give may be left out.
        let mut root = settings.root.clone();
        inherit_defaults(&mut root);
        files.push(plain_file(
            &format!("jsonschema/{}.json", settings.name),
            &root,
        ));
    }
    Ok(files)
}

/// The schema of a file to which later releases may add keys.
pub(super) fn open_schema(path: &str, mut root: Node) -> File {
    allow_unknown_fields(&mut root);
    plain_file(path, &root)
}

fn plain_file(path: &str, root: &Node) -> File {
    let mut translator = Translator::default();
    let schema = translator.translate_root(root);
    schema_file(path, schema, translator)
}

/// The file of `schema`, with the definitions that `translator` has made for it.
fn schema_file(path: &str, mut schema: Value, translator: Translator) -> File {
    schema["$schema"] = DRAFT.into();
    for (name, definition) in translator.into_definitions() {
        schema["definitions"][name] = definition;
    }
    json_file(path.to_owned(), schema)
}

fn of_version(checked: &KindVersion, translator: &mut Translator) -> Value {
    let root = &checked.installed_root;
    let mut schema = translator.translate_root(root);
    schema["title"] = format!("{} {}", checked.kind(), checked.version.name).into();
    schema["required"] = STANDARD_FIELDS
        .into_iter()
        .chain(snippets::must_be_written(checked.root))
        .collect();
    schema["defaultSnippets"] = json!([snippets::whole_object(checked)]);

    let fields = &mut schema["properties"];
    fields["apiVersion"]["const"] = checked.api_version().into();
    fields["kind"]["const"] = checked.kind().into();
    fields["metadata"] = metadata::of_root(root.properties.get("metadata"));
    if checked.version.deprecated {
        let standard = format!("{} {} is deprecated", checked.api_version(), checked.kind());
        let warning = checked.version.deprecation_warning.clone();
        fields["apiVersion"]["deprecationMessage"] = warning.unwrap_or(standard).into();
    }
    schema
}

/// Picks by `apiVersion` and `kind` with `if`, so that a foreign document gets no errors at all.
fn any_kind(schemas: Vec<(&KindVersion, Value)>) -> Value {
    let mut snippets = Vec::new();
    let mut choices = Vec::new();
    let mut definitions = Map::new();
    let mut kinds_by_version = BTreeMap::<_, Vec<_>>::new();
    for (checked, schema) in schemas {
        let (api_version, name) = (checked.api_version(), checked.file_stem());
        choices.push(when(
            &[("apiVersion", &api_version), ("kind", checked.kind())],
            json!({ "$ref": format!("#/definitions/{name}") }),
        ));
        definitions.insert(name, schema);
        snippets.push(snippets::whole_object(checked));
        let kinds = kinds_by_version.entry(api_version).or_default();
        kinds.push(checked.kind());
    }
    for (api_version, kinds) in &kinds_by_version {
        choices.push(when(
            &[("apiVersion", api_version)],
            json!({ "properties": { "kind": { "enum": kinds } } }),
        ));
    }

    let api_versions: Vec<_> = kinds_by_version.keys().collect();
    let mut schema = json!({
        "title": "Any kind of this API",
        "properties": { "apiVersion": { "examples": api_versions }, "kind": {} },
        "defaultSnippets": snippets,
    });
    schema["definitions"] = definitions.into();
    if !choices.is_empty() {
        schema["allOf"] = choices.into();
    }
    schema
}

/// The schema that holds an object to `then` if it has all of `fields` with these values.
fn when(fields: &[(&str, &str)], then: Value) -> Value {
    let names: Vec<_> = fields.iter().map(|(name, _)| name).collect();
    let values: Value = (fields.iter())
        .map(|&(name, value)| (name, json!({ "const": value })))
        .collect();
    json!({ "if": { "type": "object", "required": names, "properties": values }, "then": then })
}

/// Gives each field the value that the default of the object around it has for it.
fn inherit_defaults(node: &mut Node) {
    for (name, field) in &mut node.properties {
        if let Some(inherited) = node.default.as_ref().and_then(|object| object.get(name)) {
            field.default = Some(inherited.clone());
        }
        inherit_defaults(field);
    }
}

fn allow_unknown_fields(node: &mut Node) {
    node.preserve_unknown_fields = node.is_struct().then_some(true);
    for field in node.properties.values_mut() {
        allow_unknown_fields(field);
    }
    if let Some(element) = node.element_mut() {
        allow_unknown_fields(element);
    }
}
