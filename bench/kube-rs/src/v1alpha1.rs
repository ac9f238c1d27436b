//! The older version of Workload.

use std::collections::BTreeMap;

use kube::{CustomResource, KubeSchema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{LABEL, Route, Size, WorkloadStatus};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, KubeSchema, CustomResource)]
#[kube(
    group = "platform.kindsmith.dev",
    version = "v1alpha1",
    kind = "Workload",
    namespaced
)]
#[kube(
    status = "WorkloadStatus",
    validation = "self.metadata.name.size() <= 40"
)]
#[x_kube(validation = "!has(self.database) || !has(self.calls) || !('db' in self.calls)")]
#[serde(rename_all = "camelCase")]
pub(crate) struct WorkloadSpec {
    #[schemars(length(max = 63), pattern(LABEL))]
    team: String,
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
    #[x_kube(validation = "self.all(k, k.size() <= 128)")]
    env: Option<BTreeMap<String, String>>,
    size: Option<Size>,
    #[schemars(range(min = 1, max = 50))]
    replicas: Option<u8>,
    public: Option<Route>,
    database: Option<Database>,
    #[schemars(length(max = 16), inner(length(max = 40), pattern(LABEL)))]
    calls: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Database {
    Postgres,
}
