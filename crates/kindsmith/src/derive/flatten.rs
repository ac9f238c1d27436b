//! Merges one object into another: a flattened field into its struct, or a variant into its enum.

use std::mem::take;

use super::annotated::apply_raw;
use super::claim::Claim;
use super::listed;
use super::property::{Presence, add_property};
use super::rules::{check_visible, claimed, guarded};
use crate::Context;
use crate::model::{Node, Type};

/// Adds the fields and constraints of `part`, which has `#[serde(flatten)]`, to `object`.
pub(super) fn flatten_into(cx: &Context, object: &mut Node, mut part: Node) {
    if part.notes.rust.broken {
        return;
    }
    let site = part.notes.origins.site().cloned();
    let refuse = |message: &str, hint| cx.error_at(site.as_ref(), message, hint);

    let takes_any_field = part.is_anything() || part.map_values().is_some_and(Node::is_anything);
    if takes_any_field {
        part.ty = Some(Type::Object);
        part.nullable = false;
        part.additional_properties = None;
        part.preserve_unknown_fields = Some(true);
    }
    if part.map_values().is_some() {
        return refuse(
            "the server refuses a typed map beside named fields",
            "give the map a field of its own, or make its values `serde_json::Value`",
        );
    }
    if !part.is(Type::Object) {
        let ty = part.type_in_words();
        let message = format!("only an object can be flattened, but this is {ty}");
        return refuse(&message, "remove `flatten`");
    }
    if part.notes.rust.optional {
        make_all_or_nothing(cx, &mut part);
    }
    if let Some(keyword) = hand_down_to_fields(cx, &mut part) {
        refuse(
            &format!("`{keyword}` has no place on what is flattened"),
            "put it on the fields, or on the outer struct",
        );
    }

    for (name, field) in part.properties {
        let presence = Presence::required_if(part.required.contains(&name));
        add_property(cx, object, &name, field, presence);
    }
    object.rules.append(&mut part.rules);
    if object.preserve_unknown_fields.is_none() {
        object.preserve_unknown_fields = part.preserve_unknown_fields;
    }
    let combinators = Node {
        all_of: part.all_of,
        any_of: part.any_of,
        one_of: part.one_of,
        not: part.not,
        ..Node::default()
    };
    if combinators.has_combinator() {
        object.all_of.push(combinators);
    }
}

/// Readies `part` to be merged into another object: its fields inherit what it says of all of them.
/// Returns a keyword that they cannot inherit.
pub(super) fn hand_down_to_fields(cx: &Context, part: &mut Node) -> Option<&'static str> {
    apply_raw(cx, part);
    let own = take(&mut part.notes);
    for field in part.properties.values_mut() {
        field.notes.immutable |= own.immutable;
        field.notes.allow.extend(&own.allow);
        field.notes.rust.trim_descriptions |= own.rust.trim_descriptions;
        if field.notes.gate.is_none() {
            field.notes.gate.clone_from(&own.gate);
        }
        if field.notes.deprecated.is_none() {
            field.notes.deprecated.clone_from(&own.deprecated);
        }
    }
    // Kubernetes makes its references atomic, and flattening one is no mistake of the author's.
    if own.core_type.is_some() && own.origins.recorded("x-kubernetes-map-type").is_none() {
        part.map_type = None;
    }

    let has_length = part.min_properties.is_some() || part.max_properties.is_some();
    let has_default = part.default.is_some() && !own.rust.default_is_fallback;
    let keywords = [
        ("length", has_length),
        ("default", has_default),
        ("values", !part.allowed.is_empty()),
        ("nullable", part.nullable),
        ("map_type", part.map_type.is_some()),
        ("embedded_resource", part.embedded_resource),
        ("selectable", own.rust.selectable),
        ("column", !own.rust.columns.is_empty()),
        ("score", own.score.is_some()),
    ];
    let (keyword, _) = keywords.into_iter().find(|&(_, is_set)| is_set)?;
    Some(keyword)
}

/// A flattened `Option` is `None` where none of its fields is set, and must be whole otherwise.
fn make_all_or_nothing(cx: &Context, part: &mut Node) {
    let site = part.notes.origins.site().cloned();
    for (name, field) in &mut part.properties {
        check_visible(cx, name, field);
        remove_default(
            cx,
            name,
            field,
            "the flattened `Option` could never be `None`",
        );
    }
    if part.has_combinator() {
        let message = "a combinator cannot be made optional";
        cx.error_at(site.as_ref(), message, "say it in a `#[rule]`");
    }

    let required = take(&mut part.required);
    let all: Vec<_> = part.properties.keys().collect();
    let any_is_set = Claim::Any(all.iter().map(|name| Claim::has(name)).collect());
    let is_whole = Claim::All(required.iter().map(|name| Claim::has(name)).collect());
    let is_some = if required.is_empty() {
        &any_is_set
    } else {
        &is_whole
    };
    let rules = take(&mut part.rules).into_iter();
    part.rules = rules.map(|rule| guarded(rule, is_some)).collect();

    if !required.is_empty() && all.len() > 1 {
        let (required, all) = (listed(&required, "and"), listed(&all, "or"));
        let message = format!("{required} must be set when any of {all} is");
        let rule = claimed(any_is_set.implies(is_whole), message, site);
        part.rules.insert(0, rule);
    }
}

/// The server fills in a default whatever else is set, so a conditional field can have none.
/// Only a default that an attribute declares is an error: serde's still applies on reading.
pub(super) fn remove_default(cx: &Context, name: &str, field: &mut Node, consequence: &str) {
    if field.default.take().is_some() && !field.notes.rust.default_is_fallback {
        cx.error_at(
            field.notes.origins.of("default"),
            format!("the server would always fill in `{name}`, so {consequence}"),
            "use `#[serde(default = \"function\")]`, which applies on reading only",
        );
    }
}
