//! Workloads in, Kubernetes objects out.
//!
//! [`admit`] gives the API server's verdict, from the types in `schema`, and [`to_hub`] converts
//! what it admits. A [`Translator`] expands that into [`Manifest`]s, and makes the checks that no
//! schema can.

mod accessors;
pub mod config;
pub mod diff;
mod manifest;
mod overrides;
mod read;
mod rendered;
pub mod score;
mod translate;

pub use platform_schema::workload::v1beta1::Workload;

pub use self::accessors::calls;
pub use self::manifest::{Kind, Manifest, label};
pub use self::read::{admit, as_written, catalog, definition, to_hub};
pub use self::rendered::check_rendered;
pub use self::translate::{PasswordKey, Rendering, Translator};
