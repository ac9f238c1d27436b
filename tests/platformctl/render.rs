//! `platformctl render`.

use insta::assert_snapshot;
use kindsmith_tests::yaml;
use serde_json::json;

use crate::sandbox::Run;
use crate::{Sandbox, example, pick, stream, workload};

fn shop() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["orders", "storefront", "sessions", "billing-v1alpha1"] {
        sandbox.file(&format!("{name}.yaml"), example(name));
    }
    sandbox
}

#[test]
fn an_autoscaled_service_with_a_database() {
    let run = shop().run("render orders.yaml --namespace shop");
    assert!(run.stderr.contains("set KINDSMITH_PASSWORD_KEY"));
    assert!(run.stdout.contains("password: zKWNyhcmAKZ3JrnrlLX9SjDU\n"));
    assert_snapshot!(run.output());
}

#[test]
fn a_service_with_a_cache_and_a_patch() {
    let run = shop().run("render sessions.yaml");
    assert_eq!(run.stderr, "");
    assert_snapshot!(run.output());
}

#[test]
fn a_summary_lists_the_objects() {
    assert_snapshot!(
        shop()
            .run("render storefront.yaml orders.yaml --summary")
            .output()
    );
}

#[test]
fn a_policy_admits_the_callers_of_its_namespace() {
    let mut stranger = workload("stranger", "dependencies: [{name: orders, type: workload}]");
    stranger["metadata"]["namespace"] = "elsewhere".into();
    let run = shop()
        .file("stranger.yaml", stream(&[stranger]))
        .run("render .");
    assert_eq!(
        run.stderr.matches("orders is not among the inputs").count(),
        1
    );
    let objects = run.objects();
    let callers = ["billing", "storefront"].map(
        |name| json!({ "podSelector": { "matchLabels": { "app.kubernetes.io/name": name } } }),
    );
    assert_eq!(
        pick(&objects, "NetworkPolicy/orders")["spec"]["ingress"][1]["from"],
        json!(callers)
    );
    let env = &pick(&objects, "Deployment/storefront")["spec"]["template"]["spec"]["containers"][0]
        ["env"];
    assert_eq!(
        *env,
        json!([{ "name": "ORDERS_URL", "value": "http://orders:80" }])
    );
}

#[test]
fn the_order_and_syntax_of_the_inputs_do_not_matter() {
    let sandbox = shop();
    sandbox.file("orders.json", yaml(&example("orders")).to_string());
    let expected = sandbox.run("render orders.yaml storefront.yaml").output();
    assert_eq!(
        sandbox.run("render storefront.yaml orders.json").output(),
        expected
    );
    assert_eq!(
        sandbox
            .run("render orders.yaml storefront.yaml -o json")
            .objects(),
        kindsmith_tests::documents(&expected)
    );
}

#[test]
fn the_key_decides_the_passwords() {
    let run = Run::of(
        shop()
            .command("render orders.yaml -n shop")
            .env("KINDSMITH_PASSWORD_KEY", "other"),
    );
    assert_eq!(run.stderr, "");
    let objects = run.objects();
    assert_eq!(
        pick(&objects, "Secret/orders-db")["stringData"]["password"],
        "4GtWM6dGvH2jKTXJFc61eq1p"
    );
}

#[test]
fn a_config_is_merged_over_the_defaults() {
    let config = "{sizes: {small: {cpuRequest: 1}}, postgres: {port: 6000},
        redis: {port: 7000}, gateway: {name: a}}";
    let objects = shop()
        .file("config", config)
        .run("render orders.yaml sessions.yaml --platform config --gateway edge/public")
        .objects();
    let container = |title| &pick(&objects, title)["spec"]["template"]["spec"]["containers"][0];
    assert_eq!(
        container("Deployment/orders")["resources"]["requests"],
        json!({ "cpu": "1", "memory": "128Mi" })
    );
    assert_eq!(
        container("StatefulSet/orders-db")["env"][4],
        json!({ "name": "PGPORT", "value": "6000" })
    );
    assert_eq!(
        container("Deployment/sessions-cache")["args"],
        json!(["--port", "7000"])
    );
    assert_eq!(
        pick(&objects, "HTTPRoute/orders")["spec"]["parentRefs"],
        json!([{ "name": "public", "namespace": "edge" }])
    );
}

