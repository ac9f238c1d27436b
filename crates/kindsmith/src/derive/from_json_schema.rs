//! Converts a foreign type's JSON Schema into a structural one, or says why there is none.

use serde_json::{Map, Value};

use super::structs::element;
use super::tagged::{externally_tagged, internally_tagged};
use super::{Variant, untagged};
use crate::Context;
use crate::context::placeholder;
use crate::model::{Additional, Items, ListType, Node, Type, ValueNote};

pub(super) fn convert(cx: &Context, type_name: &str, schema: &Value) -> Node {
    Foreign { cx, type_name }.node(schema, "")
}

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
const SHARED: [&str; 19] = [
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
    "not",
];

struct Foreign<'a> {
    cx: &'a Context,
    type_name: &'a str,
}

impl Foreign<'_> {
    fn node(&self, schema: &Value, path: &str) -> Node {
        let converted = match schema {
            Value::Bool(true) => Ok(Node::anything()),
            Value::Object(keywords) => self.object(keywords.clone(), path),
            _ => Err("it allows no value".to_owned()),
        };
        converted.unwrap_or_else(|why| {
            let hint = "name a type that looks the same on the wire with `#[schema(with = Type)]`";
            let place = if path.is_empty() {
                String::new()
            } else {
                format!(" at `{path}`")
            };
            self.cx.error(
                format!(
                    "`{}` has no structural schema{place}: {why}",
                    self.type_name
                ),
                hint,
            );
            placeholder()
        })
    }

    fn object(&self, mut keywords: Map<String, Value>, path: &str) -> Result<Node, String> {
        let doc = keywords
            .remove("description")
            .and_then(|text| text.as_str().map(str::to_owned));
        if keywords.contains_key("$ref") {
            return Err("it contains itself".to_owned());
        }
        if keywords
            .get("not")
            .is_some_and(|not| not.as_object().is_some_and(Map::is_empty))
        {
            return Err(doc.unwrap_or_else(|| "it allows no value".to_owned()));
        }
        keywords.retain(|keyword, _| !COMMENTARY.contains(&keyword.as_str()));
        let deprecated = keywords
            .remove("deprecated")
            .is_some_and(|flag| flag == true);
        let may_be_null = remove_null(&mut keywords);
        let mut node = match take_union(&mut keywords) {
            Some(branches) => self.union(&branches, keywords, path)?,
            None => self.plain(keywords, path)?,
        };
        node.notes.rust.optional |=
            may_be_null || std::mem::take(&mut node.nullable) && !node.is_anything();
        node.notes.doc = doc.or(node.notes.doc);
        node.notes.deprecated = deprecated.then(String::new).or(node.notes.deprecated);
        Ok(node)
    }

    fn plain(&self, mut keywords: Map<String, Value>, path: &str) -> Result<Node, String> {
        let mut take = |keyword| keywords.remove(keyword);
        let [
            ty,
            properties,
            items,
            additional,
            constant,
            examples,
            unique,
            above,
            below,
        ] = [
            "type",
            "properties",
            "items",
            "additionalProperties",
            "const",
            "examples",
            "uniqueItems",
            "exclusiveMinimum",
            "exclusiveMaximum",
        ]
        .map(&mut take);
        let is_known = |keyword: &str| {
            SHARED.contains(&keyword)
                || keyword.starts_with("x-")
                || ["allOf", "anyOf", "oneOf"].contains(&keyword)
        };
        if let Some(keyword) = keywords.keys().find(|keyword| !is_known(keyword)) {
            return Err(format!("a CRD has no `{keyword}`"));
        }
        let mut node: Node =
            serde_json::from_value(keywords.into()).map_err(|error| error.to_string())?;
        set_type(&mut node, ty)?;
        node.allowed.extend(constant);
        node.default = node.default.filter(|value| !value.is_null());
        node.example = node.example.or_else(|| examples?.get(0).cloned());
        if let Some(limit) = above.and_then(|limit| limit.as_f64()) {
            (node.minimum, node.exclusive_minimum) = (Some(limit), true);
        }
        if let Some(limit) = below.and_then(|limit| limit.as_f64()) {
            (node.maximum, node.exclusive_maximum) = (Some(limit), true);
        }
        bound_by_format(&mut node);
        if unique.is_some_and(|unique| unique == true) {
            node.list_type.get_or_insert(ListType::Set);
        }
        self.add_children(&mut node, [properties, items, additional], path)?;
        Ok(node)
    }

    fn add_children(
        &self,
        node: &mut Node,
        children: [Option<Value>; 3],
        path: &str,
    ) -> Result<(), String> {
        let [properties, items, additional] = children;
        let mut fields: Vec<_> = properties
            .iter()
            .filter_map(Value::as_object)
            .flatten()
            .collect();
        fields.sort_by_key(|&(name, _)| name);
        for (name, field) in fields {
            node.properties
                .insert(name.clone(), self.node(field, &format!("{path}.{name}")));
        }
        let inner = |schema, step| Box::new(element(self.node(schema, &format!("{path}{step}"))));
        match &items {
            Some(Value::Array(_)) => {
                return Err("it is a tuple, and a list has one item type".to_owned());
            }
            Some(item) => node.items = Some(Items::Each(inner(item, "[]"))),
            None if node.is(Type::Array) => {
                node.items = Some(Items::Each(Box::new(Node::anything())))
            }
            None => {}
        }
        match &additional {
            // Free-form, as `RawExtension` is: without this the server would empty it.
            None if node.is(Type::Object) && properties.is_none() => {
                node.preserve_unknown_fields = Some(true)
            }
            Some(Value::Bool(true)) => node.preserve_unknown_fields = Some(true),
            Some(Value::Bool(false)) | None => {}
            Some(_) if !node.properties.is_empty() => {
                return Err("it has a typed map beside named fields".to_owned());
            }
            Some(values) => {
                node.additional_properties = Some(Additional::Schema(inner(values, ".*")))
            }
        }
        Ok(())
    }

    /// Schemars writes every enum with data, or with doc comments, as a union.
    fn union(
        &self,
        branches: &[Value],
        beside: Map<String, Value>,
        path: &str,
    ) -> Result<Node, String> {
        if let Some(keyword) = beside
            .keys()
            .find(|keyword| !["title", "default", "examples"].contains(&keyword.as_str()))
        {
            return Err(format!("it has `{keyword}` beside a union"));
        }
        let nodes: Vec<_> = branches
            .iter()
            .map(|branch| self.node(branch, path))
            .collect();
        let mut node = match tag_of(&nodes) {
            Some(tag) => internally_tagged(
                self.cx,
                &tag,
                nodes.into_iter().map(|it| without_tag(it, &tag)).collect(),
            ),
            None if nodes.len() > 1
                && nodes
                    .iter()
                    .all(|it| it.properties.len() == 1 && it.required.len() == 1) =>
            {
                let data = nodes.into_iter().flat_map(|it| it.properties);
                externally_tagged(
                    self.cx,
                    data.map(|(name, node)| Variant {
                        name,
                        has_data: true,
                        node,
                    })
                    .collect(),
                )
            }
            None => untagged(
                self.cx,
                nodes.into_iter().enumerate().map(unnamed_variant).collect(),
            ),
        };
        node.default = beside
            .get("default")
            .filter(|value| !value.is_null())
            .cloned()
            .or(node.default);
        Ok(node)
    }
}

