//! `platformctl validate`.

use std::fs;

use insta::assert_snapshot;
use kindsmith_tests::{Cause, Fixture, fixtures, workspace, yaml};

use crate::sandbox::Run;
use crate::{Sandbox, example, stream, workload};

/// The errors that `validate` finds in `fixture`.
pub(crate) fn causes(fixture: &Fixture) -> Vec<Cause> {
    let run = Sandbox::new().pipe(fs::read(&fixture.name).unwrap(), "validate -o json -");
    reported(&run)
}

/// The errors in the JSON report on one document. Each must have its line.
pub(crate) fn reported(run: &Run) -> Vec<Cause> {
    let errors = yaml(&run.stdout)["results"][0]["errors"].take();
    let errors = errors.as_array().unwrap();
    assert_eq!(run.status, i32::from(!errors.is_empty()), "{run:?}");
    assert!(errors.iter().all(|error| error["line"].is_u64()), "{run:?}");

    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    errors
        .iter()
        .map(|error| Cause {
            field: text(&error["field"]),
            reason: text(&error["reason"]),
            message: text(&error["message"]),
        })
        .collect()
}

#[test]
fn each_fixture_gets_its_verdict() {
    for folder in ["valid/workload", "invalid/workload", "untranslatable"] {
        for fixture in fixtures(folder) {
            fixture.assert_judged(&causes(&fixture));
        }
    }
}

#[test]
fn clashes_between_inputs_are_errors_at_the_later_one() {
    let sandbox = Sandbox::new();
    sandbox.file("a.yaml", example("orders"));
    sandbox.file(
        "b.yaml",
        stream(&[workload("orders-db", ""), workload("orders", "")]),
    );
    let run = sandbox.run("validate a.yaml b.yaml");
    assert_eq!(run.status, 1);
    assert_snapshot!(run.stdout);
}

#[test]
fn findings_in_the_old_version_point_at_its_own_fields() {
    let billing = example("billing-v1alpha1").replace("CURRENCY", "DB_PORT");
    assert_snapshot!(Sandbox::new().pipe(billing, "validate -").stdout);
}

#[test]
fn what_the_annotation_restores_is_checked() {
    let refusal = |saved: &str| {
        let mut billing = yaml(&example("billing-v1alpha1"));
        billing["metadata"]["annotations"]["platform.kindsmith.dev/v1beta1-spec"] = saved.into();
        Sandbox::new()
            .pipe(stream(&[billing]), "render -")
            .refusal(1)
    };
    let cases = [
        (
            r#"{"scaling":{"min":2,"max":1}}"#,
            "min must not be greater than max",
        ),
        (
            r#"{"overrides":[{"kind":"Service","patch":{"kind":"Pod"}}]}"#,
            "guarded by the platform",
        ),
        ("{", "v1beta1-spec"),
    ];
    for (saved, expected) in cases {
        let refusal = refusal(saved);
        assert!(
            refusal.contains(expected) && refusal.contains("-:6:"),
            "{refusal}"
        );
    }
}

#[test]
fn a_workload_needs_a_name_of_its_own() {
    let orders = example("orders").replace("name: orders", "generateName: orders-");
    let refusal = Sandbox::new().pipe(orders, "render -").refusal(1);
    assert!(refusal.contains("metadata.name"), "{refusal}");
}

#[test]
fn with_a_release_the_rendered_objects_are_checked_and_a_fault_points_into_its_override() {
    let overrides = "overrides: [
        {kind: Deployment, patch: {spec: {strategy: {type: Rolling}}}},
        {kind: Deployment, patch: {spec: {strategy: {tpye: Recreate}}}}]";
    let input = stream(&[workload("web", overrides)]);
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.pipe(&input, "validate -").status, 0);

    let errors = reported(&sandbox.pipe(&input, "validate --kubernetes 1.34 -o json -"));
    let fields: Vec<_> = errors.iter().map(|error| &error.field).collect();
    assert_eq!(
        fields,
        [
            "spec.overrides[0].patch.spec.strategy.type",
            "spec.overrides[1].patch.spec.strategy.tpye"
        ]
    );
    let refusal = sandbox
        .pipe(&input, "render --kubernetes 1.34 -")
        .refusal(1);
    assert!(
        refusal.contains("in the rendered Deployment/web"),
        "{refusal}"
    );
}

#[test]
fn every_release_takes_what_the_examples_render_to() {
    let folder = workspace().join("schema/manifests/workload");
    let mut command = Sandbox::new().command("validate --kubernetes 1.29..1.37 --deny-warnings");
    Run::of(command.arg(&folder).current_dir(&folder)).output();
}

#[test]
fn the_config_can_allow_more_patches_but_none_that_is_guarded() {
    let sandbox = Sandbox::new();
    sandbox.file("config.yaml", "patchable: [Deployment.spec.template.spec]");
    let status = |pod: &str, flags: &str| {
        let patch = format!("{{spec: {{template: {{spec: {{{pod}}}}}}}}}");
        let input = workload(
            "web",
            &format!("overrides: [{{kind: Deployment, patch: {patch}}}]"),
        );
        sandbox
            .pipe(input.to_string(), &format!("validate - {flags}"))
            .status
    };
    assert_eq!(status("priorityClassName: high", ""), 1);
    assert_eq!(
        status("priorityClassName: high", "--platform config.yaml"),
        0
    );
    assert_eq!(status("hostPID: true", "--platform config.yaml"), 1);
}

#[test]
fn an_autoscalers_metric_may_have_a_selector() {
    let external = "{metric: {name: depth, selector: {matchLabels: {queue: a}}}, \
                    target: {type: Value, value: 5}}";
    let patch = format!("{{spec: {{metrics: [{{type: External, external: {external}}}]}}}}");
    let spec = format!(
        "scaling: {{min: 1, max: 3}}, overrides: [{{kind: HorizontalPodAutoscaler, patch: {patch}}}]"
    );
    let run = Sandbox::new().pipe(
        workload("web", &spec).to_string(),
        "validate - --kubernetes 1.34",
    );
    assert_eq!(run.status, 0, "{run:?}");
}

#[test]
fn overrides_must_fit_an_old_clients_annotation() {
    let patch = format!(
        "{{metadata: {{annotations: {{a: {}}}}}}}",
        "x".repeat(270_000)
    );
    let input = workload(
        "web",
        &format!("overrides: [{{kind: Service, patch: {patch}}}]"),
    );
    let errors = reported(&Sandbox::new().pipe(input.to_string(), "validate -o json -"));
    assert_eq!(errors[0].field, "spec.overrides");
    assert!(errors[0].message.contains("16384 are allowed"));
}
