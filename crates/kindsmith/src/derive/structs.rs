//! Builds the node of a struct from those of its fields.

use std::mem::take;

use super::claim::Claim;
use super::rules::{check_visible, claimed, guarded};
use super::{Site, listed};
use crate::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Node, Type};

pub struct Field {
    /// `None` when flattened.
    wire_name: Option<&'static str>,
    node: Node,
}

impl Field {
    pub fn named(
        cx: &Context,
        site: Site,
        rust_name: &'static str,
        wire_name: &'static str,
        describe: &dyn Fn() -> Node,
    ) -> Self {
        let node = cx.in_member(rust_name, site.into(), &|| {
            let mut node = describe();
            node.notes.rust.field_name = Some(rust_name);
            if !node.notes.rust.documented {
                let hint = "say what it is for: `kubectl explain`, editors and the reference all show that text";
                cx.report(Diagnostic::new(Code::MissingDocs, "this field has no doc comment").hint(hint.to_owned()));
            }
            node
        });
        Self {
            wire_name: Some(wire_name),
            node,
        }
    }

    pub fn flattened(
        cx: &Context,
        site: Site,
        rust_name: &'static str,
        describe: &dyn Fn() -> Node,
    ) -> Self {
        Self {
            wire_name: None,
            node: cx.in_member(rust_name, site.into(), describe),
        }
    }

    /// A field that always holds `value`.
    pub fn constant(wire_name: &'static str, value: &str) -> Self {
        Self {
            wire_name: Some(wire_name),
            node: Node {
                allowed: vec![value.into()],
                ..Node::of(Type::String)
            },
        }
    }
}

pub fn object(cx: &Context, fields: Vec<Field>) -> Node {
    let mut object = Node::of(Type::Object);
    let is_only_field = fields.len() == 1;
    for Field { wire_name, node } in fields {
        match wire_name {
            Some(name) => add_field(cx, &mut object, name, node),
            None if is_only_field && node.map_values().is_some() => return node,
            None => flatten_into(cx, &mut object, node),
        }
    }
    object
}

/// `node` as a list item, map value or newtype, where serde writes `None` as `null`.
pub fn element(mut node: Node) -> Node {
    node.nullable |= take(&mut node.notes.rust.optional);
    node
}

pub(super) fn add_field(cx: &Context, object: &mut Node, name: &str, field: Node) {
    let rust = &field.notes.rust;
    let required =
        rust.required || !(rust.optional || rust.has_fallback || field.default.is_some());
    add_property(cx, object, name, field, required);
}

pub(crate) fn add_property(
    cx: &Context,
    object: &mut Node,
    name: &str,
    field: Node,
    required: bool,
) {
    if object.properties.contains_key(name) {
        return cx.error_at(
            field.notes.origins.site(),
            format!("two fields are called `{name}` on the wire"),
            "rename one",
        );
    }
    object.required.extend(required.then(|| name.to_owned()));
    object.properties.insert(name.to_owned(), field);
}

fn flatten_into(cx: &Context, object: &mut Node, mut part: Node) {
    let site = part.notes.origins.site().cloned();
    let refuse = |message: String, hint| cx.error_at(site.as_ref(), message, hint);
    if part.notes.rust.broken {
        return;
    }
    if part.is_anything() || part.map_values().is_some_and(Node::is_anything) {
        (part.ty, part.nullable, part.additional_properties) = (Some(Type::Object), false, None);
        part.preserve_unknown_fields = Some(true);
    }
    if part.map_values().is_some() {
        let message = "the server refuses a typed map beside named fields".to_owned();
        return refuse(
            message,
            "give the map a field of its own, or make its values `serde_json::Value`",
        );
    }
    if !part.is(Type::Object) {
        return refuse(
            format!(
                "only an object can be flattened, but this is {}",
                part.type_in_words()
            ),
            "remove `flatten`",
        );
    }
    if part.notes.rust.optional {
        make_all_or_nothing(cx, &mut part);
    }
    if let Some(keyword) = dissolve(&mut part) {
        refuse(
            format!("`{keyword}` has no place on what is flattened"),
            "put it on the fields, or on the outer struct",
        );
    }
    let required = take(&mut part.required);
    for (name, field) in part.properties {
        add_property(cx, object, &name, field, required.contains(&name));
    }
    object.rules.append(&mut part.rules);
    object.preserve_unknown_fields = object
        .preserve_unknown_fields
        .or(part.preserve_unknown_fields);
    let combinators = Node {
        all_of: part.all_of,
        any_of: part.any_of,
        one_of: part.one_of,
        not: part.not,
        ..Node::default()
    };
    object
        .all_of
        .extend(Some(combinators).filter(|node| *node != Node::default()));
}

