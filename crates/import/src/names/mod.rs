//! Names types and constants. A name is as short as stays clear, and is true of every use.

mod candidates;
mod patterns;

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use self::candidates::Candidates;
use crate::lower::KINDSMITH_TYPES;
use crate::shape::{Api, Shape, ShapeId, Ty};
use crate::usage::{Item, Module, Usages};
use crate::words::{is_among, numbered, pascal_case, snake_case};

/// What any module may import, and what Rust's prelude has.
const RESERVED: &str = "\
    AsMut AsRef BTreeMap Box Clone Copy Debug Default Deserialize Drop Eq Err Extend Fn From \
    Future Into Iterator Map None Object Ok Option Ord Resource Result Schema Self Send Serialize \
    Sized Some String Sync Value Vec";

/// The result of naming.
#[derive(Default)]
pub(crate) struct Names {
    /// A string that has no name here is written out wherever it is used.
    pub(crate) given: HashMap<Item, String>,
    /// The types for which no free name is true of all uses. They, and the types inside them, have
    /// no name yet.
    pub(crate) to_split: Vec<Split>,
}

/// A type that must become several.
pub(crate) struct Split {
    pub(crate) shape: ShapeId,
    /// The parents that each of the new types is for. There are at least two groups.
    pub(crate) parents: Vec<Vec<ShapeId>>,
}

impl Split {
    /// Parents of one name, such as the versions of a kind, stay together if there are others.
    fn new(shape: ShapeId, parents: &IndexSet<ShapeId>, parent_names: &[String]) -> Self {
        let mut by_name: IndexMap<_, Vec<_>> = IndexMap::new();
        for (&parent, name) in parents.iter().zip(parent_names) {
            by_name.entry(name).or_default().push(parent);
        }
        let parents = if by_name.len() > 1 {
            by_name.into_values().collect()
        } else {
            parents.iter().map(|&parent| vec![parent]).collect()
        };
        Self { shape, parents }
    }
}

/// The name of the alias for a whole object of `kind`.
pub(crate) fn alias(kind: &str) -> String {
    let name = pascal_case(kind);
    if is_among(RESERVED, &name) || KINDSMITH_TYPES.contains(&name.as_str()) {
        name + "Object"
    } else {
        name
    }
}

pub(crate) fn choose(api: &Api, usages: &Usages) -> Names {
    let mut naming = Naming {
        usages,
        candidates: Candidates::new(api, usages),
        imported: kindsmith_types_in(api),
        in_use: HashMap::new(),
        visited: HashSet::new(),
        names: Names::default(),
    };

    for kind in &api.kinds {
        for version in &kind.versions {
            if let Some(id) = version.spec.ty.shape() {
                naming.reserve(&Item::Type(id), alias(&kind.name));
                naming.give(&Item::Type(id), version.spec.type_name.clone());
            }
        }
    }
    // Plain names go first, so that no longer name of another item takes one by chance.
    for item in usages.keys() {
        if let Some(name) = naming.candidates.undisputed(item) {
            naming.give_first_free(item, &[name]);
        }
    }
    for item in usages.keys() {
        naming.name_after_parents(item);
    }
    naming.names
}

/// The types of `kindsmith` that are used. Where its `Condition` is not, that name is free.
fn kindsmith_types_in(api: &Api) -> HashSet<&'static str> {
    let inside_types = api.shapes.iter().flat_map(Shape::slots);
    let statuses = api.versions().filter_map(|version| version.status.as_ref());

    let mut names = HashSet::new();
    for slot in inside_types.chain(statuses) {
        if let Ty::Kindsmith(name) = slot.innermost().ty {
            names.insert(name);
        }
    }
    names
}

struct Naming<'a> {
    usages: &'a Usages,
    candidates: Candidates<'a>,
    imported: HashSet<&'static str>,
    /// The modules that declare or import each name.
    in_use: HashMap<String, BTreeSet<Module>>,
    visited: HashSet<Item>,
    names: Names,
}

impl Naming<'_> {
    fn name_after_parents(&mut self, item: &Item) {
        if self.names.given.contains_key(item) || !self.visited.insert(item.clone()) {
            return;
        }
        let parents = &self.usages[item].parents;
        let mut parent_names = Vec::new();
        for &parent in parents {
            self.name_after_parents(&Item::Type(parent));
            match self.names.given.get(&Item::Type(parent)) {
                Some(name) => parent_names.push(name.clone()),
                // The parent will be split, and that may settle this name too.
                None => return,
            }
        }

        let candidates = self.candidates.all(item, &parent_names);
        if self.give_first_free(item, &candidates) {
            return;
        }
        match item {
            Item::Type(id) if parents.len() > 1 => {
                let split = Split::new(*id, parents, &parent_names);
                self.names.to_split.push(split);
            }
            Item::Type(_) => {
                let is_free = |name: &str| self.is_free(item, name);
                let name = numbered(self.candidates.plain(item), self.in_use.len(), is_free);
                self.give(item, name);
            }
            Item::Constant(_) => {}
        }
    }

    /// Returns whether `item` has a name now.
    fn give_first_free(&mut self, item: &Item, candidates: &[String]) -> bool {
        if self.names.given.contains_key(item) {
            return true;
        }
        let mut spelt = candidates.iter().map(|name| match item {
            Item::Type(_) => name.clone(),
            Item::Constant(_) => snake_case(name).to_ascii_uppercase(),
        });
        let Some(name) = spelt.find(|name| self.is_free(item, name)) else {
            return false;
        };
        self.give(item, name);
        true
    }

    fn is_free(&self, item: &Item, name: &str) -> bool {
        if is_among(RESERVED, name) || self.imported.contains(name) {
            return false;
        }
        let modules = self.in_use.get(name);
        modules.is_none_or(|modules| modules.is_disjoint(self.candidates.modules(item)))
    }

    fn give(&mut self, item: &Item, name: String) {
        self.reserve(item, name.clone());
        self.names.given.insert(item.clone(), name);
    }

    /// Keeps `name` from being given in the modules that mention `item`.
    fn reserve(&mut self, item: &Item, name: String) {
        let modules = self.in_use.entry(name).or_default();
        modules.extend(self.candidates.modules(item));
    }
}
