//! The nodes of a CRD's schema as JSON Schema.

use std::collections::HashMap;

use kindsmith::model::{ListType, Node};
use serde_json::{Map, Value, json};

use super::keywords::Keywords;
use super::{checks, hover, metadata, snippets};
use crate::emit::core_types;

/// Translates the schemas of one file. Each of Kubernetes' own types stands in it once, and so does
/// each struct that a schema uses several times.
#[derive(Default)]
pub(super) struct Translator {
    definitions: Map<String, Value>,
    /// How often the schema at hand uses each struct.
    uses: HashMap<String, usize>,
}

impl Translator {
    pub(super) fn translate_root(&mut self, root: &Node) -> Value {
        self.uses.clear();
        self.count_uses_inside(root);
        self.translate(root)
    }

    /// What is inside a struct counts once, since that will stand once.
    fn count_uses_inside(&mut self, node: &Node) {
        for inner in node.properties.values().chain(node.element()) {
            if let Some(name) = struct_name(inner) {
                let uses = self.uses.entry(name).or_default();
                *uses += 1;
                if *uses > 1 {
                    continue;
                }
            }
            self.count_uses_inside(inner);
        }
    }

    /// The name under which the structure of `node` is defined, if it is to stand once.
    fn shared_name(&self, node: &Node) -> Option<String> {
        match core_types::name(node) {
            Some(name) => (!node.is_customized()).then(|| name.to_owned()),
            None => struct_name(node).filter(|name| self.uses.get(name) > Some(&1)),
        }
    }

    fn translate(&mut self, node: &Node) -> Value {
        let structure = self.structure(node);
        let mut schema = match self.shared_name(node) {
            Some(name) => self.share(&name, node, structure),
            None => structure,
        };
        schema.set("title", node.title.clone());
        schema.set("default", node.default.clone());
        schema.list("examples", node.example.clone());
        hover::add(&mut schema, node);
        schema.into()
    }

    /// Adds the definitions of `other`, unless one of them differs from ours of the same name.
    pub(super) fn adopt_definitions(&mut self, other: &Self) -> bool {
        let mut theirs = other.definitions.iter();
        let agree = theirs.all(|(name, definition)| {
            (self.definitions.get(name)).is_none_or(|ours| ours == definition)
        });
        if agree {
            for (name, definition) in &other.definitions {
                let ours = self.definitions.entry(name);
                ours.or_insert_with(|| definition.clone());
            }
        }
        agree
    }

    /// What the translated schemas refer to, for the `definitions` of their file.
    pub(super) fn into_definitions(self) -> Map<String, Value> {
        self.definitions
    }

    /// All that a value must be, without what describes one field.
    fn structure(&mut self, node: &Node) -> Keywords {
        let mut schema = checks::of(node);
        schema.set("type", types(node));
        if node.list_type == Some(ListType::Set) {
            schema.set("uniqueItems", Some(true));
        }
        schema.set("propertyNames", node.notes.keys.as_deref().map(checks::of));
        if let Some(values) = node.map_values() {
            schema.set("additionalProperties", Some(self.translate(values)));
        }
        schema.set("items", node.item().map(|item| self.translate(item)));
        if node.is_struct() {
            self.add_fields(&mut schema, node);
        }
        schema.list("defaultSnippets", snippets::of_struct(node));
        schema
    }

    /// Defines `structure` as `name`, and returns a schema that refers to it if it can.
    fn share(&mut self, name: &str, node: &Node, structure: Keywords) -> Keywords {
        let defined = (self.definitions.entry(name)).or_insert_with(|| structure.clone().into());
        // A field's attributes can give a type another form, and two types can have one name.
        if !structure.equals(defined) {
            return structure;
        }

        // Draft 7 ignores what stands beside a `$ref`, such as the field's description.
        let mut schema = Keywords::default();
        schema.set("type", types(node));
        schema.list(
            "allOf",
            [json!({ "$ref": format!("#/definitions/{name}") })],
        );
        schema
    }

    fn add_fields(&mut self, schema: &mut Keywords, object: &Node) {
        let mut fields = Map::new();
        for (name, field) in &object.properties {
            fields.insert(name.clone(), self.translate(field));
        }
        let mut required: Vec<_> = snippets::must_be_written(object).collect();

        if object.embedded_resource {
            for key in ["apiVersion", "kind"] {
                fields.entry(key).or_insert(json!({ "type": "string" }));
                if !required.contains(&key) {
                    required.push(key);
                }
            }
            fields.insert("metadata".to_owned(), metadata::of_embedded());
        }
        schema.map("properties", fields);
        schema.list("required", required);
        if !object.preserves_unknown_fields() {
            schema.set("additionalProperties", Some(false));
        }
    }
}

/// The name of the Rust type of `node`, if that has fields, in a form that a `$ref` can hold.
fn struct_name(node: &Node) -> Option<String> {
    if node.properties.is_empty() {
        return None;
    }
    let name = node.notes.rust_type()?;
    Some(name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

/// JSON Schema has no `nullable`: null is one more type.
fn types(node: &Node) -> Option<Value> {
    let mut types = if node.int_or_string {
        vec!["integer", "string"]
    } else {
        vec![node.ty.as_ref()?.as_str()]
    };
    if node.nullable {
        types.push("null");
    }
    match types[..] {
        [only] => Some(only.into()),
        _ => Some(types.into()),
    }
}
