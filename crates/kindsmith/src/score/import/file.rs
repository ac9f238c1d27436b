//! A Score file as a mapping sees it, and the record of which parts have been used.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::diagnostic::{Path, Step};
use crate::model::Node;
use crate::score::{Document, MAX_KEY, mapped_fields, variables};

/// The maps whose entries a file may call anything, though a mapping must give them names.
const FREELY_NAMED: [&[&str]; 2] = [&["containers"], &["service", "ports"]];

pub(super) struct File {
    pub(super) document: Document,
    /// The entries that were removed for the length of their keys.
    pub(super) overlong: Vec<Path>,
    /// Entries by the path that the mapping has for them, and by their own.
    aliases: Vec<(Path, Path)>,
    /// The parts that have been used or refused.
    taken: BTreeSet<Path>,
}

impl File {
    pub(super) fn new(document: &Document, root: &Node) -> Self {
        let mut file = Self {
            document: document.clone(),
            overlong: Vec::new(),
            aliases: Vec::new(),
            taken: BTreeSet::new(),
        };
        remove_overlong(
            &mut file.document.value,
            &Path::default(),
            &mut file.overlong,
        );
        for map in FREELY_NAMED {
            let alias = file.alias(map, &mapped_names(root, map));
            file.aliases.extend(alias);
        }
        file
    }

    /// The file's own path for what the mapping calls `keys`.
    pub(super) fn path(&self, keys: &[&str]) -> Path {
        let path: Path = keys.iter().copied().collect();
        for (mapped, own) in &self.aliases {
            if let Some(rest) = path.steps().strip_prefix(mapped.steps()) {
                return own.steps().iter().chain(rest).cloned().collect();
            }
        }
        path
    }

    pub(super) fn get(&self, path: &Path) -> Option<&Value> {
        let mut steps = path.steps().iter();
        let found = steps.try_fold(&self.document.value, |value, step| match step {
            Step::Key(key) => value.get(key),
            Step::Index(index) => value.get(index),
        });
        found.filter(|value| !value.is_null())
    }

    /// The keys of the map at `path` that have not been taken: sorted, or variables in their order.
    pub(super) fn names(&self, path: &Path) -> Vec<String> {
        let Some(map @ Value::Object(entries)) = self.get(path) else {
            return Vec::new();
        };
        let mut names: Vec<_> = entries.keys().collect();
        names.retain(|name| !self.is_taken(&path.join(name.as_str())));
        self.document.sort(path, &mut names);
        let names = names.into_iter().cloned().collect();
        match keys(path).as_deref() {
            Some(["containers", _, "variables"]) => variables::in_working_order(names, map),
            _ => names,
        }
    }

    pub(super) fn take(&mut self, path: Path) {
        self.taken.insert(path);
    }

    pub(super) fn is_taken(&self, path: &Path) -> bool {
        self.taken.contains(path)
    }

    /// Whether `path` or anything below it has been taken.
    pub(super) fn is_touched(&self, path: &Path) -> bool {
        // Paths sort as their steps do, so whatever is below `path` comes right after it.
        let next = self.taken.range(path..).next();
        next.is_some_and(|next| next.steps().starts_with(path.steps()))
    }

    /// Pairs the first of the `mapped` names that `map` lacks with its first entry of another name.
    fn alias(&self, map: &[&str], mapped: &[&str]) -> Option<(Path, Path)> {
        let map: Path = map.iter().copied().collect();
        let own = self.names(&map);
        let missing = mapped
            .iter()
            .find(|name| !own.iter().any(|it| it == *name))?;
        let spare = own.iter().find(|name| !mapped.contains(&name.as_str()))?;
        Some((map.join(*missing), map.join(spare.as_str())))
    }
}

/// The names that the mapping gives to entries of `map`; none if a function chooses them.
pub(super) fn mapped_names(root: &Node, map: &[&str]) -> Vec<&'static str> {
    let mut names = Vec::new();
    for target in mapped_fields(root).iter().flat_map(|field| field.targets()) {
        let keys: Vec<&'static str> = target.split('.').collect();
        if !keys.iter().zip(map).all(|(key, wanted)| key == wanted) {
            continue;
        }
        match keys.get(map.len()) {
            None | Some(&"*") => return Vec::new(),
            Some(name) if names.contains(name) => {}
            Some(name) => names.push(*name),
        }
    }
    names
}

/// The keys of `path`, unless it goes into a list.
pub(super) fn keys(path: &Path) -> Option<Vec<&str>> {
    let keys = path.steps().iter().map(|step| match step {
        Step::Key(key) => Some(key.as_str()),
        Step::Index(_) => None,
    });
    keys.collect()
}

fn remove_overlong(value: &mut Value, path: &Path, removed: &mut Vec<Path>) {
    match value {
        Value::Object(entries) => entries.retain(|key, entry| {
            let path = path.join(key.as_str());
            if key.len() > MAX_KEY {
                removed.push(path);
                return false;
            }
            remove_overlong(entry, &path, removed);
            true
        }),
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                remove_overlong(item, &path.join(index), removed);
            }
        }
        _ => {}
    }
}
