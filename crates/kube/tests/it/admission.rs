//! Validating and defaulting functions, by hand-made reviews and behind a real API server.

use std::collections::BTreeSet;

use kindsmith::model::ClientConfig;
use kindsmith::operator::Admission;
use kindsmith::{Resource, Schema};
use kindsmith_kube::k8s_openapi::ByteString;
use kindsmith_kube::webhook::{Findings, Webhook};
use kindsmith_tests::Server;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::pool::{OldPool, Pool};
use crate::webhook::Running;

const VALIDATE: &str = "/validate/example.com/v2/pools";
const VALIDATE_OLD: &str = "/validate/example.com/v1/pools";
const MUTATE: &str = "/mutate/example.com/v2/pools";

fn with_admission(webhook: Webhook) -> Webhook {
    webhook
        .hold_to_hub::<OldPool>()
        .unwrap()
        .mutate::<Pool>(|pool, _| {
            pool.spec.zone.get_or_insert_with(|| "eu".to_owned());
            let labels = pool.metadata.labels.get_or_insert_default();
            labels.insert("example.com/tier".to_owned(), "web".to_owned());
            Findings::new()
        })
        .validate::<Pool>(|pool, request| {
            let mut findings = Findings::new();
            let size = pool.spec.size;
            if request.old.as_ref().is_some_and(|old| size < old.spec.size) {
                findings.invalid("spec.size", size, "a pool cannot shrink");
            }
            if pool.spec.image.ends_with(":latest") {
                findings.warn("spec.image", "a tag\nthat moves");
            }
            findings
        })
}

fn pool(size: i32) -> Value {
    json!({
        "apiVersion": "example.com/v2",
        "kind": "Pool",
        "metadata": { "name": "a", "namespace": "default" },
        "spec": { "image": "app:latest", "size": size },
    })
}

fn old_pool(count: i32) -> Value {
    let mut old = pool(0);
    old["apiVersion"] = "example.com/v1".into();
    old["spec"] = json!({ "image": "app:1", "count": count });
    old
}

fn review(object: &Value, old: &Value) -> String {
    let api_version = object["apiVersion"].as_str().unwrap();
    let (group, version) = api_version.split_once('/').unwrap();
    let request = json!({
        "uid": "u-1",
        "kind": { "group": group, "version": version, "kind": "Pool" },
        "name": "a",
        "object": object,
        "oldObject": old,
    });
    json!({ "apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request })
        .to_string()
}

async fn response(server: &Running, path: &str, object: &Value, old: &Value) -> Value {
    let (status, body) = server.post_to(path, &review(object, old)).await;
    assert_eq!(status, 200, "{body}");
    serde_json::from_str::<Value>(&body).unwrap()["response"].take()
}

#[tokio::test]
async fn a_refusal_is_worded_as_the_servers_own() {
    let server = Running::start_with(with_admission).await;
    let warnings = ["spec.image: a tag that moves"];
    assert_eq!(
        response(&server, VALIDATE, &pool(1), &Value::Null).await,
        json!({ "uid": "u-1", "allowed": true, "warnings": warnings })
    );

    let refused = response(&server, VALIDATE, &pool(1), &pool(2)).await;
    assert_eq!(refused["allowed"], false);
    assert_eq!(
        refused["status"]["message"],
        r#"Pool.example.com "a" is invalid: spec.size: Invalid value: 1: a pool cannot shrink"#
    );
}

#[tokio::test]
async fn a_patch_holds_only_what_the_function_changed() {
    let server = Running::start_with(with_admission).await;
    let mut sent = pool(1);
    sent["metadata"]["labels"] = json!({ "team": "shop" });
    sent["spec"]["fromANewerRelease"] = true.into();
    let mut answer = response(&server, MUTATE, &sent, &Value::Null).await;
    let ByteString(patch) = serde_json::from_value(answer["patch"].take()).unwrap();
    let expected = json!([
        { "op": "add", "path": "/metadata/labels/example.com~1tier", "value": "web" },
        { "op": "add", "path": "/spec/zone", "value": "eu" },
    ]);
    assert_eq!(serde_json::from_slice::<Value>(&patch).unwrap(), expected);
}

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "example.com", version = "v2", kind = "Pool", plural = "pools")]
struct PoolWithPorts {
    ports: Vec<Port>,
    tags: BTreeSet<String>,
    zone: Option<String>,
}

#[derive(Serialize, Deserialize, Schema)]
struct Port {
    number: u16,
    weight: f64,
}

#[tokio::test]
async fn a_list_is_patched_by_index_only_if_it_was_read_in_the_same_order() {
    let server = Running::start_with(|webhook| {
        webhook.mutate::<PoolWithPorts>(|pool, _| {
            pool.spec.ports[0].number = 81;
            pool.spec.ports.push(Port {
                number: 82,
                weight: 0.5,
            });
            pool.spec.tags.insert("c".to_owned());
            pool.spec.zone = None;
            Findings::new()
        })
    });
    let mut sent = pool(1);
    sent["spec"] = json!({ "ports": [{ "number": 80, "weight": 1, "unknown": 1 }], "tags": ["b", "a"], "zone": "eu" });
    let mut answer = response(&server.await, MUTATE, &sent, &Value::Null).await;
    let ByteString(patch) = serde_json::from_value(answer["patch"].take()).unwrap();
    let expected = json!([
        { "op": "remove", "path": "/spec/zone" },
        { "op": "replace", "path": "/spec/ports/0/number", "value": 81 },
        { "op": "add", "path": "/spec/ports/1", "value": { "number": 82, "weight": 0.5 } },
        { "op": "replace", "path": "/spec/tags", "value": ["a", "b", "c"] },
    ]);
    assert_eq!(serde_json::from_slice::<Value>(&patch).unwrap(), expected);
}

