//! `platformctl` against a real API server, with what `install` prints applied to it.

mod admission;
mod controller;
mod election;
mod relay;
mod scaling;
mod verdicts;
mod webhook;

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kindsmith_tests::{Answer, Server, yaml};
use serde_json::{Value, json};

use crate::daemon::Daemon;
use crate::sandbox::Run;
use crate::{SERVER, Sandbox, example, pick, stream};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const ROUTES: &str = "httproutes.gateway.networking.k8s.io";

/// The server, a running webhook and a namespace. Tests take turns, since they share one CRD.
struct Cluster {
    server: &'static Server,
    sandbox: Sandbox,
    namespace: &'static str,
    webhook: Daemon,
    _turn: MutexGuard<'static, ()>,
}

impl Cluster {
    fn start(namespace: &'static str) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let server = &*SERVER;
        let sandbox = Sandbox::new();
        let secret = pick(installed(server), "Secret/platformctl-webhook-tls");
        for file in ["tls.crt", "tls.key"] {
            let encoded = secret["data"][file].as_str().unwrap();
            sandbox.file(file, STANDARD.decode(encoded).unwrap());
        }
        let webhook = Daemon::start(
            &sandbox,
            "serve-conversion --tls-cert tls.crt --tls-key tls.key --listen 127.0.0.1:0",
        );
        let cluster = Self {
            server,
            sandbox,
            namespace,
            webhook,
            _turn: turn,
        };
        cluster.route_to_webhook();
        cluster.remove_gateway_api();
        let metadata = json!({ "name": namespace });
        let namespace = json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": metadata });
        server.create(&namespace).accepted();
        cluster
    }

    fn webhook_port(&self) -> u16 {
        let port = self.webhook.await_line("listening on https://127.0.0.1:");
        port.parse().unwrap()
    }

    /// No pod runs here, so the Service becomes an alias. The certificate's name is still checked.
    fn route_to_webhook(&self) {
        let port = self.webhook_port();
        let alias = json!({ "type": "ExternalName", "externalName": "127.0.0.1" });
        self.merge(
            "/api/v1/namespaces/kindsmith-system/services/platformctl-webhook",
            json!({ "spec": alias }),
        );
        let conversion = json!({ "webhook": { "clientConfig": { "service": { "port": port } } } });
        self.merge(
            &format!("{CRDS}/workloads.platform.kindsmith.dev"),
            json!({ "spec": { "conversion": conversion } }),
        );
        let old = yaml(&example("billing-v1alpha1"));
        Server::wait_until("the webhook converts", || {
            self.server.dry_create(&old).body["spec"]["team"] == "payments"
        });
    }

    fn remove_gateway_api(&self) {
        let path = format!("{CRDS}/{ROUTES}");
        self.server.send("DELETE", &path, &json!({}));
        Server::wait_until("HTTPRoute is gone", || self.server.get(&path).status == 404);
    }

    /// The controller, over TLS and with its own rights.
    fn controller(&self) -> Daemon {
        self.controller_with(&self.kubeconfig())
    }

    /// A kubeconfig with a token of the ServiceAccount that `install` prints.
    fn kubeconfig(&self) -> Value {
        let kubectl =
            |arguments: &str| Run::of(self.server.kubectl().args(arguments.split(' '))).output();
        let mut config = yaml(&kubectl("config view --flatten --output=json"));
        let token = kubectl("create token platformctl-controller --namespace=kindsmith-system");
        config["users"][0]["user"] = json!({ "token": token.trim() });
        config
    }

    fn controller_with(&self, kubeconfig: &Value) -> Daemon {
        self.sandbox.file("kubeconfig", kubeconfig.to_string());
        self.another_controller("")
    }

    /// A controller with `flags`, and the kubeconfig that was last written.
    fn another_controller(&self, flags: &str) -> Daemon {
        let namespace = self.namespace;
        let command = format!("controller --kubeconfig kubeconfig --namespace {namespace} {flags}");
        Daemon::start(&self.sandbox, command.trim_end())
    }

    /// The path of `plural/name`, or of a whole `plural`, in the test's namespace.
    fn path(&self, object: &str) -> String {
        let base = match object.split(['/', '?']).next().unwrap() {
            "workloads" => "apis/platform.kindsmith.dev/v1beta1",
            "deployments" | "statefulsets" => "apis/apps/v1",
            "horizontalpodautoscalers" => "apis/autoscaling/v2",
            "poddisruptionbudgets" => "apis/policy/v1",
            "networkpolicies" => "apis/networking.k8s.io/v1",
            "httproutes" => "apis/gateway.networking.k8s.io/v1",
            _ => "api/v1",
        };
        format!("/{base}/namespaces/{}/{object}", self.namespace)
    }

