//! Workloads in, Kubernetes objects out.
//!
//! [`admit`] gives the API server's verdict, from the types in `schema`, and [`to_hub`] converts what
//! it admits. A [`Translator`] expands that into [`Manifest`]s, and makes the checks that no schema can.

pub mod config;
pub mod diff;
mod manifest;
mod overrides;
mod read;
pub mod score;
mod translate;

use kindsmith::diagnostic::Step;
pub use platform_schema::workload::v1beta1::Workload;
use serde_json::Value;

pub use self::manifest::{Kind, Manifest, label};
pub use self::read::{admit, as_written, catalog, definition, to_hub};
pub use self::translate::{PasswordKey, Rendering, Translator, calls};

/// The value that `steps` lead to.
fn at<'a>(root: &'a Value, steps: &[Step]) -> Option<&'a Value> {
    steps.iter().try_fold(root, |value, step| match step {
        Step::Key(key) => value.get(key),
        Step::Index(index) => value.get(index),
    })
}