#[tokio::test]
async fn an_object_that_does_not_fit_is_refused_but_can_be_repaired_and_deleted() {
    let server = Running::start_with(with_admission).await;
    let mut deep = pool(1);
    deep["spec"]["zone"] = (0..200).fold(json!(1), |inner, _| json!([inner]));
    for unfit in [pool(999), deep] {
        let created = response(&server, VALIDATE, &unfit, &Value::Null).await;
        assert_eq!(created["allowed"], false);

        let mut finalized = unfit.clone();
        finalized["metadata"]["finalizers"] = json!([]);
        for (path, object) in [
            (VALIDATE, &pool(1)),
            (VALIDATE, &finalized),
            (MUTATE, &unfit),
        ] {
            let answer = response(&server, path, object, &unfit).await;
            assert_eq!(answer["allowed"], true);
            assert!(answer["warnings"].to_string().contains("cannot be read"));
        }
    }
}

#[tokio::test]
async fn only_an_object_that_is_too_large_already_may_stay_so() {
    let server = Running::start_with(|webhook| with_admission(webhook).max_object_values(50)).await;
    let padded = |finalizers: usize| {
        let mut pool = pool(1);
        pool["metadata"]["finalizers"] = vec!["a"; finalizers].into();
        pool
    };
    for (old, is_allowed) in [(pool(1), false), (padded(100), true)] {
        let answer = response(&server, VALIDATE, &padded(99), &old).await;
        assert_eq!(answer["allowed"], is_allowed);
    }
}

#[tokio::test]
async fn an_old_version_is_held_to_the_rules_of_the_hub() {
    let server = Running::start_with(with_admission).await;
    let refused = response(&server, VALIDATE_OLD, &old_pool(101), &Value::Null).await;
    assert_eq!(
        refused["status"]["details"]["causes"][0]["field"],
        "spec.size"
    );

    // As with the server's own rules, a stored value that is invalid may stay.
    for (count, old) in [(100, Value::Null), (101, old_pool(101))] {
        let answer = response(&server, VALIDATE_OLD, &old_pool(count), &old).await;
        assert_eq!(answer["allowed"], true, "{answer}");
    }
}

#[tokio::test]
async fn a_misdirected_review_is_an_error_and_allows_nothing() {
    let server = Running::start_with(with_admission).await;
    let old = review(&old_pool(1), &Value::Null);
    for (path, body, status) in [
        ("/mutate/example.com/v1/pools", &*old, 404),
        (VALIDATE, &old, 400),
        (VALIDATE, "{}", 400),
    ] {
        assert_eq!(server.post_to(path, body).await.0, status);
    }
}

#[tokio::test]
#[ignore = "needs an API server: cargo xtask e2e"]
async fn the_server_defaults_and_refuses_through_the_generated_configurations() {
    let webhook = Running::start_with(|webhook| with_admission(webhook).max_request_bytes(1 << 20));
    let webhook = webhook.await;
    let address = webhook.client_config();
    // The tests' client blocks, and this thread must go on serving.
    tokio::task::spawn_blocking(move || write_through_the_server(&address))
        .await
        .unwrap();
}

fn write_through_the_server(address: &ClientConfig) {
    let server = Server::connect();
    let mut crd = Server::crds(&crate::pool::registry()).remove(0);
    crd["spec"]["conversion"]["webhook"]["clientConfig"] = json!(address);
    server.install(&crd);
    let admission = Admission::new("kube-tests", "system")
        .defaults::<Pool>()
        .validates::<Pool>()
        .holds_to_hub::<OldPool>();
    let configurations = admission.objects(address);
    for configuration in &configurations {
        server.create(configuration).accepted();
    }
    Server::wait_until("both webhooks are called", || {
        server.dry_create(&pool(1)).body["spec"]["zone"] == "eu"
            && server.dry_create(&old_pool(101)).status == 422
    });

    let stored = server.create(&pool(2)).accepted();
    assert_eq!(stored["spec"]["zone"], "eu");
    assert_eq!(stored["metadata"]["labels"]["example.com/tier"], "web");
    let [cause] = server
        .dry_update(&pool(1), &stored)
        .causes()
        .try_into()
        .unwrap();
    assert_eq!(
        [cause.field, cause.reason, cause.message],
        [
            "spec.size",
            "FieldValueInvalid",
            "Invalid value: 1: a pool cannot shrink"
        ]
    );
    let stored_as_old = server.get(&server.path(&old_pool(2))).accepted();
    server.dry_update(&old_pool(3), &stored_as_old).accepted();

    for object in configurations.iter().chain([&stored, &crd]) {
        server
            .send("DELETE", &server.path(object), &json!({}))
            .accepted();
    }
}
