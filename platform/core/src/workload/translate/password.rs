//! Passwords that need no storage: each is derived from one key and its database's identity.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use hmac::{Hmac, Mac};
use sha2::Sha256;

/// As many bytes as make 24 characters of base64.
const PASSWORD_BYTES: usize = 18;

/// The secret that database passwords are derived from. The default is public, and for development.
#[derive(Clone, PartialEq, Eq)]
pub struct PasswordKey(Vec<u8>);

impl PasswordKey {
    /// A key of any length.
    pub fn new(key: impl Into<Vec<u8>>) -> Self {
        Self(key.into())
    }

    pub(super) fn password(&self, namespace: &str, workload: &str, dependency: &str) -> String {
        let digest = Hmac::<Sha256>::new_from_slice(&self.0)
            .expect("HMAC takes a key of any length")
            .chain_update(format!("{namespace}/{workload}/{dependency}"))
            .finalize();
        URL_SAFE.encode(&digest.into_bytes()[..PASSWORD_BYTES])
    }
}

impl Default for PasswordKey {
    fn default() -> Self {
        Self::new("kindsmith-dev-key")
    }
}

impl fmt::Debug for PasswordKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PasswordKey").finish_non_exhaustive()
    }
}
