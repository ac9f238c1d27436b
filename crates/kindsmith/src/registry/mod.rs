//! The list of a project's kinds, and how their versions are joined into definitions.

mod api;
mod channel;
mod environment;
mod narrowing;
mod versions;

pub use self::api::{Api, ChannelKinds, NarrowedKinds, SettingsSchema};
pub use self::channel::Channel;
pub use self::environment::Environment;

use self::channel::check_gates;
use self::versions::{
    check_conversion, check_names_differ, choose_storage, join, make_hub_readable,
    remove_age_from_composite,
};
use crate::derive::{Declared, refuse_other_compositions};
use crate::diagnostic::Diagnostic;
use crate::gates::OpenGates;
use crate::model::{Definition, Node};
use crate::operator::Declarations;
use crate::resource::declared_with;
use crate::schema::describe;
use crate::{Resource, Schema};

/// Everything that a project generates files for.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    versions: Vec<fn(&OpenGates) -> Declared>,
    settings: Vec<(&'static str, Describe)>,
    environments: Vec<Environment>,
    channels: Vec<Channel>,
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
        self.versions.push(declared_with::<S>);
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

    /// Adds a channel.
    #[must_use]
    pub fn channel(mut self, channel: Channel) -> Self {
        self.channels.push(channel);
        self
    }

    /// Runs the derives, and joins each kind's versions.
    pub fn build(&self) -> Api {
        let versions = self.declare(&OpenGates::NONE);
        let gate_uses = versions.iter().flat_map(|version| &version.gate_uses);
        let gate_uses: Vec<_> = gate_uses.cloned().collect();
        let mut diagnostics = check_gates(&self.channels, &gate_uses);
        let kinds = join_versions(versions, &mut diagnostics);

        let mut api = Api::default();
        for channel in &self.channels {
            let kinds = join_versions(self.declare(&channel.open_gates()), &mut diagnostics);
            api.add_channel(&channel.name, kinds);
        }
        if !gate_uses.is_empty() {
            let kinds = join_versions(self.declare(&OpenGates::All), &mut Vec::new());
            api.set_kinds_with_all_gates(kinds);
        }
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

    fn declare(&self, open: &OpenGates) -> Vec<Declared> {
        self.versions.iter().map(|declare| declare(open)).collect()
    }
}

/// One definition for each kind, sorted by group and kind.
fn join_versions(
    mut versions: Vec<Declared>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Definition> {
    for version in &mut versions {
        diagnostics.append(&mut version.diagnostics);
    }
    versions.sort_by(|a, b| identity(&a.definition).cmp(&identity(&b.definition)));

    let mut kinds: Vec<Definition> = Vec::new();
    for next in versions.into_iter().map(|version| version.definition) {
        match kinds.last_mut() {
            Some(kind) if identity(kind) == identity(&next) => join(kind, next, diagnostics),
            _ => kinds.push(next),
        }
    }
    for kind in &mut kinds {
        choose_storage(kind, diagnostics);
        remove_age_from_composite(kind);
        refuse_other_compositions(kind);
        make_hub_readable(kind);
    }
    for kind in &kinds {
        check_conversion(kind, diagnostics);
    }
    check_names_differ(&kinds, diagnostics);
    kinds
}

fn identity(definition: &Definition) -> (&str, &str) {
    (&definition.spec.group, &definition.spec.names.kind)
}
