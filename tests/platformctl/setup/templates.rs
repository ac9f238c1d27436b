//! The templates of `fixtures/templates`: pinned offline, and compared with `helm template`.

use std::fs;
use std::process::Command;

use kindsmith_tests::{workspace, yaml};
use platform::template::{Context, execute, function_names};

use crate::Sandbox;
use crate::sandbox::Run;

fn fixture(name: &str) -> String {
    fs::read_to_string(workspace().join("fixtures/templates").join(name)).unwrap()
}

fn render(template: &str) -> Result<String, String> {
    let context = Context::new(&yaml(&fixture("context.yaml")));
    execute("t", template, &context).map_err(|error| error.diagnostic.to_string())
}

/// Helm edits what a template prints, so the text travels as a JSON string.
fn render_with_helm(template: &str) -> Result<String, String> {
    let sandbox = Sandbox::new();
    let carrier = r#"text: {{ include "c/templates/_case.tpl" (deepCopy .Values.data) | toJson }}"#;
    sandbox
        .file("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}")
        .file("c/templates/_case.tpl", template)
        .file("c/templates/carrier.yaml", carrier)
        .file(
            "values.yaml",
            serde_json::json!({ "data": yaml(&fixture("context.yaml")) }).to_string(),
        );
    fs::create_dir(sandbox.path().join("home")).unwrap();
    let mut helm = Command::new("helm");
    helm.args(["template", "c", "--values", "values.yaml"])
        .current_dir(sandbox.path())
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("HOME", sandbox.path().join("home"));
    match Run::of(&mut helm) {
        run if run.status == 0 => Ok(run.objects()[0]["text"].as_str().unwrap().to_owned()),
        run => Err(run.stderr),
    }
}

#[test]
fn results_are_pinned() {
    let cases = fixture("agreed.txt");
    let results = cases
        .lines()
        .map(|template| format!("{template}\n{:?}\n\n", render(template).unwrap()));
    insta::assert_snapshot!(results.collect::<String>());
}

#[test]
fn errors_are_pinned() {
    let cases = fixture("refused.txt");
    let errors = cases
        .lines()
        .map(|template| format!("{template}\n{}\n\n", render(template).unwrap_err()));
    insta::assert_snapshot!(errors.collect::<String>());
}

#[test]
fn every_function_has_a_case_and_is_documented() {
    let docs = fs::read_to_string(workspace().join("docs/templates.md")).unwrap();
    let cases = fixture("agreed.txt");
    for name in function_names() {
        assert!(
            cases.split([' ', '(', ')']).any(|word| word == name),
            "{name} has no case"
        );
        assert!(
            docs.contains(&format!("`{name}`")),
            "{name} is not documented"
        );
    }
}

#[test]
#[ignore = "needs helm: cargo xtask e2e"]
fn helm_gives_the_same_bytes() {
    let cases = fixture("agreed.txt");
    let mut differences = String::new();
    for template in cases.lines() {
        let ours = render(template);
        let helm = render_with_helm(template);
        if ours != helm {
            differences += &format!("{template}\nours: {ours:?}\nhelm: {helm:?}\n\n");
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

#[test]
#[ignore = "needs helm: cargo xtask e2e"]
fn helm_refuses_the_same_templates() {
    for template in fixture("refused.txt").lines() {
        let answer = render_with_helm(template);
        assert!(
            answer
                .as_ref()
                .is_err_and(|error| error.contains("c/templates/")),
            "{template}: {answer:?}"
        );
    }
}
