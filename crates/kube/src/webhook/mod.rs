//! The HTTPS server that converts, defaults and validates objects for the API server.
//!
//! ```no_run
//! # async fn serve(registry: kindsmith::Registry) -> Result<(), Box<dyn std::error::Error>> {
//! use kindsmith_kube::webhook::Webhook;
//!
//! let webhook = Webhook::new(&registry, "tls.crt", "tls.key")?
//!     .observer(|notice| eprintln!("{notice}"));
//! let listener = tokio::net::TcpListener::bind("127.0.0.1:8443").await?;
//! webhook.serve(listener, std::future::pending()).await;
//! # Ok(()) }
//! ```

mod admission;
mod certificate;
mod conversion;
mod error;
mod http;
mod notice;
mod oversized;

use std::fmt;
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use kindsmith::convert::Spoke;
use kindsmith::{Registry, Resource};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use self::admission::Admission;
pub use self::admission::{Findings, Request};
use self::certificate::Certificate;
pub use self::error::Error;
pub use self::http::HEALTH_PATH;
use self::http::{Handler, READ_TIMEOUT};
pub use self::notice::Notice;
use crate::object::KubeObject;

/// The default cap on a request. A list of many objects is converted in one.
pub const DEFAULT_MAX_REQUEST_BYTES: usize = 32 << 20;

/// How long requests may run on after a shutdown begins. A pod gets 30 s before it is killed.
const GRACE_PERIOD: Duration = Duration::from_secs(20);

/// The pause after a failed `accept`, which mostly means that no file descriptor is free.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// The most bytes of a message. It may quote its input, which may be huge.
const MAX_MESSAGE: usize = 1000;

