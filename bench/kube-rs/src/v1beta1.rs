//! The stored version of Workload.

use kube::{CustomResource, KubeSchema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{LABEL, Route, Size, WorkloadStatus};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, KubeSchema, CustomResource)]
#[kube(
    group = "platform.kindsmith.dev",
    version = "v1beta1",
    kind = "Workload",
    namespaced
)]
#[kube(
    status = "WorkloadStatus",
    validation = "self.metadata.name.size() <= 40"
)]
pub(crate) struct WorkloadSpec {
    #[schemars(length(max = 63), pattern(LABEL))]
    owner: String,
    container: Container,
    size: Option<Size>,
    scaling: Option<Scaling>,
    route: Option<Route>,
    #[serde(rename = "extraServicePort")]
    #[schemars(range(min = 1))]
    extra_service_port: Option<u16>,
    #[schemars(length(max = 16))]
    dependencies: Option<Vec<Dependency>>,
    #[schemars(length(max = 16))]
    overrides: Option<Vec<Override>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, KubeSchema)]
#[serde(rename_all = "camelCase")]
struct Container {
    #[schemars(length(max = 512))]
    #[x_kube(validation = "!self.endsWith(':latest')")]
    image: String,
    #[schemars(range(min = 1))]
    port: u16,
    #[schemars(length(max = 32), inner(length(max = 1024)))]
    command: Option<Vec<String>>,
    #[schemars(length(max = 32), inner(length(max = 1024)))]
    args: Option<Vec<String>>,
    #[x_kube(validation = "self.startsWith('/')")]
    health_path: Option<String>,
    liveness: Option<Probe>,
    readiness: Option<Probe>,
    #[schemars(length(max = 64))]
    env: Option<Vec<EnvVar>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, KubeSchema)]
#[x_kube(validation = "has(self.path) == (self.type == 'http')")]
#[x_kube(validation = "has(self.command) == (self.type == 'exec')")]
struct Probe {
    r#type: ProbeType,
    #[x_kube(validation = "self.startsWith('/')")]
    path: Option<String>,
    #[schemars(length(max = 4))]
    headers: Option<Vec<Header>>,
    #[schemars(length(min = 1, max = 8), inner(length(max = 1024)))]
    command: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ProbeType {
    Http,
    Tcp,
    Grpc,
    Exec,
    None,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Header {
    #[schemars(length(max = 64), pattern("^[-A-Za-z0-9]+$"))]
    name: String,
    #[schemars(length(min = 1, max = 256))]
    value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
struct EnvVar {
    #[schemars(length(max = 128), pattern("^[A-Za-z_][A-Za-z0-9_]*$"))]
    name: String,
    #[schemars(length(max = 4096))]
    value: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, KubeSchema)]
#[x_kube(validation = "has(self.replicas) != (has(self.min) || has(self.max))")]
#[x_kube(validation = "has(self.min) == has(self.max)")]
#[x_kube(validation = "!has(self.min) || !has(self.max) || self.min <= self.max")]
#[x_kube(validation = "!has(self.targetCPUUtilization) || has(self.max)")]
struct Scaling {
    #[schemars(range(min = 1, max = 50))]
    replicas: Option<u8>,
    #[schemars(range(min = 1, max = 50))]
    min: Option<u8>,
    #[schemars(range(min = 1, max = 50))]
    max: Option<u8>,
    #[serde(rename = "targetCPUUtilization")]
    #[schemars(range(min = 10, max = 95))]
    target_cpu_utilization: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, KubeSchema)]
#[x_kube(validation = "self.type == 'workload' || self.name.size() <= 20")]
struct Dependency {
    #[schemars(length(max = 40), pattern(LABEL))]
    name: String,
    r#type: DependencyType,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum DependencyType {
    Postgres,
    Redis,
    Workload,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Override {
    kind: OverrideKind,
    patch: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
enum OverrideKind {
    ServiceAccount,
    Service,
    Deployment,
    HorizontalPodAutoscaler,
    PodDisruptionBudget,
    NetworkPolicy,
    #[serde(rename = "HTTPRoute")]
    HttpRoute,
}
