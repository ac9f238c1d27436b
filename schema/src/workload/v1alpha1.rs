//! Workload `v1alpha1`: flat, with a fixed number of replicas. It is served for older clients.

use std::collections::BTreeMap;

use kindsmith::{Object, Resource, Schema};
use serde::{Deserialize, Serialize};

use super::{
    ENV, EnvValue, GROUP, Image, LABEL, NAME_MESSAGE, Name, READY, Route, Size, UrlPath, Word,
    WorkloadStatus, name_rule,
};

/// A whole Workload.
pub type Workload = Object<WorkloadSpec>;

/// One HTTP service, which the platform expands into every Kubernetes object that it needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(group = GROUP, version = "v1alpha1", kind = "Workload", plural = "workloads")]
#[resource(spoke, status = WorkloadStatus, column(name = "Ready", path = READY))]
#[resource(rule(name_rule(), message = NAME_MESSAGE))]
#[resource(example = "../../manifests/workload/billing-v1alpha1.yaml")]
#[serde(rename_all = "camelCase")]
#[rule(
    "!has(self.database) || !has(self.calls) || (self.calls.size() < 16 && !('db' in self.calls))",
    message = "with a database, calls has at most 15 entries and none named db"
)]
pub struct WorkloadSpec {
    /// The team that answers for the service.
    #[schema(length = ..=63, pattern = LABEL)]
    #[column(name = "Owner")]
    pub team: String,

    /// The image, pinned by a tag or a digest.
    pub image: Image,

    /// The port on which it serves HTTP.
    #[schema(range = 1..)]
    pub port: u16,

    /// Replaces the image's entry point.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(length = ..=32)]
    pub command: Vec<Word>,

    /// Replaces the image's arguments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(length = ..=32)]
    pub args: Vec<Word>,

    /// The path that answers readiness and liveness probes.
    #[schema(default = "/healthz")]
    pub health_path: UrlPath,

    /// Environment variables by name, besides those that `database` and `calls` add.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(length = ..=64)]
    #[rule(
        format!("self.all(k, k.size() <= 128 && k.matches('{ENV}'))"),
        message = "env names are letters, digits and _ and do not start with a digit"
    )]
    pub env: BTreeMap<String, EnvValue>,

    /// How much CPU and memory each replica gets.
    #[schema(default = Size::Small)]
    pub size: Size,

    /// How many replicas run. One when absent.
    #[schema(range = 1..=50)]
    pub replicas: Option<u8>,

    /// Exposes the service outside the cluster. Without it, only its callers can reach it.
    pub public: Option<Route>,

    /// Gives the service a database called `db`.
    pub database: Option<Database>,

    /// The Workloads in the namespace that this one calls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(length = ..=16, list_type = set)]
    pub calls: Vec<Name>,
}

/// The databases that a service can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "lowercase")]
pub enum Database {
    /// PostgreSQL, for development: the data dies with the pod.
    Postgres,
}
