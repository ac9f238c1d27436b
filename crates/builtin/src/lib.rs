//! The API server's verdict on Kubernetes' built-in kinds, offline and in the server's words.
//!
//! Every kind is decoded strictly and has its metadata checked. Workloads, Services and other
//! common kinds are also held to the server's rules. A check that depends on a cluster is left out,
//! so a valid object may still be refused there.
//!
//! ```
//! use kindsmith_builtin::BuiltinValidator;
//! use serde_json::json;
//!
//! let service = json!({
//!     "apiVersion": "v1",
//!     "kind": "Service",
//!     "metadata": { "name": "web" },
//!     "spec": { "ports": [{ "port": 80800 }] },
//! });
//! assert!(BuiltinValidator::covers(&service));
//!
//! let verdict = BuiltinValidator::new("1.33..1.37".parse()?).create(&service);
//! assert_eq!(
//!     verdict.diagnostics()[0].to_string(),
//!     "spec.ports[0].port: Invalid value: 80800: must be between 1 and 65535, inclusive",
//! );
//! # Ok::<(), kindsmith_validate::KubernetesError>(())
//! ```

mod addresses;
mod amount;
mod bytes;
mod decode;
mod definitions;
mod demands;
mod field;
mod go_types;
mod judge;
mod rules;
mod schedule;
mod serving;
mod shown;
mod syntax;

use kindsmith::diagnostic::Path;
use kindsmith_validate::{Kubernetes, Verdict};
use serde_json::Value;

#[doc(hidden)]
pub use self::definitions::{EXAMPLES, definitions, scope};
use self::judge::Old;

/// Judges objects of built-in kinds as some releases of the API server would.
///
/// A [`Verdict`]'s object has no unknown or null fields. It lacks the server's defaults.
#[derive(Clone, Copy, Debug)]
pub struct BuiltinValidator {
    kubernetes: Kubernetes,
}

impl BuiltinValidator {
    /// A validator for which an object is valid if each release of `kubernetes` takes it.
    pub fn new(kubernetes: Kubernetes) -> Self {
        Self { kubernetes }
    }

    /// Whether `object` is for this validator: it is of a built-in kind, a removed one or a misspelt
    /// one.
    pub fn covers(object: &Value) -> bool {
        serving::covers(object)
    }

    /// Judges creating `object`.
    pub fn create(&self, object: &Value) -> Verdict {
        self.kubernetes
            .judge(|release| judge::judge(object, None, release))
    }

    /// Judges replacing `old` with `object`.
    ///
    /// `old` is what a cluster holds, or the manifest that was applied before. A fault that it has
    /// too is only a warning, since the server lets many of those stay.
    pub fn update(&self, object: &Value, old: &Value) -> Verdict {
        self.update_with_unknowns(object, old, &[])
    }

    /// The same, where the values at the `unknown` places of either are still to be filled in.
    #[doc(hidden)]
    pub fn update_with_unknowns(&self, object: &Value, old: &Value, unknown: &[&Path]) -> Verdict {
        let old = Old {
            object: old,
            unknown,
        };
        self.kubernetes
            .judge(|release| judge::judge(object, Some(old), release))
    }
}
