//! The project that `kindsmith init --operator` makes, on a real server.
#![allow(
    clippy::unwrap_used,
    reason = "a test's helper fails its test by panicking"
)]

use std::fs;
use std::path::Path;
use std::process::{Child, Command};

use kindsmith_tests::{Scratch, Server, stdout_of, yaml};
use serde_json::{Value, json};

/// Not the namespace that the project declares.
const RELEASE_NAMESPACE: &str = "operators";
const WIDGETS: &str = "/apis/example.com/v1alpha1/namespaces/operated/widgets";
const DEPLOYMENTS: &str = "/apis/apps/v1/namespaces/operated/deployments";

/// The running controller. Dropping it ends it.
struct Controller(Child);

impl Drop for Controller {
    fn drop(&mut self) {
        // It fails only if the controller has stopped already.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs a server and helm, and builds a workspace: cargo xtask e2e"]
fn the_operator_works_under_its_generated_role() {
    let server = Server::connect();
    let scratch = Scratch::wait_for_turn();
    let project = scratch.path();
    let kindsmith = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kindsmith"));
        stdout_of(command.args(arguments).current_dir(project))
    };
    kindsmith(&["init", "--operator", "."]);
    let report = scratch.cargo("xtask generate");
    assert!(!report.contains("warning"), "{report}");
    kindsmith(&["validate", "schema/manifests"]);

    install_chart(&server, project);
    // The garbage collector looks for new kinds only twice a minute, so build meanwhile.
    delete_a_widget_in_the_foreground(&server, "probe");
    scratch.cargo("test --package xtask --test generated");
    scratch.cargo("fmt --check");
    let program = scratch.build_with_our_dependencies("controller");
    Server::wait_until("the garbage collector knows Widgets", || {
        server.get(&format!("{WIDGETS}/probe")).status == 404
    });

    let kubeconfig = project.join("kubeconfig");
    fs::write(&kubeconfig, service_account_kubeconfig(&server).to_string()).unwrap();
    let mut controller = Command::new(program);
    let _running = Controller(controller.env("KUBECONFIG", kubeconfig).spawn().unwrap());

    let mut hello = yaml(&fs::read_to_string(project.join("schema/manifests/hello.yaml")).unwrap());
    hello["metadata"]["namespace"] = "operated".into();
    server.create(&hello).accepted();
    a_widget_gets_a_finalizer_and_a_deployment(&server);
    the_status_follows_the_deployment_and_the_spec(&server);
    a_deployment_of_someone_else_is_left_alone(&server);
    deleting_a_widget_runs_its_finalizer_and_collects_its_deployment(&server);
}

fn install_chart(server: &Server, project: &Path) {
    let mut helm = server.helm();
    helm.args([
        "install",
        "widgets",
        "generated/chart",
        "--create-namespace",
    ])
    .args(["--namespace", RELEASE_NAMESPACE])
    .current_dir(project);
    stdout_of(&mut helm);
    stdout_of(server.kubectl().args(["create", "namespace", "operated"]));
    Server::wait_until("Widgets are served", || server.get(WIDGETS).status == 200);
}

fn create_widget(server: &Server, name: &str) {
    let widget = json!({
        "apiVersion": "example.com/v1alpha1",
        "kind": "Widget",
        "metadata": { "name": name },
        "spec": { "message": "Hello" },
    });
    server.send("POST", WIDGETS, &widget).accepted();
}

/// Such an object stays until the garbage collector has seen it.
fn delete_a_widget_in_the_foreground(server: &Server, name: &str) {
    create_widget(server, name);
    let options = json!({ "propagationPolicy": "Foreground" });
    let path = format!("{WIDGETS}/{name}");
    server.send("DELETE", &path, &options).accepted();
}

/// The test server's kubeconfig, with a token of the chart's ServiceAccount as its only user.
fn service_account_kubeconfig(server: &Server) -> Value {
    let kubectl = |arguments: &[&str]| stdout_of(server.kubectl().args(arguments));
    let token = kubectl(&[
        "create",
        "token",
        "widget-controller",
        "-n",
        RELEASE_NAMESPACE,
    ]);
    let mut kubeconfig = yaml(&kubectl(&["config", "view", "--flatten"]));
    kubeconfig["users"][0]["user"] = json!({ "token": token.trim() });
    kubeconfig
}

/// Waits until the `Ready` condition of the Widget `name` has `reason`, and returns the Widget.
#[track_caller]
fn widget_with_reason(server: &Server, name: &str, reason: &str) -> Value {
    let mut widget = Value::Null;
    Server::wait_until(&format!("{name} is {reason}"), || {
        widget = server.get(&format!("{WIDGETS}/{name}")).accepted();
        widget["status"]["conditions"][0]["reason"] == reason
    });
    widget
}

fn patch(server: &Server, path: &str, patch: &Value) {
    let content_type = "application/merge-patch+json";
    let answer = server.request("PATCH", path, content_type, patch.to_string());
    answer.accepted();
}

fn a_widget_gets_a_finalizer_and_a_deployment(server: &Server) {
    let widget = widget_with_reason(server, "hello", "Progressing");
    let metadata = &widget["metadata"];
    assert_eq!(metadata["finalizers"], json!(["example.com/cleanup"]));
    assert_eq!(widget["status"]["conditions"][0]["status"], "False");

    let deployment = server.get(&format!("{DEPLOYMENTS}/hello")).accepted();
    let owner = &deployment["metadata"]["ownerReferences"][0];
    assert_eq!(owner["uid"], metadata["uid"]);
    assert_eq!(deployment["spec"]["replicas"], 2);
}

fn the_status_follows_the_deployment_and_the_spec(server: &Server) {
    // No controller runs the pods, so the test says that they are ready.
    let deployment = format!("{DEPLOYMENTS}/hello");
    let generation = &server.get(&deployment).accepted()["metadata"]["generation"];
    let status = json!({
        "observedGeneration": generation,
        "replicas": 2,
        "updatedReplicas": 2,
        "readyReplicas": 2,
    });
    patch(
        server,
        &format!("{deployment}/status"),
        &json!({ "status": status }),
    );
    let status = &widget_with_reason(server, "hello", "Available")["status"];
    assert_eq!(status["conditions"][0]["status"], "True");
    assert_eq!(status["readyReplicas"], 2);
    assert_eq!(status["observedGeneration"], 1);

    patch(
        server,
        &format!("{WIDGETS}/hello"),
        &json!({ "spec": { "replicas": 3 } }),
    );
    let status = &widget_with_reason(server, "hello", "Progressing")["status"];
    assert_eq!(status["observedGeneration"], 2);
    assert_eq!(server.get(&deployment).accepted()["spec"]["replicas"], 3);
}

fn a_deployment_of_someone_else_is_left_alone(server: &Server) {
    let create = [
        "create",
        "deployment",
        "taken",
        "--image=other",
        "-n",
        "operated",
    ];
    stdout_of(server.kubectl().args(create));
    create_widget(server, "taken");

    let widget = widget_with_reason(server, "taken", "ReconcileFailed");
    let message = "the Deployment taken exists, and does not belong to this Widget";
    assert_eq!(widget["status"]["conditions"][0]["message"], message);
    let deployment = server.get(&format!("{DEPLOYMENTS}/taken")).accepted();
    assert_eq!(deployment["metadata"]["generation"], 1);
}

fn deleting_a_widget_runs_its_finalizer_and_collects_its_deployment(server: &Server) {
    let widget = format!("{WIDGETS}/hello");
    server.send("DELETE", &widget, &json!({})).accepted();
    Server::wait_until("the Widget is gone", || server.get(&widget).status == 404);
    let events = server.get("/apis/events.k8s.io/v1/namespaces/operated/events");
    assert_eq!(events.accepted()["items"][0]["reason"], "CleanedUp");

    Server::wait_until("the Deployment is collected", || {
        server.get(&format!("{DEPLOYMENTS}/hello")).status == 404
    });
}
