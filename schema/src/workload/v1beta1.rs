//! Workload `v1beta1`: the version that is stored, and that all processing uses.

use kindsmith::{Object, Resource, Schema};
use serde::{Deserialize, Serialize};

use super::score::{dependencies, ports, probes, route, size};
use super::{
    ENV, EnvValue, GROUP, Image, LABEL, NAME_MESSAGE, Name, READY, Route, Size, UrlPath, Word,
    WorkloadStatus, name_rule,
};

pub(super) const MAX_DEPENDENCIES: usize = 16;

/// A whole Workload.
pub type Workload = Object<WorkloadSpec>;

/// One HTTP service, which the platform expands into every Kubernetes object that it needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema, Resource)]
#[resource(group = GROUP, version = "v1beta1", kind = "Workload", plural = "workloads")]
#[resource(short_names = ["wl"])]
#[resource(storage, score, status = WorkloadStatus, column(name = "Ready", path = READY))]
#[resource(rule(name_rule(), message = NAME_MESSAGE))]
#[resource(conversion_webhook(
    service = "platformctl-webhook",
    namespace = "kindsmith-system",
    path = "/convert",
    port = 443
))]
#[resource(example = "../../manifests/workload/orders.yaml")]
#[resource(example = "../../manifests/workload/storefront.yaml")]
#[resource(example = "../../manifests/workload/sessions.yaml")]
pub struct WorkloadSpec {
    /// The team that answers for the service.
    #[schema(length = ..=63, pattern = LABEL)]
    #[column]
    #[score(not_expressible = "Score has no owner")]
    pub owner: String,

    /// What to run.
    pub container: Container,

    /// How much CPU and memory each replica gets.
    #[schema(default = Size::Small)]
    #[score(with = size::write, back = size::read, path = "containers.main.resources")]
    pub size: Size,

    /// How many replicas run: a fixed number, or a range for the autoscaler. One when absent.
    #[score(not_expressible = "Score leaves scaling to the platform")]
    pub scaling: Option<Scaling>,

    /// Exposes the service outside the cluster. Without it, only its callers can reach it.
    #[score(with = route::write, back = route::read, path = "resources.*")]
    pub route: Option<Route>,

    /// A second port of its Service, beside the platform's, for callers that have a number built in.
    #[serde(rename = "extraServicePort")]
    #[schema(range = 1..)]
    #[score(with = ports::write_extra, back = ports::read_extra, path = "service.ports.*")]
    pub extra_service_port: Option<u16>,

    /// What the service needs. Each adds environment variables that start with its name in upper case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(length = ..=MAX_DEPENDENCIES, list_map_keys = [name])]
    #[score(
        with = dependencies::write,
        back = dependencies::read,
        path = "resources.*",
        path = "containers.main.variables"
    )]
    pub dependencies: Vec<Dependency>,

    /// Patches to the rendered objects, for what no field covers. They apply last, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(length = ..=16)]
    #[score(not_expressible = "Score knows nothing of Kubernetes objects")]
    pub overrides: Vec<Override>,
}

/// The service's one container.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct Container {
    /// The image, pinned by a tag or a digest.
    #[score(path = "containers.main.image")]
    pub image: Image,

    /// The port on which it serves.
    #[schema(range = 1..)]
    #[score(
        with = ports::write,
        back = ports::read,
        path = "service.ports.*",
        path = "containers.main.livenessProbe.httpGet.port",
        path = "containers.main.readinessProbe.httpGet.port"
    )]
    pub port: u16,

    /// Replaces the image's entry point.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(length = ..=32)]
    #[score(path = "containers.main.command")]
    pub command: Vec<Word>,

    /// Replaces the image's arguments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(length = ..=32)]
    #[score(path = "containers.main.args")]
    pub args: Vec<Word>,

    /// The path that answers readiness and liveness probes, unless they have their own.
    #[schema(default = "/healthz")]
    #[score(
        with = probes::write_path,
        back = probes::read_path,
        path = "containers.main.livenessProbe.httpGet",
        path = "containers.main.readinessProbe.httpGet"
    )]
    pub health_path: UrlPath,

    /// How to tell that it must be restarted; by `healthPath` when absent.
    #[score(
        with = probes::write_liveness,
        back = probes::read_liveness,
        path = "containers.main.livenessProbe"
    )]
    pub liveness: Option<Probe>,

    /// How to tell that it can take requests; by `healthPath` when absent.
    #[score(
        with = probes::write_readiness,
        back = probes::read_readiness,
        path = "containers.main.readinessProbe"
    )]
    pub readiness: Option<Probe>,

    /// Environment variables, besides those that dependencies add.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(length = ..=64, list_map_keys = [name])]
    #[score(path = "containers.main.variables")]
    pub env: Vec<EnvVar>,
}

