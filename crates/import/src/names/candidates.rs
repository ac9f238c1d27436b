//! The names that an item could have. Each is built only from what all its uses have in common.

use std::collections::{BTreeSet, HashMap};

use super::patterns;
use crate::nouns::{common_ending, is_vague, joined};
use crate::shape::{Api, Body, Identity, ShapeId};
use crate::usage::{Item, Module, Usage, Usages};
use crate::words::pascal_case;

pub(super) struct Candidates<'a> {
    api: &'a Api,
    usages: &'a Usages,
    profiles: HashMap<&'a Item, Profile>,
    /// The items that have each plain name, most used first.
    by_plain_name: HashMap<String, Vec<&'a Item>>,
}

/// What is known of an item before any name is given.
struct Profile {
    /// Its name if there were no other item; empty if no name fits all its uses.
    plain: String,
    /// That name after its parent's, and after its kind's, if all uses agree on these.
    prefixed: Vec<String>,
    /// That name before its API version, if all uses are in one.
    versioned: Option<String>,
    /// The modules that declare or import it.
    modules: BTreeSet<Module>,
}

impl<'a> Candidates<'a> {
    pub(super) fn new(api: &'a Api, usages: &'a Usages) -> Self {
        let mut profiles = HashMap::new();
        let mut by_plain_name: HashMap<_, Vec<_>> = HashMap::new();
        for item in usages.keys() {
            let profile = Profile::of(api, usages, item);
            let namesakes = by_plain_name.entry(profile.plain.clone()).or_default();
            namesakes.push(item);
            profiles.insert(item, profile);
        }

        for namesakes in by_plain_name.values_mut() {
            namesakes.sort_by_key(|&item| std::cmp::Reverse(usages[item].parents.len()));
            namesakes.sort_by_key(|item| !is_kubernetes(api, item));
        }
        Self {
            api,
            usages,
            profiles,
            by_plain_name,
        }
    }

    pub(super) fn plain(&self, item: &Item) -> &str {
        &self.profiles[item].plain
    }

    pub(super) fn modules(&self, item: &Item) -> &BTreeSet<Module> {
        &self.profiles[item].modules
    }

    /// The plain name, if it is clear and no other item has as good a claim to it.
    pub(super) fn undisputed(&self, item: &Item) -> Option<String> {
        let plain = self.plain(item);
        let is_undisputed = if is_kubernetes(self.api, item) {
            self.is_most_used(item)
        } else {
            !is_vague(plain) && self.rivals(item).next().is_none()
        };
        is_undisputed.then(|| plain.to_owned())
    }

    /// All names that are true of `item`, best first. Its parents are called `parent_names`.
    pub(super) fn all(&self, item: &Item, parent_names: &[String]) -> Vec<String> {
        let plain = &self.profiles[item].plain;
        if plain.is_empty() {
            return Vec::new();
        }

        let mut names = self.distinguishing(item);
        if self.is_most_used(item) {
            names.push(plain.clone());
        }
        let parent = common_ending(parent_names.iter().map(String::as_str));
        names.extend(prefixed(&parent, plain));

        if let Item::Type(id) = item {
            let parents = &self.usages[item].parents;
            if parents.iter().all(|&parent| is_newtype(self.api, parent)) {
                names.push(format!("Common{plain}"));
            }
            if let Some(field) = self.distinguishing_field(*id) {
                names.push(format!("{plain}With{}", pascal_case(field)));
            }
            // Even with a word said twice, as in `DatasetDataset`.
            if let [parent] = parent_names {
                names.push(format!("{parent}{plain}"));
            }
        }
        names
    }

    /// The longer names of `item` that are true of none of its rivals.
    fn distinguishing(&self, item: &Item) -> Vec<String> {
        let profile = &self.profiles[item];
        let rivals: Vec<_> = self
            .rivals(item)
            .map(|rival| &self.profiles[rival])
            .collect();

        let mut names = profile.prefixed.clone();
        names.retain(|name| rivals.iter().all(|rival| !rival.prefixed.contains(name)));
        let is_of_other_version =
            |rival: &&Profile| rival.versioned.is_some() && rival.versioned != profile.versioned;
        if !rivals.is_empty() && rivals.iter().all(is_of_other_version) {
            names.extend(profile.versioned.clone());
        }
        names
    }

