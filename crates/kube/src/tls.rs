//! The provider of cryptography that rustls uses.

use tokio_rustls::rustls::crypto::{CryptoProvider, ring};

/// Makes ring the default provider of rustls, unless the program has chosen one.
///
/// Call it before making a kube client. That panics if a dependency, such as Crossplane's SDK, has
/// turned on a second provider and none was chosen.
pub fn install_crypto_provider() {
    // It fails only if there is one already.
    let _ = provider().install_default();
}

#[allow(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but builds in a fraction of the time"
)]
pub(crate) fn provider() -> CryptoProvider {
    ring::default_provider()
}
