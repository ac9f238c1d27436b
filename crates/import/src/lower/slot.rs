//! Gives one schema its Rust type and attributes.

use std::collections::HashSet;
use std::mem::take;

use kindsmith::model::{Additional, Items, Node, Type};
use kindsmith_core_schemas::short_name;
use serde_json::Value;

use super::checks::take_checks;
use super::keys::{raw, take_documentation, take_merge_strategy};
use super::rules::take_rules;
use super::{Lowering, overlay, scalars, values};
use crate::attribute::{Meta, PushKey};
use crate::nouns;
use crate::shape::{Attributes, Body, Field, Identity, Shape, Slot, Struct, Ty};

const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";

/// Where a schema stands.
pub(super) struct Position {
    pub(super) role: Role,
    /// What its type would be called if it were used only here.
    pub(super) type_name: String,
    /// What its type has to agree on with another, for the two to be one.
    pub(super) identity: Identity,
    /// Whether what surrounds the value makes the server keep its unknown fields.
    pub(super) keeps_unknown_fields: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    RequiredField,
    OptionalField,
    /// An item of a list, or a value of a map.
    Element,
    /// `spec` or `status`, which cannot be an `Option`.
    Part,
}

/// A Rust type, with what must be said to make its schema that of a node.
pub(super) struct Typed {
    pub(super) ty: Ty,
    /// Keys of `#[schema]`.
    pub(super) keys: Vec<Meta>,
    /// Keywords that the type would add, and the node lacks.
    pub(super) unwanted: Vec<&'static str>,
}

impl Position {
    pub(super) fn new(role: Role, type_name: String) -> Self {
        Self {
            role,
            identity: Identity::Noun(nouns::head(&type_name)),
            type_name,
            keeps_unknown_fields: false,
        }
    }
}

