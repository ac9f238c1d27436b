//! A plain client for the API server that `cargo xtask e2e` starts.

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use kindsmith::Registry;
use kindsmith::model::{Definition, Xrd};
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::Request;

use crate::{Cause, Fixture, e2e_variable, generated, yaml};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const DRY_RUN: &str = "fieldValidation=Strict&dryRun=All";

/// The test server. The tests of one binary share it, so each uses its own names.
pub struct Server {
    url: String,
    agent: Agent,
}

/// The server's response.
#[derive(Debug)]
pub struct Answer {
    /// The HTTP status.
    pub status: u16,
    /// The object, or the `Status` of a refusal.
    pub body: Value,
}

impl Answer {
    /// Why the request was refused; nothing if it was not. A refusal while decoding is one cause.
    pub fn causes(&self) -> Vec<Cause> {
        if self.status < 300 {
            return Vec::new();
        }
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let cause = |cause: &Value| Cause {
            field: text(&cause["field"]).replace("<nil>", ""),
            reason: text(&cause["reason"]),
            message: text(&cause["message"]),
        };
        match self.body["details"]["causes"].as_array() {
            Some(causes) => causes.iter().map(cause).collect(),
            None => vec![cause(&self.body)],
        }
    }

    /// The body of a response that must be a success.
    #[track_caller]
    pub fn accepted(self) -> Value {
        assert!(self.status < 300, "refused: {}", self.body["message"]);
        self.body
    }
}

impl Server {
    /// The server, with nothing installed on its behalf.
    pub fn connect() -> Self {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .timeout_global(Some(Duration::from_secs(120)));
        Self {
            url: e2e_variable("KINDSMITH_E2E_URL"),
            agent: config.build().into(),
        }
    }

    /// The server with the CRDs of `registry`. No webhook runs, so their conversion is turned off.
    ///
    /// This deletes stored objects of those kinds, so the tests of one binary share one call.
    pub fn with_kinds(registry: &Registry) -> Self {
        let server = Self::connect();
        thread::scope(|scope| {
            for mut crd in Self::crds(registry) {
                crd["spec"]["conversion"] = json!({ "strategy": "None" });
                let server = &server;
                scope.spawn(move || server.install(&crd));
            }
        });
        server
    }

    /// The CRDs that `registry` generates as kubectl reads their files, then those of its XRDs.
    pub fn crds(registry: &Registry) -> Vec<Value> {
        let files = generated(registry, "");
        let documents = |folder| {
            files
                .iter()
                .filter(move |(path, _)| path.starts_with(folder))
                .map(|(_, text)| yaml(text))
        };
        documents("crds/")
            .chain(documents("xrds/").map(crd_of_xrd))
            .collect()
    }

    /// Where the server takes plain HTTP, without credentials.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// kubectl, aimed at this server.
    pub fn kubectl(&self) -> Command {
        let mut kubectl = Command::new(e2e_variable("KINDSMITH_E2E_KUBECTL"));
        let kubeconfig = e2e_variable("KINDSMITH_E2E_KUBECONFIG");
        kubectl.args([
            format!("--cache-dir={kubeconfig}.cache"),
            format!("--kubeconfig={kubeconfig}"),
        ]);
        kubectl
    }

    /// helm, aimed at this server, and with none of the user's own settings or caches.
    pub fn helm(&self) -> Command {
        let mut helm = Command::new("helm");
        let kubeconfig = e2e_variable("KINDSMITH_E2E_KUBECONFIG");
        helm.arg(format!("--kubeconfig={kubeconfig}"));
        for folder in [
            "HELM_CACHE_HOME",
            "HELM_CONFIG_HOME",
            "HELM_DATA_HOME",
            "KUBECACHEDIR",
        ] {
            helm.env(folder, format!("{kubeconfig}.{folder}"));
        }
        helm
    }

    /// Creates `crd`, in place of any of its name, and waits until its kind is served.
    pub fn install(&self, crd: &Value) {
        let path = format!("{CRDS}/{}", crd["metadata"]["name"].as_str().unwrap());
        self.send("DELETE", &path, &json!({}));
        Self::wait_until("the old CRD is gone", || self.get(&path).status == 404);
        self.send("POST", &format!("{CRDS}?fieldValidation=Strict"), crd)
            .accepted();

        let spec = &crd["spec"];
        let versions = spec["versions"].as_array().unwrap();
        for version in versions.iter().filter(|version| version["served"] == true) {
            let api_version = format!(
                "{}/{}",
                spec["group"].as_str().unwrap(),
                version["name"].as_str().unwrap()
            );
            let object = json!({ "apiVersion": api_version, "kind": spec["names"]["kind"] });
            let is_served = || {
                self.collection(&object)
                    .is_some_and(|path| self.get(&path).status == 200)
            };
            Self::wait_until("the kind is served", is_served);
        }
    }

