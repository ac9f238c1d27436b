//! Crossplane compositions as pure, typed functions.
//!
//! A composition takes [`Inputs`] (the composite, what is observed, and what it refers to) and
//! returns what is [`Desired`]. A [`Function`] holds one for each kind, and adds what every
//! composition needs: it deletes nothing by omission, renders back what must not change, tells
//! readiness, sets the kind's condition, and writes the connection Secret.
//!
//! A [`Simulation`] runs a function round by round without a cluster. With the feature `server`,
//! the module `server` serves it to Crossplane.
//!
//! ```
//! use kindsmith::{Resource, Schema};
//! use kindsmith_compose::{Composed, Desired, Function, Inputs, Outcome, Simulation};
//! use serde::{Deserialize, Serialize};
//! use serde_json::json;
//!
//! /// Holds messages.
//! #[derive(Serialize, Deserialize, Schema, Resource)]
//! #[resource(group = "example.com", version = "v1", kind = "Queue", plural = "queues")]
//! #[resource(xrd(function = "function-queues"))]
//! #[resource(condition("QueueReady", reasons = Reason, ready = Reason::Available))]
//! struct QueueSpec {
//!     region: String,
//! }
//!
//! #[derive(Serialize, Schema)]
//! enum Reason {
//!     Available,
//!     Creating,
//! }
//!
//! fn queue(inputs: &mut Inputs<QueueSpec>) -> Outcome<QueueSpec, Reason> {
//!     let is_ready = inputs.observed("queue").is_some_and(|queue| queue.is_ready());
//!     let mut desired = Desired::new(if is_ready { Reason::Available } else { Reason::Creating });
//!
//!     let settings = json!({ "region": inputs.spec().region });
//!     let queue = Composed::managed("sqs.aws.m.upbound.io/v1beta1", "Queue", settings);
//!     desired.add("queue", queue.named(inputs.name()).fixed("/spec/forProvider/region"));
//!     Ok(desired)
//! }
//!
//! let function = Function::new().compose(queue);
//! let orders = json!({
//!     "apiVersion": "example.com/v1",
//!     "kind": "Queue",
//!     "metadata": { "name": "orders" },
//!     "spec": { "region": "eu-west-1" },
//! });
//! let mut cluster = Simulation::new(&function);
//! cluster.apply(orders.clone());
//! cluster.settle(|resource| {
//!     resource["status"] = json!({ "conditions": [{ "type": "Ready", "status": "True" }] });
//! })?;
//! let condition = cluster.report(&orders).and_then(|report| report.condition.as_ref());
//! assert_eq!(condition.unwrap().reason, "Available");
//! # Ok::<(), kindsmith_compose::Error>(())
//! ```

mod applied;
mod composed;
mod contract;
mod desired;
mod error;
mod function;
mod inputs;
mod observed;
mod policies;
mod reconcile;
#[cfg(feature = "server")]
pub mod server;
mod simulation;

pub use self::composed::Composed;
pub use self::desired::{Desired, Outcome, Stop};
pub use self::error::Error;
pub use self::function::{Function, OwnCondition};
pub use self::inputs::{Inputs, Referenced};
pub use self::observed::{Observed, ObservedCondition};
pub use self::simulation::{Report, Simulation};
