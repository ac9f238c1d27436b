//! Gives each type and constant a module and a name. It goes into the narrowest module that all its
//! users can see: a version's, a kind's, or the one that kinds share.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::attribute::{Meta, SharedText};
use crate::names::{self, Trail};
use crate::shape::{Api, Body, Kind, ShapeId, Ty};
use crate::words::{Scope, lower_identifier};

/// Names that a module at the root of a crate cannot have, or that would hide a crate.
const NO_MODULE: [&str; 8] = [
    "alloc",
    "core",
    "kindsmith",
    "lib",
    "main",
    "serde",
    "serde_json",
    "std",
];

/// A shorter string reads better in place than as a constant.
const SHORTEST_CONSTANT: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Module {
    Shared,
    /// By its position. A kind with one version has nothing here, and that version takes its file.
    Kind(usize),
    Version(usize, usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Item<'a> {
    Type(ShapeId),
    Constant(&'a SharedText),
}

pub(crate) struct Layout<'a> {
    /// Each item's module and name; a type comes before the types inside it.
    pub(crate) items: IndexMap<Item<'a>, (Module, String)>,
    /// The path of each module that gets a file, from the root of the crate.
    pub(crate) modules: IndexMap<Module, Vec<String>>,
}

impl<'a> Layout<'a> {
    pub(crate) fn of(api: &'a Api, taken_modules: &[String]) -> Self {
        let uses = Walk::over(api);
        let names = names::choose(api, &uses);
        let items: IndexMap<_, _> = uses
            .iter()
            .zip(names)
            .map(|((item, uses), name)| (*item, (uses.home, name)))
            .collect();

        let mut scope = Scope::default();
        scope.reserve(taken_modules);
        scope.reserve(NO_MODULE);
        let mut modules: IndexMap<_, _> = api
            .kinds
            .iter()
            .enumerate()
            .flat_map(|(at, kind)| modules_of(at, kind, &mut scope))
            .collect();
        if items.values().any(|(home, _)| *home == Module::Shared) {
            modules.insert(Module::Shared, vec![scope.claim(&[shared_module(api)])]);
        }
        Self { items, modules }
    }

    pub(crate) fn top_level_modules(&self) -> Vec<String> {
        let mut names: Vec<_> = self
            .modules
            .values()
            .filter(|path| path.len() == 1)
            .flatten()
            .cloned()
            .collect();
        names.sort();
        names
    }

    pub(crate) fn resource_paths(&self, api: &Api) -> Vec<String> {
        let specs = api
            .kinds
            .iter()
            .flat_map(|kind| &kind.versions)
            .filter_map(|version| version.spec.ty.shape());
        let path = |(module, name): &(Module, String)| {
            format!("{}::{name}", self.modules[module].join("::"))
        };
        specs.map(|id| path(&self.items[&Item::Type(id)])).collect()
    }
}

fn modules_of(position: usize, kind: &Kind, scope: &mut Scope) -> Vec<(Module, Vec<String>)> {
    let candidates = [
        kind.name.clone(),
        format!("{} {}", first_label(&kind.group), kind.name),
    ];
    let name = scope.claim(&candidates.map(|name| lower_identifier(&name, "kind")));
    if kind.versions.len() == 1 {
        return vec![(Module::Version(position, 0), vec![name])];
    }
    let mut scope = Scope::default();
    scope.reserve(NO_MODULE);
    let versions = kind.versions.iter().enumerate().map(|(at, version)| {
        let own = scope.claim(&[lower_identifier(&version.name, "v")]);
        (Module::Version(position, at), vec![name.clone(), own])
    });
    [(Module::Kind(position), vec![name.clone()])]
        .into_iter()
        .chain(versions)
        .collect()
}

fn shared_module(api: &Api) -> String {
    match api.kinds.split_first() {
        Some((first, others)) if others.iter().all(|kind| kind.group == first.group) => {
            lower_identifier(&format!("{} common", first_label(&first.group)), "group")
        }
        _ => "common".to_owned(),
    }
}

fn first_label(group: &str) -> &str {
    group.split('.').next().unwrap_or(group)
}

/// Where an item is used.
pub(crate) struct Uses {
    pub(crate) home: Module,
    pub(crate) trails: Vec<Trail>,
}

/// Follows each version down to every item that it uses.
struct Walk<'a> {
    api: &'a Api,
    module: Module,
    /// How often each string is written.
    counts: HashMap<&'a SharedText, usize>,
    /// The module of each type that derives `Resource`.
    resources: HashMap<ShapeId, Module>,
    uses: IndexMap<Item<'a>, Uses>,
}