#[test]
fn bad_settings_are_refused_with_their_place() {
    let sandbox = shop();
    sandbox.file("typos", "servicPort: 81\nredis:\n  image: redis:latest\n");
    sandbox.file("sizes", "sizes:\n  small:\n    memoryRequest: 1Gi\n");
    let flags = [
        "--platform typos",
        "--platform sizes",
        "--platform absent",
        "--gateway edge",
        "--gateway Edge/a",
    ];
    let refusals = flags.map(|flag| {
        sandbox
            .run(&format!("render orders.yaml {flag}"))
            .refusal(2)
    });
    assert_snapshot!(refusals.join("\n"));
    assert!(
        sandbox
            .run("render orders.yaml -n Shop")
            .refusal(2)
            .contains("RFC 1123")
    );
}

#[test]
fn patches_apply_in_order_and_null_deletes() {
    let overrides = "overrides: [
        {kind: Service, patch: {metadata: {annotations: {a: '1', b: '2'}},
                                spec: {ports: [{port: 81}]}}},
        {kind: Service, patch: {metadata: {annotations: {a: null}}}}]";
    let objects = Sandbox::new()
        .pipe(stream(&[workload("app", overrides)]), "render -")
        .objects();
    let service = pick(&objects, "Service/app");
    assert_eq!(service["metadata"]["annotations"], json!({ "b": "2" }));
    assert_eq!(service["spec"]["ports"], json!([{ "port": 81 }]));
}

#[test]
fn invalid_input_renders_nothing_and_shows_every_error() {
    let mut elsewhere = workload("elsewhere", "");
    elsewhere["metadata"]["namespace"] = "other".into();
    let invalid = [
        workload("big", "size: huge"),
        workload(
            "open",
            "overrides: [{kind: Deployment, patch: {spec: {template: {spec: {hostPID: true}}}}}]",
        ),
        elsewhere,
    ];
    let run = shop()
        .file("invalid.yaml", stream(&invalid))
        .run("render orders.yaml invalid.yaml -n shop");
    assert_snapshot!(run.refusal(1));
}

#[test]
fn other_kinds_are_skipped_but_not_silently() {
    let sandbox = shop();
    sandbox.file(
        "map.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
    );
    assert!(
        sandbox
            .run("render map.yaml sessions.yaml")
            .stderr
            .contains("skipped 1 document")
    );
    assert!(
        sandbox
            .run("render map.yaml")
            .refusal(2)
            .contains("found no Workload")
    );
    assert!(
        sandbox
            .run("render absent.yaml sessions.yaml")
            .refusal(2)
            .contains("cannot read absent.yaml")
    );
}

#[test]
fn two_thousand_workloads_that_call_each_other() {
    let calling = |index| {
        let next = (index + 1) % 2000;
        let calls = format!(
            "dependencies: [{{name: hub, type: workload}}, {{name: w{next}, type: workload}}]"
        );
        workload(&format!("w{index}"), &calls)
    };
    let workloads = (0..2000).map(calling).chain([workload("hub", "")]);
    let workloads: Vec<_> = workloads
        .map(|workload| serde_json::from_value(workload).unwrap())
        .collect();
    let rendering = platform::workload::Translator::default().render(&workloads);
    assert_eq!(rendering.manifests.len(), 4 * 2001);
    assert!(rendering.findings.iter().all(Vec::is_empty));
    let hub = rendering
        .manifests
        .iter()
        .find(|manifest| manifest.to_string() == "NetworkPolicy/hub");
    assert_eq!(
        hub.unwrap().body["spec"]["ingress"][0]["from"]
            .as_array()
            .unwrap()
            .len(),
        2000
    );
}
