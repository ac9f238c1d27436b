//! Lints about keywords that do not do what their author meant.

use kindsmith::diagnostic::{Code, Diagnostic, did_you_mean};
use kindsmith::model::{ListType, MapType, Type};
use serde_json::Value;

use super::{NodeSite, accepts_type, finding};
use crate::definition::crd_path::is_resource_field;
use crate::definition::lists::USE_KEYS;
use crate::schema::string_format;

const COMMON_FORMATS: [&str; 10] = [
    "byte",
    "cidr",
    "date",
    "date-time",
    "duration",
    "email",
    "hostname",
    "ipv4",
    "uri",
    "uuid",
];

/// Each finding costs a search for the name that was meant, and more would only bury the first.
const MAX_UNDECLARED_FIELDS: usize = 256;

pub(super) fn wrong_type_for_keyword(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let node = site.node;
    let keywords = [
        ("minimum", node.minimum.is_some(), Type::Integer),
        ("maximum", node.maximum.is_some(), Type::Integer),
        ("multipleOf", node.multiple_of.is_some(), Type::Integer),
        ("minLength", node.min_length.is_some(), Type::String),
        ("maxLength", node.max_length.is_some(), Type::String),
        ("pattern", node.pattern.is_some(), Type::String),
        ("minItems", node.min_items.is_some(), Type::Array),
        ("maxItems", node.max_items.is_some(), Type::Array),
        ("items", node.items.is_some(), Type::Array),
        ("minProperties", node.min_properties.is_some(), Type::Object),
        ("maxProperties", node.max_properties.is_some(), Type::Object),
        ("required", !node.required.is_empty(), Type::Object),
        ("properties", !node.properties.is_empty(), Type::Object),
        (
            "additionalProperties",
            node.additional_properties.is_some(),
            Type::Object,
        ),
    ];
    for (keyword, is_set, applies_to) in keywords {
        if !is_set || accepts_type(node, &applies_to) {
            continue;
        }

        let own_type = node.ty.as_ref().map_or("int-or-string", Type::as_str);
        let message = format!("`{keyword}` has no effect on a value of type {own_type}");
        let fits_items = node
            .item()
            .is_some_and(|item| accepts_type(item, &applies_to));
        let hint = if fits_items {
            "to constrain each item, put it on the items".to_owned()
        } else if applies_to == Type::Integer {
            "it applies to numbers only".to_owned()
        } else {
            format!("it applies to {applies_to}s only")
        };
        out.push(site.finding(Code::IneffectiveKeyword, keyword, message, &hint));
    }
}

pub(super) fn unchecked_format(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let Some(format) = &site.node.format else {
        return;
    };
    if !site.node.is(Type::String) || string_format(format, site.release).is_some() {
        return;
    }

    let found = if let Some(pattern) = name_pattern(format) {
        let message = format!("Kubernetes 1.34 and older do not check the format `{format}`");
        let hint =
            format!("to check it there too, use a greatest length and the pattern `{pattern}`");
        site.finding(Code::UncheckedFormat, "format", message, &hint)
    } else if let Some(hint) = did_you_mean(format, COMMON_FORMATS) {
        let message = format!("the server does not check the format `{format}`");
        site.finding(Code::MisspeltFormat, "format", message, &hint)
    } else {
        let message = format!("no release of Kubernetes checks the format `{format}`");
        let hint = "remove it, and say what it means with a pattern or a rule";
        site.finding(Code::UncheckedFormat, "format", message, hint)
    };
    out.push(found);
}

/// The pattern of a format for names, which the server checks only from 1.35 on.
fn name_pattern(format: &str) -> Option<&'static str> {
    match format {
        "k8s-short-name" => Some("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"),
        "k8s-long-name" => {
            Some(r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
        }
        _ => None,
    }
}

pub(super) fn set_of_objects(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    // A set of objects that are not atomic is an error already.
    if site.node.list_type == Some(ListType::Set)
        && let Some(item) = site.node.item()
        && item.is(Type::Object)
        && item.map_type == Some(MapType::Atomic)
    {
        let message = "server-side apply fails on a set of objects";
        out.push(site.finding(
            Code::SetOfObjects,
            "x-kubernetes-list-type",
            message,
            USE_KEYS,
        ));
    }
}

pub(super) fn enum_type_mismatch(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    for (index, member) in site.node.allowed.iter().enumerate() {
        let Some(ty) = type_of(member) else { continue };
        if accepts_type(site.node, &ty) {
            continue;
        }

        let message = format!("no value can match this member of `enum`: it is of type {ty}");
        let is_bare_scalar = member.is_boolean() || member.is_number();
        let hint = if is_bare_scalar && accepts_type(site.node, &Type::String) {
            "quote it: YAML reads `on`, `no` and `1.0` as booleans and numbers"
        } else {
            "remove it, or change the `type`"
        };
        let found = finding(Code::EnumTypeMismatch, message, hint);
        out.push(site.at.nth("enum", index).locate(found));
    }
}

fn type_of(value: &Value) -> Option<Type> {
    match value {
        Value::Null => None,
        Value::Bool(_) => Some(Type::Boolean),
        Value::Number(number) if number.is_f64() => Some(Type::Number),
        Value::Number(_) => Some(Type::Integer),
        Value::String(_) => Some(Type::String),
        Value::Array(_) => Some(Type::Array),
        Value::Object(_) => Some(Type::Object),
    }
}

pub(super) fn undeclared_required_fields(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let node = site.node;
    let prunes = node.is(Type::Object)
        && !node.preserves_unknown_fields()
        && node.additional_properties.is_none();
    if !prunes {
        return;
    }

    let is_resource = site.parent.is_none() || node.embedded_resource;
    let is_declared =
        |name: &str| node.properties.contains_key(name) || (is_resource && is_resource_field(name));
    let required = node.required.iter().enumerate();
    let undeclared = required.filter(|(_, name)| !is_declared(name));
    for (index, name) in undeclared.take(MAX_UNDECLARED_FIELDS) {
        let message = "no value can pass: this field is required, but is not among `properties`";
        let suggestion = did_you_mean(name, node.properties.keys().map(String::as_str));
        let hint = suggestion
            .as_deref()
            .unwrap_or("declare it, or do not require it");
        let found = finding(Code::UndeclaredRequiredField, message, hint);
        out.push(site.at.nth("required", index).locate(found));
    }
}
