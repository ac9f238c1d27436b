//! Each sort of edit to a schema: its grade both ways, and its witness.

use kindsmith_tests::yaml;
use kindsmith_validate::compat::Grade::{self, Breaking, NeedsReview, Safe};
use serde_json::{Value, json};

use super::{between, crd, lines};

/// `shared` plus `old` is one schema and `shared` plus `new` the other. Expects one change each way.
#[track_caller]
fn check(shared: &str, [old, new]: [&str; 2], [forth, back]: [Grade; 2], witness: Value) {
    let [old, new] = [old, new].map(|own| crd(&yaml(&format!("# YAML\n{{{shared}, {own}}}"))));
    let [changes, reverted] = [between(&old, &new), between(&new, &old)];
    assert_eq!(
        (changes.len(), reverted.len()),
        (1, 1),
        "{:?}",
        [lines(&changes), lines(&reverted)]
    );
    assert_eq!(
        (changes[0].grade, reverted[0].grade),
        (forth, back),
        "{}",
        changes[0].message
    );
    assert_eq!(
        changes[0]
            .witness
            .clone()
            .map(|it| it.value)
            .unwrap_or_default(),
        witness,
        "{}",
        changes[0].message
    );
}

const NARROWER: [Grade; 2] = [Breaking, Safe];
const NONE: Value = Value::Null;

#[test]
fn bounds() {
    check(
        "type: integer",
        ["maximum: 10", "maximum: 5"],
        NARROWER,
        json!(6),
    );
    check(
        "type: integer, multipleOf: 4",
        ["", "minimum: 0"],
        NARROWER,
        json!(-4),
    );
    check(
        "type: number, minimum: 0",
        ["", "exclusiveMinimum: true"],
        NARROWER,
        json!(0),
    );
    check(
        "type: number",
        ["maximum: 0.9", "maximum: 0.7"],
        NARROWER,
        json!(0.8),
    );
    check(
        "type: integer",
        ["maximum: 9", "maximum: 10, exclusiveMaximum: true"],
        [Safe, Safe],
        NONE,
    );
    check(
        "type: integer",
        ["multipleOf: 2", "multipleOf: 4"],
        NARROWER,
        json!(2),
    );
    check(
        "type: string, pattern: '^[a-z]+:1$', example: 'ab:1'",
        ["maxLength: 9", "maxLength: 5"],
        NARROWER,
        json!("aaab:1"),
    );
    check("type: string", ["", "minLength: 1"], NARROWER, json!(""));
    check(
        "type: string, enum: [a, b]",
        ["", "maxLength: 1"],
        [Safe, Safe],
        NONE,
    );
    check(
        "type: array, items: {type: integer}, x-kubernetes-list-type: set",
        ["", "maxItems: 2"],
        NARROWER,
        json!([1, 2, 3]),
    );
    check(
        "type: object, additionalProperties: {type: boolean}",
        ["", "minProperties: 1"],
        NARROWER,
        json!({}),
    );
}

#[test]
fn a_wider_bound_that_the_server_cuts_short_is_breaking() {
    check(
        "type: number",
        ["maximum: 2", "maximum: 2.5, exclusiveMaximum: true"],
        [Breaking, Breaking],
        json!(2),
    );
    check(
        "type: integer",
        ["maximum: 2", "maximum: 9223372036854775807"],
        NARROWER,
        json!(2),
    );
}

