//! Runs the `platformctl` binary as a user would, each test in a directory of its own.
#![allow(
    clippy::unwrap_used,
    reason = "a test's helper fails its test by panicking"
)]

mod cloud;
mod convert;
#[cfg(feature = "cluster")]
mod daemon;
mod diff;
mod from_score;
#[cfg(feature = "cluster")]
mod install;
#[cfg(feature = "cluster")]
mod live;
mod render;
#[cfg(target_os = "linux")]
mod robustness;
mod sandbox;
mod score_k8s;
mod setup;
mod to_score;
mod validate;

use std::sync::LazyLock;

use kindsmith_tests::{Server, workspace, yaml};
use serde_json::{Value, json};

use self::sandbox::Sandbox;

/// The test server, with the platform's kinds installed.
static SERVER: LazyLock<Server> =
    LazyLock::new(|| Server::with_kinds(&platform_schema::registry()));

/// The text of one of the example Workloads.
fn example(name: &str) -> String {
    let path = workspace().join(format!("schema/manifests/workload/{name}.yaml"));
    std::fs::read_to_string(path).unwrap()
}

/// The least that a Workload needs, with the YAML fields in `spec` besides.
fn workload(name: &str, spec: &str) -> Value {
    let mut spec = yaml(&format!("{{{spec}}}"));
    spec["owner"] = "team".into();
    spec["container"]["image"] = "app:1".into();
    spec["container"]["port"] = 8080.into();
    json!({
        "apiVersion": "platform.kindsmith.dev/v1beta1",
        "kind": "Workload",
        "metadata": { "name": name },
        "spec": spec,
    })
}

/// `objects` as one YAML file.
fn stream(objects: &[Value]) -> String {
    let document = |object| format!("---\n{}", kindsmith_yaml::to_string(object).unwrap());
    objects.iter().map(document).collect()
}

/// The one of `objects` that is called `Kind/name`.
#[track_caller]
fn pick<'a>(objects: &'a [Value], title: &str) -> &'a Value {
    let (kind, name) = title.split_once('/').unwrap();
    let found = objects
        .iter()
        .find(|object| object["kind"] == kind && object["metadata"]["name"] == name);
    found.unwrap_or_else(|| panic!("there is no {title}"))
}
