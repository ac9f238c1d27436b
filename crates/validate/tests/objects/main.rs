//! The object pipeline through its public API, one module for each pass.

mod api;
mod arbitrary;
mod decoding;
mod keywords;
mod metadata;
mod rules;
mod updates;

use kindsmith_validate::{Validator, Verdict};
use serde_json::{Value, json};

fn yaml(text: &str) -> Value {
    let document = kindsmith_yaml::read("test.yaml", text).remove(0);
    document.expect("the test's YAML is well-formed").value
}

/// The kind `Thing`, with these versions.
fn kind_with(versions: Value) -> Validator {
    let names = json!({"kind": "Thing", "plural": "things"});
    let spec =
        json!({"group": "a.example", "names": names, "scope": "Namespaced", "versions": versions});
    Validator::new(
        serde_json::from_value(json!({"spec": spec})).expect("the definition is readable"),
    )
}

fn version(name: &str, properties: Value) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": properties}});
    json!({"name": name, "served": true, "storage": name == "v1", "schema": schema})
}

/// The kind `Thing`, whose `spec` has this schema.
fn kind(spec: &str) -> Validator {
    kind_with(json!([version("v1", json!({"spec": yaml(spec)}))]))
}

/// A `Thing` with these top-level fields.
fn thing(fields: &str) -> Value {
    let mut object =
        json!({"apiVersion": "a.example/v1", "kind": "Thing", "metadata": {"name": "a"}});
    for (key, value) in yaml(fields).as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
    object
}

fn with_spec(spec: &str) -> Value {
    thing(&format!("spec: {spec}"))
}

/// Each error as `field: message`.
fn causes(verdict: &Verdict) -> Vec<String> {
    verdict
        .errors()
        .map(|error| format!("{}: {}", error.field, error.message))
        .collect()
}

/// Asserts the causes of creating a `Thing` with each `spec`.
#[track_caller]
fn assert_creates(schema: &str, cases: &[(&str, &[&str])]) {
    let validator = kind(schema);
    for (spec, wanted) in cases {
        assert_eq!(
            causes(&validator.create(with_spec(spec))),
            *wanted,
            "{spec}"
        );
    }
}