#[test]
fn values_and_types() {
    check(
        "type: string",
        ["enum: [a, b]", "enum: [a]"],
        NARROWER,
        json!("b"),
    );
    check(
        "type: string",
        ["", "enum: [a]"],
        NARROWER,
        json!("example"),
    );
    check(
        "type: string",
        ["", "pattern: '^[a-z]+$'"],
        NARROWER,
        json!(""),
    );
    check(
        "type: string",
        ["pattern: '^[a-z-]+$'", "pattern: '^[a-z]+$'"],
        NARROWER,
        json!("-"),
    );
    check("type: string", ["", "format: email"], NARROWER, json!(" "));
    check(
        "type: string",
        ["", "format: nothing-known"],
        [Safe, Safe],
        NONE,
    );
    check(
        "type: integer",
        ["format: int64", "format: int32"],
        [NeedsReview, Safe],
        NONE,
    );
    check(
        "title: a",
        ["type: number", "type: integer"],
        NARROWER,
        json!(0.5),
    );
    check(
        "title: a",
        ["x-kubernetes-int-or-string: true", "type: integer"],
        NARROWER,
        json!("a"),
    );
    check(
        "title: a",
        [
            "x-kubernetes-preserve-unknown-fields: true",
            "type: boolean",
        ],
        NARROWER,
        json!(0.5),
    );
    check(
        "title: a",
        ["type: string", "type: boolean"],
        [Breaking, Breaking],
        json!("a"),
    );
    check("type: string", ["nullable: true", ""], NARROWER, NONE);
    check(
        "type: string, enum: [a]",
        ["nullable: true", ""],
        [Breaking, NeedsReview],
        NONE,
    );
    check(
        "type: string",
        ["default: a", "default: b"],
        [NeedsReview, NeedsReview],
        NONE,
    );
    check(
        "type: string",
        ["description: a", "description: b"],
        [Safe, Safe],
        NONE,
    );
}

#[test]
fn fields_lists_and_maps() {
    let object = "type: object, properties: {a: {type: boolean}}";
    check(object, ["", "required: [a]"], NARROWER, json!({}));
    check(
        "type: object, properties: {a: {type: boolean, default: true}}",
        ["", "required: [a]"],
        [Safe, Safe],
        NONE,
    );
    check(
        "type: object",
        ["properties: {a: {type: boolean}}", ""],
        NARROWER,
        json!({ "a": false }),
    );
    check(
        "type: object, x-kubernetes-preserve-unknown-fields: true",
        ["", "properties: {a: {type: boolean}}"],
        [NeedsReview; 2],
        NONE,
    );
    check(
        object,
        ["x-kubernetes-preserve-unknown-fields: true", ""],
        NARROWER,
        json!({ "unknown": { "a": 1 } }),
    );
    check(
        object,
        ["", "x-kubernetes-map-type: atomic"],
        [NeedsReview; 2],
        NONE,
    );
    check(
        object,
        ["", "x-kubernetes-embedded-resource: true"],
        [Breaking; 2],
        NONE,
    );
    check(
        object,
        ["", "not: {required: [a]}"],
        NARROWER,
        json!({ "a": false }),
    );
    check(
        "type: integer",
        [
            "anyOf: [{minimum: 5}, {maximum: 2}]",
            "anyOf: [{minimum: 5}]",
        ],
        NARROWER,
        json!(1),
    );
    check(
        "type: array, items: {type: boolean}",
        ["", "x-kubernetes-list-type: set"],
        [Breaking, NeedsReview],
        json!([false, false]),
    );
}

#[test]
fn rules() {
    let object = "type: object, required: [kind], properties: {kind: {type: string, enum: [x, z]}, size: {type: integer, minimum: 0}, \
                  names: {type: array, items: {type: string}}}";
    let edit = |old: &str, new: &str, grades, witness| {
        let [old, new] = [old, new].map(|rule| {
            if rule.is_empty() {
                String::new()
            } else {
                format!("x-kubernetes-validations: [{rule}]")
            }
        });
        check(object, [&old, &new], grades, witness);
    };
    edit(
        "{rule: 'has(self.size)'}",
        "{rule: '( has( self.size ) ) // set', message: m}",
        [Safe, Safe],
        NONE,
    );
    edit(
        "{rule: 'self.size <= 20'}",
        "{rule: 'self.size <= 10'}",
        NARROWER,
        json!({ "kind": "x", "size": 11 }),
    );
    edit(
        "{rule: 'self.size <= 9'}",
        "{rule: 'self.size < 10'}",
        [Safe, Safe],
        NONE,
    );
    edit(
        "{rule: 'has(self.size) || has(self.names)'}",
        "{rule: 'has(self.size)'}",
        NARROWER,
        json!({ "kind": "x", "names": ["example"] }),
    );
    edit(
        "{rule: 'size(self.names) <= 3'}",
        "{rule: 'size(self.names) <= 1'}",
        NARROWER,
        json!({ "kind": "x", "names": ["example", "example"] }),
    );
    edit(
        "{rule: 'self.names.isSorted()'}",
        "{rule: 'self.names.map(it, it).isSorted()'}",
        [NeedsReview; 2],
        NONE,
    );
    edit(
        "",
        "{rule: \"self.kind in ['x', 'z']\"}",
        [Safe, Safe],
        NONE,
    );
    edit(
        "",
        "{rule: '!has(self.size) || self.size >= 0'}",
        [Safe, Safe],
        NONE,
    );
    edit(
        "",
        "{rule: 'self.size >= 0'}",
        NARROWER,
        json!({ "kind": "x" }),
    );
    edit(
        "",
        "{rule: 'self.kind == oldSelf.kind'}",
        NARROWER,
        json!({ "kind": "z" }),
    );
}

