//! Why a request failed.

use kube::api::ObjectMeta;
use kube::runtime::watcher;

/// Why a request failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server refused it, or could not be reached.
    #[error(transparent)]
    Request(#[from] kube::Error),
    /// A watch was interrupted. Its stream goes on, after a pause.
    #[error(transparent)]
    Watch(#[from] watcher::Error),
    /// An object does not fit the Rust type, as when the cluster has another version of the CRD.
    #[error(
        "the object {name:?}{} does not fit its Rust type: {source}",
        in_namespace(namespace.as_deref())
    )]
    #[non_exhaustive]
    Mismatch {
        /// The object's name.
        name: String,
        /// The object's namespace.
        namespace: Option<String>,
        /// What does not fit.
        source: serde_json::Error,
    },
    /// `Ready` cannot be reported, since the kind's status has no place for it.
    #[error("the status of {kind} has no conditions; add the field `conditions: Conditions`")]
    #[non_exhaustive]
    NoConditions {
        /// The kind.
        kind: &'static str,
    },
}

impl Error {
    pub(crate) fn mismatch(metadata: &ObjectMeta) -> impl Fn(serde_json::Error) -> Self {
        |source| Self::Mismatch {
            name: metadata.name.clone().unwrap_or_default(),
            namespace: metadata.namespace.clone(),
            source,
        }
    }
}

fn in_namespace(namespace: Option<&str>) -> String {
    namespace.map_or_else(String::new, |name| format!(" in the namespace {name:?}"))
}
