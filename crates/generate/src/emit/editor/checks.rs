//! The keywords that check a value. One that an editor would judge more strictly than the server
//! is left out.

use kindsmith::model::Node;
use kindsmith_go::regex::to_ecmascript;
use serde_json::{Value, json};

use super::keywords::Keywords;
use super::rules;

/// The checks of `node` itself, without its type and what is inside it.
pub(super) fn of(node: &Node) -> Keywords {
    let mut schema = Keywords::default();
    add_number_bounds(&mut schema, node);
    schema.set("minLength", node.min_length);
    schema.set("maxLength", node.max_length);
    schema.set("minItems", node.min_items);
    schema.set("maxItems", node.max_items);
    schema.set("minProperties", node.min_properties);
    schema.set("maxProperties", node.max_properties);
    schema.set("pattern", node.pattern.as_deref().and_then(to_ecmascript));
    schema.list("enum", node.allowed.clone());
    add_combinators(&mut schema, node);
    schema
}

fn add_number_bounds(schema: &mut Keywords, node: &Node) {
    let minimum = if node.exclusive_minimum {
        "exclusiveMinimum"
    } else {
        "minimum"
    };
    let maximum = if node.exclusive_maximum {
        "exclusiveMaximum"
    } else {
        "maximum"
    };
    schema.set(minimum, node.minimum.map(number));
    schema.set(maximum, node.maximum.map(number));

    // Editors and the server round a fractional factor differently.
    let whole_factor = node.multiple_of.filter(|factor| factor.fract() == 0.0);
    schema.set("multipleOf", whole_factor.map(number));
}

fn add_combinators(schema: &mut Keywords, node: &Node) {
    let is_never_stricter = |branch: &Node| is_never_stricter(branch, node);
    let is_exact = |branch: &Node| is_never_stricter(branch) && loses_no_check(branch);

    let kept = node.all_of.iter().filter(|inner| is_never_stricter(inner));
    let mut all_of: Vec<Value> = kept.map(|inner| branch(inner).into()).collect();
    all_of.extend(node.format.as_deref().and_then(format_check));
    all_of.extend(rules::exact_equivalents(node));
    schema.list("allOf", all_of);

    if !node.int_or_string && node.any_of.iter().all(is_never_stricter) {
        schema.list("anyOf", node.any_of.iter().map(branch));
    }
    // These refuse a value because a branch accepts it, so a looser branch would be stricter.
    if node.one_of.iter().all(is_exact) {
        schema.list("oneOf", node.one_of.iter().map(branch));
    }
    let not = node.not.as_deref().filter(|inner| is_exact(inner));
    schema.set("not", not.map(branch));
}

fn branch(node: &Node) -> Keywords {
    let mut schema = of(node);
    schema.list("required", node.required.clone());
    schema.set("items", node.item().map(branch));
    let fields = node.properties.iter();
    let fields = fields.map(|(name, field)| (name.clone(), branch(field).into()));
    schema.map("properties", fields.collect());
    schema
}

/// Whether the translation of `branch` accepts all that the server does. An editor fills in no
/// defaults, so it does not where the branch speaks of a field of `host` that has one.
fn is_never_stricter(branch: &Node, host: &Node) -> bool {
    let mentioned = branch.required.iter().chain(branch.properties.keys());
    let mut mentioned = mentioned.filter_map(|name| host.properties.get(name));
    if mentioned.any(|field| field.default.is_some()) {
        return false;
    }

    let fields = (branch.properties.iter())
        .filter_map(|(name, inner)| Some((inner, host.properties.get(name)?)));
    let items = branch.item().zip(host.item());
    let nested = nested_branches(branch).map(|inner| (inner, host));
    fields
        .chain(items)
        .chain(nested)
        .all(|(inner, host)| is_never_stricter(inner, host))
}

/// Whether the translation of `branch` keeps each of its checks.
fn loses_no_check(branch: &Node) -> bool {
    let has_whole_factor = branch
        .multiple_of
        .is_none_or(|factor| factor.fract() == 0.0);
    let pattern = branch.pattern.as_deref();
    let has_portable_pattern = pattern.is_none_or(|pattern| to_ecmascript(pattern).is_some());
    let mut inner = nested_branches(branch)
        .chain(branch.properties.values())
        .chain(branch.item());
    branch.format.is_none() && has_whole_factor && has_portable_pattern && inner.all(loses_no_check)
}

fn nested_branches(node: &Node) -> impl Iterator<Item = &Node> {
    node.all_of
        .iter()
        .chain(&node.any_of)
        .chain(&node.one_of)
        .chain(node.not.as_deref())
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
