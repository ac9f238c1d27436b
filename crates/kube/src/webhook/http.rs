//! Answers one HTTP request.

use std::convert::Infallible;
use std::sync::Arc;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::{HEALTH_PATH, PATIENCE, Webhook, review};

type Refusal = (StatusCode, String);

pub(super) async fn respond(
    webhook: Arc<Webhook>,
    request: Request<Incoming>,
) -> Result<Response<Full<Bytes>>, Infallible> {
    let (status, content_type, body) = match (request.method(), request.uri().path()) {
        (&Method::GET | &Method::HEAD, HEALTH_PATH) => {
            (StatusCode::OK, "text/plain", "ok\n".into())
        }
        (&Method::POST, path) if path != HEALTH_PATH => {
            match convert(&webhook, request.into_body()).await {
                Ok(answer) => (StatusCode::OK, "application/json", answer),
                Err((status, message)) => {
                    (webhook.notify)(&format!("refused a request: {message}"));
                    (status, "text/plain", message + "\n")
                }
            }
        }
        _ => (
            StatusCode::NOT_FOUND,
            "text/plain",
            format!("POST a ConversionReview, or GET {HEALTH_PATH}\n"),
        ),
    };
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    response
        .headers_mut()
        .insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    Ok(response)
}

async fn convert(webhook: &Arc<Webhook>, body: Incoming) -> Result<String, Refusal> {
    let body = read(body, webhook.max_request_bytes).await?;
    let webhook = webhook.clone();
    // A long list takes a while, and health checks must not wait for it.
    spawn_blocking(move || review::answer(&webhook.kinds, &body, &webhook.notify))
        .await
        .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
        .map_err(|message| (StatusCode::BAD_REQUEST, message))
}

async fn read(body: Incoming, limit: usize) -> Result<Bytes, Refusal> {
    let too_large = || {
        (
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the body is above the limit of {limit} bytes"),
        )
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    match timeout(PATIENCE, Limited::new(body, limit).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err((
            StatusCode::BAD_REQUEST,
            format!("cannot read the body: {error}"),
        )),
        Err(_) => Err((
            StatusCode::REQUEST_TIMEOUT,
            "the body did not arrive in time".to_owned(),
        )),
    }
}
