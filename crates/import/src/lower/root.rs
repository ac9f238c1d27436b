//! Takes the schema of a whole object apart: into `spec`, `status`, and keys of `#[resource]`.

use std::mem::replace;

use kindsmith::model::{DefinitionSpec, Node, Type};

use super::Lowering;
use super::checks::take_checks;
use super::keys::raw;
use super::rules::take_rules;
use super::slot::{Position, Role};
use crate::attribute::{Meta, PushKey, SharedText};
use crate::shape::{Identity, Slot};
use crate::words::pascal_case;

/// A field that every object has.
struct ImplicitField {
    name: &'static str,
    /// What the derive gives it.
    description: Option<&'static str>,
}

const IMPLICIT_FIELDS: [ImplicitField; 3] = [
    ImplicitField {
        name: "apiVersion",
        description: Some("The group and version of this object's schema."),
    },
    ImplicitField {
        name: "kind",
        description: Some("The kind of this object."),
    },
    ImplicitField {
        name: "metadata",
        description: None,
    },
];

pub(super) struct Root {
    pub(super) spec: Slot,
    pub(super) status: Option<Slot>,
    /// The keys of `#[resource]` that are single words.
    pub(super) flags: Vec<Meta>,
    /// Its other keys.
    pub(super) keys: Vec<Meta>,
}

impl Lowering<'_> {
    /// `root` is the schema of a version of `kind`.
    pub(super) fn root(&mut self, mut root: Node, kind: &DefinitionSpec) -> Root {
        let kind_name = pascal_case(&kind.names.kind);
        let mut keys = Vec::new();
        keys.extend(root.properties.get_mut("metadata").and_then(take_name));
        for field in IMPLICIT_FIELDS {
            keys.extend(field.take_from(&mut root));
        }

        let mut status = None;
        if let Some(node) = root.properties.shift_remove("status") {
            if take_required(&mut root, "status") {
                keys.push(property("status", vec![Meta::code("required")]));
            }
            let position = Position {
                // Kinds whose statuses are equal share the type, whatever they are called.
                identity: Identity::Noun("Status".to_owned()),
                ..Position::new(Role::Part, format!("{kind_name}Status"))
            };
            status = Some(self.slot(node, position));
        }

        let mut flags = Vec::new();
        let position = |suffix| Position {
            identity: Identity::SpecOf(format!("{}/{}", kind.group, kind.names.kind)),
            ..Position::new(Role::Part, format!("{kind_name}{suffix}"))
        };
        let spec = if has_only_spec(&root) {
            if !root.requires("spec") {
                flags.push_flag("optional_spec");
            }
            let spec = into_spec(root, &mut keys);
            self.slot(spec, position("Spec"))
        } else {
            flags.push_flag("flatten");
            self.slot(root, position("Fields"))
        };
        Root {
            spec,
            status,
            flags,
            keys,
        }
    }
}

/// Whether all that is left of `root` is a `spec`, a description and rules.
fn has_only_spec(root: &Node) -> bool {
    let mut rest = root.clone();
    take_required(&mut rest, "spec");
    rest.description = None;
    rest.rules.clear();
    rest.properties.shift_remove("spec").is_some() && rest == Node::of(Type::Object)
}

/// The `spec` of `root`. The description and the rules of `root` go into that, or into `keys`.
fn into_spec(mut root: Node, keys: &mut Vec<Meta>) -> Node {
    let mut spec = root.properties.shift_remove("spec").unwrap_or_default();

    // The doc comment describes both the kind and `spec`. Where they differ, the kind gets it.
    if root.description.is_none() && spec.description.is_some() {
        keys.push_text("description", Some(""));
    } else if root.description != spec.description {
        let own = replace(&mut spec.description, root.description.take());
        let description = Meta::text(&own.unwrap_or_default()).under("description");
        keys.push(property("spec", vec![description]));
    }
    keys.extend(take_rules(&mut root));
    spec
}

/// Makes the field `name` optional. Returns whether it was required.
fn take_required(root: &mut Node, name: &str) -> bool {
    let was_required = root.requires(name);
    root.required.retain(|required| required != name);
    was_required
}

/// `name(...)`, if checks of the name are all that `metadata` declares.
fn take_name(metadata: &mut Node) -> Option<Meta> {
    let mut name = metadata.properties.get("name")?.clone();
    let checks = take_checks(&mut name);
    if metadata.properties.len() > 1 || name != Node::of(Type::String) {
        return None;
    }
    metadata.properties.clear();
    Some(Meta::Call("name", checks))
}

impl ImplicitField {
    /// Takes the field, and returns the key for what it says otherwise than the derive would.
    fn take_from(&self, root: &mut Node) -> Option<Meta> {
        let mut keys = Vec::new();
        if take_required(root, self.name) {
            keys.push_flag("required");
        }

        if let Some(mut field) = root.properties.shift_remove(self.name) {
            let description = field.description.take();
            if description.as_deref() != self.description {
                let text = SharedText {
                    text: description.unwrap_or_default(),
                    name: Some(pascal_case(self.name) + "Description"),
                };
                keys.push(Meta::Shared(text).under("description"));
            }
            if field.is(Type::String) {
                keys.extend(take_checks(&mut field));
            }
            field.ty = None;
            keys.extend(raw(&field, &[]));
        }
        (!keys.is_empty()).then(|| property(self.name, keys))
    }
}

fn property(name: &str, mut keys: Vec<Meta>) -> Meta {
    keys.insert(0, Meta::text(name));
    Meta::Call("property", keys)
}
