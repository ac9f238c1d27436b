//! The list of a project's kinds, and how their versions are joined into definitions.

use crate::derive::Declared;
use crate::diagnostic::{Diagnostic, Location, Reason};
use crate::model::{Definition, Node, is_unset};
use crate::schema::describe;
use crate::{Resource, Schema};

/// Everything that a project generates files for.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    versions: Vec<fn() -> &'static Declared>,
    settings: Vec<(&'static str, Describe)>,
}

type Describe = fn() -> (Node, Vec<Diagnostic>);

/// What a [`Registry`] declares.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Api {
    /// A definition for each kind, by group and kind. Versions are in the order of registration.
    pub kinds: Vec<Definition>,
    /// The schema of each settings file, with its name.
    pub settings: Vec<(&'static str, Node)>,
    /// What is wrong with the declarations. With an error, the schemas are incomplete.
    pub diagnostics: Vec<Diagnostic>,
}

impl Registry {
    /// An empty registry.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one version of a kind. Versions with the same group and kind make one definition.
    #[must_use]
    pub fn resource<S: Resource>(mut self) -> Self {
        self.versions.push(S::declared);
        self
    }

    /// Adds a settings file that is no Kubernetes object, and is merged over its defaults when read.
    /// It gets an editor schema, `jsonschema/<name>.json`.
    #[must_use]
    pub fn settings<T: Schema>(mut self, name: &'static str) -> Self {
        self.settings.push((name, describe::<T>));
        self
    }

    /// Runs the derives, and joins each kind's versions.
    pub fn build(&self) -> Api {
        let mut api = Api::default();
        let mut versions: Vec<_> = self.versions.iter().map(|declared| declared()).collect();
        api.diagnostics.extend(
            versions
                .iter()
                .flat_map(|version| version.diagnostics.iter().cloned()),
        );
        versions.sort_by_key(|version| identity(&version.definition));
        for kind in versions.chunk_by(|a, b| identity(&a.definition) == identity(&b.definition)) {
            let mut definitions = kind.iter().map(|version| version.definition.clone());
            let first = definitions.next().unwrap_or_default();
            let joined = definitions.fold(first, |joined, next| {
                join(joined, next, &mut api.diagnostics)
            });
            api.kinds.push(settle_storage(joined, &mut api.diagnostics));
        }
        check_names_differ(&api.kinds, &mut api.diagnostics);
        for &(name, describe) in &self.settings {
            let (node, diagnostics) = describe();
            api.settings.push((name, node));
            api.diagnostics.extend(diagnostics);
        }
        api
    }
}

fn identity(definition: &Definition) -> (&str, &str) {
    (&definition.spec.group, &definition.spec.names.kind)
}

fn error(kind: &Definition, site: Option<&Location>, message: String, hint: &str) -> Diagnostic {
    Diagnostic::error(Reason::Declaration, message)
        .field(&kind.spec.names.kind)
        .hint(hint.to_owned())
        .located(site.cloned())
}

/// What belongs to the kind may be stated on any of its versions, but only one way.
fn join(mut kind: Definition, mut next: Definition, found: &mut Vec<Diagnostic>) -> Definition {
    fn agree<T: Default + PartialEq + Clone>(kept: &mut T, stated: &T) -> bool {
        if is_unset(kept) {
            kept.clone_from(stated);
        }
        is_unset(stated) || kept == stated
    }
    let (spec, names) = (&next.spec, &next.spec.names);
    let agreements = [
        ("plural", agree(&mut kind.spec.names.plural, &names.plural)),
        (
            "singular",
            agree(&mut kind.spec.names.singular, &names.singular),
        ),
        (
            "listKind",
            agree(&mut kind.spec.names.list_kind, &names.list_kind),
        ),
        (
            "shortNames",
            agree(&mut kind.spec.names.short_names, &names.short_names),
        ),
        (
            "categories",
            agree(&mut kind.spec.names.categories, &names.categories),
        ),
        ("scope", agree(&mut kind.spec.scope, &spec.scope)),
        (
            "conversion",
            agree(&mut kind.spec.conversion, &spec.conversion),
        ),
        (
            "labels",
            agree(&mut kind.metadata.labels, &next.metadata.labels),
        ),
        (
            "annotations",
            agree(&mut kind.metadata.annotations, &next.metadata.annotations),
        ),
    ];
    for (keyword, _) in agreements.into_iter().filter(|&(_, agrees)| !agrees) {
        let message = format!("the versions of this kind disagree on its `{keyword}`");
        found.push(error(
            &kind,
            next.notes.origins.of(keyword),
            message,
            "it belongs to the kind: give all versions the same",
        ));
    }
    kind.notes.origins.adopt(&next.notes.origins);
    for version in next.spec.versions.drain(..) {
        if kind.version(&version.name).is_none() {
            kind.spec.versions.push(version);
            continue;
        }
        let message = format!(
            "two types are registered as {}/{} {}",
            kind.spec.group, version.name, kind.spec.names.kind
        );
        let hint = "give one another `kind` or `version`, or register it once";
        found.push(error(&kind, next.notes.origins.of("kind"), message, hint));
    }
    kind
}

fn settle_storage(mut kind: Definition, found: &mut Vec<Diagnostic>) -> Definition {
    let stored: Vec<_> = kind
        .spec
        .versions
        .iter()
        .filter(|version| version.storage)
        .collect();
    match stored[..] {
        [] if kind.spec.versions.len() > 1 => {
            let hint =
                "add `storage` to the `#[resource]` of the version that objects are stored in";
            found.push(error(
                &kind,
                kind.notes.origins.site(),
                "no version of this kind is `storage`".to_owned(),
                hint,
            ));
        }
        [first, second, ..] => {
            let message = format!("both {} and {} are `storage`", first.name, second.name);
            found.push(error(
                &kind,
                second.notes.origins.of("storage"),
                message,
                "objects are stored in one version: keep one",
            ));
        }
        _ => {}
    }
    // After an error too, so that the server's checks do not report it again.
    let chosen = kind
        .spec
        .versions
        .iter()
        .position(|version| version.storage)
        .unwrap_or(0);
    kind.spec
        .versions
        .iter_mut()
        .enumerate()
        .for_each(|(position, version)| version.storage = position == chosen);
    kind
}

/// The server installs the second kind that claims a name in a group, but never serves it.
fn check_names_differ(kinds: &[Definition], found: &mut Vec<Diagnostic>) {
    let mut claimed = std::collections::HashMap::new();
    for kind in kinds {
        let names = &kind.spec.names;
        let singular = if names.singular.is_empty() {
            names.kind.to_lowercase()
        } else {
            names.singular.clone()
        };
        let short_names = names
            .short_names
            .iter()
            .map(|name| ("shortNames", name.clone()));
        for (keyword, name) in [("plural", names.plural.clone()), ("singular", singular)]
            .into_iter()
            .chain(short_names)
        {
            let owner = *claimed
                .entry((&kind.spec.group, name.clone()))
                .or_insert(&names.kind);
            if *owner != names.kind {
                let message = format!("`{name}` already names {owner} in {}", kind.spec.group);
                found.push(error(
                    kind,
                    kind.notes.origins.of(keyword),
                    message,
                    "give each kind of a group its own names",
                ));
            }
        }
    }
}
