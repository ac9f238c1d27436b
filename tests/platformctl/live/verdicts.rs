//! The server accepts what is rendered, and refuses what `validate` does in the same words.

use kindsmith_tests::{Cause, fixtures, workspace};
use serde_json::{Value, json};

use super::{Cluster, install_gateway_api};
use crate::validate::causes;
use crate::{stream, workload};

/// The objects of the examples and the valid fixtures, under the default config and another.
fn rendered(cluster: &Cluster) -> Vec<Value> {
    let odd = "route: {host: a.example, path: \"/a-._~!$&'()*+,;=:@%20\"}, size: large";
    let mut inputs: Vec<_> = fixtures("valid/workload")
        .into_iter()
        .map(|fixture| fixture.name)
        .collect();
    inputs.push(
        workspace()
            .join("schema/manifests/workload")
            .display()
            .to_string(),
    );
    inputs.push("odd".to_owned());
    cluster.sandbox.file("odd", stream(&[workload("odd", odd)]));
    cluster.sandbox.file("default", "").file(
        "other",
        "{servicePort: 81, postgres: {port: 1}, redis: {port: 2}}",
    );

    let mut objects = Vec::new();
    for input in &inputs {
        for config in ["default", "other"] {
            let arguments = format!("render --platform {config} -n {}", cluster.namespace);
            let mut command = cluster.sandbox.command(&arguments);
            objects.extend(crate::sandbox::Run::of(command.arg(input)).objects());
        }
    }
    objects
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn the_server_accepts_every_rendered_object_of_its_own_kinds() {
    let cluster = Cluster::start("rendered");
    for object in rendered(&cluster)
        .iter()
        .filter(|object| object["kind"] != "HTTPRoute")
    {
        cluster.server.dry_create(object).accepted();
    }
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn reference_gateway_api_takes_the_routes_that_the_translator_does() {
    let cluster = Cluster::start("routes");
    install_gateway_api(cluster.server);
    let routes: Vec<_> = rendered(&cluster)
        .into_iter()
        .filter(|object| object["kind"] == "HTTPRoute")
        .collect();
    for route in &routes {
        cluster.server.dry_create(route).accepted();
    }
    for fixture in fixtures("untranslatable")
        .iter()
        .filter(|fixture| fixture.name.contains("route-path"))
    {
        let mut route = routes[0].clone();
        route["spec"]["rules"][0]["matches"][0]["path"]["value"] =
            fixture.object["spec"]["route"]["path"].clone();
        assert_eq!(
            cluster.server.dry_create(&route).status,
            422,
            "{}",
            fixture.name
        );
    }
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn rendered_pods_meet_the_restricted_standard() {
    let cluster = Cluster::start("restricted");
    let labels = json!({ "pod-security.kubernetes.io/enforce": "restricted" });
    cluster.merge(
        "/api/v1/namespaces/restricted",
        json!({ "metadata": { "labels": labels } }),
    );
    let objects = rendered(&cluster);
    let all = objects.iter().chain(super::installed(cluster.server));
    for template in all.filter_map(|object| object.pointer("/spec/template")) {
        let metadata = json!({ "name": "pod", "namespace": cluster.namespace });
        let spec = &template["spec"];
        let pod = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec });
        cluster.server.dry_create(&pod).accepted();
    }
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn the_server_refuses_invalid_workloads_in_the_same_words() {
    let cluster = Cluster::start("invalid");
    let sorted = |mut causes: Vec<Cause>| {
        causes.sort();
        causes
    };
    for fixture in fixtures("invalid/workload") {
        let ours = causes(&fixture);
        let theirs = cluster.server.judge(&fixture);
        // The server refuses an unknown field while decoding, in one message without causes.
        if let [only] = &ours[..]
            && only.reason == "UnknownField"
        {
            let message = theirs.body["message"].as_str().unwrap();
            assert!(message.ends_with(&only.message), "{theirs:?}");
        } else {
            assert_eq!(sorted(ours), sorted(theirs.causes()), "{}", fixture.name);
        }
    }
    for fixture in fixtures("untranslatable") {
        cluster.server.judge(&fixture).accepted();
    }
}
