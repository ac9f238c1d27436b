//! The serving certificate, which is read again when its files change.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::error::Error;
use super::notice::{Notice, Observer};

pub(super) struct Certificate {
    files: Files,
    current: Mutex<Current>,
}

struct Files {
    chain: PathBuf,
    key: PathBuf,
}

/// The bytes of the two [`Files`].
#[derive(Clone, PartialEq)]
struct Contents {
    chain: Vec<u8>,
    key: Vec<u8>,
}

struct Current {
    /// What the files last held, usable or not. Contents are compared, since times can repeat.
    seen: Option<Contents>,
    acceptor: TlsAcceptor,
}

impl Certificate {
    pub(super) fn load(chain: PathBuf, key: PathBuf) -> Result<Self, Error> {
        let files = Files { chain, key };
        let contents = files.read()?;
        let current = Current {
            acceptor: files.parse(&contents)?,
            seen: Some(contents),
        };
        Ok(Self {
            files,
            current: Mutex::new(current),
        })
    }

    /// The TLS acceptor for the newest pair that was usable.
    pub(super) fn acceptor(&self, observer: &Observer) -> TlsAcceptor {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        let contents = self.files.read();
        if contents.as_ref().ok() != current.seen.as_ref() {
            current.seen = contents.as_ref().ok().cloned();
            match contents.and_then(|contents| self.files.parse(&contents)) {
                Ok(acceptor) => {
                    current.acceptor = acceptor;
                    observer(Notice::CertificateRenewed);
                }
                Err(error) => observer(Notice::CertificateUnusable(error)),
            }
        }
        current.acceptor.clone()
    }
}

impl Files {
    fn read(&self) -> Result<Contents, Error> {
        let read = |path| fs::read(path).map_err(|cause| unusable(path, cause));
        Ok(Contents {
            chain: read(&self.chain)?,
            key: read(&self.key)?,
        })
    }

    fn parse(&self, contents: &Contents) -> Result<TlsAcceptor, Error> {
        let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(&contents.chain).collect();
        let chain = chain.unwrap_or_default();
        if chain.is_empty() {
            return Err(unusable(&self.chain, "it holds no certificate in PEM form"));
        }
        let key = PrivateKeyDer::from_pem_slice(&contents.key)
            .map_err(|_| unusable(&self.key, "it holds no unencrypted private key in PEM form"))?;

        let provider = Arc::new(crate::tls::provider());
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .and_then(|config| config.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|cause| {
                unusable(
                    &self.key,
                    format_args!("with {}: {cause}", self.chain.display()),
                )
            })?;
        Ok(Arc::new(config).into())
    }
}

fn unusable(path: &Path, cause: impl Display) -> Error {
    Error::Certificate {
        path: path.to_owned(),
        cause: cause.to_string(),
    }
}
