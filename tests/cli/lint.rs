//! `kindsmith lint`.

use serde_json::json;

use crate::{Sandbox, crd};

const RULES: &str = "\
type: object
properties:
  heat: {type: integer, minimum: 9, maximum: 1}
  glazes: {type: array, items: {type: string}}
x-kubernetes-validations:
- rule: self.heat > 0
- rule: >-
    self.heat < 9 ||
    self.glaze.size() > 0
";

#[test]
fn faults_are_shown_at_their_place() {
    let run = Sandbox::new()
        .file("crd.yaml", crd(RULES))
        .run("lint crd.yaml");
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn json_has_the_servers_cause_and_our_place() {
    let run = Sandbox::new()
        .file("crd.yaml", crd("type: array"))
        .run("lint -o json crd.yaml");
    let error = json!({
        "field": "spec.validation.openAPIV3Schema.properties[spec].items",
        "reason": "FieldValueRequired",
        "code": "missing-value",
        "message": "Required value: must be specified",
        "line": 16,
        "column": 11,
    });
    let result = json!({
        "file": "crd.yaml",
        "kind": "CustomResourceDefinition",
        "name": "kilns.example.com",
        "valid": false,
        "errors": [error],
        "warnings": [],
    });
    assert_eq!(run.json()["results"], json!([result]));
}

#[test]
fn warnings_fail_only_on_request_and_leave_the_verdict() {
    let sandbox = Sandbox::new();
    sandbox.file("crd.yaml", crd("{type: string, minimum: 1}"));
    assert_eq!(sandbox.run("lint crd.yaml").status, 0);
    let denied = sandbox.run("lint --deny-warnings -o json crd.yaml");
    assert_eq!(denied.status, 1);
    assert_eq!(denied.json()["results"][0]["valid"], true);
    assert_eq!(
        denied.json()["results"][0]["warnings"][0]["reason"],
        "Declaration"
    );
}

#[test]
fn costs_are_listed_dearest_first() {
    let rules = "x-kubernetes-validations:\n- rule: self.size() > 0\n- rule: self.all(v, v > 0)";
    let sandbox = Sandbox::new();
    sandbox.file(
        "crd.yaml",
        crd(&format!(
            "type: array\nmaxItems: 500000\nitems: {{type: integer}}\n{rules}"
        )),
    );
    insta::assert_snapshot!(sandbox.run("lint --costs crd.yaml").stdout);
    let costs = &sandbox.run("lint --costs -o json crd.yaml").json()["results"][0]["costs"];
    assert_eq!(
        (&costs[0]["cost"], &costs[0]["line"]),
        (&json!(2_500_002), &json!(22))
    );
}

#[test]
fn other_kinds_are_skipped_and_alone_are_nothing_to_check() {
    let other = "apiVersion: v1\nkind: ConfigMap\n";
    let mixed = Sandbox::new().pipe(&format!("{other}---\n{}", crd("type: string")), "lint -");
    assert_eq!(
        (mixed.status, &*mixed.stdout),
        (0, "1 valid, 0 invalid, 1 skipped\n")
    );
    let alone = Sandbox::new().pipe(other, "lint -");
    assert_eq!(alone.status, 2);
    assert!(alone.stderr.contains("nothing to check"));
}

#[test]
fn a_constant_that_cannot_be_an_index_is_refused() {
    let findings = |key: &str| {
        let rule = format!("{{'a': true}}[dyn({key})]");
        let spec = format!("type: object\nx-kubernetes-validations: [{{rule: \"{rule}\"}}]");
        let run = Sandbox::new().pipe(&crd(&spec), "lint -o json -");
        run.json()["results"][0]["errors"][0]["message"]
            .as_str()
            .map(str::to_owned)
    };
    for (key, ty) in [
        ("b'a'", "types.Bytes"),
        ("null", "types.Null"),
        ("[1]", "*types.baseList"),
        ("{}", "*types.baseMap"),
        ("duration('1s')", "types.Duration"),
        ("type(1)", "*types.Type"),
    ] {
        let ending = format!("program instantiation failed: invalid qualifier type: {ty}");
        assert!(
            findings(key).is_some_and(|message| message.ends_with(&ending)),
            "{key}"
        );
    }
    for key in ["1.5", "1u", "true", "optional.none()", "true ? null : null"] {
        assert_eq!(findings(key), None, "{key}");
    }
}