/// A check of the container's health.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Probe {
    /// A GET on its port must succeed.
    Http {
        /// What to get.
        path: UrlPath,

        /// The headers to send.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[schema(length = ..=4)]
        headers: Vec<Header>,
    },
    /// Its port must take a connection.
    Tcp,
    /// The gRPC health service on its port must answer `SERVING`.
    Grpc,
    /// A command in the container must succeed.
    Exec {
        /// The program and its arguments.
        #[schema(length = 1..=8)]
        command: Vec<Word>,
    },
    /// Nothing is checked.
    None,
}

impl Probe {
    /// The probe that a `healthPath` stands for.
    pub fn get(path: UrlPath) -> Self {
        let headers = Vec::new();
        Self::Http { path, headers }
    }
}

/// A header of an HTTP request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Header {
    /// Its name.
    #[schema(length = ..=64, pattern = "^[-A-Za-z0-9]+$", example = "Accept")]
    pub name: String,

    /// Its value.
    #[schema(length = 1..=256)]
    pub value: String,
}

/// An environment variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct EnvVar {
    /// Its name.
    #[schema(length = ..=128, pattern = ENV, example = "LOG_LEVEL")]
    pub name: String,

    /// Its value.
    #[schema(default = "")]
    pub value: EnvValue,
}

/// A fixed number of replicas, or a range for the autoscaler.
// No field has a default in the schema: a stored one would trip these rules on a later edit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(example = Scaling { replicas: Some(2), ..Scaling::default() })]
#[rule(
    "has(self.replicas) != (has(self.min) || has(self.max))",
    message = "set either replicas or min and max, not both"
)]
#[rule("has(self.min) == has(self.max)", message = "min and max go together")]
#[rule(
    "!has(self.min) || !has(self.max) || self.min <= self.max",
    message = "min must not be greater than max"
)]
#[rule(
    "!has(self.targetCPUUtilization) || has(self.max)",
    message = "targetCPUUtilization needs min and max"
)]
pub struct Scaling {
    /// A fixed number of replicas.
    #[schema(range = 1..=50)]
    pub replicas: Option<u8>,

    /// The fewest replicas that the autoscaler keeps.
    #[schema(range = 1..=50)]
    pub min: Option<u8>,

    /// The most replicas that the autoscaler starts.
    #[schema(range = 1..=50)]
    pub max: Option<u8>,

    /// The percentage of requested CPU that the autoscaler aims for. 70 when absent.
    #[serde(rename = "targetCPUUtilization")]
    #[schema(range = 10..=95)]
    pub target_cpu_utilization: Option<u8>,
}

/// Something that the service needs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[rule(
    "self.type == 'workload' || self.name.size() <= 20",
    message = "a postgres or redis name has at most 20 characters"
)]
pub struct Dependency {
    /// A name of your choice; for a `workload`, the name of the one that is called.
    pub name: Name,

    /// What it is.
    pub r#type: DependencyType,
}

/// The things that a service can need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "lowercase")]
pub enum DependencyType {
    /// A database of its own, for development: the data dies with the pod. Sets `_HOST`, `_PORT`,
    /// `_NAME`, `_USER` and `_PASSWORD`.
    Postgres,
    /// A cache of its own, without a password. Sets `_URL`.
    Redis,
    /// Another Workload in the namespace, which then admits this one's calls. Sets `_URL`.
    Workload,
}

/// A patch to one rendered object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
pub struct Override {
    /// The kind of the object, which has the Workload's name.
    pub kind: OverrideKind,

    /// A JSON merge patch: `null` deletes, and a list is replaced whole. It may set labels,
    /// annotations, and the fields that the platform lists as harmless to others.
    pub patch: serde_json::Map<String, serde_json::Value>,
}

/// The kinds that an override can patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum OverrideKind {
    /// The identity of the pods.
    ServiceAccount,
    /// The address inside the cluster.
    Service,
    /// The pods.
    Deployment,
    /// Rendered when `scaling.min` is set.
    HorizontalPodAutoscaler,
    /// Rendered for two replicas or more.
    PodDisruptionBudget,
    /// Who may connect.
    NetworkPolicy,
    /// Rendered when `route` is set.
    #[serde(rename = "HTTPRoute")]
    HttpRoute,
}
