//! Answers one HTTP request.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use kindsmith::model::Definition;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::admission::{Admission, is_admission_path};
use super::notice::{Notice, Observer};
use super::{clipped, conversion};

/// Answers `GET` with 200 for as long as the server runs.
pub const HEALTH_PATH: &str = "/healthz";

/// How long a client may take for its handshake, its headers, or its body.
pub(super) const READ_TIMEOUT: Duration = Duration::from_secs(30);

/// All that answering a request needs.
pub(super) struct Handler {
    pub(super) kinds: Vec<Definition>,
    pub(super) admission: Admission,
    pub(super) max_request_bytes: usize,
    pub(super) max_object_values: usize,
    pub(super) observer: Box<Observer>,
}

/// An HTTP error.
struct Refusal {
    status: StatusCode,
    message: String,
}

impl Handler {
    pub(super) async fn respond(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<Response<Full<Bytes>>, Infallible> {
        let response = match (request.method(), request.uri().path()) {
            (&Method::GET | &Method::HEAD, HEALTH_PATH) => text(StatusCode::OK, "ok"),
            (&Method::POST, path) if path != HEALTH_PATH => match self.review(request).await {
                Ok(answer) => response(StatusCode::OK, "application/json", answer),
                Err(Refusal { status, message }) => {
                    let response = text(status, &message);
                    (self.observer)(Notice::RequestRefused(message));
                    response
                }
            },
            _ => {
                let usage =
                    format!("POST a ConversionReview or an AdmissionReview, or GET {HEALTH_PATH}");
                text(StatusCode::NOT_FOUND, &usage)
            }
        };
        Ok(response)
    }

    async fn review(self: &Arc<Self>, request: Request<Incoming>) -> Result<String, Refusal> {
        let path = request.uri().path().to_owned();
        let body = read(request.into_body(), self.max_request_bytes).await?;
        let handler = self.clone();
        // A long list takes a while, and health checks must not wait for it.
        spawn_blocking(move || handler.answer(&path, &body))
            .await
            .map_err(|error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
    }

    fn answer(&self, path: &str, body: &[u8]) -> Result<String, Refusal> {
        let bad_request = |message| Refusal::new(StatusCode::BAD_REQUEST, message);
        if let Some(route) = self.admission.route(path) {
            return route
                .answer(body, self.max_object_values, &*self.observer)
                .map_err(bad_request);
        }
        match conversion::answer(&self.kinds, body, self.max_object_values, &*self.observer) {
            Err(_) if is_admission_path(path) => {
                let message = clipped(format!("this webhook has no function for {path}"));
                Err(Refusal::new(StatusCode::NOT_FOUND, message))
            }
            answer => answer.map_err(bad_request),
        }
    }
}

async fn read(body: Incoming, limit: usize) -> Result<Bytes, Refusal> {
    let too_large = || {
        let message = format!("the body is above the limit of {limit} bytes");
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }

    let Ok(body) = timeout(READ_TIMEOUT, Limited::new(body, limit).collect()).await else {
        let message = "the body did not arrive in time".to_owned();
        return Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, message));
    };
    match body {
        Ok(body) => Ok(body.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => Err(too_large()),
        Err(error) => {
            let message = format!("cannot read the body: {error}");
            Err(Refusal::new(StatusCode::BAD_REQUEST, message))
        }
    }
}

fn text(status: StatusCode, line: &str) -> Response<Full<Bytes>> {
    response(status, "text/plain", format!("{line}\n"))
}

fn response(status: StatusCode, content_type: &'static str, body: String) -> Response<Full<Bytes>> {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    let content_type = HeaderValue::from_static(content_type);
    response.headers_mut().insert(CONTENT_TYPE, content_type);
    response
}

impl Refusal {
    fn new(status: StatusCode, message: String) -> Self {
        Self { status, message }
    }
}
