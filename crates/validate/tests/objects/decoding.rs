//! Unknown fields, nulls, defaults and subresources.

use serde_json::json;

use crate::{assert_creates, causes, kind, kind_with, thing, version, with_spec, yaml};

#[test]
fn an_unknown_field_does_not_hide_other_errors() {
    assert_creates(
        "{type: object, properties: {size: {type: integer, maximum: 1}}}",
        &[(
            "{colour: red, size: 2}",
            &[
                r#"spec.colour: unknown field "spec.colour""#,
                "spec.size: Invalid value: 2: spec.size in body should be less than or equal to 1",
            ],
        )],
    );
}

#[test]
fn preserving_stops_at_a_property_with_a_schema() {
    assert_creates(
        "{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: object}}}",
        &[
            ("{b: {c: [{d: 1}]}}", &[]),
            ("{a: {c: 1}}", &[r#"spec.a.c: unknown field "spec.a.c""#]),
        ],
    );
    assert_creates(
        "{type: object, additionalProperties: true}",
        &[
            ("{a: 1}", &[]),
            ("{a: {b: 1}}", &[r#"spec.a.b: unknown field "spec.a.b""#]),
        ],
    );
}

#[test]
fn nulls_are_dropped_defaulted_or_kept() {
    let validator = kind(
        "
        type: object
        properties:
          dropped: {type: string}
          defaulted: {type: string, default: d}
          kept: {type: string, default: d, nullable: true}
          items: {type: array, items: {type: integer, default: 7}}
          nested: {type: object, default: {}, properties: {a: {type: integer, default: 1}}}",
    );
    let verdict = validator.create(with_spec("{dropped: ~, defaulted: ~, kept: ~, items: [~]}"));
    assert_eq!(
        verdict.object().unwrap()["spec"],
        yaml("{defaulted: d, kept: ~, items: [7], nested: {a: 1}}")
    );
}

#[test]
fn the_status_subresource_drops_status_but_still_refuses_unknown_fields() {
    let status =
        yaml("{type: object, default: {}, properties: {phase: {type: string, default: New}}}");
    let mut v1 = version("v1", json!({"status": status}));
    v1["subresources"] = json!({"status": {}});
    let validator = kind_with(json!([v1]));
    let answer =
        |verdict: kindsmith_validate::Verdict| verdict.object().unwrap()["status"]["phase"].clone();

    assert_eq!(answer(validator.create(thing("status: {phase: 1}"))), "New");
    assert_eq!(
        causes(&validator.create(thing("status: {a: 1}"))),
        [r#"status.a: unknown field "status.a""#]
    );
    assert_eq!(
        answer(validator.update(thing("{}"), thing("status: {phase: Up}"))),
        "New"
    );
    let from_cluster = thing("{metadata: {name: a, uid: u}, status: {phase: Up}}");
    assert_eq!(answer(validator.update(thing("{}"), from_cluster)), "Up");
}

#[test]
fn scale_fields_must_fit_a_scale() {
    let mut v1 = version(
        "v1",
        json!({"spec": {"x-kubernetes-preserve-unknown-fields": true}}),
    );
    v1["subresources"] =
        yaml("scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}");
    let validator = kind_with(json!([v1]));
    for (spec, wanted) in [
        ("{size: -1}", "-1: should be a non-negative integer"),
        (
            "{size: 2147483648}",
            "2147483648: should be less than or equal to 2147483647",
        ),
        (
            "{size: a}",
            "0: .spec.size accessor error: a is of the type string, expected int64",
        ),
    ] {
        assert_eq!(
            causes(&validator.create(with_spec(spec))),
            [format!(".spec.size: Invalid value: {wanted}")]
        );
    }
}

#[test]
fn the_answer_has_been_through_the_storage_version() {
    let v1 = version(
        "v1",
        yaml("{shared: {type: integer, default: 1}, old: {type: integer, default: 1}}"),
    );
    let v2 = version(
        "v2",
        yaml("{shared: {type: integer}, new: {type: integer}}"),
    );
    let verdict = kind_with(json!([v1, v2])).create(thing("{apiVersion: a.example/v2, new: 2}"));
    assert_eq!(
        verdict.object(),
        Some(&thing("{apiVersion: a.example/v2, shared: 1}"))
    );
}
