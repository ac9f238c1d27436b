//! A typed client and a conversion webhook for any kind that is declared with kindsmith.
//!
//! [`Client`] reads and writes [`Object`](kindsmith::Object)s through [kube], an [`Observation`]
//! becomes a condition of their status, and [`webhook`] serves the conversions of a
//! [`Registry`](kindsmith::Registry).
//!
//! The default feature `v1_34` picks the Kubernetes version of `k8s-openapi`, which kube needs. To
//! pick another, turn it off.

mod client;
mod conditions;
pub mod webhook;

pub use kube;

pub use self::client::{Client, Error, Event, api_resource};
pub use self::conditions::Observation;
#[expect(deprecated, reason = "released programs import it from here")]
pub use self::conditions::condition;
