//! The old documents of `--old` and `--against`, and which of them a new one replaces.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

use kindsmith::model::Scope;
use kindsmith_console::{
    Error, Excludes, Input, Outcome, find, find_at, is_stdin, repository_root,
};
use kindsmith_validate::{Catalog, Kubernetes, Lookup, Validator};
use kindsmith_yaml::Document;
use serde_json::Value;

use crate::repository::Repository;

/// Each old object as compact JSON, which takes a tenth of the memory of its tree.
#[derive(Default)]
pub(super) struct History(HashMap<Identity, BTreeMap<ReversedPath, Box<str>>>);

/// The kinds whose old objects are worth keeping.
#[derive(Clone, Copy)]
pub(super) struct Kinds<'a> {
    pub(super) catalog: &'a Catalog,
    /// With a release, the built-in kinds count too.
    pub(super) kubernetes: Option<Kubernetes>,
}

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
        kinds: Kinds<'_>,
        faults: &mut Vec<Outcome>,
    ) -> Self {
        let mut history = Self::default();
        for document in Repository::at(&[path.to_owned()], excludes).into_documents() {
            match document {
                Ok(document) => {
                    if let Some(identity) = Identity::if_known(kinds, &document) {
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
        kinds: Kinds<'_>,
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
            each_known(&mut input, kinds, |identity, document| {
                history.insert(identity, &file, document)
            });
            asked_for.insert(file);
        }
        for mut input in find_at(revision, &roots, excludes)? {
            let file = file_of(&input);
            if !asked_for.contains(&file) {
                history.insert_moved(&mut input, &file, kinds);
            }
        }
        Ok(history)
    }

    /// Adds the documents of the `old` content of `file` that the file no longer holds.
    fn insert_moved(&mut self, old: &mut Input, file: &Path, kinds: Kinds<'_>) {
        let still_there = LazyCell::new(|| identities_in(file, kinds));
        each_known(old, kinds, |identity, document| {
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
        self.nearest(&Identity::of(validator, document)?, document)
    }

    /// The same for a `document` of a built-in kind.
    pub(super) fn built_in_predecessor(&self, document: &Document) -> Option<Value> {
        if self.0.is_empty() {
            return None;
        }
        self.nearest(&Identity::of_built_in(document)?, document)
    }

    fn nearest(&self, identity: &Identity, document: &Document) -> Option<Value> {
        let candidates = self.0.get(identity)?;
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

/// Visits the documents of these `kinds`, without parsing the others.
fn each_known(input: &mut Input, kinds: Kinds<'_>, mut visit: impl FnMut(Identity, &Document)) {
    let groups: BTreeSet<_> = kinds
        .catalog
        .iter()
        .map(|kind| &*kind.definition().spec.group)
        .collect();
    input.preview(
        |text| kinds.kubernetes.is_some() || groups.iter().any(|group| text.contains(group)),
        |document| {
            if let Some(identity) = Identity::if_known(kinds, &document) {
                visit(identity, &document);
            }
        },
    );
}

fn identities_in(file: &Path, kinds: Kinds<'_>) -> HashSet<Identity> {
    let mut identities = HashSet::new();
    for mut input in find(&[file.to_owned()], &Excludes::default()) {
        each_known(&mut input, kinds, |identity, _| {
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
    fn if_known(kinds: Kinds<'_>, document: &Document) -> Option<Self> {
        match kinds.catalog.find(&document.value) {
            Lookup::Found(validator) => Self::of(validator, document),
            _ => kinds.kubernetes.and_then(|_| Self::of_built_in(document)),
        }
    }

    fn of(validator: &Validator, document: &Document) -> Option<Self> {
        let spec = &validator.definition().spec;
        let scope = spec.scope.clone().unwrap_or(Scope::Namespaced);
        Self::new(&spec.group, &spec.names.kind, scope, document)
    }

    fn of_built_in(document: &Document) -> Option<Self> {
        let api_version = document.value["apiVersion"].as_str()?;
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        let kind = document.kind()?;
        Self::new(
            group,
            kind,
            kindsmith_builtin::scope(group, kind)?,
            document,
        )
    }

    /// An object without a name is always new.
    fn new(group: &str, kind: &str, scope: Scope, document: &Document) -> Option<Self> {
        let namespace = document.value["metadata"]["namespace"].as_str();
        let namespace = namespace.filter(|name| !name.is_empty() && scope != Scope::Cluster);
        let name = document.name().filter(|name| !name.is_empty())?;
        Some(Self {
            group: group.to_owned(),
            kind: kind.to_owned(),
            namespace: namespace.unwrap_or("default").to_owned(),
            name: name.to_owned(),
        })
    }
}
