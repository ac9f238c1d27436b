//! Each check, from a few lines of YAML to what it says and where it points.

mod envelope;
mod lints;
mod rules;
mod schemas;

use kindsmith::diagnostic::Diagnostic;
use serde_json::{Value, json};

use super::lint;

fn yaml(text: &str) -> Value {
    kindsmith_yaml::read("test", format!("v: {text}"))
        .remove(0)
        .unwrap()
        .value["v"]
        .take()
}

/// A sound definition with `changes`, each a JSON pointer and a YAML value.
fn crd(changes: &[(&str, &str)]) -> Value {
    let mut crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "kilns.example.com"},
        "spec": {
            "group": "example.com",
            "names": {"kind": "Kiln", "plural": "kilns"},
            "scope": "Namespaced",
            "versions": [{
                "name": "v1",
                "served": true,
                "storage": true,
                "schema": {"openAPIV3Schema": {"type": "object"}},
            }],
        },
    });
    for (pointer, value) in changes {
        let pointer = pointer
            .replace("$ROOT", "$V1/schema/openAPIV3Schema")
            .replace("$V1", "/spec/versions/0");
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match crd.pointer_mut(parent).unwrap() {
            Value::Array(items) => items.push(yaml(value)),
            object => object[key] = yaml(value),
        }
    }
    crd
}

fn with_spec(schema: &str) -> Value {
    crd(&[("$ROOT/properties", &format!("{{spec: {schema}}}"))])
}

/// `path: message`, with the way to the schema and to its `spec` left out.
fn summary(found: &Diagnostic) -> String {
    let path = found
        .path
        .to_string()
        .replace("spec.versions[0].schema.openAPIV3Schema", "$");
    let warning = if found.is_error() { "" } else { "warning " };
    format!(
        "{warning}{}: {}",
        path.replace("$.properties.spec", ""),
        found.message
    )
}

/// Asserts that `document` gets one diagnostic for each of the patterns, in which `…` is any text.
#[track_caller]
fn expect(document: &Value, patterns: &[&str]) {
    let found: Vec<_> = lint(document).iter().map(summary).collect();
    let matches = |line: &String, pattern: &str| {
        let mut parts = pattern.split('…');
        let rest = line.strip_prefix(parts.next().unwrap_or_default());
        rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
            .is_some()
    };
    let all_match = found
        .iter()
        .zip(patterns)
        .all(|(line, pattern)| matches(line, pattern));
    assert!(
        found.len() == patterns.len() && all_match,
        "wanted {patterns:#?}, found {found:#?}"
    );
}

/// Each case is the schema of `spec`, then `=>` before each pattern.
#[track_caller]
fn expect_each(cases: &[&str]) {
    for case in cases {
        let mut parts = case.split(" => ");
        expect(
            &with_spec(parts.next().unwrap()),
            &parts.collect::<Vec<_>>(),
        );
    }
}
