//! PlatformSetup: the `config.yaml` of a GitOps platform, in the format of the kubara project.

mod argocd;
mod terraform;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use kindsmith::{Object, Resource, Schema};
use serde::{Deserialize, Serialize};

pub use self::argocd::{ArgoCd, AuthMode, HelmRepo, Repo, RepoPair, RepoSource};
pub use self::terraform::{Dns, KubernetesType, Provider, Terraform};

/// The length of a name or another short string.
const TEXT: RangeInclusive<usize> = 1..=253;
/// The length of a URL or catalog reference.
const ADDRESS: RangeInclusive<usize> = 1..=2048;

/// A whole PlatformSetup.
pub type PlatformSetup = Object<PlatformSetupSpec>;

/// The configuration of a GitOps platform: one hub cluster and any number of spokes.
///
/// It usually lives in Git as `config.yaml`, and is checked offline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(
    group = "kubara.io",
    version = "v1alpha5",
    kind = "PlatformSetup",
    plural = "platformsetups"
)]
#[resource(cluster, short_names = ["ps"])]
#[resource(example = "../../manifests/platform-setup/hub-and-spoke.yaml")]
#[serde(rename_all = "camelCase")]
#[rule(
    "self.clusters.size() == 0 || self.clusters.filter(c, c.type == 'hub').size() == 1",
    message = "exactly one cluster must be of type hub"
)]
#[rule(
    "self.clusters.size() == 0 || \
     oldSelf.clusters.all(old, old.type != 'hub' || self.clusters.exists(c, c.name == old.name))",
    message = "the hub cannot be renamed or replaced"
)]
pub struct PlatformSetupSpec {
    /// The catalog that every cluster starts from; kubara's own when absent.
    #[schema(example = "oci://ghcr.io/kubara-io/catalogs/bootstrap:2.0.1")]
    pub bootstrap_catalog: Option<CatalogRef>,

    /// The clusters. Spokes may come and go.
    #[schema(length = ..=100, list_map_keys = [name])]
    pub clusters: Vec<Cluster>,
}

/// A catalog of services: a directory, or an `oci://` reference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(length = ADDRESS)]
pub struct CatalogRef(pub String);

/// One Kubernetes cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[rule(
    "!has(oldSelf.terraform) || oldSelf.terraform.provider == 'none' || has(self.terraform)",
    message = "terraform cannot be removed once a provider is set"
)]
pub struct Cluster {
    /// Its name, which is also that of its directory of configs.
    #[schema(length = 1..=63, pattern = "^[A-Za-z0-9][A-Za-z0-9._-]*$")]
    pub name: String,

    /// Its role.
    #[schema(default = ClusterType::Hub, immutable)]
    pub r#type: ClusterType,

    /// The stage that it serves, such as `dev` or `prod`.
    #[schema(length = TEXT, default = "dev")]
    pub stage: String,

    /// The ingress class of its services.
    #[schema(length = TEXT, default = "traefik")]
    pub ingress_class_name: String,

    /// The domain under which its services are reached.
    #[schema(length = TEXT, format = "hostname")]
    pub dns_name: String,

    /// The organisation whose members may sign in; by convention `none` without single sign-on.
    #[schema(length = TEXT)]
    pub sso_org: Option<String>,

    /// The team whose members may sign in; by convention `none` without single sign-on.
    #[schema(length = TEXT)]
    pub sso_team: Option<String>,

    /// The catalogs that it takes services from, in order.
    #[schema(length = ..=32)]
    pub catalogs: Option<Vec<CatalogRef>>,

    /// The infrastructure to create for it.
    pub terraform: Option<Terraform>,

    /// How Argo CD runs on it.
    pub argocd: ArgoCd,

    /// Settings by service name. The catalog fills in what is left out.
    #[schema(length = ..=64)]
    pub services: BTreeMap<String, Service>,
}

/// The role of a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "lowercase")]
pub enum ClusterType {
    /// Runs Argo CD for the whole platform. There is exactly one.
    Hub,
    /// Is managed from the hub.
    Spoke,
}

/// Whether something is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It is in use.
    Enabled,
    /// It is not.
    Disabled,
}

/// One cluster's settings for a service of the catalog.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
pub struct Service {
    /// Whether it is installed. The catalog decides when absent.
    pub status: Option<Status>,

    /// Where it keeps data.
    pub storage: Option<Storage>,

    /// How it is exposed.
    pub networking: Option<Networking>,

    /// Its own settings, which the catalog's `configSchema` describes.
    pub config: Option<serde_json::Map<String, serde_json::Value>>,
}

/// The storage of a service.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct Storage {
    /// The storage class of its volumes.
    #[schema(length = TEXT)]
    pub class_name: Option<String>,
}

/// The networking of a service.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Networking {
    /// Annotations for its ingress.
    pub annotations: Option<BTreeMap<String, String>>,
}
