//! The old documents of `--old` and `--against`, and which of them a new one replaces.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

use kindsmith::model::Scope;
use kindsmith_console::{
    Error, Excludes, Input, Outcome, find, find_at, is_stdin, repository_root,
};
use kindsmith_validate::{Catalog, Lookup, Validator};
use kindsmith_yaml::Document;
use serde_json::Value;

use crate::repository::Repository;

/// Each old object as compact JSON, which takes a tenth of the memory of its tree.
#[derive(Default)]
pub(super) struct History(HashMap<Identity, BTreeMap<ReversedPath, Box<str>>>);

/// What makes two documents the same object.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    group: String,
    kind: String,
    namespace: String,
    name: String,
}

/// A file's absolute path from its name upwards, so that paths which end alike sort together.
type ReversedPath = Vec<OsString>;

impl History {
    /// The documents under `path`. What cannot be read is added to `faults`.
    pub(super) fn read(
        path: &Path,
        excludes: &Excludes,
        catalog: &Catalog,
        faults: &mut Vec<Outcome>,
    ) -> Self {
        let mut history = Self::default();
        for document in Repository::at(&[path.to_owned()], excludes).into_documents() {
            match document {
                Ok(document) => {
                    if let Some(identity) = Identity::if_known(catalog, &document) {
                        history.insert(identity, Path::new(&**document.source().file()), &document);
                    }
                }
                Err(fault) => faults.push(*fault),
            }
        }
        history
    }

    /// The documents under `paths` at `revision`, and those that have since been moved out of
    /// another file of the repository. A document that is still in its other file is another
    /// object, such as the same name in another cluster.
    pub(super) fn at(
        revision: &str,
        paths: &[PathBuf],
        excludes: &Excludes,
        catalog: &Catalog,
    ) -> Result<Self, Error> {
        let roots = paths.iter().map(|path| repository_root(path));
        let roots = Vec::from_iter(roots.collect::<Result<BTreeSet<_>, _>>()?);
        let file_of = |input: &Input| {
            let file = Path::new(&input.name()[revision.len() + 1..]);
            file.canonicalize().unwrap_or_else(|_| file.to_owned())
        };

        let mut history = Self::default();
        let mut asked_for = HashSet::new();
        for mut input in find_at(revision, paths, excludes)? {
            let file = file_of(&input);
            each_known(&mut input, catalog, |identity, document| {
                history.insert(identity, &file, document)
            });
            asked_for.insert(file);
        }
        for mut input in find_at(revision, &roots, excludes)? {
            let file = file_of(&input);
            if !asked_for.contains(&file) {
                history.insert_moved(&mut input, &file, catalog);
            }
        }
        Ok(history)
    }

    /// Adds the documents of the `old` content of `file` that the file no longer holds.
    fn insert_moved(&mut self, old: &mut Input, file: &Path, catalog: &Catalog) {
        let still_there = LazyCell::new(|| identities_in(file, catalog));
        each_known(old, catalog, |identity, document| {
            if !still_there.contains(&identity) {
                self.insert(identity, file, document);
            }
        });
    }

    fn insert(&mut self, identity: Identity, file: &Path, document: &Document) {
        let json = document.value.to_string().into();
        self.0
            .entry(identity)
            .or_default()
            .insert(reversed(file), json);
    }

    /// The object that `document` replaces. Of several, the one whose path ends most like its own.
    pub(super) fn predecessor(&self, validator: &Validator, document: &Document) -> Option<Value> {
        if self.0.is_empty() {
            return None;
        }
        let candidates = self.0.get(&Identity::of(validator, document)?)?;
        let own = reversed(Path::new(&**document.source().file()));

        // The best match sorts next to the document's own path.
        let neighbours = [
            candidates.range::<ReversedPath, _>(..&own).next_back(),
            candidates.range::<ReversedPath, _>(&own..).next(),
        ];
        let shared_length =
            |file: &ReversedPath| file.iter().zip(&own).take_while(|(a, b)| a == b).count();
        let (_, json) = neighbours
            .into_iter()
            .flatten()
            .max_by_key(|(file, _)| shared_length(file))?;
        let document = kindsmith_yaml::read("", json.as_bytes()).pop()?;
        Some(document.ok()?.value)
    }
}

/// Visits the documents of a kind in `catalog`, without parsing the others.
fn each_known(input: &mut Input, catalog: &Catalog, mut visit: impl FnMut(Identity, &Document)) {
    let groups: BTreeSet<_> = catalog
        .iter()
        .map(|kind| &*kind.definition().spec.group)
        .collect();
    input.preview(
        |text| groups.iter().any(|group| text.contains(group)),
        |document| {
            if let Some(identity) = Identity::if_known(catalog, &document) {
                visit(identity, &document);
            }
        },
    );
}

fn identities_in(file: &Path, catalog: &Catalog) -> HashSet<Identity> {
    let mut identities = HashSet::new();
    for mut input in find(&[file.to_owned()], &Excludes::default()) {
        each_known(&mut input, catalog, |identity, _| {
            identities.insert(identity);
        });
    }
    identities
}

fn reversed(file: &Path) -> ReversedPath {
    if is_stdin(file) {
        return ReversedPath::new();
    }
    let resolved = file
        .canonicalize()
        .or_else(|_| absolute(file))
        .unwrap_or_default();
    resolved.iter().rev().map(OsString::from).collect()
}

impl Identity {
    fn if_known(catalog: &Catalog, document: &Document) -> Option<Self> {
        match catalog.find(&document.value) {
            Lookup::Found(validator) => Self::of(validator, document),
            _ => None,
        }
    }

    /// An object without a name is always new.
    fn of(validator: &Validator, document: &Document) -> Option<Self> {
        let spec = &validator.definition().spec;
        let namespace = document.value["metadata"]["namespace"].as_str();
        let namespace =
            namespace.filter(|name| !name.is_empty() && spec.scope != Some(Scope::Cluster));
        let name = document.name().filter(|name| !name.is_empty())?;
        Some(Self {
            group: spec.group.clone(),
            kind: spec.names.kind.clone(),
            namespace: namespace.unwrap_or("default").to_owned(),
            name: name.to_owned(),
        })
    }
}
