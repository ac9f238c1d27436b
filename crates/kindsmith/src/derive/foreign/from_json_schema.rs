//! Converts a foreign type's JSON Schema into a structural one, or says why there is none.

use std::mem::take;

use serde_json::{Map, Value};

use super::core_names::CORE_TYPE;
use super::to_json_schema::marked_string;
use super::unions;
use crate::context::placeholder;
use crate::derive::structs::{element, take_null_if_optional};
use crate::derive::{core_types, description_of, map_of};
use crate::model::{Additional, Items, ListType, Node, Type};
use crate::{Context, Schema};

/// Keywords that say nothing about which values are valid.
const COMMENTARY: [&str; 6] = [
    "$schema",
    "$id",
    "$comment",
    "readOnly",
    "writeOnly",
    "contentEncoding",
];

/// Keywords that mean the same in both dialects, and hold no schema that states a type.
const SHARED: [&str; 22] = [
    "title",
    "format",
    "default",
    "example",
    "enum",
    "minimum",
    "maximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "minItems",
    "maxItems",
    "minProperties",
    "maxProperties",
    "required",
    "nullable",
    "externalDocs",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
];

type Keywords = Map<String, Value>;

pub(super) fn convert(cx: &Context, type_name: &str, schema: &Value) -> Node {
    Converter { cx, type_name }.node(schema.clone(), "")
}

struct Converter<'a> {
    cx: &'a Context,
    type_name: &'a str,
}

impl Converter<'_> {
    /// Converts `schema`, which is at `path` in the foreign type.
    fn node(&self, schema: Value, path: &str) -> Node {
        let converted = match schema {
            Value::Bool(true) => Ok(Node::anything()),
            Value::Object(keywords) => self.of_keywords(keywords, path),
            _ => Err("it allows no value".to_owned()),
        };
        converted.unwrap_or_else(|why| self.refuse(path, &why))
    }

    fn refuse(&self, path: &str, why: &str) -> Node {
        let place = match path {
            "" => String::new(),
            _ => format!(" at `{path}`"),
        };
        let type_name = self.type_name;
        self.cx.error(
            format!("`{type_name}` has no structural schema{place}: {why}"),
            "name a type that looks the same on the wire with `#[schema(with = Type)]`",
        );
        placeholder()
    }

    fn of_keywords(&self, mut keywords: Keywords, path: &str) -> Result<Node, String> {
        let doc = take_string(&mut keywords, "description");
        if keywords.contains_key("$ref") {
            return Err("it contains itself".to_owned());
        }
        if keywords.get("not") == Some(&Map::new().into()) {
            return Err(doc.unwrap_or_else(|| "it allows no value".to_owned()));
        }
        keywords.retain(|keyword, _| !COMMENTARY.contains(&keyword.as_str()));
        let core_type = take_string(&mut keywords, CORE_TYPE);
        let is_deprecated = keywords.remove("deprecated") == Some(true.into());
        let is_optional = remove_null(&mut keywords);

        let mut node = match unions::take_branches(&mut keywords) {
            Some(branches) => self.union(branches, keywords, path)?,
            None => self.single_type(keywords, path)?,
        };
        let was_nullable = take(&mut node.nullable) && (core_type.is_some() || !node.is_anything());
        if let Some(name) = core_type {
            core_types::complete(self.cx, &name, &mut node);
        }

        node.notes.rust.optional |= is_optional || was_nullable;
        if let Some(doc) = doc {
            node.notes.doc = Some(description_of(&doc));
        }
        if is_deprecated {
            node.notes.deprecated = Some(String::new());
        }
        Ok(node)
    }

    fn union(&self, branches: Vec<Value>, beside: Keywords, path: &str) -> Result<Node, String> {
        let is_annotation = |keyword: &str| ["title", "default", "examples"].contains(&keyword);
        if let Some(keyword) = beside.keys().find(|keyword| !is_annotation(keyword)) {
            return Err(format!("it has `{keyword}` beside a union"));
        }
        let branches = branches.into_iter().map(|branch| self.node(branch, path));
        let mut node = unions::merge(self.cx, branches.collect());
        if let Some(default) = beside.get("default").filter(|value| !value.is_null()) {
            node.default = Some(default.clone());
        }
        Ok(node)
    }

    fn single_type(&self, keywords: Keywords, path: &str) -> Result<Node, String> {
        let is_shared = |keyword: &str| SHARED.contains(&keyword) || keyword.starts_with("x-");
        let (shared, mut rest): (Keywords, Keywords) = keywords
            .into_iter()
            .partition(|(keyword, _)| is_shared(keyword));
        let mut node: Node =
            serde_json::from_value(shared.into()).map_err(|error| error.to_string())?;

        set_type(&mut node, rest.remove("type"))?;
        translate_value_keywords(&mut node, &mut rest);
        self.bound_by_format(&mut node);
        if let Some(ours) = node.pattern.as_deref().and_then(marked_string) {
            node.pattern = ours.pattern;
        }
        self.add_items(&mut node, &mut rest, path)?;
        self.add_entries(&mut node, &mut rest, path)?;

        match rest.keys().next() {
            Some(keyword) => Err(format!("a CRD has no `{keyword}`")),
            None => Ok(node),
        }
    }

    fn add_items(&self, node: &mut Node, rest: &mut Keywords, path: &str) -> Result<(), String> {
        let item = match rest.remove("items") {
            Some(Value::Array(_)) => {
                return Err("it is a tuple, and a list has one item type".to_owned());
            }
            Some(item) => element(self.node(item, &format!("{path}[]"))),
            None if node.is(Type::Array) => Node::anything(),
            None => return Ok(()),
        };
        node.items = Some(Items::Each(Box::new(item)));
        core_types::key_conditions(node);
        Ok(())
    }

    /// Adds the fields of a struct, or the values of a map.
    fn add_entries(&self, node: &mut Node, rest: &mut Keywords, path: &str) -> Result<(), String> {
        let has_properties = rest.contains_key("properties");
        if let Some(Value::Object(mut fields)) = rest.remove("properties") {
            fields.sort_keys();
            for (name, field) in fields {
                let mut field = self.node(field, &format!("{path}.{name}"));
                take_null_if_optional(self.cx, &mut field);
                node.properties.insert(name, field);
            }
        }

        let values_path = format!("{path}.*");
        if let Some((keys, values)) = take_constrained_map(rest) {
            let map = map_of(self.cx, keys, self.node(values, &values_path));
            node.additional_properties = map.additional_properties;
            node.rules.extend(map.rules);
            node.notes.keys = map.notes.keys;
        }

        match rest.remove("additionalProperties") {
            // Free-form, as `RawExtension` is: without this the server would empty it.
            None if node.is_struct() && !has_properties => {
                node.preserve_unknown_fields = Some(true);
            }
            Some(Value::Bool(true)) => node.preserve_unknown_fields = Some(true),
            Some(Value::Bool(false)) | None => {}
            Some(values) => {
                let values = element(self.node(values, &values_path));
                node.additional_properties = Some(Additional::Schema(Box::new(values)));
            }
        }
        if node.map_values().is_some() && !node.properties.is_empty() {
            return Err("it has a typed map beside named fields".to_owned());
        }
        Ok(())
    }

    /// A format bounds nothing on the server, and only `int32` and `int64` are Kubernetes'.
    fn bound_by_format(&self, node: &mut Node) {
        let (Some(Type::Integer), Some(format)) = (&node.ty, node.format.as_deref()) else {
            return;
        };
        let limits = match format {
            "int8" | "int16" | "int32" | "uint8" | "uint16" => i32::schema(self.cx),
            "uint32" => u32::schema(self.cx),
            _ => i64::schema(self.cx),
        };
        node.minimum = node.minimum.or(limits.minimum);
        node.maximum = node.maximum.or(limits.maximum);
        node.format = limits.format;
    }
}