    /// A field of the struct `id` that none of its rivals has.
    fn distinguishing_field(&self, id: ShapeId) -> Option<&str> {
        let item = Item::Type(id);
        let mut of_rivals = BTreeSet::new();
        for rival in self.rivals(&item) {
            if let Item::Type(rival) = rival {
                let fields = self.api[*rival].fields().iter();
                of_rivals.extend(fields.map(|field| &field.wire_name));
            }
        }
        if of_rivals.is_empty() {
            return None;
        }
        let mut own = self.api[id].fields().iter().map(|field| &field.wire_name);
        own.find(|name| !of_rivals.contains(name))
            .map(String::as_str)
    }

    /// The items with the plain name of `item` that some module mentions beside it, and `item`.
    fn namesakes(&self, item: &Item) -> impl Iterator<Item = &'a Item> {
        let modules = self.modules(item);
        let all = self.by_plain_name[self.plain(item)].iter().copied();
        all.filter(move |other| !self.modules(other).is_disjoint(modules))
    }

    fn rivals(&self, item: &Item) -> impl Iterator<Item = &'a Item> {
        self.namesakes(item).filter(move |other| *other != item)
    }

    fn is_most_used(&self, item: &Item) -> bool {
        self.namesakes(item).next() == Some(item)
    }
}

impl Profile {
    fn of(api: &Api, usages: &Usages, item: &Item) -> Self {
        let usage = &usages[item];
        let plain = plain_name(api, item, usage);

        let mut modules = BTreeSet::from([usage.home()]);
        let mut parent_names = Vec::new();
        for &id in &usage.parents {
            let parent = Item::Type(id);
            modules.insert(usages[&parent].home());
            parent_names.push(match api[id].identity {
                Identity::SpecOf(_) => kind_name(api, &usages[&parent]),
                _ => plain_name(api, &parent, &usages[&parent]),
            });
        }
        let parent = common_ending(parent_names.iter().map(String::as_str));
        let prefixes = [parent, kind_name(api, usage)];

        Self {
            prefixed: prefixes
                .iter()
                .filter_map(|prefix| prefixed(prefix, &plain))
                .collect(),
            versioned: version_name(api, usage).map(|version| format!("{plain}{version}")),
            plain,
            modules,
        }
    }
}

fn plain_name(api: &Api, item: &Item, usage: &Usage) -> String {
    let type_names: Vec<_> = usage.type_names.iter().map(String::as_str).collect();
    match item {
        Item::Type(id) => match &api[*id].identity {
            Identity::Kubernetes(name) => name.clone(),
            Identity::Noun(noun) => {
                let ending = common_ending(type_names);
                if ending.is_empty() {
                    noun.clone()
                } else {
                    ending
                }
            }
            Identity::SpecOf(_) => common_ending(type_names),
        },
        Item::Constant(shared) => match &shared.name {
            Some(name) => name.clone(),
            None => patterns::name(&shared.text, &type_names).unwrap_or_default(),
        },
    }
}

/// `name` after `prefix`, if that says more.
fn prefixed(prefix: &str, name: &str) -> Option<String> {
    let prefix = prefix.strip_suffix("Item").unwrap_or(prefix);
    let longer = joined(prefix, name);
    (!is_vague(prefix) && longer != name).then_some(longer)
}

/// The words that the names of all kinds in `usage` end with.
fn kind_name(api: &Api, usage: &Usage) -> String {
    let kinds = usage.versions.iter().map(|id| &api.kinds[id.kind]);
    let names: Vec<_> = kinds.map(|kind| pascal_case(&kind.name)).collect();
    common_ending(names.iter().map(String::as_str))
}

/// Such as `V1beta1`, if all versions in `usage` have that name.
fn version_name(api: &Api, usage: &Usage) -> Option<String> {
    let versions = usage.versions.iter();
    let mut names = versions.map(|id| &api.kinds[id.kind].versions[id.version].name);
    let first = names.next()?;
    names.all(|name| name == first).then(|| pascal_case(first))
}

fn is_kubernetes(api: &Api, item: &Item) -> bool {
    matches!(item, Item::Type(id) if matches!(api[*id].identity, Identity::Kubernetes(_)))
}

fn is_newtype(api: &Api, id: ShapeId) -> bool {
    matches!(api[id].body, Body::Newtype(_))
}