#[test]
fn patterns_are_decided_on_automata() {
    let edit = |shared: &str, old: &str, new: &str, grades, witness| {
        let [old, new] = [old, new].map(|pattern| format!("pattern: '{pattern}'"));
        check(
            &format!("type: string{shared}"),
            [&old, &new],
            grades,
            witness,
        );
    };
    edit(
        "",
        "^v[0-9]+(rc[0-9]+)?$",
        "^v[0-9]+$",
        NARROWER,
        json!("v1rc1"),
    );
    edit("", "^(ms|s|m|h)$", "^(m?s|[mh])$", [Safe, Safe], NONE);
    edit(", maxLength: 4", "^x+$", "^x{1,4}$", [Safe, Safe], NONE);
    edit(
        ", maxLength: 5",
        "^x+$",
        "^x{1,4}$",
        NARROWER,
        json!("xxxxx"),
    );
    // Too many states to decide.
    edit(
        "",
        "^[ab]*a[ab]{40}$",
        "^[ab]*a[ab]{40}c?$",
        [NeedsReview; 2],
        NONE,
    );
}

#[test]
fn a_keyword_that_repeats_the_old_schema_is_safe() {
    let rule = |rule: &str| format!("x-kubernetes-validations: [{{rule: \"{rule}\"}}]");
    for (shared, keyword) in [
        ("type: string, pattern: '^a+$'".to_owned(), "minLength: 1"),
        (
            "type: string, pattern: '^a{1,3}$'".to_owned(),
            "maxLength: 3",
        ),
        (
            "type: string, pattern: '^(a|b)$'".to_owned(),
            "enum: [a, b]",
        ),
        (
            format!("type: string, {}", rule("self in ['a', 'b']")),
            "enum: [a, b]",
        ),
        (
            format!("type: string, {}", rule("self.startsWith('ab')")),
            "pattern: ^a",
        ),
        (format!("type: integer, {}", rule("self < 8")), "maximum: 7"),
        (
            format!(
                "type: array, items: {{type: string}}, {}",
                rule("size(self) > 0")
            ),
            "minItems: 1",
        ),
        (
            format!(
                "type: object, properties: {{a: {{type: string}}}}, {}",
                rule("has(self.a)")
            ),
            "required: [a]",
        ),
        (
            "type: object, required: [a], properties: {a: {type: string}}".to_owned(),
            "minProperties: 1",
        ),
    ] {
        check(&shared, ["", keyword], [Safe, Safe], NONE);
    }
    check(
        "type: string, pattern: '^(xy)+$'",
        ["", "maxLength: 4"],
        NARROWER,
        json!("xyxyxy"),
    );
}

#[test]
fn a_rule_about_a_new_field_of_list_items_is_safe() {
    let list = |fields: &str, rules: &str| {
        crd(&yaml(&format!(
            "type: array\nitems: {{type: object, properties: {{{fields}}}}}\nx-kubernetes-validations: [{rules}]"
        )))
    };
    let grade = |field| {
        between(
            &list("", ""),
            &list(field, "{rule: 'self.all(it, !has(it.a) || it.a > 1)'}"),
        )[0]
        .grade
    };
    assert_eq!(grade("a: {type: integer}"), Safe);
    assert_eq!(grade("a: {type: integer, default: 0}"), Breaking);
}
