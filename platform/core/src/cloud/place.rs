//! The project that a cloud resource is in, and how its provider is told so.

use kindsmith::Resource;
use kindsmith_compose::{Composed, Inputs};
use platform_schema::cloud::config::CloudConfig;
use platform_schema::cloud::{Management, Ownership, ProviderConfig};
use serde_json::{Value, json};

use super::plan::Part;
use super::{names, spelling};

/// The kind of every provider config that is named.
pub(super) const PROVIDER_CONFIG: &str = "ClusterProviderConfig";

/// A project, and the credentials for it.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) project: String,
    pub(super) provider_config: ProviderConfig,
}

/// A kind of Google Cloud's provider, as its service and its name.
#[derive(Clone, Copy)]
pub(super) struct CloudKind(pub(super) &'static str, pub(super) &'static str);

impl Place {
    pub(super) fn of(provider_config: ProviderConfig, config: &CloudConfig) -> Self {
        Self {
            project: config.provider_configs.of(provider_config).to_owned(),
            provider_config,
        }
    }

    /// A managed resource with these credentials.
    ///
    /// Its provider copies nothing into its spec: it would then enforce an access list, or a
    /// setting that the composite has just dropped.
    pub(super) fn managed(&self, CloudKind(service, kind): CloudKind, settings: Value) -> Composed {
        Composed::managed(
            &format!("{service}.gcp.m.upbound.io/v1beta1"),
            kind,
            settings,
        )
        .provider_config(PROVIDER_CONFIG, &spelling(self.provider_config))
        .without_late_initialization()
    }

    /// The resource that is called `name` in this project.
    pub(super) fn named(&self, kind: CloudKind, name: &str, mut settings: Value) -> Part {
        settings["project"] = json!(self.project);
        let resource = self
            .managed(kind, settings)
            .external_name(name)
            .fixed("/spec/forProvider/project");
        Part::in_cloud(resource, kind.1, name)
            .in_project(&self.project)
            .expecting("project", &self.project)
    }
}

/// The resource of a kind that has an [`Ownership`].
pub(super) struct Owned {
    pub(super) place: Place,
    /// Its name in the cloud.
    pub(super) name: String,
    pub(super) management: Management,
}

impl Owned {
    /// It has the declared name, or else the one that the resource under `key` has, or `derived`.
    pub(super) fn new<S: Resource>(
        inputs: &Inputs<S>,
        key: &str,
        ownership: &Ownership,
        derived: String,
        config: &CloudConfig,
    ) -> Self {
        let observed = inputs.observed(key).and_then(|it| it.external_name());
        let name = ownership.external_name.as_deref().or(observed);
        Self {
            place: Place::of(ownership.provider_config, config),
            name: name.map_or(derived, str::to_owned),
            management: ownership.management,
        }
    }

    /// The resource itself, whose id must end with its name.
    pub(super) fn part(&self, kind: CloudKind, settings: Value) -> Part {
        self.part_named(kind, &self.name, settings)
            .expecting("id", &self.name)
    }

    /// One that is only observed gets none of the `settings`.
    pub(super) fn part_named(&self, kind: CloudKind, name: &str, settings: Value) -> Part {
        match self.management {
            Management::Managed => self.place.named(kind, name, settings),
            Management::ObserveOnly => {
                let part = self.place.named(kind, name, json!({}));
                part.with(Composed::observe_only)
            }
        }
    }
}

/// The name in the cloud of a composite that declares none.
pub(super) fn derived_name<S: Resource>(inputs: &Inputs<S>, longest: usize) -> String {
    names::derived(&[inputs.namespace(), inputs.name()], longest)
}