/// The schemas of the keys and of the values, for a map whose keys are one of our string types.
fn take_constrained_map(keywords: &mut Keywords) -> Option<(Node, Value)> {
    let by_pattern = keywords.get("patternProperties")?.as_object()?;
    let (pattern, values) = by_pattern.iter().next().filter(|_| by_pattern.len() == 1)?;
    let map = (marked_string(pattern)?, values.clone());
    keywords.remove("patternProperties");
    Some(map)
}

fn take_string(keywords: &mut Keywords, keyword: &str) -> Option<String> {
    serde_json::from_value(keywords.remove(keyword)?).ok()
}

/// Removes each way of allowing `null`, and says whether there was one.
fn remove_null(keywords: &mut Keywords) -> bool {
    let mut found = false;
    for keyword in ["type", "enum", "anyOf", "oneOf"] {
        let Some(Value::Array(choices)) = keywords.get_mut(keyword) else {
            continue;
        };
        let is_null = |choice: &Value| match keyword {
            "type" => choice == "null",
            _ => choice.is_null() || choice["type"] == "null",
        };
        found |= choices.iter().any(is_null);
        choices.retain(|choice| !is_null(choice));
    }
    found
}

fn set_type(node: &mut Node, ty: Option<Value>) -> Result<(), String> {
    let mut types: Vec<String> = match ty {
        Some(Value::String(only)) => vec![only],
        Some(several) => serde_json::from_value(several).map_err(|error| error.to_string())?,
        None => Vec::new(),
    };
    types.sort();
    if node.int_or_string
        || node.format.as_deref() == Some("int-or-string")
        || types == ["integer", "string"]
    {
        node.int_or_string = true;
        node.any_of = Node::integer_or_string().any_of;
        node.format = None;
        return Ok(());
    }
    match &types[..] {
        [] => node.preserve_unknown_fields = Some(true),
        [only] if only != "null" => node.ty = Some(only.clone().into()),
        _ => return Err(format!("its type is {}", types.join(" or "))),
    }
    Ok(())
}

/// Moves from `rest` to `node` the keywords that a CRD spells another way.
fn translate_value_keywords(node: &mut Node, rest: &mut Keywords) {
    node.allowed.extend(rest.remove("const"));
    node.default.take_if(|value| value.is_null());
    if let Some(examples) = rest.remove("examples")
        && node.example.is_none()
    {
        node.example = examples.get(0).cloned();
    }
    if let Some(limit) = rest.remove("exclusiveMinimum") {
        node.minimum = limit.as_f64().or(node.minimum);
        node.exclusive_minimum = limit.is_number() || limit == true;
    }
    if let Some(limit) = rest.remove("exclusiveMaximum") {
        node.maximum = limit.as_f64().or(node.maximum);
        node.exclusive_maximum = limit.is_number() || limit == true;
    }
    if rest.remove("uniqueItems") == Some(true.into()) {
        node.list_type.get_or_insert(ListType::Set);
    }
}