    fn get(&self, object: &str) -> Value {
        self.server.get(&self.path(object)).accepted()
    }

    fn has(&self, object: &str) -> bool {
        self.server.get(&self.path(object)).status == 200
    }

    fn delete(&self, object: &str) {
        self.server
            .send("DELETE", &self.path(object), &json!({}))
            .accepted();
    }

    #[track_caller]
    fn merge(&self, path: &str, patch: Value) -> Value {
        self.server
            .request(
                "PATCH",
                path,
                "application/merge-patch+json",
                patch.to_string(),
            )
            .accepted()
    }

    /// Applies `object` server-side in the test's namespace.
    fn apply(&self, mut object: Value) -> Answer {
        object["metadata"]["namespace"] = self.namespace.into();
        let path =
            self.server.path(&object) + "?fieldManager=test&force=true&fieldValidation=Strict";
        self.server.request(
            "PATCH",
            &path,
            "application/apply-patch+yaml",
            object.to_string(),
        )
    }

    /// Applies `workload`, waits until `Rendered` has `reason`, and returns its message.
    #[track_caller]
    fn apply_and_wait(&self, workload: Value, reason: &str) -> String {
        let stored = self.apply(workload).accepted();
        self.await_condition(
            stored["metadata"]["name"].as_str().unwrap(),
            "Rendered",
            reason,
        )
    }

    #[track_caller]
    fn await_condition(&self, name: &str, type_: &str, reason: &str) -> String {
        let mut message = None;
        Server::wait_until(&format!("{type_} of {name} is {reason}"), || {
            message = self.condition(name, type_, reason);
            message.is_some()
        });
        message.unwrap()
    }

    /// The message of a condition, if it has `reason` at the Workload's present generation.
    fn condition(&self, name: &str, type_: &str, reason: &str) -> Option<String> {
        let workload = self.get(&format!("workloads/{name}"));
        let found = workload["status"]["conditions"]
            .as_array()?
            .iter()
            .find(|condition| condition["type"] == type_)?;
        let is_current = found["observedGeneration"] == workload["metadata"]["generation"];
        (is_current && found["reason"] == reason)
            .then(|| found["message"].as_str().unwrap().to_owned())
    }
}

/// The output of `install`, which the server has accepted without a warning.
///
/// Admission is off until a test turns it on for its namespace, since it outlasts the webhook on a
/// server that all tests share. Others store invalid Workloads for the controller to cope with.
fn installed(server: &Server) -> &'static [Value] {
    static OBJECTS: OnceLock<Vec<Value>> = OnceLock::new();
    OBJECTS.get_or_init(|| {
        let sandbox = Sandbox::new();
        let mut objects = sandbox.run("install").objects();
        let selector = json!({ "kubernetes.io/metadata.name": "none" });
        let lists = objects
            .iter_mut()
            .filter_map(|object| object.get_mut("webhooks"));
        for webhook in lists.flat_map(|list| list.as_array_mut().unwrap()) {
            webhook["namespaceSelector"] = json!({ "matchLabels": selector });
        }

        let mut kubectl = server.kubectl();
        kubectl.args([
            "apply",
            "--server-side",
            "--force-conflicts",
            "--warnings-as-errors",
            "--filename",
        ]);
        sandbox.file("install.yaml", stream(&objects));
        Run::of(kubectl.arg(sandbox.path().join("install.yaml"))).output();
        objects
    })
}

/// Workloads whose overrides are too deep, too long, and of too many values.
fn oversized() -> [Value; 3] {
    let deep = (0..130).fold(json!(1), |inner, _| json!({ "a": inner }));
    let long = json!({ "a": "x".repeat(270_000) });
    let many = json!({ "a": vec![json!({ "a": 1 }); 100_000] });
    [("deep", deep), ("long", long), ("many", many)].map(|(name, patch)| {
        let mut object = crate::workload(name, "overrides: [{kind: Deployment}]");
        object["spec"]["overrides"][0]["patch"] = patch;
        object
    })
}

fn install_gateway_api(server: &Server) {
    let path = kindsmith_tests::reference(
        "parity/crds/gateway-api/gateway.networking.k8s.io_httproutes.yaml",
    );
    server.install(&yaml(&std::fs::read_to_string(path).unwrap()));
}
