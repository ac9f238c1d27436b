//! Workload: one HTTP service. This file holds what both versions share.

mod conversion;
mod dependency;
mod score;
pub mod v1alpha1;
pub mod v1beta1;

use kindsmith::{Conditions, Schema};
use serde::{Deserialize, Serialize};

const GROUP: &str = "platform.kindsmith.dev";

const LABEL: &str = "^[a-z]([-a-z0-9]*[a-z0-9])?$";
const ENV: &str = "^[A-Za-z_][A-Za-z0-9_]*$";
pub(crate) const HOST: &str = r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$";

const READY: &str = r#".status.conditions[?(@.type=="Ready")].status"#;

/// Short enough to leave room for a dependency's name behind it.
const NAME_MESSAGE: &str = "name must be a DNS label of at most 40 characters";

fn name_rule() -> String {
    format!("self.metadata.name.size() <= 40 && self.metadata.name.matches('{LABEL}')")
}

/// The name of a Workload or of a dependency.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(length = ..=40, pattern = LABEL)]
pub struct Name(pub String);

/// A container image, pinned by a tag or a digest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(length = ..=512, example = "registry.example.com/shop/orders:1.4.2")]
#[rule(
    "self.matches('^[^@ ]+@sha256:[a-f0-9]{64}$') || \
     self.matches('^([^/ ]+/)*[^/: ]+:[A-Za-z0-9_][A-Za-z0-9_.-]{0,127}$')",
    message = "image needs a tag or a digest"
)]
#[rule(
    "!self.endsWith(':latest')",
    message = "the latest tag is not allowed; pin a version"
)]
pub struct Image(pub String);

/// One word of a command line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(length = ..=1024)]
pub struct Word(pub String);

/// The value of an environment variable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(length = ..=4096)]
pub struct EnvValue(pub String);

/// The path of a URL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(length = ..=256)]
#[rule("self.startsWith('/')", message = "path must start with /")]
pub struct UrlPath(pub String);

/// How much CPU and memory each replica gets. The platform config holds the amounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "lowercase")]
pub enum Size {
    /// Enough for most services.
    Small,
    /// For a busy service, or one with a large runtime.
    Medium,
    /// For a service that holds much in memory.
    Large,
}

/// Where the service is reached from outside the cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Route {
    /// The host name that clients use.
    #[schema(length = ..=253, pattern = HOST, example = "shop.example.com")]
    pub host: String,

    /// Requests below this path go to the service.
    #[schema(default = "/")]
    #[rule(
        "self == '/' || !self.endsWith('/')",
        message = "path must not end with / (except /)"
    )]
    pub path: UrlPath,
}

/// What the controller last saw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct WorkloadStatus {
    /// The `metadata.generation` that this status describes.
    pub observed_generation: Option<i64>,

    /// How many pods there are.
    #[column]
    pub replicas: Option<i32>,

    /// How many of them are ready.
    pub ready_replicas: Option<i32>,

    /// `Rendered` says whether the objects were applied, and `Ready` whether the service is available.
    #[serde(default, skip_serializing_if = "Conditions::is_empty")]
    pub conditions: Conditions,
}
