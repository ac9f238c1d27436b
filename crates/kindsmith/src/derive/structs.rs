//! Builds the node of a struct from those of its fields.

use std::mem::take;

use super::Site;
use super::flatten::flatten_into;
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
            warn_if_undocumented(cx, &node);
            warn_if_null_is_refused(cx, &node);
            take_null_if_optional(cx, &mut node);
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
            Some(name) => {
                let presence = Presence::of(&node);
                add_property(cx, &mut object, name, node, presence);
            }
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

/// Whether an object must have a field.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Presence {
    Required,
    Optional,
}

impl Presence {
    pub(crate) fn required_if(is_required: bool) -> Self {
        if is_required {
            Self::Required
        } else {
            Self::Optional
        }
    }

    fn of(field: &Node) -> Self {
        let rust = &field.notes.rust;
        let can_be_left_out = rust.optional || rust.has_fallback || field.default.is_some();
        Self::required_if(rust.required || !can_be_left_out)
    }
}

pub(crate) fn add_property(
    cx: &Context,
    object: &mut Node,
    name: &str,
    field: Node,
    presence: Presence,
) {
    if object.properties.contains_key(name) {
        let message = format!("two fields are called `{name}` on the wire");
        return cx.error_at(field.notes.origins.site(), message, "rename one");
    }
    if presence == Presence::Required {
        object.required.push(name.to_owned());
    }
    object.properties.insert(name.to_owned(), field);
}

/// Server-side apply refuses the `null` that kube-rs sends for `None`, unless the field is nullable.
pub(super) fn take_null_if_optional(cx: &Context, field: &mut Node) {
    let rust = &field.notes.rust;
    if cx.conventions.like_kube_rs && rust.optional && !rust.required && field.allowed.is_empty() {
        field.nullable = true;
    }
}

fn warn_if_null_is_refused(cx: &Context, field: &Node) {
    let rust = &field.notes.rust;
    let writes_null = cx.conventions.like_kube_rs && rust.optional && !rust.sometimes_skipped;
    if writes_null && !field.allowed.is_empty() {
        let message = "kube-rs sends `null` for `None`, which the server refuses for an enum";
        let hint = r#"add `#[serde(skip_serializing_if = "Option::is_none")]`"#;
        cx.report(Diagnostic::new(Code::NullEnum, message).hint(hint.to_owned()));
    }
}

fn warn_if_undocumented(cx: &Context, field: &Node) {
    if !field.notes.rust.documented {
        let warning = Diagnostic::new(Code::MissingDocs, "this field has no doc comment");
        let hint =
            "say what it is for: `kubectl explain`, editors and the reference all show that text";
        cx.report(warning.hint(hint.to_owned()));
    }
}
