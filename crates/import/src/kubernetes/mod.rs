//! Kubernetes' own types inside a definition: which they are, and what using k8s-openapi's changes.

mod changes;
mod k8s_openapi;
mod outline;
mod recognize;
mod resemblance;

pub use self::changes::CoreTypeChanges;
pub(crate) use self::changes::{Difference, Effect};
pub use self::k8s_openapi::{K8S_OPENAPI_RELEASES, K8S_OPENAPI_VERSION};
pub(crate) use self::k8s_openapi::{RustModule, can_replace, closest_release};
pub use self::recognize::mark_core_types;
