//! Decides where attributes stand. What every use of a type says moves onto the type; what is then
//! left at a place that cannot bear attributes, such as the items of a list, gets a newtype.

use std::collections::{HashMap, HashSet};
use std::mem::{replace, take};

use crate::shape::{Api, Attributes, Body, Shape, ShapeId, Slot, Ty};

/// Keys that speak of a field rather than of its value, and that a reader looks for there.
const OF_THE_FIELD: [&str; 4] = ["default", "nullable", "raw", "required"];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Field,
    /// An item, a map's value, or `status`.
    Bare,
    /// The `spec` of the kind at this position.
    Spec(usize),
}

type Use<'a> = (Role, &'a Attributes);

pub(crate) fn hoist(api: &mut Api) {
    let uses = uses(api);
    let is_only_a_spec = |uses: &[Use]| matches!(uses, [(role @ Role::Spec(_), _), ..] if uses.iter().all(|it| it.0 == *role));
    let mut hoisting = Hoisting {
        unclaimed: (0..uses.len())
            .filter(|&id| is_only_a_spec(&uses[id]))
            .map(ShapeId)
            .collect(),
        common: uses.iter().map(|uses| common(uses)).collect(),
        added: Vec::new(),
        newtypes: HashMap::new(),
    };
    for shape in &mut api.shapes {
        if let Body::Struct { fields, .. } = &mut shape.body {
            fields
                .iter_mut()
                .for_each(|(_, field)| hoisting.settle(field, Role::Field));
        }
    }
    for (position, kind) in api.kinds.iter_mut().enumerate() {
        let mut versions: Vec<_> = kind.versions.iter_mut().collect();
        versions.sort_by_key(|version| !version.is_storage);
        for version in versions {
            hoisting.settle(&mut version.spec, Role::Spec(position));
            version
                .status
                .iter_mut()
                .for_each(|status| hoisting.settle(status, Role::Bare));
        }
    }
    for (shape, attributes) in api.shapes.iter_mut().zip(hoisting.common) {
        shape.attributes = attributes;
    }
    api.shapes.append(&mut hoisting.added);
}

/// The uses of each shape. Those of a stored version come before its kind's others.
fn uses(api: &Api) -> Vec<Vec<Use<'_>>> {
    let mut slots: Vec<_> = api
        .shapes
        .iter()
        .flat_map(|it| it.body.fields())
        .map(|(_, slot)| (Role::Field, slot))
        .collect();
    for (position, kind) in api.kinds.iter().enumerate() {
        let (stored, others): (Vec<_>, Vec<_>) =
            kind.versions.iter().partition(|version| version.is_storage);
        for version in stored.into_iter().chain(others) {
            slots.push((Role::Spec(position), &version.spec));
            slots.extend(version.status.iter().map(|status| (Role::Bare, status)));
        }
    }
    let mut uses = vec![Vec::new(); api.shapes.len()];
    for outermost in slots {
        for (role, slot) in std::iter::successors(Some(outermost), |(_, slot)| {
            Some((Role::Bare, slot.ty.element()?))
        }) {
            if let Some(ShapeId(id)) = slot.ty.shape() {
                uses[id].push((role, &slot.attributes));
            }
        }
    }
    uses
}

/// What can stand on a type, so that each of its `uses` only adds to it.
fn common(uses: &[Use]) -> Attributes {
    let Some((_, first)) = uses.first() else {
        return Attributes::default();
    };
    let all = |test: &dyn Fn(&Attributes) -> bool| uses.iter().all(|(_, it)| test(it));
    let is_a_field = uses.iter().any(|(role, _)| *role == Role::Field);
    let keys = first.keys.iter().filter(|key| {
        !(is_a_field && OF_THE_FIELD.contains(&key.key())) && all(&|it| it.keys.contains(key))
    });
    // The server runs rules in order, and those of the type come first.
    let rules = first
        .rules
        .iter()
        .enumerate()
        .take_while(|&(at, rule)| all(&|it| it.rules.get(at) == Some(rule)));
    // A use without a description would inherit the type's.
    let describer = uses
        .iter()
        .find(|(role, _)| *role != Role::Field)
        .filter(|_| all(&|it| it.doc.is_some()));
    Attributes {
        doc: describer.and_then(|(_, it)| it.doc.clone()),
        keys: keys.cloned().collect(),
        rules: rules.map(|(_, rule)| rule.clone()).collect(),
    }
}

struct Hoisting {
    /// The attributes of each shape that lowering made.
    common: Vec<Attributes>,
    /// The shapes that a version may still derive `Resource` on.
    unclaimed: HashSet<ShapeId>,
    added: Vec<Shape>,
    newtypes: HashMap<(Ty, Attributes), ShapeId>,
}

impl Hoisting {
    fn settle(&mut self, slot: &mut Slot, role: Role) {
        let doc = slot.attributes.doc.clone();
        let own = &mut slot.attributes;
        match &mut slot.ty {
            Ty::List(element) | Ty::Map(element) => self.settle(element, Role::Bare),
            Ty::Shape(ShapeId(id)) => {
                let common = &self.common[*id];
                own.keys.retain(|key| !common.keys.contains(key));
                own.rules.drain(..common.rules.len());
                own.doc
                    .take_if(|doc| role != Role::Field && Some(&*doc) == common.doc.as_ref());
            }
            Ty::Known(_) => {}
        }
        let is_bare = *own == Attributes::default();
        let needs_newtype = match role {
            Role::Field => false,
            Role::Bare => !is_bare,
            Role::Spec(_) => {
                !(is_bare && slot.ty.shape().is_some_and(|id| self.unclaimed.remove(&id)))
            }
        };
        if needs_newtype {
            slot.attributes.doc = doc;
            self.wrap(slot, role);
        }
    }

    fn wrap(&mut self, slot: &mut Slot, role: Role) {
        let next = ShapeId(self.common.len() + self.added.len());
        let attributes = take(&mut slot.attributes);
        let id = match role {
            Role::Spec(_) => next,
            _ => *self
                .newtypes
                .entry((slot.ty.clone(), attributes.clone()))
                .or_insert(next),
        };
        let body = Body::Newtype(replace(&mut slot.ty, Ty::Shape(id)));
        if id == next {
            self.added.push(Shape { body, attributes });
        }
    }
}
