//! Old clients, through the real webhook.

use kindsmith_tests::yaml;
use serde_json::json;

use super::{Cluster, oversized};
use crate::{example, workload};

fn old_path(cluster: &Cluster, name: &str) -> String {
    cluster
        .path(&format!("workloads/{name}"))
        .replace("v1beta1", "v1alpha1")
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn an_old_clients_edit_keeps_the_scaling() {
    let mut cluster = Cluster::start("old-client");
    let mut expected = cluster.apply(yaml(&example("orders"))).accepted()["spec"].take();
    let path = old_path(&cluster, "orders");

    let mut old = cluster.server.get(&path).accepted();
    assert_eq!(old["spec"]["replicas"], 2);
    old["spec"]["image"] = "orders:2".into();
    cluster.server.send("PUT", &path, &old).accepted();
    let new = cluster.get("workloads/orders");
    expected["container"]["image"] = "orders:2".into();
    assert_eq!(new["spec"]["scaling"], json!({ "min": 2, "max": 5 }));
    assert_eq!(
        (&new["spec"], new["metadata"].get("annotations")),
        (&expected, None)
    );

    cluster.merge(&path, json!({ "spec": { "replicas": 3 } }));
    assert_eq!(
        cluster.get("workloads/orders")["spec"]["scaling"],
        json!({ "replicas": 3 })
    );
    assert_eq!(cluster.webhook.terminate(), Some(0));
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn an_old_client_applies_beside_the_controller() {
    let cluster = Cluster::start("old-apply");
    let _controller = cluster.controller();
    let mut billing = yaml(&example("billing-v1alpha1"));
    billing["spec"].as_object_mut().unwrap().remove("public");
    for replicas in [2, 3] {
        billing["spec"]["replicas"] = replicas.into();
        cluster.apply_and_wait(billing.clone(), "Rendered");
        assert_eq!(
            cluster.get("deployments/billing")["spec"]["replicas"],
            replicas
        );
    }

    // The server checks no rule of the hub on what the annotation restores.
    let annotations =
        json!({ "platform.kindsmith.dev/v1beta1-spec": r#"{"scaling":{"min":3,"max":200}}"# });
    cluster.merge(
        &old_path(&cluster, "billing"),
        json!({ "metadata": { "annotations": annotations } }),
    );
    assert!(
        cluster
            .await_condition("billing", "Rendered", "Invalid")
            .contains("spec.scaling.max")
    );
    assert!(!cluster.has("horizontalpodautoscalers/billing"));
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn an_oversized_workload_harms_only_itself() {
    let cluster = Cluster::start("oversized");
    let _controller = cluster.controller();
    for object in oversized() {
        assert_eq!(cluster.apply(object).status, 201);
    }
    cluster.apply_and_wait(workload("app", ""), "Rendered");
    let cause = cluster.await_condition("many", "Ready", "Unreadable");
    assert!(cause.contains("limit of 20000 values"), "{cause}");

    let list = cluster.server.get(&old_path(&cluster, "")).accepted();
    let items = list["items"].as_array().unwrap();
    let teams: Vec<_> = items.iter().map(|it| &it["spec"]["team"]).collect();
    assert_eq!(teams, ["team"; 4]);
    for name in ["deep", "long", "many"] {
        let path = old_path(&cluster, name);
        let mut old = cluster.server.get(&path).accepted();
        old["spec"]["team"] = "other".into();
        let refusal = cluster.server.send("PUT", &path, &old).body["message"].to_string();
        assert!(refusal.contains("change it as v1beta1"), "{refusal}");
    }
    cluster.delete("workloads");
}