    /// Creates `object`, with strict field validation.
    pub fn create(&self, object: &Value) -> Answer {
        let collection = self.collection(object).unwrap();
        self.send(
            "POST",
            &format!("{collection}?fieldValidation=Strict"),
            object,
        )
    }

    /// Creates `object` as a dry run.
    pub fn dry_create(&self, object: &Value) -> Answer {
        let collection = self.collection(object).unwrap();
        self.send("POST", &format!("{collection}?{DRY_RUN}"), object)
    }

    /// A dry run of replacing `stored`, which is the server's own answer, with `object`.
    pub fn dry_update(&self, object: &Value, stored: &Value) -> Answer {
        self.put(object, stored, &format!("?{DRY_RUN}"))
    }

    /// The server's verdict on `fixture`.
    pub fn judge(&self, fixture: &Fixture) -> Answer {
        let Fixture {
            old, object, case, ..
        } = fixture;
        if old.is_none() && !case.writes_status() {
            return self.dry_create(object);
        }
        let mut stored = self.create(old.as_ref().unwrap_or(object)).accepted();
        if let Some(old) = old.as_ref().filter(|old| old.get("status").is_some()) {
            stored = self.put(old, &stored, "/status").accepted();
        }
        let subresource = if case.writes_status() { "/status" } else { "" };
        let answer = self.put(object, &stored, &format!("{subresource}?{DRY_RUN}"));
        self.send("DELETE", &self.path(&stored), &json!({}))
            .accepted();
        answer
    }

    /// Writes `object` to the path of `stored`, followed by `suffix`.
    fn put(&self, object: &Value, stored: &Value, suffix: &str) -> Answer {
        let mut object = object.clone();
        object["metadata"]["resourceVersion"] = stored["metadata"]["resourceVersion"].clone();
        self.send("PUT", &format!("{}{suffix}", self.path(stored)), &object)
    }

    /// The URL path of `object`, in the namespace `default` unless it names one.
    pub fn path(&self, object: &Value) -> String {
        format!(
            "{}/{}",
            self.collection(object).unwrap(),
            object["metadata"]["name"].as_str().unwrap()
        )
    }

    /// Reads `path`.
    pub fn get(&self, path: &str) -> Answer {
        self.request("GET", path, "application/json", String::new())
    }

    /// Sends `body` as JSON.
    pub fn send(&self, method: &str, path: &str, body: &Value) -> Answer {
        self.request(method, path, "application/json", body.to_string())
    }

    /// Sends `body` as `content_type`, as a patch needs.
    pub fn request(&self, method: &str, path: &str, content_type: &str, body: String) -> Answer {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("Content-Type", content_type)
            .body(body)
            .unwrap();
        let mut response = self.agent.run(request).unwrap();

        let text = response.body_mut().read_to_string().unwrap();
        let body = serde_json::from_str(&text).unwrap_or_else(|_| json!({ "message": text }));
        Answer {
            status: response.status().as_u16(),
            body,
        }
    }

    /// Polls until `holds`, for at most a minute.
    #[track_caller]
    pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
        let start = Instant::now();
        while !holds() {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "gave up waiting until {what}"
            );
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// Where objects like `object` are created, by the server's discovery.
    fn collection(&self, object: &Value) -> Option<String> {
        let api_version = object["apiVersion"].as_str()?;
        let base = if api_version.contains('/') {
            format!("/apis/{api_version}")
        } else {
            format!("/api/{api_version}")
        };

        let discovery = self.get(&base).body;
        let resource = discovery["resources"].as_array()?.iter().find(|resource| {
            let is_subresource = resource["name"]
                .as_str()
                .is_some_and(|name| name.contains('/'));
            resource["kind"] == object["kind"] && !is_subresource
        })?;

        let namespace = object["metadata"]["namespace"]
            .as_str()
            .unwrap_or("default");
        let scope = if resource["namespaced"] == true {
            format!("/namespaces/{namespace}")
        } else {
            String::new()
        };
        Some(format!("{base}{scope}/{}", resource["name"].as_str()?))
    }
}

/// Runs `command`, and returns what it prints. Panics if it fails.
#[track_caller]
pub fn stdout_of(command: &mut Command) -> String {
    let output = command.output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed:\n{errors}");
    String::from_utf8(output.stdout).unwrap()
}

/// The CRD that Crossplane installs for `xrd`.
fn crd_of_xrd(xrd: Value) -> Value {
    let xrd: Xrd = serde_json::from_value(xrd).unwrap();
    let Definition { metadata, spec, .. } = Definition::from(xrd).installed();
    json!({
        "apiVersion": Definition::API_VERSION,
        "kind": Definition::KIND,
        "metadata": metadata,
        "spec": spec,
    })
}
