//! OpenAPI keywords, list types and combinators.

use serde_json::json;

use crate::{assert_creates, causes, kind, thing};

#[test]
fn types() {
    assert_creates(
        "type: integer",
        &[
            ("1.0000000001", &[]),
            (
                "1.5",
                &[
                    r#"spec: Invalid value: "number": spec in body must be of type integer: "number""#,
                ],
            ),
        ],
    );
    assert_creates(
        "x-kubernetes-int-or-string: true",
        &[
            ("1", &[]),
            ("a", &[]),
            (
                "true",
                &[
                    r#"spec: Invalid value: "boolean": spec in body must be of type integer,string: "boolean""#,
                ],
            ),
        ],
    );
}

#[test]
fn a_string_reports_only_its_first_fault() {
    assert_creates(
        "{type: string, minLength: 2, maxLength: 3, pattern: '^é+$'}",
        &[
            ("ééé", &[]),
            ("aaaa", &["spec: Too long: may not be more than 3 bytes"]),
            (
                "a",
                &[r#"spec: Invalid value: "a": spec in body should be at least 2 chars long"#],
            ),
            (
                "aa",
                &[r#"spec: Invalid value: "aa": spec in body should match '^é+$'"#],
            ),
        ],
    );
}

#[test]
fn a_checked_format_lets_a_list_pass_for_a_string() {
    assert_creates(
        "{type: string, format: date}",
        &[
            ("[1]", &[]),
            (
                "soon",
                &[r#"spec: Invalid value: "soon": spec in body must be of type date: "soon""#],
            ),
            (
                "1",
                &[r#"spec: Invalid value: "int64": spec in body must be of type date: "int64""#],
            ),
        ],
    );
}

#[test]
fn an_integer_meets_bounds_cut_to_integers() {
    assert_creates(
        "{type: number, minimum: 0.5, maximum: 2.5, exclusiveMaximum: true}",
        &[
            ("0", &[]),
            ("2.4", &[]),
            (
                "0.25",
                &["spec: Invalid value: 0.25: spec in body should be greater than or equal to 0.5"],
            ),
            (
                "2",
                &["spec: Invalid value: 2: spec in body should be less than 2"],
            ),
        ],
    );
    assert_creates(
        "{type: number, multipleOf: 0.1}",
        &[
            ("0.3", &[]),
            (
                "0.35",
                &["spec: Invalid value: 0.35: spec in body should be a multiple of 0.1"],
            ),
            (
                "1",
                &[
                    "spec: Invalid value: 0: factor MultipleOf declared for spec must be positive: 0",
                ],
            ),
        ],
    );
}

#[test]
fn an_enum_casts_the_value_and_refuses_null() {
    assert_creates(
        "{type: number, nullable: true, enum: [1, null]}",
        &[
            ("1.75", &[]),
            (
                "null",
                &[r#"spec: Unsupported value: null: supported values: "1", "null""#],
            ),
        ],
    );
}

#[test]
fn sizes_and_required_fields() {
    assert_creates(
        "{type: array, minItems: 1, maxItems: 1, items: {type: integer}}",
        &[
            (
                "[]",
                &["spec: Invalid value: 0: spec in body should have at least 1 items"],
            ),
            ("[1, 2]", &["spec: Too many: 2: must have at most 1 item"]),
        ],
    );
    assert_creates(
        "{type: object, required: [a], additionalProperties: {type: integer, maximum: 1}}",
        &[(
            "{b: 2}",
            &[
                "spec.a: Required value",
                "spec.b: Invalid value: 2: spec.b in body should be less than or equal to 1",
            ],
        )],
    );
}

#[test]
fn a_failed_combinator_shows_the_branch_that_got_furthest() {
    let schema = "
        type: object
        properties: {a: {type: integer}, b: {type: integer}}
        oneOf: [{required: [a]}, {required: [b], properties: {b: {minimum: 1}}}]";
    assert_creates(
        schema,
        &[
            ("{b: 1}", &[]),
            (
                "{a: 1, b: 1}",
                &[
                    r#": Invalid value: "": "spec" must validate one and only one schema (oneOf). Found 2 valid alternatives"#,
                ],
            ),
            (
                "{b: 0}",
                &[
                    r#": Invalid value: "": "spec" must validate one and only one schema (oneOf). Found none valid"#,
                    "spec.b: Invalid value: 0: spec.b in body should be greater than or equal to 1",
                ],
            ),
        ],
    );
    assert_creates(
        "{type: integer, maximum: 1, allOf: [{maximum: 1}], not: {enum: [0]}}",
        &[
            (
                "0",
                &[r#": Invalid value: "": "spec" must not validate the schema (not)"#],
            ),
            (
                "2",
                &[
                    "spec: Invalid value: 2: spec in body should be less than or equal to 1",
                    r#": Invalid value: "": "spec" must validate all the schemas (allOf). None validated"#,
                ],
            ),
        ],
    );
}

#[test]
fn a_repeat_is_reported_once_and_after_defaulting() {
    assert_creates(
        "{type: object, additionalProperties: {type: array, x-kubernetes-list-type: set, items: {type: string}}}",
        &[(
            "{k: [a, b, a, a]}",
            &[r#"spec[k][2]: Duplicate value: "a""#],
        )],
    );
    let schema = "
        type: array
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [port, protocol]
        items: {type: object, properties: {port: {type: integer}, protocol: {type: string, default: TCP}}}";
    assert_creates(
        schema,
        &[
            ("[{port: 1}, {port: 1, protocol: UDP}]", &[]),
            (
                "[{port: 1}, {port: 1, protocol: TCP}]",
                &[r#"spec[1]: Duplicate value: {"port":1,"protocol":"TCP"}"#],
            ),
        ],
    );
}

#[test]
fn a_large_set_takes_linear_time() {
    let mut object = thing("{}");
    object["spec"] = (0..200_000).chain([7]).collect();
    let validator = kind("{type: array, x-kubernetes-list-type: set, items: {type: integer}}");
    assert_eq!(
        causes(&validator.create(object)),
        ["spec[200000]: Duplicate value: 7"]
    );
}

#[test]
fn huge_values_and_endless_faults_are_cut_short() {
    let validator = kind("{type: array, items: {type: string, pattern: '^b'}}");
    let mut object = thing("{}");
    object["spec"] = json!(["a".repeat(1 << 20)]);
    assert!(causes(&validator.create(object.clone()))[0].len() < 200);

    object["spec"] = vec!["a"; 100_000].into();
    let found = causes(&validator.create(object));
    let hidden = 100_000 - (found.len() - 1);
    assert_eq!(
        found.last().unwrap(),
        &format!(": {hidden} more errors are not shown")
    );
}
