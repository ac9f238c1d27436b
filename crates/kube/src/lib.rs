//! Controllers and webhooks, on [kube], for any kind that is declared with kindsmith.
//!
//! - [`KubeObject`] works wherever a `#[derive(CustomResource)]` type does. A controller that
//!   watches it as [`Stored`] goes on when one object does not fit its type.
//! - [`StatusWriter`] turns the result of a reconcile into `Ready`, and an [`Observation`] becomes
//!   any other condition.
//! - [`Client`] reads and writes plain [`Object`](kindsmith::Object)s.
//! - [`webhook`] serves conversion and admission.
//! - [`migrate_storage`] rewrites stored objects, so that an old version can be removed.
//!
//! The default feature `v1_34` picks the Kubernetes version of `k8s-openapi`, which kube needs. To
//! pick another, turn it off.

mod client;
mod conditions;
mod error;
mod migrate;
mod object;
mod raw;
mod size;
mod status;
mod stored;
mod tls;
mod watch;
pub mod webhook;

pub use {k8s_openapi, kube};

pub use self::client::{Client, api_resource};
pub use self::conditions::Observation;
#[expect(deprecated, reason = "released programs import it from here")]
pub use self::conditions::condition;
pub use self::error::Error;
pub use self::migrate::{Migration, MigrationError, migrate_storage};
pub use self::object::KubeObject;
pub use self::status::{Readiness, StatusWriter};
pub use self::stored::{Stored, Unreadable};
pub use self::tls::install_crypto_provider;
pub use self::watch::Event;
