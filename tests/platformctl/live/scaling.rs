//! The hand-over of replicas. No autoscaler runs here, so the tests write `/scale` for it.

use kindsmith_tests::Server;
use serde_json::{Deserializer, Value, json};

use super::Cluster;
use super::relay::{CONTROLLER, Relay};
use crate::workload;

const AUTOSCALER: &str = "horizontalpodautoscalers/app";

fn app(scaling: &str) -> Value {
    workload("app", &format!("scaling: {{{scaling}}}"))
}

fn replicas(cluster: &Cluster) -> Value {
    cluster.get("deployments/app")["spec"]["replicas"].take()
}

/// Every count that the Deployment has had since it was `start`, without repeats.
fn history(cluster: &Cluster, start: &Value) -> Vec<u64> {
    let version = start["metadata"]["resourceVersion"].as_str().unwrap();
    let watch = cluster.path(&format!(
        "deployments?watch=true&timeoutSeconds=1&resourceVersion={version}"
    ));
    let text =
        crate::sandbox::Run::of(cluster.server.kubectl().args(["get", "--raw", &watch])).output();
    let events = Deserializer::from_str(&text)
        .into_iter::<Value>()
        .map(|event| event.unwrap()["object"].take());
    let mut counts: Vec<_> = events
        .map(|deployment| deployment["spec"]["replicas"].as_u64().unwrap())
        .collect();
    counts.dedup();
    counts
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn a_switch_to_autoscaling_never_lowers_the_count_and_the_way_back_removes_the_autoscaler() {
    let cluster = Cluster::start("switch");
    let _controller = cluster.controller();
    cluster.apply_and_wait(app("replicas: 4"), "Rendered");
    let start = cluster.get("deployments/app");

    cluster.apply_and_wait(app("min: 2, max: 8"), "Rendered");
    assert!(cluster.has(AUTOSCALER));
    assert_eq!(history(&cluster, &start), [4]);

    cluster.merge(
        &cluster.path("deployments/app/scale"),
        json!({ "spec": { "replicas": 6 } }),
    );
    cluster.apply_and_wait(app("min: 3, max: 9"), "Rendered");
    assert_eq!(history(&cluster, &start), [4, 6]);

    cluster.apply_and_wait(app("replicas: 5"), "Rendered");
    assert!(!cluster.has(AUTOSCALER));
    cluster.apply_and_wait(app("min: 2, max: 8"), "Rendered");
    assert_eq!(history(&cluster, &start), [4, 6, 5]);
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn a_restart_after_any_write_converges() {
    let cluster = Cluster::start("restart");
    // Each controller is killed as it tries its second write.
    let converge_with_restarts = |workload: Value| {
        cluster.apply(workload).accepted();
        let is_done = || cluster.condition("app", "Rendered", "Rendered").is_some();
        let mut logs = Vec::new();
        while logs.len() < 40 && !is_done() {
            let relay = Relay::start(cluster.server, 1);
            let controller = cluster.controller_with(&relay.kubeconfig(CONTROLLER));
            Server::wait_until("it is cut off or done", || relay.writes() > 1 || is_done());
            logs.push(controller.log());
        }
        assert!(is_done() && logs.len() > 2, "{logs:#?}");
    };

    converge_with_restarts(workload(
        "app",
        "scaling: {min: 3, max: 8}, dependencies: [{name: db, type: postgres}]",
    ));
    assert_eq!(replicas(&cluster), 3);
    assert!(cluster.has("statefulsets/app-db"));
    let start = cluster.get("deployments/app");

    converge_with_restarts(app("replicas: 5"));
    assert!(
        !cluster.has(AUTOSCALER)
            && !cluster.has("statefulsets/app-db")
            && !cluster.has("secrets/app-db")
    );
    converge_with_restarts(app("min: 2, max: 8"));
    assert!(cluster.has(AUTOSCALER));
    assert_eq!(history(&cluster, &start), [5]);
}
