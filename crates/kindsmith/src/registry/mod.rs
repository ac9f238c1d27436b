//! The list of a project's kinds, and how their versions are joined into definitions.

mod api;
mod environment;
mod narrowing;
mod versions;

pub use self::api::{Api, NarrowedKinds, SettingsSchema};
pub use self::environment::Environment;

use self::versions::{
    check_conversion, check_names_differ, choose_storage, join, remove_age_from_composite,
};
use crate::derive::Declared;
use crate::diagnostic::Diagnostic;
use crate::model::{Definition, Node};
use crate::operator::Declarations;
use crate::schema::describe;
use crate::{Resource, Schema};

/// Everything that a project generates files for.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    versions: Vec<fn() -> &'static Declared>,
    settings: Vec<(&'static str, Describe)>,
    environments: Vec<Environment>,
    pub(crate) operator: Declarations,
}

type Describe = fn() -> (Node, Vec<Diagnostic>);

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

    /// Adds a settings file: not a Kubernetes object, and merged over its defaults when read.
    /// It gets an editor schema, `jsonschema/<name>.json`.
    #[must_use]
    pub fn settings<T: Schema>(mut self, name: &'static str) -> Self {
        self.settings.push((name, describe::<T>));
        self
    }

    /// Adds an environment.
    #[must_use]
    pub fn environment(mut self, environment: Environment) -> Self {
        self.environments.push(environment);
        self
    }

    /// Runs the derives, and joins each kind's versions.
    pub fn build(&self) -> Api {
        let mut diagnostics = Vec::new();
        let kinds = self.join_versions(&mut diagnostics);
        for kind in &kinds {
            check_conversion(kind, &mut diagnostics);
        }
        check_names_differ(&kinds, &mut diagnostics);

        let mut api = Api::default();
        for environment in &self.environments {
            let narrowed = environment.apply(&kinds, &mut diagnostics);
            api.add_environment(environment.name, narrowed);
        }
        for &(name, describe) in &self.settings {
            let (schema, found) = describe();
            api.add_settings(name, schema);
            diagnostics.extend(found);
        }
        diagnostics.extend(self.operator.check(&kinds));

        api.operator = self.operator.clone();
        api.kinds = kinds;
        api.diagnostics = diagnostics;
        api
    }

    /// One definition for each kind, sorted by group and kind.
    fn join_versions(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Definition> {
        let mut versions: Vec<_> = self.versions.iter().map(|declared| declared()).collect();
        for version in &versions {
            diagnostics.extend(version.diagnostics.iter().cloned());
        }
        versions.sort_by_key(|version| identity(&version.definition));

        let mut kinds: Vec<Definition> = Vec::new();
        for version in versions {
            let next = version.definition.clone();
            match kinds.last_mut() {
                Some(kind) if identity(kind) == identity(&next) => join(kind, next, diagnostics),
                _ => kinds.push(next),
            }
        }
        for kind in &mut kinds {
            choose_storage(kind, diagnostics);
            remove_age_from_composite(kind);
        }
        kinds
    }
}

fn identity(definition: &Definition) -> (&str, &str) {
    (&definition.spec.group, &definition.spec.names.kind)
}
