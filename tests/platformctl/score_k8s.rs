//! What the real score-k8s makes of our Score files and provisioners. It must be on `PATH`.

use std::fs;
use std::process::Command;

use kindsmith_tests::{documents, workspace};
use kindsmith_validate::{Catalog, Lookup};
use serde_json::{Value, json};

use crate::sandbox::Run;
use crate::{Sandbox, example, pick, stream, workload};

const PROVISIONERS: &str = "cloud.kindsmith.dev.provisioners.yaml";

fn score_k8s(sandbox: &Sandbox, arguments: &str) -> Run {
    let mut command = Command::new("score-k8s");
    Run::of(
        command
            .args(arguments.split(' '))
            .current_dir(sandbox.path()),
    )
}

/// The objects that score-k8s makes of the Score `files`.
fn generate(sandbox: &Sandbox, files: &str) -> Vec<Value> {
    score_k8s(sandbox, &format!("generate {files}")).output();
    documents(&fs::read_to_string(sandbox.path().join("manifests.yaml")).unwrap())
}

/// A project with our provisioners, and the file `score.yaml` of the workload `shop`.
fn project(variables: &str, resources: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let ours = fs::read(workspace().join("generated/score").join(PROVISIONERS)).unwrap();
    let score = format!(
        "{{apiVersion: score.dev/v1b1, metadata: {{name: shop}}, resources: {{{resources}}},
          containers: {{main: {{image: 'a:1', variables: {{{variables}}}}}}}}}"
    );
    sandbox.file(PROVISIONERS, ours).file("score.yaml", score);
    score_k8s(
        &sandbox,
        &format!("init --no-sample --provisioners {PROVISIONERS}"),
    )
    .output();
    sandbox
}

fn container<'a>(objects: &'a [Value], name: &str) -> &'a Value {
    &pick(objects, &format!("Deployment/{name}"))["spec"]["template"]["spec"]["containers"][0]
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn variable<'a>(container: &'a Value, name: &str) -> &'a Value {
    items(&container["env"])
        .find(|it| it["name"] == name)
        .unwrap()
}

/// What both must agree on for the workload `name`, whose container listens on `port`.
fn essentials(objects: &[Value], name: &str, port: &Value) -> Value {
    let container = container(objects, name);
    let probe = |name: &str| {
        let mut get = container[name]["httpGet"].clone();
        if get["port"] == "http" {
            get["port"] = port.clone();
        }
        [get, container[name]["exec"].clone()]
    };
    let mut variables: Vec<_> = items(&container["env"])
        .filter_map(|it| it["name"].as_str())
        .collect();
    // score-k8s adds these to put a Secret's value inside a text.
    variables.retain(|name| !name.starts_with("__ref_"));
    variables.sort_unstable();
    let mut ports: Vec<_> =
        items(&pick(objects, &format!("Service/{name}"))["spec"]["ports"]).collect();
    ports.sort_by_key(|port| port["port"].as_u64());
    let route = objects.iter().find(|object| {
        object["kind"] == "HTTPRoute"
            && object["spec"]["rules"][0]["backendRefs"][0]["name"] == name
    });
    json!({
        "run": [container["image"], container["command"], container["args"]],
        "resources": container["resources"],
        "probes": [probe("livenessProbe"), probe("readinessProbe")],
        "variables": variables,
        "ports": ports,
        "route": route.map(|route| [&route["spec"]["hostnames"], &route["spec"]["rules"]]),
    })
}

