//! A write, as a validating or defaulting function sees it.

use std::fmt;

use k8s_openapi::api::authentication::v1::UserInfo;
use kindsmith::Resource;

use crate::object::KubeObject;

/// The circumstances of a write to an object of the kind `S`.
#[non_exhaustive]
pub struct Request<S: Resource> {
    /// The stored object, in an update. If that does not fit `S`, this is `None` and the author is
    /// warned, so that such an object can still be repaired.
    pub old: Option<KubeObject<S>>,
    /// The `apiVersion` that the client wrote. The server may have converted the object since.
    pub written_as: String,
    /// Who writes.
    pub user: UserInfo,
    /// Whether the write will not be stored.
    pub dry_run: bool,
}

impl<S: Resource> Request<S> {
    /// The creation of an object, for a test of a function.
    pub fn create() -> Self {
        Self {
            old: None,
            written_as: S::api_version(),
            user: UserInfo::default(),
            dry_run: false,
        }
    }

    /// An update of `old`, for a test of a function.
    pub fn update(old: KubeObject<S>) -> Self {
        Self {
            old: Some(old),
            ..Self::create()
        }
    }
}

impl<S: Resource<Status: fmt::Debug> + fmt::Debug> fmt::Debug for Request<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("old", &self.old)
            .field("written_as", &self.written_as)
            .field("user", &self.user)
            .field("dry_run", &self.dry_run)
            .finish()
    }
}