/// Readies an object to be merged into another: its fields inherit what it says of all of them.
/// Returns a keyword that they cannot inherit.
pub(super) fn dissolve(part: &mut Node) -> Option<&'static str> {
    let own = take(&mut part.notes);
    for field in part.properties.values_mut() {
        field.notes.immutable |= own.immutable;
        field.notes.deprecated = field
            .notes
            .deprecated
            .take()
            .or_else(|| own.deprecated.clone());
        field.notes.rust.trim_descriptions |= own.rust.trim_descriptions;
    }
    let keywords = [
        (
            "length",
            part.min_properties.or(part.max_properties).is_some(),
        ),
        (
            "default",
            part.default.is_some() && !own.rust.default_is_fallback,
        ),
        ("values", !part.allowed.is_empty()),
        ("nullable", part.nullable),
        ("map_type", part.map_type.is_some()),
        ("embedded_resource", part.embedded_resource),
        ("selectable", own.rust.selectable),
        ("column", !own.rust.columns.is_empty()),
        ("score", own.score.is_some()),
    ];
    keywords
        .into_iter()
        .find(|&(_, is_set)| is_set)
        .map(|(keyword, _)| keyword)
}

/// A flattened `Option` is `None` where none of its fields is set, and must be whole otherwise.
fn make_all_or_nothing(cx: &Context, part: &mut Node) {
    let site = part.notes.origins.site().cloned();
    for (name, field) in &mut part.properties {
        check_visible(cx, name, field);
        withdraw_default(
            cx,
            name,
            field,
            "the flattened `Option` could never be `None`",
        );
    }
    if part.has_combinator() {
        cx.error_at(
            site.as_ref(),
            "a combinator cannot be made optional",
            "say it in a `#[rule]`",
        );
    }
    let required = take(&mut part.required);
    let any_set = Claim::Any(
        part.properties
            .keys()
            .map(|name| Claim::has(name))
            .collect(),
    );
    let whole = Claim::All(required.iter().map(|name| Claim::has(name)).collect());
    let is_some = if required.is_empty() {
        &any_set
    } else {
        &whole
    };
    part.rules = take(&mut part.rules)
        .into_iter()
        .map(|rule| guarded(rule, is_some))
        .collect();
    if !required.is_empty() && part.properties.len() > 1 {
        let all: Vec<_> = part.properties.keys().collect();
        let message = format!(
            "{} must be set when any of {} is",
            listed(&required, "and"),
            listed(&all, "or")
        );
        part.rules
            .insert(0, claimed(any_set.implies(whole), message, site));
    }
}

/// The server fills in a default whatever else is set, so a field that comes and goes can have none.
pub(super) fn withdraw_default(cx: &Context, name: &str, field: &mut Node, consequence: &str) {
    if field.default.take().is_some() && !field.notes.rust.default_is_fallback {
        cx.error_at(
            field.notes.origins.of("default"),
            format!("the server would always fill in `{name}`, so {consequence}"),
            "use `#[serde(default = \"function\")]`, which applies on reading only",
        );
    }
}
