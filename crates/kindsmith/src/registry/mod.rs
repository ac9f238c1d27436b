//! The list of a project's kinds, and how their versions are joined into definitions.

mod environment;
mod versions;

pub use self::environment::Environment;

use self::versions::{check_conversion, check_names_differ, join, settle_storage};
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

/// What a [`Registry`] declares.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Api {
    /// A definition for each kind, by group and kind. Versions are in the order of registration.
    pub kinds: Vec<Definition>,
    /// The schema of each settings file, with its name.
    pub settings: Vec<(&'static str, Node)>,
    /// Each environment's name, with all of `kinds` as they are there.
    pub environments: Vec<(&'static str, Vec<Definition>)>,
    /// The roles, admission webhooks and packages.
    pub operator: Declarations,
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

    /// Adds an environment.
    #[must_use]
    pub fn environment(mut self, environment: Environment) -> Self {
        self.environments.push(environment);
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
        api.kinds
            .iter()
            .for_each(|kind| check_conversion(kind, &mut api.diagnostics));
        check_names_differ(&api.kinds, &mut api.diagnostics);
        api.environments = self
            .environments
            .iter()
            .map(|it| it.apply(&api.kinds, &mut api.diagnostics))
            .collect();
        for &(name, describe) in &self.settings {
            let (node, diagnostics) = describe();
            api.settings.push((name, node));
            api.diagnostics.extend(diagnostics);
        }
        api.diagnostics.extend(self.operator.check(&api.kinds));
        api.operator = self.operator.clone();
        api
    }
}

fn identity(definition: &Definition) -> (&str, &str) {
    (&definition.spec.group, &definition.spec.names.kind)
}
