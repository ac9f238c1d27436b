//! The verdict of kube-apiserver on a custom resource, offline and in the server's words. It is
//! that of 1.34, unless a [`Kubernetes`] names other releases.
//!
//! Build a [`Validator`] once, from a CRD or from a Rust type, and share it between threads. A
//! [`Catalog`] holds one for each of many kinds; a [`ValueValidator`] takes values that are no
//! resource.
//!
//! ```
//! use kindsmith::{Object, Resource, Schema};
//! use kindsmith_validate::Validator;
//! use serde::{Deserialize, Serialize};
//!
//! /// Shows a message.
//! #[derive(Debug, Serialize, Deserialize, Schema, Resource)]
//! #[resource(group = "example.com", version = "v1", kind = "Widget", plural = "widgets")]
//! struct WidgetSpec {
//!     /// How many copies show it.
//!     #[schema(range = 0..=10, default = 1)]
//!     replicas: i32,
//! }
//!
//! let validator = Validator::of::<WidgetSpec>()?;
//! let head = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}";
//!
//! let verdict = validator.read("a.yaml", format!("{head}\nspec: {{}}"));
//! let widget: Object<WidgetSpec> = verdict.decode()?;
//! assert_eq!(widget.spec.replicas, 1);
//!
//! let verdict = validator.read("a.yaml", format!("{head}\nspec: {{replica: 2}}"));
//! assert_eq!(
//!     verdict.decode::<Object<WidgetSpec>>().unwrap_err().to_string(),
//!     r#"a.yaml:4:8: spec.replica: unknown field "spec.replica" (did you mean `replicas`?)"#,
//! );
//! # Ok::<(), kindsmith_validate::Refusal>(())
//! ```

mod by_kind;
mod catalog;
#[allow(missing_docs, reason = "public only through `internal`")]
mod cause;
pub mod compat;
#[doc(hidden)]
#[allow(missing_docs, reason = "it serves `kindsmith-test` alone")]
pub mod coverage;
pub mod definition;
mod edges;
mod field_path;
mod kubernetes;
#[allow(missing_docs, reason = "public only through `internal`")]
mod object;
mod place;
mod quoting;
mod sample;
mod schema;
#[allow(missing_docs, reason = "public only through `internal`")]
mod type_meta;
mod unknown;
mod validator;
mod value_validator;
mod verdict;
#[doc(hidden)]
pub mod versions;

pub use catalog::{Catalog, Lookup};
#[doc(hidden)]
pub use edges::edge_values;
pub use kindsmith_core_schemas::Release;
pub use kubernetes::{Kubernetes, KubernetesError};
#[doc(hidden)]
pub use object::{Target, internal};
#[doc(hidden)]
pub use place::Place;
pub use sample::sample;
#[doc(hidden)]
pub use sample::{sample_field, sample_manifest};
#[doc(hidden)]
pub use unknown::Unknowns;
pub use validator::Validator;
pub use value_validator::ValueValidator;
pub use verdict::{Refusal, Verdict};
