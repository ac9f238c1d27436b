//! One node of a CRD's schema as JSON Schema.

use kindsmith::model::{ListType, Node};
use kindsmith_go::regex::to_ecmascript;
use serde_json::{Map, Value, json};

use super::{hover, metadata, rules, snippets};

/// A JSON Schema under construction.
#[derive(Default)]
pub(super) struct Keywords(Map<String, Value>);

impl Keywords {
    pub(super) fn set(&mut self, keyword: &str, value: Option<impl Into<Value>>) {
        self.0
            .extend(value.map(|value| (keyword.to_owned(), value.into())));
    }

    /// Sets `keyword` to a list, unless that is empty.
    pub(super) fn list(
        &mut self,
        keyword: &str,
        items: impl IntoIterator<Item = impl Into<Value>>,
    ) {
        self.set(
            keyword,
            Some(items.into_iter().map(Into::into).collect::<Vec<_>>())
                .filter(|items| !items.is_empty()),
        );
    }
}

impl From<Keywords> for Value {
    fn from(keywords: Keywords) -> Self {
        keywords.0.into()
    }
}

pub(super) fn translate(node: &Node) -> Keywords {
    let mut schema = checks(node);
    schema.set("type", types(node));
    schema.set(
        "uniqueItems",
        (node.list_type == Some(ListType::Set)).then_some(true),
    );
    schema.set("propertyNames", node.notes.keys.as_deref().map(checks));
    schema.set("additionalProperties", node.map_values().map(translate));
    schema.set("items", node.item().map(translate));
    if node.is_struct() {
        add_fields(&mut schema, node);
    }
    schema.set("title", node.title.clone());
    schema.set("default", node.default.clone());
    schema.list("examples", node.example.clone());
    schema.list("defaultSnippets", snippets::of_struct(node));
    hover::add(&mut schema, node);
    schema
}

/// The required fields that have no default.
pub(super) fn must_be_written(object: &Node) -> impl Iterator<Item = &str> {
    let has_default = |name: &&str| {
        object
            .properties
            .get(*name)
            .is_some_and(|field| field.default.is_some())
    };
    object
        .required
        .iter()
        .map(String::as_str)
        .filter(move |name| !has_default(name))
}

/// The keywords that check a value, which are all that a branch of a combinator has.
pub(super) fn checks(node: &Node) -> Keywords {
    let mut schema = Keywords::default();
    schema.set(
        if node.exclusive_minimum {
            "exclusiveMinimum"
        } else {
            "minimum"
        },
        node.minimum.map(number),
    );
    schema.set(
        if node.exclusive_maximum {
            "exclusiveMaximum"
        } else {
            "maximum"
        },
        node.maximum.map(number),
    );
    // Editors and the server round a fractional factor differently.
    schema.set(
        "multipleOf",
        node.multiple_of
            .filter(|factor| factor.fract() == 0.0)
            .map(number),
    );
    schema.set("minLength", node.min_length);
    schema.set("maxLength", node.max_length);
    schema.set("minItems", node.min_items);
    schema.set("maxItems", node.max_items);
    schema.set("minProperties", node.min_properties);
    schema.set("maxProperties", node.max_properties);
    schema.set("pattern", node.pattern.as_deref().and_then(to_ecmascript));
    schema.list("enum", node.allowed.clone());

    let format = node.format.as_deref().and_then(format_check);
    let all_of = node
        .all_of
        .iter()
        .filter(|it| is_loose_at_most(it, node))
        .map(|it| branch(it).into());
    schema.list(
        "allOf",
        all_of.chain(format).chain(rules::exact_equivalents(node)),
    );
    let any_of = Some(&node.any_of).filter(|branches| {
        !node.int_or_string && branches.iter().all(|it| is_loose_at_most(it, node))
    });
    schema.list("anyOf", any_of.into_iter().flatten().map(branch));
    let one_of = Some(&node.one_of).filter(|branches| branches.iter().all(|it| is_exact(it, node)));
    schema.list("oneOf", one_of.into_iter().flatten().map(branch));
    schema.set(
        "not",
        node.not
            .as_deref()
            .filter(|it| is_exact(it, node))
            .map(branch),
    );
    schema
}

fn branch(node: &Node) -> Keywords {
    let mut schema = checks(node);
    schema.list("required", node.required.clone());
    schema.set("items", node.item().map(branch));
    let fields: Map<_, _> = node
        .properties
        .iter()
        .map(|(name, field)| (name.clone(), branch(field).into()))
        .collect();
    schema.set(
        "properties",
        Some(fields).filter(|fields| !fields.is_empty()),
    );
    schema
}

