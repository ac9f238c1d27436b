//! Takes the schema of a whole object apart: into `spec`, `status`, and keys of `#[resource]`.

use kindsmith::model::{Node, Type};

use super::checks::take_checks;
use super::rules::take_rules;
use super::{Lowering, Place, raw};
use crate::attribute::{Meta, SharedText};
use crate::shape::Slot;

/// The fields that every object has, with the descriptions that the derive gives them.
const IMPLICIT: [(&str, Option<&str>); 3] = [
    (
        "apiVersion",
        Some("The group and version of this object's schema."),
    ),
    ("kind", Some("The kind of this object.")),
    ("metadata", None),
];

pub(super) struct Root {
    pub(super) spec: Slot,
    pub(super) status: Option<Slot>,
    pub(super) is_flattened: bool,
    /// Those that are single words.
    pub(super) flags: Vec<Meta>,
    pub(super) keys: Vec<Meta>,
}

impl Lowering {
    pub(super) fn root(&mut self, mut root: Node) -> Root {
        let mut keys = Vec::new();
        for (name, usual) in IMPLICIT {
            let is_required = take_required(&mut root, name);
            let mut field = root.properties.shift_remove(name);
            keys.extend(
                field
                    .as_mut()
                    .filter(|_| name == "metadata")
                    .and_then(take_name),
            );
            keys.extend(implicit_field(name, usual, field, is_required));
        }
        let status = root.properties.shift_remove("status").map(|status| {
            keys.extend(
                take_required(&mut root, "status")
                    .then(|| property("status", [Meta::code("required")])),
            );
            self.slot(status, Place::Part)
        });
        let is_flattened = !has_only_spec(&root);
        let flags = [
            Meta::flag("flatten", is_flattened),
            Meta::flag("optional_spec", !is_flattened && !root.requires("spec")),
        ];
        let spec = match is_flattened {
            true => self.slot(root, Place::Part),
            false => self.spec(root, &mut keys),
        };
        Root {
            spec,
            status,
            is_flattened,
            flags: flags.into_iter().flatten().collect(),
            keys,
        }
    }

    /// The doc comment describes both the kind and `spec`. Where they differ, the kind gets it.
    fn spec(&mut self, mut root: Node, keys: &mut Vec<Meta>) -> Slot {
        let mut spec = root.properties.shift_remove("spec").unwrap_or_default();
        match root.description.take() {
            of_kind if of_kind == spec.description => {}
            None => keys.push(Meta::text("").under("description")),
            of_kind => {
                let own = std::mem::replace(&mut spec.description, of_kind);
                keys.push(property(
                    "spec",
                    [Meta::text(&own.unwrap_or_default()).under("description")],
                ));
            }
        }
        keys.extend(take_rules(&mut root));
        self.slot(spec, Place::Part)
    }
}

/// Whether all that is left of `root` is a `spec`, a description and rules.
fn has_only_spec(root: &Node) -> bool {
    let mut rest = root.clone();
    take_required(&mut rest, "spec");
    (rest.description, rest.rules) = (None, Vec::new());
    rest.properties.shift_remove("spec").is_some() && rest == Node::of(Type::Object)
}

fn take_required(root: &mut Node, name: &str) -> bool {
    let is_required = root.requires(name);
    root.required.retain(|required| required != name);
    is_required
}

/// `name(...)`, if checks of the name are all that `metadata` declares.
fn take_name(metadata: &mut Node) -> Option<Meta> {
    let mut name = metadata
        .properties
        .get("name")
        .filter(|_| metadata.properties.len() == 1)?
        .clone();
    let checks = take_checks(&mut name);
    (name == Node::of(Type::String)).then(|| {
        metadata.properties.clear();
        Meta::Call("name", checks)
    })
}

/// What `field` says otherwise than the derive would.
fn implicit_field(
    name: &str,
    usual: Option<&str>,
    field: Option<Node>,
    is_required: bool,
) -> Option<Meta> {
    let mut keys = Vec::from_iter(Meta::flag("required", is_required));
    if let Some(mut field) = field {
        let description = field.description.take();
        if description.as_deref() != usual {
            let text = SharedText {
                text: description.unwrap_or_default(),
                name: Some(format!("{name}Description")),
            };
            keys.push(Meta::Shared(text).under("description"));
        }
        if field.is(Type::String) {
            keys.extend(take_checks(&mut field));
        }
        field.ty = None;
        keys.extend(raw(&field, &[]));
    }
    (!keys.is_empty()).then(|| property(name, keys))
}

fn property(name: &str, keys: impl IntoIterator<Item = Meta>) -> Meta {
    Meta::Call(
        "property",
        [Meta::text(name)].into_iter().chain(keys).collect(),
    )
}
