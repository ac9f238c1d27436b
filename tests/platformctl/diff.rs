//! `platformctl diff`.

use insta::assert_snapshot;

use crate::{Sandbox, example, stream, workload};

/// The report on two sides that must differ.
#[track_caller]
fn diff(old: &str, new: &str) -> String {
    let run = Sandbox::new()
        .file("old", old)
        .file("new", new)
        .run("diff old new");
    assert_eq!(run.status, 1, "{run:?}");
    run.stdout
}

fn app(spec: &str) -> String {
    stream(&[workload("app", spec)])
}

#[test]
fn the_two_versions_of_a_workload_are_the_same() {
    let sandbox = Sandbox::new();
    sandbox.file("old", example("billing-v1alpha1"));
    let new = sandbox.run("convert old --to v1beta1").output();
    assert_eq!(
        sandbox.pipe(new, "diff old -").output(),
        "0 added, 0 removed, 0 changed\n"
    );
}

#[test]
fn a_new_image_and_variables_restart_pods() {
    let old = example("orders");
    let new = old.replace("1.4.2", "1.5.0").replace("max: 5", "max: 8");
    let new = new.replace(
        "value: info",
        "value: debug\n    - {name: COLOR, value: blue}",
    );
    assert_snapshot!(diff(&old, &new));
}

#[test]
fn fixed_to_autoscaled_warns_of_the_drop() {
    assert_snapshot!(diff(
        &app("scaling: {replicas: 4}"),
        &app("scaling: {min: 2, max: 6}")
    ));
}

#[test]
fn a_new_caller_changes_its_callee() {
    let old = format!("{}---\n{}", example("orders"), example("storefront"));
    assert_snapshot!(diff(
        &old,
        &format!("{old}---\n{}", example("billing-v1alpha1"))
    ));
}

#[test]
fn a_cache_in_place_of_a_database() {
    let [old, new] = ["postgres", "redis"]
        .map(|store| app(&format!("dependencies: [{{name: store, type: {store}}}]")));
    assert_snapshot!(diff(&old, &new));
}

#[test]
fn an_immutable_field_needs_a_new_object() {
    let headless = app("overrides: [{kind: Service, patch: {spec: {clusterIP: None}}}]");
    assert_snapshot!(diff(&app(""), &headless));
}

#[test]
fn a_changed_secret_is_masked() {
    let shop = example("orders").replace("metadata:", "metadata:\n  namespace: shop");
    let report = diff(&example("orders"), &shop);
    assert!(
        report.contains("stringData.password: (masked) -> (masked)"),
        "{report}"
    );
    assert!(
        report.contains("metadata.namespace is immutable") && !report.contains("zKWNyh"),
        "{report}"
    );
}

#[test]
fn reordered_variables_restart_pods_too() {
    let [a, b] = ["a", "b"].map(|name| format!("{{name: {name}, type: redis}}"));
    let report = diff(
        &app(&format!("dependencies: [{a}, {b}]")),
        &app(&format!("dependencies: [{b}, {a}]")),
    );
    assert!(
        report.starts_with("~ Deployment/app [restarts pods]\n"),
        "{report}"
    );
}

#[test]
fn one_side_may_be_empty_but_neither_invalid() {
    assert!(diff("", &app("")).ends_with("4 added, 0 removed, 0 changed\n"));
    let sandbox = Sandbox::new();
    sandbox
        .file("good", app(""))
        .file("bad", app("size: huge"))
        .file("empty", "");
    for sides in ["good bad", "bad good", "good absent", "empty empty", "- -"] {
        sandbox.run(&format!("diff {sides}")).refusal(2);
    }
}
