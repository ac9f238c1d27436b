//! Workload between its versions: nothing is lost, and an old client's edit wins.

use std::sync::LazyLock;

use kindsmith::Object;
use kindsmith::convert::{down, to_version, up};
use kindsmith::model::Definition;
use kindsmith_tests::yaml;
use kindsmith_validate::Validator;
use platform_schema::workload::{v1alpha1, v1beta1};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const ANNOTATION: &str = "platform.kindsmith.dev/v1beta1-spec";

static WORKLOAD: LazyLock<Definition> = LazyLock::new(|| {
    platform_schema::registry()
        .build()
        .kinds
        .into_iter()
        .find(|kind| kind.spec.names.kind == "Workload")
        .unwrap()
});
static VALIDATOR: LazyLock<Validator> = LazyLock::new(|| Validator::new(WORKLOAD.clone()));

fn object(version: &str, spec: Value) -> Value {
    let metadata = json!({ "name": "orders", "labels": { "a": "b" } });
    json!({ "apiVersion": format!("platform.kindsmith.dev/{version}"), "kind": "Workload", "metadata": metadata, "spec": spec })
}

fn hub(fields: &str) -> v1beta1::Workload {
    let mut spec = yaml(&format!(
        "# YAML\n{{owner: a, container: {{image: 'a:1', port: 80}}, {fields}}}"
    ));
    spec["container"]["env"] = spec.as_object_mut().unwrap().remove("env").into();
    serde_json::from_value(object("v1beta1", spec)).unwrap()
}

/// The hub's spec after a v1alpha1 client has read it, made `edit`, and written it back.
fn edited(fields: &str, edit: &str) -> Value {
    let mut old = to_version(&WORKLOAD, json!(hub(fields)), "v1alpha1").unwrap();
    old["spec"]
        .as_object_mut()
        .unwrap()
        .extend(yaml(edit).as_object().unwrap().clone());
    to_version(&WORKLOAD, old, "v1beta1").unwrap()["spec"].take()
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item["name"].as_str().unwrap())
        .collect()
}

#[test]
fn objects_from_the_edges_of_both_schemas_survive_a_round_trip() {
    kindsmith_test::assert_round_trips(&platform_schema::registry(), 1);
}

#[test]
fn the_annotation_holds_only_what_is_lost() {
    let saved = |fields| {
        down::<v1alpha1::WorkloadSpec>(&hub(fields))
            .unwrap()
            .metadata
            .annotations
            .remove(ANNOTATION)
    };
    assert_eq!(
        saved(
            "scaling: {replicas: 2}, env: [{name: A}, {name: B}], dependencies: [{name: db, type: postgres}]"
        ),
        None
    );
    let lossy = "scaling: {min: 2, max: 5}, env: [{name: B, value: b}, {name: A}], \
                 dependencies: [{type: redis, name: cache}], overrides: [{kind: Service, patch: {b: null, a: 1}}]";
    let expected = r#"{"dependencies":[{"name":"cache","type":"redis"}],"envOrder":["B","A"],"overrides":[{"kind":"Service","patch":{"a":1,"b":null}}],"scaling":{"max":5,"min":2}}"#;
    assert_eq!(saved(lossy).unwrap(), expected);
}

#[test]
fn changed_replicas_give_fixed_scaling_and_other_edits_keep_the_range() {
    let autoscaled = "scaling: {min: 2, max: 5}, overrides: [{kind: Service, patch: {}}]";
    assert_eq!(
        edited(autoscaled, "port: 81")["scaling"],
        json!({ "min": 2, "max": 5 })
    );
    assert_eq!(edited(autoscaled, "replicas: null")["scaling"], Value::Null);
    let fixed = edited(autoscaled, "replicas: 3");
    assert_eq!(
        (&fixed["scaling"], &fixed["overrides"][0]["kind"]),
        (&json!({ "replicas": 3 }), &json!("Service"))
    );
}

#[test]
fn an_edit_to_one_sort_of_dependency_leaves_the_others() {
    let mixed = "dependencies: [{name: a, type: workload}, {name: main, type: postgres}, {name: cache, type: redis}]";
    assert_eq!(
        names(&edited(mixed, "calls: [b, a]")["dependencies"]),
        ["main", "cache", "b", "a"]
    );
    assert_eq!(
        names(&edited(mixed, "database: null")["dependencies"]),
        ["a", "cache"]
    );
    assert_eq!(
        names(&edited(mixed, "calls: [main]")["dependencies"]),
        ["db", "cache", "main"]
    );
    assert_eq!(
        names(
            &edited(
                "dependencies: [{name: cache, type: redis}]",
                "database: postgres"
            )["dependencies"]
        ),
        ["db", "cache"]
    );
}

#[test]
fn new_variables_follow_the_saved_order() {
    let spec = edited(
        "env: [{name: Z}, {name: M}, {name: B}]",
        "env: {Z: '', B: changed, C: '', A: ''}",
    );
    assert_eq!(names(&spec["container"]["env"]), ["Z", "B", "A", "C"]);
    assert_eq!(spec["container"]["env"][1]["value"], "changed");
}

#[test]
fn an_annotation_that_cannot_be_read_is_an_error() {
    for text in [
        "",
        "{",
        "[]",
        r#"{"scaling":"wide"}"#,
        r#"{"envOrder":1}"#,
        r#"{"unknown":1}"#,
    ] {
        let mut old = down::<v1alpha1::WorkloadSpec>(&hub("")).unwrap();
        old.metadata
            .annotations
            .insert(ANNOTATION.to_owned(), text.to_owned());
        let error = up(&old).unwrap_err();
        assert!(
            error.field.ends_with(ANNOTATION) && error.message.contains("cannot be read"),
            "{text}: {error}"
        );
    }
}

