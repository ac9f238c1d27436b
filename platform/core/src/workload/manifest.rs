//! A rendered object, its kinds and its labels.

use std::fmt;

use platform_schema::workload::v1beta1::OverrideKind;
use serde::{Serialize, Serializer};
use serde_json::Value;

/// The labels that the platform sets.
pub mod label {
    /// The object's own name. Selectors use no other label.
    pub const NAME: &str = "app.kubernetes.io/name";
    /// Always [`MANAGER`].
    pub const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
    /// What a dependency's objects are for.
    pub(crate) const COMPONENT: &str = "app.kubernetes.io/component";
    /// The team that owns the Workload.
    pub(crate) const OWNER: &str = "platform.kindsmith.dev/owner";
    /// The Workload that the object was rendered for.
    pub const WORKLOAD: &str = "platform.kindsmith.dev/workload";

    /// The value of [`MANAGED_BY`].
    pub const MANAGER: &str = "kindsmith";

    pub(crate) const ALL: [&str; 5] = [NAME, MANAGED_BY, COMPONENT, OWNER, WORKLOAD];
}

/// One rendered object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    /// Its kind.
    pub kind: Kind,
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// The whole object, with sorted keys.
    pub body: Value,
}

/// `Kind/name`.
impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind, self.name)
    }
}

impl Serialize for Manifest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.body.serialize(serializer)
    }
}

/// The kinds that the translator renders, in the order in which they can be applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "each is the Kubernetes kind of its name")]
pub enum Kind {
    ServiceAccount,
    Secret,
    Service,
    StatefulSet,
    Deployment,
    HorizontalPodAutoscaler,
    PodDisruptionBudget,
    NetworkPolicy,
    HttpRoute,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 9] = [
        Self::ServiceAccount,
        Self::Secret,
        Self::Service,
        Self::StatefulSet,
        Self::Deployment,
        Self::HorizontalPodAutoscaler,
        Self::PodDisruptionBudget,
        Self::NetworkPolicy,
        Self::HttpRoute,
    ];

    /// Its `apiVersion`.
    pub fn api_version(self) -> &'static str {
        match self {
            Self::ServiceAccount | Self::Secret | Self::Service => "v1",
            Self::StatefulSet | Self::Deployment => "apps/v1",
            Self::HorizontalPodAutoscaler => "autoscaling/v2",
            Self::PodDisruptionBudget => "policy/v1",
            Self::NetworkPolicy => "networking.k8s.io/v1",
            Self::HttpRoute => "gateway.networking.k8s.io/v1",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::HttpRoute => f.write_str("HTTPRoute"),
            other => fmt::Debug::fmt(other, f),
        }
    }
}

impl From<OverrideKind> for Kind {
    fn from(kind: OverrideKind) -> Self {
        match kind {
            OverrideKind::ServiceAccount => Self::ServiceAccount,
            OverrideKind::Service => Self::Service,
            OverrideKind::Deployment => Self::Deployment,
            OverrideKind::HorizontalPodAutoscaler => Self::HorizontalPodAutoscaler,
            OverrideKind::PodDisruptionBudget => Self::PodDisruptionBudget,
            OverrideKind::NetworkPolicy => Self::NetworkPolicy,
            OverrideKind::HttpRoute => Self::HttpRoute,
        }
    }
}
