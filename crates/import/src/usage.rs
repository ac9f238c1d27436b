//! Finds where each type and constant is used, and from that the module that it belongs in: the
//! narrowest that all its users can see.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use crate::attribute::{Meta, SharedText};
use crate::shape::{Api, Shape, ShapeId, Slot, Version};

/// A shorter string reads better in place than as a constant.
const SHORTEST_CONSTANT: usize = 12;

/// The position of a version in [`Api::kinds`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VersionId {
    pub(crate) kind: usize,
    pub(crate) version: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Module {
    /// What several kinds use.
    Shared,
    /// What several versions of the kind at this position use.
    Kind(usize),
    Version(VersionId),
}

/// Something to declare.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Type(ShapeId),
    Constant(SharedText),
}

/// Where an item is used.
#[derive(Default)]
pub(crate) struct Usage {
    /// The versions that it is in, at any depth.
    pub(crate) versions: BTreeSet<VersionId>,
    /// The types that name it. For a status, that is the type which derives `Resource`.
    pub(crate) parents: IndexSet<ShapeId>,
    /// What each place that uses it would call its type.
    pub(crate) type_names: IndexSet<String>,
}

/// The usage of each item. A type comes before the types that only it uses.
pub(crate) type Usages = IndexMap<Item, Usage>;

impl Usage {
    /// The module that declares the item.
    pub(crate) fn home(&self) -> Module {
        match (self.versions.first(), self.versions.last()) {
            (Some(first), Some(last)) if first == last => Module::Version(*first),
            (Some(first), Some(last)) if first.kind == last.kind => Module::Kind(first.kind),
            _ => Module::Shared,
        }
    }
}

pub(crate) fn usages(api: &Api) -> Usages {
    let specs = api.versions().filter_map(|version| version.spec.ty.shape());
    let resources = specs.collect();
    let constants = repeated_texts(api);

    let mut usages = Usages::new();
    for (kind_position, kind) in api.kinds.iter().enumerate() {
        for (position, version) in kind.versions.iter().enumerate() {
            let mut walk = Walk {
                api,
                resources: &resources,
                constants: &constants,
                version: VersionId {
                    kind: kind_position,
                    version: position,
                },
                visited: HashSet::new(),
                usages: &mut usages,
            };
            walk.whole_version(version);
        }
    }
    usages
}

/// The strings that are worth a constant.
fn repeated_texts(api: &Api) -> HashSet<&SharedText> {
    let of_types = api.shapes.iter().flat_map(|shape| &shape.attributes.keys);
    let fields = api.shapes.iter().flat_map(Shape::fields);
    let of_fields = fields.flat_map(|field| &field.slot.attributes.keys);
    let of_versions = api.versions().flat_map(|version| &version.keys).flatten();

    let mut counts: HashMap<_, usize> = HashMap::new();
    for key in of_types.chain(of_fields).chain(of_versions) {
        for text in key.shared_texts() {
            *counts.entry(text).or_default() += 1;
        }
    }
    counts.retain(|shared, count| *count > 1 && shared.text.len() >= SHORTEST_CONSTANT);
    counts.into_keys().collect()
}

/// Follows one version down to every item that it uses.
struct Walk<'a> {
    api: &'a Api,
    /// The types that derive `Resource`.
    resources: &'a HashSet<ShapeId>,
    constants: &'a HashSet<&'a SharedText>,
    version: VersionId,
    visited: HashSet<ShapeId>,
    usages: &'a mut Usages,
}

impl Walk<'_> {
    fn whole_version(&mut self, version: &Version) {
        let Some(spec) = version.spec.ty.shape() else {
            return;
        };
        let type_name = &version.spec.type_name;
        for keys in &version.keys {
            self.keys(keys, type_name, spec);
        }
        self.record(Item::Type(spec), type_name);
        self.shape(spec, type_name);
        if let Some(status) = &version.status {
            self.slot(status, spec);
        }
    }

    fn shape(&mut self, id: ShapeId, type_name: &str) {
        let shape = &self.api[id];
        self.keys(&shape.attributes.keys, type_name, id);
        if self.visited.insert(id) {
            for slot in shape.slots() {
                self.slot(slot, id);
            }
        }
    }

    fn slot(&mut self, slot: &Slot, parent: ShapeId) {
        self.keys(&slot.attributes.keys, &slot.type_name, parent);

        let Slot { type_name, ty, .. } = slot.innermost();
        // A version that wraps the `spec` of another leaves that type where it is.
        if let Some(id) = ty.shape().filter(|id| !self.resources.contains(id)) {
            let usage = self.record(Item::Type(id), type_name);
            usage.parents.insert(parent);
            self.shape(id, type_name);
        }
    }

    fn keys(&mut self, keys: &[Meta], type_name: &str, parent: ShapeId) {
        for text in keys.iter().flat_map(Meta::shared_texts) {
            if self.constants.contains(text) {
                let usage = self.record(Item::Constant(text.clone()), type_name);
                usage.parents.insert(parent);
            }
        }
    }

    fn record(&mut self, item: Item, type_name: &str) -> &mut Usage {
        let usage = self.usages.entry(item).or_default();
        usage.versions.insert(self.version);
        usage.type_names.insert(type_name.to_owned());
        usage
    }
}
