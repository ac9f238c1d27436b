//! Builds the node of a struct from those of its fields.

use std::mem::take;

use super::Site;
use super::flatten::flatten_into;
use super::property::{Presence, add_property};
use crate::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::gates::ClosedField;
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
        describe: &dyn Fn(Site) -> Node,
    ) -> Self {
        let node = cx.in_member(rust_name, site.into(), &|| {
            let mut node = describe(site);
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
        describe: &dyn Fn(Site) -> Node,
    ) -> Self {
        Self {
            wire_name: None,
            node: cx.in_member(rust_name, site.into(), &|| describe(site)),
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
        if !is_open(cx, wire_name, &node) {
            continue;
        }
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

/// Whether the gate of `field`, if it has one, is open. A flattened field has no `wire_name`.
fn is_open(cx: &Context, wire_name: Option<&str>, field: &Node) -> bool {
    let Some(gate) = &field.notes.gate else {
        return true;
    };
    let rust = &field.notes.rust;
    let site = field.notes.origins.site();
    let reads_without_it =
        rust.optional || rust.has_fallback || (wire_name.is_none() && field.required.is_empty());
    if !reads_without_it {
        let message =
            "without its gate this field is never set, and then Rust cannot read the type";
        cx.error_at(
            site,
            message,
            "make it an `Option`, or add `#[serde(default)]`",
        );
    }
    if cx.gates.admit(Some(gate), site) {
        return true;
    }

    let names = match wire_name {
        Some(name) => vec![name],
        None => field.properties.keys().map(String::as_str).collect(),
    };
    let closed = names.into_iter().map(|name| ClosedField {
        name: name.to_owned(),
        gate: gate.clone(),
    });
    cx.gates.closed_fields.borrow_mut().extend(closed);
    false
}

/// `node` as a list item, map value or newtype, where serde writes `None` as `null`.
pub fn element(mut node: Node) -> Node {
    node.nullable |= take(&mut node.notes.rust.optional);
    node
}

/// Server-side apply refuses the `null` that kube-rs sends for `None` unless the field is nullable.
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