#[test]
fn a_partial_object_converts_without_gaining_fields() {
    let convert =
        |from, spec: &str, to| to_version(&WORKLOAD, object(from, yaml(spec)), to).unwrap();
    assert_eq!(
        convert("v1alpha1", "replicas: 3", "v1beta1"),
        object("v1beta1", yaml("scaling: {replicas: 3}"))
    );
    assert_eq!(
        convert("v1alpha1", "{}", "v1beta1"),
        object("v1beta1", json!({}))
    );
    assert_eq!(
        convert("v1beta1", "container: {port: 1}", "v1alpha1"),
        object("v1alpha1", yaml("port: 1"))
    );
    assert_eq!(
        convert("v1beta1", "container: null\nowner: a", "v1alpha1"),
        object("v1alpha1", yaml("team: a"))
    );

    let range = "scaling: {min: 2, max: 5}\ndependencies: [{name: cache}]";
    let old = convert("v1beta1", range, "v1alpha1");
    assert_eq!(old["spec"], yaml("replicas: 2"));
    assert_eq!(
        to_version(&WORKLOAD, old, "v1beta1").unwrap()["spec"]["scaling"],
        yaml(range)["scaling"]
    );
}

#[test]
fn what_is_no_workload_is_refused() {
    let error = |object, version| to_version(&WORKLOAD, object, version).unwrap_err().message;
    assert!(error(json!([]), "v1beta1").contains("no known version"));
    assert!(error(object("v2", json!({})), "v1beta1").contains("no known version"));
    assert!(error(object("v1beta1", json!({})), "v2").contains("has no version"));
    assert!(
        error(object("v1beta1", json!({ "owner": 1 })), "v1alpha1")
            .starts_with("spec.owner: invalid type")
    );
}

/// Up to `most` of few names, so that lists often share them.
fn some_names(most: usize) -> impl Strategy<Value = Vec<String>> {
    let pool: Vec<_> = ('a'..='p')
        .map(String::from)
        .chain(["db".to_owned()])
        .collect();
    prop_oneof![
        subsequence(pool.clone(), 0..=3),
        subsequence(pool, 0..=most)
    ]
    .prop_shuffle()
}

fn any_hub() -> impl Strategy<Value = v1beta1::Workload> {
    let scaling = select(vec![
        "",
        "scaling: {replicas: 3},",
        "scaling: {min: 2, max: 9},",
        "scaling: {min: 1, max: 1, targetCPUUtilization: 50},",
    ]);
    let rest = select(vec![
        "",
        "size: large, route: {host: a},",
        "overrides: [{kind: Service, patch: {a: null}}],",
    ]);
    let types = proptest::collection::vec(
        select(vec!["postgres", "redis", "workload", "workload"]),
        16,
    );
    (scaling, rest, some_names(16), types, some_names(8)).prop_map(
        |(scaling, rest, names, types, env)| {
            let dependencies: Value = names
                .iter()
                .zip(types)
                .map(|(name, ty)| json!({ "name": name, "type": ty }))
                .collect();
            let env: Value = env
                .iter()
                .map(|name| json!({ "name": name, "value": name }))
                .collect();
            hub(&format!(
                "{scaling} {rest} dependencies: {dependencies}, env: {env}"
            ))
        },
    )
}

fn any_spoke() -> impl Strategy<Value = v1alpha1::Workload> {
    (proptest::option::of(1..=3), any::<bool>(), some_names(16), some_names(8)).prop_map(|(replicas, wants_database, calls, env)| {
        let database = (wants_database && calls.len() < 16 && !calls.contains(&"db".to_owned())).then_some("postgres");
        let env: Value = env.iter().map(|name| (name, "value")).collect();
        let spec = json!({ "team": "a", "image": "a:1", "port": 80, "replicas": replicas, "database": database, "calls": calls, "env": env });
        serde_json::from_value(object("v1alpha1", spec)).unwrap()
    })
}

fn errors(object: &impl serde::Serialize) -> Vec<String> {
    VALIDATOR
        .create(json!(object))
        .errors()
        .map(ToString::to_string)
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_hub_survives_a_trip_down(hub in any_hub()) {
        let old: v1alpha1::Workload = down(&hub).unwrap();
        prop_assert_eq!([errors(&hub), errors(&old)].concat(), [""; 0]);
        prop_assert_eq!(up(&old).unwrap(), hub);
    }

    #[test]
    fn the_spoke_survives_a_trip_up(old in any_spoke()) {
        let hub = up(&old).unwrap();
        prop_assert_eq!([errors(&old), errors(&hub)].concat(), [""; 0]);
        prop_assert_eq!(down(&hub).unwrap(), old);
    }

    #[test]
    fn any_edit_reads_back_and_stays_valid(hub in any_hub(), edit in any_spoke()) {
        let mut old: Object<v1alpha1::WorkloadSpec> = down(&hub).unwrap();
        let hid_a_database = old.spec.database.is_none() && json!(hub.spec.dependencies).to_string().contains("postgres");
        old.spec = edit.spec;
        let edited = up(&old).unwrap();
        prop_assert_eq!(errors(&edited), [""; 0]);
        prop_assert_eq!(&edited.spec.overrides, &hub.spec.overrides);

        let mut read_back = down::<v1alpha1::WorkloadSpec>(&edited).unwrap().spec;
        // A database that a call named `db` hid was not edited, so it survives, and may now show.
        if hid_a_database && old.spec.database.is_none() {
            read_back.database = None;
        }
        prop_assert_eq!(read_back, old.spec);
    }
}
