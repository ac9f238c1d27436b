//! How CEL rules are run and reported.

use crate::{assert_creates, causes, kind, thing};

fn ruled(rule: &str) -> String {
    let fields = "a: {type: integer}, t: {type: string}, m: {type: object, additionalProperties: {type: integer}}";
    format!("{{type: object, properties: {{{fields}}}, x-kubernetes-validations: [{rule}]}}")
}

#[test]
fn the_message_falls_back_step_by_step() {
    assert_creates(
        &ruled("{rule: self.a > 0}"),
        &[
            ("{a: 1}", &[]),
            (
                "{a: 0}",
                &[r#"spec: Invalid value: "object": failed rule: self.a > 0"#],
            ),
            (
                "{}",
                &[r#"spec: Invalid value: "object": no such key: a evaluating rule: self.a > 0"#],
            ),
        ],
    );
    assert_creates(
        &ruled("{rule: self.a > 0, message: fixed, messageExpression: self.t}"),
        &[
            (
                "{a: 0, t: ' built '}",
                &[r#"spec: Invalid value: "object": built"#],
            ),
            (
                "{a: 0, t: \"a\\nb\"}",
                &[r#"spec: Invalid value: "object": fixed"#],
            ),
            ("{a: 0}", &[r#"spec: Invalid value: "object": fixed"#]),
        ],
    );
}

#[test]
fn a_rule_chooses_its_reason_and_field() {
    assert_creates(
        &ruled(
            r#"{rule: 'false', message: m, reason: FieldValueForbidden, fieldPath: ".m['x.y']"}"#,
        ),
        &[("{}", &["spec.m[x.y]: Forbidden: m"])],
    );
}

#[test]
fn a_wrong_type_keeps_rules_from_running() {
    assert_creates(
        &ruled("{rule: 'false'}"),
        &[(
            "{t: 1}",
            &[
                r#"spec.t: Invalid value: "integer": spec.t in body must be of type string: "integer""#,
                ": Invalid value: null: some validation rules were not checked because the object was invalid; correct the existing errors to complete validation",
            ],
        )],
    );
}

#[test]
fn passing_the_cost_limit_stops_later_rules() {
    let validator = kind(
        "
        type: array
        items: {type: integer}
        x-kubernetes-validations:
        - {rule: 'self.all(x, sets.contains(self, self))', message: dear}
        - {rule: 'false', message: later}",
    );
    let run = |items| {
        let mut object = thing("{}");
        object["spec"] = vec![1; items].into();
        causes(&validator.create(object))
    };
    assert_eq!(run(99), [r#"spec: Invalid value: "array": later"#]);
    assert!(
        matches!(&run(100)[..], [only] if only.ends_with("call cost exceeds limit for rule: dear"))
    );
}

#[test]
fn a_rule_that_does_not_compile_refuses_the_object() {
    let found = causes(&kind(&ruled("{rule: self.nope}")).create(thing("spec: {}")));
    assert!(
        found[0].contains("rule compile error: compilation failed"),
        "{found:?}"
    );
}
