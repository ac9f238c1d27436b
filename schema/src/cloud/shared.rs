//! What several cloud kinds have in common.

use kindsmith::Schema;
use serde::{Deserialize, Serialize};

pub(super) const GROUP: &str = "cloud.kindsmith.dev";
pub(super) const VERSION: &str = "v1alpha1";

/// The condition that each kind sets from the state of the real resource.
pub(super) const COMPONENT_READY: &str = "ComponentReady";

/// Crossplane limits a name to 63 characters, but would drop a pattern on it.
pub(super) const NAME_IS_A_LABEL: &str =
    "self.metadata.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')";
pub(super) const NAME_MESSAGE: &str = "name must be a DNS label";

const LABEL: &str = "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$";

/// The reasons that every kind has for `ComponentReady`, each under its own names.
pub trait Reason: Serialize {
    /// The real resource is usable.
    const READY: Self;
    /// It is being created or changed.
    const PROVISIONING: Self;
    /// It has failed.
    const FAILED: Self;
}

/// The further reason of a kind that refers to others.
pub trait ReferenceReason: Reason {
    /// An object that it refers to does not exist.
    const NOT_FOUND: Self;
}

/// Declares the closed list of reasons that one kind gives for `ComponentReady`.
macro_rules! reasons {
    ($name:ident: $ready:ident, $provisioning:ident, $failed:ident $(, $not_found:ident)?) => {
        /// Why `ComponentReady` has its status.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[derive(serde::Serialize, serde::Deserialize, kindsmith::Schema)]
        pub enum $name {
            /// The real resource exists and is usable.
            $ready,
            /// It is being created or changed; wait.
            $provisioning,
            /// It has failed; the condition's message says how.
            $failed,
            $(
                /// An object that it refers to is not in its namespace.
                $not_found,
            )?
        }

        impl $crate::cloud::Reason for $name {
            const READY: Self = Self::$ready;
            const PROVISIONING: Self = Self::$provisioning;
            const FAILED: Self = Self::$failed;
        }

        $(
            impl $crate::cloud::ReferenceReason for $name {
                const NOT_FOUND: Self = Self::$not_found;
            }
        )?
    };
}

pub(super) use reasons;

/// Another object in the same namespace and cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(immutable)]
pub struct Ref {
    /// Its name.
    #[schema(length = ..=63, pattern = LABEL)]
    pub name: String,
}

/// Where a resource is, and who owns it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[rule(
    "self.management != 'ObserveOnly' || has(self.externalName)",
    message = "ObserveOnly needs externalName"
)]
pub struct Ownership {
    /// The cloud project and credentials to use.
    #[schema(default = ProviderConfig::Default, immutable)]
    pub provider_config: ProviderConfig,

    /// Its name in the cloud; derived from the namespace and name when absent. Naming a resource that
    /// exists adopts it, and writes this spec onto it.
    #[schema(length = 1..=253, immutable)]
    pub external_name: Option<String>,

    /// Whether this object owns the resource. A resource has one owner.
    #[schema(default = Management::Managed)]
    pub management: Management,
}

/// The cloud projects and their credentials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "lowercase")]
pub enum ProviderConfig {
    /// The environment's own project.
    Default,
    /// The project that all environments share.
    Shared,
    /// The production project, which only production clusters can reach.
    Prod,
}

/// Whether an object owns its resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum Management {
    /// You own it: it is created, and kept as the spec says.
    Managed,
    /// Another team owns it, and you only need to refer to it. Nothing is changed.
    ObserveOnly,
}

/// What deleting an object does in the cloud.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[contract(deletion)]
pub enum OnDelete {
    /// What it made stays.
    Orphan,
    /// What it made is deleted with it.
    Delete,
}

/// Where data is kept. It cannot move later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(default = Location::Eu, immutable)]
pub enum Location {
    /// Several regions in the European Union.
    #[serde(rename = "EU")]
    Eu,
    /// Several regions in the United States.
    #[serde(rename = "US")]
    Us,
    /// Belgium alone, which costs less.
    #[serde(rename = "europe-west1")]
    EuropeWest1,
    /// Iowa alone, which costs less.
    #[serde(rename = "us-central1")]
    UsCentral1,
}

/// Where a kind with outputs puts them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct Connection {
    /// The Secret in this namespace that gets the outputs; `<name>-conn` when absent.
    #[schema(length = ..=63, pattern = "^[a-z][a-z0-9-]*-conn$", example = "uploads-conn")]
    #[contract(secret_name = "<name>-conn")]
    pub connection_secret_name: Option<String>,
}

/// What was found in the cloud. `Synced=True` alone does not mean that the cloud has a change: the
/// provider may need about two more minutes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct CloudStatus {
    /// Each cloud resource behind this object.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(length = ..=64)]
    pub resources: Vec<Observed>,

    /// Whether there are resources, and each is verified.
    #[column(name = "VERIFIED")]
    #[contract(health)]
    pub all_verified: Option<bool>,

    /// The `metadata.generation` that this status and `ComponentReady` were found for.
    pub observed_generation: Option<i64>,
}

/// One cloud resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct Observed {
    /// Its kind.
    #[schema(length = ..=253)]
    pub kind: String,

    /// Its name in the cloud.
    #[schema(length = ..=1024)]
    pub name: String,

    /// The project that it is in.
    #[schema(length = ..=253)]
    pub project: Option<String>,

    /// Whether it was observed, under the intended name, in the intended project.
    #[schema(default = false)]
    pub verified: bool,
}
