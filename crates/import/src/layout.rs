//! Gives each type and constant a module and a name, and each module a path.

use indexmap::IndexMap;

use crate::names::{self, Names};
use crate::shape::{Api, Kind};
use crate::usage::{Item, Module, VersionId, usages};
use crate::words::{Namespace, lower_identifier};

/// Names that a module at the root of a crate cannot have, or that would hide a crate.
const RESERVED_MODULES: [&str; 9] = [
    "alloc",
    "core",
    "k8s_openapi",
    "kindsmith",
    "lib",
    "main",
    "serde",
    "serde_json",
    "std",
];

pub(crate) struct Layout {
    /// A type comes before the types that only it uses.
    pub(crate) declarations: IndexMap<Item, Declaration>,
    /// The path of each module that gets a file, from the root of the crate. A kind with one
    /// version has no module besides that version's.
    pub(crate) modules: IndexMap<Module, Vec<String>>,
}

/// Where an item is declared, and as what.
pub(crate) struct Declaration {
    pub(crate) module: Module,
    pub(crate) name: String,
}

impl Layout {
    /// A shape for which no free name is true of all its uses becomes several in `api`.
    pub(crate) fn new(api: &mut Api, taken_modules: &[String]) -> Self {
        let declarations = declarations(api);

        let mut namespace = Namespace::default();
        namespace.reserve(taken_modules);
        namespace.reserve(RESERVED_MODULES);
        let mut modules = IndexMap::new();
        for (position, kind) in api.kinds.iter().enumerate() {
            modules.extend(modules_of_kind(position, kind, &mut namespace));
        }
        let is_shared = |declared: &Declaration| declared.module == Module::Shared;
        if declarations.values().any(is_shared) {
            let name = namespace.claim(&shared_module_names(api));
            modules.insert(Module::Shared, vec![name]);
        }

        Self {
            declarations,
            modules,
        }
    }

    pub(crate) fn top_level_modules(&self) -> Vec<String> {
        let top_level = self.modules.values().filter(|path| path.len() == 1);
        let mut names: Vec<_> = top_level.flatten().cloned().collect();
        names.sort();
        names
    }

    /// The path of each type that derives `Resource`.
    pub(crate) fn resource_paths(&self, api: &Api) -> Vec<String> {
        let mut paths = Vec::new();
        for id in api.versions().filter_map(|version| version.spec.ty.shape()) {
            let Declaration { module, name } = &self.declarations[&Item::Type(id)];
            paths.push(format!("{}::{name}", self.modules[module].join("::")));
        }
        paths
    }
}

/// Names all items. It ends, because a split leaves each new type with fewer parents.
fn declarations(api: &mut Api) -> IndexMap<Item, Declaration> {
    loop {
        let usages = usages(api);
        let Names {
            mut given,
            to_split,
        } = names::choose(api, &usages);
        if to_split.is_empty() {
            let declared = usages.into_iter().filter_map(|(item, usage)| {
                let name = given.remove(&item)?;
                let module = usage.home();
                Some((item, Declaration { module, name }))
            });
            return declared.collect();
        }

        for split in to_split {
            for parents in &split.parents[1..] {
                api.copy_for(split.shape, parents);
            }
        }
    }
}

fn modules_of_kind(
    position: usize,
    kind: &Kind,
    namespace: &mut Namespace,
) -> IndexMap<Module, Vec<String>> {
    let with_group = format!("{} {}", first_label(&kind.group), kind.name);
    let candidates = [&kind.name, &with_group].map(|name| lower_identifier(name, "kind"));
    let name = namespace.claim(&candidates);
    let module_of = |version| {
        Module::Version(VersionId {
            kind: position,
            version,
        })
    };
    if kind.versions.len() == 1 {
        return IndexMap::from([(module_of(0), vec![name])]);
    }

    let mut modules = IndexMap::from([(Module::Kind(position), vec![name.clone()])]);
    let mut inside = Namespace::default();
    inside.reserve(RESERVED_MODULES);
    for (position, version) in kind.versions.iter().enumerate() {
        let own = inside.claim(&[lower_identifier(&version.name, "v")]);
        modules.insert(module_of(position), vec![name.clone(), own]);
    }
    modules
}

/// What the module for all kinds could be called, best first.
fn shared_module_names(api: &Api) -> Vec<String> {
    let group = api.kinds.first().map_or("", |kind| &kind.group);
    let of_group = lower_identifier(&format!("{} common", first_label(group)), "group");
    if api.kinds.iter().all(|kind| kind.group == group) {
        vec![of_group]
    } else {
        vec!["common".to_owned(), of_group]
    }
}

fn first_label(group: &str) -> &str {
    group.split('.').next().unwrap_or(group)
}
