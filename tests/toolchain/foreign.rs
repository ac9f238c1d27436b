//! Other crates' `JsonSchema` types as fields, and ours inside theirs.
#![expect(dead_code, reason = "only the types' schemas are used")]

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::{PodTemplateSpec, ResourceRequirements, Toleration};
use k8s_openapi::apimachinery::pkg::runtime::RawExtension;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kindsmith::model::{ListType, Type};
use kindsmith::{Schema, schema_of};
use kindsmith_tests::zoo::{Label, Zoo};
use kindsmith_tests::{JsonSchema, yaml};
use kindsmith_validate::{Validator, ValueValidator};
use serde_json::json;

use crate::thing;

#[test]
fn kubernetes_own_types_need_no_attribute() {
    let registry = thing!(struct {
        #[schema(trim_descriptions)]
        template: Option<PodTemplateSpec>,
        #[schema(length = ..=8)]
        tolerations: Vec<Toleration>,
        resources: ResourceRequirements,
        port: IntOrString,
        raw: RawExtension,
    });
    let generated = kindsmith_generate::generate(&registry);
    assert!(generated.files().is_some(), "{}", generated.report());

    let spec = "{tolerations: [{key: a}], resources: {limits: {cpu: 500m}}, port: 80, raw: {any: [thing]}}";
    let object = yaml(&format!(
        "{{apiVersion: example.com/v1, kind: Thing, metadata: {{name: a}}, spec: {spec}}}"
    ));
    let verdict = Validator::new(registry.build().kinds.remove(0)).create(object);
    assert_eq!(
        verdict.object().unwrap_or_else(|| panic!("{verdict:?}"))["spec"],
        yaml(spec)
    );
}

#[test]
fn schemars_enums_and_numbers_become_structural() {
    #[derive(schemars::JsonSchema)]
    struct Theirs {
        count: u32,
        level: Option<Level>,
        shape: Option<Shape>,
        source: Option<Source>,
        zones: Option<BTreeSet<String>>,
        ours: Option<Label>,
    }
    #[derive(schemars::JsonSchema)]
    enum Level {
        /// Quiet.
        Low,
        High,
    }
    #[derive(schemars::JsonSchema)]
    #[serde(tag = "type")]
    enum Shape {
        Circle { radius: f64 },
        Point,
    }
    #[derive(schemars::JsonSchema)]
    enum Source {
        Git(String),
        Port(u16),
    }
    #[derive(Schema)]
    struct Ours(Theirs);

    let node = schema_of::<Ours>().unwrap();
    assert_eq!(node.required, ["count"]);
    assert_eq!(node.properties["count"].maximum, Some(u32::MAX.into()));
    assert!(
        node.properties["level"].is(Type::String)
            && node.properties["level"]
                .description
                .as_ref()
                .unwrap()
                .contains("Quiet.")
    );
    assert_eq!(node.properties["zones"].list_type, Some(ListType::Set));

    let validator = ValueValidator::new(&node);
    let is_valid = |fields: &str| {
        validator
            .validate(yaml(&format!("{{count: 1, {fields}}}")))
            .is_valid()
    };
    assert!(is_valid(
        "level: High, shape: {type: Circle, radius: 1}, source: {Port: 1}, ours: abc"
    ));
    for invalid in [
        "level: Loud",
        "shape: {type: Point, radius: 1}",
        "source: {Port: 1, Git: a}",
        "ours: root",
    ] {
        assert!(!is_valid(invalid), "{invalid}");
    }
}

#[test]
fn a_cycle_through_a_foreign_type_is_an_error() {
    #[derive(schemars::JsonSchema)]
    struct Theirs {
        ours: Box<Ours>,
    }
    #[derive(Schema)]
    struct Ours {
        theirs: Option<Theirs>,
    }
    let errors = schema_of::<Ours>().unwrap_err();
    assert!(
        errors[0].message.ends_with("`Ours` contains itself"),
        "{errors:?}"
    );
}

#[test]
fn our_types_have_a_json_schema() {
    let schema = JsonSchema::new(schemars::schema_for!(Reading).to_value());
    #[derive(Schema)]
    struct Reading {
        #[schema(nullable, range = 0..10)]
        value: Option<u8>,
    }
    assert_eq!(schema.refusal(&json!({ "value": null })), None);
    assert_eq!(schema.refusal(&json!({ "value": 9 })), None);
    assert!(schema.refusal(&json!({ "value": 10 })).is_some());
    assert_eq!(schemars::schema_for!(Zoo).get("title"), Some(&json!("Zoo")));
}

#[test]
fn an_option_takes_the_null_that_kube_rs_sends() {
    #[derive(Schema)]
    struct Spec {
        note: Option<String>,
        port: Option<kindsmith::IntOrString>,
        name: String,
    }
    let schema = schemars::schema_for!(Spec).to_value();
    let fields = &schema["properties"];
    assert_eq!(fields["note"]["type"], json!(["string", "null"]));
    assert_eq!(fields["port"]["nullable"], true);
    assert_eq!(fields["name"]["type"], "string");
    assert!(!schema_of::<Spec>().unwrap().properties["note"].nullable);
}

#[test]
fn a_type_may_borrow() {
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Theirs<'a> {
        name: &'a str,
    }
    #[derive(serde::Deserialize, Schema)]
    struct Ours<'a> {
        name: &'a str,
        #[schema(with = String)]
        alias: &'a str,
        #[serde(borrow)]
        theirs: Option<Theirs<'a>>,
    }
    #[derive(serde::Deserialize, Schema)]
    #[schema(with = String)]
    struct Fixed(&'static str);

    assert_eq!(schema_of::<Ours>().unwrap().required, ["name", "alias"]);
    assert!(schema_of::<Fixed>().unwrap().is(Type::String));
}
