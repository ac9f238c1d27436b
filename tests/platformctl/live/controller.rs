//! The controller, with only the rights that `install` gives it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kindsmith_tests::{Server, yaml};
use serde_json::json;

use super::relay::{CONTROLLER, Relay};
use super::{Cluster, install_gateway_api};
use crate::{example, pick, workload};

const FULL: &str = "scaling: {min: 2, max: 5}, container: {env: [{name: EMPTY}]},
    dependencies: [{name: db, type: postgres}, {name: cache, type: redis}]";

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn objects_are_owned_restored_and_pruned() {
    let cluster = Cluster::start("lifecycle");
    let mut controller = cluster.controller();
    assert_eq!(
        cluster.apply_and_wait(workload("app", FULL), "Rendered"),
        "13 objects"
    );
    let owner = &cluster.get("secrets/app-db")["metadata"]["ownerReferences"][0];
    assert_eq!(
        (&owner["uid"], &owner["controller"]),
        (
            &cluster.get("workloads/app")["metadata"]["uid"],
            &json!(true)
        )
    );

    cluster.delete("services/app");
    cluster.merge(
        &cluster.path("networkpolicies/app"),
        json!({ "spec": { "ingress": [{}] } }),
    );
    let labels = json!({ "platform.kindsmith.dev/workload": null });
    cluster.merge(
        &cluster.path("secrets/app-db"),
        json!({ "metadata": { "labels": labels }, "data": { "password": null } }),
    );
    Server::wait_until("all is restored", || {
        cluster.has("services/app")
            && cluster.get("networkpolicies/app")["spec"]
                .get("ingress")
                .is_none()
            && cluster.get("secrets/app-db")["data"]["password"].is_string()
    });

    let metadata =
        json!({ "name": "look-alike", "labels": { "platform.kindsmith.dev/workload": "app" } });
    cluster
        .apply(json!({ "apiVersion": "v1", "kind": "Secret", "metadata": metadata }))
        .accepted();
    assert_eq!(
        cluster.apply_and_wait(workload("app", ""), "Rendered"),
        "4 objects"
    );
    for pruned in [
        "secrets/app-db",
        "statefulsets/app-db",
        "deployments/app-cache",
        "poddisruptionbudgets/app",
    ] {
        assert!(!cluster.has(pruned), "{pruned}");
    }
    assert!(cluster.has("secrets/look-alike"));
    assert_eq!(controller.terminate(), Some(0));
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn a_failed_render_or_apply_deletes_nothing() {
    let cluster = Cluster::start("failures");
    let _controller = cluster.controller();
    cluster.apply_and_wait(workload("app", FULL), "Rendered");
    let cases = [
        (
            "overrides: [{kind: Deployment, patch: {spec: {replicas: 1}}}]",
            "Invalid",
            "guarded by the platform",
        ),
        (
            "overrides: [{kind: Deployment, patch: {spec: {minReadySeconds: -1}}}]",
            "ApplyFailed",
            "minReadySeconds",
        ),
    ];
    for (spec, reason, message) in cases {
        assert!(
            cluster
                .apply_and_wait(workload("app", spec), reason)
                .contains(message)
        );
        assert!(cluster.has("statefulsets/app-db") && cluster.has("horizontalpodautoscalers/app"));
    }
    let message =
        cluster.apply_and_wait(workload("app", "route: {host: a.example}"), "ApplyFailed");
    assert_eq!(
        message,
        "HTTPRoute/app: the cluster does not serve gateway.networking.k8s.io/v1"
    );
    assert!(cluster.has("statefulsets/app-db"));
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn a_name_that_is_taken_is_never_taken_over() {
    let cluster = Cluster::start("strangers");
    let _controller = cluster.controller();
    let stranger =
        json!({ "apiVersion": "v1", "kind": "Secret", "metadata": { "name": "app-db" } });
    let stranger = cluster.apply(stranger).accepted();
    assert!(
        cluster
            .apply_and_wait(workload("app", FULL), "ApplyFailed")
            .contains("Secret/app-db exists")
    );
    assert_eq!(cluster.get("secrets/app-db"), stranger);
    assert!(!cluster.has("deployments/app"));
    cluster.delete("secrets/app-db");
    cluster.await_condition("app", "Rendered", "Rendered");

    assert!(
        cluster
            .apply_and_wait(workload("app-db", ""), "Invalid")
            .contains("Workload app also renders")
    );
    cluster.apply_and_wait(workload("app", ""), "Rendered");
    cluster.await_condition("app-db", "Rendered", "Rendered");
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn a_policy_follows_the_callers() {
    let cluster = Cluster::start("callers");
    let _controller = cluster.controller();
    cluster.apply_and_wait(workload("callee", ""), "Rendered");
    let await_caller = |is_admitted| {
        let policy = || cluster.get("networkpolicies/callee")["spec"]["ingress"].to_string();
        Server::wait_until("the policy follows", || {
            policy().contains("caller") == is_admitted
        });
    };
    let calling = workload("caller", "dependencies: [{name: callee, type: workload}]");
    for (caller, is_admitted) in [
        (&calling, true),
        (&workload("caller", ""), false),
        (&calling, true),
    ] {
        cluster.apply(caller.clone()).accepted();
        await_caller(is_admitted);
    }
    cluster.delete("workloads/caller");
    await_caller(false);
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn ready_follows_the_deployment_at_its_generation() {
    let cluster = Cluster::start("ready");
    let _controller = cluster.controller();
    cluster.apply_and_wait(workload("app", "scaling: {replicas: 2}"), "Rendered");
    cluster.await_condition("app", "Ready", "Progressing");
    let (done, stuck) = ("NewReplicaSetAvailable", "ProgressDeadlineExceeded");
    for (progress, updated, ready, reason) in [
        (done, 2, 0, "Unavailable"),
        ("ReplicaSetUpdated", 1, 2, "Progressing"),
        (stuck, 1, 2, stuck),
        (done, 2, 2, "Available"),
    ] {
        let word = |holds| if holds { "True" } else { "False" };
        let status = json!({
            "observedGeneration": 1,
            "replicas": 2,
            "updatedReplicas": updated,
            "readyReplicas": ready,
            "availableReplicas": ready,
            "conditions": [
                { "type": "Available", "status": word(ready > 0) },
                { "type": "Progressing", "status": word(progress != stuck), "reason": progress },
            ],
        });
        cluster.merge(
            &cluster.path("deployments/app/status"),
            json!({ "status": status }),
        );
        cluster.await_condition("app", "Ready", reason);
        let status = &cluster.get("workloads/app")["status"];
        assert_eq!(
            [
                &status["replicas"],
                &status["readyReplicas"],
                &status["observedGeneration"]
            ],
            [2, ready, 1]
        );
    }
    cluster.apply_and_wait(workload("app", "scaling: {replicas: 3}"), "Rendered");
    assert!(cluster.condition("app", "Ready", "Progressing").is_some());
}

/// Has a new controller, which remembers nothing, reconcile `name` several times.
fn assert_writes_nothing(cluster: &Cluster, name: &str) {
    let relay = Relay::start(cluster.server, usize::MAX);
    let _controller = cluster.controller_with(&relay.kubeconfig(CONTROLLER));
    for round in 1..=3 {
        Server::wait_until("it reconciles", || relay.reconciles() >= round);
        let annotations = json!({ "round": round.to_string() });
        cluster.merge(
            &cluster.path(&format!("workloads/{name}")),
            json!({ "metadata": { "annotations": annotations } }),
        );
    }
    assert_eq!(relay.writes(), 0);
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn a_reconcile_with_nothing_to_change_writes_nothing() {
    let cluster = Cluster::start("quiet");
    let controller = cluster.controller();
    cluster.apply_and_wait(workload("app", FULL), "Rendered");
    drop(controller);
    assert_writes_nothing(&cluster, "app");
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn reference_a_route_is_applied_once_the_gateway_api_arrives() {
    let cluster = Cluster::start("routed");
    let controller = cluster.controller();
    cluster.apply_and_wait(yaml(&example("orders")), "ApplyFailed");
    install_gateway_api(cluster.server);
    assert_eq!(
        cluster.await_condition("orders", "Rendered", "Rendered"),
        "11 objects"
    );
    drop(controller);
    assert_writes_nothing(&cluster, "orders");

    let _controller = cluster.controller();
    cluster.apply_and_wait(workload("orders", ""), "Rendered");
    assert!(!cluster.has("httproutes/orders"));
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn without_its_rights_it_says_so_and_stops() {
    let cluster = Cluster::start("forbidden");
    let controller = cluster.controller_with(&Relay::start(cluster.server, 0).kubeconfig("nobody"));
    assert!(
        controller
            .await_line("error: cannot list Workloads")
            .contains("forbidden")
    );
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn a_workload_that_cannot_be_read_stops_no_other() {
    let cluster = Cluster::start("unreadable");
    let mut deep = workload("deep", "overrides: [{kind: Deployment, patch: {}}]");
    deep["spec"]["overrides"][0]["patch"] =
        (0..130).fold(json!(1), |inner, _| json!({ "a": inner }));
    assert_eq!(cluster.apply(deep).status, 201);

    let controller = cluster.controller();
    cluster.apply_and_wait(workload("app", ""), "Rendered");
    let cause = controller.await_line(r#"the object "deep" in the namespace "unreadable""#);
    assert!(cause.contains("recursion limit"), "{cause}");
    // The tests' client cannot read the object either, and gives its text as the message.
    Server::wait_until("its status says so", || {
        let text = cluster.get("workloads/deep")["message"].take();
        text.as_str().unwrap().contains(r#""reason":"Unreadable""#)
    });
    cluster.delete("workloads/deep");
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn a_stored_password_outlives_its_key() {
    let cluster = Cluster::start("passwords");
    let controller = cluster.controller();
    cluster.apply_and_wait(workload("app", FULL), "Rendered");
    let password = cluster.get("secrets/app-db")["data"]["password"].take();
    let with_the_public_key = cluster
        .sandbox
        .pipe(workload("app", FULL).to_string(), "render - -n passwords")
        .objects();
    let public = &pick(&with_the_public_key, "Secret/app-db")["stringData"]["password"];
    assert_ne!(password, STANDARD.encode(public.as_str().unwrap()));

    drop(controller);
    let _controller = cluster.controller();
    cluster.apply_and_wait(workload("app", &format!("size: large, {FULL}")), "Rendered");
    assert_eq!(cluster.get("secrets/app-db")["data"]["password"], password);
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn whoever_holds_a_name_keeps_working() {
    let cluster = Cluster::start("holders");
    let _controller = cluster.controller();
    cluster.apply_and_wait(workload("app", ""), "Rendered");
    cluster.apply_and_wait(workload("app-db", ""), "Rendered");
    let message = cluster.apply_and_wait(workload("app", FULL), "ApplyFailed");
    assert!(message.contains("app-db exists"), "{message}");
    cluster.apply_and_wait(workload("app-db", "scaling: {replicas: 3}"), "Rendered");
    assert_eq!(cluster.get("deployments/app-db")["spec"]["replicas"], 3);
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn orphans_are_adopted_by_a_workload_of_their_name() {
    let cluster = Cluster::start("orphans");
    let _controller = cluster.controller();
    cluster.apply_and_wait(workload("app", FULL), "Rendered");
    let before = cluster.get("secrets/app-db");
    let orphan = json!({ "propagationPolicy": "Orphan" });
    cluster
        .server
        .send("DELETE", &cluster.path("workloads/app"), &orphan)
        .accepted();
    Server::wait_until("it is gone", || !cluster.has("workloads/app"));

    cluster.apply_and_wait(workload("app", FULL), "Rendered");
    let after = cluster.get("secrets/app-db");
    assert_eq!(after["metadata"]["uid"], before["metadata"]["uid"]);
    assert_eq!(
        after["metadata"]["ownerReferences"][0]["uid"],
        cluster.get("workloads/app")["metadata"]["uid"]
    );
}
