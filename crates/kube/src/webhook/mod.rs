//! The HTTPS server that converts objects for the API server.
//!
//! ```no_run
//! # async fn serve(registry: kindsmith::Registry) -> Result<(), Box<dyn std::error::Error>> {
//! use kindsmith_kube::webhook::Webhook;
//!
//! let webhook = Webhook::new(&registry, "tls.crt", "tls.key")?.on_notice(|it| eprintln!("{it}"));
//! let listener = tokio::net::TcpListener::bind("127.0.0.1:8443").await?;
//! webhook.serve(listener, std::future::pending()).await;
//! # Ok(()) }
//! ```

mod certificate;
mod http;
mod review;

use std::fmt;
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use kindsmith::Registry;
use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::Definition;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use self::certificate::Certificate;

/// Answers `GET` with 200 for as long as the server runs.
pub const HEALTH_PATH: &str = "/healthz";

/// The default cap on a request. A list of many objects is converted in one.
pub const DEFAULT_MAX_REQUEST_BYTES: usize = 32 << 20;

/// How long a client may take for its handshake, its headers, or its body.
const PATIENCE: Duration = Duration::from_secs(30);

/// How long requests may run on after a shutdown begins. A pod gets 30 s before it is killed.
const GRACE: Duration = Duration::from_secs(20);

/// The pause after a failed `accept`, which mostly means that no file descriptor is free.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Serves `apiextensions.k8s.io/v1` ConversionReviews for every kind of a [`Registry`]. It takes them at
/// any path but [`HEALTH_PATH`], so each CRD may name its own.
pub struct Webhook {
    kinds: Vec<Definition>,
    certificate: Certificate,
    max_request_bytes: usize,
    notify: Box<dyn Fn(&str) + Send + Sync>,
}

/// Why a [`Webhook`] cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The registry's types declare something that cannot work.
    #[error(transparent)]
    Declaration(Box<Diagnostic>),
    /// The certificate or its key is unreadable, malformed, or not of a pair.
    #[error("cannot use {}: {cause}", path.display())]
    #[non_exhaustive]
    Certificate {
        /// The file at fault.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

impl Webhook {
    /// A webhook with the PEM files of a certificate chain and its key. When they change, the next
    /// connection gets the new pair; while they are unusable, it gets the last good one.
    ///
    /// # Errors
    ///
    /// If the registry has an error, or the files cannot be used.
    pub fn new(
        registry: &Registry,
        certificate: impl Into<PathBuf>,
        key: impl Into<PathBuf>,
    ) -> Result<Self, Error> {
        let api = registry.build();
        if let Some(error) = api.diagnostics.into_iter().find(Diagnostic::is_error) {
            return Err(Error::Declaration(Box::new(error)));
        }
        Ok(Self {
            kinds: api.kinds,
            certificate: Certificate::load(certificate.into(), key.into())?,
            max_request_bytes: DEFAULT_MAX_REQUEST_BYTES,
            notify: Box::new(|_| {}),
        })
    }

    /// Sets the size above which a request gets 413.
    #[must_use]
    pub fn max_request_bytes(self, max_request_bytes: usize) -> Self {
        Self {
            max_request_bytes,
            ..self
        }
    }

    /// Calls `notify` with a line for the log after each failed conversion, refused request and
    /// change of the certificate.
    #[must_use]
    pub fn on_notice(self, notify: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self {
            notify: Box::new(notify),
            ..self
        }
    }

    /// Serves until `shutdown` completes, then closes `listener` and finishes the requests under way.
    pub async fn serve(self, listener: TcpListener, shutdown: impl Future<Output = ()>) {
        let (webhook, connections) = (Arc::new(self), GracefulShutdown::new());
        let mut shutdown = pin!(shutdown);
        loop {
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                () = &mut shutdown => break,
            };
            match accepted {
                Ok((stream, _)) => drop(tokio::spawn(
                    webhook.clone().converse(stream, connections.watcher()),
                )),
                Err(error) => {
                    (webhook.notify)(&format!("cannot accept a connection: {error}"));
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }
        drop(listener);
        if timeout(GRACE, connections.shutdown()).await.is_err() {
            (webhook.notify)("gave up waiting for open connections");
        }
    }

    /// A connection that fails is the client's to report: port scans and probes would flood a log.
    async fn converse(self: Arc<Self>, stream: TcpStream, shutdown: Watcher) {
        let acceptor = self.certificate.acceptor(&self.notify);
        let Ok(Ok(stream)) = timeout(PATIENCE, acceptor.accept(stream)).await else {
            return;
        };
        let service = service_fn(|request| http::respond(self.clone(), request));
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .serve_connection(TokioIo::new(stream), service);
        let _ = shutdown.watch(connection).await;
    }
}

impl fmt::Debug for Webhook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Webhook").finish_non_exhaustive()
    }
}
