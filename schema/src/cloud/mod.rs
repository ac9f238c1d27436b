//! The cloud kinds: Crossplane composite resources whose schemas are the platform's policy.
//!
//! The kinds of [`resources`] create something and never touch its IAM. Those of [`grants`] add one
//! Identity to one target, and nothing else.

pub mod alert;
pub mod config;
pub mod databases;
pub mod grants;
pub mod resources;
pub mod roles;
mod shared;

use kindsmith::{Environment, Registry};

pub use self::shared::{
    CloudStatus, Connection, Location, Management, Observed, OnDelete, Ownership, ProviderConfig,
    Reason, Ref, ReferenceReason,
};

/// The name of the Crossplane function that composes every cloud kind.
pub const FUNCTION: &str = "function-platform";

/// Adds the cloud kinds, and the environments that they run in.
pub fn register(registry: Registry) -> Registry {
    registry
        .resource::<resources::IdentitySpec>()
        .resource::<resources::BucketSpec>()
        .resource::<resources::TopicSpec>()
        .resource::<resources::SubscriptionSpec>()
        .resource::<resources::DatasetSpec>()
        .resource::<resources::SecretBundleSpec>()
        .resource::<grants::ProjectGrantSpec>()
        .resource::<grants::BucketGrantSpec>()
        .resource::<grants::TopicGrantSpec>()
        .resource::<grants::DatasetGrantSpec>()
        .resource::<grants::DatabaseGrantSpec>()
        .resource::<alert::AlertSpec>()
        .resource::<databases::PostgreSqlSpec>()
        .resource::<databases::RedisSpec>()
        .environment(away_from_production("dev"))
        .environment(away_from_production("staging"))
        .environment(Environment::new("prod"))
}

fn away_from_production(name: &'static str) -> Environment {
    Environment::new(name)
        .without("spec.providerConfig", [ProviderConfig::Prod])
        .without("ProjectGrant.spec.project", [grants::Project::ProdData])
}
