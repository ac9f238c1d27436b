//! The settings that a platform team gives the Workload translator and the compositions.

use kindsmith::{Quantity, Schema};
use serde::{Deserialize, Serialize};

use crate::cloud::config::CloudConfig;
use crate::workload::{HOST, Image, Size};

/// The domain that every resolver keeps on the local machine.
pub(crate) const LOCAL_DOMAIN: &str = "localhost";

/// How Workloads and the cloud kinds are rendered. A file needs only what differs from the defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(default, rename_all = "camelCase")]
pub struct PlatformConfig {
    /// What each size of Workload gets. A dependency is `small`.
    pub sizes: Sizes,

    /// The port of every Workload's Service.
    #[schema(range = 1..)]
    pub service_port: u16,

    /// The user and group that Workloads run as.
    #[schema(range = 1..)]
    pub run_as_user: i32,

    /// The Gateway that routes attach to.
    pub gateway: Gateway,

    /// The domain below which a Score file's `dns` resource gets its host name.
    #[schema(length = ..=148, pattern = HOST)]
    pub domain: String,

    /// What a `postgres` dependency runs.
    pub postgres: Server,

    /// What a `redis` dependency runs.
    pub redis: Server,

    /// What overrides may patch, besides what they always may. What is guarded stays so.
    #[schema(length = ..=256)]
    pub patchable: Vec<PatchableField>,

    /// Where the cloud kinds are made.
    pub cloud: CloudConfig,
}

/// A kind and the path of one of its fields. All that is below the field may be patched too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(length = ..=253, example = "Deployment.spec.template.spec.tolerations")]
#[schema(pattern = PATCHABLE_FIELD)]
pub struct PatchableField(pub String);

const PATCHABLE_FIELD: &str = concat!(
    "^(ServiceAccount|Service|Deployment|HorizontalPodAutoscaler|PodDisruptionBudget|",
    r"NetworkPolicy|HTTPRoute)(\.[A-Za-z0-9]+)+$"
);

impl Default for PlatformConfig {
    fn default() -> Self {
        Self {
            sizes: Sizes {
                small: Resources::new(100, 128, Quantity::mebibytes(256)),
                medium: Resources::new(250, 256, Quantity::mebibytes(512)),
                large: Resources::new(500, 512, Quantity::gibibytes(1)),
            },
            service_port: 80,
            run_as_user: 65532,
            gateway: Gateway {
                name: "platform".into(),
                namespace: "platform-gateway".into(),
                dataplane_namespace: "envoy-gateway-system".into(),
            },
            domain: LOCAL_DOMAIN.into(),
            postgres: Server {
                image: Image("postgres:17-alpine".into()),
                port: 5432,
                uid: 70,
            },
            redis: Server {
                image: Image("redis:8-alpine".into()),
                port: 6379,
                uid: 999,
            },
            patchable: Vec::new(),
            cloud: CloudConfig::default(),
        }
    }
}

/// The resources of each size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
pub struct Sizes {
    /// Of `small`.
    pub small: Resources,
    /// Of `medium`.
    pub medium: Resources,
    /// Of `large`.
    pub large: Resources,
}

impl Sizes {
    /// The resources of `size`.
    pub fn of(&self, size: Size) -> &Resources {
        match size {
            Size::Small => &self.small,
            Size::Medium => &self.medium,
            Size::Large => &self.large,
        }
    }
}

/// What one container gets. There is no CPU limit, since one only throttles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct Resources {
    /// The CPU reserved for it.
    pub cpu_request: Quantity,
    /// The memory reserved for it.
    pub memory_request: Quantity,
    /// The memory at which it is killed.
    pub memory_limit: Quantity,
}

impl Resources {
    pub(crate) fn new(millicores: u32, mebibytes: u32, memory_limit: Quantity) -> Self {
        Self {
            cpu_request: Quantity::millis(millicores),
            memory_request: Quantity::mebibytes(mebibytes),
            memory_limit,
        }
    }
}

const NAMESPACE: &str = "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$";

/// A Gateway API Gateway.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct Gateway {
    /// Its name.
    #[schema(length = 1..=253)]
    pub name: String,

    /// Its namespace.
    #[schema(length = ..=63, pattern = NAMESPACE)]
    pub namespace: String,

    /// The namespace of its proxies, which network policies let in.
    #[schema(length = ..=63, pattern = NAMESPACE)]
    pub dataplane_namespace: String,
}

/// The container of a dependency.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
pub struct Server {
    /// Its image.
    pub image: Image,

    /// The port that it listens on.
    #[schema(range = 1..)]
    pub port: u16,

    /// The user and group that it runs as.
    #[schema(range = 1..)]
    pub uid: i32,
}
