//! The conversion webhook, on 127.0.0.1.

use std::fs;
use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, mpsc};

use kindsmith_kube::k8s_openapi::ByteString;
use kindsmith_kube::webhook::{Notice, Webhook};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use crate::pool;

const LIMIT: usize = 4096;
const OLD: &str = "example.com/v1";
const NEW: &str = "example.com/v2";

pub(crate) struct Running {
    files: TempDir,
    trust: TlsConnector,
    address: SocketAddr,
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

/// Writes a new pair into `files`, and returns a client that trusts only that.
fn issue(files: &TempDir) -> TlsConnector {
    let pair = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    fs::write(files.path().join("crt"), pair.cert.pem()).unwrap();
    fs::write(files.path().join("key"), pair.signing_key.serialize_pem()).unwrap();
    let mut roots = RootCertStore::empty();
    roots.add(pair.cert.der().clone()).unwrap();
    #[allow(deprecated, reason = "it is the provider that the webhook has")]
    let config = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()));
    let config = config.with_safe_default_protocol_versions().unwrap();
    Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into()
}

fn webhook(files: &TempDir) -> Result<Webhook, kindsmith_kube::webhook::Error> {
    Webhook::new(
        &pool::registry(),
        files.path().join("crt"),
        files.path().join("key"),
    )
}

impl Running {
    async fn start() -> Self {
        Self::start_with(|webhook| webhook).await
    }

    pub(crate) async fn start_with(configure: impl FnOnce(Webhook) -> Webhook) -> Self {
        let files = TempDir::new().unwrap();
        let trust = issue(&files);
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let (stop, stopped) = oneshot::channel();
        let webhook = configure(webhook(&files).unwrap().max_request_bytes(LIMIT));
        let task =
            tokio::spawn(webhook.serve(listener, async { stopped.await.unwrap_or_default() }));
        Self {
            files,
            trust,
            address,
            stop,
            task,
        }
    }

    /// Sends a request line with any further headers, and `body`.
    async fn send(&self, head: &str, body: &str) -> io::Result<TlsStream<TcpStream>> {
        let stream = TcpStream::connect(self.address).await?;
        let mut stream = self.trust.connect(self.address.ip().into(), stream).await?;
        let request = format!("{head}\r\nHost: test\r\nConnection: close\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).await.map(|()| stream)
    }

    async fn post(&self, body: &str) -> (u16, String) {
        self.post_to("/convert", body).await
    }

    pub(crate) async fn post_to(&self, path: &str, body: &str) -> (u16, String) {
        let head = format!("POST {path} HTTP/1.1\r\nContent-Length: {}", body.len());
        answer(self.send(&head, body).await.unwrap()).await
    }

    /// How an API server on this machine reaches it.
    pub(crate) fn client_config(&self) -> kindsmith::model::ClientConfig {
        let certificate = ByteString(fs::read(self.files.path().join("crt")).unwrap());
        let url = format!("https://{}", self.address);
        serde_json::from_value(json!({ "url": url, "caBundle": certificate })).unwrap()
    }

    async fn is_healthy(&self) -> bool {
        match self.send("GET /healthz HTTP/1.1", "").await {
            Ok(stream) => answer(stream).await.0 == 200,
            Err(_) => false,
        }
    }

    async fn response(&self, desired: &str, objects: &[Value]) -> Value {
        let (status, body) = self.post(&review(desired, objects)).await;
        let mut review: Value = serde_json::from_str(&body).unwrap();
        assert_eq!((status, &review["kind"]), (200, &json!("ConversionReview")));
        assert_eq!(review["response"]["uid"], "u-1");
        review["response"].take()
    }
}

fn post(length: usize) -> String {
    format!("POST /convert HTTP/1.1\r\nContent-Length: {length}")
}

async fn answer(mut stream: TlsStream<TcpStream>) -> (u16, String) {
    let mut text = String::new();
    stream.read_to_string(&mut text).await.unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    (
        head.split(' ').nth(1).unwrap().parse().unwrap(),
        body.to_owned(),
    )
}

fn review(desired: &str, objects: &[Value]) -> String {
    let request = json!({ "uid": "u-1", "desiredAPIVersion": desired, "objects": objects });
    let review = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "ConversionReview",
        "request": request,
    });
    review.to_string()
}

/// A partial object, as server-side apply sends them.
fn partial_pool(name: &str) -> Value {
    json!({
        "apiVersion": NEW,
        "kind": "Pool",
        "metadata": { "name": name, "labels": { "a": "b" } },
        "spec": { "size": 2, "zone": "eu" },
    })
}

#[tokio::test]
async fn objects_are_converted_in_order_and_come_back_whole() {
    let server = Running::start().await;
    let objects = [partial_pool("b"), partial_pool("a")];
    let down = server.response(OLD, &objects).await;
    assert_eq!(down["result"], json!({ "status": "Success" }));
    let old = down["convertedObjects"].as_array().unwrap();
    assert_eq!(old[0]["spec"], json!({ "count": 2 }));
    let up = server.response(NEW, old).await;
    assert_eq!(up["convertedObjects"], json!(objects));
}

