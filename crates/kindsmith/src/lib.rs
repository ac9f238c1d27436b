//! Declare Kubernetes APIs as annotated Rust structs.
//!
//! [`Schema`](macro@Schema) describes a type and [`Resource`](macro@Resource) makes it the `spec`
//! of a kind; their pages list every attribute. A [`Registry`] of kinds is what the generator
//! takes.
//!
//! ```
//! use kindsmith::{Object, Resource, Schema};
//! use serde::{Deserialize, Serialize};
//!
//! /// Shows a message.
//! #[derive(Serialize, Deserialize, Schema, Resource)]
//! #[resource(group = "example.com", version = "v1", kind = "Widget", plural = "widgets")]
//! struct WidgetSpec {
//!     /// How many copies show it.
//!     #[schema(range = 0..=10, default = 1)]
//!     replicas: i32,
//! }
//!
//! let widget: Object<WidgetSpec> =
//!     serde_json::from_str(r#"{"apiVersion": "example.com/v1", "kind": "Widget", "spec": {}}"#)?;
//! assert_eq!(widget.spec.replicas, 1);
//! # Ok::<(), serde_json::Error>(())
//! ```

// The well-known types use the derives, which name this crate.
extern crate self as kindsmith;

#[doc(hidden)]
#[path = "derive/mod.rs"]
pub mod __derive;
mod context;
pub mod convert;
pub mod diagnostic;
mod gates;
mod metadata;
pub mod model;
mod object;
pub mod operator;
mod registry;
mod resource;
mod schema;
pub mod score;
mod std_types;
mod types;
mod wire;

#[doc = include_str!("../reference/resource.md")]
pub use kindsmith_macros::Resource;
#[doc = include_str!("../reference/schema.md")]
pub use kindsmith_macros::Schema;

use self::__derive as derive;
pub use self::context::Context;
pub use self::metadata::ObjectMeta;
pub use self::object::Object;
pub use self::registry::{
    Api, Channel, ChannelKinds, Environment, NarrowedKinds, Registry, SettingsSchema,
};
pub use self::resource::{NoStatus, Resource, Scoped};
pub use self::schema::{Schema, schema_of};
pub use self::types::{
    Condition, ConditionStatus, Conditions, Duration, IntOrString, ParseError, Quantity, Time,
};
