//! Structure, keywords and defaults.

use kindsmith::diagnostic::Focus;

use super::{crd, expect, expect_each, with_spec};
use crate::definition::lint;

#[test]
fn the_root() {
    for (key, value, pattern) in [
        ("type", "null", "$.type: …at the root"),
        (
            "additionalProperties",
            "true",
            "$.additionalProperties: Forbidden",
        ),
        (
            "properties",
            "{kind: {type: integer}}",
            "$.properties.kind.type: …must be string",
        ),
        (
            "properties",
            "{metadata: {type: object, description: a}}",
            "$.properties.metadata: Forbidden",
        ),
        (
            "properties",
            "{kind: {type: string, default: Kiln}}",
            "$.properties.kind.default: …top-level kind",
        ),
        (
            "anyOf",
            "[{properties: {a: {}}}]",
            "$.anyOf[0].properties.a: …because it is defined in",
        ),
        ("default", "{kind: Kiln}", "$.default.apiVersion: Required"),
        ("$schema", "a", "$.$schema: …not supported"),
    ] {
        expect(&crd(&[(&format!("$ROOT/{key}"), value)]), &[pattern]);
    }
}

#[test]
fn structure() {
    expect_each(&[
        "{x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}",
        "{x-kubernetes-int-or-string: true, allOf: [{anyOf: [{type: integer}, {type: string}]}]}",
        "{type: object, oneOf: [{properties: {undeclared: {}}}, {additionalProperties: false}]}",
        "{} => .type: …specified object fields",
        "{type: array, items: true} => .items: …must be specified",
        "{type: array} => .items: …must be specified",
        "{type: array, items: {}} => .items.type: …specified array items",
        "{x-kubernetes-int-or-string: true, \
         x-kubernetes-preserve-unknown-fields: true} => …must be \
         false",
        "{type: object, x-kubernetes-embedded-resource: true} => .properties: Required",
        "{type: string, not: {type: string, nullable: true}} => \
         .not.type: …structural => .not.nullable",
        "{type: object, allOf: [{properties: {metadata: {}}}]} => …nested context",
        "{type: string, oneOf: [{pattern: '('}]} => .oneOf[0].pattern: …missing closing )",
    ]);
}

#[test]
fn a_bad_pattern_is_underlined() {
    let found = lint(&with_spec("{type: string, pattern: '^(?!tmp)'}"));
    assert_eq!(found[0].focus, Focus::Text(1..4));
    assert!(found[0].hint.as_ref().unwrap().contains("look-ahead"));
}

#[test]
fn keywords() {
    expect_each(&[
        "{type: float} => .type: Unsupported",
        "{type: 'null'} => .type: Unsupported => .type: …use nullable",
        "{dependencies: {}} => .type: Required => .dependencies: Forbidden",
        "{$ref: a} => .$ref: Forbidden",
        "{definitions: {a: {id: b}}} => .definitions: Forbidden => .definitions.a.id: Forbidden",
        "{patternProperties: {a: {}}, dependencies: {a: [b]}, additionalItems: \
         false} => .additionalItems => .patternProperties => .dependencies",
        "{type: array, items: [{type: string}]} => .items: …not an array",
        "{x-kubernetes-preserve-unknown-fields: false} => …must be true or undefined",
        "{type: array, items: {type: string}, uniqueItems: true} => .uniqueItems: Forbidden",
        "{type: object, properties: {a: {type: string}}, \
         additionalProperties: false} => …mutual exclusive",
        "{type: string, x-kubernetes-map-type: deep} => .type: …must be \
         object => .x-kubernetes-map-type: Unsupported",
    ]);
}