/// Serves `apiextensions.k8s.io/v1` ConversionReviews for every kind of a [`Registry`]. It takes
/// them at any path but [`HEALTH_PATH`], so each CRD may name its own.
///
/// It also serves `admission.k8s.io/v1` AdmissionReviews, at the path of each function that it is
/// given. Functions run on threads that may block. They see creates and updates, not deletions.
pub struct Webhook {
    certificate: Certificate,
    handler: Handler,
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
        if let Some(error) = api.diagnostics.iter().find(|found| found.is_error()) {
            return Err(Error::Declaration(Box::new(error.clone())));
        }
        Ok(Self {
            certificate: Certificate::load(certificate.into(), key.into())?,
            handler: Handler {
                // It cannot know which channel is installed, so it takes what any has.
                kinds: api.kinds_with_all_gates().to_vec(),
                admission: Admission::default(),
                max_request_bytes: DEFAULT_MAX_REQUEST_BYTES,
                max_object_values: usize::MAX,
                observer: Box::new(|_| {}),
            },
        })
    }

    /// Adds a validating function for the kind and version of `S`, at
    /// `/validate/<group>/<version>/<plural>`. The object has passed its schema and rules.
    ///
    /// An object that does not fit `S` is refused, unless only its metadata or status changes.
    ///
    /// ```
    /// # use kindsmith::{Resource, Schema};
    /// # use kindsmith_kube::webhook::{Findings, Webhook};
    /// # use serde::{Deserialize, Serialize};
    /// # #[derive(Serialize, Deserialize, Schema, Resource)]
    /// # #[resource(group = "example.com", version = "v1", kind = "Pool", plural = "pools")]
    /// # struct PoolSpec { size: u32, zone: Option<String> }
    /// # fn with_admission(webhook: Webhook) -> Webhook {
    /// webhook
    ///     .mutate::<PoolSpec>(|pool, _request| {
    ///         pool.spec.zone.get_or_insert_with(|| "eu".to_owned());
    ///         Findings::new()
    ///     })
    ///     .validate::<PoolSpec>(|pool, request| {
    ///         let mut findings = Findings::new();
    ///         if request.old.as_ref().is_some_and(|old| pool.spec.size < old.spec.size) {
    ///             findings.invalid("spec.size", pool.spec.size, "a pool cannot shrink");
    ///         }
    ///         findings
    ///     })
    /// # }
    /// ```
    #[must_use]
    pub fn validate<S: Resource>(
        mut self,
        validate: impl Fn(&KubeObject<S>, &Request<S>) -> Findings + Send + Sync + 'static,
    ) -> Self {
        self.handler.admission.add_validator(validate);
        self
    }

    /// Sets the defaulting function for the kind and version of `S`, at
    /// `/mutate/<group>/<version>/<plural>`. Only what it changes is patched.
    ///
    /// The object has the schema's defaults, but has not been validated. One that does not fit `S`
    /// goes on unchanged, with a warning.
    #[must_use]
    pub fn mutate<S: Resource>(
        mut self,
        mutate: impl Fn(&mut KubeObject<S>, &Request<S>) -> Findings + Send + Sync + 'static,
    ) -> Self {
        self.handler.admission.set_defaulter(mutate);
        self
    }

    /// Holds a write through the old version `S` to the schema and rules of its hub, which the
    /// server does not check. This is one more validating function at the path of `S`.
    ///
    /// # Errors
    ///
    /// If the registry lacks `S` or its hub.
    pub fn hold_to_hub<S: Spoke>(mut self) -> Result<Self, Error> {
        let Handler {
            admission, kinds, ..
        } = &mut self.handler;
        admission.add_hub_rules::<S>(kinds)?;
        Ok(self)
    }

    /// Sets the size above which a request gets 413.
    #[must_use]
    pub fn max_request_bytes(mut self, max_request_bytes: usize) -> Self {
        self.handler.max_request_bytes = max_request_bytes;
        self
    }

    /// Sets how many scalars, lists and maps an object may have, which bounds the memory that it
    /// takes. Admission refuses a larger one, and conversion treats it as one that is too deep to
    /// read: an old client sees it without its free-form fields, and cannot change it.
    #[must_use]
    pub fn max_object_values(mut self, max_object_values: usize) -> Self {
        self.handler.max_object_values = max_object_values;
        self
    }

    /// Sets the function that gets each [`Notice`], to log or count it.
    #[must_use]
    pub fn observer(mut self, observer: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        self.handler.observer = Box::new(observer);
        self
    }

    /// Like [`Self::observer`], with only the text of each notice.
    #[deprecated(note = "use `observer`, which tells the kinds of notice apart")]
    #[must_use]
    pub fn on_notice(self, notify: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.observer(move |notice| notify(&notice.to_string()))
    }

    /// Serves until `shutdown` completes, then closes `listener` and finishes the open requests.
    pub async fn serve(self, listener: TcpListener, shutdown: impl Future<Output = ()>) {
        let certificate = Arc::new(self.certificate);
        let handler = Arc::new(self.handler);
        let connections = GracefulShutdown::new();
        let mut shutdown = pin!(shutdown);
        loop {
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                () = &mut shutdown => break,
            };
            match accepted {
                Ok((stream, _)) => {
                    tokio::spawn(serve_connection(
                        stream,
                        certificate.clone(),
                        handler.clone(),
                        connections.watcher(),
                    ));
                }
                Err(error) => {
                    (handler.observer)(Notice::AcceptFailed(error));
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }

        drop(listener);
        if timeout(GRACE_PERIOD, connections.shutdown()).await.is_err() {
            (handler.observer)(Notice::ShutdownTimedOut);
        }
    }
}

/// A connection that fails gives no notice, since port scans and probes would flood the log.
async fn serve_connection(
    stream: TcpStream,
    certificate: Arc<Certificate>,
    handler: Arc<Handler>,
    shutdown: Watcher,
) {
    let acceptor = certificate.acceptor(&*handler.observer);
    let Ok(Ok(stream)) = timeout(READ_TIMEOUT, acceptor.accept(stream)).await else {
        return;
    };
    let service = service_fn(|request| handler.clone().respond(request));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(READ_TIMEOUT)
        .serve_connection(TokioIo::new(stream), service);
    let _ = shutdown.watch(connection).await;
}

fn clipped(mut message: String) -> String {
    message.truncate(message.floor_char_boundary(MAX_MESSAGE));
    message
}

impl fmt::Debug for Webhook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Webhook").finish_non_exhaustive()
    }
}
