//! `platformctl setup`.

mod migrate;
mod render;
mod templates;
mod validate;

use kindsmith_tests::{generated, yaml};
use serde_json::{Value, json};

use crate::Sandbox;

/// A valid config file of a legacy `version`, whose one cluster has the YAML `fields` besides.
fn legacy(version: &str, fields: &str) -> String {
    let argocd = "    argocd: {repo: {git: {configs: {url: a}, components: {url: b}}}}\n";
    let argocd = if fields.starts_with("argocd") {
        ""
    } else {
        argocd
    };
    let fields: String = fields.lines().map(|line| format!("    {line}\n")).collect();
    format!(
        "version: {version}\nclusters:\n  - name: hub\n    dnsName: example.com\n{fields}{argocd}"
    )
}

/// The text report's `file:line:column` of each finding.
fn places(report: &str) -> Vec<&str> {
    report
        .lines()
        .filter_map(|line| line.trim().strip_prefix("--> "))
        .collect()
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn schema_is_the_generated_one() {
    let printed = Sandbox::new().run("setup schema").output();
    let files = generated(&platform_schema::registry(), "jsonschema/kubara.io/");
    assert_eq!(printed, files[0].1);
    let schema: Value = yaml(&printed);
    assert_eq!(
        schema["properties"]["spec"]["required"],
        json!(["clusters"])
    );
}