#[tokio::test]
async fn one_unconvertible_object_fails_the_review() {
    let server = Running::start().await;
    let mut wrong_type = partial_pool("bad");
    wrong_type["spec"]["size"] = "large".into();
    let cases = [
        (OLD, wrong_type, r#"Pool "bad""#),
        (OLD, json!({ "kind": "Other" }), "does not know the kind"),
        (OLD, json!([]), "does not know the kind"),
        (
            "example.com/v9",
            partial_pool("a"),
            r#"has no version "v9""#,
        ),
    ];
    for (desired, object, expected) in cases {
        let response = server
            .response(desired, &[partial_pool("good"), object])
            .await;
        assert_eq!(response["result"]["status"], "Failure");
        assert_eq!(response["convertedObjects"], json!([]));
        assert!(
            response["result"]["message"]
                .as_str()
                .unwrap()
                .contains(expected),
            "{response}"
        );
    }
}

#[tokio::test]
async fn what_is_no_review_or_too_large_is_refused() {
    let server = Running::start().await;
    for body in [
        "",
        "{}",
        &"[".repeat(LIMIT),
        &review(OLD, &[]).replace("io/v1", "io/v1beta1"),
    ] {
        assert_eq!(server.post(body).await.0, 400, "{body}");
    }
    let chunk = format!("{:x}\r\n{}", LIMIT + 1, " ".repeat(LIMIT + 1));
    let cases = [
        (&*post(LIMIT + 1), "", 413),
        (
            "POST /convert HTTP/1.1\r\nTransfer-Encoding: chunked",
            &chunk,
            413,
        ),
        ("GET /convert HTTP/1.1", "", 404),
    ];
    for (head, body, status) in cases {
        assert_eq!(
            answer(server.send(head, body).await.unwrap()).await.0,
            status
        );
    }
    assert!(server.is_healthy().await);
}

#[tokio::test]
async fn a_renewed_certificate_is_picked_up_and_a_broken_one_is_not() {
    let mut server = Running::start().await;
    let renewed = issue(&server.files);
    assert!(!server.is_healthy().await);
    server.trust = renewed;
    assert!(server.is_healthy().await);

    // Half-way through a renewal, the key is not the certificate's.
    let other = TempDir::new().unwrap();
    issue(&other);
    fs::copy(other.path().join("key"), server.files.path().join("key")).unwrap();
    assert!(server.is_healthy().await);
    assert!(
        webhook(&server.files)
            .unwrap_err()
            .to_string()
            .contains("key: with ")
    );
}

/// Causes a refusal, a failed conversion, a renewal and an unusable key, in that order.
async fn cause_notices(mut server: Running) {
    server.post("").await;
    server.response(OLD, &[json!({ "kind": "Other" })]).await;
    server.trust = issue(&server.files);
    assert!(server.is_healthy().await);
    fs::write(server.files.path().join("key"), "").unwrap();
    assert!(server.is_healthy().await);
}

#[tokio::test]
async fn an_observer_tells_the_kinds_of_notice_apart() {
    let (sender, notices) = mpsc::channel();
    let send = move |notice| sender.send(notice).unwrap();
    cause_notices(Running::start_with(|webhook| webhook.observer(send)).await).await;

    let notices: Vec<_> = notices.try_iter().collect();
    let is_expected = matches!(
        notices[..],
        [
            Notice::RequestRefused(_),
            Notice::ConversionFailed(_),
            Notice::CertificateRenewed,
            Notice::CertificateUnusable(_),
        ]
    );
    assert!(is_expected, "{notices:?}");
}

#[tokio::test]
#[expect(deprecated, reason = "the released form must keep working")]
async fn on_notice_gets_the_released_lines() {
    let (sender, lines) = mpsc::channel();
    let send = move |line: &str| sender.send(line.to_owned()).unwrap();
    cause_notices(Running::start_with(|webhook| webhook.on_notice(send)).await).await;

    let starts = [
        "refused a request: the body is no ConversionReview",
        "cannot convert Other",
        "loaded a renewed certificate",
        "keeping the old certificate: cannot use ",
    ];
    for start in starts {
        let line = lines.try_recv().unwrap();
        assert!(line.starts_with(start), "{line}");
    }
}

#[tokio::test]
async fn a_shutdown_finishes_the_request_under_way() {
    let server = Running::start().await;
    let body = review(OLD, &[partial_pool("a")]);
    let head = post(body.len()) + "\r\nExpect: 100-continue";
    let mut stream = server.send(&head, "").await.unwrap();
    stream
        .read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()])
        .await
        .unwrap();

    server.stop.send(()).unwrap();
    while TcpStream::connect(server.address).await.is_ok() {}
    assert!(!server.task.is_finished());
    stream.write_all(body.as_bytes()).await.unwrap();
    assert!(answer(stream).await.1.contains("Success"));
    server.task.await.unwrap();
}
