//! Values that SOPS has encrypted, or that Flux is to substitute.

use serde_json::json;

use crate::{Run, Sandbox, crd};

const SPEC: &str = "\
type: object
x-kubernetes-validations:
- {rule: '!has(self.low) || self.low <= self.heat', fieldPath: .low}
- {rule: '!has(self.shelves) || self.shelves.all(s, s.load < 5)', fieldPath: .shelves}
required: [heat]
properties:
  heat: {type: integer, minimum: 3}
  low: {type: integer}
  ports: {type: object, additionalProperties: {type: integer}}
  glaze: {type: string, enum: [ash, tin]}
  tags: {type: array, items: {type: string, pattern: '^[a-z]+$'}, x-kubernetes-list-type: set}
  shelves:
    type: array
    items: {type: object, properties: {load: {type: integer}, depth: {type: integer}}}";

const SECRET: &str = "'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]'";

fn run(metadata: &str, spec: &str, flags: &str) -> Run {
    let manifest =
        format!("apiVersion: example.com/v1\nkind: Kiln\nmetadata: {metadata}\nspec: {spec}\n");
    Sandbox::new().file("crd.yaml", crd(SPEC)).pipe(
        &manifest,
        &format!("validate --crd crd.yaml -o json {flags} -"),
    )
}

#[track_caller]
fn assert_findings(spec: &str, expected: &[&str]) {
    let expected = Vec::from_iter(expected.iter().map(|finding| format!("- {finding}")));
    assert_eq!(run("{name: a}", spec, "").findings(), expected, "{spec}");
}

#[test]
fn a_variable_is_neither_right_nor_wrong() {
    for spec in [
        "{heat: '${HEAT}', glaze: '${GLAZE:=ash}'}",
        "{heat: '${HEAT}00', low: 900}",
        "{heat: 5, tags: ['${A}', '${B}'], shelves: '${SHELVES}'}",
        "{heat: 5, shelves: [{load: '${LOAD}'}], '${KEY}': 1}",
        "${SPEC}",
    ] {
        assert_findings(spec, &[]);
    }
    let metadata = "{name: '${APP}-db', namespace: '${NS}', labels: {a: '${A}', '${B}/c': d}}";
    assert_eq!(run(metadata, "{heat: 5}", "").status, 0);
}

#[test]
fn the_rest_of_the_document_is_checked() {
    assert_findings("{heat: 1, tags: ['${A}']}", &["invalid-value spec.heat"]);
    assert_findings("{heat: 5, glase: '${A}'}", &["unknown-field spec.glase"]);
    assert_findings(
        "{heat: 5, low: 9, glaze: '${A}'}",
        &["rule-failed spec.low"],
    );
    assert_findings(
        "{heat: 5, low: 9, ports: {'${NAME}': '${PORT}'}}",
        &["rule-failed spec.low"],
    );
    assert_findings(
        "{heat: 5, tags: [a, a, '${A}']}",
        &["duplicate-value spec.tags[1]"],
    );
    assert_findings(
        "{heat: '${HEAT}', shelves: [{load: 9, depth: '${DEPTH}'}]}",
        &["rule-failed spec.shelves"],
    );
    assert_findings(
        "{low: '${LOW}'}",
        &["missing-value spec.heat", "rules-not-checked"],
    );
}

#[test]
fn what_flux_leaves_alone_is_judged() {
    for tag in ["$${A}", "$A", "${", "${1}"] {
        assert_findings(
            &format!("{{heat: 5, tags: ['{tag}']}}"),
            &["invalid-value spec.tags[0]"],
        );
    }
    let opted_out = "{name: a, annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}}";
    assert_eq!(run(opted_out, "{heat: '${HEAT}'}", "").status, 1);
}

#[test]
fn an_encrypted_value_is_unknown_only_in_a_file_of_sops() {
    let sops = "\nsops: {version: 3.9.0, mac: a}";
    assert_findings(&format!("{{heat: {SECRET}, glaze: {SECRET}}}{sops}"), &[]);
    assert_findings(
        &format!("{{heat: 1, glaze: {SECRET}}}{sops}"),
        &["invalid-value spec.heat"],
    );
    assert_findings(
        &format!("{{heat: 5, tags: [{SECRET}]}}"),
        &["invalid-value spec.tags[0]"],
    );

    let whole = format!("apiVersion: {SECRET}\nkind: {SECRET}\nmetadata: {{name: {SECRET}}}{sops}");
    let run = Sandbox::new()
        .file("a.yaml", whole)
        .run("validate -o json .");
    assert_eq!(
        run.json()["summary"]["passedOver"],
        json!({"hidden-kind": 1})
    );
}

#[test]
fn unknown_values_are_counted_and_can_be_denied() {
    let spec = "{heat: '${HEAT}'}";
    let report = run("{name: a}", spec, "--show-object").json();
    assert_eq!(report["summary"]["withUnknownValues"], 1);
    assert_eq!(report["results"][0]["object"]["spec"]["heat"], "${HEAT}");
    let denied = run("{name: a}", spec, "--deny unknown-value");
    assert_eq!(
        (denied.status, denied.findings()),
        (1, vec!["- unknown-value spec.heat".into()])
    );
}

#[test]
fn a_field_that_another_tool_fills_in_can_be_skipped() {
    let spec = "{heat: '<path:a#b>', low: 900, shelves: [{load: a}, {load: b}], 'x/y': {z: 1}}";
    let findings = |skip: &str| run("{name: a}", spec, &format!("--skip {skip}")).findings();
    assert_eq!(
        findings("/spec/heat,Kiln:/spec/shelves/*/load,/spec/x~1y"),
        [""; 0]
    );
    assert_eq!(
        findings("/spec/heat,/spec/shelves/0,/spec/shelves,/spec/x~1y"),
        [""; 0]
    );
    assert_eq!(
        findings("/spec/heat,/spec/shelves,Other:/spec/x~1y"),
        ["- unknown-field spec.x/y"]
    );
    assert_eq!(run("{name: a}", spec, "--skip Kiln:/").status, 2);
}
