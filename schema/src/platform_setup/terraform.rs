//! The infrastructure under a cluster.

use kindsmith::Schema;
use serde::{Deserialize, Serialize};

use super::TEXT;

/// The infrastructure that Terraform creates for a cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[rule(
    "self.provider == 'none' || \
     (has(self.projectId) && has(self.kubernetesVersion) && has(self.dns))",
    message = "projectId, kubernetesVersion, and dns are required \
               when terraform.provider is enabled"
)]
#[rule(
    "self.provider != 'stackit' || self.kubernetesType in ['ske', 'edge']",
    message = "stackit supports kubernetesType ske or edge"
)]
#[rule(
    "self.provider != 't-cloud-public' || self.kubernetesType == 'cce'",
    message = "t-cloud-public supports kubernetesType cce"
)]
#[rule(
    "oldSelf.provider == 'none' || self.provider == oldSelf.provider",
    message = "provider is immutable once a provider is set"
)]
#[rule(
    "oldSelf.provider == 'none' || !has(oldSelf.projectId) || \
     (has(self.projectId) && self.projectId == oldSelf.projectId)",
    message = "projectId is immutable once a provider is set"
)]
#[rule(
    "oldSelf.provider == 'none' || self.kubernetesType == oldSelf.kubernetesType",
    message = "kubernetesType is immutable once a provider is set"
)]
#[rule(no_downgrade(), message = "kubernetesVersion cannot be downgraded")]
pub struct Terraform {
    /// The cloud. It cannot change once it is other than `none`.
    #[schema(default = Provider::None)]
    pub provider: Provider,

    /// The project in that cloud.
    #[schema(length = TEXT)]
    pub project_id: Option<String>,

    /// The cloud's Kubernetes offering.
    #[schema(default = KubernetesType::Ske)]
    pub kubernetes_type: KubernetesType,

    /// The Kubernetes version, in quotes. Its major and minor number never fall.
    #[schema(length = 1..=16, pattern = r"^[0-9]\.[0-9]+(\.[0-9]+)?$", example = "1.34")]
    pub kubernetes_version: Option<String>,

    /// The DNS zone to create.
    pub dns: Option<Dns>,
}

/// Compares major and minor as numbers, so that 1.9 comes before 1.34.
fn no_downgrade() -> String {
    let number =
        |of: &str, position: usize| format!("int({of}.kubernetesVersion.split('.')[{position}])");
    let major = number("self", 0);
    let minor = number("self", 1);
    let old_major = number("oldSelf", 0);
    let old_minor = number("oldSelf", 1);
    format!(
        "oldSelf.provider == 'none' || \
         !has(self.kubernetesVersion) || !has(oldSelf.kubernetesVersion) || \
         {major} > {old_major} || ({major} == {old_major} && {minor} >= {old_minor})"
    )
}

/// The clouds that there are templates for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "kebab-case")]
pub enum Provider {
    /// No infrastructure is created; the same as no `terraform` block.
    None,
    /// STACKIT.
    Stackit,
    /// T Cloud Public.
    TCloudPublic,
}

/// The clouds' Kubernetes offerings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "lowercase")]
pub enum KubernetesType {
    /// STACKIT Kubernetes Engine.
    Ske,
    /// STACKIT Edge Cloud.
    Edge,
    /// The Cloud Container Engine of T Cloud Public.
    Cce,
}

/// A DNS zone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Dns {
    /// Its name.
    #[schema(length = TEXT, format = "hostname")]
    pub name: String,

    /// The address of whoever runs it.
    #[schema(length = TEXT, format = "email")]
    pub email: String,
}
