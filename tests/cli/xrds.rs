//! Crossplane's v1 XRDs and their claims, in each command.

use serde_json::{Value, json};

use crate::Sandbox;

fn xrd() -> Value {
    kindsmith_tests::yaml(include_str!("import/legacy-xrd.yaml"))
}

/// [`xrd`], as `kubectl get xrd` shows it.
fn from_cluster() -> Value {
    let mut xrd = xrd();
    xrd["apiVersion"] = json!("apiextensions.crossplane.io/v2");
    xrd["metadata"]["uid"] = json!("a");
    xrd["spec"]["scope"] = json!("LegacyCluster");
    xrd
}

fn with(mut xrd: Value, spec: Value) -> String {
    for (key, value) in spec.as_object().into_iter().flatten() {
        xrd["spec"][key] = value.clone();
    }
    xrd.to_string()
}

#[test]
fn claims_and_legacy_objects_are_judged_with_what_crossplane_adds() {
    for definition in [xrd(), from_cluster()] {
        let sandbox = Sandbox::new();
        sandbox.file("xrd.json", definition.to_string());
        let result = |kind: &str, spec: &str| {
            let object = format!(
                "apiVersion: example.com/v1\nkind: {kind}\nmetadata: {{name: a}}\nspec: {spec}"
            );
            let run = sandbox.pipe(&object, "validate --show-object -o json xrd.json -");
            assert_eq!(run.json()["results"][0]["warnings"], json!([]));
            run.json()["results"][1].take()
        };
        let secret = "{writeConnectionSecretToRef: {name: a}}";
        for (kind, spec, field) in [
            ("Oven", "{racks: many}", json!("spec.racks")),
            ("XOven", "{racks: many}", json!("spec.racks")),
            ("Oven", secret, json!(null)),
            (
                "XOven",
                secret,
                json!("spec.writeConnectionSecretToRef.namespace"),
            ),
            ("XOven", "{compositionRef: {name: a}}", json!(null)),
            ("XOven", "{crossplane: {}}", json!("spec.crossplane")),
            (
                "XOven",
                "{compositeDeletePolicy: Background}",
                json!("spec.compositeDeletePolicy"),
            ),
        ] {
            assert_eq!(
                result(kind, spec)["errors"][0]["field"],
                field,
                "{kind} {spec}"
            );
        }
        assert_eq!(
            result("Oven", "{}")["object"]["spec"],
            json!({"compositeDeletePolicy": "Foreground"})
        );
        assert_eq!(
            result("XOven", "{}")["object"]["spec"],
            json!({"compositionUpdatePolicy": "Automatic"})
        );
    }
}

#[test]
fn the_fields_of_the_xrd_itself_are_judged() {
    let selector = |value| json!({"defaultCompositionRevisionSelector": value});
    let no_labels = "missing-value spec.defaultCompositionRevisionSelector.matchLabels";
    for (spec, finding) in [
        (
            json!({"defaultCompositeDeletePolicy": "Soon"}),
            "unsupported-value spec.defaultCompositeDeletePolicy",
        ),
        (selector(json!({"channel": "stable"})), no_labels),
        (selector(json!({"matchExpressions": []})), no_labels),
        (
            selector(json!({"matchLabels": {"a": 1}})),
            "wrong-type spec.defaultCompositionRevisionSelector.matchLabels.a",
        ),
        (json!({"claimName": {}}), "unknown-field spec.claimName"),
        (
            json!({"claimNames": {"kind": "XOven", "plural": "ovens"}}),
            "invalid-value spec.claimNames.kind",
        ),
        (
            json!({"claimNames": {"kind": "Oven"}}),
            "missing-value spec.claimNames.plural",
        ),
        (
            json!({"conversion": {"strategy": "None"}}),
            "invalid-value spec.conversion",
        ),
        (
            json!({"scope": "Namespaced", "connectionSecretKeys": null}),
            "invalid-value spec",
        ),
    ] {
        let run = Sandbox::new().pipe(&with(xrd(), spec), "lint -o json -");
        assert_eq!(
            (run.status, run.findings()),
            (1, vec![format!("- {finding}")])
        );
    }

    let mut never_created = from_cluster();
    never_created["metadata"]["uid"].take();
    let run = Sandbox::new().pipe(&never_created.to_string(), "lint -o json -");
    assert_eq!(run.findings(), ["- deprecated-field spec.scope"]);
}

#[test]
fn explain_knows_both_kinds() {
    let sandbox = Sandbox::new();
    sandbox.file("xrd.json", xrd().to_string());
    for (kind, is_namespaced) in [("Oven", true), ("XOven", false)] {
        let answer = sandbox
            .run(&format!("explain --crd xrd.json -o json {kind}"))
            .json();
        assert_eq!(answer["namespaced"], is_namespaced);
        let example = sandbox.run(&format!("explain --crd xrd.json --example {kind}"));
        assert_eq!(
            sandbox
                .pipe(&example.stdout, "validate --crd xrd.json -")
                .status,
            0
        );
    }
}

#[test]
fn compat_sees_what_becomes_of_claims() {
    let status = |old: Value, new: String| {
        Sandbox::new()
            .file("old.json", old.to_string())
            .file("new.json", new)
            .run("compat old.json new.json")
            .status
    };
    assert_eq!(status(xrd(), from_cluster().to_string()), 0);
    assert_eq!(
        status(
            xrd(),
            xrd().to_string().replace("\"maximum\":9", "\"maximum\":3")
        ),
        1
    );
    assert_eq!(status(xrd(), with(xrd(), json!({"claimNames": null}))), 1);
    let renamed = json!({"claimNames": {"kind": "Stove", "plural": "stoves"}});
    assert_eq!(status(xrd(), with(xrd(), renamed)), 1);
    let modern = json!({"scope": "Cluster", "claimNames": null, "connectionSecretKeys": null});
    assert_eq!(status(xrd(), with(xrd(), modern)), 1);

    let mut without_claim = xrd();
    without_claim["spec"]["claimNames"].take();
    assert_eq!(status(without_claim, xrd().to_string()), 0);
}
