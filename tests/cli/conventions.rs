//! The lint group `conventions`.

use std::collections::BTreeSet;

use kindsmith::diagnostic::Group;

use crate::{Sandbox, crd};

/// A schema for each code, which earns that alone, and one that follows the convention.
const FIELDS: &[(&str, &str, &str)] = &[
    ("field-name-case", "max_size: INT", "maxSize: INT"),
    (
        "reference-name",
        "keyReferences: INT",
        "keyPreferences: INT",
    ),
    ("timestamp-name", "timestamp: INT", "startTime: INT"),
    ("phase-field", "buildPhase: INT", "emphase: INT"),
    (
        "enum-value-case",
        "a: {DOC, type: string, enum: [on-demand]}",
        "a: {DOC, type: string, enum: [TCP, v1.2]}",
    ),
    (
        "no-description",
        "a: {type: integer, format: int32}",
        "a: INT",
    ),
    ("boolean-field", "a: {DOC, type: boolean}", "a: INT"),
    ("float-field", "a: {DOC, type: number}", "a: INT"),
    ("integer-format", "a: {DOC, type: integer}", "a: INT"),
    (
        "duration-field",
        "a: {DOC, type: string, format: duration}",
        "a: {DOC, type: string, format: date}",
    ),
    (
        "map-field",
        "a: {DOC, MAP, additionalProperties: {type: object, minProperties: 1}}",
        "a: {DOC, MAP, additionalProperties: INT}",
    ),
    (
        "nullable-field",
        "a: {DOC, type: integer, format: int32, nullable: true}",
        "a: INT",
    ),
    (
        "no-maximum-length",
        "a: {DOC, type: string, minLength: 1}",
        "a: {DOC, type: string, minLength: 1, maxLength: 9}",
    ),
    (
        "no-minimum-length",
        "a: {DOC, type: string, maxLength: 9}",
        "a: {DOC, type: string, minLength: 0, maxLength: 9}",
    ),
    (
        "no-list-type",
        "a: {DOC, type: array, minItems: 1, maxItems: 9, items: INT}",
        "a: {DOC, LIST, items: INT}",
    ),
    (
        "all-optional-items",
        "a: {DOC, LIST, items: {type: object, minProperties: 1, properties: {b: INT, c: INT}}}",
        "a: {DOC, LIST, items: {type: object, required: [b], properties: {b: INT, c: INT}}}",
    ),
    (
        "required-with-default",
        "a: {DOC, type: object, required: [b], properties: {b: {DOC, type: integer, format: int32, default: 1}}}",
        "a: {DOC, type: object, required: [b], properties: {b: INT}}",
    ),
];

fn expanded(text: &str) -> String {
    text.replace("INT", "{DOC, type: integer, format: int32}")
        .replace("MAP", "type: object, minProperties: 1, maxProperties: 9")
        .replace(
            "LIST",
            "type: array, minItems: 1, maxItems: 9, x-kubernetes-list-type: atomic",
        )
        .replace("DOC", "description: Its meaning.")
}

fn with_field(field: &str) -> String {
    crd(&expanded(&format!("type: object\nproperties:\n  {field}")))
}

fn with_status(status: &str) -> String {
    crd("type: object") + &expanded(&format!("          status: {status}\n"))
}

fn codes(crd: &str, flags: &str) -> BTreeSet<String> {
    let run = Sandbox::new().pipe(crd, &format!("lint -o json {flags} -"));
    let warnings = run.json()["results"][0]["warnings"].take();
    assert_eq!(run.status, 0, "{run:?}");
    let warnings = warnings.as_array().expect("warnings").iter();
    let codes = warnings.map(|warning| {
        assert!(warning["hint"].is_string() && warning["line"].is_u64());
        warning["code"].as_str().expect("a code").to_owned()
    });
    codes.collect()
}

#[test]
fn each_convention_is_found_only_where_it_is_broken_and_asked_for() {
    let mut tried = BTreeSet::new();
    for &(code, broken, kept) in FIELDS {
        let found = codes(&with_field(broken), "--warn conventions");
        assert_eq!(Vec::from_iter(&found), [code]);
        assert_eq!(
            codes(&with_field(kept), "--warn conventions"),
            [].into(),
            "{kept}"
        );
        assert_eq!(codes(&with_field(broken), ""), [].into());
        tried.extend(found);
    }

    let status =
        "{type: object, required: [conditions], properties: {conditions: {DOC, LIST, items: INT}}}";
    tried.extend(codes(&with_status(status), "--warn conventions"));
    let all = Group::Conventions
        .codes()
        .map(|code| code.name().to_owned());
    assert_eq!(tried, all.collect());
}

#[test]
fn a_copy_of_one_of_kubernetes_own_types_is_not_the_authors() {
    let toleration = "tolerations: {DOC, LIST, items: {type: object, properties: {effect: {type: string}, \
        key: {type: string}, operator: {type: string}, tolerationSeconds: {type: integer, format: int64}, \
        value: {type: string}}}}";
    assert_eq!(
        codes(&with_field(toleration), "--warn conventions"),
        [].into()
    );
}
