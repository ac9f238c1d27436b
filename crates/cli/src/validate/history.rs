//! The old documents of `--old` and `--against`, and which of them a new one replaces.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

use kindsmith::model::Scope;
use kindsmith_console::{
    Error, Excludes, Input, Outcome, documents, find, find_at, repository_root,
};
use kindsmith_validate::{Catalog, Lookup, Validator};
use kindsmith_yaml::Document;
use serde_json::Value;

use super::is_stdin;

/// Each old object as compact JSON, which takes a tenth of the memory of its tree.
#[derive(Default)]
pub(super) struct History(HashMap<Identity, BTreeMap<Backwards, Box<str>>>);

/// Group, kind, namespace and name.
#[derive(PartialEq, Eq, Hash)]
struct Identity([String; 4]);

/// A file's absolute path from its name upwards, so that paths which end alike sort together.
type Backwards = Vec<OsString>;

impl History {
    /// The documents under `path`. What cannot be read is added to `faults`.
    pub(super) fn read(
        path: &Path,
        excludes: &Excludes,
        catalog: &Catalog,
        faults: &mut Vec<Outcome>,
    ) -> Self {
        let mut history = Self::default();
        for document in documents(find(&[path.to_owned()], excludes)) {
            match document {
                Ok(document) => {
                    if let Some(identity) = Identity::within(catalog, &document) {
                        history.insert(identity, Path::new(&**document.source().file()), &document);
                    }
                }
                Err(fault) => faults.push(*fault),
            }
        }
        history
    }

    /// The documents under `paths` at `revision`, and those that have since left a file elsewhere in
    /// the repository. One that is still there is another object: the same name in another cluster.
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

    fn insert_moved(&mut self, old: &mut Input, file: &Path, catalog: &Catalog) {
        let staying = std::cell::LazyCell::new(|| {
            let mut staying = HashSet::new();
            for mut now in find(&[file.to_owned()], &Excludes::default()) {
                each_known(&mut now, catalog, |identity, _| {
                    _ = staying.insert(identity)
                });
            }
            staying
        });
        each_known(old, catalog, |identity, document| {
            if !staying.contains(&identity) {
                self.insert(identity, file, document);
            }
        });
    }

    fn insert(&mut self, identity: Identity, file: &Path, document: &Document) {
        let json = document.value.to_string().into();
        self.0
            .entry(identity)
            .or_default()
            .insert(backwards(file), json);
    }

    /// The object that `document` replaces. Among several, the one whose path ends most like its own.
    pub(super) fn predecessor(&self, validator: &Validator, document: &Document) -> Option<Value> {
        if self.0.is_empty() {
            return None;
        }
        let candidates = self.0.get(&Identity::of(validator, document)?)?;
        let own = backwards(Path::new(&**document.source().file()));
        let neighbours = [
            candidates.range::<Backwards, _>(..&own).next_back(),
            candidates.range::<Backwards, _>(&own..).next(),
        ];
        let likeness = |file: &Backwards| file.iter().zip(&own).take_while(|(a, b)| a == b).count();
        let (_, json) = neighbours
            .into_iter()
            .flatten()
            .max_by_key(|(file, _)| likeness(file))?;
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
            if let Some(identity) = Identity::within(catalog, &document) {
                visit(identity, &document);
            }
        },
    );
}

fn backwards(file: &Path) -> Backwards {
    let resolved = (!is_stdin(file)).then(|| file.canonicalize().or_else(|_| absolute(file)).ok());
    let file = resolved.flatten().unwrap_or_default();
    file.iter().rev().map(OsString::from).collect()
}

impl Identity {
    fn within(catalog: &Catalog, document: &Document) -> Option<Self> {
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
        let parts = [
            &spec.group,
            &spec.names.kind,
            namespace.unwrap_or("default"),
            name,
        ];
        Some(Self(parts.map(str::to_owned)))
    }
}
