//! `--kubernetes` and `--subresource`.

use serde_json::json;

use crate::{Sandbox, crd};

const NEEDS_1_31: &str = "\
type: object
properties:
  range: {type: string, maxLength: 43, x-kubernetes-validations: [{rule: isCIDR(self)}]}";

const WITH_SUBRESOURCES: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kilns.example.com}
spec:
  group: example.com
  names: {kind: Kiln, plural: kilns}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {size: {type: integer, format: int32, maximum: 5}}}
          status:
            type: object
            properties:
              size: {type: integer, minimum: 1, x-kubernetes-validations: [{rule: self >= oldSelf}]}
";

fn kiln(fields: &str) -> String {
    format!("apiVersion: example.com/v1\nkind: Kiln\nmetadata: {{name: a}}\n{fields}\n")
}

#[test]
fn a_finding_of_a_range_names_its_releases_in_every_format() {
    let sandbox = Sandbox::new();
    sandbox.file("crd.yaml", crd(NEEDS_1_31));
    assert_eq!(sandbox.run("lint crd.yaml").status, 0);
    assert_eq!(
        sandbox.run("lint --kubernetes 1.31..1.37 crd.yaml").status,
        0
    );

    for format in ["text", "github", "sarif"] {
        let run = sandbox.run(&format!(
            "lint --kubernetes 1.29..1.33 -o {format} crd.yaml"
        ));
        assert_eq!(run.status, 1);
        assert!(run.stdout.contains("on Kubernetes 1.29..1.30"), "{run:?}");
        assert!(
            run.stdout.contains("`isCIDR` needs Kubernetes 1.31"),
            "{run:?}"
        );
    }
    let report = sandbox
        .run("lint --kubernetes 1.29..1.33 -o json crd.yaml")
        .json();
    let errors = report["results"][0]["errors"].as_array().unwrap();
    assert_eq!(errors.len(), 1);
    assert_eq!(errors[0]["kubernetes"], "1.29..1.30");
}

#[test]
fn the_flag_wins_over_the_settings() {
    let sandbox = Sandbox::new();
    sandbox
        .file("crd.yaml", crd(NEEDS_1_31))
        .file("kindsmith.yaml", "kubernetes: \"1.30\"");
    assert_eq!(sandbox.run("lint crd.yaml").status, 1);
    assert_eq!(sandbox.run("validate crd.yaml").status, 1);
    assert_eq!(sandbox.run("lint --kubernetes v1.31.4 crd.yaml").status, 0);
}

#[test]
fn an_unknown_release_is_refused_with_the_known_ones() {
    let sandbox = Sandbox::new();
    sandbox.file("crd.yaml", crd(NEEDS_1_31));
    let run = sandbox.run("lint --kubernetes 1.28 crd.yaml");
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("1.29, 1.30, 1.31"), "{run:?}");

    for (setting, advice) in [("\"1.28\"", "1.29, 1.30, 1.31"), ("1.30", "quote it")] {
        let run = sandbox
            .file("kindsmith.yaml", format!("kubernetes: {setting}"))
            .run("lint crd.yaml");
        assert_eq!(run.status, 2);
        assert!(run.stderr.contains("kindsmith.yaml:1:13"), "{run:?}");
        assert!(run.stderr.contains(advice), "{run:?}");
    }
}

fn findings(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let command = format!("validate --crd crd.yaml -o json {arguments}");
    sandbox.run(&command).findings()
}

#[test]
fn a_status_is_judged_only_as_a_write_to_its_subresource() {
    let sandbox = Sandbox::new();
    sandbox
        .file("crd.yaml", WITH_SUBRESOURCES)
        .file("a.yaml", kiln("status: {size: 0}"));
    assert_eq!(findings(&sandbox, "a.yaml"), [""; 0]);
    assert_eq!(
        findings(&sandbox, "--subresource status a.yaml"),
        ["a.yaml invalid-value status.size"]
    );
}

#[test]
fn without_an_old_object_the_manifest_must_be_valid_too() {
    let sandbox = Sandbox::new();
    sandbox
        .file("crd.yaml", WITH_SUBRESOURCES)
        .file("a.yaml", kiln("spec: {size: 9}\nstatus: {size: 1}"));
    assert_eq!(
        findings(&sandbox, "--subresource status a.yaml"),
        ["a.yaml invalid-value spec.size"]
    );
}

#[test]
fn a_write_to_the_status_sees_the_old_status_and_keeps_the_old_spec() {
    let sandbox = Sandbox::new();
    sandbox
        .file("crd.yaml", WITH_SUBRESOURCES)
        .file("old.yaml", kiln("spec: {size: 1}\nstatus: {size: 2}"))
        .file("less.yaml", kiln("status: {size: 1}"))
        .file("more.yaml", kiln("spec: {size: 9}\nstatus: {size: 3}"));
    assert_eq!(
        findings(&sandbox, "--subresource status --old old.yaml less.yaml"),
        ["less.yaml rule-failed status.size"]
    );

    let command = "validate --crd crd.yaml --subresource status --old old.yaml --show-object";
    let report = sandbox.run(&format!("{command} -o json more.yaml")).json();
    let object = &report["results"][0]["object"];
    assert_eq!(
        [&object["spec"], &object["status"]],
        [&json!({"size": 1}), &json!({"size": 3})]
    );
}

#[test]
fn a_scale_is_written_to_the_old_object_of_its_name() {
    let scale = |name: &str, replicas: u32| {
        format!(
            "apiVersion: autoscaling/v1\nkind: Scale\n\
             metadata: {{name: {name}}}\nspec: {{replicas: {replicas}}}\n"
        )
    };
    let sandbox = Sandbox::new();
    sandbox
        .file("crd.yaml", WITH_SUBRESOURCES)
        .file("old.yaml", kiln("spec: {size: 1}"))
        .file("fine.yaml", scale("a", 5))
        .file("large.yaml", scale("a", 6))
        .file("other.yaml", scale("b", 1))
        .file("whole.yaml", kiln("spec: {size: 7}"));
    assert_eq!(
        findings(
            &sandbox,
            "--subresource scale --old old.yaml fine.yaml large.yaml other.yaml whole.yaml"
        ),
        [
            "large.yaml invalid-value spec.size",
            "other.yaml invalid-value metadata.name",
            "whole.yaml invalid-value spec.size",
        ]
    );
}

#[test]
fn a_kind_without_the_subresource_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .file("crd.yaml", crd(NEEDS_1_31))
        .file("a.yaml", kiln("spec: {}"));
    for subresource in ["status", "scale"] {
        let found = findings(&sandbox, &format!("--subresource {subresource} a.yaml"));
        assert_eq!(found, ["a.yaml unknown-kind kind"]);
    }
}
