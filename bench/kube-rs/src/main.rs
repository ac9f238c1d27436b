//! Prints the CRD of Workload as kube-rs derives it, in both versions.

mod v1alpha1;
mod v1beta1;

use std::error::Error;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::core::crd::merge_crds;
use kube::{CustomResourceExt, KubeSchema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const LABEL: &str = "^[a-z]([-a-z0-9]*[a-z0-9])?$";

fn main() -> Result<(), Box<dyn Error>> {
    let versions = vec![v1alpha1::Workload::crd(), v1beta1::Workload::crd()];
    print!(
        "{}",
        serde_yaml::to_string(&merge_crds(versions, "v1beta1")?)?
    );
    Ok(())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Size {
    Small,
    Medium,
    Large,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, KubeSchema)]
struct Route {
    #[schemars(length(max = 253), pattern("^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"))]
    host: String,
    #[schemars(length(max = 256))]
    #[x_kube(
        validation = "self.startsWith('/')",
        validation = "self == '/' || !self.endsWith('/')"
    )]
    path: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WorkloadStatus {
    observed_generation: Option<i64>,
    replicas: Option<i32>,
    ready_replicas: Option<i32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    conditions: Vec<Condition>,
}
