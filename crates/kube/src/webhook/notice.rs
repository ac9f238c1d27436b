//! What a running webhook tells its operator.

use std::{fmt, io};

use super::error::Error;

/// An event of a running [`Webhook`](super::Webhook). It prints as one line for a log.
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice {
    /// An object could not be converted, so its review was answered with this message.
    ConversionFailed(String),
    /// A request was not a review, or was too large or too slow, and got this message.
    RequestRefused(String),
    /// The certificate's files changed, and the new pair is in use.
    CertificateRenewed,
    /// The certificate's files changed and cannot be used, so the old pair stays in use.
    CertificateUnusable(Error),
    /// A connection could not be accepted.
    AcceptFailed(io::Error),
    /// Connections were still open at the end of the grace period of a shutdown.
    ShutdownTimedOut,
    /// Admission refused a write, with this message.
    WriteRefused(String),
}

/// The function that gets each [`Notice`].
pub(super) type Observer = dyn Fn(Notice) + Send + Sync;

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ConversionFailed(message) => f.write_str(message),
            Self::WriteRefused(message) => write!(f, "refused a write: {message}"),
            Self::RequestRefused(message) => write!(f, "refused a request: {message}"),
            Self::CertificateRenewed => f.write_str("loaded a renewed certificate"),
            Self::CertificateUnusable(error) => write!(f, "keeping the old certificate: {error}"),
            Self::AcceptFailed(error) => write!(f, "cannot accept a connection: {error}"),
            Self::ShutdownTimedOut => f.write_str("gave up waiting for open connections"),
        }
    }
}
