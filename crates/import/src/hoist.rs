//! Decides where attributes stand. What every use of a type says moves onto the type. What is then
//! left at a place that cannot have attributes, such as the items of a list, gets a newtype.

use std::collections::HashSet;
use std::mem::take;

use indexmap::IndexSet;

use crate::attribute::Meta;
use crate::nouns;
use crate::shape::{Api, Attributes, Body, Identity, Shape, ShapeId, Slot, Ty};

/// Keys that are about a field rather than its value, so a reader looks for them there.
const FIELD_KEYS: [&str; 4] = ["default", "nullable", "raw", "required"];

/// What kind of slot a type is used in.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Field,
    /// An item of a list, or a value of a map.
    Element,
    Status,
    Spec,
}

/// A slot that has some shape as its type.
#[derive(Clone, Copy)]
struct Use<'a> {
    role: Role,
    attributes: &'a Attributes,
}

pub(crate) fn hoist(api: &mut Api) {
    let mut hoisting = Hoisting {
        common: uses(api).iter().map(|uses| common(uses)).collect(),
        unclaimed_specs: spec_shapes(api),
        newtypes: IndexSet::new(),
    };

    for shape in &mut api.shapes {
        if let Body::Struct(structure) = &mut shape.body {
            for field in &mut structure.fields {
                hoisting.field(&mut field.slot);
            }
        }
    }
    for kind in &mut api.kinds {
        // Where versions have the same `spec`, the stored one gets that type.
        let mut versions: Vec<_> = kind.versions.iter_mut().collect();
        versions.sort_by_key(|version| !version.is_storage);
        for version in versions {
            let name = format!("{}/{}/{}", kind.group, version.name, kind.name);
            hoisting.spec(&mut version.spec, Identity::SpecOf(name));
            if let Some(status) = &mut version.status {
                let key = hoisting.status(status);
                version.keys.push(Vec::from_iter(key));
            }
        }
    }

    for (shape, common) in api.shapes.iter_mut().zip(hoisting.common) {
        let own = &mut shape.attributes;
        own.doc = common.doc.or(own.doc.take());
        own.keys.splice(0..0, common.keys);
        own.rules.extend(common.rules);
    }
    api.shapes.extend(hoisting.newtypes);
}

/// The shapes that are nothing but the `spec` of one kind.
fn spec_shapes(api: &Api) -> HashSet<ShapeId> {
    let ids = (0..api.shapes.len()).map(ShapeId);
    ids.filter(|&id| matches!(api[id].identity, Identity::SpecOf(_)))
        .collect()
}

/// The uses of each shape. Those of a stored version come before its kind's others.
fn uses(api: &Api) -> Vec<Vec<Use<'_>>> {
    let mut uses = vec![Vec::new(); api.shapes.len()];
    for field in api.shapes.iter().flat_map(Shape::fields) {
        record(&field.slot, Role::Field, &mut uses);
    }

    let mut versions: Vec<_> = api.versions().collect();
    versions.sort_by_key(|version| !version.is_storage);
    for version in versions {
        record(&version.spec, Role::Spec, &mut uses);
        if let Some(status) = &version.status {
            record(status, Role::Status, &mut uses);
        }
    }
    uses
}

fn record<'a>(slot: &'a Slot, role: Role, uses: &mut [Vec<Use<'a>>]) {
    if let Some(ShapeId(position)) = slot.ty.shape() {
        let attributes = &slot.attributes;
        uses[position].push(Use { role, attributes });
    }
    if let Some(element) = slot.ty.element() {
        record(element, Role::Element, uses);
    }
}

/// What can stand on a type, so that each of its `uses` only adds to it.
fn common(uses: &[Use]) -> Attributes {
    Attributes {
        doc: common_doc(uses),
        keys: common_keys(uses),
        rules: common_rules(uses),
    }
}

/// The description of the first use that has no other place for one.
fn common_doc(uses: &[Use]) -> Option<String> {
    // A use without a description would inherit the type's.
    if uses.iter().any(|used| used.attributes.doc.is_none()) {
        return None;
    }
    let first = uses.iter().find(|used| used.role != Role::Field)?;
    first.attributes.doc.clone()
}

