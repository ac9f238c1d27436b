//! `kindsmith import --core-types`.

use std::fs;

use serde_json::json;

use super::names::{core_schema, definition_of};
use super::{PLAIN, sources, workspace};
use crate::{Sandbox, crd};

const MANIFEST: &str = "\
[package]
name = \"schema\"

[dependencies] # ours
serde = \"1\"
";

fn with_manifest(manifest: &str) -> Sandbox {
    let sandbox = workspace();
    sandbox.file("schema/Cargo.toml", manifest);
    sandbox.file("in.yaml", include_str!("operator.yaml"));
    sandbox
}

fn manifest_of(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.path().join("schema/Cargo.toml")).expect("a manifest")
}

#[test]
fn copies_are_replaced_and_the_changes_listed() {
    let sandbox = with_manifest(MANIFEST);
    let run = sandbox.run("import --core-types in.yaml --deny-warnings");
    assert_eq!(run.status, 0, "{run:?}");

    // The newest release that fits changes with the recorded ones, so the snapshot leaves it out.
    let manifest = manifest_of(&sandbox);
    let (before, after) = manifest.split_once("\"v1_").expect("a release");
    let (minor, after) = after.split_once('"').expect("a string");
    let dependency = "k8s-openapi = { version = \"0.29\", features = [\"schemars\", ";
    assert!(before.ends_with(&format!("# ours\n{dependency}")));
    assert_eq!(after, "] }\nserde = \"1\"\n");

    let printed = run.stdout.replace(&format!("1.{minor}"), "RELEASE");
    insta::assert_snapshot!(printed + &sources(sandbox.path()));
}

#[test]
fn the_release_is_the_one_that_the_copies_are_of() {
    let sandbox = with_manifest(MANIFEST);
    let fields = json!({"template": core_schema("PodTemplateSpec", 33)});
    sandbox.file(
        "in.json",
        definition_of("Kiln", &[("v1", fields)]).to_string(),
    );

    let run = sandbox.run("import --core-types in.json");
    let unchanged = "for 1.33 change nothing but descriptions.";
    assert!(run.stdout.contains(unchanged), "{run:?}");
    assert!(manifest_of(&sandbox).contains("\"v1_33\""));
    assert_eq!(sources(sandbox.path()).matches("pub struct").count(), 1);
}

#[test]
fn a_release_that_the_workspace_has_stays_and_loses_no_field() {
    let manifest = MANIFEST.to_owned() + "k8s-openapi = { workspace = true }\n";
    let sandbox = with_manifest(&manifest);
    sandbox.file(
        "Cargo.toml",
        "[workspace.dependencies]\nk8s-openapi.features = ['schemars', 'v1_33']",
    );
    let fields = json!({"pod": core_schema("PodSpec", 34)});
    sandbox.file(
        "in.json",
        definition_of("Kiln", &[("v1", fields)]).to_string(),
    );

    let run = sandbox.run("import --core-types in.json");
    let kept = "PodSpec would lose hostnameOverride\n";
    assert!(run.stdout.contains(kept), "{run:?}");
    let sources = sources(sandbox.path());
    assert!(sources.contains("pub hostname_override: Option<String>"));
    assert!(sources.contains("pub affinity: Option<corev1::Affinity>"));
    assert_eq!(manifest_of(&sandbox), manifest);
}

#[test]
fn free_form_values_keep_their_copy() {
    let mut container = core_schema("Container", 33);
    container["properties"]["lifecycle"]["x-kubernetes-preserve-unknown-fields"] = json!(true);
    let fields = json!({"sidecar": container});
    let sandbox = with_manifest(MANIFEST);
    sandbox.file(
        "in.json",
        definition_of("Kiln", &[("v1", fields)]).to_string(),
    );

    let run = sandbox.run("import --core-types in.json");
    let kept = "Container would lose unknown fields in lifecycle";
    assert!(run.stdout.contains(kept), "{run:?}");
    assert!(sources(sandbox.path()).contains("pub sidecar: Option<Container>"));
}

#[test]
fn what_an_older_generator_left_out_is_listed_once_for_its_type() {
    let mut env = core_schema("EnvVar", 33);
    let source = &mut env["properties"]["valueFrom"]["properties"];
    source["secretKeyRef"] = json!({
        "type": "object",
        "properties": {
            "key": {"type": "string"},
            "name": {"type": "string"},
            "optional": {"type": "boolean"},
        },
    });
    let sandbox = with_manifest(MANIFEST);
    let crd = definition_of("Kiln", &[("v1", json!({"env": env}))]);

    let run = sandbox
        .file("in.json", crd.to_string())
        .run("import --core-types in.json");
    let listed = ":\n  SecretKeySelector now requires key; gains `default` on name; \
                  becomes atomic\nImported";
    assert!(run.stdout.contains(listed), "{run:?}");
}

#[test]
fn a_spec_or_status_that_is_a_core_type_gets_a_newtype() {
    let mut crd = definition_of("Kiln", &[("v1", json!({}))]);
    let mut status = core_schema("LoadBalancerStatus", 33);
    status["properties"]["ingress"]["description"] = json!("Its addresses.");
    let root = &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    root["properties"] = json!({"spec": core_schema("PodSpec", 33), "status": status});

    let sandbox = with_manifest(MANIFEST);
    let run = sandbox
        .file("in.json", crd.to_string())
        .run("import --core-types in.json");
    assert_eq!(run.status, 0, "{run:?}");
    let sources = sources(sandbox.path());
    assert!(
        sources.contains("KilnSpec(pub corev1::PodSpec);"),
        "{sources}"
    );
    let status = "KilnStatus(pub corev1::LoadBalancerStatus);";
    assert!(sources.contains(status), "{sources}");
}

#[test]
fn without_core_types_in_the_input_no_dependency_is_added() {
    let sandbox = with_manifest(MANIFEST);
    let run = sandbox
        .file("in.yaml", crd(PLAIN))
        .run("import --core-types in.yaml");
    assert!(run.stdout.contains("No type of k8s-openapi"), "{run:?}");
    assert_eq!(manifest_of(&sandbox), MANIFEST);
}

#[test]
fn beside_json_the_list_goes_to_standard_error() {
    let run = with_manifest(MANIFEST).run("import --core-types in.yaml -o json");
    assert!(run.json().is_object());
    assert!(
        run.stderr.contains("Toleration would lose shift"),
        "{run:?}"
    );
}

#[test]
fn a_manifest_that_does_not_fit_stops_the_import() {
    for (manifest, message) in [
        ("[dependencies]\nk8s-openapi = '0.29'", "feature `schemars`"),
        ("dependencies = { serde = '1' }", "add `k8s-openapi = {"),
        ("[dependencies", "cannot read schema/Cargo.toml"),
    ] {
        let sandbox = with_manifest(manifest);
        let before = sources(sandbox.path());
        let run = sandbox.run("import --core-types in.yaml");
        assert!(run.status == 2 && run.stderr.contains(message), "{run:?}");
        assert_eq!(sources(sandbox.path()), before);
        assert_eq!(manifest_of(&sandbox), manifest);
    }
}