#[test]
fn list_types() {
    let list = |ty: &str, keys: &str, items: &str, patterns: &[&str]| {
        let schema = format!(
            "{{type: array, x-kubernetes-list-type: {ty}, \
             x-kubernetes-list-map-keys: [{keys}], items: {items}}}"
        );
        expect(&with_spec(&schema), patterns);
    };
    let item = |id: &str| format!("{{type: object, properties: {{id: {id}}}}}");
    let sound = item("{type: string, default: a}");
    list("map", "id", &sound, &[]);
    list("bag", "", &sound, &[".x-kubernetes-list-type: Unsupported"]);
    list("null", "id", &sound, &[".x-kubernetes-list-type: Required"]);
    list(
        "set",
        "",
        &sound,
        &[".items.x-kubernetes-map-type: …must be atomic"],
    );
    list(
        "set",
        "",
        "{type: string, nullable: true}",
        &[".items.nullable: Forbidden"],
    );
    list(
        "map",
        "",
        &sound,
        &[".x-kubernetes-list-map-keys: Required"],
    );
    list(
        "map",
        "id",
        "{type: string}",
        &[".items.type: …must be object"],
    );
    list(
        "map",
        "id, id, di",
        &sound,
        &[
            "…keys[1]: …duplicate",
            "…keys[2]: …names of item properties",
        ],
    );
    list(
        "map",
        "id",
        &item("{type: object, nullable: true}"),
        &["…id.type: …scalar", "…id.default: Required", "…id.nullable"],
    );
}

#[test]
fn defaults() {
    expect_each(&[
        "{x-kubernetes-int-or-string: true, default: true}",
        "{type: string, format: k8s-short-name, default: a.b} => .default: …of type k8s-short-name \
         => warning .format: Kubernetes 1.34",
        "{type: integer, format: int32, default: 1.5} => .default: …of type int32",
        "{type: object, x-kubernetes-embedded-resource: true, \
         x-kubernetes-preserve-unknown-fields: true, default: {apiVersion: v1, kind: A, \
         metadata: {a: 1}}}",
        "{type: string, x-kubernetes-int-or-string: true, default: 1} => .default: …of type string",
        "{type: object, additionalProperties: {type: integer}, \
         default: {a: b}} => .default.a: …: .a in body",
        "{type: integer, minimum: 1, default: 0} => .default: …greater than or equal to 1",
        "{type: array, items: {type: integer}, default: [1, a]} => .default[1]: …of type integer",
        "{type: object, default: {a: 1}} => .default.a: …must not have unknown fields",
        "{type: object, required: [a], properties: {a: {type: string, \
         default: b}}, default: {}} => .default.a: Required",
        "{type: integer, default: 1, x-kubernetes-validations: \
         [{rule: self > 1}]} => .default: …failed rule",
        "{type: integer, default: 1, x-kubernetes-validations: [{rule: \
         oldSelf.hasValue(), optionalOldSelf: true}]} => .default: …failed rule",
        "{type: object, additionalProperties: {type: integer, default: a}} => \
         warning .additionalProperties.default: an object that gets",
        "{type: object, x-kubernetes-embedded-resource: true, properties: \
         {metadata: {type: object, properties: {name: {type: string, default: \
         a/b}}}}} => …must result in valid metadata: metadata.name",
    ]);
}

#[test]
fn an_earlier_stage_hides_the_later_ones() {
    let bad_rule = "b: {type: integer, x-kubernetes-validations: [{rule: nope}]}";
    let beside = |a: &str, patterns: &[&str]| {
        expect(
            &with_spec(&format!(
                "{{type: object, properties: {{a: {a}, {bad_rule}}}}}"
            )),
            patterns,
        );
    };
    beside("{}", &[".properties.a.type"]);
    beside("{type: integer, default: a}", &[".properties.a.default"]);
    beside(
        "{type: float}",
        &[
            ".properties.a.type",
            ".properties.b.x-kubernetes-validations[0].rule",
        ],
    );
    expect_each(&["{type: object, properties: {a: {type: float}}, \
         x-kubernetes-validations: [{rule: nope}]} => .properties.a.type"]);
}

#[test]
fn the_deepest_readable_schema_fits_a_main_threads_stack() {
    let (open, close) = ("{type: array, items: ".repeat(247), "}".repeat(247));
    let document = with_spec(&format!("{open}{{type: string, default: a}}{close}"));
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    thread
        .spawn(move || expect(&document, &[]))
        .unwrap()
        .join()
        .unwrap();
}