/// Whether the translation of `branch` accepts all that the server does. An editor fills in no
/// defaults, so it does not where the branch speaks of a field of `host` that has one.
fn is_loose_at_most(branch: &Node, host: &Node) -> bool {
    let field = |name: &String| host.properties.get(name);
    let mut mentioned = branch
        .required
        .iter()
        .chain(branch.properties.keys())
        .filter_map(field);
    mentioned.all(|field| field.default.is_none())
        && branch
            .properties
            .iter()
            .all(|(name, inner)| field(name).is_none_or(|host| is_loose_at_most(inner, host)))
        && branch
            .item()
            .zip(host.item())
            .is_none_or(|(inner, host)| is_loose_at_most(inner, host))
        && combined(branch).all(|inner| is_loose_at_most(inner, host))
}

/// Whether it also refuses all that the server does, which a negation needs.
fn is_exact(branch: &Node, host: &Node) -> bool {
    fn loses_nothing(node: &Node) -> bool {
        node.format.is_none()
            && node.multiple_of.is_none_or(|factor| factor.fract() == 0.0)
            && node
                .pattern
                .as_deref()
                .is_none_or(|pattern| to_ecmascript(pattern).is_some())
            && combined(node)
                .chain(node.properties.values())
                .chain(node.item())
                .all(loses_nothing)
    }
    is_loose_at_most(branch, host) && loses_nothing(branch)
}

fn combined(node: &Node) -> impl Iterator<Item = &Node> {
    node.all_of
        .iter()
        .chain(&node.any_of)
        .chain(&node.one_of)
        .chain(node.not.as_deref())
}

fn add_fields(schema: &mut Keywords, object: &Node) {
    let mut fields: Map<_, _> = object
        .properties
        .iter()
        .map(|(name, it)| (name.clone(), translate(it).into()))
        .collect();
    let mut required: Vec<_> = must_be_written(object).collect();
    if object.embedded_resource {
        for key in ["apiVersion", "kind"] {
            fields
                .entry(key)
                .or_insert_with(|| json!({ "type": "string" }));
            required.extend(Some(key).filter(|key| !required.contains(key)));
        }
        fields.insert("metadata".to_owned(), metadata::of_embedded());
    }
    schema.set(
        "properties",
        Some(fields).filter(|fields| !fields.is_empty()),
    );
    schema.list("required", required);
    schema.set(
        "additionalProperties",
        (!object.preserves_unknown_fields()).then_some(false),
    );
}

/// JSON Schema has no `nullable`: null is one more type.
fn types(node: &Node) -> Option<Value> {
    let mut types = if node.int_or_string {
        vec!["integer", "string"]
    } else {
        vec![node.ty.as_ref()?.as_str()]
    };
    types.extend(node.nullable.then_some("null"));
    Some(if let [only] = types[..] {
        only.into()
    } else {
        types.into()
    })
}

/// Most formats mean something else in JSON Schema, such as ISO 8601 for `duration`, so a loose
/// pattern stands in for them.
fn format_check(format: &str) -> Option<Value> {
    let (pattern, such_as) = match format {
        "date" => (r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$", "a date such as 2024-05-01"),
        "date-time" | "datetime" => (
            r"^[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt][0-9]{2}:[0-9]{2}:[0-9]{2}",
            "a time such as 2024-05-01T12:00:00Z",
        ),
        "duration" => (
            r"^[-+]?0$|[0-9]\.?\s*[nuµμmshdwNUMSHDW]",
            "a duration such as 90s or 1h30m",
        ),
        "byte" => (r"^[A-Za-z0-9+/_-]+={0,2}$", "base64"),
        "email" => ("@", "an e-mail address"),
        "hostname" => (r"^[^\s/:@_]+$", "a host name"),
        "uri" => (r"^([A-Za-z][A-Za-z0-9+.-]*:|/|\*$)", "a URI"),
        "ipv4" => (r"[0-9]+(\.[0-9]+){3}$", "an IPv4 address"),
        "ipv6" => ("^[0-9A-Fa-f.]*:[0-9A-Fa-f:.]+$", "an IPv6 address"),
        "cidr" => ("^[0-9A-Fa-f:.]+/[0-9]+$", "a network such as 10.0.0.0/8"),
        "uuid" | "uuid3" | "uuid4" | "uuid5" => ("^(-?[0-9A-Fa-f]){32}$", "a UUID"),
        _ => return None,
    };
    Some(json!({ "pattern": pattern, "patternErrorMessage": format!("Expected {such_as}.") }))
}

/// `10`, not `10.0`.
fn number(bound: f64) -> Value {
    if bound.fract() == 0.0 && bound.abs() < i64::MAX as f64 {
        (bound as i64).into()
    } else {
        bound.into()
    }
}