fn common_keys(uses: &[Use]) -> Vec<Meta> {
    let Some((first, others)) = uses.split_first() else {
        return Vec::new();
    };
    let mut keys = first.attributes.keys.clone();
    keys.retain(|key| others.iter().all(|used| used.attributes.keys.contains(key)));
    if uses.iter().any(|used| used.role == Role::Field) {
        keys.retain(|key| !FIELD_KEYS.contains(&key.key()));
    }
    keys
}

/// The rules that all uses start with. The server runs rules in order, and a type's come first.
fn common_rules(uses: &[Use]) -> Vec<Meta> {
    let Some((first, others)) = uses.split_first() else {
        return Vec::new();
    };
    let mut rules = first.attributes.rules.clone();
    for used in others {
        let pairs = rules.iter().zip(&used.attributes.rules);
        rules.truncate(pairs.take_while(|(a, b)| a == b).count());
    }
    rules
}

struct Hoisting {
    /// What moves onto each shape that lowering made.
    common: Vec<Attributes>,
    /// The shapes that a version may still derive `Resource` on.
    unclaimed_specs: HashSet<ShapeId>,
    /// The shapes to add after those.
    newtypes: IndexSet<Shape>,
}

impl Hoisting {
    fn field(&mut self, slot: &mut Slot) {
        match &mut slot.ty {
            Ty::List(element) | Ty::Map(element) => self.element(element),
            Ty::Shape(ShapeId(position)) => {
                let common = &self.common[*position];
                let own = &mut slot.attributes;
                own.keys.retain(|key| !common.keys.contains(key));
                own.rules.drain(..common.rules.len());
            }
            _ => {}
        }
    }

    fn element(&mut self, slot: &mut Slot) {
        if self.needs_newtype(slot) {
            let wraps_shape = slot.ty.shape().is_some();
            let noun = nouns::head(&slot.type_name);
            self.wrap(slot, Identity::Noun(noun));
            if wraps_shape {
                // What it wraps has the plain name.
                slot.type_name += "Item";
            }
        }
    }

    /// Returns the key of `#[resource]` that saves a newtype, if only a description is left to say.
    fn status(&mut self, slot: &mut Slot) -> Option<Meta> {
        // `status = ...` takes only a type that implements `Schema`.
        let is_foreign = matches!(slot.innermost().ty, Ty::K8sOpenapi(_));
        if !self.needs_newtype(slot) && !is_foreign {
            return None;
        }
        let own = &mut slot.attributes;
        if own.keys.is_empty() && own.rules.is_empty() && slot.ty.shape().is_some() {
            let description = Meta::text(&own.doc.take()?).under("description");
            return Some(Meta::Call(
                "property",
                vec![Meta::text("status"), description],
            ));
        }
        let noun = nouns::head(&slot.type_name);
        self.wrap(slot, Identity::Noun(noun));
        None
    }

    /// Each version needs a type of its own to derive `Resource` on, whose identity is `version`.
    fn spec(&mut self, slot: &mut Slot, version: Identity) {
        let doc = slot.attributes.doc.clone();
        if !self.needs_newtype(slot)
            && let Some(id) = slot.ty.shape()
            && self.unclaimed_specs.remove(&id)
        {
            return;
        }
        slot.attributes.doc = doc;
        self.wrap(slot, version);
    }

    /// Removes from `slot` what its type says, and tells whether it has anything left to say.
    fn needs_newtype(&mut self, slot: &mut Slot) -> bool {
        self.field(slot);

        let own = &mut slot.attributes;
        if let Ty::Shape(ShapeId(position)) = slot.ty
            && own.doc == self.common[position].doc
            && own.keys.is_empty()
            && own.rules.is_empty()
        {
            own.doc = None;
        }
        !own.is_empty()
    }

    /// Moves the type and the attributes of `slot` into a newtype, which becomes its type.
    fn wrap(&mut self, slot: &mut Slot, identity: Identity) {
        let inner_name = match &identity {
            Identity::Noun(noun) => noun.clone(),
            _ => slot.type_name.clone(),
        };
        let (position, _) = self.newtypes.insert_full(Shape {
            identity,
            body: Body::Newtype(Slot::bare(inner_name, slot.ty.clone())),
            attributes: take(&mut slot.attributes),
        });
        slot.ty = Ty::Shape(ShapeId(self.common.len() + position));
    }
}
