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
        .map(|it| it.unwrap()["object"].take());
    let mut counts: Vec<_> = events
        .map(|it| it["spec"]["replicas"].as_u64().unwrap())
        .collect();
    counts.dedup();
    counts
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn a_switch_to_autoscaling_never_lowers_the_count_and_the_way_back_removes_the_autoscaler() {
    let cluster = Cluster::start("switch");
    let _controller = cluster.controller();
    cluster.settle(app("replicas: 4"), "Rendered");
    let start = cluster.get("deployments/app");

    cluster.settle(app("min: 2, max: 8"), "Rendered");
    assert!(cluster.has(AUTOSCALER));
    assert_eq!(history(&cluster, &start), [4]);

    cluster.merge(
        &cluster.path("deployments/app/scale"),
        json!({ "spec": { "replicas": 6 } }),
    );
    cluster.settle(app("min: 3, max: 9"), "Rendered");
    assert_eq!(history(&cluster, &start), [4, 6]);

    cluster.settle(app("replicas: 5"), "Rendered");
    assert!(!cluster.has(AUTOSCALER));
    cluster.settle(app("min: 2, max: 8"), "Rendered");
    assert_eq!(history(&cluster, &start), [4, 6, 5]);
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn a_restart_after_any_write_converges() {
    let cluster = Cluster::start("restart");
    // Each controller is killed as it tries its second write.
    let limp_to = |workload: Value| {
        cluster.apply(workload).accepted();
        let is_done = || cluster.condition("app", "Rendered", "Rendered").is_some();
        let lives = (0..40).take_while(|_| !is_done()).map(|_| {
            let relay = Relay::start(cluster.server, 1);
            let controller = cluster.controller_with(&relay.kubeconfig(CONTROLLER));
            Server::wait_until("it is cut off or done", || relay.writes() > 1 || is_done());
            controller.log()
        });
        let logs: Vec<_> = lives.collect();
        assert!(is_done() && logs.len() > 2, "{logs:#?}");
    };

    limp_to(workload(
        "app",
        "scaling: {min: 3, max: 8}, dependencies: [{name: db, type: postgres}]",
    ));
    assert_eq!(replicas(&cluster), 3);
    assert!(cluster.has("statefulsets/app-db"));
    let start = cluster.get("deployments/app");

    limp_to(app("replicas: 5"));
    assert!(
        !cluster.has(AUTOSCALER)
            && !cluster.has("statefulsets/app-db")
            && !cluster.has("secrets/app-db")
    );
    limp_to(app("min: 2, max: 8"));
    assert!(cluster.has(AUTOSCALER));
    assert_eq!(history(&cluster, &start), [5]);
}
