//! Why a webhook cannot start.

use std::path::PathBuf;

use kindsmith::diagnostic::Diagnostic;

/// Why a [`Webhook`](super::Webhook) cannot start, or cannot use a renewed certificate.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The registry's types declare something that cannot work.
    #[error(transparent)]
    Declaration(Box<Diagnostic>),
    /// The certificate or its key is unreadable or malformed, or the two do not match.
    #[error("cannot use {}: {cause}", path.display())]
    #[non_exhaustive]
    Certificate {
        /// The file at fault.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A version is to be held to its hub's rules, but the registry does not have both.
    #[error("the registry must have {kind} {version} and its hub; add them with `resource`")]
    #[non_exhaustive]
    Unregistered {
        /// The kind.
        kind: &'static str,
        /// The old version.
        version: &'static str,
    },
}
