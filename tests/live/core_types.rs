//! What the real server makes of a kind that embeds Kubernetes' own types.

use k8s_openapi::api::core::v1::PodTemplateSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kindsmith::{Duration, Quantity, Registry, Resource, Schema};
use kindsmith_tests::{Answer, Server, yaml};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "core.test", version = "v1", kind = "Herd", plural = "herds")]
struct Herd {
    #[schema(trim_descriptions)]
    template: Option<PodTemplateSpec>,
    conditions: Option<Vec<Condition>>,
    #[schema(range = "1Gi"..="8Gi")]
    disk: Option<Quantity>,
    #[schema(range = "1s".."1d", pattern = Duration::STRICT)]
    timeout: Option<Duration>,
}

pub(crate) fn registry() -> Registry {
    Registry::new().resource::<Herd>()
}

fn herd(name: &str, spec: &str) -> Value {
    let metadata = json!({ "name": name });
    json!({ "apiVersion": "core.test/v1", "kind": "Herd", "metadata": metadata, "spec": yaml(spec) })
}

fn apply(server: &Server, manager: &str, object: &Value) -> Answer {
    let path = format!("{}?fieldManager={manager}&force=true", server.path(object));
    let content_type = "application/apply-patch+yaml";
    server.request("PATCH", &path, content_type, object.to_string())
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn lists_merge_by_key_and_values_are_checked() {
    let server = Server::with_kinds(&registry());

    let part = |name: &str| {
        let condition = format!(
            "{{type: {name}, status: 'True', reason: Up, message: '', \
             lastTransitionTime: '2024-05-01T12:00:00Z'}}"
        );
        let template = format!("{{spec: {{containers: [{{name: {name}}}]}}}}");
        let spec = format!("{{template: {template}, conditions: [{condition}]}}");
        herd("shared", &spec)
    };
    apply(&server, "first", &part("app")).accepted();
    let stored = apply(&server, "second", &part("sidecar")).accepted();
    assert_eq!(
        stored["spec"]["template"]["spec"]["containers"],
        json!([{ "name": "app" }, { "name": "sidecar" }])
    );
    assert_eq!(stored["spec"]["conditions"].as_array().unwrap().len(), 2);

    let container = |fields| format!("template: {{spec: {{containers: [{{name: a, {fields}}}]}}}}");
    let accepts = |spec: &str| server.dry_create(&herd("tried", spec)).causes().is_empty();
    assert!(accepts(&container("resources: {limits: {memory: 1Gi}}")));
    assert!(!accepts(&container(
        "resources: {limits: {memory: banana}}"
    )));
    for valid in ["disk: 1Gi", "disk: 8589934592", "timeout: 1.5h"] {
        assert!(accepts(valid), "{valid}");
    }
    for invalid in ["disk: 1G", "disk: 99", "timeout: 24h", "timeout: 0.5d"] {
        assert!(!accepts(invalid), "{invalid}");
    }
}