impl Typed {
    pub(super) fn new(ty: Ty) -> Self {
        Self {
            ty,
            keys: Vec::new(),
            unwanted: Vec::new(),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn slot(&mut self, mut node: Node, position: Position) -> Slot {
        let role = position.role;
        let doc = node.description.take().filter(|doc| !doc.is_empty());
        let has_default = node.default.is_some();
        // The derive refuses a nullable enum, so that stays for `raw`.
        let is_nullable = node.nullable && node.allowed.is_empty() && role != Role::Part;
        node.nullable &= !is_nullable;
        let is_optional = is_nullable || (role == Role::OptionalField && !has_default);

        let Typed {
            ty,
            mut keys,
            unwanted,
        } = self.take_type(&mut node, &position);

        if let Some(default) = values::take_default(&mut node) {
            keys.push(self.expression(default, &ty).under("default"));
        }
        if role == Role::RequiredField && (is_optional || has_default) {
            keys.push_flag("required");
        }
        if is_nullable && role != Role::Element {
            keys.push_flag("nullable");
        }
        if ty == Ty::AnyValue && !is_optional {
            keys.push(Meta::code(false).under("nullable"));
        }

        if doc.is_none() && self.has_own_description(&ty) {
            keys.push_text("description", Some(""));
        }
        if let Some(example) = values::take_example(&mut node) {
            keys.push(self.expression(example, &ty).under("example"));
        }
        keys.extend(take_documentation(&mut node));

        let rules = take_rules(&mut node);
        keys.extend(raw(&node, &unwanted));
        Slot {
            type_name: position.type_name,
            ty,
            is_optional,
            attributes: Attributes { doc, keys, rules },
        }
    }

    /// Takes the type of `node`, all that is inside it, and its checks.
    fn take_type(&mut self, node: &mut Node, position: &Position) -> Typed {
        if let Some(typed) = self.take_library_type(node, position) {
            return typed;
        }

        let typed = if let Some(scalar) = scalars::take_scalar(node, self.conventions) {
            self.take_enum_or(scalar, node, position)
        } else if node.is(Type::Object) {
            self.take_object(node, position)
        } else if node.is(Type::Array) && node.item().is_some() {
            self.take_list(node, position)
        } else {
            return take_any_value(node);
        };

        // An integer-or-string may state a `type` too, which its Rust type does not.
        if !take(&mut node.int_or_string) {
            node.ty = None;
        }
        typed
    }

    fn take_enum_or(&mut self, mut scalar: Typed, node: &mut Node, position: &Position) -> Typed {
        if let Some(variants) = scalars::take_variants(node) {
            scalar.ty = self.declare(Shape {
                identity: position.identity.clone(),
                body: Body::Enum(variants),
                attributes: Attributes::default(),
            });
        }
        scalar.keys.extend(take_checks(node));
        scalar
    }

    fn take_list(&mut self, node: &mut Node, position: &Position) -> Typed {
        let mut keys = take_checks(node);
        keys.extend(take_merge_strategy(node));
        let preserves = take_preserve(node);
        if preserves {
            keys.push_flag("preserve_unknown_fields");
        }

        let item = match node.items.take() {
            Some(Items::Each(item)) => *item,
            _ => Node::default(),
        };
        let type_name = nouns::of_item(&position.type_name, item.description.as_deref());
        let inner = Position {
            keeps_unknown_fields: preserves || position.keeps_unknown_fields,
            ..Position::new(Role::Element, type_name)
        };
        let mut item = self.slot(item, inner);
        keys.extend(overlay::lift(&mut item, "[]"));
        Typed {
            keys,
            ..Typed::new(Ty::List(Box::new(item)))
        }
    }

    fn take_object(&mut self, node: &mut Node, position: &Position) -> Typed {
        let mut keys = take_checks(node);
        keys.extend(take_merge_strategy(node));
        if node.embedded_resource {
            keys.push_flag("embedded_resource");
        }

        let mut typed = if node.properties.is_empty() && node.map_values().is_some() {
            self.take_map(node, position)
        } else {
            self.take_struct(node, position)
        };
        node.embedded_resource = false;
        typed.keys.splice(0..0, keys);
        typed
    }

    fn take_map(&mut self, node: &mut Node, position: &Position) -> Typed {
        let mut keys = Vec::new();
        if take_preserve(node) {
            keys.push_flag("preserve_unknown_fields");
        }

        let values = match node.additional_properties.take() {
            Some(Additional::Schema(values)) => *values,
            _ => Node::default(),
        };
        let type_name = nouns::of_map_value(&position.type_name, values.description.as_deref());
        let mut values = self.slot(values, Position::new(Role::Element, type_name));
        keys.extend(overlay::lift(&mut values, "{}"));
        Typed {
            keys,
            ..Typed::new(Ty::Map(Box::new(values)))
        }
    }

    fn take_struct(&mut self, node: &mut Node, position: &Position) -> Typed {
        // The server keeps more than the schema declares in these, and so must the type.
        let is_open = position.keeps_unknown_fields || overlay::keeps_unknown_fields(node);
        let mut typed = Typed::new(Ty::AnyObject);
        if !take_preserve(node) && is_open {
            typed.unwanted.push(PRESERVE);
        }
        if is_open && node.properties.is_empty() {
            return typed;
        }

        let identity = match (&node.notes.core_type, position.role) {
            (Some(name), role) if role != Role::Part => {
                Identity::Kubernetes(short_name(name).to_owned())
            }
            _ => position.identity.clone(),
        };
        let fields = self.take_fields(node);
        typed.ty = self.declare(Shape {
            identity,
            body: Body::Struct(Struct { fields, is_open }),
            attributes: Attributes::default(),
        });
        typed
    }

    fn take_fields(&mut self, object: &mut Node) -> Vec<Field> {
        let required: HashSet<_> = object.required.iter().cloned().collect();
        // Otherwise the whole list stays for `raw`.
        if required
            .iter()
            .all(|name| object.properties.contains_key(name))
        {
            object.required.clear();
        }

        let mut fields = Vec::new();
        for (wire_name, node) in take(&mut object.properties) {
            let role = if required.contains(&wire_name) {
                Role::RequiredField
            } else {
                Role::OptionalField
            };
            let position = Position {
                keeps_unknown_fields: object.embedded_resource && wire_name == "metadata",
                ..Position::new(role, nouns::of_field(&wire_name))
            };
            let slot = self.slot(node, position);
            fields.push(Field { wire_name, slot });
        }
        fields
    }

    /// The Rust expression for `value`, which is of type `ty`.
    fn expression(&self, value: Value, ty: &Ty) -> Meta {
        if let Some(id) = ty.shape()
            && let Body::Enum(variants) = &self.shapes[id.0].body
            && let Some(position) = variants.iter().position(|variant| value == *variant)
        {
            return Meta::Variant(id, position);
        }
        Meta::value(value)
    }
}

fn take_any_value(node: &mut Node) -> Typed {
    let mut typed = Typed::new(Ty::AnyValue);
    typed.keys = take_checks(node);
    if !take_preserve(node) {
        typed.unwanted.push(PRESERVE);
    }
    typed
}

fn take_preserve(node: &mut Node) -> bool {
    node.preserve_unknown_fields.take() == Some(true)
}