#[test]
#[ignore = "needs score-k8s: cargo xtask e2e --score-k8s"]
fn it_agrees_with_our_render() {
    let odd = "extraServicePort: 81, dependencies: [{name: db, type: postgres}], container: {
        liveness: {type: exec, command: [ping]},
        readiness: {type: http, path: /up, headers: [{name: A, value: b}]},
        env: [{name: SHELL, value: '${A:-${B}} $$ $'}, {name: A_DSN, value: 'a:$(DB_PORT)'}]}";
    let names = ["orders", "sessions", "storefront", "odd"];
    let sandbox = Sandbox::new();
    sandbox.file("in/odd.yaml", stream(&[workload("odd", odd)]));
    for name in &names[..3] {
        sandbox.file(&format!("in/{name}.yaml"), example(name));
    }
    let ours = sandbox.run("render in").objects();
    sandbox.run("to-score in --out .").output();
    score_k8s(&sandbox, "init --no-sample").output();
    let files = names.map(|name| format!("{name}.score.yaml"));
    let theirs = generate(&sandbox, &files.join(" "));

    for name in names {
        let port = &container(&ours, name)["ports"][0]["containerPort"];
        assert_eq!(
            essentials(&theirs, name, port),
            essentials(&ours, name, port)
        );
    }
    let odd = container(&theirs, "odd");
    assert_eq!(variable(odd, "SHELL")["value"], "${A:-${B}} $$ $");
    assert_eq!(variable(odd, "A_DSN")["value"], "a:5432");
}

#[test]
#[ignore = "needs score-k8s: cargo xtask e2e --score-k8s"]
fn our_provisioners_make_valid_objects() {
    let variables = "BUCKET: '${resources.uploads.bucket}', DB: '${resources.db.name}',
        USER: '${resources.cache.username}'";
    let resources = "
        uploads: {type: bucket, params: {versioning: true, expireAfterDays: 90}},
        events: {type: topic, id: '2024'},
        mailer: {type: subscription, params: {topicRef: {name: '${resources.events.objectName}'}}},
        facts: {type: dataset},
        keys: {type: secret-bundle, params: {keys: [token, 'no']}},
        an-identity-with-a-rather-long-name: {type: identity},
        db: {type: postgres, params: {connectionSecretName: own-conn}},
        cache: {type: redis}";
    let sandbox = project(variables, resources);
    let objects = generate(&sandbox, "score.yaml");

    let catalog: Catalog = platform_schema::registry()
        .build()
        .kinds
        .into_iter()
        .collect();
    let mut valid = 0;
    for object in &objects {
        if let Lookup::Found(validator) = catalog.find(object) {
            assert_eq!(validator.create(object.clone()).diagnostics(), []);
            valid += 1;
        }
    }
    assert_eq!(valid, 8);
    let bucket = &pick(&objects, "Bucket/shop-uploads")["spec"];
    assert_eq!(
        *bucket,
        json!({ "versioning": true, "expireAfterDays": 90 })
    );
    assert_eq!(
        pick(&objects, "Subscription/shop-mailer")["spec"]["topicRef"]["name"],
        "2024"
    );

    let shop = container(&objects, "shop");
    let secret = |name| &variable(shop, name)["valueFrom"]["secretKeyRef"];
    assert_eq!(
        *secret("BUCKET"),
        json!({ "name": "shop-uploads-conn", "key": "bucket" })
    );
    assert_eq!(
        *secret("DB"),
        json!({ "name": "own-conn", "key": "database" })
    );
    assert_eq!(variable(shop, "USER")["value"], "default");

    // A second run must find its own names free.
    assert_eq!(generate(&sandbox, "score.yaml").len(), objects.len());
}

#[test]
#[ignore = "needs score-k8s: cargo xtask e2e --score-k8s"]
fn our_provisioners_refuse_what_would_go_wrong() {
    for (resources, expected) in [
        (
            "aa: {type: bucket, params: {versionning: true}}",
            "params.versionning: Bucket has only",
        ),
        (
            "aa: {type: subscription}",
            "params.topicRef: Subscription needs it",
        ),
        (
            "aa: {type: topic}, bb: {type: topic, id: shop-aa}",
            "has the name shop-aa already",
        ),
    ] {
        let refusal = score_k8s(&project("", resources), "generate score.yaml").refusal(1);
        assert!(refusal.contains(expected), "{refusal}");
    }
}