/// Removes each way of allowing `null`, and says whether there was one.
fn remove_null(keywords: &mut Map<String, Value>) -> bool {
    let is_null =
        |value: &Value| value.is_null() || value.get("type").is_some_and(|ty| ty == "null");
    let mut found = false;
    for keyword in ["type", "enum", "anyOf", "oneOf"] {
        let Some(Value::Array(choices)) = keywords.get_mut(keyword) else {
            continue;
        };
        let count = choices.len();
        choices.retain(|choice| !(is_null(choice) || keyword == "type" && choice == "null"));
        found |= choices.len() < count;
    }
    found
}

/// The branches of a combinator that stands in place of a type, rather than beside one.
fn take_union(keywords: &mut Map<String, Value>) -> Option<Vec<Value>> {
    let states_type = |branch: &Value| {
        ["type", "$ref", "oneOf", "anyOf"]
            .iter()
            .any(|key| branch.get(key).is_some())
    };
    let is_extension = |branch: &Value| {
        branch
            .as_object()
            .is_some_and(|it| it.keys().any(|key| key.starts_with("x-")))
    };
    let keyword = ["oneOf", "anyOf", "allOf"].into_iter().find(|&keyword| {
        keywords.get(keyword).and_then(Value::as_array).is_some_and(
            |branches| match &branches[..] {
                [only] => states_type(only) || is_extension(only),
                _ => keyword != "allOf" && branches.iter().any(states_type),
            },
        )
    })?;
    if keywords.contains_key("x-kubernetes-int-or-string") {
        return None;
    }
    keywords
        .remove(keyword)
        .and_then(|branches| serde_json::from_value(branches).ok())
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
        (node.int_or_string, node.any_of, node.format) =
            (true, Node::integer_or_string().any_of, None);
        return Ok(());
    }
    match &types[..] {
        [] => node.preserve_unknown_fields = Some(true),
        [only] if only != "null" => node.ty = Some(only.clone().into()),
        _ => return Err(format!("its type is {}", types.join(" or "))),
    }
    Ok(())
}

/// A format bounds nothing on the server, and only two are Kubernetes'.
fn bound_by_format(node: &mut Node) {
    let (Some(Type::Integer), Some(format)) = (&node.ty, node.format.as_deref()) else {
        return;
    };
    let (minimum, maximum, format) = match format {
        "int8" | "int16" | "int32" | "uint8" | "uint16" => {
            (Some(i32::MIN.into()), Some(i32::MAX.into()), "int32")
        }
        "uint32" => (Some(0.0), Some(u32::MAX.into()), "int64"),
        _ => (None, None, "int64"),
    };
    (node.minimum, node.maximum) = (node.minimum.or(minimum), node.maximum.or(maximum));
    node.format = Some(format.to_owned());
}

/// The field that every one of several objects requires, each with one fixed string.
fn tag_of(nodes: &[Node]) -> Option<String> {
    let is_fixed = |node: &Node, name: &str| {
        node.requires(name)
            && node
                .properties
                .get(name)
                .is_some_and(|it| matches!(it.allowed[..], [Value::String(_)]))
    };
    let [first, _, ..] = nodes else { return None };
    first
        .properties
        .keys()
        .find(|name| nodes.iter().all(|node| is_fixed(node, name)))
        .cloned()
}

fn without_tag(mut node: Node, tag: &str) -> Variant {
    let fixed = node
        .properties
        .shift_remove(tag)
        .and_then(|mut field| field.allowed.pop());
    node.required.retain(|name| name != tag);
    Variant {
        name: fixed
            .as_ref()
            .and_then(Value::as_str)
            .unwrap_or_default()
            .to_owned(),
        has_data: true,
        node,
    }
}

fn unnamed_variant((position, mut node): (usize, Node)) -> Variant {
    if let [Value::String(value)] = &node.allowed[..] {
        node.notes.values = vec![ValueNote {
            value: value.clone(),
            doc: node.notes.doc.clone(),
            deprecated: None,
        }];
    }
    Variant {
        name: format!("choice {}", position + 1),
        has_data: true,
        node,
    }
}