impl<'a> Walk<'a> {
    fn over(api: &'a Api) -> IndexMap<Item<'a>, Uses> {
        let versions = || {
            api.kinds.iter().enumerate().flat_map(|(position, kind)| {
                kind.versions
                    .iter()
                    .enumerate()
                    .map(move |(at, version)| (Module::Version(position, at), kind, version))
            })
        };
        let mut walk = Self {
            api,
            module: Module::Shared,
            counts: HashMap::new(),
            resources: versions()
                .filter_map(|(module, _, version)| Some((version.spec.ty.shape()?, module)))
                .collect(),
            uses: IndexMap::new(),
        };
        let of_fields = api
            .shapes
            .iter()
            .flat_map(|shape| shape.body.fields())
            .flat_map(|(_, field)| &field.attributes.keys);
        let of_types = api.shapes.iter().flat_map(|shape| &shape.attributes.keys);
        let of_versions = versions().flat_map(|(.., version)| version.keys.iter().flatten());
        for text in of_fields
            .chain(of_types)
            .chain(of_versions)
            .flat_map(Meta::shared_texts)
        {
            *walk.counts.entry(text).or_default() += 1;
        }
        for (module, kind, version) in versions() {
            walk.module = module;
            let trail = Trail::of_kind(&kind.name);
            version.keys.iter().for_each(|keys| walk.keys(keys, &trail));
            walk.ty(&version.spec.ty, &trail);
            version
                .status
                .iter()
                .for_each(|status| walk.ty(&status.ty, &trail.status()));
        }
        walk.uses
    }

    fn ty(&mut self, ty: &'a Ty, trail: &Trail) {
        match ty {
            Ty::Known(_) => {}
            Ty::List(element) | Ty::Map(element) => {
                let doc = element
                    .ty
                    .shape()
                    .and_then(|id| self.api[id].attributes.doc.as_deref());
                self.ty(&element.ty, &trail.element(matches!(ty, Ty::List(_)), doc));
            }
            // Another version's type, which this one only wraps.
            Ty::Shape(id)
                if self
                    .resources
                    .get(id)
                    .is_some_and(|home| *home != self.module) => {}
            Ty::Shape(id) => self.shape(*id, trail),
        }
    }

    fn shape(&mut self, id: ShapeId, trail: &Trail) {
        let shape = &self.api[id];
        self.record(Item::Type(id), trail);
        self.keys(&shape.attributes.keys, trail);
        if let Body::Newtype(inner) = &shape.body {
            self.ty(inner, trail);
        }
        for (name, field) in shape.body.fields() {
            let trail = trail.field(name);
            self.keys(&field.attributes.keys, &trail);
            self.ty(&field.ty, &trail);
        }
    }

    fn keys(&mut self, keys: &'a [Meta], trail: &Trail) {
        for text in keys.iter().flat_map(Meta::shared_texts) {
            if self.counts[text] > 1 && text.text.len() >= SHORTEST_CONSTANT {
                self.record(Item::Constant(text), trail);
            }
        }
    }

    fn record(&mut self, item: Item<'a>, trail: &Trail) {
        let uses = self.uses.entry(item).or_insert(Uses {
            home: self.module,
            trails: Vec::new(),
        });
        uses.home = match (uses.home, self.module) {
            (home, here) if home == here => home,
            (Module::Kind(kind) | Module::Version(kind, _), Module::Version(here, _))
                if kind == here =>
            {
                Module::Kind(kind)
            }
            _ => Module::Shared,
        };
        uses.trails.push(trail.clone());
    }
}
