//! The schemas that a library has a Rust type for: `kindsmith`, and k8s-openapi if it is asked for.

use std::collections::HashMap;

use kindsmith::__derive::{self as derive, core_type};
use kindsmith::model::Node;
use kindsmith::{Condition, Conditions, Duration, IntOrString, Quantity, Schema, Time};

use super::Lowering;
use super::conventions::Conventions;
use super::overlay::{Overlay, is_same_kind};
use super::slot::{Position, Typed};
use crate::attribute::PushKey;
use crate::kubernetes::{CoreTypeChanges, can_replace};
use crate::shape::{Attributes, Body, Identity, Shape, Slot, Ty};

/// The types that `kindsmith` exports for fields.
pub(crate) const KINDSMITH_TYPES: [&str; 6] = [
    "Condition",
    "Conditions",
    "Duration",
    "IntOrString",
    "Quantity",
    "Time",
];

/// The newtype that gives `Conditions` a definition's own descriptions.
const DESCRIBED_CONDITIONS: &str = "StatusConditions";

/// The schemas of `kindsmith`'s types.
pub(super) struct KindsmithTypes(Vec<KindsmithType>);

struct KindsmithType {
    name: &'static str,
    conventions: Conventions,
    schema: Node,
}

/// The schemas of k8s-openapi's types, as far as they have been needed.
pub(super) struct K8sOpenapiTypes<'a> {
    schemas: HashMap<String, Option<Node>>,
    changes: &'a mut CoreTypeChanges,
}

impl Lowering<'_> {
    /// If a library has a type for `node`, takes all that this type and its keys say.
    pub(super) fn take_library_type(
        &mut self,
        node: &mut Node,
        position: &Position,
    ) -> Option<Typed> {
        // A library's struct would drop them.
        if position.keeps_unknown_fields && node.innermost().is_struct() {
            return None;
        }
        if let Some((name, overlay)) = self.kindsmith.find(node, self.conventions) {
            return Some(self.take_kindsmith_type(name, overlay, node));
        }
        self.k8s_openapi.as_mut()?.take_type(node)
    }

    /// Whether a slot without a description would get that of `ty`.
    pub(super) fn has_own_description(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Kindsmith(name) => self.kindsmith.is_described(name, self.conventions),
            Ty::Shape(id) => self.shapes[id.0].attributes.doc.is_some(),
            _ => false,
        }
    }

    fn take_kindsmith_type(
        &mut self,
        name: &'static str,
        overlay: Overlay,
        node: &mut Node,
    ) -> Typed {
        let mut typed = Typed::new(Ty::Kindsmith(name));
        typed.keys = overlay.keys;

        // Whoever takes k8s-openapi's descriptions can do with ours.
        let needs_descriptions = !overlay.descriptions.is_empty() && self.k8s_openapi.is_none();
        if !overlay.descriptions.is_empty() && !describes_inside(node) {
            typed.keys.push_flag("trim_descriptions");
        } else if needs_descriptions && name == "Conditions" {
            let doc = "Kubernetes' conditions, with the descriptions of the imported definition.";
            typed.ty = self.declare(Shape {
                identity: Identity::Kubernetes(DESCRIBED_CONDITIONS.to_owned()),
                body: Body::Newtype(Slot::bare(name.to_owned(), typed.ty)),
                attributes: Attributes {
                    doc: Some(doc.to_owned()),
                    keys: overlay.descriptions,
                    rules: Vec::new(),
                },
            });
        } else if needs_descriptions {
            typed.keys.extend(overlay.descriptions);
        }
        *node = overlay.rest;
        typed
    }
}

impl KindsmithTypes {
    pub(super) fn new() -> Self {
        let mut types = Self(Vec::new());
        types.add::<Condition>("Condition");
        types.add::<Conditions>("Conditions");
        types.add::<Duration>("Duration");
        types.add::<IntOrString>("IntOrString");
        types.add::<Quantity>("Quantity");
        types.add::<Time>("Time");
        types
    }

    fn add<T: Schema>(&mut self, name: &'static str) {
        for conventions in [Conventions::Kindsmith, Conventions::ControllerGen] {
            let schema = derive::schema_under::<T>(derive::Conventions {
                like_controller_gen: conventions == Conventions::ControllerGen,
                ..derive::Conventions::default()
            });
            self.0.push(KindsmithType {
                name,
                conventions,
                schema,
            });
        }
    }

    pub(super) fn has_type_for(&self, node: &Node, conventions: Conventions) -> bool {
        self.find(node, conventions).is_some()
    }

    /// The type that `node` only adds to, by its name, and what it adds.
    fn find(&self, node: &Node, conventions: Conventions) -> Option<(&'static str, Overlay)> {
        for known in self.under(conventions) {
            // `IntOrString` is a scalar like any other, which also takes what this cannot.
            if known.name == "IntOrString" || !could_be(node, &known.schema) {
                continue;
            }
            let overlay = Overlay::new(node, &known.schema);
            let keeps_descriptions = !overlay.has_fixed_description || !describes_inside(node);
            if overlay.differences.is_empty() && keeps_descriptions {
                return Some((known.name, overlay));
            }
        }
        None
    }

    fn is_described(&self, name: &str, conventions: Conventions) -> bool {
        self.under(conventions)
            .any(|known| known.name == name && known.schema.description.is_some())
    }

    fn under(&self, conventions: Conventions) -> impl Iterator<Item = &KindsmithType> {
        let all = self.0.iter();
        all.filter(move |known| known.conventions == conventions)
    }
}

impl<'a> K8sOpenapiTypes<'a> {
    pub(super) fn new(changes: &'a mut CoreTypeChanges) -> Self {
        Self {
            schemas: HashMap::new(),
            changes,
        }
    }

    /// Takes the type that `node` was recognized as, unless that would lose something.
    fn take_type(&mut self, node: &mut Node) -> Option<Typed> {
        let name = node.notes.core_type.clone()?;
        if !can_replace(&name) {
            return None;
        }
        let release = self.changes.release();
        let known = self.schemas.entry(name.clone());
        let schema = known
            .or_insert_with(|| core_type(&name, release))
            .as_ref()?;

        let overlay = Overlay::new(node, schema);
        let mut differences = overlay.differences.iter();
        if differences.any(|difference| difference.effect.is_loss()) {
            self.changes.record_copy(&name, overlay.differences);
            return None;
        }
        self.changes.record_use(overlay.differences);

        let mut typed = Typed::new(Ty::K8sOpenapi(name));
        // Descriptions are mostly left out because the CRD would be too large with them.
        if !describes_inside(node) {
            typed.keys.push_flag("trim_descriptions");
        }
        typed.keys.extend(overlay.keys);
        *node = overlay.rest;
        Some(typed)
    }
}

/// A quick test that rules out nearly all nodes before they are compared in full.
fn could_be(node: &Node, schema: &Node) -> bool {
    is_same_kind(node, schema)
        && node.format == schema.format
        && node.innermost().properties.len() == schema.innermost().properties.len()
}

/// Whether any place inside `node` has a description.
fn describes_inside(node: &Node) -> bool {
    let mut inner = node.properties.values().chain(node.element());
    inner.any(|inner| inner.description.is_some() || describes_inside(inner))
}
