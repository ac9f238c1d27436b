//! Conventions for what a field should declare: its size, how it merges, and whether it is needed.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{Node, Type};

use super::status::is_conditions;
use crate::definition::lints::NodeSite;

pub(crate) fn no_maximum_length(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let node = site.node;
    let keyword = match &node.ty {
        Some(Type::String) if node.max_length.is_none() && is_free_text(node) => "maxLength",
        Some(Type::Array) if node.max_items.is_none() => "maxItems",
        _ if node.map_values().is_some() && node.max_properties.is_none() => "maxProperties",
        _ => return,
    };
    let message = "without a greatest length, rules are costed as if this filled a whole request";
    let hint = format!("add `{keyword}`; raising it later is safe, and adding it later is not");
    out.push(site.departure(Code::NoMaximumLength, message, &hint));
}

pub(crate) fn no_minimum_length(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let node = site.node;
    let is_text = node.is(Type::String) && is_free_text(node) && node.pattern.is_none();
    let is_loose_object = node.is(Type::Object)
        && node.required.is_empty()
        && node.rules.is_empty()
        && node.default.is_none()
        && node.notes.core_type.is_none()
        && !site.is_top_level("spec")
        && !site.is_top_level("status");
    let keyword = if is_text && node.min_length.is_none() {
        "minLength"
    } else if node.is(Type::Array) && node.min_items.is_none() && !is_conditions(site) {
        "minItems"
    } else if is_loose_object && node.min_properties.is_none() {
        "minProperties"
    } else {
        return;
    };
    let message = "this may be empty, which many clients cannot tell from unset";
    let hint = format!("add `{keyword}: 1`, or `{keyword}: 0` if empty has a meaning of its own");
    out.push(site.departure(Code::NoMinimumLength, message, &hint));
}

/// Whether neither an enum nor a format decides how long the string `node` is.
fn is_free_text(node: &Node) -> bool {
    let has_fixed_form = matches!(
        node.format.as_deref(),
        Some("date" | "date-time" | "duration" | "uuid" | "ipv4" | "ipv6" | "cidr" | "mac")
    );
    node.allowed.is_empty() && !has_fixed_form
}

pub(crate) fn no_list_type(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    if site.node.is(Type::Array) && site.node.list_type.is_none() && !is_conditions(site) {
        let message = "server-side apply replaces this list whole, which may not be meant";
        let hint = "set `x-kubernetes-list-type`: `map` with keys if several managers add items, \
                    `set` for distinct scalars, and otherwise `atomic`";
        out.push(site.departure(Code::NoListType, message, hint));
    }
}

pub(crate) fn all_optional_items(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let is_all_optional = |item: &Node| {
        item.properties.len() > 1
            && item.required.is_empty()
            && item.rules.is_empty()
            && !item.has_combinator()
            && item.notes.core_type.is_none()
    };
    if site.node.item().is_some_and(is_all_optional) {
        let message = "no field of an item is required, so one `-` too many in YAML splits an item \
                       in two without an error";
        let hint = "require a field that identifies an item, or add a rule on which may be set";
        out.push(site.departure(Code::AllOptionalItems, message, hint));
    }
}

pub(crate) fn required_with_default(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    if site.is_required() && site.node.default.is_some() {
        let message = "this is required, but its default is filled in first, so only other tools \
                       demand it";
        let hint = "keep either the default or `required`";
        out.push(site.finding(Code::RequiredWithDefault, "default", message, hint));
    }
}
